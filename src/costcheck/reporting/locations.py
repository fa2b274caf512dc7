"""Quote the learner's own lines, and the changes that a fix makes to them."""

import textwrap
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from costcheck.analysis import ProgramReport
from costcheck.results import SourceLocation
from costcheck.source import LineChange


class FileChange(NamedTuple):
    """A change to one line of the file at `path`."""

    path: str
    change: LineChange

    @property
    def location(self) -> SourceLocation:
        """The line that is changed."""
        return SourceLocation(self.path, self.change.line)


def list_changes(report: ProgramReport, patched: ProgramReport | None) -> list[FileChange]:
    """Return the changes that turn the learner's own text into that of `patched`."""
    patched_sources = patched.execution.sources if patched else {}
    return [
        FileChange(path, change)
        for path, source in report.execution.sources.items()
        if path in patched_sources
        for change in source.list_changes(patched_sources[path].python_text)
    ]


def describe_location(report: ProgramReport, location: SourceLocation) -> str:
    """Return "line 4", "line 4 of code cell 2" or "line 4 of helpers.py"."""
    source = report.execution.sources.get(location.path)
    text = f"line {location.line}"
    if source and (cell_location := source.locate_in_cell(location.line)):
        cell_number, line = cell_location
        text = f"line {line} of code cell {cell_number}"
    if report.execution.main_path in ("", location.path):
        return text
    return f"{text} of {Path(location.path).name}"


def quote_line(report: ProgramReport, location: SourceLocation) -> str:
    """Return the learner's line at `location`, as in "  line 4:  w = 0"."""
    source = report.execution.sources.get(location.path)
    text = source.get_line(location.line).strip() if source else ""
    return f"  {describe_location(report, location)}:  {text}"


def quote_changes(report: ProgramReport, changes: Iterable[FileChange]) -> Iterator[str]:
    """Yield each changed line, with its replacement aligned under it."""
    for file_change in changes:
        _, before, after = file_change.change
        location = describe_location(report, file_change.location)
        if after.startswith(f"{before}\n"):
            yield f"  below {location}, add:"
            yield textwrap.indent(after.removeprefix(f"{before}\n"), "  ")
            continue
        old_line, *new_lines = textwrap.dedent(f"{before}\n{after}").split("\n")
        label = f"  {location}:  "
        yield label + old_line
        for index, new_line in enumerate(new_lines if after.strip() else ["(remove this line)"]):
            yield ("  try:" if index == 0 else "").ljust(len(label)) + new_line
