"""Receive the calls of an instrumented program, and record a trace of each of its loops.

The monitor saves a snapshot before each of a loop's first iterations, and then passes them to a
callback, which may replay them: run the loop's body again from a snapshot. If the callback finds a
gradient descent, the monitor records the slope w and the intercept b at every iteration. Otherwise
it ignores that loop from then on, so that the program runs at nearly its own speed.
"""

import sys
import traceback
from array import array
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from threading import get_ident
from time import monotonic
from types import CodeType, FrameType, FunctionType
from typing import Protocol

import numpy as np

from costcheck.instrumentation.clock import CpuClock, ExecutionStopped
from costcheck.instrumentation.snapshot import StateSnapshot, serialize_state
from costcheck.references import (
    NamedValues,
    Opaque,
    VariableReference,
    list_frame_values,
)
from costcheck.results import SourceLocation
from costcheck.user_code import is_user_file

SNAPSHOT_COUNT = 5  # enough to see that a stochastic loop changes its examples
MAX_TRACES_PER_LOOP = 25  # A loop runs several times when a program tries several learning rates.
MAX_RECORDED_STEPS = 2_000_000
# A `while` loop is tested for a repeated state at this iteration, and at each doubling of it.
FIRST_CYCLE_TEST_ITERATION = 4096
MAX_CYCLE_LENGTH = 4

type CalledFrames = dict[CodeType, FrameType]


class EndlessLoop(ExecutionStopped):
    """The loop at `location` returned to an earlier state, which proves that it never ends."""

    def __init__(self, location: SourceLocation) -> None:
        super().__init__(location)
        self.location = location


class LoopClassification(Protocol):
    """What the monitor needs from the result of its callback."""

    @property
    def parameters(self) -> Sequence[VariableReference]:
        """The variables to record at each iteration. Empty if the loop is not a descent."""

    @property
    def is_stochastic(self) -> bool:
        """Whether an iteration uses only some examples, so that a run of the loop is an epoch."""


@dataclass(eq=False)
class LoopTrace[Analysis: LoopClassification]:
    """One run of a loop or, inside a loop over epochs, several runs that continue each other.

    Attributes:
        location: The first line of the loop.
        enclosing_loops: The loops that were running when it started, outermost first.
        call_stack: The learner's functions that were running then.
        body: A function that runs one iteration.
        analysis: The result of the monitor's callback.
        parameters: The variables whose values `path` holds.
        path: The values of `parameters`, flattened, at the start and after each step or epoch.
        iteration_count: The iterations started, over all epochs.
        epoch_count: The runs of the loop.
        error: The exception that ended the loop early, if any.
    """

    location: SourceLocation
    enclosing_loops: list[SourceLocation]
    call_stack: list[CodeType]
    body: FunctionType
    analysis: Analysis | None = None
    parameters: list[VariableReference] = field(default_factory=list)
    path: "array[float]" = field(default_factory=lambda: array("d"))
    iteration_count: int = 0
    epoch_count: int = 1
    error: BaseException | None = None

    def record_parameters(self) -> None:
        """Append the current values of `parameters` to `path`."""
        self.path.extend([parameter.get_number() for parameter in self.parameters])


@dataclass(frozen=True)
class LoopSample[Analysis: LoopClassification]:
    """The first iterations of a loop, as they are passed to the monitor's callback.

    Attributes:
        trace: The loop's trace so far.
        snapshots: The state at the start of each of those iterations.
        target_names: The variables of a `for` statement's header.
        caller_values: The local variables of the running calls, when the loop started.
        inner_traces: The traces of the loops that ran inside those iterations.
        called_frames: The last frame of each function that a replay has called. It fills up as the
            callback replays the loop.
    """

    trace: LoopTrace[Analysis]
    snapshots: list[StateSnapshot]
    target_names: tuple[str, ...]
    caller_values: NamedValues
    inner_traces: list[LoopTrace[Analysis]]
    called_frames: CalledFrames


