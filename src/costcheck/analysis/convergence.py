"""Join loop traces into runs of gradient descent, and classify how each run ended.

A run fits the line w * x + b by minimizing the cost J, a quadratic in (w, b). It has converged when
its initial offset from the minimum has decayed along both eigenvectors of the Hessian. An effective
rate is a parameter's step divided by its gradient of J.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from functools import cached_property

import numpy as np

from costcheck.analysis.loops import LoopAnalysis, Trace
from costcheck.analysis.update_rule import UpdateRule
from costcheck.mistakes import EXACT_TOLERANCE, estimate_rounding_error, is_close
from costcheck.mistakes.run_catalog import SKIPPED_EXAMPLE_PER_EPOCH
from costcheck.results import SourceLocation
from costscape.convergence import is_at_minimum
from costscape.descent import Descent, max_learning_rate
from costscape.quadratic import QuadraticCost
from costscape.validation import FloatArray

# An initial offset from the minimum has decayed when at most this fraction of it remains.
MAX_REMAINING_OFFSET_FRACTION = 0.01
# The RMS difference of a converged line from the best one, as a fraction of the scale of y.
MAX_PREDICTION_ERROR = 0.05
# Stochastic steps are noisy. A converged run's cost exceeds the minimum by at most this fraction,
MAX_RELATIVE_EXCESS_COST = 0.1
# and its distance from the best line is at most this fraction of a horizontal line's.
MAX_HORIZONTAL_DISTANCE_FRACTION = 0.5
# With a fixed example order, they reach a limit cycle within this fraction of the initial offset.
MAX_LIMIT_CYCLE_OFFSET_FRACTION = 0.25
# A run has diverged if its cost ends above this multiple of both its first cost and var(y).
DIVERGED_COST_FACTOR = 2
# A step equals the expected one within this tolerance, or this multiple of its uncertainty.
MIN_STEP_TOLERANCE = 1e-6
UNCERTAINTY_FACTOR = 10
# The effective rates of w and b count as one learning rate within this relative tolerance.
SHARED_RATE_TOLERANCE = 0.01


class ConvergenceStatus(IntEnum):
    """How a run ended, from the best to the worst."""

    AT_MINIMUM = 0  # to three digits
    NEAR_MINIMUM = 1
    NOT_CONVERGED = 2
    OSCILLATING = 3
    DIVERGED = 4


@dataclass(frozen=True, eq=False)
class ConvergenceAnalysis:
    """One run of gradient descent, which may be trained in several stages.

    Attributes:
        trace: The trace of the last stage.
        analysis: The analysis of its loop.
        rule: The update rule of its loop.
        path: A row of (w, b) for the start and for each recorded step, over all stages.
        step_count: The number of steps, over all stages.
    """

    trace: Trace
    analysis: LoopAnalysis
    rule: UpdateRule
    path: FloatArray
    step_count: int

    @cached_property
    def fitted_data(self) -> tuple[FloatArray, FloatArray]:
        """The x and y whose best line is this run's goal.

        Without an intercept they include their mirror image, so that the best b is 0.
        """
        x, y = self.rule.data.x, self.rule.data.y
        return (x, y) if self.rule.has_intercept else (np.r_[x, -x], np.r_[y, -y])

    @cached_property
    def quadratic(self) -> QuadraticCost:
        """The cost J on `fitted_data`."""
        return QuadraticCost.from_data(*self.fitted_data)

    @property
    def data_key(self) -> bytes:
        """A key that is equal for runs on the same examples, in any order and at any scale of x."""
        return np.sort(self.rule.data.y).tobytes()

    @property
    def learning_rate(self) -> float:
        """The learning rate as the program writes it. The MSE or a sum makes the step larger."""
        constant = self.analysis.learning_rates[0]
        return constant.value if constant else float(self.rule.effective_rates[0])

    @property
    def gradient_factor(self) -> float:
        """What multiplies the gradient of J besides the learning rate, such as 2 for the MSE."""
        return float(self.rule.effective_rates[0]) / self.learning_rate

    @cached_property
    def learning_rate_limit(self) -> float:
        """The value of `learning_rate` below which the run is stable."""
        x = self.rule.data.x
        if self.rule.batch_size == 1:  # With batch size 1, the largest |x| determines the limit.
            x = abs(x).max(keepdims=True)
        limit_for_j = max_learning_rate(x) if self.rule.has_intercept else 2 / np.mean(x * x)
        limit = float(limit_for_j / self.gradient_factor)
        # A rate of 1 on standardized x is exactly the MSE's limit. Rounding must not decide that.
        return self.learning_rate if is_close(self.learning_rate, limit, EXACT_TOLERANCE) else limit

    @cached_property
    def is_standard_batch_descent(self) -> bool:
        """Whether every step is the full-batch gradient of J times one constant learning rate."""
        rule = self.rule
        if not rule.is_correct or rule.batch_size or rule.has_momentum:
            return False
        path = self.path[np.isfinite(self.quadratic.evaluate(*self.path.T))]
        before, after = path[:-1], path[1:]
        expected_steps = rule.effective_rates[0] * self._compute_gradients(before)
        expected_steps[:, len(rule.parameters) :] = 0
        # The largest step so far sets the scale, since later steps are lost in rounding.
        scales = np.maximum.accumulate(abs(expected_steps).max(axis=1, initial=0))[:, np.newaxis]
        tolerance = max(MIN_STEP_TOLERANCE, UNCERTAINTY_FACTOR * rule.tolerance) * scales
        tolerance = tolerance + UNCERTAINTY_FACTOR * estimate_rounding_error(before, after)
        matches_expected_step = abs(before - after - expected_steps) <= tolerance
        rates = rule.effective_rates
        return is_close(rates, rates[0], SHARED_RATE_TOLERANCE) and bool(
            matches_expected_step.all()
        )

    @cached_property
    def descent(self) -> Descent | None:
        """The run as the package's `Descent`, or None if even its start has no finite cost."""
        if not np.isfinite(self.quadratic.evaluate(*self.path[0])):
            return None
        rate = (
            self.learning_rate
            if self.is_standard_batch_descent and self.rule.has_intercept
            else None
        )
        limit = self.learning_rate_limit if np.isfinite(self.learning_rate_limit) else None
        return Descent.from_path(self.quadratic, self.path[:, 0], self.path[:, 1], rate, limit)

    @cached_property
    def status(self) -> ConvergenceStatus:
        """How the run ended, judged by its last (w, b) against the exact minimum."""
        quadratic = self.quadratic
        final_w, final_b = self.path[-1]
        if is_at_minimum(quadratic, np.array([final_w]), np.array([final_b])).all():
            return ConvergenceStatus.AT_MINIMUM
        first_cost, last_cost = quadratic.evaluate(*self.path[[0, -1]].T)
        if self.is_standard_batch_descent and self.learning_rate >= self.learning_rate_limit:
            return ConvergenceStatus.DIVERGED
        max_cost = DIVERGED_COST_FACTOR * max(first_cost, quadratic.y_scale**2)
        if np.isnan(last_cost) or last_cost > max_cost:
            return ConvergenceStatus.DIVERGED
        if not self._has_initial_offset_decayed():
            return ConvergenceStatus.NOT_CONVERGED

        distance = quadratic.compute_distance(final_w, final_b)
        if distance / quadratic.y_scale <= MAX_PREDICTION_ERROR:
            return ConvergenceStatus.NEAR_MINIMUM
        if not self.rule.batch_size:
            return ConvergenceStatus.NOT_CONVERGED
        # On very noisy data even a horizontal line has a low cost, so both tests are needed.
        has_low_cost = last_cost <= (1 + MAX_RELATIVE_EXCESS_COST) * quadratic.j_min
        horizontal_line_distance = abs(quadratic.w_best) * quadratic.x_std
        is_near_best_line = distance <= MAX_HORIZONTAL_DISTANCE_FRACTION * horizontal_line_distance
        return (
            ConvergenceStatus.NEAR_MINIMUM
            if has_low_cost and is_near_best_line
            else ConvergenceStatus.OSCILLATING
        )

    @property
    def has_converged(self) -> bool:
        """Whether the run ended at or near the minimum."""
        return self.status <= ConvergenceStatus.NEAR_MINIMUM

    @property
    def has_overflowed(self) -> bool:
        """Whether the cost at the end is not finite, or Python raised an error for its size."""
        has_raised = isinstance(self.trace.error, OverflowError)
        return has_raised or not np.isfinite(self.quadratic.evaluate(*self.path[-1]))

    def _has_initial_offset_decayed(self) -> bool:
        """Return whether the initial offset has decayed along both eigenvectors of the Hessian.

        A low cost does not show that: on noisy data even a horizontal line has nearly the lowest.
        """
        quadratic = self.quadratic
        best = np.array([quadratic.w_best, quadratic.b_best])
        if is_close(self.path[-1], best, MAX_REMAINING_OFFSET_FRACTION):
            return True
        mean_square = quadratic.x_std**2 + quadratic.x_mean**2
        hessian = np.array([[mean_square, quadratic.x_mean], [quadratic.x_mean, 1]])
        directions = np.linalg.eigh(hessian).eigenvectors  # The lower curvature comes first.
        start_offsets, end_offsets = abs((self.path[[0, -1]] - best) @ directions)
        has_decayed = (
            end_offsets
            <= MAX_REMAINING_OFFSET_FRACTION * start_offsets + EXACT_TOLERANCE * abs(best).max()
        )
        if self.rule.batch_size:
            # The measured offset is mostly noise, so estimate what remains of the initial one as
            # exp(-rate * curvature * steps). The product of the two curvatures is var(x).
            min_curvature = quadratic.x_std**2 / quadratic.max_curvature
            curvatures = np.array([min_curvature, quadratic.max_curvature])
            if not self.rule.has_intercept:
                curvatures = np.full(2, mean_square)
            exponents = self.rule.effective_rates.min() * curvatures * self.step_count
            # That estimate is too low if the rate decays, so the offset must also stop decreasing.
            offsets = (self.path - best) @ directions
            has_stopped = _has_stopped_decreasing(offsets[len(offsets) // 2 :])
            is_in_limit_cycle = end_offsets <= MAX_LIMIT_CYCLE_OFFSET_FRACTION * start_offsets
            has_decayed |= (np.exp(-exponents) <= MAX_REMAINING_OFFSET_FRACTION) & (
                has_stopped | is_in_limit_cycle
            )
        return bool(has_decayed.all())

    def _compute_gradients(self, points: FloatArray) -> FloatArray:
        """Return the gradient of J at each row of `points`."""
        quadratic = self.quadratic
        w, b = points.T
        dj_db = w * quadratic.x_mean - quadratic.y_mean + b
        dj_dw = quadratic.x_std**2 * (w - quadratic.w_best) + quadratic.x_mean * dj_db
        return np.column_stack([dj_dw, dj_db])


def analyze_convergence(traces: Sequence[Trace]) -> list[ConvergenceAnalysis]:
    """Return the runs among `traces`. A trace that continues the one before it is a later stage."""
    runs: list[ConvergenceAnalysis] = []
    for trace in traces:
        if not (trace.analysis and trace.analysis.rule):
            continue
        rule = _add_skipped_example_mistake(trace, trace.analysis.rule)
        path, step_count = _read_path(trace)
        if runs and _is_later_stage(runs[-1], rule, path[0]):
            previous = runs.pop()
            path = np.concatenate([previous.path, path[1:]])
            step_count += previous.step_count
        runs.append(ConvergenceAnalysis(trace, trace.analysis, rule, path, step_count))
    return runs


def select_nearest_runs(
    runs: Sequence[ConvergenceAnalysis], loop: SourceLocation
) -> list[ConvergenceAnalysis]:
    """Return the `runs` of the loop nearest to `loop`, since a patch can move it by a few lines."""

    def measure_distance(location: SourceLocation) -> tuple[bool, int]:
        """Return a sort key that puts the lines of the same file first, and then the nearest."""
        return location.path != loop.path, abs(location.line - loop.line)

    nearest = min((run.trace.location for run in runs), key=measure_distance, default=None)
    return [run for run in runs if run.trace.location == nearest]


def _add_skipped_example_mistake(trace: Trace, rule: UpdateRule) -> UpdateRule:
    """Return `rule` with a mistake if each epoch of single examples is one example short.

    Each step is then correct, so only the count of steps can show the mistake.
    """
    is_one_short = trace.iteration_count == (len(rule.data.x) - 1) * trace.epoch_count
    if rule.batch_size != 1 or trace.epoch_count == 1 or not is_one_short:
        return rule
    mistakes = tuple((*existing, SKIPPED_EXAMPLE_PER_EPOCH) for existing in rule.mistakes)
    return replace(rule, mistakes=mistakes)


def _read_path(trace: Trace) -> tuple[FloatArray, int]:
    """Return the (w, b) rows of `trace`, and the number of steps that it completed."""
    parameter_count = len(trace.parameters)
    recorded_values = np.reshape(trace.path, (-1, parameter_count))
    path = np.zeros((len(recorded_values), 2))  # Without an intercept, b stays 0.
    path[:, :parameter_count] = recorded_values
    if len(path) > 2:
        third_last, second_last, last = path[-3:]
        was_moving = not np.array_equal(third_last, second_last)
        if was_moving and np.array_equal(second_last, last):  # It ended before its last update.
            return path[:-1], trace.iteration_count - 1
    return path, trace.iteration_count


def _is_later_stage(run: ConvergenceAnalysis, rule: UpdateRule, start: FloatArray) -> bool:
    """Return whether a trace with `rule` that begins at `start` is a later stage of `run`."""
    has_moved = not np.array_equal(run.path[0], run.path[-1])
    is_same_model = run.rule.mistakes == rule.mistakes and run.rule.data.has_same_values(rule.data)
    return has_moved and np.array_equal(run.path[-1], start) and is_same_model


def _has_stopped_decreasing(offsets: FloatArray) -> np.ndarray:
    """Return, for each column of `offsets`, whether its size ever stops shrinking."""
    return np.asarray((np.diff(abs(offsets), axis=0) >= 0).any(axis=0))
