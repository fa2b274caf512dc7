"""Execute a learner's program in the sandbox, and record what happened and what was skipped.

A `LoopMonitor` observes the program's loops and limits its CPU time. A `Guard` keeps it from
changing anything outside a temporary directory.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from costcheck.instrumentation import (
    EndlessLoop,
    ExecutionStopped,
    LoopCallback,
    LoopClassification,
    LoopMonitor,
    LoopTrace,
)
from costcheck.results import SourceLocation
from costcheck.sandbox.guard import Guard
from costcheck.sandbox.imports import ImportStubber
from costcheck.sandbox.limitations import Limitation, SkippedCode, current_listener
from costcheck.sandbox.loader import SourceLoader
from costcheck.sandbox.patching import suppress_io
from costcheck.sandbox.programs import Namespace, Program
from costcheck.sandbox.skip_log import SkipLog, get_error_stack
from costcheck.source import SourceFile, SyntaxTree


@dataclass(frozen=True)
class ExecutionResult[Analysis: LoopClassification]:
    """What happened in one execution of a program.

    Attributes:
        main_path: The path of the main file, or "" for a function.
        sources: The files that were run, by path.
        trees: The syntax trees of those that parse.
        namespace: The program's global variables or, for a function, the functions that it reaches.
        traces: The traces of its loops.
        loop_locations: Every loop that ran.
        error: The first exception that is the program's own mistake, or that stopped it, if any.
        memory_error: The first MemoryError, whose size may show a mistake, if any.
        skips: The code that did not run because of the checker's limits.
        missing_imports: The imports that gave a stub, which is harmless until it is used.
        step_count: The steps that its descents took in all.
        plot_call_count: How many plotting calls were skipped.
        mismatched_plot_count: How many of them gave an x and a y of different lengths.
        time_limit: The CPU time that it was allowed, in seconds.
        cpu_seconds: The CPU time that it used.
    """

    main_path: str
    sources: Mapping[str, SourceFile]
    trees: list[SyntaxTree]
    namespace: Namespace
    traces: list[LoopTrace[Analysis]]
    loop_locations: frozenset[SourceLocation]
    error: BaseException | None
    memory_error: MemoryError | None
    skips: list[SkippedCode]
    missing_imports: list[SkippedCode]
    step_count: int
    plot_call_count: int
    mismatched_plot_count: int
    time_limit: float
    cpu_seconds: float

    @property
    def error_stack(self) -> list[SourceLocation]:
        """The learner's lines that led to `error`, outermost first."""
        return get_error_stack(self.error) if self.error else []

    @property
    def has_timed_out(self) -> bool:
        """Whether the checker stopped the program, other than for an endless loop."""
        return isinstance(self.error, ExecutionStopped) and not isinstance(self.error, EndlessLoop)

    @property
    def has_reliable_data(self) -> bool:
        """Whether no skipped code could have changed what a descent then used."""
        return not any(self._may_have_changed_data(skip) for skip in self.skips)

    @property
    def relevant_skips(self) -> list[SkippedCode]:
        """The skipped code that could affect the training."""
        return [skip for skip in self.skips if skip.may_train or self._may_have_changed_data(skip)]

    @property
    def likeliest_causes(self) -> list[SkippedCode]:
        """The skipped code that best explains why no verdict can be given."""
        return self.relevant_skips or self.skips or self.missing_imports

    @property
    def is_complete(self) -> bool:
        """Whether everything that could affect the training was run. "Correct" requires this."""
        return self.error is None and not self.relevant_skips

    def _may_have_changed_data(self, skip: SkippedCode) -> bool:
        """Return whether `skip` could have changed data that a later step of a descent used."""
        return skip.may_change_data and skip.previous_step_count < self.step_count


