"""Identify the learning rate of a gradient descent loop, and any wrong factor beside it.

The effective rate of a parameter, w or b, is its measured step divided by the gradient of the cost
J. Each is factorized here into a learning rate, which is one of the loop's constants, and a factor
from the mistake catalog: for example 2 for the MSE, or the example count m for a missing mean. Such
a factor is a "valid variant" if a correct program may use it for both parameters.
"""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product
from typing import NamedTuple

from costcheck.analysis.update_rule import UpdateRule
from costcheck.mistakes import (
    MISTAKES_BY_ID,
    MistakeId,
    MistakeSet,
    Quantity,
    has_only_valid_variants,
    is_close,
    list_known_factors,
    measure_complexity,
)
from costcheck.mistakes.selection import Complexity
from costcheck.naming import Role, guess_role
from costcheck.references import VariableReference

# Rates are compared within the first tolerance. The second is a safety margin on the tolerance of a
# rule that matched less precisely, as one with a numerical gradient does.
MIN_RELATIVE_TOLERANCE = 1e-4
RULE_TOLERANCE_FACTOR = 5


class Constant(NamedTuple):
    """A number that a loop uses. `variable` holds it, or is None for a literal."""

    value: float
    variable: VariableReference | None = None

    def is_named_as_rate(self) -> bool:
        """Return whether it is a variable with a name such as `alpha` or `learning_rate`."""
        return self.variable is not None and guess_role(self.variable.name) is Role.LEARNING_RATE


class _Factorization(NamedTuple):
    """An effective rate as a learning rate, or None, times the factor that `mistakes` describes."""

    learning_rate: Constant | None
    mistakes: MistakeSet


def identify_learning_rates(
    rule: UpdateRule, constants: list[Constant]
) -> tuple[UpdateRule, tuple[Constant | None, ...]]:
    """Return `rule` with the mistakes in its factors added, and each parameter's learning rate.

    A learning rate is one of `constants`, or None if none of them matches. No factor is judged if
    the rule has momentum, or a mistake that makes its scale meaningless. If only one parameter has
    no factorization, that parameter may get the mistake `wrong-gradient`.
    """
    factorizations_by_parameter = [
        _list_factorizations(rule, rate, constants) for rate in rule.effective_rates
    ]
    has_scale_invariant_mistake = any(
        mistake.accepts_any_factor for mistakes in rule.mistakes for mistake in mistakes
    )
    if has_scale_invariant_mistake or rule.has_momentum or not all(factorizations_by_parameter):
        learning_rates = tuple(
            factorizations[0].learning_rate if factorizations else None
            for factorizations in factorizations_by_parameter
        )
        if rule.is_correct and not rule.has_momentum and any(learning_rates):
            rule = _flag_unexplained_factors(rule, factorizations_by_parameter, constants)
        return rule, learning_rates

    candidates = [
        *product(*factorizations_by_parameter),
        *_generate_relative_factorizations(rule, factorizations_by_parameter),
    ]
    simplest = min(candidates, key=_get_complexity_key)
    pairs = zip(rule.mistakes, _list_factor_mistakes(simplest), strict=True)
    rule = replace(rule, mistakes=tuple(existing + added for existing, added in pairs))
    return rule, tuple(factorization.learning_rate for factorization in simplest)


def _list_factorizations(
    rule: UpdateRule, effective_rate: float, constants: list[Constant]
) -> list[_Factorization]:
    """Return every factorization of `effective_rate` with one of `constants`, or with no rate.

    If a constant that is named as a learning rate matches, no other constant is tried.
    """
    factors = list_known_factors(Quantity.DJ_DW, rule.batch_size or rule.data.sample.m)
    tolerance = max(MIN_RELATIVE_TOLERANCE, RULE_TOLERANCE_FACTOR * rule.tolerance)

    def match_factors(rate: Constant | None) -> list[_Factorization]:
        """Return the factorizations that have the learning rate `rate`, or no rate for None."""
        value = rate.value if rate else 1
        return [
            _Factorization(rate, mistakes)
            for mistakes, factor in factors
            if is_close(effective_rate, factor * value, tolerance)
        ]

    named_rates = (constant for constant in constants if constant.is_named_as_rate())
    named = [option for constant in named_rates for option in match_factors(constant)]
    factor_values = {factor for mistakes, factor in factors if has_only_valid_variants(mistakes)}
    candidates = (constant for constant in constants if _may_be_rate(constant, factor_values))
    others = [option for constant in candidates for option in match_factors(constant)]
    return (named or others) + match_factors(None)


