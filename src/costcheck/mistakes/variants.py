"""The correct formula and every wrong one for each stage of a cost, a gradient or a step.

The stages, such as the error and the constant factor, are those of `FormulaStages`. The wrong
formulas come from the catalog of mistakes. Each list begins with the correct one.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from costcheck.mistakes.catalog import MISTAKES
from costcheck.mistakes.definitions import REFERENCE_FORMULA, FormulaStages, MistakeSet, Quantity


class Variant[Formula](NamedTuple):
    """One formula for a stage, and the mistake that it represents, if any."""

    mistakes: MistakeSet
    formula: Formula


def _collect_variants[Formula](
    get_stage: Callable[[FormulaStages], Sequence[Formula]],
) -> list[Variant[Formula]]:
    """Return the variants of the stage that `get_stage` reads, beginning with the correct one."""
    variants = [Variant((), formula) for formula in get_stage(REFERENCE_FORMULA)]
    for mistake in MISTAKES:
        variants += [Variant((mistake,), formula) for formula in get_stage(mistake)]
    return variants


ERROR_VARIANTS = _collect_variants(lambda stages: stages.errors)
TERM_VARIANTS = {
    Quantity.COST: _collect_variants(lambda stages: stages.cost_terms),
    Quantity.DJ_DW: _collect_variants(lambda stages: stages.dj_dw_terms),
    Quantity.DJ_DB: _collect_variants(lambda stages: stages.dj_db_terms),
}
WEIGHT_VARIANTS = _collect_variants(lambda stages: stages.weights)
FACTOR_VARIANTS = {
    Quantity.COST: _collect_variants(lambda stages: stages.cost_factors),
    Quantity.DJ_DW: _collect_variants(lambda stages: stages.gradient_factors),
    Quantity.DJ_DB: _collect_variants(lambda stages: stages.gradient_factors),
}
GRADIENT_POINT_VARIANTS = _collect_variants(lambda stages: stages.gradient_points)
DECREMENT_VARIANTS = _collect_variants(lambda stages: stages.decrements)
