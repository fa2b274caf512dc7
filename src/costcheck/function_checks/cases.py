"""The test inputs for a cost, gradient or step function, and the expected results."""

from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from costcheck.mistakes import GRADIENT_QUANTITIES, Quantity, Sample, compute_reference
from costscape.validation import FloatArray

# Loose enough for float32 sums and for numerical derivatives.
RELATIVE_TOLERANCE = 2e-5


class FunctionKind(StrEnum):
    """What a function is meant to compute."""

    COST = "cost"
    GRADIENT = "gradient"
    STEP = "step"

    @property
    def result_names(self) -> tuple[str, ...]:
        """The names of the numbers that the function must return, in (w, b) order."""
        if self is FunctionKind.COST:
            return ("J",)
        return ("dj_dw", "dj_db") if self is FunctionKind.GRADIENT else ("w", "b")

    @property
    def quantities(self) -> tuple[Quantity, ...]:
        """The `Quantity` for each of `result_names`. A step uses the gradient."""
        return (Quantity.COST,) if self is FunctionKind.COST else GRADIENT_QUANTITIES


@dataclass(frozen=True, eq=False)
class Case:
    """A training set and a learning rate. A function is tested on it at all `TEST_PARAMETERS`."""

    x: FloatArray
    y: FloatArray
    learning_rate: float

    @cached_property
    def sample(self) -> Sample:
        """The data in the form that the catalog's formulas take."""
        return Sample.from_data(self.x, self.y)

    def compute_expected(self, kind: FunctionKind) -> FloatArray:
        """Return the correct results, with a row for each (w, b) in `TEST_PARAMETERS`."""
        values = np.column_stack(
            [
                compute_reference(quantity, self.sample, TEST_PARAMETERS)
                for quantity in kind.quantities
            ]
        )
        if kind is FunctionKind.STEP:
            return TEST_PARAMETERS - self.learning_rate * values
        return values


# The first (w, b) and the first case are small enough to work by hand. The cases differ in size,
# and the errors and their sums take both signs, so that no two mistakes give the same results.
TEST_PARAMETERS: FloatArray = np.array([[5, -4], [0.7, 1.3], [-1.6, 2.9], [2.3, -6.5]])
TEST_CASES = (
    Case(x=np.array([1.0, 2, 3]), y=np.array([2.0, 4, 7]), learning_rate=0.1),
    Case(
        x=np.array([0.5, 4, -1.5, 2.2, 3]),
        y=np.array([3.1, 9, -2, 1.7, 8.5]),
        learning_rate=0.03,
    ),
    Case(
        x=np.array([2.6, -3, 0.4, 7, 1.1, 2.6, -0.8, 5.5]),
        y=np.array([-4.0, 12.5, 0.3, -21, 6, -7.2, 1.9, -3]),
        learning_rate=0.07,
    ),
)


def compare_results(actual: FloatArray, expected: FloatArray) -> NDArray[np.bool_]:
    """Return, for each of `actual`, whether it is within `RELATIVE_TOLERANCE` of `expected`."""
    return np.isclose(actual, expected, rtol=RELATIVE_TOLERANCE, atol=0)
