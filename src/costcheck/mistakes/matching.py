"""Find the formulas of the mistake catalog that reproduce a cost, a gradient or a step.

The learner's code was evaluated at several (w, b) pairs. A formula matches if one constant factor,
the same at every pair, turns the formula's values into the code's. Whether that factor is the
correct one is a separate question, which `selection` answers.

Throughout, `parameters` is an array with one (w, b) pair in each row, and a formula is identified
by its mistakes: the correct one has none.
"""

from functools import cache, lru_cache
from itertools import product
from typing import NamedTuple

import numpy as np

from costcheck.mistakes.catalog import MISTAKES_BY_ID
from costcheck.mistakes.definitions import MistakeSet, ParameterUpdate, Quantity
from costcheck.mistakes.ids import MistakeId
from costcheck.mistakes.sample import Sample
from costcheck.mistakes.variants import (
    DECREMENT_VARIANTS,
    ERROR_VARIANTS,
    GRADIENT_POINT_VARIANTS,
    TERM_VARIANTS,
    WEIGHT_VARIANTS,
    Variant,
)
from costscape.validation import FloatArray

# The mistakes of each matching formula, mapped to its constant factor.
type Matches = dict[MistakeSet, float]

GRADIENT_QUANTITIES = (Quantity.DJ_DW, Quantity.DJ_DB)
# With three mistakes in one formula, almost any values could be explained.
MAX_MISTAKES_PER_FORMULA = 2
# A formula's values must exceed the tolerance by this ratio. Smaller ones would match anything.
MIN_SIGNAL_TO_TOLERANCE = 30
# Bounds on the relative error of storing a number.
FLOAT32_ROUNDING = 2e-7
FLOAT64_ROUNDING = 1e-15


class _FormulaTable(NamedTuple):
    """Arrays with a row for each formula and a column for each (w, b) pair."""

    values: FloatArray
    magnitudes: FloatArray  # the sums of the terms' absolute values, which scale the tolerance


def compute_reference(quantity: Quantity, sample: Sample, parameters: FloatArray) -> FloatArray:
    """Return the correct J, dj_dw or dj_db on `sample`, for each row of `parameters`."""
    table = _evaluate_formulas(quantity, sample, parameters.tobytes(), include_mistakes=False)
    return np.asarray(table.values[0])


def match_formulas(
    quantity: Quantity,
    sample: Sample,
    parameters: FloatArray,
    actual: FloatArray,
    tolerance: float,
    include_mistakes: bool = True,
    rounding_error: FloatArray | float = 0.0,
) -> Matches:
    """Return the formulas for `quantity` that give `actual` up to a constant factor.

    Args:
        quantity: What the learner's code is meant to compute.
        sample: The data that the code was given.
        parameters: The (w, b) pairs at which it was evaluated.
        actual: Its value at each pair.
        tolerance: The largest difference allowed, relative to the magnitude of the terms summed.
        include_mistakes: If False, only the correct formula is tried.
        rounding_error: The absolute uncertainty of `actual`, which widens the tolerance.
    """
    values, magnitudes = _evaluate_formulas(
        quantity, sample, parameters.tobytes(), include_mistakes=include_mistakes
    )
    scales = np.where(magnitudes > 0, magnitudes, magnitudes.max(axis=1, keepdims=True))
    scaled_values = values / scales
    scaled_actual = actual / scales

    # The least-squares factor from each formula's values to the actual ones.
    factors = (scaled_values * scaled_actual).sum(axis=1) / (scaled_values**2).sum(axis=1)
    differences = abs(scaled_actual / factors[:, None] - scaled_values).max(axis=1)
    tolerances = tolerance + (rounding_error / scales).max(axis=1) / abs(factors)
    is_significant = abs(scaled_values).max(axis=1) > MIN_SIGNAL_TO_TOLERANCE * tolerances
    matching_rows = np.flatnonzero((differences <= tolerances) & is_significant)

    mistake_sets = _list_mistake_sets(quantity, include_mistakes)
    # In reverse, so that a mistake with several matching variants keeps the first one's factor.
    return {
        mistake_sets[row]: factors[row]
        for row in matching_rows[::-1]
        if len(mistake_sets[row]) <= MAX_MISTAKES_PER_FORMULA
    }


def match_update(
    sample: Sample,
    before: FloatArray,
    after: FloatArray,
    tolerance: float,
    include_mistakes: bool = True,
) -> list[Matches]:
    """Return the formulas that match a step: first those for w, and then those for b.

    Each factor includes the learning rate. The factor of `no-update` is nan.

    Args:
        sample: The data that the step was given.
        before: The (w, b) pairs from which the step was taken, one in each row.
        after: The (w, b) pair that the step made of each.
        tolerance: As in `match_formulas`.
        include_mistakes: If False, only the correct formula is tried.
    """
    return [
        _match_parameter_update(quantity, sample, before, after, tolerance, include_mistakes)
        for quantity in GRADIENT_QUANTITIES
    ]


