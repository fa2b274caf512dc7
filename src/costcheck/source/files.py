"""A file of the learner's code: the text that they wrote, and the plain Python that is run."""

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cached_property
from importlib.util import decode_source
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

from costcheck.source.notebooks import CELL_HEADER, convert_cells, convert_notebook
from costcheck.source.syntax_tree import SyntaxTree

PASTED_PROGRAM_PATH = "<your program>"

# A browser or a mail program may have made "a.ipynb" into "a.ipynb (1)" or "a.ipynb.txt".
_PROGRAM_SUFFIX = re.compile(r"(\.py|\.ipynb)( ?\(\d+\)|\.txt|\.json)*$")
_MARKDOWN_FENCE = re.compile(
    r"^[ \t]*```(?P<language>\w*)[ \t]*\n(?P<code>.*?)^[ \t]*```", re.DOTALL | re.MULTILINE
)
_PYTHON_FENCE_LANGUAGES = frozenset({"", "py", "python", "python3", "ipython", "ipython3"})
# Text copied from a web page can hold no-break spaces and zero-width characters.
_WEB_WHITESPACE = str.maketrans("\u00a0\u2007\u202f", "   ", "\ufeff\u200b")


class LineChange(NamedTuple):
    """Line number `line`, which reads `before`, becomes the zero or more lines of `after`."""

    line: int
    before: str
    after: str


@dataclass(frozen=True)
class SourceFile:
    """One file of a program.

    Attributes:
        path: The file's absolute path, or `PASTED_PROGRAM_PATH`.
        original_text: The learner's own text, which may hold magics or Markdown.
        python_text: The plain Python that is run. Each line has its number in `original_text`.
    """

    path: str
    original_text: str
    python_text: str

    @cached_property
    def syntax_tree(self) -> SyntaxTree:
        """The parsed `python_text`. Raises SyntaxError if that does not parse."""
        return SyntaxTree(self.path, self.python_text)

    def get_line(self, line: int) -> str:
        """Return the learner's own text of line number `line`, or "" if there is none."""
        return "".join(self.original_text.split("\n")[line - 1 : line])

    def locate_in_cell(self, line: int) -> tuple[int, int] | None:
        """Return the code cell's number and the line number in it, or None if not a notebook."""
        if get_program_suffix(self.path) != ".ipynb":
            return None
        lines_above = self.original_text.split("\n")[:line]
        headers = [
            number for number, text in enumerate(lines_above, 1) if CELL_HEADER.fullmatch(text)
        ]
        return (len(headers), line - headers[-1]) if headers else None

    def list_changes(self, patched_python: str) -> list[LineChange]:
        """Return the changes to `original_text` that turn `python_text` into `patched_python`."""
        changes = []
        for line, before, after in _diff_lines(self.python_text, patched_python):
            original = self.get_line(line)
            changes.append(LineChange(line, original, _transfer_edit(before, after, original)))
        return changes

    def apply_changes(self, changes: list[LineChange]) -> str:
        """Return `original_text` with `changes` applied and every other line untouched."""
        lines = self.original_text.split("\n")
        for change in sorted(changes, reverse=True):
            lines[change.line - 1 : change.line] = change.after.split("\n") if change.after else []
        return "\n".join(lines)


def get_program_suffix(file_name: str) -> str | None:
    """Return ".py" or ".ipynb" if `file_name` is that of a script or a notebook, or else None."""
    match = _PROGRAM_SUFFIX.search(file_name.lower())
    return match[1] if match else None


def read_program(path: Path) -> str:
    """Return the learner's own text of the script or notebook at `path`.

    Raises:
        ValueError: The file is not text that Python can read, or is not a notebook.
    """
    try:
        if get_program_suffix(path.name) == ".ipynb":
            return convert_notebook(path.read_text("utf-8"))
        text = decode_source(path.read_bytes())
        if "\0" in text:  # UTF-16 with no byte order mark, and some binary files, do decode.
            raise UnicodeError
    except (UnicodeError, SyntaxError):  # decode_source raises the latter for the first two lines.
        raise ValueError(
            f"{path.name} is not UTF-8 text, so Python cannot read it. Save it again as UTF-8."
        ) from None
    return text


def load_source(path: str, text: str) -> SourceFile:
    """Return the `SourceFile` for `text`, which may be a script, a notebook's cells or a paste."""
    original_text = text.replace("\r\n", "\n")
    if not CELL_HEADER.search(original_text) and _is_valid_python(original_text):
        return SourceFile(path, original_text, original_text)
    code = _extract_fenced_code(original_text.translate(_WEB_WHITESPACE))
    return SourceFile(path, original_text, convert_cells(code))


def _is_valid_python(text: str) -> bool:
    """Return whether `text` parses as Python."""
    try:
        ast.parse(text)
    except (SyntaxError, ValueError):
        return False
    return True


def _extract_fenced_code(text: str) -> str:
    """Return `text` with each line outside its Python fences blank, or `text` if it has none."""
    code = ""
    for fence in _MARKDOWN_FENCE.finditer(text):
        if fence["language"].lower() in _PYTHON_FENCE_LANGUAGES:
            blank_line_count = text.count("\n", 0, fence.start("code")) - code.count("\n")
            code += "\n" * blank_line_count + fence["code"]
    return code or text


def _diff_lines(old_text: str, new_text: str) -> Iterator[LineChange]:
    """Yield a change for each line of `old_text` that differs in `new_text`."""
    old_lines, new_lines = old_text.split("\n"), new_text.split("\n")
    opcodes = SequenceMatcher(None, old_lines, new_lines, autojunk=False).get_opcodes()
    for tag, old_start, old_end, new_start, new_end in opcodes:
        replacements = new_lines[new_start:new_end]
        if tag == "insert" and old_start == 0:
            yield LineChange(1, old_lines[0], "\n".join([*replacements, old_lines[0]]))
        elif tag == "insert":  # An insertion is shown as a change to the line above it.
            line_above = old_lines[old_start - 1]
            yield LineChange(old_start, line_above, "\n".join([line_above, *replacements]))
        elif tag != "equal":
            old_count = old_end - old_start
            if old_count != len(replacements):
                replacements = ["\n".join(replacements), *[""] * (old_count - 1)]
            for index, replacement in enumerate(replacements, old_start):
                yield LineChange(index + 1, old_lines[index], replacement)


def _transfer_edit(before: str, after: str, original: str) -> str:
    """Return `original` with the edit that turns `before`, its plain Python form, into `after`."""
    if original == before or not after:
        return after
    original = original.translate(_WEB_WHITESPACE)
    margin = original.removesuffix(before)
    if margin.isspace():
        return "\n".join(margin + line for line in after.split("\n"))
    # A magic such as `%time` is kept if the edit lies wholly after it, or wholly before it.
    prefix = _get_common_prefix(before, after)
    if original.endswith(old_ending := before.removeprefix(prefix)):
        return original.removesuffix(old_ending) + after.removeprefix(prefix)
    suffix = _get_common_prefix(before[::-1], after[::-1])[::-1]
    if original.startswith(old_beginning := before.removesuffix(suffix)):
        return after.removesuffix(suffix) + original.removeprefix(old_beginning)
    return after


def _get_common_prefix(first: str, second: str) -> str:
    """Return the longest text with which both `first` and `second` begin."""
    equal_pairs = takewhile(lambda pair: pair[0] == pair[1], zip(first, second, strict=False))
    return "".join(character for character, _ in equal_pairs)
