"""Write one text file of feedback for each submission."""

import os
import textwrap
from collections.abc import Iterable, Iterator
from itertools import count
from pathlib import Path

from costcheck.marking.marks import MarkedSubmission

FEEDBACK_SUFFIX = ".feedback.txt"


class FeedbackWriter:
    """Writes feedback under `output_directory`, in the same layout as the submissions.

    Args:
        output_directory: The directory, which is created if it is missing.
        display_paths: The display paths of all the submissions.

    Attributes:
        backup_count: How many earlier files were renamed, because their text differed.
    """

    def __init__(self, output_directory: Path, display_paths: Iterable[Path]) -> None:
        output_directory.mkdir(parents=True, exist_ok=True)
        self._output_directory = output_directory
        directories = [_normalize_path(path).parent for path in display_paths]
        self._common_directory = Path(os.path.commonpath(directories))
        self.backup_count = 0

    def write(self, submission: MarkedSubmission) -> None:
        """Write the feedback file for `submission`.

        An earlier file with other text is renamed, since it may hold the lecturer's comments.
        """
        relative_path = _normalize_path(submission.display_path).relative_to(self._common_directory)
        path = self._output_directory / f"{relative_path}{FEEDBACK_SUFFIX}"
        text = "\n\n".join(_generate_paragraphs(submission)) + "\n"
        content = text.encode("utf-8", errors="replace")
        path.parent.mkdir(parents=True, exist_ok=True)
        if path.exists() and path.read_bytes() != content:
            backup_paths = (Path(f"{path}.{number}.bak") for number in count(1))
            path.rename(next(backup for backup in backup_paths if not backup.exists()))
            self.backup_count += 1
        path.write_bytes(content)


def _normalize_path(path: Path) -> Path:
    """Return `path` as an absolute path without "..". It may lead through a zip."""
    return Path(os.path.normpath(path.absolute()))


def _generate_paragraphs(submission: MarkedSubmission) -> Iterator[str]:
    """Yield the feedback on `submission`: its score, each mark, and its written answers."""
    yield _format_heading(f"Feedback on {submission.display_path.name}", "=")
    if "score" in submission.row:
        yield (
            f"Checks passed: {submission.row['score']} of {len(submission.marks)}. "
            "They used the data of the original assignment."
        )
    for name, mark in submission.marks.items():
        yield _format_heading(f"{name}: {mark.status}", "-")
        yield mark.message
    if submission.written_answers:
        yield _format_heading("Written answers", "=")
    for question, answer in submission.written_answers.items():
        yield textwrap.indent(question, "> ", lambda _line: True)
        yield answer or "(No answer was found.)"


def _format_heading(heading: str, character: str) -> str:
    """Return `heading` above a line of `character` of the same length."""
    return f"{heading}\n{character * len(heading)}"
