"""Run a patched program, and accept the patch only if it changes no value that was right.

Throughout, `report` or `old` describes the learner's program without the patch, and `patched` or
`new` describes it with the patch. A run is one run of gradient descent, and its rule is the formula
that its steps follow. An effective rate is a parameter's step divided by its gradient. A finding's
`symbol` is the name of the faulty function or cost variable, or "" for a loop's update.
"""

from collections.abc import Sequence

import numpy as np

from costcheck.analysis import (
    ConvergenceAnalysis,
    ConvergenceStatus,
    Focus,
    LoopHint,
    ProgramAnalyzer,
    ProgramReport,
    Sources,
    UpdateRule,
)
from costcheck.analysis.convergence import select_nearest_runs
from costcheck.analysis.intermediate_values import IntermediateValue
from costcheck.mistakes import FLOAT32_TOLERANCE, MistakeId, is_close
from costcheck.repair.checked_edits import has_only_checked_edits
from costcheck.repair.targets import find_traces
from costcheck.results import Finding, FindingScope, SourceLocation

# A patch may loop for ever, so the quick execution gets this much beyond twice the program's time.
QUICK_RUN_EXTRA_SECONDS = 0.5


class PatchValidator:
    """Validates patches for `finding`, one of the findings of `report`.

    Args:
        analyzer: Runs the program.
        report: The report on the program without the patch.
        finding: What a patch must remove.
        has_negation: Whether the update negates a value. The error may then be meant as
            y - prediction, so neither prediction - y nor a sum of it is known to be right.
    """

    def __init__(
        self, analyzer: ProgramAnalyzer, report: ProgramReport, finding: Finding, has_negation: bool
    ) -> None:
        self._analyzer = analyzer
        self._report = report
        self._symbol = finding.symbol
        self._is_for_exception = finding.mistake.id is MistakeId.RAISED and not finding.symbol
        traces = find_traces(report, finding)
        self._loop = traces[-1].location if traces else finding.location
        self._run = _select_run([run for run in report.runs if run.trace.location == self._loop])
        self._correct_values = self._run.analysis.correct_values if self._run else frozenset()
        if has_negation and IntermediateValue.ERROR in self._correct_values:
            self._correct_values &= {IntermediateValue.PREDICTION}
        loops = frozenset(
            loop for trace in traces for loop in [trace.location, *trace.enclosing_loops]
        )
        ignored_loops = report.execution.loop_locations - loops
        hint = self._build_hint(finding)
        self._focus = Focus(loops, ignored_loops, hint, frozenset({finding.symbol}))

    def validate_patch(self, sources: Sources) -> ProgramReport | None:
        """Return the report on the patched `sources` if the patch is valid, or else None.

        A quick execution, which stops at the loop in question, rejects most patches. The whole
        program is run only with one that passes.
        """
        execution = self._report.execution
        seconds = QUICK_RUN_EXTRA_SECONDS + 2 * execution.cpu_seconds
        if not self._is_improvement(self._analyzer.analyze(seconds, sources, self._focus)):
            return None
        patched = self._analyzer.analyze(execution.time_limit, sources, patched_loop=self._loop)
        if not (self._is_improvement(patched) and _has_no_new_failure(self._report, patched)):
            return None
        if self._is_for_exception and not has_only_checked_edits(self._report, patched):
            return None
        run = _find_run(patched, self._loop)
        if self._symbol or not run or not run.rule.is_correct:
            return patched
        # A patch could be right in the first iterations alone.
        return (
            patched
            if run.is_standard_batch_descent or run.has_converged or run.rule.batch_size
            else None
        )

    def _build_hint(self, finding: Finding) -> LoopHint:
        """Return what the analysis of a patched loop may assume from the loop before the patch."""
        if not self._run:
            return LoopHint(include_mistakes=False, tolerance=FLOAT32_TOLERANCE)
        rule = self._run.rule
        # A patch may correct only w or only b, or one of several mistakes, and leave the rest.
        may_leave_mistake = len(_list_faults(rule)) > (0 if finding.symbol else 1)
        known_rule = None if finding.mistake.id is MistakeId.SWAPPED_DATA else rule
        return LoopHint(known_rule, may_leave_mistake, rule.tolerance)

    def _is_improvement(self, patched: ProgramReport) -> bool:
        """Return whether `patched` has lost a mistake, and has kept everything that was correct."""
        old_run, new_run = self._run, _find_run(patched, self._loop)
        if self._symbol:
            is_update_unchanged = not old_run or bool(
                new_run and _has_same_update(old_run, new_run)
            )
            return is_update_unchanged and _has_fewer_symbol_mistakes(
                self._report, patched, self._symbol
            )
        if not new_run:
            return False
        if old_run:
            is_better = _list_faults(new_run.rule) < _list_faults(old_run.rule)
            keeps_values = self._correct_values <= new_run.analysis.correct_values
            return is_better and keeps_values and _has_same_correct_steps(old_run, new_run)
        error = patched.execution.error
        if error and repr(error) == repr(self._report.execution.error):
            return False
        # With no rule to compare with, only a precise and correct rule with w and b is accepted.
        rule = new_run.rule
        is_standard_rule = (
            rule.is_correct and rule.has_intercept and rule.tolerance <= FLOAT32_TOLERANCE
        )
        is_new_run = len(patched.runs) > len(self._report.runs) or patched.execution.has_timed_out
        return is_standard_rule and is_new_run and _has_one_known_rate(new_run)


