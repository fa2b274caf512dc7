"""Each kind of error in a page fails the build, with a message that names page and cause."""

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook
from support.project import copy_project, remove_web_code, run_mkdocs_build

from costscape.datasets import six_houses

pytestmark = pytest.mark.slow

DRAW = "import matplotlib.pyplot as plt\nplt.plot([1])"


def make_python_fence(code):
    return f"```python\n{code}\n```"


def make_live_fence(**overrides):
    settings = {"name": "one", "data": "two-houses", "views": "fit", "w": 1, "b": 2} | overrides
    return "```live\n" + "".join(f"{key}: {value}\n" for key, value in settings.items()) + "```"


def make_notebook(code, **metadata):
    return nbformat.writes(new_notebook(cells=[new_code_cell(code, metadata=metadata)]))


# Each page's Markdown, and the fragments that its error message must contain.
FENCE_ERRORS = {
    "fence-with-title": ('```python title="a.py"\nprint(1 / 0)\n```', ["ZeroDivisionError"]),
    "tilde-fence": ('~~~{.py hl_lines="1"}\nprint(2 / 0)\n~~~', ["ZeroDivisionError"]),
    "nested-fence": ("??? note\n    ```python\n    int('x')\n    ```", ["ValueError", "int('x')"]),
    "unknown-option": ('```python titel="a.py"\nprint(1)\n```', ["titel", "title"]),
    "unparsed-fence": ("```python title=a b!\nprint(1 / 0)\n```", ["title=a b!"]),
}
BLOCK_ERRORS = {
    "exception": ("a = 1\nb = a / 0", ["ZeroDivisionError", "line 2", "b = a / 0"]),
    "syntax-error": ("a = 1\nb = (,", ["SyntaxError", "b = (,"]),
    "numpy-warning": ("import numpy as np\nnp.log(0)", ["RuntimeWarning", "np.log(0)"]),
    "raised-in-package": ("import costscape\ncostscape.best_fit([], [])", ["best_fit([], [])"]),
    "process-exit": ("import os\nos._exit(0)", ["terminated the Python process"]),
    "reads-stdin": ("input()", ["EOFError"]),
    "declared-not-raised": ("#| raises: KeyError\npass", ["raises KeyError, but it does not"]),
    "raised-not-declared": ("#| raises: KeyError\n1 / 0", ["ZeroDivisionError"]),
    "figure-without-alt": (DRAW, ["alt text for 0"]),
    "layout-without-figure": ("#| code: folded\nprint(1)", ["a block that draws"]),
    "unknown-layout": (f"#| code: fold\n{DRAW}", ["got 'fold'", "folded"]),
    "hidden-output": (f"#| code: hidden\n{DRAW}\nprint(1)", ["the block prints"]),
    "no-figure-target": (f"#| code: separate\n#| alt: A line.\n{DRAW}", ["<!-- figures -->"]),
    "typed-dataset": (f"x = {six_houses.x.tolist()}\ny = {six_houses.y.tolist()}", ["{{ six.x }}"]),
    "unknown-column": ("x = {{ six.size }}", ["has no 'size'"]),
}
LIVE_FIGURE_ERRORS = {
    "unknown-view": (make_live_fence(views="fit, bowel"), ["bowel", "surface"]),
    "unknown-control": (make_live_fence(controls="cost, plyer"), ["plyer", "player"]),
    "unknown-setting": (make_live_fence(stepz=3), ["stepz", "steps"]),
    "invalid-setting": (make_live_fence(errors="cubes"), ["errors", "squares"]),
    "unknown-dataset": (make_live_fence(data="ten-houses"), ["ten-houses", "two-houses"]),
    "invalid-button": (make_live_fence(controls="buttons", **{"button Go": "rat=1"}), ["'rat'"]),
    "unknown-measure": (make_live_fence(task="Go.", goal="cots < 1", seen="So."), ["cots", "cost"]),
    "invalid-goal": (make_live_fence(task="Go.", goal="cost < low", seen="So."), ["cost < low"]),
    "goal-already-met": (make_live_fence(task="Go.", goal="w > 0", seen="So."), ["goal met"]),
    "no-feedback": (make_live_fence(task="Go.", goal="w > 5"), ["'seen:'"]),
}
MARKDOWN_ERRORS = {
    "name-from-other-block": ("```python\na = 1\n```\n\n```python\nprint(a)\n```", ["NameError"]),
    "expression": ("{{ J(seven, 1, 1) }}", ["J(seven, 1, 1)", "NameError"]),
    "expression-without-spaces": ("{{J(seven, 1, 1)}}", ["NameError"]),
    "unclosed-expression": ("{{ J(five, 1, 1) }", ["no closing }}"]),
    "unused-figure-target": ("<!-- figures -->", ["#| code: separate"]),
    "markdown-image": ("![](assets/logo.svg)", ["logo.svg", "no alt text"]),
    "html-image": ('<img src="a.png" alt=" ">', ["a.png", "no alt text"]),
    "invalid-tex": (r"Here $\frak{1}{\oops}$.", [r"\frak{1}{\oops}"]),
    "broken-link": ("[gone](gone.md)", ["gone.md"]),
    "broken-anchor": ("[gone](index.md#gone)", ["#gone"]),
}
PAGE_ERRORS = FENCE_ERRORS | LIVE_FIGURE_ERRORS | MARKDOWN_ERRORS
PAGE_ERRORS |= {
    name: (make_python_fence(code), texts) for name, (code, texts) in BLOCK_ERRORS.items()
}
ERRORS = {f"{name}.md": error for name, error in PAGE_ERRORS.items()}
ERRORS["failing-lab.ipynb"] = (make_notebook("7 / 0"), ["ZeroDivisionError", "7 / 0"])
ERRORS["stale-lab.ipynb"] = (make_notebook("x = [1, 2]", datasets=["six"]), ["differs", "'six'"])


def test_every_error_fails_the_build_and_names_its_file_and_cause(tmp_path):
    """One test checks them all, because xdist would repeat a shared build in each worker."""
    pages = {name: source for name, (source, _) in ERRORS.items()}
    project = remove_web_code(copy_project(tmp_path, pages | {"index.md": "# Home"}))
    build = run_mkdocs_build(project, project / "site")
    assert build.returncode != 0

    warnings = build.stderr.split("WARNING")[1:]
    mismatches = {}
    for name, (_, fragments) in ERRORS.items():
        messages = [text for text in warnings if f" {name}:" in text or f"'{name}'" in text]
        if len(messages) != 1 or not all(fragment in messages[0] for fragment in fragments):
            mismatches[name] = messages
    assert mismatches == {}
