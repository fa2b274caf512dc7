"""Find the update rule of a loop, by matching its replayed steps against known formulas.

The formulas are the correct gradient descent step and those of the mistake catalog. Each is tried
for every candidate for the parameters w and b, and for the data x and y. A `StepResponse` holds (w,
b) before and after two replayed iterations, from several starting points. An effective rate is a
parameter's step divided by its gradient.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache, partial

import numpy as np

from costcheck.analysis.replay import LoopReplayer, Parameters, StepResponse
from costcheck.analysis.stochastic_rules import infer_stochastic_rule
from costcheck.analysis.training_data import TrainingData, rank_candidates
from costcheck.analysis.update_rule import UpdateRule
from costcheck.mistakes import (
    EXACT_TOLERANCE,
    FLOAT32_TOLERANCE,
    GRADIENT_QUANTITIES,
    NUMERICAL_DERIVATIVE_TOLERANCE,
    MistakeId,
    compute_reference,
    estimate_rounding_error,
    match_every_parameter,
    match_formulas,
    measure_complexity,
    select_simplest,
)

# Each round is a tolerance, and whether to include mistakes. A correct step on any data comes
# before a mistake, but an exactly matched mistake comes before a roughly correct step.
MATCHING_ROUNDS = (
    (EXACT_TOLERANCE, False),
    (EXACT_TOLERANCE, True),
    (FLOAT32_TOLERANCE, False),
    (FLOAT32_TOLERANCE, True),
    (NUMERICAL_DERIVATIVE_TOLERANCE, False),
)
UNCERTAINTY_FACTOR = 10  # a safety margin on the estimated error of a second step


@dataclass(frozen=True)
class RuleSearch:
    """The possibilities among which `infer_update_rule` chooses.

    Attributes:
        parameter_choices: The variables that may be w and b, likeliest first.
        data_choices: The columns that may be x and y, likeliest first.
        momentum_choices: The loop's constants between 0 and 1, which may be a momentum.
        include_mistakes: Whether to try the catalog's mistakes, or only the correct formula.
        has_feedback: Whether the change in some variable depends on its own value.
        tolerance: The only tolerance to try, or None for all.
    """

    parameter_choices: list[Parameters]
    data_choices: list[TrainingData]
    momentum_choices: list[float]
    include_mistakes: bool
    has_feedback: bool
    tolerance: float | None


class HiddenStateError(Exception):
    """A first step is correct, but the second also depends on something other than w and b."""


def infer_update_rule(replayer: LoopReplayer, search: RuleSearch) -> UpdateRule | None:
    """Return the simplest rule that reproduces the loop's steps, or None if there is none."""
    matcher = _RuleMatcher(replayer, search)
    allows_mistakes = search.include_mistakes and search.has_feedback
    for tolerance, include_mistakes in MATCHING_ROUNDS:
        is_skipped = search.tolerance is not None and search.tolerance != tolerance
        if is_skipped or (include_mistakes and not allows_mistakes):
            continue
        try:
            rule = _select_rule(matcher.generate_rules(tolerance, include_mistakes))
        except HiddenStateError:
            return None
        if rule:
            return rule
    return None


class _RuleMatcher:
    """Matches each choice of `search`, and keeps the measurements that all rounds share."""

    def __init__(self, replayer: LoopReplayer, search: RuleSearch) -> None:
        self._replayer = replayer
        self._search = search
        self._has_varying_step = cache(replayer.has_varying_step)
        self._rank_data = cache(partial(rank_candidates, search.data_choices))

    def generate_rules(
        self, tolerance: float, include_mistakes: bool
    ) -> Iterator[UpdateRule | None]:
        """Yield the rule for each choice of parameters and data, or None where none matches."""
        for parameters in self._search.parameter_choices:
            response = self._replayer.measure_response(parameters)
            if not response:
                continue
            for data in self._rank_data(response):
                rule = _match_full_batch(parameters, response, data, tolerance, include_mistakes)
                if rule and rule.is_correct:
                    rule = _explain_second_step(rule, response, self._search.momentum_choices)
                is_explained = rule and rule.is_correct
                if is_explained or not self._may_be_stochastic(parameters):
                    yield rule
                    continue
                # A first step on one example looks like a sum that leaves out the others.
                if rule and rule.list_mistaken(MistakeId.EARLY_RETURN)[0]:
                    rule = None
                stochastic_rule = infer_stochastic_rule(
                    self._replayer, parameters, data, tolerance, include_mistakes
                )
                yield stochastic_rule or rule

    def _may_be_stochastic(self, parameters: Parameters) -> bool:
        """Return whether the step of `parameters` from one point differs between iterations."""
        return self._search.has_feedback and self._has_varying_step(parameters)