def match_every_parameter(
    sample: Sample,
    before: FloatArray,
    after: FloatArray,
    tolerance: float,
    include_mistakes: bool,
    parameter_count: int,
) -> list[Matches] | None:
    """Return what `match_update` does, or None as soon as one parameter has no match.

    `parameter_count` is 2 for w and b, or 1 for w alone.
    """
    matches_by_parameter = []
    for quantity in GRADIENT_QUANTITIES[:parameter_count]:
        matches = _match_parameter_update(
            quantity, sample, before, after, tolerance, include_mistakes
        )
        if not matches:
            return None
        matches_by_parameter.append(matches)
    return matches_by_parameter


def estimate_rounding_error(before: FloatArray, after: FloatArray) -> FloatArray:
    """Return a bound on how much of `before - after` was lost when `after` was stored."""
    is_float32 = np.array_equal(after, after.astype(np.float32))
    relative_error = FLOAT32_ROUNDING if is_float32 else FLOAT64_ROUNDING
    return relative_error * (abs(before) + abs(after))


def mark_negative_factors(matches: Matches, sign_mistake: MistakeId) -> Matches:
    """Return `matches` with each negative factor made positive, and `sign_mistake` added to it."""
    marked: Matches = {}
    for mistakes, factor in matches.items():
        if factor < 0:
            marked[*mistakes, MISTAKES_BY_ID[sign_mistake]] = -factor
        else:
            marked[mistakes] = factor
    return marked


def _match_parameter_update(
    quantity: Quantity,
    sample: Sample,
    before: FloatArray,
    after: FloatArray,
    tolerance: float,
    include_mistakes: bool,
) -> Matches:
    """Return the formulas that match the update of w if `quantity` is dj_dw, or else of b."""
    # This permutation turns (w, b) into (value, other), and back.
    columns = [0, 1] if quantity is Quantity.DJ_DW else [1, 0]
    update = ParameterUpdate(*before[:, columns].T, *after[:, columns].T)
    rounding_error = estimate_rounding_error(before, after)[:, columns[0]]

    matches: Matches = {}
    if include_mistakes and (update.value == update.new_value).all():
        no_update = (MISTAKES_BY_ID[MistakeId.NO_UPDATE],)
        matches[no_update] = np.nan

    gradient_points = _select_variants(GRADIENT_POINT_VARIANTS, include_mistakes)
    decrements = _select_variants(DECREMENT_VARIANTS, include_mistakes)
    for gradient_point, decrement in product(gradient_points, decrements):
        gradient_matches = match_formulas(
            quantity,
            sample,
            parameters=np.column_stack(gradient_point.formula(update))[:, columns],
            actual=decrement.formula(update),
            tolerance=tolerance,
            include_mistakes=include_mistakes and not decrement.mistakes,
            rounding_error=rounding_error,
        )
        for mistakes, factor in mark_negative_factors(gradient_matches, MistakeId.UPHILL).items():
            matches[gradient_point.mistakes + decrement.mistakes + mistakes] = factor
    return matches


def _select_variants[Formula](
    variants: list[Variant[Formula]], include_mistakes: bool
) -> list[Variant[Formula]]:
    """Return all of `variants` if `include_mistakes` is True, or else only the correct one."""
    return variants if include_mistakes else variants[:1]


@lru_cache(maxsize=256)
def _evaluate_formulas(
    quantity: Quantity, sample: Sample, parameter_bytes: bytes, include_mistakes: bool
) -> _FormulaTable:
    """Return the values of every combination of an error, a term and a weight variant.

    The rows are in the order of `_list_mistake_sets`. The (w, b) pairs are passed as
    `parameter_bytes` because the cache cannot hash an array.
    """
    sample = sample.with_parameters(np.frombuffer(parameter_bytes).reshape(-1, 2))
    error_variants = _select_variants(ERROR_VARIANTS, include_mistakes)
    term_variants = _select_variants(TERM_VARIANTS[quantity], include_mistakes)
    weight_variants = _select_variants(WEIGHT_VARIANTS, include_mistakes)

    indices = np.arange(len(sample.x), dtype=np.float64)
    weights = np.array([variant.formula(indices, sample.m) for variant in weight_variants])
    weights = weights * sample.multiplicities / sample.m

    errors = [variant.formula(sample) for variant in error_variants]
    # Its axes are (error variant and term variant, example, parameter pair).
    terms = np.array(
        [variant.formula(error, sample).T for error in errors for variant in term_variants]
    )
    return _FormulaTable(np.concatenate(weights @ terms), np.concatenate(weights @ abs(terms)))


@cache
def _list_mistake_sets(quantity: Quantity, include_mistakes: bool) -> list[MistakeSet]:
    """Return the mistakes in each row of `_evaluate_formulas`."""
    combinations = product(
        _select_variants(ERROR_VARIANTS, include_mistakes),
        _select_variants(TERM_VARIANTS[quantity], include_mistakes),
        _select_variants(WEIGHT_VARIANTS, include_mistakes),
    )
    return [
        error.mistakes + term.mistakes + weight.mistakes for error, term, weight in combinations
    ]
