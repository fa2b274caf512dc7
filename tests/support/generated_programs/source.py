"""Build a program's source text line by line, and record what each line contributes to."""

from collections.abc import Iterator
from contextlib import contextmanager
from enum import Flag, auto
from typing import NamedTuple

INDENT = "    "
NUMPY_IMPORT = "import numpy as np"


class Role(Flag):
    """What a line contributes to. A patch may edit only lines that share a role with the fault."""

    NONE = 0
    W = auto()
    B = auto()
    COST = auto()
    SETTING = auto()  # the learning rate or the step count, as a literal
    UPDATE = W | B


class SourceLine(NamedTuple):
    """One line of a generated program, and what it contributes to."""

    text: str
    role: Role = Role.NONE


class SourceBuilder:
    """Collects lines at the current indentation, and imports for the top of the file."""

    def __init__(self) -> None:
        self._imports: list[str] = []
        self._lines: list[SourceLine] = []
        self._depth = 0

    def add_import(self, statement: str) -> None:
        """Add the import `statement` to the top of the file, unless it is there."""
        if statement not in self._imports:
            self._imports.append(statement)

    def add(self, text: str, role: Role = Role.NONE) -> None:
        """Append one line. A line that uses NumPy also adds its import."""
        if "np." in text:
            self.add_import(NUMPY_IMPORT)
        self._lines.append(SourceLine(INDENT * self._depth + text, role))

    def add_blank_line(self) -> None:
        """Append a blank line, unless it would be the first line or follow another."""
        if self._lines and self._lines[-1].text:
            self._lines.append(SourceLine(""))

    @contextmanager
    def add_block(self, header: str, role: Role = Role.NONE) -> Iterator[None]:
        """Append `header`, and indent the lines that are added inside the `with` statement."""
        self.add(header, role)
        self._depth += 1
        yield
        self._depth -= 1

    def get_lines(self) -> tuple[SourceLine, ...]:
        """Return the whole program, with the imports first."""
        imports = [SourceLine(statement) for statement in self._imports]
        if imports:
            imports.append(SourceLine(""))
        return (*imports, *self._lines)
