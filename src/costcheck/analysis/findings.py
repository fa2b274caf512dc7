"""Collect the mistakes that one execution of a learner's program shows, as `Evidence`.

A `Finding` is one mistake in one part of the code: the update of a gradient descent loop, a cost, a
run's settings, a function, or the program as a whole. Its `symbol` is the name of the faulty
function or variable, if there is one. A trace records one loop, and a run is a trace that is
gradient descent. The verdict run is the one run that the verdict is about.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from costcheck.analysis.convergence import (
    ConvergenceAnalysis,
    ConvergenceStatus,
    analyze_convergence,
    select_nearest_runs,
)
from costcheck.analysis.functions import FunctionChecker, FunctionReport
from costcheck.analysis.loops import Trace
from costcheck.analysis.report import Evidence, Execution
from costcheck.function_checks import describe_exception, get_exception_hint
from costcheck.instrumentation import EndlessLoop
from costcheck.mistakes import MISTAKES_BY_ID, MistakeId, MistakeSet, has_only_valid_variants
from costcheck.naming import Role, guess_role, is_other_metric_name
from costcheck.results import Finding, FindingScope, SourceLocation, build_findings
from costcheck.user_code import list_user_frames


def collect_evidence(
    execution: Execution,
    checker: FunctionChecker,
    explicit_check_report: FunctionReport,
    patched_loop: SourceLocation | None = None,
) -> Evidence:
    """Return the evidence of `execution`, with every mistake that it shows.

    Args:
        execution: An execution whose sandbox is still active, so that its functions can be called.
        checker: Checks its functions.
        explicit_check_report: The results of the checks that the program itself called.
        patched_loop: The loop that a patch is meant to fix, or None for the original program.
    """
    all_runs = analyze_convergence(execution.traces)
    runs = _filter_updating_runs(all_runs)
    non_updating_loops = [run.trace for run in all_runs if run not in runs]
    verdict_run = _select_verdict_run(runs, patched_loop) if runs else None
    findings = _find_update_mistakes(runs)
    function_report = checker.check_costs() if runs else FunctionReport()
    correct_costs: dict[str, MistakeSet] = {}
    if verdict_run:
        # A cost for each epoch is measured only in the loop's first run.
        same_loop_runs = (run for run in runs if run.trace.location == verdict_run.trace.location)
        cost_run = next((run for run in same_loop_runs if run.analysis.costs), verdict_run)
        correct_costs = _get_valid_cost_variants(cost_run)
        has_correct_cost = bool(correct_costs or function_report.correct)
        candidates = function_report.findings + list(_find_cost_mistakes(cost_run))
        # A cost that has the update's mistake most likely shares the faulty line.
        update_ids = {finding.mistake.id for finding in findings}
        candidates = [finding for finding in candidates if finding.mistake.id not in update_ids]
        findings += _select_cost_mistakes(candidates, has_correct_cost)
        findings += _find_run_mistakes(execution, verdict_run)
    findings += explicit_check_report.findings
    findings += _find_program_mistakes(execution, verdict_run, bool(explicit_check_report.findings))
    if not runs and not findings:
        function_report = checker.check_all()
        findings = function_report.findings

    faulty_names = {finding.symbol for finding in findings}
    correct = {**function_report.correct, **explicit_check_report.correct}
    correct = {name: kind for name, kind in correct.items() if name not in faulty_names}
    return Evidence(
        execution=execution,
        runs=runs,
        verdict_run=verdict_run,
        unexplained_loops=_list_unexplained_loops(execution.traces) + non_updating_loops,
        correct_costs=correct_costs,
        functions=replace(function_report, correct=correct),
        findings=findings,
    )


def _filter_updating_runs(runs: list[ConvergenceAnalysis]) -> list[ConvergenceAnalysis]:
    """Return the `runs` that update w or b, or all of them if none does.

    Beside a real descent, a loop that only computes the gradient may be there to time it.
    """
    updating_runs = []
    for run in runs:
        is_unchanged_by_parameter = run.rule.list_mistaken(MistakeId.NO_UPDATE)
        if not all(is_unchanged_by_parameter):
            updating_runs.append(run)
    return updating_runs if updating_runs else runs


def _select_verdict_run(
    runs: list[ConvergenceAnalysis], patched_loop: SourceLocation | None
) -> ConvergenceAnalysis:
    """Return the first run with a wrong update, or else the worst of each data set's best runs.

    A sweep of learning rates is no mistake, so on one data set only the best run counts. With a
    `patched_loop`, only its runs count, since another loop's result says nothing about the patch.
    """
    for run in runs:
        if not run.rule.is_correct:
            return run
    if patched_loop:
        runs = select_nearest_runs(runs, patched_loop)
    best_runs: dict[bytes, ConvergenceAnalysis] = {}
    for run in sorted(reversed(runs), key=_get_run_sort_key):  # Ties go to the later run.
        best_runs.setdefault(run.data_key, run)
    return max(best_runs.values(), key=lambda run: run.status)


def _get_run_sort_key(run: ConvergenceAnalysis) -> tuple[ConvergenceStatus, float]:
    """Return a sort key: the run's status and, among `NOT_CONVERGED` runs, its final cost."""
    if run.status is ConvergenceStatus.NOT_CONVERGED:
        return run.status, float(run.quadratic.evaluate(*run.path[-1]))
    return run.status, 0


