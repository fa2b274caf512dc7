"""Name the mistakes that explain the wrong results of a cost, gradient or step function.

Throughout, `convention` is the function with the way to call it. `results` is what it returned: an
array indexed by test case, by (w, b) pair and by returned number.
"""

import dis
from dataclasses import replace
from itertools import product

import numpy as np

from costcheck.function_checks.cases import TEST_PARAMETERS, Case, FunctionKind, compare_results
from costcheck.function_checks.convention import CallingConvention
from costcheck.function_checks.descriptions import describe_mismatch, format_results
from costcheck.function_checks.invocation import CallError, collect_results
from costcheck.mistakes import (
    FLOAT32_TOLERANCE,
    MISTAKES_BY_ID,
    Matches,
    MistakeId,
    MistakeSet,
    Quantity,
    identify_factors,
    intersect_matches,
    mark_negative_factors,
    match_formulas,
    match_update,
    select_simplest,
)
from costcheck.naming import Role
from costcheck.results import Finding, build_findings
from costcheck.user_code import walk_code_objects
from costscape.validation import FloatArray

_UNKNOWN_STATEMENT = "your function returns wrong values, but they match no mistake that I know"
# The absolute difference allowed between a step at twice the learning rate and twice the step.
_LINEARITY_TOLERANCE = 1e-6


def classify_results(convention: CallingConvention, results: FloatArray) -> list[Finding]:
    """Return the findings that explain `results`. The first one's notes begin with the evidence."""
    if mistake_sets := select_simplest(_match_results(convention, results)):
        findings = build_findings(_distinguish_nested_loops(convention.function, mistake_sets))
    else:
        findings = [_classify_unmatched_results(convention, results)]
    first_finding, *other_findings = findings
    notes = (_describe_evidence(convention, results), *first_finding.notes)
    return [replace(first_finding, notes=notes), *other_findings]


def _describe_evidence(convention: CallingConvention, results: FloatArray) -> str:
    """Return a sentence with the first wrong result and its expected value.

    Another sentence follows for a result, such as dj_db, that is correct for every input.
    """
    is_correct = compare_results(results, convention.compute_expected())
    case_index, point_index = np.argwhere(~is_correct.all(axis=2))[0].tolist()
    actual = format_results(convention, results[case_index, point_index])
    evidence = describe_mismatch(convention, convention.cases[case_index], point_index, actual)
    for index, name in enumerate(convention.kind.result_names):
        if is_correct[..., index].all():
            evidence += f" The value of {name} is right."
    return evidence


def _match_results(convention: CallingConvention, results: FloatArray) -> list[Matches]:
    """Return, for each result, every set of mistakes that gives its values in all the cases."""
    kind, cases = convention.kind, convention.cases
    example_counts = [len(case.x) for case in cases]
    learning_rates = np.array([case.learning_rate for case in cases])
    matches_by_case = [
        _match_case(kind, case, case_results)
        for case, case_results in zip(cases, results, strict=True)
    ]

    matches_by_result = []
    for index, quantity in enumerate(kind.quantities):
        factors = intersect_matches([matches[index] for matches in matches_by_case])
        if kind is FunctionKind.STEP:
            matches = _identify_step_factors(quantity, factors, example_counts, learning_rates)
        else:
            matches = identify_factors(quantity, factors, example_counts)
        matches_by_result.append(matches)
    return matches_by_result


def _match_case(kind: FunctionKind, case: Case, case_results: FloatArray) -> list[Matches]:
    """Return, for each result, the formulas that give its values in one case."""
    if kind is FunctionKind.STEP:
        return match_update(case.sample, TEST_PARAMETERS, case_results, FLOAT32_TOLERANCE)
    matches_by_result = [
        match_formulas(quantity, case.sample, TEST_PARAMETERS, actual, FLOAT32_TOLERANCE)
        for quantity, actual in zip(kind.quantities, case_results.T, strict=True)
    ]
    if kind is FunctionKind.COST:
        return matches_by_result
    return [mark_negative_factors(matches, MistakeId.WRONG_SIGN) for matches in matches_by_result]


def _identify_step_factors(
    quantity: Quantity,
    factors: dict[MistakeSet, FloatArray],
    example_counts: list[int],
    learning_rates: FloatArray,
) -> Matches:
    """Return a step's matches, with each of `factors` replaced by the mistake that explains it.

    A factor includes the case's learning rate, unless the step has the mistake `missing-rate`.
    """
    relative_factors = {mistakes: values / learning_rates for mistakes, values in factors.items()}
    matches = identify_factors(quantity, relative_factors, example_counts)
    missing_rate = MISTAKES_BY_ID[MistakeId.MISSING_RATE]
    for mistakes, factor in identify_factors(quantity, factors, example_counts).items():
        matches[missing_rate, *mistakes] = factor
    return matches


