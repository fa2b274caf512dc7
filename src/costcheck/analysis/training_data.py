"""List the pairs of columns that may be the inputs x and the targets y of a loop."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from costcheck.analysis.replay import StepResponse
from costcheck.columns import Column, list_column_pairs
from costcheck.mistakes import Sample, is_close
from costscape.validation import FloatArray

MAX_CANDIDATE_COUNT = 12  # how many choices of x and y are tried for one loop
CENTERED_MEAN_FRACTION = 1e-6  # The mean of x counts as 0 below this fraction of the largest x.
MEAN_TOLERANCE = 0.01


@dataclass(frozen=True, eq=False)
class TrainingData:
    """Two columns in the roles of x and y. They are one column if x and y are equal."""

    x_column: Column
    y_column: Column

    @cached_property
    def x(self) -> FloatArray:
        """The inputs, without the rows that have a missing value."""
        return np.asarray(self.x_column.values[self._is_complete_row])

    @cached_property
    def y(self) -> FloatArray:
        """The targets, without the rows that have a missing value."""
        return np.asarray(self.y_column.values[self._is_complete_row])

    @cached_property
    def sample(self) -> Sample:
        """The data in the form that the catalog's formulas take."""
        return Sample.from_data(self.x, self.y)

    @cached_property
    def _is_complete_row(self) -> np.ndarray:
        """Whether each row has both values. A sum in pandas skips the rows that do not."""
        return np.asarray(np.isfinite(self.x_column.values + self.y_column.values))

    def has_centered_x(self) -> bool:
        """Return whether the mean of x is 0, so that the step for b does not depend on w."""
        return bool(abs(self.x.mean()) < CENTERED_MEAN_FRACTION * abs(self.x).max())

    def has_same_values(self, other: "TrainingData") -> bool:
        """Return whether `other` holds the same examples, in any order."""
        # As a complex number, each example is sorted with its x and y together.
        return np.array_equal(np.sort(self.x + 1j * self.y), np.sort(other.x + 1j * other.y))


def list_candidates(columns: list[Column]) -> list[TrainingData]:
    """Return each choice of x and y from `columns`. Those whose names suggest it come first."""
    pairs = list_column_pairs(columns)
    pairs += [(column, column) for column in columns if len(set(column.names)) > 1]
    return [TrainingData(x_column, y_column) for x_column, y_column in pairs]


def rank_candidates(candidates: list[TrainingData], response: StepResponse) -> list[TrainingData]:
    """Return the likeliest of `candidates`. A correct step for b reveals the means of x and y."""
    if not (np.isfinite(response.before).all() and np.isfinite(response.after).all()):
        return []
    # The step for b is a multiple of w * mean(x) + b - mean(y).
    design_matrix = np.column_stack([response.before, np.ones(len(response.before))])
    b_steps = response.before[:, 1] - response.after[:, 1]
    w_coefficient, b_coefficient, constant = np.linalg.lstsq(design_matrix, b_steps)[0]
    means = (w_coefficient / b_coefficient, -constant / b_coefficient)

    def has_other_means(data: TrainingData) -> bool:
        """Return whether the means of `data` differ from those that the step implies."""
        return not is_close((data.x_column.mean, data.y_column.mean), means, MEAN_TOLERANCE)

    ranked = sorted(candidates, key=has_other_means)[:MAX_CANDIDATE_COUNT]
    return [data for data in ranked if len(data.x) > 1]