def _find_update_mistakes(runs: list[ConvergenceAnalysis]) -> list[Finding]:
    """Return the mistakes in the update of each loop, from the first of its runs that has any."""
    findings_by_loop: dict[SourceLocation, list[Finding]] = {}
    for run in (run for run in runs if not run.rule.is_correct):
        loop = run.trace.location
        findings = [replace(finding, loop=loop) for finding in build_findings(run.rule.mistakes)]
        findings_by_loop.setdefault(loop, findings)
    return [finding for findings in findings_by_loop.values() for finding in findings]


def _find_run_mistakes(execution: Execution, run: ConvergenceAnalysis) -> list[Finding]:
    """Return a `rate-too-high` or `not-converged` finding for `run`, or an empty list.

    The list is empty if the run converged, if its update is wrong, or if skipped code may be the
    cause.
    """
    if not run.rule.is_correct or run.has_converged or not execution.has_reliable_data:
        return []
    if run.status >= ConvergenceStatus.OSCILLATING and not run.rule.has_momentum:
        mistake_id = MistakeId.RATE_TOO_HIGH
    elif run.trace.error or execution.error or execution.relevant_skips:
        return []  # The training was interrupted, or more of it may have followed.
    else:
        mistake_id = MistakeId.NOT_CONVERGED
    return [Finding(MISTAKES_BY_ID[mistake_id], FindingScope.RUN, loop=run.trace.location)]


def _get_valid_cost_variants(run: ConvergenceAnalysis) -> dict[str, MistakeSet]:
    """Map each variable of `run` that holds a valid cost to its variants of J, such as the MSE."""
    return {
        name: mistakes
        for name, mistakes in run.analysis.costs.items()
        if has_only_valid_variants(mistakes) and not is_other_metric_name(name)
    }


def _find_cost_mistakes(run: ConvergenceAnalysis) -> Iterator[Finding]:
    """Yield a finding for each mistake in each variable of the loop that matches a wrong cost.

    Two mistakes together can match a value that was never meant as a cost. So they count only if
    the variable is named as a cost, and neither formula has another use.
    """
    for name, mistakes in run.analysis.costs.items():
        wrong = [mistake for mistake in mistakes if not mistake.is_valid_variant]
        has_cost_name = guess_role(name) is Role.COST
        has_other_uses = any(mistake.has_other_uses for mistake in wrong)
        is_unambiguous = len(wrong) <= 1 or (has_cost_name and not has_other_uses)
        if is_unambiguous and not is_other_metric_name(name):
            loop = run.trace.location
            yield from (Finding(mistake, FindingScope.COST, name, loop=loop) for mistake in wrong)


