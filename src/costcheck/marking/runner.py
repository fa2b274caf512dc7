"""Mark submissions in a pool of worker processes."""

import multiprocessing
import os
import threading
import warnings
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial

from costcheck.api import diagnose
from costcheck.marking.answers import mark_answers
from costcheck.marking.assignment import Assignment
from costcheck.marking.jobs import CheckOptions
from costcheck.marking.marks import Mark, MarkedSubmission, Status, TableValue
from costcheck.marking.submissions import Submission
from costcheck.marking.written_answers import read_written_answers
from costcheck.results import Diagnosis
from costcheck.sandbox.process import SINGLE_THREAD_ENVIRONMENT, enable_forking
from costcheck.source import load_source, read_program

PROGRAM_CHECK_NAME = "The program"
# A worker must not import a submission from the working directory in place of a library.
WORKER_ENVIRONMENT = SINGLE_THREAD_ENVIRONMENT | {"PYTHONSAFEPATH": "1"}

_worker_interrupted = threading.Event()


def mark_submissions(
    submissions: Sequence[Submission], assignment: Assignment | None, options: CheckOptions
) -> Iterator[MarkedSubmission]:
    """Yield the result of each of `submissions`, in order, using every processor.

    Without an `assignment`, each is diagnosed as a whole program. This sets `WORKER_ENVIRONMENT` in
    this process, because a pool cannot give its workers an environment of their own.
    """
    os.environ.update(WORKER_ENVIRONMENT)
    mark_submission = partial(_diagnose_program, timeout_seconds=options.seconds)
    if assignment:
        mark_submission = partial(_mark_assignment, assignment=assignment, options=options)
    context = multiprocessing.get_context("spawn")
    with ProcessPoolExecutor(mp_context=context, initializer=enable_forking) as pool:
        yield from pool.map(partial(_call_unless_interrupted, mark_submission), submissions)


def _call_unless_interrupted(
    mark_submission: Callable[[Submission], MarkedSubmission], submission: Submission
) -> MarkedSubmission:
    """Return `mark_submission(submission)`, or raise KeyboardInterrupt after an earlier one.

    A pool cannot cancel the calls that it has queued, so each checks `_worker_interrupted` first.
    """
    if _worker_interrupted.is_set():
        raise KeyboardInterrupt
    try:
        return mark_submission(submission)
    except KeyboardInterrupt:
        _worker_interrupted.set()
        raise


def _mark_assignment(
    submission: Submission, assignment: Assignment, options: CheckOptions
) -> MarkedSubmission:
    """Return the marks of `submission` for each check of `assignment`, with its table row."""
    read_error = None
    written_answers = {}
    try:
        with warnings.catch_warnings(action="ignore", category=SyntaxWarning):
            marks = mark_answers(submission, assignment, options)
        written_answers = read_written_answers(submission.path, assignment.questions)
    except Exception as error:  # Whatever is wrong with one file, the others are still marked.
        read_error = _describe_read_error(error)
        marks = {check.name: Mark(Status.INCONCLUSIVE, read_error) for check in assignment.checks}

    row: dict[str, TableValue] = {"file": str(submission.display_path)}
    for name, mark in marks.items():
        row[name] = mark.mistakes[0] if mark.mistakes else mark.status.value
    row["score"] = sum(mark.status is Status.CORRECT for mark in marks.values())
    return MarkedSubmission(submission.display_path, marks, row, written_answers, read_error)


def _diagnose_program(submission: Submission, timeout_seconds: float) -> MarkedSubmission:
    """Return the mark of `submission` as a complete program, with its table row."""
    read_error = None
    try:
        with warnings.catch_warnings(action="ignore", category=SyntaxWarning):
            diagnosis = diagnose(submission.path, seconds=timeout_seconds)
            line = _describe_line(submission, diagnosis)
    except Exception as error:  # Whatever is wrong with one file, the others are still marked.
        read_error = _describe_read_error(error)
        diagnosis = Diagnosis(ok=False, mistake="unknown", message=read_error)
        line = None

    mark = Mark.from_diagnosis(diagnosis)
    row: dict[str, TableValue] = {
        "file": str(submission.display_path),
        "verdict": mark.status.value,
        "mistake": " ".join(mark.mistakes),
        "line": line,
        "rows": diagnosis.rows,  # the example count
        "w": diagnosis.w,
        "b": diagnosis.b,
        "message": diagnosis.message,
    }
    marks = {PROGRAM_CHECK_NAME: mark}
    return MarkedSubmission(submission.display_path, marks, row, read_error=read_error)


def _describe_line(submission: Submission, diagnosis: Diagnosis) -> TableValue:
    """Return the faulty line as 4, "4 of cell 2" or "4 of helpers.py", or None if it is unknown."""
    if not diagnosis.line:  # The fix may be in a helper module. If so, use its first edit.
        return next((f"{change.line} of {change.file}" for change in diagnosis.changes), None)
    source = load_source(str(submission.path), read_program(submission.path))
    if cell_location := source.locate_in_cell(diagnosis.line):
        cell_number, line = cell_location
        return f"{line} of cell {cell_number}"
    return diagnosis.line


def _describe_read_error(error: Exception) -> str:
    """Return a sentence that says why a submission could not be read."""
    if isinstance(error, OSError):
        return f"The file cannot be read: {error.strerror}."
    if isinstance(error, ValueError):
        return str(error)
    return f"The file cannot be read: {type(error).__name__}: {error}"
