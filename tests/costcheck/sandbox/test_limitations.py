"""The checker's own limits are never reported as the learner's mistake."""

import pytest
from support.checker import (
    CORRECT_LOOP,
    SETUP,
    assert_inconclusive,
    assert_mistakes,
    diagnose_code,
)

from costcheck.analysis import program as program_analysis

pytestmark = pytest.mark.usefixtures("in_this_process", "in_empty_directory", "without_repair")


@pytest.mark.parametrize(
    ("statement", "reason"),
    [
        ("rate = float(input('Rate? '))", "waits for input()"),
        ("import sys\nrate = float(sys.argv[1])", "no command-line arguments"),
        ("x, y = np.loadtxt('houses.txt')", "needs `houses.txt`"),
        ("import absent_library.tables as tables\nx, y = tables.read()", "needs absent_library"),
        ("from absent_library import *\nx, y = read_table()", "needs absent_library"),
        ("print rate", "Python 2"),
        ("rate = float(raw_input())", "Python 2"),
    ],
)
def test_limitation_before_training_is_inconclusive(statement, reason):
    assert_inconclusive(diagnose_code(SETUP, statement, CORRECT_LOOP), reason)


def test_missing_file_is_named_in_its_field():
    assert diagnose_code("rows = open('data/houses.csv').readlines()").missing_file == "houses.csv"


def test_input_in_a_retry_loop_is_inconclusive():
    program = """
        while True:
            try:
                count = int(input())
                break
            except:
                pass
    """

    assert_inconclusive(diagnose_code(program), "waits for input()")


def test_exception_that_follows_from_skipped_code_is_inconclusive():
    program = """
        import absent_library
        def load(rows):
            rows.append(float(absent_library.FIRST))
        rows = []
        load(rows)
        print(rows[0])
    """

    assert_inconclusive(diagnose_code(program), "needs absent_library")


def test_functions_that_use_a_missing_module_are_inconclusive():
    program = """
        import absent_library
        def compute_gradient(x, y, w, b):
            return absent_library.differentiate(x, y).evaluate(w, b)
    """

    assert_inconclusive(diagnose_code(program), "needs absent_library")


def test_unrelated_missing_import_does_not_hide_an_exception():
    assert_mistakes(diagnose_code("import absent_library\nprint(1 / 0)"), "raised")


SLOW_PROGRAMS = {
    "finite for loop": "for row in range(10**6):\n    for column in range(10**6):\n        pass",
    "while loop that counts": "count = 0\nwhile count < 10**12:\n    count += 1",
    "while loop on a clock": "import time\nend = time.time() + 999\nwhile time.time() < end: pass",
    "recursion": "def count(n):\n    return n < 2 or count(n - 1) + count(n - 2)\ncount(99)",
    "generator expression": "import itertools\nsum(1 for _ in itertools.count())",
    "loop that catches everything": """
        count = 0
        while True:
            try:
                while True:
                    count += 1
            except BaseException:
                pass
    """,
}


@pytest.mark.parametrize("name", SLOW_PROGRAMS)
def test_timeout_without_a_repeated_state_is_inconclusive(name):
    assert_inconclusive(diagnose_code(SLOW_PROGRAMS[name], seconds=0.1), "still running after 0.1")


def test_slow_descent_stopped_by_the_timeout_is_inconclusive():
    loop = """
        for step in range(10**12):
            error = w * x + b - y
            w, b = w - 1e-6 * np.mean(error * x), b - 1e-6 * np.mean(error)
    """

    assert_inconclusive(diagnose_code(SETUP, loop, seconds=0.1), "still running")


def test_repeated_state_reports_never_ends_at_the_loop():
    diagnosis = diagnose_code("count = 0\nwhile count < 10:\n    next_count = count + 1")

    assert_mistakes(diagnosis, "never-ends")
    assert diagnosis.line == 2


def test_descent_with_an_unreachable_cost_reports_never_ends():
    loop = """
        cost = 1.0
        while cost > 1e-9:
            error = w * x + b - y
            w, b = w - rate * (error @ x) / m, b - rate * error.sum() / m
            cost = error @ error / (2 * m)
    """

    assert_mistakes(diagnose_code(SETUP, loop), "never-ends")


def test_exception_in_the_checker_is_not_caught_by_or_blamed_on_the_program(monkeypatch):
    monkeypatch.setattr(program_analysis, "analyze_loop", lambda *_: 1 / 0)
    program = """
        try:
            for step in range(10):
                pass
        except Exception:
            pass
    """

    assert_inconclusive(diagnose_code(program), "the checker itself failed")


def test_denied_operation_inside_a_check_is_not_blamed_on_the_function():
    diagnosis = diagnose_code("""
        import subprocess
        from costscape import check_cost
        def compute_cost(x, y, w, b):
            subprocess.run(["true"])
            return ((w * x + b - y) ** 2).mean() / 2
        check_cost(compute_cost)
    """)

    assert diagnosis.mistake == "unknown"


def test_denied_operation_that_a_function_catches_is_not_blamed_on_it(tmp_path):
    diagnosis = diagnose_code(f"""
        def compute_cost(x, y, w, b):
            try:
                open({str(tmp_path / "log.txt")!r}, "w").close()
                b_term = b
            except OSError:
                b_term = 0
            return ((w * x + b_term - y) ** 2).mean() / 2
    """)

    assert_inconclusive(diagnosis, "could not test `compute_cost`")
