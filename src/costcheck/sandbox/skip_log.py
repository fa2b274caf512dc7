"""Attribute each failure to the checker's limits or to the program, and log the skipped code.

A `Limitation` is something that the sandbox cannot provide, such as keyboard input or a missing
module. It is never reported as the learner's mistake.
"""

import ast
import re
from collections.abc import Callable, Mapping, Sized
from pathlib import PureWindowsPath
from types import FrameType

import numpy as np

from costcheck.instrumentation import ExecutionTimeout, LoopClassification, LoopMonitor
from costcheck.references import ATOMIC_TYPES
from costcheck.results import SourceLocation
from costcheck.sandbox.completeness import UnfinishedCode
from costcheck.sandbox.guard import DeniedOperation
from costcheck.sandbox.limitations import (
    COMMAND_LINE,
    MEMORY,
    PLOT_RESULT,
    PYTHON_2,
    Limitation,
    SkippedCode,
    UnsupportedOperation,
)
from costcheck.sandbox.stubs import Stub
from costcheck.source import SyntaxTree
from costcheck.source.syntax_tree import get_identifier, walk_expressions
from costcheck.user_code import list_user_frames

# A program that has met this many limitations is catching them in a loop, and will never end.
MAX_RAISE_COUNT = 1000
_PYTHON_2_MESSAGE = re.compile(r"Missing parentheses in call to|name '(xrange|raw_input)' is not")

type Stack = list[SourceLocation]


class SkipLog[Analysis: LoopClassification]:
    """The `LimitationListener` of one execution.

    Args:
        monitor: The execution's monitor.
        get_trees: Returns the syntax trees of the files that are loaded so far, by path.
        main_path: The file whose top-level statements run even after one of them has failed.

    Attributes:
        skips: The skipped code, in order, with one entry for each line and limitation.
        missing_imports: The imports that gave a stub, which is harmless until it is used.
        plot_call_count: How many plotting calls were skipped.
        mismatched_plot_count: How many of them gave an x and a y of different lengths.
    """

    def __init__(
        self,
        monitor: LoopMonitor[Analysis],
        get_trees: Callable[[], Mapping[str, SyntaxTree]],
        main_path: str,
    ) -> None:
        self._monitor = monitor
        self._get_trees = get_trees
        self._main_path = main_path
        self._raise_count = 0
        self._pending_raises: dict[Limitation, tuple[Stack, int]] = {}
        self.skips: list[SkippedCode] = []
        self.missing_imports: list[SkippedCode] = []
        self.plot_call_count = 0
        self.mismatched_plot_count = 0

    def record_raise(self, limitation: Limitation) -> None:
        """Remember where `limitation` was raised, in case the program catches it."""
        if self._monitor.is_replaying():
            return
        self._raise_count += 1
        if self._raise_count > MAX_RAISE_COUNT:
            self._monitor.clock.restart(0)
            raise ExecutionTimeout
        step_count = self._monitor.count_descent_steps()
        self._pending_raises.setdefault(limitation, (self._get_current_stack(), step_count))

    def record_missing_import(self, limitation: Limitation) -> None:
        """Log that the running import gave a stub, because of `limitation`."""
        if stack := self._get_current_stack():
            location = stack[-1]
            self.missing_imports.append(
                SkippedCode(
                    limitation,
                    location,
                    previous_step_count=0,
                    may_train=False,
                    may_change_data=False,
                )
            )

    def record_stub_call(self, limitation: Limitation, arguments: tuple[object, ...]) -> None:
        """Log a call that did nothing. The real function might have changed a mutable argument."""
        if self._monitor.is_replaying():
            return
        if limitation is PLOT_RESULT:
            self.plot_call_count += 1
            self.mismatched_plot_count += _has_length_mismatch(arguments)
        elif stack := self._get_current_stack():
            may_change_data = any(_is_mutable(argument) for argument in arguments)
            step_count = self._monitor.count_descent_steps()
            self._add_skip(
                SkippedCode(
                    limitation,
                    stack[-1],
                    step_count,
                    may_train=False,
                    may_change_data=may_change_data,
                )
            )

    def record_failure(self, error: BaseException) -> Limitation | None:
        """Log the code that `error` skipped and return its cause, or None for a mistake."""
        limitation = self._attribute_error(error)
        stack = get_error_stack(error)
        if limitation and stack:
            self._pending_raises.pop(limitation, None)
            step_count = self._monitor.count_descent_steps()
            self._add_unfinished(limitation, stack, step_count, may_change_data=False)
        return limitation

    def record_caught_raises(self) -> None:
        """Log the limitations that the program caught, after which its values are unknown."""
        for limitation, (stack, step_count) in self._pending_raises.items():
            if stack:
                self._add_unfinished(limitation, stack, step_count, limitation is not PLOT_RESULT)
        self._pending_raises.clear()

    def _attribute_error(self, error: BaseException) -> Limitation | None:
        """Return the limitation that caused `error`, or None if it is the program's own mistake.

        This function keeps the checker's own limits from being blamed on the learner.
        """
        if limitation := _identify_limitation(error):
            return limitation
        frames = list_user_frames(error)
        if frames and not isinstance(error, NameError | SyntaxError):
            frame, line = frames[-1]
            if limitation := self._find_limitation_in_statement(frame, line):
                return limitation
        # Any failure can follow from a value that skipped code should have changed.
        return next((skip.limitation for skip in self.skips if skip.may_change_data), None)

    def _find_limitation_in_statement(self, frame: FrameType, line: int) -> Limitation | None:
        """Return the limitation of a stub, or of `sys.argv`, that the statement at `line` uses."""
        tree = self._get_trees().get(frame.f_code.co_filename)
        statement = tree.find_statement(line) if tree else None
        if statement is None:
            return None
        variables = frame.f_globals | dict(frame.f_locals)
        for node in walk_expressions(statement):
            if get_identifier(node) == "argv":
                return COMMAND_LINE
            value = variables.get(node.id) if isinstance(node, ast.Name) else None
            if isinstance(value, Stub):
                return value.__limitation__
        return None

    def _add_unfinished(
        self, limitation: Limitation, stack: Stack, step_count: int, may_change_data: bool
    ) -> None:
        """Log the code that an exception at `stack` skipped, after `step_count` descent steps."""
        code = UnfinishedCode(stack, self._get_trees(), self._main_path)
        may_change_data = may_change_data or code.may_mutate()
        self._add_skip(
            SkippedCode(limitation, stack[-1], step_count, code.may_train(), may_change_data)
        )

    def _add_skip(self, skip: SkippedCode) -> None:
        """Append `skip`, unless it repeats an earlier entry at a later step."""
        for earlier in self.skips:
            is_same_cause = (
                earlier.limitation == skip.limitation and earlier.location == skip.location
            )
            is_no_worse = earlier.may_train >= skip.may_train
            if is_same_cause and is_no_worse and earlier.may_change_data >= skip.may_change_data:
                return
        self.skips.append(skip)

    def _get_current_stack(self) -> Stack:
        """Return the learner's lines that are running, outermost first."""
        frames = self._monitor.list_program_frames()
        return [SourceLocation(frame.f_code.co_filename, frame.f_lineno) for frame in frames]


