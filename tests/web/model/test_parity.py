"""The browser's model, in TypeScript, computes the same numbers as the Python package."""

import json
from pathlib import Path
from typing import get_args

import numpy as np
import pytest
from numpy.testing import assert_allclose
from support import exact

import costscape as cs
from costscape.convergence import Ending, is_learning_rate_too_small
from costscape.formatting import count_parameter_digits, format_number
from costscape.quadratic import QuadraticCost, build_quadratic_cost
from costscape.window import compute_contour_levels, compute_outer_radius
from sitebuild.assets import deno

# Pairs of a value and its decimal places. Most are ties, or near ties in binary.
ROUNDINGS = [
    *[(value, 0) for value in (0.5, 1.5, 2.5, -2.5, 0.04, 0.6, 0, 999.5)],
    *[(1250, -2), (1350, -2), (0.125, 2), (2.675, 2), (0.285, 2), (1e22, 3)],
]


def generate_problem(seed, x_offset=None):
    """Return random data and descent options. With `x_offset`, x is near that value."""
    random = np.random.default_rng(seed)
    row_count = random.choice([2, 3, 6, 41, 500])
    x_unit, y_unit = 10 ** random.uniform(-3, 4, 2)
    x = random.normal(random.uniform(-5, 5), 1, row_count)
    y = y_unit * (random.normal() * x + random.normal(2, 1, row_count))
    x = x * x_unit if x_offset is None else x + x_offset
    w = random.normal() * np.std(y) / np.std(x)
    standardize = bool(seed % 2)
    limit = 2 if standardize else cs.max_learning_rate(x)
    return {
        "x": x.tolist(),
        "y": y.tolist(),
        "start": {"w": w, "b": y_unit * random.normal() - w * (x_offset or 0)},
        "learningRate": limit * random.choice([0.01, 0.05, 0.5, 0.97, 1.1]),
        "steps": int(random.choice([1, 2, 40])),
        "standardize": standardize,
    }


def create_problem(dataset, learning_rate):
    """Return the problem of 40 steps from the origin on `dataset`."""
    return {
        "x": dataset.x.tolist(),
        "y": dataset.y.tolist(),
        "start": {"w": 0, "b": 0},
        "learningRate": learning_rate,
        "steps": 40,
        "standardize": False,
    }


PROBLEMS = {
    "ordinary": [*map(generate_problem, range(120)), create_problem(cs.datasets.two_houses, 0.1)],
    "large x": [generate_problem(seed, x_offset=1e9) for seed in range(20)],
    "overflowing": [create_problem(cs.datasets.five_houses, 0.01)],
}


@pytest.fixture(scope="module")
def model_output(tmp_path_factory):
    """The output of parity-results.ts for all of PROBLEMS, in order, and for ROUNDINGS."""
    path = tmp_path_factory.mktemp("parity") / "problems.json"
    problems = [problem for group in PROBLEMS.values() for problem in group]
    path.write_text(json.dumps({"problems": problems, "roundings": ROUNDINGS}))
    output = deno.run("run", "--allow-read", Path(__file__).with_name("parity-results.ts"), path)
    return json.loads(output, parse_int=float)


@pytest.fixture(scope="module")
def solved(model_output):
    """For each group of PROBLEMS, the pairs of a problem and the browser model's result."""
    results = iter(model_output["results"])
    return {
        name: [(problem, next(results)) for problem in problems]
        for name, problems in PROBLEMS.items()
    }


def assert_close(actual, expected):
    """Assert agreement to 1e-9, with an absolute tolerance for the elements that are near zero."""
    assert_allclose(actual, expected, rtol=1e-9, atol=1e-12 * np.abs(expected).max())


def get_columns(problem):
    return np.array(problem["x"]), np.array(problem["y"])


def run_package_descent(problem):
    return cs.gradient_descent(
        *get_columns(problem),
        learning_rate=problem["learningRate"],
        steps=problem["steps"],
        start=(problem["start"]["w"], problem["start"]["b"]),
        standardize=problem["standardize"],
    )


def test_cost_and_gradient_match(solved):
    for problem, result in solved["ordinary"]:
        x, y = get_columns(problem)
        assert_close(result["cost"], cs.compute_cost(x, y, **problem["start"]))
        assert_close(result["gradient"], cs.compute_gradient(x, y, **problem["start"]))


def test_best_fit_matches(solved):
    for problem, result in solved["ordinary"]:
        assert_close([result["best"]["w"], result["best"]["b"]], cs.best_fit(*get_columns(problem)))


def test_least_absolute_fit_matches(solved):
    for problem, result in solved["ordinary"]:
        fit = result["absoluteFit"]
        assert_close([fit["w"], fit["b"]], cs.least_absolute_fit(*get_columns(problem)))


def test_learning_rate_limit_matches(solved):
    for problem, result in solved["ordinary"]:
        assert_close(result["maxLearningRate"], cs.max_learning_rate(problem["x"]))
        assert_close(result["run"]["maxLearningRate"], run_package_descent(problem).limit)


def test_descent_path_matches(solved):
    for problem, result in solved["ordinary"]:
        expected, path = run_package_descent(problem), result["run"]["path"]
        assert_close([parameters["w"] for parameters in path], expected.w)
        assert_close([parameters["b"] for parameters in path], expected.b)


def test_every_kind_of_ending_matches(solved):
    actual = [result["run"]["ending"] for _, result in solved["ordinary"]]
    assert actual == [run_package_descent(problem).ending for problem in PROBLEMS["ordinary"]]
    assert set(actual) == set(get_args(Ending))


def test_cause_of_a_slow_run_matches(solved):
    for problem, result in solved["ordinary"]:
        limit = result["run"]["maxLearningRate"]
        expected = is_learning_rate_too_small(problem["learningRate"], limit)
        assert result["isRateTooSmall"] == expected


def test_overflowing_run_ends_on_the_same_step(solved):
    [(problem, result)] = solved["overflowing"]
    assert len(result["run"]["path"]) == len(run_package_descent(problem).w) <= problem["steps"]


def test_parameter_formatting_matches(solved):
    for problem, result in solved["ordinary"] + solved["large x"]:
        digits = count_parameter_digits(build_quadratic_cost(*get_columns(problem)))
        assert result["digits"] == digits
        assert result["formattedW"] == format_number(problem["start"]["w"], digits)


def test_contour_window_matches(solved):
    for problem, result in solved["ordinary"]:
        expected = cs.choose_window(*get_columns(problem), **problem["start"])
        assert_close(result["window"]["w"], expected.w)
        assert_close(result["window"]["b"], expected.b)


def test_contour_levels_match(solved):
    for problem, result in solved["ordinary"]:
        quadratic = QuadraticCost.from_data(*get_columns(problem))
        radius = compute_outer_radius(quadratic, **problem["start"])
        assert_close(result["levels"], compute_contour_levels(quadratic, radius))


def test_x_near_a_billion_matches_exact_arithmetic(solved):
    for problem, result in solved["large x"]:
        x, y = problem["x"], problem["y"]
        exact_w, _ = exact.compute_best_fit(x, y)
        assert_allclose(result["best"]["w"], float(exact_w), rtol=1e-9)
        assert_allclose(
            result["cost"], float(exact.compute_cost(x, y, **problem["start"])), rtol=1e-5
        )


def test_rounding_matches_python(model_output):
    assert model_output["rounded"] == [round(value, ndigits) for value, ndigits in ROUNDINGS]
