"""Replay one iteration of a loop: restore a snapshot, change some variables, and run its body.

This measures what the loop does to the slope w and the intercept b, at values that the checker
chooses.
"""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from costcheck.columns import Column, find_columns
from costcheck.instrumentation import CalledFrames, StateSnapshot
from costcheck.mistakes import estimate_rounding_error, is_close
from costcheck.references import (
    MAX_PARAMETER_CONTAINER_SIZE,
    NUMBER_TYPES,
    NamedValues,
    VariableReference,
    find_reachable_variables,
    list_frame_values,
    list_named_values,
)
from costcheck.sandbox import UnsupportedOperation
from costscape.validation import FloatArray

type Parameters = tuple[VariableReference, ...]  # the variables for w and b, or for w alone

# The (w, b) pairs from which a step is replayed. Each of w, b and y outweighs the other two at one
# of them, in any units, and float32 holds them exactly. The last has enough digits that no value
# computed from it equals another by chance.
TEST_POINTS = np.array(
    [[0, 0], [-731.25, 5.75], [11.5, 9_173_101], [3.2537841796875, -2.1190185546875]]
)
PERTURBATION = 1000  # what is added to a variable, to estimate the Jacobian
STEP_TOLERANCE = 1e-7  # the relative difference within which two steps are the same
ROUNDING_ERROR_FACTOR = 10  # a safety margin on an estimated rounding error
_SMALL_INDEX_SUFFIX = re.compile(r"\[[0-3]\]$")


@dataclass(frozen=True, eq=False)
class StepResponse:
    """The results of two successive iterations from each of `TEST_POINTS`.

    Attributes:
        before: The (w, b) pairs at the start, one in each row.
        after: The pairs after one iteration.
        after_second: The pairs after two iterations, or nan where the second could not run.
        has_become_array: For each parameter, whether an iteration turned it into an array.
        numbers: The value of each float variable of the loop after one iteration, for each row.
        values: All the variables after the last row's first iteration, also of functions called.
    """

    before: FloatArray
    after: FloatArray
    after_second: FloatArray
    has_become_array: list[bool]
    numbers: dict[str, list[float]]
    values: NamedValues

    @cached_property
    def columns(self) -> list[Column]:
        """The columns of numbers among `values`."""
        return find_columns(self.values)

    def is_constant_step(self) -> bool:
        """Return whether the step is the same from every starting point."""
        steps = self.before - self.after
        tolerance = ROUNDING_ERROR_FACTOR * estimate_rounding_error(self.before, self.after)
        return bool((abs(steps - steps[0]) <= tolerance).all())

    def swap_parameters(self) -> "StepResponse":
        """Return the same measurements with the roles of w and b exchanged."""
        return replace(
            self,
            before=self.before[:, ::-1].copy(),
            after=self.after[:, ::-1].copy(),
            after_second=self.after_second[:, ::-1].copy(),
            has_become_array=self.has_become_array[::-1],
        )