# It returns None for a loop that only repeats whole descents, such as a loop over epochs.
type LoopCallback[Analysis: LoopClassification] = Callable[[LoopSample[Analysis]], Analysis | None]


class LoopMonitor[Analysis: LoopClassification](Opaque):
    """The object that instrumented code calls. It acts only in the thread that called `start`.

    Attributes:
        clock: The limit on the program's CPU time.
        traces: The traces of the current execution, in the order in which they were analyzed.
        ignored_loops: The loops that need no further trace.
        called_frames: During a replay, the last frame of each function called. Otherwise None.
        is_stop_requested: A callback sets this to stop the program once its loop is recorded.
        internal_error: An exception of the checker's own code, which stopped the program.
    """

    def __init__(self) -> None:
        self.clock = CpuClock()
        self.start(lambda _sample: None, seconds=0)
        self.stop()

    def start(
        self,
        callback: LoopCallback[Analysis],
        seconds: float,
        ignored_loops: Iterable[SourceLocation] = (),
    ) -> None:
        """Begin an execution, and forget any earlier one.

        Args:
            callback: Analyzes the first iterations of each loop.
            seconds: The CPU time that the program may use.
            ignored_loops: Loops that are known from an earlier execution to need no trace. A patch
                may have made any loop endless since then, so every iteration checks the time.
        """
        self.callback = callback
        self.seconds = seconds
        self.clock.restart(seconds)
        self.traces: list[LoopTrace[Analysis]] = []
        self.ignored_loops = set(ignored_loops)
        self._checks_every_iteration = bool(self.ignored_loops)
        self.called_frames: CalledFrames | None = None
        self.is_stop_requested = False
        self.internal_error: Exception | None = None
        self.running_loops: list[LoopRun[Analysis]] = []
        self.last_descents: dict[SourceLocation, LoopTrace[Analysis]] = {}
        self._thread_id: int | None = get_ident()
        self._outer_frames = {frame for frame, _ in traceback.walk_stack(sys._getframe())}

    def stop(self) -> None:
        """End the execution. Instrumented code that outlives it then runs unobserved."""
        self._thread_id = None
        self._outer_frames = set()

    def is_monitored_thread(self) -> bool:
        """Return whether the calling thread is the one that called `start`."""
        return get_ident() == self._thread_id

    def is_replaying(self) -> bool:
        """Return whether the checker, and not the program, is running the program's code."""
        return self.called_frames is not None

    def list_program_frames(self) -> list[FrameType]:
        """Return the running frames of the learner's code, outermost first.

        The frames that led to `start`, which may be the learner's too, are not part of the program.
        """
        frames = []
        frame: FrameType | None = sys._getframe()
        while frame and frame not in self._outer_frames:
            if is_user_file(frame.f_code.co_filename):
                frames.append(frame)
            frame = frame.f_back
        return frames[::-1]

    def count_descent_steps(self) -> int:
        """Return how many steps all the descents of this execution have taken so far."""
        return sum(trace.iteration_count for trace in self.traces if trace.parameters)

    @contextmanager
    def replay(self, seconds: float) -> Iterator[CalledFrames]:
        """Run the block with `seconds` of its own, trace no loop, and yield the frames called."""
        previous_frames = self.called_frames
        self.called_frames = {}
        try:
            # The program may have told NumPy to raise, but the analysis computes with nan and inf.
            with self.clock.use_separate_limit(seconds), np.errstate(all="ignore"):
                yield self.called_frames
        finally:
            self.called_frames = previous_frames

    # The instrumented program calls the methods below.

    def check_time(self) -> bool:
        """Raise `ExecutionTimeout` if no time remains. Return True, for a comprehension's `if`."""
        if monotonic() > self.clock.next_check and self.is_monitored_thread():
            self.clock.check()
        return True

    start_iteration = check_time  # An ignored loop gets the monitor itself in place of a `LoopRun`.

    def finish(self) -> None:
        """Do nothing at the end of an ignored loop."""

    def record_call(self) -> None:
        """Check the time and, during a replay, keep the caller's frame."""
        if monotonic() > self.clock.next_check:
            self.check_time()
        if self.called_frames is not None and self.is_monitored_thread():
            frame = sys._getframe(1)
            self.called_frames[frame.f_code] = frame

    def enter_loop(
        self, path: str, line: int, body: FunctionType, target_names: tuple[str, ...] | None
    ) -> "LoopRun[Analysis] | LoopMonitor[Analysis] | None":
        """Return the object that the loop calls at each iteration, or None if it needs none.

        Args:
            path: The loop's file.
            line: The loop's line number.
            body: A function that runs one iteration.
            target_names: The variables of a `for` loop, or None for a `while` loop.
        """
        if not self.is_monitored_thread():
            return None
        self.check_time()
        if (path, line) in self.ignored_loops:
            # An inner `for` loop is the hot path, and the loop around it checks the time.
            is_inner_for_loop = target_names is not None and self.running_loops
            return None if is_inner_for_loop and not self._checks_every_iteration else self
        if self.is_replaying():
            return self
        return LoopRun(self, SourceLocation(path, line), body, target_names)


