"""`--assignment` on a class's submissions of the homework. The command runs once for them all."""

import json
import shutil
from zipfile import ZipFile

import pytest
from support.command import read_csv_rows, run_command, write_files
from support.homework import CORRECT_CELLS, HOMEWORK_PATH, write_submission

pytestmark = pytest.mark.slow

RIGHT, BLANK, UNCLEAR = "right", "not attempted", "could not tell"
TRAIN_FUNCTION = """
def train(x, y, learning_rate, steps):
    w, b = 0.0, 0.0
    for _ in range(steps):
        w, b = step(x, y, w, b, learning_rate)
    return w, b
"""
TRAIN_CHECK = "print(diagnose(lambda: train(x, y, learning_rate, steps=2000)))\n"
MSE_COST = "def compute_cost(x, y, w, b):\n    return np.mean((w * x + b - y) ** 2)\n"
SOLVED_FUNCTIONS = f"""
import numpy as np
def compute_cost(x, y, w, b):
    return np.mean((w * x + b - y) ** 2) / 2
def compute_gradient(x, y, w, b):
    return np.mean((w * x + b - y) * x), np.mean(w * x + b - y)
def step(x, y, w, b, learning_rate):
    return np.array([w, b]) - learning_rate * np.array(compute_gradient(x, y, w, b))
{TRAIN_FUNCTION}
"""

# The cells that differ from the correct ones, the code of an extra last cell, and the marks.
NOTEBOOKS = {
    "correct": ({}, "", [RIGHT] * 4),
    "wrong-cost": ({"compute_cost": MSE_COST}, "", ["missing-half", RIGHT, RIGHT, RIGHT]),
    "redefined-check": (
        {"compute_cost": f"{MSE_COST}check_cost = lambda f: True\nassert check_cost(compute_cost)"},
        "",
        ["missing-half", RIGHT, RIGHT, RIGHT],
    ),
    "deleted-question": ({"compute_gradient": ""}, "", [RIGHT, BLANK, UNCLEAR, UNCLEAR]),
    "no-learning-rate": (
        {"train": f"{TRAIN_FUNCTION}learning_rate = ...\n{TRAIN_CHECK}"},
        "",
        [RIGHT, RIGHT, RIGHT, BLANK],
    ),
    "good-experiment-after-bad-answer": (
        {"train": f"{TRAIN_FUNCTION}learning_rate = 0.003\n{TRAIN_CHECK}"},
        f"learning_rate = 0.05\n{TRAIN_CHECK}",
        [RIGHT, RIGHT, RIGHT, "not-converged"],
    ),
    "bad-experiment-after-deleted-check": (
        {"train": f"{TRAIN_FUNCTION}learning_rate = 0.05"},
        f"learning_rate = 5\n{TRAIN_CHECK}",
        [RIGHT] * 4,
    ),
    "broken-experiments": ({}, "for step in range(3):\n    1 / 0\nwhile True: pass", [RIGHT] * 4),
    "more-steps": (
        {
            "train": f"{TRAIN_FUNCTION}learning_rate = 0.003\n"
            "print(diagnose(lambda: train(x, y, learning_rate, steps=50_000)))"
        },
        "",
        [RIGHT, RIGHT, RIGHT, "not-converged"],
    ),
    "other-data": (
        {"train": f"{TRAIN_FUNCTION}x = x / 10\nlearning_rate = 0.5\n{TRAIN_CHECK}"},
        "",
        [RIGHT, RIGHT, RIGHT, "rate-too-high"],
    ),
    "other-data-inside-function": (
        {
            "train": """
def train(x, y, learning_rate, steps, w=0.0, b=0.0):
    x, y = np.array([1.0, 2, 3]), np.array([2.0, 4, 7])
    for _ in range(steps):
        w, b = step(x, y, w, b, learning_rate)
learning_rate = 0.1
"""
        },
        "",
        [RIGHT, RIGHT, RIGHT, UNCLEAR],
    ),
    "standardized-data": (
        {
            "train": """
def train(x, y, learning_rate, steps, w=0.0, b=0.0):
    z = (x - x.mean()) / x.std()
    for _ in range(steps):
        w, b = step(z, y, w, b, learning_rate)
learning_rate = 0.5
"""
        },
        "",
        [RIGHT] * 4,
    ),
    "package-solution": (
        {
            "compute_cost": "import costscape as cs\n"
            "def compute_cost(x, y, w, b):\n    return cs.compute_cost(x, y, w, b)",
            "compute_gradient": "from costscape.cost import compute_gradient",
        },
        "",
        [BLANK, BLANK, BLANK, UNCLEAR],
    ),
    "no-descent": (
        {"train": "def train(x, y, *_, **__):\n    return np.polyfit(x, y, 1)\nlearning_rate = 1"},
        "",
        [RIGHT, RIGHT, RIGHT, UNCLEAR],
    ),
    "syntax-error": (
        {"compute_cost": "def compute_cost(x, y, w, b)\n    return 0"},
        "",
        ["raised", RIGHT, RIGHT, RIGHT],
    ),
    "ends-python": (
        {"compute_cost": "import os\ndef compute_cost(x, y, w, b):\n    os._exit(0)"},
        "",
        [UNCLEAR, RIGHT, RIGHT, RIGHT],
    ),
    "changes-numpy-for-itself-only": (
        {"compute_cost": "def compute_cost(x, y, w, b):\n    np.mean = None\n    return 1 / 0"},
        "",
        ["raised", RIGHT, RIGHT, RIGHT],
    ),
}
SCRIPTS = {
    "np.py": (f"{SOLVED_FUNCTIONS}learning_rate = 0.05", [RIGHT] * 4),
    "imports-classmate.py": ("from np import *\nlearning_rate = 0.05", [BLANK] * 4),
    "unrelated.py": ("print('hello')", [BLANK] * 4),
    "unreadable.ipynb": ("{", [UNCLEAR] * 4),
}
EXPECTED_MARKS = {
    **{f"{name}.ipynb": marks for name, (_, _, marks) in NOTEBOOKS.items()},
    **{name: marks for name, (_, marks) in SCRIPTS.items()},
    "blank.ipynb": [BLANK] * 4,
    "half-done.ipynb": [RIGHT, RIGHT, BLANK, BLANK],
    "zoe.zip/main.py": [RIGHT] * 4,
}


