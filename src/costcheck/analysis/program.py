"""Execute a learner's program once, as it is or with a patch, and return a report on it."""

import sys
from collections.abc import Callable, Mapping
from contextlib import ExitStack
from dataclasses import dataclass, replace
from functools import partial

from costcheck.analysis.findings import collect_evidence
from costcheck.analysis.functions import FunctionChecker, FunctionReport, examine_in_sandbox
from costcheck.analysis.loops import LoopAnalysis, LoopHint, Trace, analyze_loop
from costcheck.analysis.report import ProgramReport
from costcheck.analysis.verdict import decide_verdict
from costcheck.function_checks import Examination, FunctionKind, build_verdict
from costcheck.instrumentation import LoopSample, StateSnapshot
from costcheck.results import Diagnosis, SourceLocation, Verdict
from costcheck.sandbox import Sandbox, UnsupportedOperation, execute_program, patch_attribute
from costcheck.source import SourceFile

type Sources = Mapping[str, SourceFile]


@dataclass(frozen=True)
class Focus:
    """Limits an execution to what shows whether a patch has removed one mistake.

    The program is stopped as soon as a descent, or the outermost of `loops`, has been analyzed.

    Attributes:
        loops: The loop in question, and those around it.
        ignored_loops: The loops that are known to be something else.
        hint: What is known of the loop from before the patch.
        function_names: The only functions to check.
    """

    loops: frozenset[SourceLocation]
    ignored_loops: frozenset[SourceLocation]
    hint: LoopHint
    function_names: frozenset[str]


class ProgramAnalyzer:
    """Analyzes the program of `sandbox` any number of times.

    Args:
        sandbox: The program, and what its executions share.
        describe: Turns a report into the result of a program's own call of `diagnose`.
    """

    def __init__(
        self, sandbox: Sandbox[LoopAnalysis], describe: Callable[[ProgramReport], Diagnosis]
    ) -> None:
        self._sandbox = sandbox
        self._describe = describe

    def analyze(
        self,
        seconds: float,
        sources: Sources | None = None,
        focus: Focus | None = None,
        patched_loop: SourceLocation | None = None,
    ) -> ProgramReport:
        """Execute the program, and return the report on it.

        Args:
            seconds: The CPU time that the program may use.
            sources: Patched files to run in place of the program's own.
            focus: Makes this a quick and partial analysis.
            patched_loop: The loop that `sources` is meant to fix. The verdict is about its run.
        """
        sandbox = self._sandbox
        callback = partial(self._analyze_focused_loop, focus) if focus else analyze_loop
        ignored_loops = focus.ignored_loops if focus else ()
        with ExitStack() as cleanup:
            calls = _CheckerCalls(cleanup, sandbox, self._describe)
            execution = cleanup.enter_context(
                execute_program(sandbox, callback, seconds, sources, ignored_loops)
            )
            if calls.diagnosed_traces is not None:
                execution = replace(execution, traces=calls.diagnosed_traces)
            names = focus.function_names if focus else None
            checker = FunctionChecker(execution, sandbox, names)
            evidence = collect_evidence(execution, checker, calls.summarize_checks(), patched_loop)
            return decide_verdict(evidence)

    def _analyze_focused_loop(
        self, focus: Focus, sample: LoopSample[LoopAnalysis]
    ) -> LoopAnalysis | None:
        """Return the analysis of `sample`, and stop the program if it is the loop of `focus`."""
        analysis = analyze_loop(sample, focus.hint)
        is_last = analysis is None or not sample.trace.enclosing_loops
        # The cost of a stochastic descent is judged with its loop over epochs, which comes later.
        awaits_cost = analysis and analysis.is_stochastic and any(focus.function_names)
        is_descent = analysis and analysis.rule and not awaits_cost
        if (is_last and sample.trace.location in focus.loops) or (focus.loops and is_descent):
            self._sandbox.monitor.is_stop_requested = True
        return analysis


class _CheckerCalls:
    """Answers and records a script's calls of the checks and `diagnose`, until `cleanup` closes.

    Attributes:
        diagnosed_traces: The traces inside its calls of `diagnose`, or None if it made none.
            Those are then the runs to judge.
    """

    def __init__(
        self,
        cleanup: ExitStack,
        sandbox: Sandbox[LoopAnalysis],
        describe: Callable[[ProgramReport], Diagnosis],
    ) -> None:
        self._sandbox = sandbox
        self._describe = describe
        self._examinations: dict[str, Examination] = {}
        self.diagnosed_traces: list[Trace] | None = None
        if sandbox.program.owns_process:
            package = sys.modules["costcheck"]
            patch_attribute(cleanup, package, "diagnose", self._run_diagnosis)
            for kind in FunctionKind:
                name = f"check_{kind.value}"
                patch_attribute(
                    cleanup, package, name, partial(self._run_check, getattr(package, name), kind)
                )

    def summarize_checks(self) -> FunctionReport:
        """Return the result of the last check of each function."""
        findings = []
        correct = {}
        for name, examination in self._examinations.items():
            findings += [replace(finding, symbol=name) for finding in examination.findings]
            if not examination.findings:
                correct[name] = examination.kind
        return FunctionReport(findings, correct)

    def _run_check(
        self, real_check: Callable[[object], Verdict], kind: FunctionKind, f: Callable[..., object]
    ) -> Verdict:
        """Return the verdict on `f` as a `kind`, and record it. This replaces `real_check`."""
        if not callable(f):
            return real_check(f)  # It raises the usual error.
        examination = examine_in_sandbox(self._sandbox, f, kind, self._sandbox.monitor.seconds)
        self._examinations[getattr(f, "__name__", "f")] = examination
        return build_verdict(examination)

    def _run_diagnosis(self, code: object, *, seconds: float = 0) -> Diagnosis:
        """Return the diagnosis of the function `code`, and record its traces.

        This replaces `diagnose`, and ignores `seconds`: the script's own time limit applies.
        """
        if not callable(code):
            raise UnsupportedOperation("the program calls diagnose on another file or text")
        sandbox, monitor = self._sandbox, self._sandbox.monitor
        first_trace_index = len(monitor.traces)
        restore_state = StateSnapshot(code).save_current_state()
        try:
            code()
        finally:
            restore_state()
            traces = monitor.traces[first_trace_index:]
            self.diagnosed_traces = [*(self.diagnosed_traces or []), *traces]
        execution = replace(sandbox.get_current_result(), traces=traces)
        with monitor.replay(monitor.seconds):
            checker = FunctionChecker(execution, sandbox, names=())
            return self._describe(
                decide_verdict(collect_evidence(execution, checker, FunctionReport()))
            )
