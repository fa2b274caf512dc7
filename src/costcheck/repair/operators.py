"""The table of mutation operators, and the mistakes that each is likely to fix.

A mutation operator is a function that proposes one kind of small edit to a learner's code.
"""

from costcheck.mistakes import MistakeId as Id
from costcheck.repair import arithmetic_operators as arithmetic
from costcheck.repair import reference_operators as references
from costcheck.repair import statement_operators as statements
from costcheck.repair.editor import MutationOperator

# The operators that list a finding's mistake are tried first, in this order, and then the others.
MUTATION_OPERATORS: dict[MutationOperator, set[Id]] = {
    arithmetic.remove_minus: {Id.UPHILL, Id.WRONG_SIGN},
    arithmetic.flip_operator_sign: {
        *(Id.UPHILL, Id.WRONG_SIGN, Id.MOVE_ONLY, Id.MISSING_TARGET, Id.INTERCEPT_SIGN)
    },
    arithmetic.reverse_subtraction: {Id.UPHILL, Id.WRONG_SIGN},
    arithmetic.move_brackets: {
        *(Id.TIMES_M, Id.INTERCEPT_SIGN, Id.SCALED_INTERCEPT, Id.MISPLACED_X, Id.MISPLACED_SQUARE)
    },
    arithmetic.move_into_call: {Id.SQUARE_OF_SUM, Id.BROADCAST, Id.MISSING_SUM},
    arithmetic.toggle_accumulation: {Id.LAST_TERM_ONLY, Id.NOT_RESET, Id.MOVE_ONLY},
    arithmetic.replace_confused_operator: {Id.RAISED, Id.NOT_SQUARED, Id.TIMES_M, Id.NO_UPDATE},
    statements.store_result: {Id.NO_UPDATE, Id.BROADCAST},
    statements.add_copy: {Id.NOT_SIMULTANEOUS},
    references.reuse_variable: {Id.NOT_SIMULTANEOUS},
    statements.complete_reset: {Id.NOT_RESET},
    statements.move_out_of_loop: {
        *(Id.EARLY_RETURN, Id.DIVIDED_IN_LOOP, Id.LAST_TERM_ONLY, Id.WRONG_GRADIENT)
    },
    statements.move_into_loop: {
        *(Id.LAST_TERM_ONLY, Id.NOT_RESET, Id.STALE_GRADIENT, Id.STALE_COST, Id.NO_UPDATE)
    },
    statements.move_down: {Id.NOT_SIMULTANEOUS},
    statements.join_updates: {Id.NOT_SIMULTANEOUS},
    references.restore_full_range: {Id.SKIPPED_EXAMPLE, Id.LAST_TERM_ONLY, Id.RAISED},
    references.swap_items: {Id.SWAPPED_ORDER, Id.SWAPPED_PARAMETERS, Id.SWAPPED_DATA},
    references.swap_slope_and_intercept: {Id.SWAPPED_PARAMETERS, Id.SWAPPED_ORDER},
    statements.swap_assigned_values: {Id.SWAPPED_ORDER},
    references.use_floats: {Id.WHOLE_NUMBERS, Id.RAISED},
    references.remove_reshape: {Id.BROADCAST, Id.RAISED},
    references.add_reshape: {Id.BROADCAST, Id.RAISED},
    references.add_axis_argument: set(),
    arithmetic.remove_operation: {
        *(Id.EXTRA_X, Id.ABSOLUTE_ERROR, Id.SQUARED_ERRORS, Id.DOUBLED, Id.HALVED),
        *(Id.DIVIDED_TWICE, Id.TIMES_M, Id.WRONG_GRADIENT),
    },
    references.replace_index: {Id.WRONG_GRADIENT, Id.EARLY_RETURN},
    arithmetic.swap_sum_and_mean: {Id.MISSING_MEAN, Id.DIVIDED_TWICE},
    arithmetic.multiply_by_name: {Id.MISSING_X},
    arithmetic.use_dot_product: {Id.MISSING_X},
    arithmetic.scale_step: {Id.MISSING_RATE},
    arithmetic.divide_by_name: {Id.MISSING_MEAN},
    arithmetic.add_sum: {Id.MISSING_SUM},
    arithmetic.add_square: {Id.NOT_SQUARED, Id.ABSOLUTE_ERROR},
    arithmetic.add_term: {Id.MISSING_INTERCEPT, Id.MISSING_TARGET},
    references.replace_name: {
        *(Id.TIMES_Y, Id.SWAPPED_ORDER, Id.STALE_GRADIENT, Id.NO_UPDATE, Id.WRONG_GRADIENT)
    },
    arithmetic.negate_value: set(),
}

# Only these may edit a statement that does not depend on w or b, since they keep its values.
SHAPE_OPERATORS: set[MutationOperator] = {
    references.remove_reshape,
    references.add_reshape,
    references.use_floats,
    statements.store_result,
}
# A loop's header gives its range. It and a call also give the order of x and y.
HEADER_OPERATORS: set[MutationOperator] = {references.restore_full_range, references.swap_items}
# An accumulator's reset may be on the wrong side of a loop.
RESET_OPERATORS: set[MutationOperator] = {
    statements.complete_reset,
    statements.move_into_loop,
    statements.move_out_of_loop,
}
# An undefined name is misspelt, or is used too early. Deleting it would change the formula.
UNDEFINED_NAME_OPERATORS: set[MutationOperator] = {
    references.replace_name,
    arithmetic.toggle_accumulation,
    statements.move_down,
    statements.move_into_loop,
    statements.move_out_of_loop,
}
