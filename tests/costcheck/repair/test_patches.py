"""A patch edits the faulty statement, and changes no value that was right."""

import pytest
from support.checker import (
    CORRECT_LOOP,
    SETUP,
    UPHILL_LOOP,
    diagnose_code,
    join_code,
    list_changed_lines,
)

pytestmark = pytest.mark.usefixtures("in_this_process", "in_empty_directory")


def test_reversed_error_is_fixed_at_the_error_and_not_at_the_count():
    loop = """
        for step in range(200):
            count = len(x)
            error = y - (w * x + b)
            w -= rate * (error @ x) / count
            b -= rate * error.sum() / count
    """

    diagnosis = diagnose_code(SETUP, loop)

    assert [change.before.strip() for change in diagnosis.changes] == ["error = y - (w * x + b)"]


def test_missing_mean_for_b_is_fixed_in_the_line_for_b():
    loop = """
        for step in range(200):
            error = w * x + b - y
            dw = np.sum(error * x) / m
            db = np.sum(error)
            w, b = w - rate * dw, b - rate * db
    """

    diagnosis = diagnose_code(SETUP, loop)

    assert [change.before.strip() for change in diagnosis.changes] == ["db = np.sum(error)"]


def test_discarded_reshape_is_fixed_by_storing_it():
    loop = """
        features, theta = np.c_[x, np.ones(m)], np.zeros((2, 1))
        y.reshape(m, 1)
        for step in range(200):
            theta = theta - rate * features.T @ (features @ theta - y) / m
    """

    assert list_changed_lines(diagnose_code(SETUP, loop)) == ["y = y.reshape(m, 1)"]


def test_shape_that_breaks_two_loops_is_fixed_once():
    loop = """
        theta = np.zeros((2, 1))
        for step in range(200):
            theta = theta - rate * features.T @ (features @ theta - y) / m
    """

    diagnosis = diagnose_code(SETUP, "features = np.c_[x, np.ones(m)]", loop, loop)

    assert [change.before.partition(" =")[0] for change in diagnosis.changes] == ["y"]


def test_wrong_cost_is_fixed_in_its_own_function():
    cost_function = """
        def compute_cost(x, y, w, b):
            return np.sum((w * x + b - y) ** 2) / 2 * len(x)
    """

    diagnosis = diagnose_code(SETUP, cost_function, CORRECT_LOOP)

    assert list_changed_lines(diagnosis) == ["return np.sum((w * x + b - y) ** 2) / (2 * len(x))"]


def test_fix_leaves_code_that_only_reports_unchanged():
    report = """
        predictions = []
        for i in range(m):
            predictions.append(w * x[i] + b)
    """

    assert diagnose_code(SETUP, UPHILL_LOOP, report).fixed == join_code(SETUP, CORRECT_LOOP, report)


def test_fix_is_run_on_the_same_unseeded_random_data():
    data = "x = np.random.default_rng().normal(size=9)\ny = x + np.random.rand(9)"

    diagnosis = diagnose_code(SETUP, data, UPHILL_LOOP)

    assert diagnosis.fixed_x.tolist() == diagnosis.x.tolist()
    assert diagnosis.fixed_run.arrived


def test_patch_that_leaves_the_same_exception_is_not_offered():
    program = """
        def train(w, b):
            for step in range(200):
                error = w * x + b - y
                w, b = w - rate * np.mean(error * x), b - rate * np.mean(error)
        def main():
            max(best_w, best_b)
            train(0.0, 0.0)
        main()
    """

    diagnosis = diagnose_code(SETUP, program)

    assert (diagnosis.mistakes, diagnosis.changes) == (("raised",), ())


def test_fix_adjusts_the_step_count_of_the_judged_loop():
    loops = """
        count = 2
        for step in range(count):
            error = w * x + b - y
            w, b = w - rate * np.mean(error * x), b - rate * np.mean(error)
        w = b = 0.0
        count = 2  # second loop
        for step in range(count):
            error = w * x + b - y
            w, b = w - rate * np.mean(error * x), b - rate * np.mean(error)
    """

    diagnosis = diagnose_code(SETUP, loops)

    assert [change.before for change in diagnosis.changes] == ["count = 2  # second loop"]


def test_fix_is_judged_by_the_patched_loop_and_not_by_a_better_one():
    short_uphill_loop = """
        w = b = 0.0
        for step in range(3):
            error = w * x + b - y
            w -= rate * np.mean(error * x)
            b += rate * np.mean(error)
    """

    diagnosis = diagnose_code(SETUP, CORRECT_LOOP, short_uphill_loop)

    assert [change.before.strip() for change in diagnosis.changes] == [
        "for step in range(3):",
        "b += rate * np.mean(error)",
    ]
    assert "The numbers above are from run 2." in diagnosis.message


@pytest.mark.parametrize(
    "statement",
    [
        "history.append(loss)",
        "change = abs(old_w - w)",
        "cost = np.sum(error**2) / (2 * count)",
    ],
)
def test_undefined_name_gets_no_fix_that_the_run_cannot_confirm(statement):
    program = """\
        import numpy as np
        x, y = np.array([1.0, 2.0, 4.0]), np.array([3.0, 5.0, 8.0])
        w, b, history = 0.0, 0.0, []
        for step in range(2000):
            error = w * x + b - y
            {statement}
            w -= 0.1 * np.mean(error * x)
            b -= 0.1 * np.mean(error)
    """

    diagnosis = diagnose_code(program.format(statement=statement))

    assert "NameError" in diagnosis.message
    assert diagnosis.fixed is None


def test_undefined_name_in_a_cost_history_is_replaced_with_the_cost():
    loop = """
        history = []
        for step in range(200):
            cost = np.mean((w * x + b - y) ** 2) / 2
            error = w * x + b - y
            history.append(loss)
            w -= rate * np.mean(error * x)
            b -= rate * np.mean(error)
    """

    assert list_changed_lines(diagnose_code(SETUP, loop)) == ["history.append(cost)"]
