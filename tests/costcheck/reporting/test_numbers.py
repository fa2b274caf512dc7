"""Every number in a message was measured."""

import re

import numpy as np
import pytest
from support.checker import (
    CORRECT_LOOP,
    SETUP,
    X,
    Y,
    diagnose_code,
    execute_code,
    join_code,
)

pytestmark = pytest.mark.usefixtures("in_this_process", "in_empty_directory")

NUMBER = r"(-?\d[\d,]*(?:\.\d+)?(?:e[+-]?\d+)?)"
SCALED_DATA = {
    "standardized x beside an id column": """
        row_ids, years = np.arange(1, 6), np.arange(2020, 2025)
        x = (years - years.mean()) / years.std()
    """,
    "standardized x and y": "x, y = (x - x.mean()) / x.std(), (y - y.mean()) / y.std() + 1",
    "split after scaling": "x, y = ((x - x.mean()) / x.std())[:4], y[:4] / 10",
    "min-max scaling": "x, rate = (x - x.min()) / np.ptp(x), 1",
}


def find_numbers(pattern, message):
    """Return the numbers of each match of `pattern`, in which {} stands for a number."""
    matches = re.finditer(pattern.format(*[NUMBER] * pattern.count("{}")), message)
    return [[float(text.replace(",", "")) for text in match.groups()] for match in matches]


@pytest.mark.parametrize("name", SCALED_DATA)
def test_only_the_programs_own_parameters_are_given_for_scaled_data(name):
    message = diagnose_code(SETUP, SCALED_DATA[name], CORRECT_LOOP).message

    variables = execute_code(join_code(SETUP, SCALED_DATA[name], CORRECT_LOOP))
    expected = pytest.approx([variables["w"], variables["b"]], rel=1e-3)
    assert find_numbers("w = {}, b = {}", message) == [expected]


def test_standardized_x_is_mentioned():
    message = diagnose_code(SETUP, "x = (x - x.mean()) / x.std()", CORRECT_LOOP).message

    assert "Its x is standardised" in message


def test_centered_x_is_not_called_standardized():
    assert "standardised" not in diagnose_code(SETUP, "x = x - x.mean()", CORRECT_LOOP).message


def test_short_run_gives_its_own_parameters_and_the_best_ones(without_repair):
    message = diagnose_code(SETUP, "rate = 0.001", CORRECT_LOOP).message

    variables = execute_code(join_code(SETUP, "rate = 0.001", CORRECT_LOOP))
    reached, best = find_numbers("w = {}, b = {}", message)
    assert reached == pytest.approx([variables["w"], variables["b"]], rel=1e-3)
    assert best == pytest.approx(np.polyfit(X, Y, 1), rel=1e-3)


@pytest.mark.parametrize(("reduction", "factor"), [("np.mean", 1), ("2 * np.sum", 10)])
def test_rate_limit_is_for_the_rate_as_the_program_writes_it(reduction, factor, without_repair):
    loop = f"""
        rate = 0.7
        for step in range(20):
            error = w * x + b - y
            w, b = w - rate * {reduction}(error * x), b - rate * {reduction}(error)
    """

    message = diagnose_code(SETUP, loop).message

    features = np.column_stack([X, np.ones(len(X))])
    limit = 2 / np.linalg.eigvalsh(factor * features.T @ features / len(X)).max()
    assert find_numbers("below {}, and it is {}", message) == [pytest.approx([limit, 0.7], 1e-3)]


def test_advised_rate_and_step_count_work_on_standardized_x():
    data = "x, y, rate = 1000 * x + 5000, 100 * y, 1e-9"

    message = diagnose_code(SETUP, data, CORRECT_LOOP).message

    pattern = "a learning rate of {} reaches w = {}, b = {} in {} steps"
    [[rate, expected_w, expected_b, step_count]] = find_numbers(pattern, message)
    x, y, w, b = (X - np.mean(X)) / np.std(X), 100 * np.array(Y), 0, 0
    for _ in range(int(step_count)):
        error = w * x + b - y
        w, b = w - rate * np.mean(error * x), b - rate * np.mean(error)
    assert [w, b] == pytest.approx([expected_w, expected_b], rel=2e-3)
