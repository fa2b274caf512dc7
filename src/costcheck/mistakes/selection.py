"""From the formulas that match a learner's values, select the simplest explanation.

A formula is identified by its set of mistakes, which is empty for the correct one. `Matches` maps
each matching formula to the constant factor by which the learner's values differ from it. An
explanation is one formula for each quantity: for the cost alone, or for w and then b.
"""

from collections.abc import Mapping, Sequence
from itertools import product
from typing import NamedTuple

import numpy as np

from costcheck.mistakes.catalog import MISTAKES, MISTAKES_BY_ID
from costcheck.mistakes.definitions import MistakeSet, Quantity
from costcheck.mistakes.ids import MistakeId
from costcheck.mistakes.matching import Matches
from costcheck.mistakes.tolerances import is_close
from costcheck.mistakes.variants import FACTOR_VARIANTS
from costscape.validation import FloatArray


class Complexity(NamedTuple):
    """A sort key that puts the simplest explanation first."""

    distinct_mistake_count: int
    catalog_indices: list[int]
    total_mistake_count: int


def intersect_matches(matches_by_test: Sequence[Matches]) -> dict[MistakeSet, FloatArray]:
    """Return the formulas that match in every test, each with its factor in each test."""
    return {
        mistakes: np.array([matches[mistakes] for matches in matches_by_test])
        for mistakes in matches_by_test[0]
        if all(mistakes in matches for matches in matches_by_test)
    }


def list_known_factors(quantity: Quantity, m: int) -> list[tuple[MistakeSet, float]]:
    """Return the catalog's multiples of the correct `quantity` on `m` examples, 1 first."""
    return [(variant.mistakes, variant.formula(m)) for variant in FACTOR_VARIANTS[quantity]]


def identify_factors(
    quantity: Quantity, matches: Mapping[MistakeSet, FloatArray], example_counts: Sequence[int]
) -> Matches:
    """Return `matches` with each constant factor replaced by the mistake that explains it.

    A match whose factor is not in the catalog is dropped. Every factor in the result is 1.

    Args:
        quantity: What the matched formulas compute.
        matches: Each formula's factor in each test, from `intersect_matches`.
        example_counts: The number of examples in each test.
    """
    identified: Matches = {}
    for mistakes, factors in matches.items():
        if np.isnan(factors).all() or any(mistake.accepts_any_factor for mistake in mistakes):
            identified[mistakes] = 1.0
            continue
        for variant in FACTOR_VARIANTS[quantity]:
            if is_close(factors, [variant.formula(m) for m in example_counts]):
                identified[mistakes + variant.mistakes] = 1.0
    return identified


def select_simplest(matches_by_quantity: Sequence[Matches]) -> tuple[MistakeSet, ...] | None:
    """Return one match for each quantity, the simplest overall, or None if any has no match.

    Args:
        matches_by_quantity: The matches of a cost alone, or those for w and those for b.
    """

    def get_sort_key(explanation: tuple[MistakeSet, ...]) -> tuple[bool, Complexity]:
        """Return a key that prefers one shared factor, since two mistakes can give equal values."""
        pairs = zip(matches_by_quantity, explanation, strict=True)
        factors = [matches[mistakes] for matches, mistakes in pairs]
        has_different_factors = not is_close(factors, factors[0])
        return has_different_factors, measure_complexity(explanation)

    explanations = filter(is_consistent, product(*matches_by_quantity))
    return min(explanations, key=get_sort_key, default=None)


def is_consistent(explanation: Sequence[MistakeSet]) -> bool:
    """Return False if only one of w and b has `swapped-order`, since a swap involves both."""
    swapped_order = MISTAKES_BY_ID[MistakeId.SWAPPED_ORDER]
    return sum(swapped_order in mistakes for mistakes in explanation) != 1


def measure_complexity(explanation: Sequence[MistakeSet]) -> Complexity:
    """Return the sort key of `explanation`, which holds the mistakes of each quantity."""
    mistakes = [mistake for mistake_set in explanation for mistake in mistake_set]
    return Complexity(
        distinct_mistake_count=len({mistake.id for mistake in mistakes}),
        catalog_indices=sorted({MISTAKES.index(mistake) for mistake in mistakes}),
        total_mistake_count=len(mistakes),
    )