def _select_rule(rules: Iterator[UpdateRule | None]) -> UpdateRule | None:
    """Return the first correct one of `rules`, or else the one with the fewest mistakes."""
    mistaken_rules = []
    for rule in filter(None, rules):
        if rule.is_correct:
            return rule
        mistaken_rules.append(rule)
    return min(
        mistaken_rules,
        key=lambda rule: measure_complexity(rule.mistakes).distinct_mistake_count,
        default=None,
    )


def _match_full_batch(
    parameters: Parameters,
    response: StepResponse,
    data: TrainingData,
    tolerance: float,
    include_mistakes: bool,
) -> UpdateRule | None:
    """Return the rule that explains the first step as a sum over all of `data`, if any."""
    matches = match_every_parameter(
        data.sample, response.before, response.after, tolerance, include_mistakes, len(parameters)
    )
    if matches is None:
        return None
    mistakes = select_simplest(matches)
    if mistakes is None:
        return None
    rates = np.array([options[chosen] for options, chosen in zip(matches, mistakes, strict=True)])
    has_arrays = any(response.has_become_array)
    rule = UpdateRule(parameters, data, mistakes, rates, tolerance, has_array_parameters=has_arrays)

    # Any constant matches a parameter that is never updated. So the other parameter's step must be
    # correct, and must identify x. The step for b shows only mean(x), which is no evidence if 0.
    is_weak_evidence = all(mistakes) or (bool(mistakes[0]) and data.has_centered_x())
    if any(rule.list_mistaken(MistakeId.NO_UPDATE)) and is_weak_evidence:
        return None
    if rule.list_mistaken(MistakeId.BROADCAST)[0]:
        return rule
    return rule.add_mistake(MistakeId.MISSING_SUM, response.has_become_array)


def _explain_second_step(
    rule: UpdateRule, response: StepResponse, momentum_choices: list[float]
) -> UpdateRule:
    """Return `rule` with what the second step shows: momentum, or totals that are never reset.

    Raises:
        HiddenStateError: Nothing known explains the second step.
    """
    if not np.isfinite(response.after_second).all():
        return rule
    momenta = [value for choice in momentum_choices for value in (choice, 1 - choice)]
    # A total that is not reset is retained in full, or divided as a mean is.
    unreset_fractions = [1, *(factor / rule.data.sample.m for factor in (1, 2, 0.5))]

    retained_fractions = []
    for index in range(len(rule.parameters)):
        second_step = _SecondStep(rule, response, index)
        fraction = second_step.find_retained_fraction([0, *momenta, *unreset_fractions])
        if fraction is None and second_step.is_repeated_step():
            return rule.add_mistake(MistakeId.STALE_GRADIENT)
        if fraction is None and not second_step.has_new_learning_rate():
            raise HiddenStateError
        retained_fractions.append(fraction or 0)

    rule = replace(rule, has_momentum=any(fraction in momenta for fraction in retained_fractions))
    is_not_reset = [fraction not in (0, *momenta) for fraction in retained_fractions]
    return rule.add_mistake(MistakeId.NOT_RESET, is_not_reset)


class _SecondStep:
    """Compares the second replayed step of parameter `index` with its expected value."""

    def __init__(self, rule: UpdateRule, response: StepResponse, index: int) -> None:
        self._rule = rule
        self._start = response.after
        self._quantity = GRADIENT_QUANTITIES[index]
        self._first = (response.before - response.after)[:, index]
        self._actual = (response.after - response.after_second)[:, index]
        gradient = compute_reference(self._quantity, rule.data.sample, response.after)
        self._expected = rule.effective_rates[index] * gradient
        second_rounding = estimate_rounding_error(response.after, response.after_second)[:, index]
        self._rounding = UNCERTAINTY_FACTOR * second_rounding
        magnitude = abs(self._first) + abs(self._expected)
        # A tiny first step gives the effective rate to only a few digits.
        first_rounding = estimate_rounding_error(response.before, response.after)[:, index]
        rate_error = np.nanmax(first_rounding / abs(self._first), initial=0, where=self._first != 0)
        relative_tolerance = UNCERTAINTY_FACTOR * (rule.tolerance + rate_error)
        self._tolerance = relative_tolerance * magnitude + self._rounding

    def find_retained_fraction(self, fractions: list[float]) -> float | None:
        """Return the one of `fractions` of the first step that the second retains, or else None."""
        for fraction in fractions:
            difference = self._actual - self._expected - fraction * self._first
            if (abs(difference) <= self._tolerance).all():
                return fraction
        return None

    def is_repeated_step(self) -> bool:
        """Return whether it equals the first step, although w and b have changed."""
        return bool((abs(self._actual - self._first) <= self._tolerance).all())

    def has_new_learning_rate(self) -> bool:
        """Return whether it is a correct step with some other positive learning rate."""
        matches = match_formulas(
            self._quantity,
            self._rule.data.sample,
            self._start,
            self._actual,
            self._rule.tolerance,
            include_mistakes=False,
            rounding_error=self._rounding,
        )
        correct_formula_rate = matches.get((), 0)  # The correct formula has no mistakes.
        return correct_formula_rate > 0
