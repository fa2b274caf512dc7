"""The labs, as pages and as downloads. The build has already run them in Jupyter."""

import ast
import io
import re
from contextlib import redirect_stdout
from functools import cache
from unittest.mock import patch

import matplotlib.pyplot as plt
import nbformat
import numpy as np
import pytest
from support import exact
from support.figures import headless_figures  # noqa: F401
from support.pages import read_page
from support.project import PUBLISH_ENVIRONMENT, ROOT

from costscape.datasets import cases, five_houses, six_houses, two_houses

NOTEBOOK_NAMES = sorted(path.stem for path in (ROOT / "docs/labs").glob("*.ipynb"))
LAB_NAMES = [name for name in NOTEBOOK_NAMES if name != "homework"]
pytestmark = pytest.mark.filterwarnings("error")


def read_download(site, name):
    path = f"labs/{name}/"
    return nbformat.read(site / path / read_page(site, path).select_one("a[download]")["href"], 4)


def join_cells(notebook, cell_type="code"):
    return "\n".join(cell.source for cell in notebook.cells if cell.cell_type == cell_type)


@cache
def execute_code(code):
    """Return the global variables that `code` leaves, and what it prints."""
    namespace = {}
    with redirect_stdout(io.StringIO()) as output, patch("matplotlib.pyplot.show", close_figures):
        exec(code, namespace)
    return namespace, output.getvalue()


def close_figures():
    plt.close("all")


def load_lab(site, name):
    """Return a copy of the global variables after all the cells of a lab."""
    return dict(execute_code(join_cells(read_download(site, name)))[0])


def execute_task(site, name, number):
    """Run the code in task `number` of "Your turn". Return its values, and the axes it drew.

    The values are those of the code spans that are expressions.
    """
    tasks = read_download(site, name).cells[-1].source
    task = re.search(rf"^{number}\. (.+(\n +.+)*)", tasks, re.MULTILINE)  # With its indented lines.
    namespace = load_lab(site, name)
    values = []
    for code in re.findall(r"`([^`]+)`", task[1]):
        with patch("matplotlib.pyplot.show"):
            if code.isidentifier():  # It may name a parameter, and not a variable.
                values.append(namespace.get(code))
            elif isinstance(ast.parse(code).body[0], ast.Expr):
                values.append(eval(code, namespace))
            else:
                exec(code, namespace)
    return values, [plt.figure(number).axes[0] for number in plt.get_fignums()]


@pytest.mark.parametrize("name", NOTEBOOK_NAMES)
def test_repository_copy_has_no_relative_link_to_break_in_colab(name):
    text = join_cells(nbformat.read(ROOT / f"docs/labs/{name}.ipynb", 4), "markdown")
    assert not re.search(r"\]\((?!https://)", text)


@pytest.mark.parametrize("name", NOTEBOOK_NAMES)
def test_page_and_download_link_to_the_instructions_for_jupyter(site, name):
    assert read_page(site, f"labs/{name}/").select_one("article a[href*='install/#jupyter']")
    url = f"{PUBLISH_ENVIRONMENT['SITE_URL']}/install/#jupyter-for-the-labs"
    assert f"Jupyter]({url})" in join_cells(read_download(site, name), "markdown")


@pytest.mark.parametrize("name", LAB_NAMES)
def test_colab_button_opens_the_repository_copy(site, name):
    url = read_page(site, f"labs/{name}/").find("a", string="Open in Colab")["href"]
    host, path = url.split("/github/example/example/blob/main/")
    assert host == "https://colab.research.google.com"
    assert (ROOT / path).samefile(ROOT / f"docs/labs/{name}.ipynb")


@pytest.mark.parametrize("name", LAB_NAMES)
def test_download_imports_only_numpy_and_matplotlib(site, name):
    nodes = ast.walk(ast.parse(join_cells(read_download(site, name))))
    imports = [node for node in nodes if isinstance(node, ast.Import | ast.ImportFrom)]
    assert {node.names[0].name for node in imports} == {"numpy", "matplotlib.pyplot"}