def get_error_stack(error: BaseException) -> Stack:
    """Return the learner's lines that led to `error`, outermost first."""
    frames = list_user_frames(error)
    stack = [SourceLocation(frame.f_code.co_filename, line) for frame, line in frames]
    if isinstance(error, SyntaxError) and error.filename and error.filename != "<string>":
        stack.append(SourceLocation(error.filename, error.lineno or 1))
    return stack


def _identify_limitation(error: BaseException) -> Limitation | None:
    """Return the limitation that the type of `error` implies, if any."""
    match error:
        case UnsupportedOperation(limitation=limitation) | DeniedOperation(limitation=limitation):
            return limitation
        case ModuleNotFoundError(name=str(name)) if "." not in name:
            return Limitation.from_missing_module(name)
        case FileNotFoundError():
            # NumPy gives no `filename`, only the message "data.txt not found."
            path = error.filename or str(error).removesuffix(" not found.")
            name = PureWindowsPath(str(path)).name  # It splits at both kinds of slash.
            return Limitation(
                f"the program needs `{name}`, which I did not find", missing_file=name
            )
        case OSError():  # The state of the files or the network is no mistake in the code.
            return Limitation(f"a file or network operation failed here ({error})")
        case MemoryError():
            return MEMORY
        case SystemExit() | EOFError():
            return COMMAND_LINE
        case SyntaxError() | NameError() if _PYTHON_2_MESSAGE.search(str(error)):
            return PYTHON_2
    return None


def _is_mutable(value: object) -> bool:
    """Return whether a function that receives `value` could change it."""
    return not (isinstance(value, (*ATOMIC_TYPES, tuple)) or callable(value))


def _has_length_mismatch(arguments: tuple[object, ...]) -> bool:
    """Return whether `arguments`, the x and y of a plot, are sequences of different lengths."""
    sequences: list[Sized] = [
        argument
        for argument in arguments
        if isinstance(argument, list | range)
        or (isinstance(argument, np.ndarray) and argument.ndim > 0)
    ]
    return len({len(sequence) for sequence in sequences}) > 1