def _select_cost_mistakes(candidates: list[Finding], has_correct_cost: bool) -> list[Finding]:
    """Return one finding for each mistake, without those that may be some other measurement."""
    findings: dict[MistakeId, Finding] = {}
    for finding in candidates:
        mistake = finding.mistake
        may_be_deliberate = mistake.has_other_uses or mistake.id is MistakeId.STALE_COST
        is_primary_cost = guess_role(finding.symbol) is Role.COST and not has_correct_cost
        if is_primary_cost or not may_be_deliberate:
            findings.setdefault(mistake.id, finding)
    return list(findings.values())


def _find_program_mistakes(
    execution: Execution, run: ConvergenceAnalysis | None, has_failed_check: bool
) -> list[Finding]:
    """Return the finding for an exception, an endless loop or bad data, or an empty list.

    `run` is the verdict run, if any. `has_failed_check` is whether the program called a check, such
    as `check_cost`, that failed.
    """
    error = execution.error
    if run is None and (finding := _find_missing_value(execution) or _find_broadcast(execution)):
        return [finding]
    if isinstance(error, EndlessLoop):
        mistake = MISTAKES_BY_ID[MistakeId.NEVER_ENDS]
        return [Finding(mistake, FindingScope.PROGRAM, location=error.location)]
    # An overflow, or a failed `assert check_cost(f)`, only repeats a mistake that is reported.
    has_overflowed = run is not None and run.has_overflowed
    is_failed_check = isinstance(error, AssertionError) and has_failed_check
    if error is None or execution.has_timed_out or has_overflowed or is_failed_check:
        return []
    hint = get_exception_hint(error)
    finding = Finding(
        MISTAKES_BY_ID[MistakeId.RAISED],
        FindingScope.PROGRAM,
        location=execution.error_stack[-1] if execution.error_stack else None,
        detail=describe_exception(error),
        notes=(hint,) if hint else (),
    )
    return [finding]


def _find_missing_value(execution: Execution) -> Finding | None:
    """Return a finding if a loop gives nan or fails on None, and reads a column that has nan."""
    if any(skip.may_change_data for skip in execution.skips):  # It may have dropped that row.
        return None
    for trace in execution.traces:
        has_failed_on_none = isinstance(trace.error, TypeError) and "NoneType" in str(trace.error)
        if not (trace.analysis and (trace.analysis.gives_nan or has_failed_on_none)):
            continue
        for column in trace.analysis.columns:
            is_missing = np.isnan(column.values)
            if is_missing.any():
                index = is_missing.argmax()
                note = f"In `{column.names[0]}`, the value at index {index} is missing."
                mistake = MISTAKES_BY_ID[MistakeId.MISSING_VALUE]
                return Finding(mistake, FindingScope.PROGRAM, notes=(note,))
    return None


def _find_broadcast(execution: Execution) -> Finding | None:
    """Return a finding if a loop with (m, 1) and (m,) arrays ran out of memory on an (m, m) one."""
    error = execution.memory_error
    shape = tuple(getattr(error, "shape", ()))  # NumPy's MemoryError says what it was asked for.
    if error is None or len(shape) != 2 or shape[0] != shape[1]:
        return None
    frames = list_user_frames(error)
    values = (value for frame, _ in frames for value in frame.f_locals.values())
    shapes = {value.shape for value in values if isinstance(value, np.ndarray)}
    loop = next((trace.location for trace in execution.traces if trace.error is error), None)
    if loop is None or not {(shape[0], 1), (shape[0],)} <= shapes:
        return None
    return Finding(MISTAKES_BY_ID[MistakeId.BROADCAST], loop=loop)


def _list_unexplained_loops(traces: Sequence[Trace]) -> list[Trace]:
    """Return the traces that may be gradient descent but match no update rule, outermost first.

    Such a loop carries state between iterations or produces nan, and reads a column of data or
    trains a model other than a line. At equal depth, the longest comes first.
    """
    loops = []
    for trace in traces:
        analysis = trace.analysis
        if analysis is None or analysis.rule:
            continue
        is_recurrence = analysis.has_feedback or analysis.gives_nan
        if is_recurrence and (analysis.columns or analysis.has_other_model):
            loops.append(trace)
    return sorted(loops, key=lambda trace: (len(trace.enclosing_loops), -trace.iteration_count))
