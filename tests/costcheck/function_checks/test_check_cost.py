"""`check_cost` passes every correct style, and names each mistake however it is written."""

import math
from decimal import Decimal
from fractions import Fraction
from functools import partial

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.metrics import mean_squared_error

from costcheck.function_checks import check_cost
from costscape import compute_cost


def build_from_errors(formula):
    """Return a cost function that computes the errors `e` correctly, and then `formula(e, m)`."""
    return lambda x, y, w, b: formula(w * x + b - y, len(x))


def build_from_loop(update_total, finish):
    """Return a cost function that loops over the examples, and then returns `finish(total, m)`.

    Each example's error `e` makes the new total `update_total(total, e, m)`.
    """

    def cost(x, y, w, b):
        total, m = 0, len(x)
        for i in range(m):
            total = update_total(total, w * x[i] + b - y[i], m)
        return finish(total, m)

    return cost


def compute_cost_by_design_matrix(x, y, w, b):
    design = np.column_stack([np.ones(len(x)), x])
    errors = design @ np.array([[b], [w]]) - y.reshape(-1, 1)
    return errors.T @ errors / (2 * len(x))


def compute_cost_by_running_mean(x, y, w, b):
    mean = 0
    for i in range(len(x)):
        mean += ((w * x[i] + b - y[i]) ** 2 / 2 - mean) / (i + 1)
    return mean


class CallableCost:
    def __call__(self, x, y, w, b):
        return mean_squared_error(y, w * x + b) / 2


def compute_cost_with_return_in_loop(x, y, w, b):
    total = 0
    for i in range(len(x)):
        total += (w * x[i] + b - y[i]) ** 2
        return total / (2 * len(x))
    return None


def compute_cost_with_nested_loops(x, y, w, b):
    return sum((w * u + b - v) ** 2 for u in x for v in y) / (2 * len(x))


def compute_cost_that_overwrites_y(x, y, w, b):
    y -= w * x + b
    return np.mean(y**2) / 2


def compute_cost_that_mutates_x(x, y, w, b):
    x *= w
    return np.mean((x + b - y) ** 2) / 2


CORRECT_COSTS = [
    compute_cost,
    compute_cost_by_design_matrix,
    compute_cost_by_running_mean,
    CallableCost(),
    partial(lambda x, y, w, b, half: half * np.mean((y - w * x - b) ** 2), half=0.5),
    build_from_loop(lambda total, e, m: total + e**2, lambda total, m: total / (2 * m)),
    build_from_loop(lambda total, e, m: total + e * e / (2 * m), lambda total, m: total),
    build_from_errors(lambda e, m: e @ e / 2 / m),
    build_from_errors(lambda e, m: float(np.square(e).mean() * 0.5)),
    build_from_errors(lambda e, m: np.linalg.norm(e) ** 2 / (2 * m)),
    build_from_errors(lambda e, m: (np.var(e) + np.mean(e) ** 2) / 2),
    build_from_errors(lambda e, m: math.fsum(e * e) / (2 * m)),
    build_from_errors(lambda e, m: np.array([e @ e / (2 * m)])),
    build_from_errors(lambda e, m: np.array(e @ e / (2 * m))),
    build_from_errors(lambda e, m: [e @ e / (2 * m)]),
    build_from_errors(lambda e, m: np.mean(e.astype(np.float32) ** 2) / 2),
    build_from_errors(lambda e, m: pd.DataFrame(e).pow(2).mean() / 2),
    build_from_errors(lambda e, m: sum(Fraction(value) ** 2 for value in e) / (2 * m)),
    build_from_errors(lambda e, m: sum(Decimal(value) ** 2 for value in e) / (2 * m)),
]

