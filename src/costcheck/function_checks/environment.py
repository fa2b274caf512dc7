"""Find the data and settings in a function's non-local variables and its object's attributes."""

from dataclasses import dataclass

from costcheck.columns import find_columns, list_column_pairs
from costcheck.naming import Role, guess_role
from costcheck.references import NUMBER_TYPES, VariableReference, find_reachable_variables
from costscape.validation import FloatArray

# Arrays with these roles are computed from the training data, and are not part of it.
_DERIVED_ROLES = frozenset({Role.THETA, Role.PREDICTION, Role.COST, Role.ERROR})


@dataclass(frozen=True, eq=False)
class Environment:
    """The values outside a function that may take the place of its arguments.

    Attributes:
        data: Its x and y, if it can reach exactly two columns and they are equally long.
        parameters: The variables that hold its w and b, if it can reach both.
        learning_rate: The value of a variable that is named like a learning rate, or None.
        possible_counts: Each number and each column's length, by the variable's name. The function
            may use one of them as the number of examples.
    """

    data: tuple[FloatArray, FloatArray] | None
    parameters: tuple[VariableReference, VariableReference] | None
    learning_rate: float | None
    possible_counts: dict[str, float]


def inspect_environment(function: object) -> Environment:
    """Return the environment of `function`, which may be any callable."""
    variables = find_reachable_variables(function)
    named_values = [
        (reference.name, value)
        for reference, value in variables
        if guess_role(reference.name) not in _DERIVED_ROLES
    ]
    columns = find_columns(named_values)
    data = None
    if len(columns) == 2 and (pairs := list_column_pairs(columns)):
        x_column, y_column = pairs[0]
        data = (x_column.values, y_column.values)

    possible_counts = {
        name: float(value) for name, value in named_values if isinstance(value, NUMBER_TYPES)
    }
    possible_counts |= {column.names[0]: len(column.values) for column in columns}

    references_by_role: dict[Role | None, VariableReference] = {}
    # `variables` is in breadth-first order from the function, and the first with each role is used.
    for reference, value in variables:
        if isinstance(value, NUMBER_TYPES):
            references_by_role.setdefault(guess_role(reference.name), reference)
    w, b = references_by_role.get(Role.W), references_by_role.get(Role.B)
    rate_reference = references_by_role.get(Role.LEARNING_RATE)

    return Environment(
        data=data,
        parameters=(w, b) if w and b else None,
        learning_rate=rate_reference.get_number() if rate_reference else None,
        possible_counts=possible_counts,
    )