class LoopRun[Analysis: LoopClassification](Opaque):
    """One run of a loop that `monitor` does not ignore."""

    def __init__(
        self,
        monitor: LoopMonitor[Analysis],
        location: SourceLocation,
        body: FunctionType,
        target_names: tuple[str, ...] | None,
    ) -> None:
        self._monitor = monitor
        self._target_names = target_names
        self._iteration = 0
        self._first_inner_trace_index = len(monitor.traces)
        self._handled_error = sys.exception()  # The loop may be inside an `except` block.
        self._caller_values: NamedValues = []
        self._snapshots: list[StateSnapshot] = []
        self._cycle_test_iteration = FIRST_CYCLE_TEST_ITERATION if target_names is None else None
        self._cycle_start_state: bytes | None = None

        last_descent = monitor.last_descents.get(location)
        # The loops around a descent are ignored after its first run, so they are no longer listed.
        running_loops = [run.trace.location for run in monitor.running_loops]
        known_loops = last_descent.enclosing_loops if last_descent else []
        enclosing_loops = max(running_loops, known_loops, key=len)
        if enclosing_loops and last_descent and _resume_trace(last_descent, body):
            self.trace: LoopTrace[Analysis] = last_descent
            self._needs_analysis = False
        else:
            call_stack = [frame.f_code for frame in monitor.list_program_frames()]
            self.trace = LoopTrace(location, enclosing_loops, call_stack, body)
            self._needs_analysis = True
        monitor.running_loops.append(self)

    def start_iteration(self) -> None:
        """Check the time, take a snapshot or record w and b, and test for an endless loop."""
        if monotonic() > self._monitor.clock.next_check:
            self._monitor.check_time()
        if self._needs_analysis:
            has_all_snapshots = self._iteration == SNAPSHOT_COUNT
            self._run_guarded(self._analyze_snapshots if has_all_snapshots else self._save_snapshot)
        trace = self.trace
        if trace.parameters and trace.epoch_count == 1 and self._iteration < MAX_RECORDED_STEPS:
            trace.record_parameters()
        self._iteration += 1
        trace.iteration_count += 1
        if self._cycle_test_iteration and self._iteration >= self._cycle_test_iteration:
            self._test_for_cycle(self._iteration - self._cycle_test_iteration)

    def finish(self) -> None:
        """Record how the loop ended, and analyze it if it was too short to be analyzed before."""
        monitor = self._monitor
        if self not in monitor.running_loops or not monitor.is_monitored_thread():
            return
        error = sys.exception()
        is_new_error = error is not self._handled_error and not isinstance(error, GeneratorExit)
        self.trace.error = error if is_new_error else None
        try:
            if self._needs_analysis and self._snapshots:
                self._run_guarded(self._analyze_snapshots)
            self.trace.record_parameters()
        finally:
            monitor.running_loops.remove(self)

    def _run_guarded(self, action: Callable[[], None]) -> None:
        """Run `action`, so that its exceptions cannot be caught by or blamed on the program."""
        try:
            action()
        except Exception as error:
            self._monitor.internal_error = error
            self._monitor.clock.restart(0)
            raise ExecutionStopped from None

    def _save_snapshot(self) -> None:
        """Save the state at the start of this iteration."""
        with self._monitor.replay(self._monitor.seconds):
            if not self._snapshots:
                frames = self._monitor.list_program_frames()
                self._caller_values = list_frame_values(frames)
            self._snapshots.append(StateSnapshot(self.trace.body))

    def _analyze_snapshots(self) -> None:
        """Pass the snapshots to the callback, and decide how this loop is traced from now on."""
        monitor, trace, snapshots = self._monitor, self.trace, self._snapshots
        self._needs_analysis = False
        self._snapshots = []
        if monitor.is_stop_requested:
            return
        inner_traces = monitor.traces[self._first_inner_trace_index :]
        with monitor.replay(monitor.seconds) as frames, _preserve_state(snapshots):
            target_names = self._target_names or ()
            trace.analysis = monitor.callback(
                LoopSample(
                    trace, snapshots, target_names, self._caller_values, inner_traces, frames
                )
            )
            trace.parameters = list(trace.analysis.parameters) if trace.analysis else []
            for snapshot in snapshots:
                snapshot.restore()
                trace.record_parameters()

        if trace.parameters:
            del monitor.traces[self._first_inner_trace_index :]  # its sums over the examples
            monitor.last_descents[trace.location] = trace
        if trace.analysis:
            monitor.traces.append(trace)
        trace_count = sum(other.location == trace.location for other in monitor.traces)
        if not trace.parameters or trace_count >= MAX_TRACES_PER_LOOP:
            monitor.ignored_loops.add(trace.location)
        if monitor.is_stop_requested:
            monitor.clock.restart(0)

    def _test_for_cycle(self, offset: int) -> None:
        """Raise `EndlessLoop` if the state is the same as `offset` iterations ago."""
        state = serialize_state(self.trace.body)
        if offset == 0:
            self._cycle_start_state = state
        elif state is not None and state == self._cycle_start_state:
            self._monitor.clock.restart(0)  # in case the program catches the exception
            raise EndlessLoop(self.trace.location)
        if offset == MAX_CYCLE_LENGTH:
            self._cycle_test_iteration = 2 * self._iteration