WRONG_COSTS_BY_MISTAKE = {
    "missing-half": [build_from_errors(lambda e, m: np.mean(e**2))],
    "missing-mean": [
        build_from_errors(lambda e, m: e @ e),
        build_from_errors(lambda e, m: e @ e / 2),
    ],
    "times-m": [
        build_from_errors(lambda e, m: 1 / 2 * m * np.sum(e**2)),
        build_from_errors(lambda e, m: m * (e @ e)),
    ],
    "early-return": [
        compute_cost_with_return_in_loop,
        build_from_errors(lambda e, m: e[0] ** 2),
        build_from_errors(lambda e, m: 1 / 2 * m * e[0] ** 2),
    ],
    "last-term-only": [
        build_from_loop(lambda total, e, m: e**2, lambda total, m: total / (2 * m)),
        build_from_errors(lambda e, m: e[-1] ** 2 / m),
    ],
    "skipped-example": [
        build_from_errors(lambda e, m: np.sum(e[1:] ** 2) / (2 * m)),
        build_from_errors(lambda e, m: np.sum(e[:-1] ** 2) / (2 * m)),
        build_from_errors(lambda e, m: np.sum(e[1:-1] ** 2) / (2 * m)),
        build_from_errors(lambda e, m: np.mean(e[1:] ** 2) / 2),
    ],
    "divided-in-loop": [
        build_from_loop(lambda total, e, m: (total + e**2) / (2 * m), lambda total, m: total),
        build_from_loop(lambda total, e, m: (total + e**2) / m, lambda total, m: total / 2),
        build_from_loop(lambda total, e, m: 1 / 2 * m * (total + e**2), lambda total, m: total),
    ],
    "not-squared": [
        build_from_errors(lambda e, m: np.sum(e) / (2 * m)),
        build_from_errors(lambda e, m: np.sum(e * 2) / (2 * m)),
        lambda x, y, w, b: np.mean(y - (w * x + b)) / 2,
    ],
    "absolute-error": [
        build_from_errors(lambda e, m: np.sum(abs(e)) / (2 * m)),
        build_from_errors(lambda e, m: np.mean(np.sqrt(e**2))),
    ],
    "square-of-sum": [
        build_from_errors(lambda e, m: np.sum(e) ** 2 / (2 * m)),
        build_from_errors(lambda e, m: np.mean(e) ** 2 / 2),
        build_from_errors(lambda e, m: (np.sum(e) / (2 * m)) ** 2),
    ],
    "missing-intercept": [
        lambda x, y, w, b: np.mean((w * x - y) ** 2) / 2,
        lambda x, y, w, b: np.sum((y - x * w) ** 2) / (2 * len(x)),
    ],
    "intercept-sign": [lambda x, y, w, b: np.mean((y - w * x + b) ** 2) / 2],
    "swapped-parameters": [
        lambda x, y, w, b: np.mean((b * x + w - y) ** 2) / 2,
        lambda w, b, x, y: compute_cost(x, y, b, w),
    ],
    "broadcast": [
        lambda x, y, w, b: np.sum((w * x.reshape(-1, 1) + b - y) ** 2) / (2 * len(x)),
        lambda x, y, w, b: np.mean((w * x + b - y[:, None]) ** 2) / 2,
    ],
    "nested-loops": [compute_cost_with_nested_loops],
    "square-root": [
        build_from_errors(lambda e, m: np.sqrt(np.mean(e**2))),
        build_from_errors(lambda e, m: np.linalg.norm(e) / (2 * m)),
    ],
    "misplaced-square": [
        lambda x, y, w, b: np.mean(w * x + b - y**2) / 2,
        lambda x, y, w, b: np.mean((w * x + b) ** 2 - y**2),
    ],
    "missing-target": [lambda x, y, w, b: np.mean((w * x + b) ** 2) / 2],
    "scaled-intercept": [lambda x, y, w, b: np.mean((w * (x + b) - y) ** 2) / 2],
    "divided-twice": [build_from_errors(lambda e, m: np.mean(e**2) / (2 * m))],
    "fixed-count": [
        build_from_errors(lambda e, m: e @ e / 6),
        build_from_errors(lambda e, m: e @ e / 16),
    ],
    "not-a-number": [
        lambda x, y, w, b: None,
        lambda x, y, w, b: ...,
        lambda x, y, w, b: True,
        build_from_errors(lambda e, m: e**2 / (2 * m)),
        build_from_errors(lambda e, m: (e @ e / (2 * m),)),
        build_from_errors(lambda e, m: (e @ e / (2 * m), e)),
        build_from_errors(lambda e, m: str(e @ e / (2 * m))),
        build_from_errors(lambda e, m: (value * value for value in e)),
    ],
    "changed-input": [compute_cost_that_overwrites_y, compute_cost_that_mutates_x],
    "raised": [
        build_from_errors(lambda e, m: np.sum(e ^ 2) / (2 * m)),
        build_from_errors(lambda e, m: sum(e[i] ** 2 for i in range(m + 1)) / (2 * m)),
        lambda x: 0,
    ],
    "unknown": [
        lambda x, y, w, b: 3.5,
        lambda x, y, w, b: 0,
        lambda x, y, w, b: math.nan,
        lambda x, y, w, b: math.inf,
        build_from_errors(lambda e, m: e @ e / (2 * (m - 1))),
        build_from_errors(lambda e, m: e @ e // (2 * m)),
    ],
}


@pytest.mark.parametrize("cost", CORRECT_COSTS)
def test_correct_cost_passes(cost):
    verdict = check_cost(cost)
    assert (verdict.ok, verdict.mistake) == (True, None), verdict


@pytest.mark.parametrize(
    ("mistake", "cost"),
    [(mistake, cost) for mistake, costs in WRONG_COSTS_BY_MISTAKE.items() for cost in costs],
)
def test_wrong_cost_reports_its_mistake(mistake, cost):
    verdict = check_cost(cost)
    assert (verdict.ok, verdict.mistake) == (False, mistake), verdict


@settings(derandomize=True, max_examples=20, deadline=None)
@given(st.floats(0.01, 100).filter(lambda value: min(abs(value - 1), abs(value - 2)) > 1e-3))
def test_arbitrary_constant_factor_reports_unknown(factor):
    verdict = check_cost(lambda *arguments: factor * compute_cost(*arguments))
    assert verdict.mistake == "unknown"


def test_changed_input_does_not_affect_next_check():
    check_cost(compute_cost_that_overwrites_y)
    assert "y = [2, 4, 7]" in check_cost(lambda x, y, w, b: 0).message
