"""A run has converged when its start is forgotten, in both directions."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.checker import (
    BEST_FIT,
    CORRECT_LOOP,
    SETUP,
    X,
    assert_correct,
    assert_mistakes,
    diagnose_code,
    execute_code,
    join_code,
)

pytestmark = pytest.mark.usefixtures("in_this_process", "in_empty_directory", "without_repair")

TRAIN_FUNCTION = """
    def train(x, y, rate, steps, w=0.0, b=0.0):
        for step in range(steps):
            error = w * x + b - y
            w, b = w - rate * np.mean(error * x), b - rate * np.mean(error)
        return w, b
"""
NOISY_DATA = """
    import numpy as np
    generator = np.random.default_rng(3)
    x = generator.normal(size=200)
    y = x + generator.normal(scale=6, size=200)
    w = b = 0.0
"""
RATE_LIMIT = 2 / np.linalg.eigvalsh([[np.mean(np.square(X)), np.mean(X)], [np.mean(X), 1]]).max()


def test_flat_line_on_noisy_data_has_not_converged():
    loop = """
        for epoch in range(2):
            for size, price in zip(x, y):
                error = w * size + b - price
                w, b = w - 1e-6 * error * size, b - 1e-6 * error
    """

    assert_mistakes(diagnose_code(NOISY_DATA, loop), "not-converged")


def test_batches_that_stop_along_the_valley_have_not_converged():
    loop = """
        x, y = x + 4, y + 12
        for epoch in range(8):
            for start in range(0, 200, 25):
                sizes, prices = x[start : start + 25], y[start : start + 25]
                error = w * sizes + b - prices
                w, b = w - 0.005 * np.mean(error * sizes), b - 0.005 * np.mean(error)
    """

    assert_mistakes(diagnose_code(NOISY_DATA, loop), "not-converged")


def test_low_cost_with_a_wrong_intercept_has_not_converged():
    diagnosis = diagnose_code(NOISY_DATA, "x, y, rate = x + 9, y + 30, 0.01", CORRECT_LOOP)

    assert_mistakes(diagnosis, "not-converged")


def test_exact_data_with_a_tiny_remaining_offset_has_converged():
    training = "train(x, 4 * x, 0.1, 110)"

    assert_correct(diagnose_code(SETUP, TRAIN_FUNCTION, training))


def test_stochastic_steps_that_never_settle_have_too_high_a_rate():
    loop = """
        y[1] = 8.9
        for epoch in range(100):
            for i in range(m):
                error = w * x[i] + b - y[i]
                w, b = w - 0.25 * error * x[i], b - 0.25 * error
    """

    assert_mistakes(diagnose_code(SETUP, loop), "rate-too-high")


def test_training_in_stages_is_judged_as_one_run():
    training = "w, b = train(x, y, 0.1, 5)\nw, b = train(x, y, 0.1, 195, w, b)"

    diagnosis = diagnose_code(SETUP, TRAIN_FUNCTION, training)

    assert_correct(diagnosis)
    assert "After 200 steps" in diagnosis.message


def test_sweep_of_rates_is_correct_and_says_how_each_run_ended():
    sweep = "for rate in (0.001, 5, 0.1):\n    train(x, y, rate, 200)"

    diagnosis = diagnose_code(SETUP, TRAIN_FUNCTION, sweep)

    assert_correct(diagnosis)
    assert "3 runs, of which 1 stopped too soon, 1 diverged and 1 converged" in diagnosis.message


def test_sweep_whose_last_run_overflows_warns_about_its_result():
    sweep = "for rate in (0.1, 50):\n    w, b = train(x, y, rate, 200)"

    message = diagnose_code(SETUP, TRAIN_FUNCTION, sweep).message

    assert "The last run, with a learning rate of 50, diverged and ended with nan" in message


def test_divergence_on_other_data_is_not_hidden_by_a_correct_run():
    training = """
        train(x, y, 0.1, 200)
        train(np.array([900.0, 1500, 2100]), np.array([2.0, 3, 5]), 0.1, 20)
    """

    diagnosis = diagnose_code(SETUP, TRAIN_FUNCTION, training)

    assert (diagnosis.mistake, diagnosis.rows) == ("rate-too-high", 3)


def test_programs_own_call_of_diagnose_is_the_run_to_judge():
    calls = """
        from costscape import diagnose
        train(x, y, 0.1, 200)
        print(diagnose(lambda: train(x, y, 5, 20)))
    """

    assert_mistakes(diagnose_code(SETUP, TRAIN_FUNCTION, calls), "rate-too-high")


def test_programs_own_call_of_diagnose_returns_a_diagnosis():
    calls = f"""
        from costscape import diagnose
        assert abs(diagnose(lambda: train(x, y, 0.1, 200)).w - {BEST_FIT[0]}) < 0.001
    """

    assert_correct(diagnose_code(SETUP, TRAIN_FUNCTION, calls))


def test_descent_in_an_except_block_is_judged_to_its_end():
    program = """
        try:
            w, b = np.loadtxt("model.txt")
        except OSError:
            w, b = train(x, y, 0.1, 3)
    """

    assert_mistakes(diagnose_code(SETUP, TRAIN_FUNCTION, program), "not-converged")


def test_tiny_rate_has_not_converged():
    assert_mistakes(diagnose_code(SETUP, "rate = 1e-9", CORRECT_LOOP), "not-converged")


def test_inline_rate_that_equals_m_squared_is_too_high():
    loop = """
        for step in range(20):
            error = w * x + b - y
            w, b = w - 25 * np.mean(error * x), b - 25 * np.mean(error)
    """

    assert_mistakes(diagnose_code(SETUP, loop), "rate-too-high")


def test_overflow_error_is_reported_as_too_high_a_rate():
    program = """
        x, y, w, b = [1, 2, 3], [2, 4, 7], 0, 0
        rate = 9
        for step in range(999):
            errors = [w * size + b - price for size, price in zip(x, y)]
            cost = sum(error**2 for error in errors) / 6
            w -= rate * sum(error * size for error, size in zip(errors, x)) / 3
            b -= rate * sum(errors) / 3
    """

    assert_mistakes(diagnose_code(program), "rate-too-high")


@pytest.mark.parametrize("x", [[1, 2, 3], [1000, 1500, 2600], [0.1, 0.7, 0.8]])
def test_rate_exactly_at_the_limit_is_too_high(x):
    program = f"""
        import numpy as np
        x, y, w, b, rate = np.array({x}), np.array([2, 4, 7]), 0, 0, 1
        x = (x - x.mean()) / x.std()
        for step in range(50):
            error = w * x + b - y
            w, b = w - rate * 2 * np.mean(error * x), b - rate * 2 * np.mean(error)
    """

    diagnosis = diagnose_code(program)

    assert_mistakes(diagnosis, "rate-too-high")
    assert "must be below 1, and it is 1." in diagnosis.message


@pytest.mark.slow
@settings(max_examples=15)
@given(st.floats(0.02, 0.99) | st.floats(1.01, 3), st.integers(2, 300))
def test_verdict_agrees_with_the_programs_own_result(limit_fraction, step_count):
    training = f"w, b = train(x, y, {limit_fraction * RATE_LIMIT}, {step_count})"

    diagnosis = diagnose_code(SETUP, TRAIN_FUNCTION, training)

    with np.errstate(all="ignore"):
        variables = execute_code(join_code(SETUP, TRAIN_FUNCTION, training))
    offset = abs([variables["w"], variables["b"]] - BEST_FIT).max() / abs(BEST_FIT).max()
    if limit_fraction > 1:
        assert_mistakes(diagnosis, "rate-too-high")
    elif offset > 0.02:
        assert_mistakes(diagnosis, "not-converged")
    elif offset < 0.001:
        assert_correct(diagnosis)
    else:
        assert diagnosis.mistakes in ((), ("not-converged",))
