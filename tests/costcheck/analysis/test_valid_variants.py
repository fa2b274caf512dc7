"""A correct program is never accused, however it differs from the textbook."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import exact
from support.checker import (
    BEST_FIT,
    CORRECT_LOOP,
    GRADIENT_FUNCTION,
    SETUP,
    X,
    Y,
    assert_correct,
    assert_mistakes,
    diagnose_code,
)

pytestmark = pytest.mark.usefixtures("in_this_process", "in_empty_directory", "without_repair")

# The keys are the words with which the message describes each variant.
DESCRIBED_VARIANTS = {
    "descends the mean squared error": """
        for step in range(200):
            dw, db = compute_gradient(x, y, w, b)
            w, b = w - rate * 2 * dw, b - rate * 2 * db
    """,
    "descends a sum": """
        rate = 0.02
        for step in range(200):
            error = w * x + b - y
            w, b = w - rate * np.sum(error * x), b - rate * np.sum(error)
    """,
    "one learning rate for w and another for b": """
        rate_w, rate_b = 0.1, 0.5
        for step in range(200):
            dw, db = compute_gradient(x, y, w, b)
            w, b = w - rate_w * dw, b - rate_b * db
    """,
    "steps change during the run": """
        for step in range(200):
            dw, db = compute_gradient(x, y, w, b)
            w, b = w - rate * dw, b - rate * db
            rate *= 0.999
    """,
    "uses momentum": """
        velocity_w = velocity_b = 0.0
        for step in range(200):
            dw, db = compute_gradient(x, y, w, b)
            velocity_w, velocity_b = 0.8 * velocity_w + dw, 0.8 * velocity_b + db
            w, b = w - rate * velocity_w, b - rate * velocity_b
    """,
    "right to about three digits": """
        def compute_cost(w, b):
            return np.mean((w * x + b - y) ** 2) / 2
        for step in range(200):
            dw = (compute_cost(w + 1e-5, b) - compute_cost(w, b)) / 1e-5
            db = (compute_cost(w, b + 1e-5) - compute_cost(w, b)) / 1e-5
            w, b = w - rate * dw, b - rate * db
    """,
    "through the origin": """
        for step in range(200):
            w -= rate * np.mean((w * x - y) * x)
    """,
    "After 1 step it": """
        x, rate = (x - x.mean()) / x.std(), 1
        for step in range(1):
            dw, db = compute_gradient(x, y, w, b)
            w, b = w - rate * dw, b - rate * db
    """,
    "a square root of the squared errors": """
        for step in range(200):
            dw, db = compute_gradient(x, y, w, b)
            w, b = w - rate * dw, b - rate * db
            loss = np.sqrt(np.mean((w * x + b - y) ** 2))
    """,
}
# Each of these fits the best line to X and Y.
STYLES = {
    "two rates written in the update": """
        for step in range(200):
            dw, db = compute_gradient(x, y, w, b)
            w, b = w - 0.1 * dw, b - 0.2 * db
    """,
    "momentum that equals 1 / m": """
        velocity, momentum = 0, 1 / m
        for step in range(200):
            velocity = momentum * velocity + np.array(compute_gradient(x, y, w, b))
            w, b = np.array([w, b]) - rate * velocity
    """,
    "parameters at the end of a history": """
        slopes, intercepts = [0], [0]
        for step in range(200):
            dw, db = compute_gradient(x, y, slopes[-1], intercepts[-1])
            slopes.append(slopes[-1] - rate * dw)
            intercepts.append(intercepts[-1] - rate * db)
    """,
    "gradient computed for the next step": """
        dw, db = compute_gradient(x, y, w, b)
        for step in range(200):
            w, b = w - rate * dw, b - rate * db
            dw, db = compute_gradient(x, y, w, b)
    """,
    "rows as dictionaries": """
        rows = [{"town": "Ely", "area": area, "rent": rent} for area, rent in zip(x, y)]
        del x, y
        for step in range(200):
            w, b = (
                w - rate * sum((w * r["area"] + b - r["rent"]) * r["area"] for r in rows) / m,
                b - rate * sum(w * r["area"] + b - r["rent"] for r in rows) / m,
            )
    """,
    "dictionary from x to y": """
        rents = dict(zip(x, y))
        del x, y
        for step in range(200):
            w, b = (
                w - rate * sum((w * area + b - rent) * area for area, rent in rents.items()) / m,
                b - rate * sum(w * area + b - rent for area, rent in rents.items()) / m,
            )
    """,
    "float32": """
        x, y, line = np.float32(x), np.float32(y), np.zeros(2, np.float32)
        for step in range(200):
            line -= np.float32(rate) * np.array(compute_gradient(x, y, *line))
    """,
    "x scaled inside the loop": """
        x = x * 8
        for step in range(200):
            dw, db = compute_gradient(x / 8, y, w, b)
            w, b = w - rate * dw, b - rate * db
    """,
    "names that are not ASCII": """
        η = 0.1
        for step in range(200):
            δ = w * x + b - y
            w, b = w - η * np.mean(δ * x), b - η * np.mean(δ)
    """,
    "numerical gradient that mutates the parameters": """
        theta = np.zeros(2)
        def compute_cost():
            return np.mean((theta[0] * x + theta[1] - y) ** 2) / 2
        def differentiate(index):
            theta[index] += 1e-4
            upper_cost = compute_cost()
            theta[index] -= 2e-4
            lower_cost = compute_cost()
            theta[index] += 1e-4
            return (upper_cost - lower_cost) / 2e-4
        for step in range(200):
            theta -= rate * np.array([differentiate(0), differentiate(1)])
    """,
}
STOCHASTIC_LOOPS = {
    "in order": """
        for epoch in range(200):
            for i in range(m):
                error = w * x[i] + b - y[i]
                w, b = w - 0.02 * error * x[i], b - 0.02 * error
    """,
    "permuted": """
        for epoch in range(200):
            for i in np.random.permutation(m):
                error = w * x[i] + b - y[i]
                w, b = w - 0.02 * error * x[i], b - 0.02 * error
    """,
    "random example": """
        generator = np.random.default_rng(1)
        for step in range(1000):
            i = generator.integers(m)
            error = w * x[i] + b - y[i]
            w, b = w - 0.02 * error * x[i], b - 0.02 * error
    """,
    "random batch": """
        for step in range(1000):
            batch = np.random.choice(m, 3)
            dw, db = compute_gradient(x[batch], y[batch], w, b)
            w, b = w - 0.02 * dw, b - 0.02 * db
    """,
    "decaying rate": """
        for step in range(1000):
            i = step % m
            error = w * x[i] + b - y[i]
            w, b = w - rate * error * x[i], b - rate * error
            rate = 10 / (100 + step)
    """,
    "slices": """
        for epoch in range(300):
            for start in range(0, m, 2):
                dw, db = compute_gradient(x[start : start + 2], y[start : start + 2], w, b)
                w, b = w - 0.02 * dw, b - 0.02 * db
    """,
    "shuffled points": """
        points = list(zip(x, y))
        for epoch in range(200):
            np.random.shuffle(points)
            for size, price in points:
                error = w * size + b - price
                w, b = w - 0.02 * error * size, b - 0.02 * error
    """,
}


@pytest.mark.parametrize("description", DESCRIBED_VARIANTS)
def test_variant_is_correct_and_described(description):
    diagnosis = diagnose_code(SETUP, GRADIENT_FUNCTION, DESCRIBED_VARIANTS[description])

    assert_correct(diagnosis)
    assert description in diagnosis.message


@pytest.mark.parametrize("name", STYLES)
def test_style_is_correct_and_reaches_the_best_fit(name):
    diagnosis = diagnose_code(SETUP, GRADIENT_FUNCTION, STYLES[name])

    assert_correct(diagnosis)
    assert [diagnosis.w, diagnosis.b] == pytest.approx(BEST_FIT, rel=1e-3)


@pytest.mark.parametrize("name", STOCHASTIC_LOOPS)
def test_stochastic_descent_that_settles_is_correct(name):
    diagnosis = diagnose_code(SETUP, GRADIENT_FUNCTION, STOCHASTIC_LOOPS[name])

    assert_correct(diagnosis)
    assert "stochastic" in diagnosis.message
    assert [diagnosis.w, diagnosis.b] == pytest.approx(np.polyfit(X, Y, 1), rel=0.1)


def test_stochastic_descent_of_the_slope_alone_is_correct():
    loop = """
        y = 3 * x + np.array([0.1, -0.1, 0.05, 0.1, -0.05])
        for epoch in range(40):
            for i in np.random.permutation(m):
                w -= 0.02 * (w * x[i] - y[i]) * x[i]
    """

    assert_correct(diagnose_code(SETUP, loop))


@pytest.mark.parametrize("data", ["y = x.copy()", "y = x", "y = 2 * x"])
def test_descent_on_exact_data_is_correct(data):
    assert_correct(diagnose_code(SETUP, data, CORRECT_LOOP))


def test_other_measurements_are_not_taken_for_a_wrong_cost():
    loop = """
        for step in range(200):
            error = w * x + b - y
            mean_error, mae = np.mean(error), np.mean(abs(error))
            squared_bias, last_square = np.mean(error) ** 2, error[-1] ** 2
            test_loss = np.mean(error[:2] ** 2)
            old_w, old_b = w, b
            w, b = w - rate * np.mean(error * x), b - rate * np.mean(error)
    """

    assert_correct(diagnose_code(SETUP, loop))


def test_sum_of_squares_on_two_examples_is_a_valid_cost():
    program = """
        import numpy as np
        def compute_cost(x, y, w, b):
            return np.sum((w * x + b - y) ** 2)
        x, y, w, b, rate = np.array([-1.0, 2]), np.array([300.0, 500]), 0, 0, 0.1
    """

    assert_correct(diagnose_code(program, CORRECT_LOOP))


def test_cost_times_m_on_two_examples_is_a_mistake():
    program = """
        import numpy as np
        def compute_cost(x, y, w, b):
            return 1 / 2 * len(x) * np.sum((w * x + b - y) ** 2)
        x, y, w, b, rate = np.array([-1.0, 2]), np.array([300.0, 500]), 0, 0, 0.1
    """

    assert_mistakes(diagnose_code(program, CORRECT_LOOP), "times-m")


@pytest.mark.slow
@settings(max_examples=12)
@given(exact.noisy_lines, st.floats(0.01, 0.95))
def test_correct_update_with_a_stable_rate_is_never_accused(data, limit_fraction):
    x, y = (np.asarray(column, dtype=float) for column in data)
    design_matrix = np.column_stack([x, np.ones(len(x))])
    rate_limit = 2 / np.linalg.eigvalsh(design_matrix.T @ design_matrix / len(x)).max()
    setup = f"""
        import numpy as np
        x, y = np.array({x.tolist()}), np.array({y.tolist()})
        w, b, rate = 0.0, 0.0, {limit_fraction * rate_limit}
    """

    diagnosis = diagnose_code(setup, CORRECT_LOOP)

    assert diagnosis.mistakes in ((), ("not-converged",)), diagnosis


def test_list_that_contains_itself_does_not_affect_the_verdict():
    loop = """
        history = []
        for step in range(200):
            error = w * x + b - y
            history.append(history)
            w -= rate * np.mean(error * x)
            b -= rate * np.mean(error)
    """

    assert_correct(diagnose_code(SETUP, loop))
