"""A patch for a rate or a step count edits the number that flows there, no other."""

import numpy as np
import pytest
from support.checker import (
    BEST_FIT,
    CORRECT_LOOP,
    SETUP,
    assert_mistakes,
    diagnose_code,
    execute_code,
)

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("in_this_process", "in_empty_directory")]

HOUSES = """
    import numpy as np
    x = np.array([1000.0, 1400, 2100, 3000])
    y = 200 * x + 50_000
    w, b, rate = 0.0, 0.0, 1e-8
"""


def assert_fix_reaches(diagnosis, expected_parameters):
    assert diagnosis.fixed, diagnosis
    variables = execute_code(diagnosis.fixed)
    assert [variables["w"], variables["b"]] == pytest.approx(expected_parameters, rel=0.02)


def list_edited_lines(diagnosis):
    return [change.before.strip() for change in diagnosis.changes]


@pytest.mark.parametrize("reduction", ["2 * np.mean", "np.sum"])
@pytest.mark.parametrize(("rate", "mistake_id"), [(0.6, "rate-too-high"), (0.002, "not-converged")])
def test_new_settings_converge_in_the_programs_own_loop(reduction, rate, mistake_id):
    loop = f"""
        rate = {rate}
        for step in range(200):
            error = w * x + b - y
            w, b = w - rate * {reduction}(error * x), b - rate * {reduction}(error)
    """

    diagnosis = diagnose_code(SETUP, loop)

    assert_mistakes(diagnosis, mistake_id)
    assert_fix_reaches(diagnosis, BEST_FIT)


def test_data_that_equals_the_step_count_is_unchanged():
    program = """
        import numpy as np
        x, w, b = np.array([-2, -1, 0, 1]), 0.0, 0.0
        y = np.array([-1, 1, 3, 5])
        for step in range(5):
            error = w * x + b - y
            w, b = w - 0.1 * np.mean(error * x), b - 0.1 * np.mean(error)
    """

    diagnosis = diagnose_code(program)

    assert list_edited_lines(diagnosis) == ["for step in range(5):"]
    assert_fix_reaches(diagnosis, [2, 3])


def test_data_that_equals_the_rate_is_unchanged():
    diagnosis = diagnose_code(SETUP, "rate = 1.5\nscale = 1.5", CORRECT_LOOP)

    assert list_edited_lines(diagnosis) == ["rate = 1.5"]


def test_fix_keeps_a_plot_of_the_history_working():
    loop = """
        import matplotlib.pyplot as plt
        costs = []
        for step in range(30):
            error = w * x + b - y
            w, b = w - rate * np.mean(error * x), b - rate * np.mean(error)
            costs.append(np.mean(error**2))
        plt.plot(np.arange(30), costs)
    """

    diagnosis = diagnose_code(SETUP, loop)

    assert diagnosis.fixed, diagnosis
    assert "for step in range(30):" not in list_edited_lines(diagnosis)


def test_loose_tolerance_is_what_is_changed():
    loop = """
        tolerance = 0.5
        for step in range(300):
            error = w * x + b - y
            dw, db = np.mean(error * x), np.mean(error)
            if abs(dw) < tolerance:
                break
            w, b = w - rate * dw, b - rate * db
    """

    diagnosis = diagnose_code(SETUP, loop)

    assert list_edited_lines(diagnosis) == ["tolerance = 0.5"]
    assert_fix_reaches(diagnosis, BEST_FIT)


def test_range_over_the_example_count_is_what_is_changed():
    loop = """
        for step in range(m):
            error = w * x + b - y
            w, b = w - rate * np.sum(error * x) / m, b - rate * np.sum(error) / m
    """

    diagnosis = diagnose_code(SETUP, loop)

    assert list_edited_lines(diagnosis) == ["for step in range(m):"]
    assert_fix_reaches(diagnosis, BEST_FIT)


def test_return_inside_the_loop_is_what_is_changed():
    program = """
        def train(w, b):
            for step in range(200):
                error = w * x + b - y
                w, b = w - rate * np.mean(error * x), b - rate * np.mean(error)
                return w, b
        w, b = train(w, b)
    """

    diagnosis = diagnose_code(SETUP, program)

    assert list_edited_lines(diagnosis) == ["return w, b"]
    assert_fix_reaches(diagnosis, BEST_FIT)


def test_standardizing_is_advice_and_no_patch():
    diagnosis = diagnose_code(HOUSES, CORRECT_LOOP)

    assert_mistakes(diagnosis, "not-converged")
    assert (diagnosis.fixed, diagnosis.changes) == (None, ())
    assert "standardise x" in diagnosis.message


def test_fix_on_a_narrow_valley_keeps_y_and_a_later_prediction_right():
    program = """
        import numpy as np
        x = np.array([2.0, 4, 6, 8])
        y = 3 * x + 20
        w, b, rate = 0.0, 0.0, 0.5
    """

    diagnosis = diagnose_code(program, CORRECT_LOOP, "prediction = w * 10 + b")

    variables = execute_code(diagnosis.fixed)
    assert np.array_equal(variables["y"], [26, 32, 38, 44])
    assert variables["prediction"] == pytest.approx(50, rel=0.01)
