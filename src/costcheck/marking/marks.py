"""The result of marking one check of an assignment, and of marking one student's submission."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path

from costcheck.mistakes import MistakeId
from costcheck.reporting import format_inconclusive
from costcheck.results import Diagnosis

MISTAKE_EXIT_STATUS = 1
INCONCLUSIVE_EXIT_STATUS = 3

type TableValue = str | int | float | None  # one value in the table of marks


class Status(StrEnum):
    """How a check ended. The values appear in the table."""

    CORRECT = "right"
    MISTAKE = "mistake"
    NOT_ATTEMPTED = "not attempted"
    INCONCLUSIVE = "could not tell"


@dataclass(frozen=True)
class Mark:
    """The result of one check.

    Attributes:
        status: How the check ended.
        message: The explanation for the student.
        mistakes: The ids of the mistakes, if `status` is `MISTAKE`.
    """

    status: Status
    message: str
    mistakes: tuple[str, ...] = ()

    @classmethod
    def from_diagnosis(cls, diagnosis: Diagnosis) -> "Mark":
        """Return the mark that has the verdict and the message of `diagnosis`."""
        if diagnosis.ok:
            return cls(Status.CORRECT, diagnosis.message)
        if diagnosis.mistake == MistakeId.UNKNOWN:
            return cls(Status.INCONCLUSIVE, diagnosis.message)
        return cls(Status.MISTAKE, diagnosis.message, diagnosis.mistakes)

    @classmethod
    def create_inconclusive(cls, cause: str) -> "Mark":
        """Return a mark whose message is "I could not tell", followed by the clause `cause`."""
        return cls.from_diagnosis(format_inconclusive(cause))

    @classmethod
    def create_not_attempted(cls, cause: str) -> "Mark":
        """Return a mark whose message is "Not attempted", followed by the clause `cause`."""
        return cls(Status.NOT_ATTEMPTED, f"Not attempted: {cause}.")


@dataclass(frozen=True)
class MarkedSubmission:
    """The result of one submission.

    Attributes:
        display_path: The path to show for it.
        marks: The mark for each check, by the check's name.
        row: Its row of the table, by column heading.
        written_answers: The student's text for each written question, by the question's text.
        read_error: Why the file could not be read, or None if it could.
    """

    display_path: Path
    marks: Mapping[str, Mark]
    row: Mapping[str, TableValue]
    written_answers: Mapping[str, str] = field(default_factory=dict)
    read_error: str | None = None


def get_exit_status(marks: Iterable[Mark]) -> int:
    """Return 1 if any mark is wrong or missing, or else 3 if any is inconclusive, or else 0."""
    statuses = {mark.status for mark in marks}
    if statuses & {Status.MISTAKE, Status.NOT_ATTEMPTED}:
        return MISTAKE_EXIT_STATUS
    return INCONCLUSIVE_EXIT_STATUS if Status.INCONCLUSIVE in statuses else 0
