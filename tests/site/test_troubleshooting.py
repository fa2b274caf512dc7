"""Each entry of Troubleshooting shows its symptom, and its fix is right, also on other data."""

import ast
import re
from fractions import Fraction
from typing import NamedTuple

import numpy as np
import pytest
from support import exact
from support.pages import read_page

X, Y = [1, 2, 3], [2, 4, 7]
BEST_W, BEST_B = exact.compute_best_fit(X, Y)
COST = exact.compute_cost(X, Y, 1, 0)
PRINTED_TOLERANCE = 6e-3  # Some blocks print only two decimals.


def run_descent(step_count, learning_rate, *, reset_gradient=True):
    """Return (w, b) after `step_count` steps on X and Y from (0, 0)."""
    design_matrix = np.column_stack([X, np.ones(len(X))])
    parameters, gradient = np.zeros(2), np.zeros(2)
    for _ in range(step_count):
        new_gradient = design_matrix.T @ (design_matrix @ parameters - Y) / len(X)
        gradient = new_gradient if reset_gradient else gradient + new_gradient
        parameters -= learning_rate * gradient
    return parameters


class Printed(NamedTuple):
    """The last value that follows `label` in the output of an entry's two blocks."""

    label: str
    broken: float | Fraction | None  # None if the block prints nothing.
    fixed: float | Fraction


FIRST_W, FIRST_B = run_descent(1, 0.1)
PRINTED_VALUES = {
    "nan": Printed("[Jb]", np.nan, 30),
    "missing-value": Printed("J", np.nan, exact.compute_cost([1, 3], [2, 7], 1, 0)),
    "flips": Printed("w", run_descent(4, 0.4)[0], BEST_W),
    "b-never-moves": Printed("b", 0.003, 30),
    "never-reset": Printed("w", run_descent(2500, 0.05, reset_gradient=False)[0], BEST_W),
    "flat-line": Printed(
        "J", sum((2 * x - y) ** 2 for x in X for y in Y) / 6, exact.compute_cost(X, Y, 2, 0)
    ),
    "negative": Printed("J", (47259**2 - 2**32) / 2, 47259**2 / 2),
    "times-m": Printed("J", COST * 3**2, COST),
    "twice": Printed("MSE|J", 2 * COST, COST),
    "caret": Printed("integers|J", sum((x - y) ^ 2 for x, y in zip(X, Y, strict=True)) / 6, COST),
    "keyerror": Printed("J", None, COST),
    "simultaneous": Printed("w", -0.1 * exact.compute_gradient(X, Y, 0, FIRST_B)[0], FIRST_W),
    "scaled": Printed("prediction", BEST_W * np.std(X) * 4 + np.mean(Y), BEST_W * 4 + BEST_B),
    "floating": Printed(
        "J", exact.compute_cost(X, Y, 0, 0), exact.compute_cost(X, Y, FIRST_W, FIRST_B)
    ),
    "wrong-way-first": Printed("b", run_descent(2, 0.1)[1], BEST_B),
}


def select_in_entry(site, anchor, selector):
    """Return the elements that match `selector` under the heading whose id is `anchor`."""
    matches = []
    for sibling in read_page(site, "troubleshooting/").find(id=anchor).find_next_siblings():
        if sibling.name == "h2":
            break
        matches += [sibling] if sibling.css.match(selector) else sibling.select(selector)
    return matches


def get_blocks(site, anchor):
    """Return the code of an entry's broken block and of its fix."""
    broken, fixed = select_in_entry(site, anchor, ".snippet")
    return broken.code.text, fixed.code.text


def execute(code, **overrides):
    """Execute `code`, with the given top-level variables overridden, and return its variables."""
    variables = {}
    for statement in ast.parse(code).body:
        exec(ast.unparse(statement), variables)
        variables |= overrides
    return variables


def get_learning_rate_limit(x):
    hessian = [[np.mean(x**2), np.mean(x)], [np.mean(x), 1]]
    return 2 / np.linalg.eigvalsh(hessian).max()


@pytest.mark.parametrize("anchor", PRINTED_VALUES)
def test_entry_prints_the_wrong_value_and_then_the_right_one(site, anchor):
    label, *values = PRINTED_VALUES[anchor]
    outputs = select_in_entry(site, anchor, ".snippet-output")
    actual = [float(re.findall(rf"(?:{label}) = ([^\s,]+)", output.text)[-1]) for output in outputs]
    expected = [float(value) for value in values if value is not None]
    assert actual == pytest.approx(expected, abs=PRINTED_TOLERANCE, nan_ok=True)


def test_flat_cost_list_shows_the_error_in_the_heading(site):
    (error,) = select_in_entry(site, "z-must-be-2d", ".snippet-fault samp")
    assert "Argument Z must be 2-dimensional" in error.text


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("anchor", ["nan", "b-never-moves"])
def test_standardising_fix_finds_the_best_fit_of_other_data(site, anchor, seed):
    x, y = exact.generate_noisy_line(seed)
    variables = execute(get_blocks(site, anchor)[1], x=x, y=y)
    expected = [float(value) for value in exact.compute_best_fit(x, y)]
    assert [variables["w"], variables["b"]] == pytest.approx(expected, rel=1e-6)


@pytest.mark.parametrize("seed", range(4))
def test_calculated_learning_rate_is_stable_on_other_data_with_the_mse(site, seed):
    x, y = exact.generate_noisy_line(seed)
    variables = execute(get_blocks(site, "flips")[1], x=x, y=y)
    assert 0.2 < variables["alpha"] / (get_learning_rate_limit(x) / 2) <= 0.5


@pytest.mark.parametrize(
    "anchor", ["nan", "flips", "b-never-moves", "never-reset", "wrong-way-first"]
)
def test_fix_gives_the_same_line_with_the_mse(site, anchor):
    """The gradient of the MSE is twice that of J, which is the same as twice the learning rate."""
    code = get_blocks(site, anchor)[1]
    with_j = execute(code)
    with_mse = execute(code, alpha=2 * with_j["alpha"])
    assert [with_mse["w"], with_mse["b"]] == pytest.approx([with_j["w"], with_j["b"]], abs=5e-4)


def test_unscaled_descent_needs_hundreds_of_millions_of_steps(site):
    variables = execute(get_blocks(site, "b-never-moves")[0])
    x = np.array(variables["x"])
    lowest_curvature = np.linalg.eigvalsh([[np.mean(x**2), x.mean()], [x.mean(), 1]]).min()
    steps_to_within_one_percent = np.log(100) / (variables["alpha"] * lowest_curvature)
    assert 2e8 < steps_to_within_one_percent < 1e9
    assert any(
        "hundreds of millions" in p.text for p in select_in_entry(site, "b-never-moves", "p")
    )


def test_two_causes_of_nan_link_to_each_other(site):
    assert select_in_entry(site, "nan", "a[href='#missing-value']")
    assert select_in_entry(site, "missing-value", "a[href='#nan']")


def test_quoted_overflow_messages_are_the_real_ones(site):
    quotes = " ".join(code.text for code in select_in_entry(site, "nan", "p > code"))
    warnings = " ".join(samp.text for samp in select_in_entry(site, "nan", ".snippet-fault samp"))
    for message in ("overflow encountered", "invalid value encountered"):
        assert message in quotes
        assert message in warnings
    with pytest.raises(OverflowError) as overflow:
        pow(1e200, 2)
    assert str(overflow.value) in quotes