def _may_be_rate(constant: Constant, factor_values: set[float]) -> bool:
    """Return whether `constant`, whose name does not indicate a learning rate, may be one.

    A variable above 1 is most likely a count. A literal in the update may be any rate, unless it
    equals one of `factor_values`, such as 2.
    """
    if constant.variable:
        return 0 < constant.value <= 1
    return 0 < constant.value < 1 or (constant.value > 1 and constant.value not in factor_values)


def _generate_relative_factorizations(
    rule: UpdateRule, factorizations_by_parameter: list[list[_Factorization]]
) -> Iterator[tuple[_Factorization, ...]]:
    """Yield (w, b) factorization pairs in which one parameter's valid variant counts as correct.

    The other parameter's mistakes follow from the ratio of the two effective rates. So with factors
    of 2 and 2m, the only mistake is that the second step does not divide by m.
    """
    if not rule.has_intercept:
        return
    factors = list_known_factors(Quantity.DJ_DW, rule.batch_size or rule.data.sample.m)
    for index, other_index in ((0, 1), (1, 0)):
        ratio = rule.effective_rates[other_index] / rule.effective_rates[index]
        for learning_rate, shared_mistakes in factorizations_by_parameter[index]:
            if not (learning_rate and has_only_valid_variants(shared_mistakes)):
                continue
            for mistakes, factor in factors:
                if mistakes and is_close(ratio, factor):
                    correct = _Factorization(learning_rate, ())
                    wrong = _Factorization(learning_rate, mistakes)
                    yield (correct, wrong) if index == 0 else (wrong, correct)


def _flag_unexplained_factors(
    rule: UpdateRule,
    factorizations_by_parameter: list[list[_Factorization]],
    constants: list[Constant],
) -> UpdateRule:
    """Return `rule` with `wrong-gradient` for each parameter that has no factorization.

    If the ratio of the two effective rates is one of `constants`, or its reciprocal, the program
    has a deliberate second learning rate, and `rule` is returned unchanged.
    """
    is_unexplained = [not factorizations for factorizations in factorizations_by_parameter]
    ratio = rule.effective_rates[0] / rule.effective_rates[-1]
    multipliers = [constant.value for constant in constants if constant.value]
    if any(is_close(ratio, value) or is_close(ratio, 1 / value) for value in multipliers):
        return rule
    return rule.add_mistake(MistakeId.WRONG_GRADIENT, is_unexplained)


def _get_complexity_key(factorizations: tuple[_Factorization, ...]) -> tuple[int, int, Complexity]:
    """Return a sort key: (distinct mistakes, mistakes including valid variants, catalog order)."""
    complexity = measure_complexity(_list_factor_mistakes(factorizations))
    total_count = sum(len(factorization.mistakes) for factorization in factorizations)
    return complexity.distinct_mistake_count, total_count, complexity


def _list_factor_mistakes(factorizations: tuple[_Factorization, ...]) -> list[MistakeSet]:
    """Return each parameter's mistakes. A valid variant counts unless both parameters use it."""
    is_shared = len({factorization.mistakes for factorization in factorizations}) == 1
    mistake_sets = []
    for learning_rate, mistakes in factorizations:
        remaining = [
            mistake for mistake in mistakes if not (mistake.is_valid_variant and is_shared)
        ]
        if learning_rate is None:
            remaining.append(MISTAKES_BY_ID[MistakeId.MISSING_RATE])
        mistake_sets.append(tuple(remaining))
    return mistake_sets
