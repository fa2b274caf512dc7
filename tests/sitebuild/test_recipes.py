"""The recipes in docs/contributing.md work as they are written."""

import json
import re
import shutil
import subprocess
import sys

import pytest
from support import exact
from support.pages import read_page
from support.project import ROOT, append_text, copy_project, remove_web_code, run_mkdocs_build

pytestmark = pytest.mark.slow

GUIDE = (ROOT / "docs/contributing.md").read_text("utf-8")
LISTING = re.compile(r"^(```+)(?:text|markdown)\n(?P<text>.*?\n)\1$", re.DOTALL | re.MULTILINE)
HOURS, MARKS = [1, 2, 4, 5, 7, 8], [42, 50, 55, 68, 71, 84]
COST = float(exact.compute_cost(HOURS, MARKS, 6, 35))
PLAYGROUND_PAGE = """```live
name: playground
data: six-houses
views: fit
controls: cost
buttons: cases
w: 0
b: 0
```"""
CHECK_NEW_MISTAKES = """
import costscape as cs
import numpy as np

def cost_with_b_twice(x, y, w, b):
    return np.mean((w * x + b + b - y) ** 2) / 2

def step_b_from_w(x, y, w, b, rate):
    dj_dw, dj_db = cs.compute_gradient(x, y, w, b)
    return w - rate * dj_dw, w - rate * dj_db

LOOP_WITH_B_TWICE = '''import numpy as np
x, y, w, b = np.array([1.0, 2, 3]), np.array([2.0, 4, 7]), 0, 0
for _ in range(50):
    errors = w * x + b + b - y
    w, b = w - 0.1 * np.mean(errors * x), b - 0.1 * np.mean(errors)
'''
LOOP_B_FROM_W = '''import numpy as np
x, y, w, b = np.array([1.0, 2, 3]), np.array([2.0, 4, 7]), 0, 0
for _ in range(50):
    errors = w * x + b - y
    w, b = w - 0.1 * np.mean(errors * x), w - 0.1 * np.mean(errors)
'''
print(cs.check_cost(cost_with_b_twice).mistake, cs.diagnose(LOOP_WITH_B_TWICE).mistake)
print(cs.check_step(step_b_from_w).mistake, cs.diagnose(LOOP_B_FROM_W).mistake)
"""


def find_listing(excerpt):
    """Return the only listing in the guide that contains `excerpt`."""
    (text,) = (match["text"] for match in LISTING.finditer(GUIDE) if excerpt in match["text"])
    return text


def assert_passes_ruff(file):
    for arguments in (["check"], ["format", "--diff"]):
        command = [
            sys.executable,
            "-m",
            "ruff",
            *arguments,
            "--stdin-filename=src/costcheck/new.py",
        ]
        subprocess.run(command, input=file.read_bytes(), cwd=ROOT, check=True)


def read_figure_config(page):
    return json.loads(page.select_one("[data-live]")["data-setup"])


@pytest.fixture(scope="module")
def recipe_site(tmp_path_factory):
    """A site that is built from the guide's dataset, page, live figure, question and case."""
    pages = {
        "index.md": f"# Home\n\n{find_listing('first-steps')}\n{find_listing('/// question')}",
        "lessons/exam-marks.md": find_listing("# Exam marks"),
        "cases/index.md": "# Cases\n\n{{ case_table() }}",
        "cases/fair-guess.md": find_listing("worked_cost"),
        "playground.md": PLAYGROUND_PAGE,
    }
    project = remove_web_code(copy_project(tmp_path_factory.mktemp("recipes"), pages))
    navigation = "nav: [index.md, lessons/exam-marks.md, playground.md, cases/index.md]\n"
    append_text(project / "mkdocs.yml", navigation)
    # The new case replaces the others, whose pages this site does not have.
    definitions = f"{find_listing('Dataset(')}cases = {{\n{find_listing('Case(')}}}\n"
    append_text(project / "src/costscape/datasets.py", definitions)
    assert_passes_ruff(project / "src/costscape/datasets.py")
    build = run_mkdocs_build(project, project / "site")
    assert build.returncode == 0, build.stderr
    return project / "site"


def test_new_dataset_reaches_the_prose_the_block_and_the_live_figure(recipe_site):
    page = read_page(recipe_site, "lessons/exam-marks/")
    assert f"has a cost of {COST:.1f}." in page.text
    assert f"x = {HOURS}\ny = {MARKS}\n" in page.select_one(".snippet code").text
    assert read_figure_config(page)["sets"]["exam-marks"]["y"] == MARKS


def test_new_page_has_no_sidebar(recipe_site):
    sidebars = read_page(recipe_site, "lessons/exam-marks/").select(".md-sidebar")
    assert [sidebar.has_attr("hidden") for sidebar in sidebars] == [True, True]


def test_live_figure_has_its_own_data(recipe_site):
    (dataset,) = read_figure_config(read_page(recipe_site, ""))["sets"].values()
    assert (dataset["x"], dataset["y"]) == ([1, 2, 3], [2, 4, 7])


def test_question_has_its_two_options(recipe_site):
    assert len(read_page(recipe_site, "").select(".question button")) == 2


def test_new_case_prints_its_cost(recipe_site):
    output = read_page(recipe_site, "cases/fair-guess/").select_one(".snippet-output")
    assert output.text == f"J = {COST:.1f}\n"


def test_new_case_is_in_the_summary_table_and_the_playground(recipe_site):
    assert read_page(recipe_site, "cases/").select_one('table a[href="fair-guess/"]')
    config = read_figure_config(read_page(recipe_site, "playground/"))
    assert config["sets"][config["buttons"][0]["values"]["data"]]["x"] == HOURS


def test_new_mistakes_are_named_by_the_checks_and_by_diagnose(tmp_path):
    shutil.copytree(ROOT / "src/costcheck", tmp_path / "costcheck")
    ids_file = tmp_path / "costcheck/mistakes/ids.py"
    catalog_file = tmp_path / "costcheck/mistakes/formula_catalog.py"
    entries = find_listing("errors=[") + find_listing("decrements=[")
    append_text(ids_file, find_listing('= "doubled-intercept"'))
    append_text(catalog_file, f"FORMULA_MISTAKES += (\n{entries})\n")
    assert_passes_ruff(ids_file)
    assert_passes_ruff(catalog_file)

    command = [sys.executable, "-c", CHECK_NEW_MISTAKES]
    stdout = subprocess.check_output(command, cwd=tmp_path, text=True)
    assert stdout == "doubled-intercept doubled-intercept\nwrong-start wrong-start\n"