@contextmanager
def _preserve_state(snapshots: list[StateSnapshot]) -> Iterator[None]:
    """After the block, return the variables of `snapshots` to their values from before it."""
    restorers = [snapshot.save_current_state() for snapshot in snapshots]
    try:
        yield
    finally:
        for restore in restorers:
            restore()


def _resume_trace[Analysis: LoopClassification](
    trace: LoopTrace[Analysis], body: FunctionType
) -> bool:
    """Start another epoch of `trace` if `body` starts where it ended, and return whether it does.

    The loop may be in a new call of its function, so that its variables are in new cells.
    """
    old_cell_ids = map(id, trace.body.__closure__ or ())
    new_cells = dict(zip(old_cell_ids, body.__closure__ or (), strict=True))
    parameters = [
        VariableReference(
            parameter.name, new_cells.get(id(parameter.root), parameter.root), parameter.keys
        )
        for parameter in trace.parameters
    ]
    parameter_count = len(parameters)
    start = array("d", [parameter.get_number() for parameter in parameters])
    if start.tobytes() != trace.path[-parameter_count:].tobytes():  # As bytes, nan equals nan.
        return False

    if trace.epoch_count == 1 and trace.analysis and trace.analysis.is_stochastic:
        del trace.path[parameter_count:-parameter_count]  # Keep one point for each epoch.
    trace.parameters = parameters
    trace.body = body
    trace.epoch_count += 1
    return True