def _distinguish_nested_loops(
    function: object, mistake_sets: tuple[MistakeSet, ...]
) -> tuple[MistakeSet, ...]:
    """Return `mistake_sets`, with `nested-loops` for `broadcast` if `function` has two loops.

    The two mistakes give the same values, so only the code can tell them apart. A function that
    reshapes an array keeps `broadcast`.
    """
    code = getattr(function, "__code__", None)
    codes = list(walk_code_objects(code)) if code else []
    instructions = [instruction for code in codes for instruction in dis.get_instructions(code)]
    loop_count = sum(instruction.opname == "FOR_ITER" for instruction in instructions)
    is_reshaping = any(name in ("reshape", "newaxis") for code in codes for name in code.co_names)
    if loop_count < 2 or is_reshaping:
        return mistake_sets

    replacements = {MISTAKES_BY_ID[MistakeId.BROADCAST]: MISTAKES_BY_ID[MistakeId.NESTED_LOOPS]}
    return tuple(
        tuple(replacements.get(mistake, mistake) for mistake in mistakes)
        for mistakes in mistake_sets
    )


def _classify_unmatched_results(convention: CallingConvention, results: FloatArray) -> Finding:
    """Return what can still be said of `results` that match no formula of the catalog."""
    expected = convention.compute_expected()
    mistake_id = None
    if convention.kind is FunctionKind.STEP:
        mistake_id = _classify_unmatched_step(convention, results)
    elif convention.kind is FunctionKind.GRADIENT:
        is_correct = compare_results(results, expected)
        if is_correct[..., 0].all():
            mistake_id = MistakeId.WRONG_DJ_DB
        elif is_correct[..., 1].all():
            mistake_id = MistakeId.WRONG_DJ_DW
    if mistake_id:
        return Finding(MISTAKES_BY_ID[mistake_id])
    notes = (_describe_pattern(results, expected),)
    return Finding(MISTAKES_BY_ID[MistakeId.UNKNOWN], detail=_UNKNOWN_STATEMENT, notes=notes)


def _classify_unmatched_step(
    convention: CallingConvention, results: FloatArray
) -> MistakeId | None:
    """Return the id for a step that matches no formula, or None if its results support no id."""
    if convention.has_role(Role.LEARNING_RATE) and _has_fixed_rate(convention, results):
        return MistakeId.FIXED_RATE
    if _is_stochastic(convention, results):
        return MistakeId.STOCHASTIC
    if _is_proportional_to_rate(convention, results):
        return MistakeId.WRONG_GRADIENT
    return None


def _has_fixed_rate(convention: CallingConvention, results: FloatArray) -> bool:
    """Return whether every step is the same multiple of the gradient, whatever the case's rate."""
    decrements = TEST_PARAMETERS - results
    gradients = np.array(
        [case.compute_expected(FunctionKind.GRADIENT) for case in convention.cases]
    )
    first_rate = decrements.flat[0] / gradients.flat[0]
    return bool(compare_results(decrements, first_rate * gradients).all())


def _is_stochastic(convention: CallingConvention, results: FloatArray) -> bool:
    """Return whether `results` are those of one epoch of updates after every example."""
    for factor, divides_by_m in product((1, 2), (False, True)):
        epochs = [_run_stochastic_epoch(case, factor, divides_by_m) for case in convention.cases]
        if compare_results(results, np.array(epochs)).all():
            return True
    return False


def _run_stochastic_epoch(case: Case, factor: int, divides_by_m: bool) -> FloatArray:
    """Return (w, b) after one epoch from each of `TEST_PARAMETERS`. `factor` is 2 for the MSE."""
    learning_rate = factor * case.learning_rate / (len(case.x) if divides_by_m else 1)
    w, b = TEST_PARAMETERS.T
    for x, y in zip(case.x, case.y, strict=True):
        error = w * x + b - y
        w, b = w - learning_rate * error * x, b - learning_rate * error
    return np.column_stack([w, b])


def _is_proportional_to_rate(convention: CallingConvention, results: FloatArray) -> bool:
    """Return whether the step moves both w and b, and twice as far at twice the learning rate."""
    doubled_cases = [
        replace(case, learning_rate=2 * case.learning_rate) for case in convention.cases
    ]
    try:
        doubled_results = collect_results(replace(convention, cases=doubled_cases))
    except CallError:
        return False
    decrements = TEST_PARAMETERS - results
    moves_both = bool(decrements.any(axis=(0, 1)).all())
    doubled_decrements = TEST_PARAMETERS - doubled_results
    return moves_both and np.allclose(doubled_decrements, 2 * decrements, atol=_LINEARITY_TOLERANCE)


def _describe_pattern(results: FloatArray, expected: FloatArray) -> str:
    """Return advice for results that match no known mistake, from only what the numbers show."""
    if not np.isfinite(results).all():
        return "Look for a division by zero, or for the root or logarithm of a negative number."
    if (results == results[0, 0]).all():
        return (
            "It returns the same result for every input. "
            "Check that the result is calculated from the arguments."
        )
    ratio = float(results.flat[0] / expected.flat[0])
    if compare_results(results, ratio * expected).all():
        return (
            f"Its result is always {ratio:.6g} times the right answer. Check the constant factors."
        )
    return "Work through this example by hand. Then print each value in your function, and compare."