@pytest.mark.parametrize("name", LAB_NAMES)
def test_download_has_no_outputs_and_prints_what_the_page_shows(site, name):
    notebook = read_download(site, name)
    assert not any(cell.get("outputs") for cell in notebook.cells)
    outputs = read_page(site, f"labs/{name}/").select(".cell .snippet-output")
    assert execute_code(join_cells(notebook))[1] == "".join(output.text for output in outputs)


@pytest.mark.parametrize("name", LAB_NAMES)
def test_page_renders_math_and_has_no_styles_from_jupyter(site, name):
    page = read_page(site, f"labs/{name}/")
    assert page.select(".katex")
    assert not page.select("article style")


@pytest.mark.parametrize("name", LAB_NAMES)
def test_no_cell_reassigns_the_name_of_a_dataset(site, name):
    statements = ast.parse(join_cells(read_download(site, name))).body
    targets = [ast.unparse(node.targets[0]) for node in statements if isinstance(node, ast.Assign)]
    data_names = [target for target in targets if re.fullmatch(r"(\w+_)?[xy]|z", target)]
    assert len(data_names) == len(set(data_names)) >= 4


def test_cost_lab_shows_three_figures_and_the_exact_cost_of_each_case(site):
    page = read_page(site, "labs/cost-function/")
    assert len(page.select("figure")) == 3 * 6
    for case in [*cases.values()][:6]:
        cost = float(exact.compute_cost(case.data.x, case.data.y, case.w, case.b))
        assert f"J({case.w}, {case.b}) = {cost:,.1f}" in page.text


def test_cost_lab_task_1_draws_a_line_with_a_different_cost(site, capsys):
    _, axes = execute_task(site, "cost-function", 1)
    assert len(axes) == 3
    assert capsys.readouterr().out == "J(0.2, 200) = 14,450.0\n"


def test_cost_lab_task_2_starts_from_the_good_guess(site):
    [cost], _ = execute_task(site, "cost-function", 2)
    assert cost == pytest.approx(exact.compute_cost(six_houses.x, six_houses.y, 210, 2))


def test_cost_lab_task_3_accepts_lists(site, capsys):
    _, axes = execute_task(site, "cost-function", 3)
    assert len(axes) == 3
    assert capsys.readouterr().out == "J(1, 0) = 3.5\n"


def test_descent_lab_takes_the_textbook_step(site):
    x, y = six_houses.x, six_houses.y
    w, b = (-derivative / 8 for derivative in exact.compute_gradient(x, y, 0, 0))
    first_step = load_lab(site, "gradient-descent")["gradient_descent"](x, y, 1 / 8, 1)[1]
    assert first_step.tolist() == pytest.approx([w, b, exact.compute_cost(x, y, w, b)])


def test_descent_lab_limit_is_two_over_the_largest_eigenvalue(site):
    x = six_houses.x
    hessian = [[np.mean(x**2), x.mean()], [x.mean(), 1]]
    limit = load_lab(site, "gradient-descent")["max_learning_rate"](x)
    assert limit == pytest.approx(2 / np.linalg.eigvalsh(hessian).max())


def test_descent_lab_ends_at_the_best_fit_of_the_five_houses(site):
    lab = load_lab(site, "gradient-descent")
    expected = exact.compute_best_fit(five_houses.x, five_houses.y)
    assert (lab["w"], lab["b"]) == pytest.approx(expected)


def test_descent_lab_task_1_oscillates_while_its_cost_falls(site):
    _, (contour_axes, curve_axes) = execute_task(site, "gradient-descent", 1)
    w, b = contour_axes.lines[0].get_data()
    x, y = two_houses.x, two_houses.y
    costs = [exact.compute_cost(x, y, *parameters) for parameters in zip(w, b, strict=True)]
    assert curve_axes.lines[0].get_ydata() == pytest.approx(costs)
    assert costs == sorted(costs, reverse=True)
    assert w[0] < w[1] > w[2] < w[3]


def test_descent_lab_task_2_gives_two_different_intercepts(site):
    (*_, run, sequential_b), _ = execute_task(site, "gradient-descent", 2)
    assert (sequential_b, run[1, 1]) == pytest.approx((30.25, 40))


def test_descent_lab_task_3_gives_a_limit_of_two(site):
    [limit], _ = execute_task(site, "gradient-descent", 3)
    assert limit == pytest.approx(2)
