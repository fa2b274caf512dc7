"""List the ways in which a learner's function may be meant to be called, the likeliest first.

Each way is a `CallingConvention`: a `Role`, such as x or the learning rate, for each parameter, and
a shape for the arrays. The parameters' names suggest the roles.
"""

import inspect
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import combinations, product

from costcheck.function_checks.cases import TEST_CASES, Case, FunctionKind
from costcheck.function_checks.convention import ArrayShape, CallingConvention
from costcheck.function_checks.environment import Environment
from costcheck.naming import Role, guess_role, split_words

type _RoleSet = frozenset[Role]

# All permutations of the parameters whose names suggest no role are tried: 5! = 120.
MAX_UNRECOGNIZED_PARAMETER_COUNT = 5

# The roles that a parameter can have, in their usual order in a signature.
_USUAL_ORDER = (
    Role.X,
    Role.POINTS,
    Role.Y,
    Role.PREDICTION,
    Role.ERROR,
    Role.W,
    Role.THETA,
    Role.B,
    Role.LEARNING_RATE,
    Role.EXAMPLE_COUNT,
    Role.STEP_COUNT,
)
_OPTIONAL_ROLES = frozenset({Role.EXAMPLE_COUNT, Role.STEP_COUNT})
_ROLES_FOR_UNRECOGNIZED_NAMES = tuple(
    role for role in _USUAL_ORDER if role is not Role.ERROR and role not in _OPTIONAL_ROLES
)
# What else a parameter may be, when no convention fits the roles that the names suggest.
_FALLBACK_ROLES = {
    Role.X: [Role.PREDICTION],
    Role.POINTS: [Role.X],
    Role.LEARNING_RATE: [Role.W, Role.B],
}

_DATA_ROLE_SETS = (frozenset({Role.X, Role.Y}), frozenset({Role.POINTS}))
_MODEL_PARAMETER_ROLE_SETS = (frozenset({Role.W, Role.B}), frozenset({Role.THETA}))
# Predictions or errors can take the place of w and b, but not in a step.
_PRECOMPUTED_ROLE_SETS = {
    FunctionKind.COST: [frozenset({Role.Y, Role.PREDICTION}), frozenset({Role.ERROR})],
    FunctionKind.GRADIENT: [
        frozenset({Role.X, Role.Y, Role.PREDICTION}),
        frozenset({Role.X, Role.ERROR}),
    ],
    FunctionKind.STEP: [],
}

_SHAPES_WITH_THETA = (ArrayShape.FLAT, ArrayShape.COLUMNS, ArrayShape.MATRIX, ArrayShape.ROWS)
_SHAPES_WITHOUT_THETA = (
    ArrayShape.FLAT,
    ArrayShape.X_COLUMN,
    ArrayShape.COLUMNS,
    ArrayShape.ROWS,
    ArrayShape.RECORDS,
)


def generate_conventions(
    function: Callable[..., object], kind: FunctionKind, environment: Environment
) -> Iterator[CallingConvention]:
    """Yield each convention that may suit `function`, or else the one that the docs describe."""
    parameters = _list_parameters(function)
    role_sets = _list_sufficient_role_sets(kind, environment)
    assignments = _assign_roles(parameters, role_sets, is_strict=True)
    if not assignments:
        assignments = _assign_roles(parameters, role_sets, is_strict=False)
    if not assignments:
        yield _build_documented_convention(function, kind)

    for roles in assignments:
        passed_roles = set(roles.values())
        model_parameter_roles = passed_roles & {Role.W, Role.THETA, Role.PREDICTION, Role.ERROR}
        convention = CallingConvention(
            function,
            kind,
            roles,
            cases=_select_cases(passed_roles, environment),
            parameter_variables=None if model_parameter_roles else environment.parameters,
        )
        yield from _vary_shape_and_order(convention)


def _list_parameters(function: Callable[..., object]) -> list[inspect.Parameter]:
    """Return the named parameters of `function`, or none if it takes *args or has no signature."""
    try:
        parameters = inspect.signature(function).parameters.values()
    except ValueError:
        return []
    if any(parameter.kind is parameter.VAR_POSITIONAL for parameter in parameters):
        return []
    return [parameter for parameter in parameters if parameter.kind is not parameter.VAR_KEYWORD]


def _build_documented_convention(
    function: Callable[..., object], kind: FunctionKind
) -> CallingConvention:
    """Return the convention `f(x, y, w, b)`, with `learning_rate` added for a step."""
    roles = {"x": Role.X, "y": Role.Y, "w": Role.W, "b": Role.B}
    if kind is FunctionKind.STEP:
        roles["learning_rate"] = Role.LEARNING_RATE
    return CallingConvention(function, kind, roles, TEST_CASES, binds_by_name=False)


def _select_cases(passed_roles: set[Role], environment: Environment) -> list[Case]:
    """Return the test cases, with the data or rate of `environment` if no parameter takes it."""
    cases = list(TEST_CASES)
    if environment.data and passed_roles.isdisjoint({Role.X, Role.Y, Role.POINTS, Role.ERROR}):
        x, y = environment.data
        cases = [replace(cases[0], x=x, y=y)]
    if environment.learning_rate and Role.LEARNING_RATE not in passed_roles:
        cases = [replace(case, learning_rate=environment.learning_rate) for case in cases]
    return cases


