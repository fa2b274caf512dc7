"""Find which intermediate values of gradient descent a loop's iteration computes correctly.

These are the prediction, the error and the two derivatives. A patch must not change one that was
correct.
"""

from enum import Enum, auto

import numpy as np

from costcheck.analysis.replay import StepResponse
from costcheck.analysis.training_data import TrainingData
from costcheck.mistakes import EXACT_TOLERANCE, Quantity, compute_reference
from costcheck.references import NUMBER_TYPES, NamedValues
from costscape.validation import FloatArray


class IntermediateValue(Enum):
    """A value on the way from the slope w and the intercept b to the gradient of the cost J."""

    PREDICTION = auto()
    ERROR = auto()  # the prediction minus the target
    DJ_DW = auto()
    DJ_DB = auto()


def find_correct_values(response: StepResponse, data: TrainingData) -> frozenset[IntermediateValue]:
    """Return the values that some variable holds after the last replay of `response`.

    A single example's prediction, error or term of the gradient counts too.
    """
    point = response.before[-1]
    predictions = point[0] * data.x + point[1]
    errors = predictions - data.y
    expected = {
        IntermediateValue.PREDICTION: predictions,
        IntermediateValue.ERROR: errors,
        IntermediateValue.DJ_DW: np.concatenate(
            [_list_gradients(data, point, Quantity.DJ_DW), errors * data.x, 2 * errors * data.x]
        ),
        IntermediateValue.DJ_DB: np.concatenate(
            [_list_gradients(data, point, Quantity.DJ_DB), 2 * errors]
        ),
    }
    # An integer is far more likely to be a setting or a piece of data that matches by chance.
    numbers = [number for number in _list_numbers(response.values) if not number.is_integer()]
    numbers = [number for number in numbers if number not in point]
    return frozenset(kind for kind, values in expected.items() if _has_match(numbers, values))


def contains_gradient(
    values: NamedValues, data: TrainingData, point: FloatArray, quantity: Quantity
) -> bool:
    """Return whether one of `values` is the derivative `quantity` on all of `data` at `point`."""
    gradients = _list_gradients(data, point, quantity)
    return _has_match(_list_numbers(values), np.concatenate([gradients, -gradients]))


def _list_gradients(data: TrainingData, point: FloatArray, quantity: Quantity) -> FloatArray:
    """Return the derivative of J, of the MSE, and of the two sums without a mean."""
    m = len(data.x)
    derivative = compute_reference(quantity, data.sample, point[np.newaxis])[0]
    return np.asarray(derivative * np.array([1, 2, m, 2 * m]))


def _list_numbers(values: NamedValues) -> list[float]:
    """Return the numbers among `values`. A float array or Series gives its first element."""
    numbers = []
    for _, value in values:
        if isinstance(value, NUMBER_TYPES):
            numbers.append(float(value))
        elif hasattr(type(value), "dtype") and not isinstance(value, type):
            array = np.asarray(value)
            numbers += array.flat[:1].tolist() if array.dtype.kind == "f" else []
    return numbers


def _has_match(numbers: list[float], expected: FloatArray) -> bool:
    """Return whether any non-zero one of `numbers` equals an element of `expected`."""
    return any(
        (abs(expected - number) <= EXACT_TOLERANCE * abs(number)).any()
        for number in numbers
        if number != 0
    )
