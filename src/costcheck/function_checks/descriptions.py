"""Sentences that tell the learner how their function was called, and what it returned.

Throughout, `point_index` is the index of a (w, b) row of `TEST_PARAMETERS`.
"""

import reprlib
from collections.abc import Iterable, Sequence

import numpy as np

from costcheck.function_checks.cases import TEST_PARAMETERS, Case, FunctionKind
from costcheck.function_checks.convention import ArrayShape, CallingConvention
from costcheck.naming import Role
from costscape.validation import FloatArray

MAX_DISPLAYED_COLUMN_LENGTH = 8
MAX_DISPLAYED_TUPLE_LENGTH = 4


def describe_call(convention: CallingConvention) -> str:
    """Return a sentence such as "I ran your function as cost(x, y, m=w, c=b)."."""
    arguments = []
    for name, role in convention.roles.items():
        value = _describe_argument(convention, role)
        arguments.append(name if name == value else f"{name}={value}")
    function_name = getattr(convention.function, "__name__", "f").replace("<lambda>", "f")

    sentence = f"I ran your function as {function_name}({', '.join(arguments)})"
    if convention.shape not in (ArrayShape.FLAT, ArrayShape.RECORDS):
        sentence += ", with 2-D arrays"
    if convention.is_b_first and convention.kind is not FunctionKind.COST:
        sentence += ", and took its first result to be the one for b"
    return f"{sentence}."


def describe_inputs(kind: FunctionKind, case: Case, point_index: int) -> str:
    """Return the inputs of one call, as "x = [1, 2, 3], y = [2, 4, 7], w = 5, b = -4"."""
    w, b = TEST_PARAMETERS[point_index]
    text = f"x = {_format_column(case.x)}, y = {_format_column(case.y)}, w = {w:g}, b = {b:g}"
    if kind is FunctionKind.STEP:
        text += f", learning_rate = {case.learning_rate:g}"
    return text


def describe_mismatch(
    convention: CallingConvention, case: Case, point_index: int, actual: str
) -> str:
    """Return a sentence that compares `actual`, the text of one result, with the expected one."""
    kind = convention.kind
    names = _format_tuple(kind.result_names[convention.order_slice])
    expected = format_results(convention, case.compute_expected(kind)[point_index])
    inputs = describe_inputs(kind, case, point_index)
    return f"With {inputs},\nit returned {actual}, but {names} should be {expected}."


def format_results(convention: CallingConvention, results: FloatArray) -> str:
    """Return the text of one call's `results`, in the order in which the function returns them."""
    return _format_tuple(_format_numbers(results[convention.order_slice]))


def describe_value(value: object) -> str:
    """Return a short description of whatever a function returned."""
    if isinstance(value, np.ndarray):
        return f"an array of shape {value.shape}"
    if isinstance(value, tuple):
        items = ", ".join(describe_value(item) for item in value[:MAX_DISPLAYED_TUPLE_LENGTH])
        return f"a tuple ({items})"
    return f"{value:.6g}" if isinstance(value, float) else reprlib.repr(value)


def _describe_argument(convention: CallingConvention, role: Role) -> str:
    """Return what the parameter with `role` receives, in the notation of the lessons."""
    if role is Role.X and convention.has_ones_column:
        return "rows of [1, x]" if convention.is_b_first else "rows of [x, 1]"
    descriptions = {
        Role.THETA: "[b, w]" if convention.is_b_first else "[w, b]",
        Role.POINTS: "pairs of (x, y)",
        Role.PREDICTION: "w * x + b",
        Role.ERROR: "w * x + b - y",
        Role.EXAMPLE_COUNT: "len(x)",
        Role.STEP_COUNT: "1",
    }
    return descriptions.get(role, role.value)


def _format_numbers(numbers: Iterable[float]) -> list[str]:
    """Return each of `numbers` with six significant digits."""
    return [f"{number:.6g}" for number in numbers]


def _format_tuple(items: Sequence[str]) -> str:
    """Return a single item as it is, and several in parentheses."""
    return items[0] if len(items) == 1 else f"({', '.join(items)})"


def _format_column(values: FloatArray) -> str:
    """Return `values` as "[1, 2, 3]". A long column ends with "..."."""
    items = _format_numbers(values[:MAX_DISPLAYED_COLUMN_LENGTH])
    if len(values) > MAX_DISPLAYED_COLUMN_LENGTH:
        items.append("...")
    return f"[{', '.join(items)}]"