def validate_settings(report: ProgramReport, patched: ProgramReport) -> bool:
    """Return whether `patched` has made the verdict run of `report` converge, and no more."""
    old_run = report.verdict_run
    if not (old_run and _has_no_new_failure(report, patched)):
        return False
    has_new_mistake = _count_code_mistakes(patched) > _count_code_mistakes(report)
    return not has_new_mistake and any(
        run.has_converged and run.rule.is_correct
        for run in select_nearest_runs(patched.runs, old_run.trace.location)
        if run.rule.data.has_same_values(old_run.rule.data)
    )


def _has_no_new_failure(report: ProgramReport, patched: ProgramReport) -> bool:
    """Return whether `patched` has no new exception, skipped code or broken plot."""
    old, new = report.execution, patched.execution
    run = patched.verdict_run
    # A corrected update can reveal a learning rate that is too high, which is fixed afterwards.
    has_overflowed = (
        run is not None and run.status is ConvergenceStatus.DIVERGED and not new.has_timed_out
    )
    if new.error and repr(new.error) != repr(old.error) and not has_overflowed:
        return False
    if old.error:  # The code after the exception had not been run before.
        return not new.has_timed_out
    old_limitations = {skip.limitation for skip in old.skips}
    has_new_skip = any(skip.limitation not in old_limitations for skip in new.relevant_skips)
    return not has_new_skip and new.mismatched_plot_count <= old.mismatched_plot_count


def _has_same_correct_steps(old_run: ConvergenceAnalysis, new_run: ConvergenceAnalysis) -> bool:
    """Return whether the data, the kind of descent and each correct step are still the same."""
    old, new = old_run.rule, new_run.rule
    old_kind = (old.has_intercept, old.batch_size, old.has_momentum)
    if (new.has_intercept, new.batch_size, new.has_momentum) != old_kind:
        return False
    is_less_precise = new.tolerance > max(FLOAT32_TOLERANCE, old.tolerance)
    if is_less_precise or not new.data.has_same_values(old.data):
        return False
    was_correct = np.array([not mistakes for mistakes in old.mistakes])
    if not is_close(new.effective_rates[was_correct], old.effective_rates[was_correct]):
        return False
    # An edit that merely rescales a step must not be accepted as a second learning rate.
    old_rates = {rate.value for rate in old_run.analysis.learning_rates if rate}
    is_rescaled = not is_close(new.effective_rates, old.effective_rates)
    if new.is_correct and is_rescaled and len(old_rates) <= 1:
        return _has_one_known_rate(new_run)
    return True


def _has_one_known_rate(run: ConvergenceAnalysis) -> bool:
    """Return whether w and b share a learning rate that is one of the loop's constants."""
    rates = run.rule.effective_rates
    return is_close(rates, rates[0]) and all(run.analysis.learning_rates)


def _has_same_update(old_run: ConvergenceAnalysis, new_run: ConvergenceAnalysis) -> bool:
    """Return whether both runs have the same data, rates and mistakes."""
    old, new = old_run.rule, new_run.rule
    is_same_step = np.allclose(new.effective_rates, old.effective_rates, atol=0, equal_nan=True)
    return is_same_step and new.mistakes == old.mistakes and new.data.has_same_values(old.data)


def _has_fewer_symbol_mistakes(old: ProgramReport, new: ProgramReport, symbol: str) -> bool:
    """Return whether the function or cost `symbol` was judged again, and has lost a mistake."""
    old_faults, new_faults = _list_symbol_faults(old, symbol), _list_symbol_faults(new, symbol)
    is_correct = symbol in new.functions.correct or symbol in new.correct_costs
    return new_faults < old_faults and (is_correct or bool(new_faults))


def _list_symbol_faults(report: ProgramReport, symbol: str) -> set[tuple[FindingScope, MistakeId]]:
    """Return the scope and id of each mistake that `report` has for the function `symbol`."""
    findings = (finding for finding in report.findings if finding.symbol == symbol)
    return {fault for finding in findings for fault in _split_finding(finding)}


def _split_finding(finding: Finding) -> list[tuple[FindingScope, MistakeId]]:
    """Return the scope and id of `finding`: two pairs if it is about both w and b, or else one."""
    is_in_both = finding.scope is FindingScope.ALL
    scopes = [FindingScope.W, FindingScope.B] if is_in_both else [finding.scope]
    return [(scope, finding.mistake.id) for scope in scopes]


def _list_faults(rule: UpdateRule) -> set[tuple[int, MistakeId]]:
    """Return each mistake of `rule`, with the index of the parameter that has it."""
    return {
        (index, mistake.id) for index, mistakes in enumerate(rule.mistakes) for mistake in mistakes
    }


def _count_code_mistakes(report: ProgramReport) -> int:
    """Return how many findings of `report` are not about the learning rate or the step count."""
    return sum(finding.scope is not FindingScope.RUN for finding in report.findings)


def _find_run(report: ProgramReport, loop: SourceLocation | None) -> ConvergenceAnalysis | None:
    """Return a run of the loop at or near `loop`, or the verdict run if `loop` is None."""
    if loop is None:
        return report.verdict_run
    return _select_run(select_nearest_runs(report.runs, loop))


def _select_run(runs: Sequence[ConvergenceAnalysis]) -> ConvergenceAnalysis | None:
    """Return the first of one loop's `runs` that has a mistake, or else the first."""
    return min(runs, key=lambda run: run.rule.is_correct, default=None)
