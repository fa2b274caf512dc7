"""The catalog of mistakes, and the matching of measured values against its formulas.

- `ids` and `definitions` hold the types.
- `formula_catalog` and `run_catalog` hold the entries, which `catalog` joins.
- `matching` finds every formula that reproduces the values of a cost, a gradient or a step.
- `selection` names the constant factor of each match, and selects the simplest match.
"""

from costcheck.mistakes.catalog import MISTAKES, MISTAKES_BY_ID, document_mistakes
from costcheck.mistakes.definitions import (
    Context,
    Mistake,
    MistakeSet,
    Quantity,
    has_only_valid_variants,
)
from costcheck.mistakes.ids import MistakeId
from costcheck.mistakes.matching import (
    GRADIENT_QUANTITIES,
    Matches,
    compute_reference,
    estimate_rounding_error,
    mark_negative_factors,
    match_every_parameter,
    match_formulas,
    match_update,
)
from costcheck.mistakes.sample import Sample
from costcheck.mistakes.selection import (
    identify_factors,
    intersect_matches,
    is_consistent,
    list_known_factors,
    measure_complexity,
    select_simplest,
)
from costcheck.mistakes.tolerances import (
    EXACT_TOLERANCE,
    FLOAT32_TOLERANCE,
    NUMERICAL_DERIVATIVE_TOLERANCE,
    is_close,
)

__all__ = [
    "EXACT_TOLERANCE",
    "FLOAT32_TOLERANCE",
    "GRADIENT_QUANTITIES",
    "MISTAKES",
    "MISTAKES_BY_ID",
    "NUMERICAL_DERIVATIVE_TOLERANCE",
    "Context",
    "Matches",
    "Mistake",
    "MistakeId",
    "MistakeSet",
    "Quantity",
    "Sample",
    "compute_reference",
    "document_mistakes",
    "estimate_rounding_error",
    "has_only_valid_variants",
    "identify_factors",
    "intersect_matches",
    "is_close",
    "is_consistent",
    "list_known_factors",
    "mark_negative_factors",
    "match_every_parameter",
    "match_formulas",
    "match_update",
    "measure_complexity",
    "select_simplest",
]