class LoopReplayer:
    """Treats the body of a loop as a function of chosen variables.

    Args:
        body: A function that runs one iteration.
        snapshots: The state at the start of each of the loop's first iterations.
        called_frames: The monitor puts the last frame of each function that is called here.
    """

    def __init__(
        self,
        body: Callable[[], object],
        snapshots: list[StateSnapshot],
        called_frames: CalledFrames,
    ) -> None:
        self.body = body
        self.snapshots = snapshots
        self.called_frames = called_frames
        self._restore_latest_state = snapshots[0].save_current_state()
        self._responses: dict[tuple[Parameters, int], StepResponse | None] = {}

    def read_history(self, references: Sequence[VariableReference]) -> FloatArray:
        """Return a row of values for each snapshot, and one for the program's latest state."""
        rows = []
        for restore in [*(state.restore for state in self.snapshots), self._restore_latest_state]:
            restore()
            rows.append([reference.get_number() for reference in references])
        return np.array(rows)

    def read_parameter_history(self, parameters: Parameters) -> FloatArray:
        """Return `read_history` as (w, b) pairs. Without an intercept, b is 0."""
        return np.pad(self.read_history(parameters), [(0, 0), (0, 2 - len(parameters))])

    def estimate_jacobian(
        self, references: list[VariableReference], index: int
    ) -> FloatArray | None:
        """Return the Jacobian of iteration `index`, or None if that cannot be replayed.

        Element [i, j] is how much of a change to `references[i]` is in `references[j]` afterwards.
        """
        self.snapshots[index].restore()
        values = [
            (reference, reference.get_value())
            for reference in references
            if np.isfinite(reference.get_number()) or index == 0
        ]
        numbers = {
            reference: value for reference, value in values if isinstance(value, NUMBER_TYPES)
        }
        # Setting an element turns an integer array into a float array, so every replay does it.
        array_elements = [
            (reference, value) for reference, value in numbers.items() if reference.is_array_element
        ]
        if len(numbers) < len(references) or not self._run_iteration(index, array_elements):
            return None
        baseline = _read_numbers(references)
        jacobian = np.zeros((len(references), len(references)))
        for row, (reference, value) in enumerate(numbers.items()):
            if self._run_iteration(index, [*array_elements, (reference, value + PERTURBATION)]):
                jacobian[row] = (_read_numbers(references) - baseline) / PERTURBATION
        return jacobian

    def take_step(
        self, parameters: Parameters, start: FloatArray, index: int = 0
    ) -> FloatArray | None:
        """Return (w, b) after iteration `index` is replayed from `start`, or None if it fails."""
        if not self._run_iteration(index, zip(parameters, start.tolist(), strict=False)):
            return None
        return _read_point(parameters)

    def has_varying_step(self, parameters: Parameters) -> bool:
        """Return whether the step from one (w, b) differs between iterations."""
        start = _get_test_points(parameters)[-1]
        ends = (self.take_step(parameters, start, index) for index in range(len(self.snapshots)))
        steps = [start - end for end in ends if end is not None]
        return not all(is_close(step, steps[0], STEP_TOLERANCE) for step in steps[1:])

    def measure_response(self, parameters: Parameters, index: int = 0) -> StepResponse | None:
        """Return the response of iteration `index`, or None if it cannot be replayed."""
        if (parameters, index) not in self._responses:
            swapped = self._responses.get((parameters[::-1], index))
            response = (
                swapped.swap_parameters()
                if swapped
                else self._replay_test_points(parameters, index)
            )
            self._responses[parameters, index] = response
        return self._responses[parameters, index]

    def list_values(self) -> NamedValues:
        """Return the current variables of the loop, and those of the functions that it called."""
        loop_values = list_named_values(find_reachable_variables(self.body))
        return loop_values + list_frame_values(self.called_frames.values())

    def _replay_test_points(self, parameters: Parameters, index: int) -> StepResponse | None:
        """Return the response of iteration `index` without the cache, or None if it fails."""
        before = _get_test_points(parameters)
        after = np.full_like(before, np.nan)
        after_second = np.full_like(before, np.nan)
        numbers: dict[str, list[float]] = {}
        for row, start in enumerate(before):
            end = self.take_step(parameters, start, index)
            if end is None:
                return None
            after[row] = end
            loop_values = list_named_values(find_reachable_variables(self.body))
            for name, number in select_floats(loop_values).items():
                numbers.setdefault(name, []).append(number)
            values = self.list_values() if row == len(before) - 1 else []
            has_become_array = [parameter.has_become_array() for parameter in parameters]
            if not any(has_become_array) and self._run_iteration(None, ()):
                after_second[row] = _read_point(parameters)

        first = StepResponse(before, after, after_second, has_become_array, numbers, values)
        second = replace(first, before=after, after=after_second, after_second=before * np.nan)
        # A loop may end each iteration with the gradient for the next. Then its second is the step.
        is_delayed = first.is_constant_step() and not second.is_constant_step()
        return second if is_delayed and np.isfinite(after_second).all() else first

    def _run_iteration(
        self, index: int | None, changes: Iterable[tuple[VariableReference, object]]
    ) -> bool:
        """Run the body after applying `changes`, and return whether it ran to its end.

        Args:
            index: The snapshot to start from, or None to continue from the last replay.
            changes: The variables to set, with their values.
        """
        try:
            if index is not None:
                self.snapshots[index].restore_for_replay()
            for reference, value in changes:
                reference.set_value(value)
            self.body()
        except (Exception, SystemExit, UnsupportedOperation):
            return False
        return True


def select_floats(values: NamedValues) -> dict[str, float]:
    """Return the floats among `values`, by name.

    A long array gives its first element, since an array of costs holds the first step's cost there.
    """
    floats = {}
    for name, value in reversed(values):  # Of two with one name, the nearer wins.
        is_long_array = isinstance(value, np.ndarray) and value.size > MAX_PARAMETER_CONTAINER_SIZE
        number = value.flat[0] if isinstance(value, np.ndarray) and is_long_array else value
        if isinstance(number, float | np.floating) and not _SMALL_INDEX_SUFFIX.search(name):
            floats[name] = float(number)
    return floats


def _get_test_points(parameters: Parameters) -> FloatArray:
    """Return a copy of `TEST_POINTS`, with b = 0 if `parameters` has no intercept."""
    points = TEST_POINTS.copy()
    points[:, len(parameters) :] = 0
    return points


def _read_numbers(references: Sequence[VariableReference]) -> FloatArray:
    """Return the current value of each of `references`, or nan where it is not numeric."""
    return np.array([reference.get_number() for reference in references])


def _read_point(parameters: Parameters) -> FloatArray:
    """Return the current (w, b). Without an intercept, b is 0."""
    point = np.zeros(2)
    point[: len(parameters)] = _read_numbers(parameters)
    return point
