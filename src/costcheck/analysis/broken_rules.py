"""Recognize a loop that is meant as gradient descent, but whose steps match no known formula.

Each function requires exact evidence that the loop computes a part of the gradient of the cost J,
so that a loop of another kind never gets a finding. The public functions share their parameters:
`replayer` reruns the loop's body, `parameters` are the variables that may be the slope w and the
intercept b, and `data_choices` are the candidates for x and y, likeliest first.
"""

import numpy as np

from costcheck.analysis.intermediate_values import contains_gradient
from costcheck.analysis.replay import TEST_POINTS, LoopReplayer, Parameters, StepResponse
from costcheck.analysis.training_data import MAX_CANDIDATE_COUNT, TrainingData, rank_candidates
from costcheck.analysis.update_rule import UpdateRule
from costcheck.mistakes import (
    EXACT_TOLERANCE,
    GRADIENT_QUANTITIES,
    MistakeId,
    Quantity,
    compute_reference,
    is_close,
    match_formulas,
    match_update,
    measure_complexity,
)
from costscape.validation import FloatArray

_NO_MISTAKES = ((), ())  # for w and for b
# Relative tolerances for comparing two rates, and two terms that were each found by subtraction.
RATE_TOLERANCE = 1e-7
TERM_TOLERANCE = 1e-6


def infer_stale_rule(
    replayer: LoopReplayer, parameters: Parameters, data_choices: list[TrainingData]
) -> UpdateRule | None:
    """Return a `stale-gradient` rule if every step uses the gradient at the start, or else None."""
    response = replayer.measure_response(parameters)
    history = replayer.read_parameter_history(parameters)
    steps = (history[:-1] - history[1:])[:-1]  # The last one may have been cut short.
    is_steady = len(steps) > 1 and is_close(steps, steps[0])
    if not (response and response.is_constant_step() and is_steady):
        return None
    w_step, b_step = steps[0]
    if is_close(abs(w_step), abs(b_step)):  # Two counters also move steadily, by equal amounts.
        return None

    start = history[:1]
    rules = []
    for data in data_choices[:MAX_CANDIDATE_COUNT]:
        rate = b_step / compute_reference(Quantity.DJ_DB, data.sample, start)[0]
        w_matches = match_formulas(
            Quantity.DJ_DW, data.sample, start, np.array([w_step]), EXACT_TOLERANCE
        )
        rules += [
            UpdateRule(parameters, data, (mistakes, ()), np.array([rate, rate]), EXACT_TOLERANCE)
            for mistakes, w_rate in w_matches.items()
            if rate > 0 and len(mistakes) <= 1 and is_close(w_rate, rate, RATE_TOLERANCE)
        ]
    rule = min(rules, key=lambda rule: measure_complexity(rule.mistakes), default=None)
    return rule.add_mistake(MistakeId.STALE_GRADIENT) if rule else None


def infer_unapplied_rule(
    replayer: LoopReplayer, parameters: Parameters, data_choices: list[TrainingData]
) -> UpdateRule | None:
    """Return a `no-update` rule if the loop computes the gradient but never applies it, or None."""
    start = TEST_POINTS[-1]
    end = replayer.take_step(parameters, start)
    if end is None or not np.array_equal(end, start):
        return None
    values = replayer.list_values()
    for data in data_choices[:MAX_CANDIDATE_COUNT]:
        if all(
            contains_gradient(values, data, start, quantity) for quantity in GRADIENT_QUANTITIES
        ):
            rule = UpdateRule(parameters, data, _NO_MISTAKES, np.full(2, np.nan), EXACT_TOLERANCE)
            return rule.add_mistake(MistakeId.NO_UPDATE)
    return None


def infer_half_correct_rule(
    replayer: LoopReplayer, parameters: Parameters, data_choices: list[TrainingData]
) -> UpdateRule | None:
    """Return a `wrong-gradient` rule if only one parameter's step is correct, or else None."""
    response = replayer.measure_response(parameters)
    if not response or any(response.has_become_array):
        return None
    for data in rank_candidates(data_choices, response):
        rates = _measure_correct_rates(response, data)
        is_wrong = np.isnan(rates)
        # With centered x, a correct step does not show that the other variable is a parameter.
        if is_wrong.sum() != 1 or data.has_centered_x():
            continue
        if _has_penalty(replayer, parameters, data, int(is_wrong.argmax()), np.nanmax(rates)):
            return None
        rule = UpdateRule(parameters, data, _NO_MISTAKES, rates, EXACT_TOLERANCE)
        return rule.add_mistake(MistakeId.WRONG_GRADIENT, is_wrong.tolist())
    return None


def is_correct_at_origin(
    replayer: LoopReplayer, parameters: Parameters, data_choices: list[TrainingData]
) -> bool:
    """Return whether the step from w = b = 0 follows the gradient.

    A penalty or another feature adds nothing there, so this tells them from a mistake.
    """
    response = replayer.measure_response(parameters)
    if not response:
        return False
    origin, (w, b) = response.before[:1], response.after[0]
    for data in data_choices[:MAX_CANDIDATE_COUNT]:
        dj_dw, dj_db = (
            compute_reference(quantity, data.sample, origin) for quantity in GRADIENT_QUANTITIES
        )
        if is_close(w * dj_db, b * dj_dw, TERM_TOLERANCE):  # The step is parallel to the gradient.
            return True
    return False


def _measure_correct_rates(response: StepResponse, data: TrainingData) -> FloatArray:
    """Return each parameter's step divided by its gradient, or nan if either step is wrong."""

    def measure_rates(before: FloatArray, after: FloatArray) -> FloatArray:
        """Return the factor of the correct formula, which has no mistakes, for w and for b."""
        matches = match_update(data.sample, before, after, RATE_TOLERANCE, include_mistakes=False)
        return np.array([factors.get((), np.nan) for factors in matches])

    first_rates = measure_rates(response.before, response.after)
    second_rates = measure_rates(response.after, response.after_second)
    return np.where(np.isclose(first_rates, second_rates), first_rates, np.nan)


def _has_penalty(
    replayer: LoopReplayer, parameters: Parameters, data: TrainingData, index: int, rate: float
) -> bool:
    """Return whether a step is correct except for a term that depends on its parameter alone.

    Such a term is a regularization penalty. `index` is 0 for w or 1 for b, and `rate` is what
    multiplies the gradient in a correct step. The result is also True if the step cannot be
    replayed.
    """
    starts = np.array([TEST_POINTS[-1], TEST_POINTS[-1]])
    starts[1, 1 - index] += 1
    gradients = compute_reference(GRADIENT_QUANTITIES[index], data.sample, starts)
    extra_terms = []
    for start, gradient in zip(starts, gradients, strict=True):
        end = replayer.take_step(parameters, start)
        if end is None:
            return True
        extra_terms.append(start[index] - end[index] - rate * gradient)
    tolerance = TERM_TOLERANCE * rate * abs(gradients).max()
    return bool(abs(extra_terms[0] - extra_terms[1]) <= tolerance)
