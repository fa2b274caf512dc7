"""`python -m costscape` diagnoses one program, or marks many."""

import argparse
import io
import math
import os
import sys
import warnings
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from costcheck import marking
from costcheck.api import diagnose
from costcheck.marking.marks import INCONCLUSIVE_EXIT_STATUS

DEFAULT_SECONDS = 15
INTERRUPTED_EXIT_STATUS = 130


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command with the arguments `argv`, or else this process's. Return its exit status."""
    parser = _create_parser()
    arguments = parser.parse_args(argv)
    if not 0 < arguments.seconds < math.inf:
        parser.error(f"--seconds must be a positive number; got {arguments.seconds:g}.")
    if isinstance(sys.stdout, io.TextIOWrapper):  # Names and quoted code may be in any script.
        encoding = "utf-8" if arguments.csv else None
        sys.stdout.reconfigure(encoding=encoding, errors="replace", line_buffering=True)
    try:
        with warnings.catch_warnings(action="ignore", category=SyntaxWarning):
            return (
                _diagnose_file(arguments) if _is_single_file(arguments) else _mark_paths(arguments)
            )
    except BrokenPipeError:  # The reader, such as `head`, has closed its input.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return INCONCLUSIVE_EXIT_STATUS
    except KeyboardInterrupt:
        return INTERRUPTED_EXIT_STATUS
    except OSError as error:
        parser.error(f"{error.filename}: {error.strerror}." if error.filename else str(error))
    except ValueError as error:
        parser.error(str(error))


def _create_parser() -> argparse.ArgumentParser:
    """Return the parser of the command's arguments."""
    parser = argparse.ArgumentParser(
        prog="python -m costscape",
        description="Run programs that fit a line by gradient descent, and say what is wrong. "
        "They run with your own permissions, so give it only code that you trust.",
        epilog="Exit status: 0 all right, 1 a mistake or a missing answer, 3 could not tell, "
        "2 bad usage or nothing to read.",
    )
    parser.add_argument(
        "paths", nargs="+", type=Path, metavar="PATH", help="a script, notebook, folder or zip"
    )
    parser.add_argument(
        "--assignment",
        type=Path,
        metavar="NOTEBOOK",
        help="mark with the checks and the data of the notebook that you handed out",
    )
    parser.add_argument("--csv", action="store_true", help="print the table for a spreadsheet")
    parser.add_argument(
        "--feedback",
        type=Path,
        metavar="OUTPUT_DIRECTORY",
        help="write a text file of feedback for each submission",
    )
    parser.add_argument(
        "--seconds",
        type=float,
        default=DEFAULT_SECONDS,
        help="the CPU time for each program or check (default: %(default)s)",
    )
    return parser


def _is_single_file(arguments: argparse.Namespace) -> bool:
    """Return whether the command asks for one program's diagnosis, and not for a table."""
    path, *other_paths = arguments.paths
    has_marking_option = arguments.assignment or arguments.csv or arguments.feedback
    is_collection = other_paths or path.is_dir() or path.suffix.lower() == ".zip"
    return not (has_marking_option or is_collection)


def _diagnose_file(arguments: argparse.Namespace) -> int:
    """Print the diagnosis of the one file in `arguments`, and return the exit status."""
    diagnosis = diagnose(arguments.paths[0], seconds=arguments.seconds)
    print(diagnosis)
    return marking.get_exit_status([marking.Mark.from_diagnosis(diagnosis)])


def _mark_paths(arguments: argparse.Namespace) -> int:
    """Mark every submission, print the table and the notes, and return the exit status."""
    assignment = marking.load_assignment(arguments.assignment) if arguments.assignment else None
    with TemporaryDirectory(prefix="costcheck-") as name:
        finder = marking.SubmissionFinder(Path(name).resolve(), assignment, arguments.feedback)
        submissions = finder.find_submissions(arguments.paths)
        results = _collect_results(submissions, assignment, arguments) if submissions else []

    is_any_readable = any(result.read_error is None for result in results)
    if is_any_readable and arguments.csv:
        marking.write_csv(results, sys.stdout)
    elif is_any_readable:
        print(marking.format_table(results))
    read_errors = [(item.display_path, item.read_error) for item in results if item.read_error]
    for path, reason in [*finder.skipped_files, *read_errors]:
        print(marking.sanitize_text(f"Not marked: {path}: {reason}"), file=sys.stderr)
    if not is_any_readable:
        raise ValueError(f"There is no readable notebook or script at {arguments.paths[0]}.")

    if summary := marking.format_common_mistakes(results):
        print(f"\n{summary}", file=sys.stderr if arguments.csv else sys.stdout)
    return marking.get_exit_status(mark for result in results for mark in result.marks.values())


def _collect_results(
    submissions: Sequence[marking.Submission],
    assignment: marking.Assignment | None,
    arguments: argparse.Namespace,
) -> list[marking.MarkedSubmission]:
    """Return the result of each submission. Show the progress, and write any feedback."""
    writer = None
    if arguments.feedback:
        display_paths = (submission.display_path for submission in submissions)
        writer = marking.FeedbackWriter(arguments.feedback, display_paths)
    options = marking.CheckOptions(arguments.seconds, include_fix=writer is not None)
    results = []
    for result in marking.mark_submissions(submissions, assignment, options):
        results.append(result)
        if writer:
            writer.write(result)
        if sys.stderr.isatty():  # The table's first line overwrites this one.
            print(f"Marked {len(results)} of {len(submissions)}", end="\r", file=sys.stderr)
    if writer and writer.backup_count:
        print(f"Earlier feedback files kept as .bak: {writer.backup_count}", file=sys.stderr)
    return results
