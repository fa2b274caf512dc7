"""One way to call a learner's function: which parameter receives which value, in what shape.

The values are the data x and y, the slope w and the intercept b, or theta, which holds both.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import Enum, auto

import numpy as np

from costcheck.function_checks.cases import Case, FunctionKind
from costcheck.naming import Role
from costcheck.references import VariableReference
from costscape.validation import FloatArray


class ArrayShape(Enum):
    """The form in which a function expects its arrays, for m examples."""

    FLAT = auto()  # x and y have shape (m,)
    X_COLUMN = auto()  # x has shape (m, 1), y has (m,), and w has (1,)
    COLUMNS = auto()  # x, y and theta are columns, and w has shape (1, 1)
    ROWS = auto()  # the same, but x and y are rows
    MATRIX = auto()  # x and y are columns and theta is a row, all of type np.matrix
    RECORDS = auto()  # as FLAT, but each point has the attributes x and y


@dataclass(frozen=True, eq=False)
class CallingConvention:
    """A function, with one guess at what its parameters mean.

    Attributes:
        roles: The role of each parameter that receives a value, by name, in order.
        cases: The cases on which it is tried.
        binds_by_name: If False, the names in `roles` are not the function's own, and the values
            are passed by position.
        parameter_variables: The variables that hold w and b, if the function is not given them.
        has_ones_column: x is passed as a design matrix.
        is_b_first: b comes before w in theta, in the design matrix and in the result.
    """

    function: Callable[..., object]
    kind: FunctionKind
    roles: dict[str, Role]
    cases: Sequence[Case]
    binds_by_name: bool = True
    parameter_variables: tuple[VariableReference, VariableReference] | None = None
    shape: ArrayShape = ArrayShape.FLAT
    has_ones_column: bool = False
    is_b_first: bool = False

    @property
    def order_slice(self) -> slice:
        """The slice that turns (w, b) into the function's own order, and back."""
        return slice(None, None, -1 if self.is_b_first else 1)

    def has_role(self, role: Role) -> bool:
        """Return whether one of the function's parameters receives the value with `role`."""
        return role in self.roles.values()

    def compute_expected(self) -> FloatArray:
        """Return the correct results, indexed by case, by (w, b) pair and by result."""
        return np.array([case.compute_expected(self.kind) for case in self.cases])

    def build_arguments(self, case: Case, w: float, b: float) -> dict[Role, object]:
        """Return the value for every role. The arrays are new, so the function may change them."""
        x = case.x.copy()
        if self.has_ones_column:
            x = np.column_stack([x, np.ones(len(x))][self.order_slice])
        predictions = w * case.x + b
        arrays = {
            Role.X: x,
            Role.Y: case.y.copy(),
            Role.PREDICTION: predictions,
            Role.ERROR: predictions - case.y,
            Role.THETA: np.array([w, b][self.order_slice]),
        }
        return {
            Role.W: w,
            Role.B: b,
            Role.LEARNING_RATE: case.learning_rate,
            Role.EXAMPLE_COUNT: len(case.x),
            Role.STEP_COUNT: 1,
            Role.POINTS: self._build_points(case),
            **self._reshape_arrays(arrays, w),
        }

    def _build_points(self, case: Case) -> np.ndarray:
        """Return the examples of `case` as (x, y) rows, or as records with those attributes."""
        if self.shape is ArrayShape.RECORDS:
            return np.rec.fromarrays([case.x, case.y], dtype=[("x", float), ("y", float)])
        return np.column_stack([case.x, case.y])

    def _reshape_arrays(self, arrays: dict[Role, FloatArray], w: float) -> dict[Role, FloatArray]:
        """Return `arrays` in this convention's shape, with w added if it is an array there."""
        if self.shape in (ArrayShape.FLAT, ArrayShape.RECORDS):
            return arrays
        if self.shape is ArrayShape.X_COLUMN:
            return arrays | {Role.X: arrays[Role.X][:, None], Role.W: np.array([w])}

        columns = {role: array.reshape(len(array), -1) for role, array in arrays.items()}
        columns[Role.W] = np.array([[w]])
        theta = columns.pop(Role.THETA)
        if self.shape is ArrayShape.ROWS:
            return {role: column.T for role, column in columns.items()} | {Role.THETA: theta}
        if self.shape is ArrayShape.MATRIX:
            columns[Role.THETA] = theta.T
            return {role: column.view(np.matrix) for role, column in columns.items()}
        return columns | {Role.THETA: theta}
