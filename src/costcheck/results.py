"""The results of the checks and of `diagnose`, and the findings from which they are made."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from html import escape
from typing import NamedTuple

from costcheck.mistakes import MISTAKES, Mistake, MistakeId, MistakeSet
from costscape.descent import Descent
from costscape.validation import FloatArray


class SourceLocation(NamedTuple):
    """A line of the learner's code. `line` is counted from 1."""

    path: str
    line: int


class FindingScope(StrEnum):
    """The part of the code that has a mistake."""

    ALL = "whole"  # a whole function, or the step for both w and b
    W = "w"
    B = "b"
    COST = "cost"  # a cost that a program computes beside its descent
    RUN = "run"  # the learning rate or the step count of a correct update
    PROGRAM = "program"


@dataclass(frozen=True)
class Finding:
    """One mistake in one part of the code.

    Attributes:
        mistake: The entry of the catalog.
        scope: The part of the code that has it.
        symbol: The name of the function or variable that has it, or "" for a loop's update.
        location: The faulty line, if it is known.
        loop: The loop in which the mistake was seen, if any. That line need not be faulty.
        detail: The text for the field {detail} of the mistake's summary.
        notes: Further sentences about this case, such as the evidence for it.
    """

    mistake: Mistake
    scope: FindingScope = FindingScope.ALL
    symbol: str = ""
    location: SourceLocation | None = None
    loop: SourceLocation | None = None
    detail: str = ""
    notes: tuple[str, ...] = ()


def build_findings(mistake_sets: Sequence[MistakeSet]) -> list[Finding]:
    """Return one finding for each distinct mistake, in the catalog's order.

    Args:
        mistake_sets: The mistakes of a cost alone, or those for w and then those for b. A mistake
            that is in every set gets the scope `ALL`.
    """
    findings = []
    for mistake in MISTAKES:
        is_in_set = [mistake in mistakes for mistakes in mistake_sets]
        if not any(is_in_set):
            continue
        if all(is_in_set):
            findings.append(Finding(mistake))
        else:
            findings.append(Finding(mistake, FindingScope.W if is_in_set[0] else FindingScope.B))
    return findings


def format_findings(findings: Iterable[Finding], get_subject: Callable[[Finding], str]) -> str:
    """Return one clause for each distinct finding, as in "the step goes uphill, and it ...".

    Args:
        findings: The findings, in the order in which to state them.
        get_subject: Returns the subject of a finding's clause. One that repeats becomes "it".
    """
    findings_by_summary: dict[str, Finding] = {}
    for finding in findings:
        summary = finding.mistake.format_summary(finding.scope, finding.detail)
        findings_by_summary.setdefault(summary, finding)

    clauses = []
    previous_subject = None
    for summary, finding in findings_by_summary.items():
        if finding.mistake.id is MistakeId.UNKNOWN:  # Its summary is a complete clause.
            clauses.append(summary)
            previous_subject = None
            continue
        subject = get_subject(finding)
        clauses.append(f"{'it' if subject == previous_subject else subject} {summary}")
        previous_subject = subject
    return ", and ".join(clauses)


class Change(NamedTuple):
    """One line of a fix.

    Attributes:
        file: The module that holds the line, or `None` for the program itself.
        line: The line number, counted from 1.
        before: The text of the line.
        after: The text that replaces it: one line, several lines, or nothing.
    """

    file: str | None
    line: int
    before: str
    after: str


@dataclass(frozen=True, repr=False)
class Verdict:
    """The result of a check. Print it to read the message, or `assert` it in a test.

    Attributes:
        ok: Whether the code is correct.
        mistake: The id of the mistake, such as `"times-m"`, or `None`. A mistake has the same id
            wherever it is found, except that a gradient's `wrong-sign` is a step's `uphill`. It is
            `"unknown"` when the results match no known mistake.
        message: What the code did, what was expected, and where to look.
        mistakes: The ids of all the mistakes that were found, beginning with `mistake`.
    """

    ok: bool
    mistake: str | None
    message: str
    mistakes: tuple[str, ...] = ()

    def __bool__(self) -> bool:
        return self.ok

    def __repr__(self) -> str:
        return self.message

    def _repr_html_(self) -> str:
        """Return the message as HTML, which Jupyter shows in place of `repr`."""
        headline, _, details = escape(self.message).partition("\n")
        border_color = "#2e9e5b" if self.ok else "#e8710a"
        return (
            f'<div style="border-left: 4px solid {border_color}; padding: 0.3em 0.8em; '
            f'white-space: pre-wrap"><strong>{headline}</strong>\n{details}</div>'
        )


@dataclass(frozen=True, repr=False, eq=False)
class Diagnosis(Verdict):
    """What `diagnose` found. It is a `Verdict`, so it also has `ok`, `mistake` and `message`.

    Attributes:
        fixed: The program's whole text with a fix that was run, or `None`. If the fix is in a
            module that the program imports, it is that module's text.
        changes: The lines of that fix, each a `Change`.
        line: The faulty line of the program itself, or `None` if that is not known.
        x: The inputs that the program's update uses, or `None`.
        y: The targets that it uses, or `None`.
        rows: The number of examples, or `None`.
        w: The slope that the program reached on those `x` and `y`, or `None`.
        b: The intercept that it reached, or `None`.
        run: The program's own steps as a `Descent`, for the descent plots, or `None`. A loop over
            examples inside a loop over epochs gives one point for each epoch. After 2 million
            steps, only the final w and b are added.
        fixed_run: The steps that the program takes with the fix, or `None`.
        fixed_x: The inputs of that run, or `None`.
        plots_skipped: Whether the program made plotting calls, which were skipped.
        missing_module: The name of a module that it needed and that is not installed, or `None`.
        missing_file: The name of a file that it needed and that was not found, or `None`.
    """

    fixed: str | None = None
    changes: tuple[Change, ...] = ()
    line: int | None = None
    x: FloatArray | None = None
    y: FloatArray | None = None
    rows: int | None = None
    w: float | None = None
    b: float | None = None
    run: Descent | None = None
    fixed_run: Descent | None = None
    fixed_x: FloatArray | None = None
    plots_skipped: bool = False
    missing_module: str | None = None
    missing_file: str | None = None
