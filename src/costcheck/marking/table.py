"""Write the marks as a table for a terminal, or as CSV for a spreadsheet."""

import csv
import math
import re
from collections import Counter
from collections.abc import Sequence
from typing import TextIO
from unicodedata import combining, east_asian_width

from costcheck.marking.marks import MarkedSubmission, TableValue

MAX_COMMON_MISTAKE_COUNT = 10
_BYTE_ORDER_MARK = "\ufeff"  # Without it, Excel on Windows does not read a CSV as UTF-8.
_CSV_ONLY_HEADING = "message"
_FORMULA_START = re.compile(r"^(?= *[=+@-])")
_WHITESPACE_OR_CONTROL = re.compile(r"[\s\x00-\x1f\x7f-\x9f]+")


def format_table(submissions: Sequence[MarkedSubmission]) -> str:
    """Return the headings and a line for each of `submissions`, in aligned columns."""
    headings = list(submissions[0].row)
    if headings[-1] == _CSV_ONLY_HEADING:
        headings.pop()
    rows = [[_format_cell(item.row[heading]) for heading in headings] for item in submissions]
    rows.insert(0, headings)
    widths = [max(map(_measure_width, column)) for column in zip(*rows, strict=True)]
    return "\n".join("  ".join(map(_pad_text, row, widths)).rstrip() for row in rows)


def write_csv(submissions: Sequence[MarkedSubmission], stream: TextIO) -> None:
    """Write the headings and a row for each of `submissions` to the UTF-8 `stream`."""
    stream.write(_BYTE_ORDER_MARK)
    writer = csv.writer(stream, quoting=csv.QUOTE_NONNUMERIC, lineterminator="\n")
    writer.writerow(submissions[0].row)
    for submission in submissions:
        writer.writerow(map(_convert_for_spreadsheet, submission.row.values()))


def format_common_mistakes(submissions: Sequence[MarkedSubmission]) -> str:
    """Return how many of `submissions` have each of the most common mistakes, or "" for none.

    A mistake counts once in a submission, since a later answer often inherits it from an earlier.
    """
    counts: Counter[str] = Counter()
    for submission in submissions:
        mistakes = {mistake for mark in submission.marks.values() for mistake in mark.mistakes}
        counts.update(sorted(mistakes))
    if not counts:
        return ""
    lines = [
        f"{count:>5} of {len(submissions)}  {mistake}"
        for mistake, count in counts.most_common(MAX_COMMON_MISTAKE_COUNT)
    ]
    return "\n".join(["The most common mistakes:", *lines])


def sanitize_text(text: str) -> str:
    """Return `text` on one line, with no control character that a terminal would obey."""
    return _WHITESPACE_OR_CONTROL.sub(" ", text)


def _format_cell(cell: TableValue) -> str:
    """Return the text of `cell` for a terminal. None gives ""."""
    if isinstance(cell, float):
        return f"{cell:.5g}"
    return "" if cell is None else sanitize_text(str(cell))


def _convert_for_spreadsheet(cell: TableValue) -> TableValue:
    """Return `cell` in a form that a spreadsheet does not take for a formula, as it would -inf."""
    if isinstance(cell, str):
        return _FORMULA_START.sub("'", sanitize_text(cell))
    return cell if cell is not None and math.isfinite(cell) else None


def _measure_width(text: str) -> int:
    """Return the number of terminal columns that `text` fills. A Chinese character fills two."""
    spacing_characters = (character for character in text if not combining(character))
    return sum(2 if east_asian_width(item) in ("W", "F") else 1 for item in spacing_characters)


def _pad_text(text: str, width: int) -> str:
    """Return `text` with spaces added until it fills `width` terminal columns."""
    return text + " " * (width - _measure_width(text))