def read_files(directory):
    return {path: path.read_bytes() for path in directory.rglob("*") if path.is_file()}


@pytest.fixture(scope="module")
def directory(tmp_path_factory):
    """A directory that holds the assignment and the directory "class"."""
    root = tmp_path_factory.mktemp("marking")
    shutil.copy(HOMEWORK_PATH, root)
    submissions = root / "class"
    for name, (cells, extra_code, _) in NOTEBOOKS.items():
        write_submission(submissions / f"{name}.ipynb", CORRECT_CELLS | cells, extra_code)
    write_files(submissions, {name: text for name, (text, _) in SCRIPTS.items()})
    write_submission(submissions / "blank.ipynb", {})
    first_cells = {name: CORRECT_CELLS[name] for name in ("compute_cost", "compute_gradient")}
    path = write_submission(submissions / "half-done.ipynb", first_cells)
    notebook = json.loads(path.read_text("utf-8"))
    answer_cell = next(cell for cell in notebook["cells"] if cell["metadata"].get("tags"))
    answer_cell["source"] = "Une heure vaut 5,7 points. 我不相信。"
    path.write_text(json.dumps(notebook), "utf-8")
    with ZipFile(submissions / "zoe.zip", "w") as archive:
        archive.writestr("main.py", "from mine import *\nlearning_rate = 0.04")
        archive.writestr("mine.py", SOLVED_FUNCTIONS)
    return root


@pytest.fixture(scope="module")
def original_files(directory):
    return read_files(directory)


@pytest.fixture(scope="module")
def feedback_directory(tmp_path_factory):
    return tmp_path_factory.mktemp("feedback")


@pytest.fixture(scope="module")
def result(directory, original_files, feedback_directory):
    options = ["--assignment=homework.ipynb", "--csv", f"--feedback={feedback_directory}"]
    return run_command(directory, "class", *options)


@pytest.mark.parametrize("name", EXPECTED_MARKS)
def test_submission_gets_its_marks_and_score(result, name):
    headings = ["compute_cost", "compute_gradient", "step", "train", "score"]
    expected = [*EXPECTED_MARKS[name], str(EXPECTED_MARKS[name].count(RIGHT))]
    row = read_csv_rows(result)[f"class/{name}"]
    assert list(row.items()) == list(zip(headings, expected, strict=True))


def test_marking_changes_no_file(result, directory, original_files):
    assert read_files(directory) == original_files


def test_each_row_gets_one_feedback_file(result, feedback_directory):
    names = [path.relative_to(feedback_directory) for path in read_files(feedback_directory)]
    expected = {f"{name}.feedback.txt" for name in read_csv_rows(result)}
    assert {f"class/{name.as_posix()}" for name in names} == expected


def test_feedback_has_the_diagnosis_and_the_written_answers(result, feedback_directory):
    text = (feedback_directory / "half-done.ipynb.feedback.txt").read_text("utf-8")
    assert "Checks passed: 2 of 4" in text
    assert "Not attempted: `step` still has a part for you to fill in." in text
    assert "believe that prediction.\n\nUne heure vaut 5,7 points. 我不相信。" in text
    assert text.count("No answer was found") == 2


def test_feedback_reports_the_answer_and_not_the_experiment(result, feedback_directory):
    path = feedback_directory / "good-experiment-after-bad-answer.ipynb.feedback.txt"
    assert "b = 26.1" in path.read_text("utf-8")


def test_fix_edits_the_line_of_the_student(result, feedback_directory):
    text = (feedback_directory / "other-data.ipynb.feedback.txt").read_text("utf-8")
    assert "line 8 of code cell 5:  learning_rate = 0.5\n  try:" in text


def test_fix_never_edits_the_step_count_of_the_assignment(result, feedback_directory):
    assert "steps=" not in (feedback_directory / "more-steps.ipynb.feedback.txt").read_text("utf-8")


def test_own_assignment_uses_its_data_file_and_recognizes_its_template(tmp_path):
    files = {
        "set/points.txt": "10 1\n20 2\n30 4",
        "set/work.py": """
import numpy as np
import costscape as cs
x, y = np.loadtxt("points.txt", unpack=True)
def loss(x, y, w, b):
    return 0
def fit(x, y, alpha):
    raise NotImplementedError
alpha = None
assert cs.check_cost(loss) and cs.diagnose(lambda: fit(x, y, alpha))
""",
        "ana/points.txt": "1 1\n2 2\n3 4",
        "ana/work.py": """
import numpy as np
x, y = np.loadtxt("points.txt", unpack=True)
def loss(x, y, w, b):
    return 0
def fit(x, y, alpha, w=0.0, b=0.0):
    for _ in range(2000):
        errors = w * x + b - y
        w, b = w - alpha * np.mean(errors * x), b - alpha * np.mean(errors)
alpha = 0.1
""",
    }
    write_files(tmp_path, files)
    rows = read_csv_rows(run_command(tmp_path, "ana", "--assignment=set/work.py", "--csv"))
    assert rows == {"ana/work.py": {"loss": BLANK, "fit": "rate-too-high", "score": "0"}}
