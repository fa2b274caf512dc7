""" "Correct" needs an execution in which all that affects the training was run."""

import pytest
from support.checker import (
    CORRECT_LOOP,
    SETUP,
    UPHILL_LOOP,
    assert_correct,
    assert_inconclusive,
    assert_mistakes,
    diagnose_code,
)

pytestmark = pytest.mark.usefixtures("in_this_process", "in_empty_directory", "without_repair")

IRRELEVANT_CODE = {
    "unused import": "import absent_library",
    "import with a fallback": """
        try:
            from absent_library import scale
        except ImportError:
            scale = 1
        assert scale == 1
    """,
    "Colab's drive": "from google.colab import drive\ndrive.mount('/content/drive')",
    "pause for a key": "input('Press Enter')",
    "sleep": "import time\ntime.sleep(999)",
    "comparison with a missing library": """
        from absent_library.models import Line
        print(float(Line().slope))
    """,
    "prediction from input": "print(w * float(input('x? ')) + b)",
}


@pytest.mark.parametrize("name", IRRELEVANT_CODE)
def test_skipped_code_that_cannot_affect_training_allows_correct(name):
    diagnosis = diagnose_code(SETUP, IRRELEVANT_CODE[name], CORRECT_LOOP)

    assert_correct(diagnosis)
    assert diagnosis.missing_module is None


def test_missing_library_given_the_data_after_training_allows_correct():
    comparison = "from absent_library import Line\nprint(float(Line().fit(x, y).slope))"

    assert_correct(diagnose_code(SETUP, CORRECT_LOOP, comparison))


def test_loop_in_a_missing_progress_bar_is_run():
    loop = """
        from absent_library import tqdm
        for step in tqdm(range(200)):
            error = w * x + b - y
            w, b = w - rate * np.mean(error * x), b - rate * np.mean(error)
    """

    assert_correct(diagnose_code(SETUP, loop))


def test_successful_exit_after_training_allows_correct():
    assert_correct(diagnose_code(SETUP, CORRECT_LOOP, "raise SystemExit"))


@pytest.mark.parametrize(
    "preparation",
    [
        pytest.param("absent_library.normalize(x)", id="call that may mutate x"),
        pytest.param("x = absent_library.normalize(x)", id="assignment"),
        pytest.param("x[0] = float(absent_library.FIRST)", id="item assignment"),
        pytest.param(
            "try:\n    x = x / absent_library.SCALE\nexcept Exception:\n    pass",
            id="except Exception",
        ),
        pytest.param("try:\n    x = x / absent_library.SCALE\nexcept:\n    pass", id="bare except"),
    ],
)
def test_skipped_data_preparation_is_inconclusive(preparation):
    diagnosis = diagnose_code(SETUP, "import absent_library", preparation, CORRECT_LOOP)

    assert_inconclusive(diagnosis, "needs absent_library")
    assert diagnosis.missing_module == "absent_library"


def test_correct_function_whose_call_was_skipped_is_inconclusive():
    program = """
        import numpy as np
        from absent_library import load_houses
        def train(x, y, rate):
            w = b = 0.0
            for step in range(200):
                error = w * x + b - y
                w, b = w - rate * np.mean(error * x), b - rate * np.mean(error)
            return w, b
        sizes, prices = load_houses()
        print(train(sizes, prices, 50))
    """

    assert_inconclusive(diagnose_code(program), "needs absent_library")


def test_skipped_second_descent_is_inconclusive():
    second_data_set = "x, y = np.loadtxt('second.txt')"

    diagnosis = diagnose_code(SETUP, CORRECT_LOOP, second_data_set, CORRECT_LOOP)

    assert_inconclusive(diagnosis, "second.txt")


def test_timeout_after_a_correct_descent_is_inconclusive():
    slow_code = "for count in range(10**12):\n    pass"

    diagnosis = diagnose_code(SETUP, CORRECT_LOOP, slow_code, UPHILL_LOOP, seconds=0.2)

    assert_inconclusive(diagnosis, "still running after 0.2 seconds")


def test_mistake_shown_before_skipped_code_is_reported():
    diagnosis = diagnose_code(SETUP, UPHILL_LOOP, "x, y = np.loadtxt('second.txt')", CORRECT_LOOP)

    assert_mistakes(diagnosis, "uphill")


def test_plots_are_skipped_and_allow_correct():
    plots = """
        import matplotlib.pyplot as plt, seaborn
        from matplotlib import cm, use
        from pylab import *
        use("TkAgg")
        plt.rcParams["font.size"] = 99
        figure, ((left, right), (lower_left, lower_right)) = plt.subplots(2, 2)
        line, = left.plot(x, y, color=cm.viridis(0))
        scatter(x, x * array(left.get_xlim()).mean())
        plt.savefig("fit.png")
        show()
    """

    diagnosis = diagnose_code(SETUP, plots, CORRECT_LOOP)

    assert_correct(diagnosis)
    assert diagnosis.plots_skipped
    assert "I could not run" not in diagnosis.message


def test_plots_skipped_is_false_without_plots():
    assert not diagnose_code(SETUP, CORRECT_LOOP).plots_skipped