def _list_sufficient_role_sets(kind: FunctionKind, environment: Environment) -> list[_RoleSet]:
    """Return the sets of roles from which a function can compute its result, likeliest first."""
    role_sets = [
        data | model for data, model in product(_DATA_ROLE_SETS, _MODEL_PARAMETER_ROLE_SETS)
    ]
    role_sets += _PRECOMPUTED_ROLE_SETS[kind]
    if environment.parameters:
        role_sets += _DATA_ROLE_SETS
    if environment.data:
        role_sets += _MODEL_PARAMETER_ROLE_SETS
    if environment.parameters and environment.data:
        role_sets.append(frozenset())
    if kind is not FunctionKind.STEP:
        return role_sets

    role_sets_with_rate = [role_set | {Role.LEARNING_RATE} for role_set in role_sets]
    if environment.learning_rate:
        return role_sets_with_rate + role_sets
    return role_sets_with_rate


def _assign_roles(
    parameters: list[inspect.Parameter], role_sets: list[_RoleSet], *, is_strict: bool
) -> list[dict[str, Role]]:
    """Return each assignment of roles to `parameters` that makes up one of `role_sets`.

    They are sorted by the index of that set, then by how many parameters receive a value, and then
    by how usual the order is. With `is_strict`, a parameter gets no `_FALLBACK_ROLES`.
    """
    unrecognized_count = sum(
        guess_role(parameter.name) is None and parameter.default is parameter.empty
        for parameter in parameters
    )
    if not parameters or unrecognized_count > MAX_UNRECOGNIZED_PARAMETER_COUNT:
        return []

    names = [parameter.name for parameter in parameters]
    candidates = [_list_candidate_roles(parameter, names, is_strict) for parameter in parameters]
    ranked_assignments = []
    for choice in product(*candidates):
        assignment = {name: role for name, role in zip(names, choice, strict=True) if role}
        roles = list(assignment.values())
        role_set = frozenset(roles) - _OPTIONAL_ROLES
        if len(set(roles)) == len(roles) and role_set in role_sets:
            rank = (role_sets.index(role_set), -len(roles), _count_inversions(roles))
            ranked_assignments.append((rank, assignment))
    ranked_assignments.sort(key=lambda ranked_assignment: ranked_assignment[0])
    return [assignment for _, assignment in ranked_assignments]


def _count_inversions(roles: Sequence[Role]) -> int:
    """Return how many pairs of `roles` are not in their usual order."""
    indices = [_USUAL_ORDER.index(role) for role in roles]
    return sum(earlier > later for earlier, later in combinations(indices, 2))


def _list_candidate_roles(
    parameter: inspect.Parameter, names: list[str], is_strict: bool
) -> list[Role | None]:
    """Return the roles that `parameter` may have. None leaves it at its default value.

    `names` holds the names of all the function's parameters.
    """
    role = guess_role(parameter.name)
    has_default = parameter.default is not parameter.empty
    if role is None or role not in _USUAL_ORDER:
        return [None] if has_default else list(_ROLES_FOR_UNRECOGNIZED_NAMES)

    roles: list[Role | None] = [role]
    if role in (Role.W, Role.B):
        if not is_strict or _is_ambiguous_parameter_name(parameter.name, names):
            roles.append(Role.B if role is Role.W else Role.W)
        if role is Role.W:  # `w` may hold both parameters, and `m` may be the example count.
            roles += [Role.THETA, Role.EXAMPLE_COUNT]
    elif role is Role.THETA:
        roles += [Role.W, Role.B]
    elif not is_strict:
        roles += _FALLBACK_ROLES.get(role, [])
    return [*roles, None] if has_default else roles


def _is_ambiguous_parameter_name(name: str, names: list[str]) -> bool:
    """Return whether `name` may mean either w or b.

    Authors differ over theta0 and theta1, and in `a + b * x` the slope is called b.
    """
    is_numbered = any(word[-1].isdigit() for word in split_words(name))
    has_named_slope = any(guess_role(other_name) is Role.W for other_name in names)
    return is_numbered or ("a" in names and not has_named_slope)


def _vary_shape_and_order(convention: CallingConvention) -> Iterator[CallingConvention]:
    """Yield `convention` with each array shape, and each order of w and b, that may suit it."""
    if convention.has_role(Role.THETA):
        shapes: Sequence[ArrayShape] = _SHAPES_WITH_THETA
        ones_column_choices = [True, False]
        b_first_choices = [True, False]
    else:
        roles = list(convention.roles.values())
        takes_b_first = Role.W in roles and roles.index(Role.B) < roles.index(Role.W)
        may_return_b_first = takes_b_first and convention.kind is not FunctionKind.COST
        shapes = _SHAPES_WITHOUT_THETA
        ones_column_choices = [False]
        b_first_choices = [True, False] if may_return_b_first else [False]
    for shape, has_ones_column, is_b_first in product(shapes, ones_column_choices, b_first_choices):
        yield replace(
            convention, shape=shape, has_ones_column=has_ones_column, is_b_first=is_b_first
        )
