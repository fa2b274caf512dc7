"""What a verdict says, in a terminal and in a notebook."""

import numpy as np
import pytest

from costcheck.function_checks import check_cost, check_gradient
from costscape import compute_cost, compute_gradient


def compute_cost_times_m(x, y, w, b):
    return 1 / 2 * len(x) * np.sum((w * x + b - y) ** 2)


def test_message_gives_mistake_evidence_explanation_and_call():
    # The errors are -1, 2 and 4, so the squares add up to 21.
    assert check_cost(compute_cost_times_m).message.splitlines() == [
        "Not yet: your function multiplies by m, where it should divide.",
        "With x = [1, 2, 3], y = [2, 4, 7], w = 5, b = -4,",
        "it returned 31.5, but J should be 3.5.",
        "An average divides by m. Python works from left to right, so 1 / 2 * m means "
        "(1 / 2) * m, not 1 / (2 * m).",
        "I ran your function as compute_cost_times_m(x, y, w, b).",
    ]


def test_verdict_prints_as_its_message():
    verdict = check_cost(compute_cost_times_m)
    assert str(verdict) == repr(verdict) == verdict.message


def test_mistake_ids_print_as_plain_strings():
    assert repr(check_cost(compute_cost_times_m).mistakes) == "('times-m',)"


def test_verdict_is_truthy_only_for_correct_function():
    assert check_cost(compute_cost)
    assert not check_cost(compute_cost_times_m)


def test_html_escapes_the_returned_value():
    html = check_cost(lambda x, y, w, b: "<b>3.5</b>")._repr_html_()
    assert "&lt;b&gt;3.5" in html
    assert "<b>" not in html


def test_exception_in_library_is_located_in_user_code():
    def cost(x, y, w, b):
        return np.linalg.inv(x)

    line_number = cost.__code__.co_firstlineno + 1
    assert f"line {line_number}, in cost: return np.linalg.inv(x)" in check_cost(cost).message


def test_exception_without_source_file_reports_line_number():
    namespace = {}
    exec("def cost(x, y, w, b):\n    return 1 / 0", namespace)
    assert "line 2, in cost." in check_cost(namespace["cost"]).message


@pytest.mark.parametrize(
    "cost",
    [lambda x, y, w, b: x ^ 2, lambda x, y, w, b: x[0] ^ 2, lambda x, y, w, b: w ^ 2],
    ids=["array", "numpy_scalar", "float"],
)
def test_caret_gets_hint_about_powers(cost):
    assert "^ is not a power" in check_cost(cost).message


def test_base_exception_propagates_to_caller():
    def cost(x, y, w, b):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        check_cost(cost)


def test_non_callable_argument_raises_type_error():
    with pytest.raises(TypeError, match=r"check_cost was given 3\.5, which is not a function"):
        check_cost(3.5)


@pytest.mark.parametrize(
    ("cost", "text"),
    [
        (lambda x, y, w, b: x - y, "it returned an array of shape (3,)"),
        (lambda x, y, w, b: (x.sum(), None), "it returned a tuple (6, None)"),
        (lambda x, y, w, b: None, "Printing one is not enough"),
        (lambda x, y, w, b: ..., "three dots"),
    ],
)
def test_non_numeric_result_is_described(cost, text):
    assert text in check_cost(cost).message


@pytest.mark.parametrize(
    ("cost", "text"),
    [
        (lambda x, y, w, b: 7 * compute_cost(x, y, w, b), "always 7 times the right answer"),
        (lambda x, y, w, b: 1, "the same result for every input"),
        (lambda x, y, w, b: np.nan, "division by zero"),
    ],
)
def test_unknown_mistake_describes_pattern_in_results(cost, text):
    assert text in check_cost(cost).message


def test_gradient_with_one_wrong_part_names_the_correct_part():
    verdict = check_gradient(
        lambda x, y, w, b: np.multiply(compute_gradient(x, y, w, b), [1, len(x)])
    )
    assert verdict.message.splitlines()[2] == (
        "it returned (5, 5), but (dj_dw, dj_db) should be (5, 1.66667). "
        "The value of dj_dw is right."
    )


@pytest.mark.parametrize(
    ("index", "text"),
    [(0, "the right dj_dw, but dj_db is missing"), (1, "the right dj_db, but dj_dw is missing")],
)
def test_gradient_with_one_result_names_the_missing_part(index, text):
    assert text in check_gradient(lambda x, y, w, b: compute_gradient(x, y, w, b)[index]).message
