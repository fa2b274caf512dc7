"""Call a learner's function on the test inputs, and convert what it returns into numbers.

A `CallingConvention` holds the function, its test cases, and which value each parameter receives.
"""

import inspect
import linecache
from collections.abc import Sequence
from decimal import Decimal
from numbers import Real

import numpy as np

from costcheck.function_checks.cases import TEST_PARAMETERS, Case, FunctionKind, compare_results
from costcheck.function_checks.convention import CallingConvention
from costcheck.function_checks.descriptions import (
    describe_inputs,
    describe_mismatch,
    describe_value,
)
from costcheck.function_checks.exception_hints import describe_exception, get_exception_hint
from costcheck.mistakes import MISTAKES_BY_ID, MistakeId
from costcheck.naming import Role
from costcheck.results import Finding
from costcheck.user_code import list_user_frames
from costscape.validation import FloatArray

_DATA_ROLES = frozenset({Role.X, Role.Y, Role.POINTS})


class CallError(Exception):
    """A call gave no numbers that can be compared. `finding` says why."""

    def __init__(self, mistake_id: MistakeId, detail: str, notes: Sequence[str]) -> None:
        super().__init__(mistake_id, detail)
        self.finding = Finding(MISTAKES_BY_ID[mistake_id], detail=detail, notes=tuple(notes))


def collect_results(convention: CallingConvention) -> FloatArray:
    """Return the function's results, indexed by case, by (w, b) pair and by result, w's first.

    Raises:
        CallError: The function raised an exception, changed its data, or did not return numbers.
    """
    results = [
        [_call_once(convention, case, index) for index in range(len(TEST_PARAMETERS))]
        for case in convention.cases
    ]
    return np.array(results)[..., convention.order_slice]


def _call_once(convention: CallingConvention, case: Case, point_index: int) -> FloatArray:
    """Return the numbers that the function gives for one input, in the function's own order."""
    w, b = TEST_PARAMETERS[point_index].tolist()
    arguments = convention.build_arguments(case, w, b)
    try:
        result = _invoke_function(convention, arguments)
    except Exception as error:
        inputs = describe_inputs(convention.kind, case, point_index)
        notes = _describe_raised_error(error, inputs)
        raise CallError(MistakeId.RAISED, describe_exception(error), notes) from None

    _require_unchanged_data(convention, convention.build_arguments(case, w, b), arguments)

    expected_count = len(convention.kind.result_names)
    values = _flatten_result(result)
    if convention.has_role(Role.STEP_COUNT):  # A whole descent often returns its history as well.
        values = values[:expected_count]
    # `return total,` is a mistake in a cost, since the caller then gets a tuple.
    is_accidental_tuple = expected_count == 1 and isinstance(result, tuple)
    if _are_numbers(values) and len(values) == expected_count and not is_accidental_tuple:
        return np.array(values, dtype=np.float64)

    expected = case.compute_expected(convention.kind)[point_index]
    notes = [
        describe_mismatch(convention, case, point_index, describe_value(result)),
        _explain_missing_numbers(convention.kind, values, expected),
    ]
    detail = "one number" if expected_count == 1 else "two numbers"
    raise CallError(MistakeId.NOT_A_NUMBER, detail, notes)


def _invoke_function(convention: CallingConvention, values: dict[Role, object]) -> object:
    """Call the function with `values`, and return its result."""
    function = convention.function
    arguments = {name: values[role] for name, role in convention.roles.items()}
    if not convention.binds_by_name:
        return function(*arguments.values())

    # Binding passes each value in the way that its parameter allows: by position or by keyword.
    bound = inspect.signature(function).bind_partial()
    bound.arguments.update(arguments)
    if convention.parameter_variables is None:
        return function(*bound.args, **bound.kwargs)

    w_variable, b_variable = convention.parameter_variables
    original_w, original_b = w_variable.get_value(), b_variable.get_value()
    try:
        w_variable.set_value(values[Role.W])
        b_variable.set_value(values[Role.B])
        result = function(*bound.args, **bound.kwargs)
        if convention.kind is FunctionKind.STEP:  # Such a step stores its result in the variables.
            return [w_variable.get_value(), b_variable.get_value()]
        return result
    finally:
        w_variable.set_value(original_w)
        b_variable.set_value(original_b)


def _require_unchanged_data(
    convention: CallingConvention, before: dict[Role, object], after: dict[Role, object]
) -> None:
    """Raise `CallError` if a data argument differs between `before` and `after` the call."""
    for name, role in convention.roles.items():
        if role not in _DATA_ROLES:
            continue
        original, current = np.asarray(before[role]), np.asarray(after[role])
        if not np.array_equal(original, current):
            note = (
                f"{name} was {original.tolist()} before the call, and {current.tolist()} after it."
            )
            raise CallError(MistakeId.CHANGED_INPUT, name, [note])


def _flatten_result(value: object) -> list[object]:
    """Return the items of `value`, from any nesting of dictionaries, sequences and arrays."""
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, tuple | list):
        return [item for part in value for item in _flatten_result(part)]
    return list(np.asarray(value).ravel().tolist())


def _are_numbers(values: list[object]) -> bool:
    """Return whether each of `values` is a real number, and not a boolean."""
    return all(
        isinstance(value, Real | Decimal) and not isinstance(value, bool) for value in values
    )


def _explain_missing_numbers(kind: FunctionKind, values: list[object], expected: FloatArray) -> str:
    """Return advice for a function that returned `values` in place of the `expected` numbers."""
    if any(value is Ellipsis for value in values):
        return "Ellipsis is Python's name for three dots. Replace the dots with your own code."
    if any(value is None for value in values):
        return "A function gives None unless it returns a value. Printing one is not enough."
    if len(expected) == 2 and len(values) == 1 and _are_numbers(values):
        is_match = compare_results(np.array(values, dtype=float), expected)
        if is_match.any():
            returned, missing = kind.result_names if is_match[0] else kind.result_names[::-1]
            return f"That is the right {returned}, but {missing} is missing. Return both."
    return (
        "Check that you add up over all the examples, and check what follows return. "
        "In a loop, both x and y need their [i]."
    )


def _describe_raised_error(error: Exception, inputs: str) -> list[str]:
    """Return sentences that say where `error` was raised, with which `inputs`, and likely why."""
    notes = []
    if frames := list_user_frames(error):  # There is none if the arguments did not fit.
        frame, line_number = frames[-1]
        location = f"The error is at line {line_number}, in {frame.f_code.co_name}"
        source = linecache.getline(frame.f_code.co_filename, line_number).strip()
        notes.append(f"{location}: {source}" if source else f"{location}.")
    notes.append(f"The inputs were {inputs}.")
    if hint := get_exception_hint(error):
        notes.append(hint)
    return notes