class Sandbox[Analysis: LoopClassification]:
    """What the executions of `program` share: its monitor, its compiled code and its guard.

    Args:
        program: The script or function.
        temporary_directory: The only directory in which it may change files.
    """

    def __init__(self, program: Program, temporary_directory: Path) -> None:
        self.program = program
        self.monitor = LoopMonitor[Analysis]()
        self.loader = SourceLoader(self.monitor)
        self.guard = Guard(temporary_directory, self._is_program_thread, self._may_download)
        self._execution_count = 0

    def get_current_result(self) -> ExecutionResult[Analysis]:
        """Return what has happened so far in the current execution."""
        monitor, runner = self.monitor, self.runner
        return ExecutionResult(
            main_path=self.program.main_path,
            sources=dict(self.loader.sources),
            trees=list(self.loader.get_trees().values()),
            namespace=self.namespace,
            traces=list(monitor.traces),
            loop_locations=frozenset({*monitor.ignored_loops, *monitor.last_descents}),
            error=runner.error,
            memory_error=runner.memory_error,
            skips=list(runner.skip_log.skips),
            missing_imports=list(runner.skip_log.missing_imports),
            step_count=monitor.count_descent_steps(),
            plot_call_count=runner.skip_log.plot_call_count,
            mismatched_plot_count=runner.skip_log.mismatched_plot_count,
            time_limit=monitor.seconds,
            cpu_seconds=monitor.seconds - monitor.clock.get_remaining_seconds(),
        )

    def begin_execution(self, cleanup: ExitStack, sources: Mapping[str, SourceFile]) -> None:
        """Prepare the program to run `sources`, and isolate it until `cleanup` is closed."""
        self._execution_count += 1
        self.loader.sources = dict(sources)
        skip_log = SkipLog(self.monitor, self.loader.get_trees, self.program.main_path)
        self.runner = _ActionExecutor(skip_log)
        self.namespace = self.program.prepare(cleanup, self.loader, self.guard.has_written)
        self.guard.has_written = False
        suppress_io(cleanup, self._is_program_thread)
        ImportStubber(cleanup, self.loader, self._is_program_thread)
        cleanup.enter_context(self.guard.activate())
        cleanup.callback(current_listener.reset, current_listener.set(skip_log))

    def _is_program_thread(self) -> bool:
        """Return whether the calling thread belongs to the checked program."""
        return self.program.owns_process or self.monitor.is_monitored_thread()

    def _may_download(self) -> bool:
        """Return whether this is the first execution. Replays and patches repeat no request."""
        return self._execution_count == 1 and not self.monitor.is_replaying()


@contextmanager
def execute_program[Analysis: LoopClassification](
    sandbox: Sandbox[Analysis],
    callback: LoopCallback[Analysis],
    seconds: float,
    sources: Mapping[str, SourceFile] | None = None,
    ignored_loops: Iterable[SourceLocation] = (),
) -> Iterator[ExecutionResult[Analysis]]:
    """Execute the sandbox's program, and yield the result while its functions can still be called.

    Args:
        sandbox: The program, and what its executions share.
        callback: Analyzes the first iterations of each loop.
        seconds: The CPU time that the program may use.
        sources: Patched files to run in place of the program's own, by path.
        ignored_loops: Loops that need no trace.
    """
    monitor = sandbox.monitor
    with ExitStack() as cleanup:
        sandbox.begin_execution(cleanup, sources or {})
        cleanup.callback(monitor.stop)
        monitor.start(callback, seconds, ignored_loops)
        sandbox.program.run(sandbox.namespace, sandbox.loader, sandbox.runner.run_action)
        if monitor.internal_error:
            raise monitor.internal_error
        with np.errstate(all="ignore"):  # The program may have changed this setting.
            yield sandbox.get_current_result()


class _ActionExecutor[Analysis: LoopClassification]:
    """Runs the parts of a program, and keeps the first exception that ends it."""

    def __init__(self, skip_log: SkipLog[Analysis]) -> None:
        self.skip_log = skip_log
        self.error: BaseException | None = None
        self.memory_error: MemoryError | None = None

    def run_action(self, action: Callable[[], object]) -> Limitation | bool:
        """Call `action`. Return True, the limitation that cut it short, or False if it failed."""
        try:
            action()
        except KeyboardInterrupt:
            raise
        except BaseException as error:
            return self._handle_error(error)
        finally:
            self.skip_log.record_caught_raises()
        return True

    def _handle_error(self, error: BaseException) -> Limitation | bool:
        """Record `error`. Return the limitation that caused it, or else False."""
        if isinstance(error, SystemExit) and not error.code:
            return False  # The program has ended, and successfully.
        if isinstance(error, MemoryError):
            self.memory_error = self.memory_error or error
        if not isinstance(error, ExecutionStopped):
            limitation = self.skip_log.record_failure(error)
            if limitation:
                return limitation
        self.error = self.error or error
        return False
