"""Find the variables in which a gradient descent loop computes a cost, and their mistakes.

The loop's body is replayed from several (w, b) pairs. A variable holds a cost if its values match
the cost J, or one of the wrong formulas for J in the catalog of mistakes.
"""

import numpy as np

from costcheck.analysis.replay import LoopReplayer, select_floats
from costcheck.analysis.update_rule import UpdateRule
from costcheck.mistakes import (
    MISTAKES_BY_ID,
    Matches,
    MistakeId,
    MistakeSet,
    Quantity,
    compute_reference,
    has_only_valid_variants,
    identify_factors,
    intersect_matches,
    is_close,
    match_formulas,
    select_simplest,
)
from costcheck.references import list_named_values
from costscape.validation import FloatArray

STALE_COST_TOLERANCE = 1e-6


def find_loop_costs(replayer: LoopReplayer, rule: UpdateRule) -> dict[str, MistakeSet]:
    """Return the mistakes of each variable that matches a formula for the cost, by its name."""
    response = replayer.measure_response(rule.parameters)
    if not response:
        return {}
    start = replayer.read_parameter_history(rule.parameters)[:1]
    start_cost = compute_reference(Quantity.COST, rule.data.sample, start)[0]
    replayer.snapshots[0].restore()
    start_values = select_floats(list_named_values(replayer.snapshots[0].variables))

    costs = {}
    for name, values in response.numbers.items():
        is_untouched = {start_values.get(name)} == set(values)
        is_parameter = any(name == parameter.name for parameter in rule.parameters)
        if len(values) < len(response.before) or is_untouched or is_parameter:
            continue
        if is_close(values, values[0]):
            matches = _match_stale_cost(values[0], start_cost, len(rule.data.x))
        else:  # A loop may compute the cost before its step or after it.
            matches = _match_cost(rule, response.before, np.array(values))
            matches |= _match_cost(rule, response.after, np.array(values))
        valid_matches: Matches = dict.fromkeys(filter(has_only_valid_variants, matches), 1)
        if simplest := select_simplest([valid_matches or matches]):
            costs[name] = simplest[0]
    return costs


def _match_cost(rule: UpdateRule, points: FloatArray, values: FloatArray) -> Matches:
    """Return the cost formulas that give `values` at the (w, b) pairs `points`."""
    sample = rule.data.sample
    matches = match_formulas(Quantity.COST, sample, points, values, rule.tolerance)
    return identify_factors(Quantity.COST, intersect_matches([matches]), [sample.m])


def _match_stale_cost(value: float, start_cost: float, m: int) -> Matches:
    """Return a `stale-cost` match if `value` is J, the MSE or a sum at the start, or else {}."""
    if any(
        is_close(value, factor * start_cost, STALE_COST_TOLERANCE) for factor in (1, 2, m, 2 * m)
    ):
        return {(MISTAKES_BY_ID[MistakeId.STALE_COST],): 1}
    return {}
