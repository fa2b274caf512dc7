"""Check a learner's function under each calling convention, and keep the most specific result.

A calling convention is one guess at what the function's parameters mean.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from costcheck.function_checks.cases import (
    TEST_CASES,
    TEST_PARAMETERS,
    FunctionKind,
    compare_results,
)
from costcheck.function_checks.classification import classify_results
from costcheck.function_checks.convention import ArrayShape, CallingConvention
from costcheck.function_checks.descriptions import describe_call
from costcheck.function_checks.environment import Environment, inspect_environment
from costcheck.function_checks.invocation import CallError, collect_results
from costcheck.function_checks.signatures import generate_conventions
from costcheck.mistakes import MISTAKES_BY_ID, MistakeId
from costcheck.naming import Role
from costcheck.results import Finding
from costscape.validation import FloatArray

# Classifying is the slow part. This many conventions cover every order of four parameters.
MAX_CLASSIFIED_CONVENTION_COUNT = 24
# A number outside this range is not taken to be a count of examples.
MIN_EXAMPLE_COUNT = 3
MAX_EXAMPLE_COUNT = 100_000

# These mistakes identify no specific incorrect formula, and may show only that the convention was
# the wrong one. They are ordered from the most informative to the least.
_NONSPECIFIC_MISTAKE_ORDER = (
    MistakeId.WRONG_DJ_DW,
    MistakeId.WRONG_DJ_DB,
    MistakeId.WRONG_GRADIENT,
    MistakeId.CHANGED_INPUT,
    MistakeId.UNKNOWN,
    MistakeId.NOT_A_NUMBER,
    MistakeId.RAISED,
)
NONSPECIFIC_MISTAKES = frozenset(_NONSPECIFIC_MISTAKE_ORDER)


@dataclass(frozen=True)
class Examination:
    """What was found in one function.

    Attributes:
        kind: What the function was expected to compute.
        findings: Its mistakes, or none if it is correct. The first one's notes hold the evidence.
        call_description: A sentence that says how the function was called.
        input_count: The number of test inputs.
    """

    kind: FunctionKind
    findings: list[Finding]
    call_description: str
    input_count: int


class _Outcome(NamedTuple):
    """The mistakes that a function shows when it is called by `convention`."""

    convention: CallingConvention
    findings: list[Finding]


@np.errstate(all="ignore")
def examine_function(function: Callable[..., object], kind: FunctionKind) -> Examination:
    """Return the mistakes of `function`. It has none if it is correct by any convention."""
    environment = inspect_environment(function)
    convention, findings = _find_best_outcome(function, kind, environment)
    is_nonspecific = bool(findings) and findings[0].mistake.id in NONSPECIFIC_MISTAKES
    if is_nonspecific and (dependency := _detect_nonlocal_dependency(convention, environment)):
        evidence = findings[0].notes[0]
        findings = [replace(dependency, notes=(evidence, *dependency.notes))]
    input_count = len(convention.cases) * len(TEST_PARAMETERS)
    return Examination(kind, findings, describe_call(convention), input_count)


def _find_best_outcome(
    function: Callable[..., object], kind: FunctionKind, environment: Environment
) -> _Outcome:
    """Return the first convention that gives correct results, or else the most specific one."""
    wrong_results: list[tuple[CallingConvention, FloatArray]] = []
    failures: list[_Outcome] = []
    roles_run_with_1d_arrays: list[dict[str, Role]] = []
    for convention in generate_conventions(function, kind, environment):
        is_flat = convention.shape is ArrayShape.FLAT
        # If the function runs on flat arrays, another shape would only hide its mistake. With
        # theta, a function that is meant for columns often runs on flat arrays by broadcasting.
        is_redundant = convention.roles in roles_run_with_1d_arrays and not convention.has_role(
            Role.THETA
        )
        if is_redundant and not is_flat:
            continue
        try:
            results = collect_results(convention)
        except CallError as error:
            failures.append(_Outcome(convention, [error.finding]))
            # With `changed-input` it has mutated an argument, but it did return.
            has_returned = error.finding.mistake.id is MistakeId.CHANGED_INPUT
        else:
            if compare_results(results, convention.compute_expected()).all():
                return _Outcome(convention, [])
            wrong_results.append((convention, results))
            has_returned = True
        if has_returned and is_flat:
            roles_run_with_1d_arrays.append(convention.roles)

    classified = [
        _Outcome(convention, classify_results(convention, results))
        for convention, results in wrong_results[:MAX_CLASSIFIED_CONVENTION_COUNT]
    ]
    return min(classified + failures, key=_get_specificity_key)


def _get_specificity_key(outcome: _Outcome) -> tuple[int, int]:
    """Return a sort key that puts a named formula first, and then the fewest mistakes."""
    mistake_id = outcome.findings[0].mistake.id
    rank = (
        _NONSPECIFIC_MISTAKE_ORDER.index(mistake_id) if mistake_id in NONSPECIFIC_MISTAKES else -1
    )
    return rank, len(outcome.findings)


def _detect_nonlocal_dependency(
    convention: CallingConvention, environment: Environment
) -> Finding | None:
    """Return a finding if the function needs a fixed example count or non-local data, or None."""
    # A count that has no variable is a literal, and may equal that of a test case.
    counts: list[tuple[str | None, float]] = [*environment.possible_counts.items()]
    counts += [(None, len(case.x)) for case in TEST_CASES]
    largest_case = TEST_CASES[-1]
    for name, count in counts:
        if not (MIN_EXAMPLE_COUNT <= count <= MAX_EXAMPLE_COUNT and count % 1 == 0):
            continue
        x, y = np.resize(largest_case.x, int(count)), np.resize(largest_case.y, int(count))
        if _is_correct_on_data(convention, x, y):
            note = f"It is right only when there are {count:g} examples."
            if name:
                note += f" It takes that number from {name}, which is outside the function."
            return Finding(MISTAKES_BY_ID[MistakeId.FIXED_COUNT], notes=(note,))

    if environment.data and _is_correct_on_data(convention, *environment.data):
        return Finding(MISTAKES_BY_ID[MistakeId.OUTSIDE_DATA])
    return None


def _is_correct_on_data(convention: CallingConvention, x: FloatArray, y: FloatArray) -> bool:
    """Return whether the function of `convention` gives correct results on `x` and `y`."""
    convention = replace(convention, cases=[replace(convention.cases[0], x=x, y=y)])
    try:
        results = collect_results(convention)
    except CallError:
        return False
    return bool(compare_results(results, convention.compute_expected()).all())
