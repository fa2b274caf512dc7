"""Infer the update rule of a loop that does stochastic or mini-batch gradient descent.

Each of the loop's first iterations is replayed from chosen values of the slope w and the intercept
b. A `StepResponse` holds (w, b) before and after one such iteration. It is matched against the
correct step and the known wrong ones, on every batch of examples that it may have used.

An effective rate is a parameter's step divided by its gradient. An explanation is the set of
mistakes in the step of each parameter, where an empty set means a correct step.
"""

from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

import numpy as np

from costcheck.analysis.replay import LoopReplayer, Parameters, StepResponse
from costcheck.analysis.training_data import TrainingData
from costcheck.analysis.update_rule import UpdateRule
from costcheck.mistakes import (
    MistakeSet,
    Sample,
    is_close,
    is_consistent,
    match_every_parameter,
    measure_complexity,
)
from costcheck.mistakes.selection import Complexity
from costcheck.references import NUMBER_TYPES
from costscape.validation import FloatArray

RATE_RATIO_TOLERANCE = 1e-3

type Explanation = tuple[MistakeSet, ...]


class _BatchMatch(NamedTuple):
    """The effective rate of each parameter in one iteration, and the (x, y) pairs of its batch."""

    effective_rates: FloatArray
    examples: tuple[tuple[float, float], ...]


class _Candidate(NamedTuple):
    """A rule that matches every iteration, with the properties by which rules are ranked."""

    has_varying_rate: bool
    complexity: Complexity
    rule: UpdateRule


def infer_stochastic_rule(
    replayer: LoopReplayer,
    parameters: Parameters,
    data: TrainingData,
    tolerance: float,
    include_mistakes: bool,
) -> UpdateRule | None:
    """Return the simplest rule that matches every saved iteration of a loop.

    The result is None if there is no such rule, or if all the iterations use the same batch.

    Args:
        replayer: Replays the loop's iterations.
        parameters: The variables that may be w and b, or w alone.
        data: The complete x and y, from which the batches are taken.
        tolerance: The relative tolerance of a match.
        include_mistakes: If False, only the correct step is tried.
    """
    matches_by_iteration = []
    for response in _generate_informative_responses(replayer, parameters):
        if response is None:
            return None
        matches = _match_batches(response, len(parameters), data, tolerance, include_mistakes)
        if not matches:
            return None
        matches_by_iteration.append(matches)

    candidates = []
    for explanation in matches_by_iteration[0]:
        if not all(explanation in matches for matches in matches_by_iteration):
            continue
        batch_matches = [matches[explanation] for matches in matches_by_iteration]
        if not _is_stochastic_descent(explanation, batch_matches):
            continue
        rates = [match.effective_rates for match in batch_matches]
        batch_size = len(batch_matches[0].examples)
        rule = UpdateRule(parameters, data, explanation, rates[0], tolerance, batch_size=batch_size)
        has_varying_rate = not np.allclose(rates, rates[0], atol=0, equal_nan=True)
        candidates.append(_Candidate(has_varying_rate, measure_complexity(explanation), rule))
    if not candidates:
        return None
    # In one iteration, an example's x is indistinguishable from a factor of the learning rate.
    # So a rule with a constant rate is preferred to a simpler one.
    return min(candidates, key=lambda item: (item.has_varying_rate, item.complexity)).rule


def _is_stochastic_descent(explanation: Explanation, batch_matches: list[_BatchMatch]) -> bool:
    """Return whether `batch_matches`, one for each iteration, are evidence for `explanation`."""
    rates = np.array([match.effective_rates for match in batch_matches])
    # The learning rate may decay, but the ratio of w's rate to b's must be constant.
    ratios = rates[:, 0] / rates[:, -1]
    has_constant_ratio = np.allclose(
        ratios, ratios[0], rtol=RATE_RATIO_TOLERANCE, atol=0, equal_nan=True
    )
    # A parameter that is never updated has a rate of nan, and any constant would match it.
    has_finite_rates = bool(np.isfinite(rates).all())
    has_correct_parameter = any(len(mistakes) == 0 for mistakes in explanation)
    batch_count = len({match.examples for match in batch_matches})
    return has_constant_ratio and (has_finite_rates or has_correct_parameter) and batch_count > 1


def _generate_informative_responses(
    replayer: LoopReplayer, parameters: Parameters
) -> Iterator[StepResponse | None]:
    """Yield the response of each saved iteration that changes w, or None where a replay fails.

    An example whose x is 0 leaves w unchanged, and so gives no information on the step for w. If
    no iteration changes w, all the responses are yielded.
    """
    unchanged_responses = []
    for index in range(len(replayer.snapshots)):
        response = replayer.measure_response(parameters, index)
        if response and np.array_equal(response.before[:, 0], response.after[:, 0]):
            unchanged_responses.append(response)
        else:
            yield response
    if len(unchanged_responses) == len(replayer.snapshots):
        yield from unchanged_responses


def _match_batches(
    response: StepResponse,
    parameter_count: int,
    data: TrainingData,
    tolerance: float,
    include_mistakes: bool,
) -> dict[Explanation, _BatchMatch]:
    """Return the rates and the batch of each explanation that matches the iteration `response`.

    An explanation has at most one mistake for each parameter.
    """
    batch_matches = {}
    for batch in _list_batches(response, data):
        # For each parameter, the effective rate of each matching set of mistakes.
        matches = match_every_parameter(
            batch, response.before, response.after, tolerance, include_mistakes, parameter_count
        )
        if matches is None:
            continue
        small_mistake_sets = (
            [mistakes for mistakes in rates_by_mistakes if len(mistakes) <= 1]
            for rates_by_mistakes in matches
        )
        for explanation in filter(is_consistent, product(*small_mistake_sets)):
            pairs = zip(matches, explanation, strict=True)
            rates = np.array([rates_by_mistakes[mistakes] for rates_by_mistakes, mistakes in pairs])
            # On noise-free data several batches match. Prefer one that gives w and b the same rate.
            if explanation not in batch_matches or is_close(rates, rates[0]):
                examples = tuple(zip(batch.x, batch.y, strict=True))
                batch_matches[explanation] = _BatchMatch(rates, examples)
    return batch_matches


def _list_batches(response: StepResponse, data: TrainingData) -> list[Sample]:
    """Return candidate batches of `data`, from variables that hold its values or row indices."""
    arrays = [column.values for column in response.columns if len(column.values) < len(data.x)]
    numbers = {float(value) for _, value in response.values if isinstance(value, NUMBER_TYPES)}
    arrays += [np.array([number]) for number in sorted(numbers)]

    x_arrays = [array for array in arrays if array[0] in data.x]
    y_arrays = [array for array in arrays if array[0] in data.y]
    batches = [
        (x, y)
        for x, y in product(x_arrays, y_arrays)
        if len(x) == len(y) and y[0] in data.y[data.x == x[0]]
    ]
    for array in arrays:
        if _is_index_array(array, example_count=len(data.x)):
            indices = array.astype(int)
            batches.append((data.x[indices], data.y[indices]))
    distinct_batches = {(x.tobytes(), y.tobytes()): (x, y) for x, y in batches}
    return [Sample.from_data(x, y) for x, y in distinct_batches.values()]


def _is_index_array(array: FloatArray, example_count: int) -> bool:
    """Return whether every value of `array` is an integer from 0 to `example_count` - 1."""
    return bool(((array % 1 == 0) & (array >= 0) & (array < example_count)).all())
