"""Run one check of an assignment on a student's code, in a new process, and return its mark.

A check is the lecturer's call of `check_cost`, `check_gradient`, `check_step` or `diagnose`.
"""

import sys
from collections.abc import Callable, Iterator
from functools import partial, wraps
from pathlib import Path
from typing import NamedTuple, NoReturn

from costcheck.analysis import LoopAnalysis, examine_in_sandbox
from costcheck.api import generate_diagnoses, run_job
from costcheck.function_checks import FunctionKind, build_verdict, describe_exception
from costcheck.instrumentation import ExecutionStopped
from costcheck.marking.assignment import Check
from costcheck.marking.data_comparison import has_used_other_data, load_assignment_columns
from costcheck.marking.marks import Mark, Status
from costcheck.mistakes import MistakeId
from costcheck.reporting import describe_timeout
from costcheck.sandbox import (
    ExecutionResult,
    Limitation,
    PlotStub,
    Sandbox,
    ScriptProgram,
    Stub,
    UnsupportedOperation,
    execute_program,
)
from costcheck.source import SourceFile
from costcheck.user_code import list_user_frames
from costscape import cost, descent

_CHECKED_NAME = "_checked_function"  # the variable to which the check's argument is assigned
# The package's own implementations, which a student's answer may not call.
_SOLUTIONS = ((cost, "compute_cost"), (cost, "compute_gradient"), (descent, "gradient_descent"))
_VERDICTS_WITHOUT_RUN = frozenset(
    {MistakeId.RAISED, MistakeId.NEVER_ENDS, MistakeId.MISSING_VALUE, MistakeId.UNKNOWN}
)
_SOLUTION_CALL = Limitation("the code calls a solution from the costscape package")


class CheckOptions(NamedTuple):
    """The CPU time for each check, and whether to search for a fix, which only feedback shows."""

    seconds: float
    include_fix: bool


def run_check(source: SourceFile, check: Check, options: CheckOptions) -> Mark:
    """Run `source`, then the lecturer's setup code, and then `check`. Return its mark."""
    result = run_job(partial(_generate_marks, source, check, options), options.seconds)
    return result if isinstance(result, Mark) else Mark.from_diagnosis(result)


def _generate_marks(
    source: SourceFile, check: Check, options: CheckOptions, temporary_directory: Path
) -> Iterator[Mark]:
    """Yield the mark for `check`, and then the same mark with a fix, if one is found."""
    _disable_solutions()
    # Plots are skipped, so `from costscape import *` need not wait for matplotlib.
    sys.modules["costscape.plots"] = PlotStub()  # type: ignore[assignment]
    directory = Path(source.path).parent
    statement = f"{_CHECKED_NAME} = {check.argument_code}"
    if check.kind is None:
        statement = f"from costcheck import diagnose\ndiagnose({check.argument_code})"
    suffix = f"\n{check.setup_code}\n{statement}\n"
    extended = SourceFile(source.path, source.original_text + suffix, source.python_text + suffix)
    create_program = partial(ScriptProgram, extended, directory, temporary_directory)
    if check.kind:
        sandbox = Sandbox[LoopAnalysis](create_program(), temporary_directory)
        yield _check_function(sandbox, check.kind, options.seconds)
        return

    load_columns = partial(
        load_assignment_columns, check, directory, temporary_directory, options.seconds
    )
    student_line_count = source.original_text.count("\n") + 1
    diagnoses = generate_diagnoses(create_program, directory, temporary_directory, options.seconds)
    for diagnosis in diagnoses:
        # With no run, any other verdict is about the program's functions, and not its training.
        if diagnosis.run is None and diagnosis.mistake not in _VERDICTS_WITHOUT_RUN:
            yield Mark.create_inconclusive(f"I found no run of gradient descent in `{check.name}`")
            return
        if diagnosis.ok and has_used_other_data(diagnosis, load_columns()):
            yield Mark.create_inconclusive(
                f"`{check.name}` does not train on the assignment's data"
            )
            return
        # A fix must not change the lecturer's lines, such as the number of steps.
        if all(change.file or change.line <= student_line_count for change in diagnosis.changes):
            yield Mark.from_diagnosis(diagnosis)
        if not options.include_fix:
            return


def _check_function(sandbox: Sandbox[LoopAnalysis], kind: FunctionKind, seconds: float) -> Mark:
    """Run the sandbox's program, and return the mark for its function `_CHECKED_NAME`."""
    with execute_program(sandbox, lambda _sample: None, seconds) as execution:
        function = execution.namespace.get(_CHECKED_NAME)
        if isinstance(function, Stub):
            return Mark.create_inconclusive(function.__limitation__.description)
        if not callable(function):
            return _describe_missing_function(execution)
        try:
            verdict = build_verdict(examine_in_sandbox(sandbox, function, kind, seconds))
        except ExecutionStopped:
            return Mark.create_inconclusive(describe_timeout(seconds))
        except UnsupportedOperation as error:
            is_direct_call = len(list_user_frames(error)) <= 1  # and not through another answer
            if error.limitation == _SOLUTION_CALL and is_direct_call:
                return Mark.create_not_attempted(_SOLUTION_CALL.description)
            return Mark.create_inconclusive(error.limitation.description)
    return Mark(Status.CORRECT if verdict.ok else Status.MISTAKE, verdict.message, verdict.mistakes)


def _describe_missing_function(execution: ExecutionResult[LoopAnalysis]) -> Mark:
    """Return the mark for an execution that ended without a function to check."""
    if execution.has_timed_out:
        return Mark.create_inconclusive(describe_timeout(execution.time_limit))
    if execution.error is None:
        causes = (skip.limitation.description for skip in execution.skips)
        return Mark.create_inconclusive(
            next(causes, "the program ended without defining the function")
        )
    message = f"Not yet: the program stopped with {describe_exception(execution.error)}."
    if execution.error_stack:
        path, line = execution.error_stack[-1]
        if source := execution.sources.get(path):
            message += f"\n  {source.get_line(line).strip()}"
    return Mark(Status.MISTAKE, message, (MistakeId.RAISED.value,))


def _disable_solutions() -> None:
    """Make the package's own solutions raise `UnsupportedOperation` in this process."""
    for module, name in _SOLUTIONS:
        replacement = _create_disabled_function(getattr(module, name))
        setattr(module, name, replacement)
        setattr(sys.modules["costscape"], name, replacement)


def _create_disabled_function(function: Callable[..., object]) -> Callable[..., NoReturn]:
    """Return a function that has the name and signature of `function`, but only raises."""

    @wraps(function)
    def reject_call(*_arguments: object, **_keywords: object) -> NoReturn:
        """Raise `UnsupportedOperation`, whatever the arguments."""
        raise UnsupportedOperation(_SOLUTION_CALL)

    return reject_call
