"""The checks accept the usual signatures, by parameter names first and by behaviour second."""

import numpy as np
import pytest

from costcheck.function_checks import check_cost, check_gradient, check_step
from costscape import compute_cost as J
from costscape import compute_gradient as gradient

# Some of the functions below read these globals in place of arguments.
SIZES = np.array([1.0, 4, 6, 7])
PRICES = np.array([3.0, 5, 11, 12])
POINTS = np.column_stack([SIZES, PRICES])
m = 4


def take_step(x, y, w, b, learning_rate):
    return np.array([w, b]) - learning_rate * np.array(gradient(x, y, w, b))


def run_descent(x, y, w, b, alpha=0.01, num_iters=1000):
    for _ in range(num_iters):
        w, b = take_step(x, y, w, b, alpha)
    return w, b, [J(x, y, w, b)]


class Model:
    def __init__(self):
        self.slope, self.intercept, self.lr = 8, 9, 0.05

    def cost(self, x, y):
        return J(x, y, self.slope, self.intercept)

    def step(self, x, y):
        self.slope, self.intercept = take_step(x, y, self.slope, self.intercept, self.lr)


# Each row has a check, a correct function, and part of the sentence on how it was called.
CORRECT_FUNCTIONS = [
    (check_cost, lambda b, w, xs, ys: J(xs, ys, w, b), "f(b, w, xs=x, ys=y)"),
    (check_cost, lambda p, q, r, s: J(s, r, q, p), "f(p=b, q=w, r=y, s=x)"),
    (check_cost, lambda x, y, a, b: J(x, y, b, a), "a=b, b=w"),
    (check_cost, lambda theta0, theta1, x, y: J(x, y, theta1, theta0), "theta0=b"),
    (check_cost, lambda x, y, w, b, m: np.sum((w * x + b - y) ** 2) / (2 * m), "m=len(x)"),
    (check_cost, lambda X, y, theta: np.mean((X @ theta - y) ** 2) / 2, "X=rows of [1, x]"),
    (check_cost, lambda X, y, theta: np.power(X * theta.T - y, 2).mean() / 2, "2-D"),
    (check_cost, lambda x, y, theta: J(x, y, theta[1], theta[0]), "theta=[b, w]"),
    (check_cost, lambda X, y, w, b: J(X[:, 0], y, w[0], b), "2-D"),
    (check_cost, lambda m, c, points: J(points[:, 0], points[:, 1], m, c), "m=w, c=b"),
    (check_cost, lambda w, b, data: J([p.x for p in data], [p.y for p in data], w, b), "pairs"),
    (check_cost, lambda w, b, X, Y: np.mean((w.T @ X + b - Y[:1, :]) ** 2) / 2, "2-D"),
    (check_cost, lambda y_pred, y_true: np.mean((y_pred - y_true) ** 2) / 2, "y_true=y"),
    (check_cost, lambda w, b: J(SIZES, PRICES, w, b), "f(w, b)"),
    (check_cost, lambda w, b: J(POINTS[:, 0], POINTS[:, 1], w, b), "f(w, b)"),
    (check_cost, lambda x, y, *, b, w, verbose=False: J(x, y, w, b), "f(x, y, b, w)"),
    (check_cost, Model().cost, "cost(x, y)"),
    (check_gradient, lambda X, y, theta: X.T @ (X @ theta - y) / len(y), "the one for b"),
    (check_gradient, lambda b, m, data: gradient(*data.T, m, b)[::-1], "the one for b"),
    (check_gradient, lambda x, y, y_hat: (np.mean((y_hat - y) * x), np.mean(y_hat - y)), "y_hat="),
    (check_step, lambda lr, w, b, x, y: take_step(x, y, w, b, lr), "lr=learning_rate"),
    (check_step, lambda X, y, theta, eta: theta - eta * X.T @ (X @ theta - y) / len(y), "eta="),
    (check_step, run_descent, "num_iters=1"),
    (check_step, Model().step, "step(x, y)"),
]

WRONG_FUNCTIONS = [
    (check_cost, lambda w, b, x, y: J(x, y, b, w), ("swapped-parameters",)),
    (check_cost, lambda slope, c, points: J(*points.T, c, slope), ("swapped-parameters",)),
    (check_cost, lambda X, y, theta: np.mean((X @ theta - y) ** 2), ("missing-half",)),
    (check_cost, lambda p, q, r, s: J(r[1:], s[1:], p, q), ("skipped-example",)),
    (check_cost, lambda x, y, w, b: J(x, y, w, b) * len(x) / m, ("fixed-count",)),
    (check_cost, lambda x, y, w, b: J(SIZES, PRICES, w, b), ("outside-data",)),
    (check_gradient, lambda w, b, x, y: gradient(x, y, w, b)[::-1], ("swapped-order",)),
    (
        check_step,
        lambda x, y, w, b, a: take_step(x[:-1], y[:-1], w, b, -a),
        ("skipped-example", "uphill"),
    ),
]


@pytest.mark.filterwarnings("ignore:the matrix subclass")
@pytest.mark.parametrize(("check", "function", "call_text"), CORRECT_FUNCTIONS)
def test_correct_function_passes_with_its_calling_convention(check, function, call_text):
    verdict = check(function)
    assert verdict.ok, verdict
    assert call_text in verdict.message


@pytest.mark.parametrize(("check", "function", "mistakes"), WRONG_FUNCTIONS)
def test_mistakes_are_reported_for_any_signature(check, function, mistakes):
    verdict = check(function)
    assert verdict.mistakes == mistakes, verdict


def test_parameters_of_an_object_are_restored():
    model = Model()
    check_step(model.step)
    assert (model.slope, model.intercept) == (8, 9)


def test_fixed_count_names_the_global_variable():
    verdict = check_cost(lambda x, y, w, b: np.sum((w * x + b - y) ** 2) / (2 * m))
    assert "there are 4 examples. It takes that number from m" in verdict.message


def test_unusable_signature_reports_the_documented_call():
    assert "ran your function as f(x, y, w, b)" in check_cost(lambda x: 0).message
