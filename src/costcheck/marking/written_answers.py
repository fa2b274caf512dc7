"""Find the text that a student has added to the Markdown cells of the assignment."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from costcheck.source import get_program_suffix

ANSWER_TAG = "answer"
PREAMBLE_HEADING = "Text above the first question"
_MARKDOWN_LINK_PATTERN = re.compile(r"\[([^][]*)\]\([^()]*\)")  # [text](url)


class MarkdownCell(NamedTuple):
    """A text cell of a notebook. `is_answer_cell` is whether it has the tag `ANSWER_TAG`."""

    text: str
    is_answer_cell: bool


@dataclass(frozen=True)
class WrittenQuestions:
    """The Markdown of an assignment.

    Attributes:
        required_questions: The text of each cell that precedes an answer cell.
        questions_by_line: The text of the question cell that holds each line, without link URLs.
        placeholder_lines: The lines of the answer cells, without link URLs.
    """

    required_questions: Sequence[str]
    questions_by_line: Mapping[str, str]
    placeholder_lines: frozenset[str]


def read_written_questions(assignment_path: Path) -> WrittenQuestions:
    """Return the Markdown of the assignment. A cell with the tag "answer" is for an answer."""
    required_questions = []
    questions_by_line = {}
    placeholder_lines: set[str] = set()
    question = PREAMBLE_HEADING
    for cell in _read_markdown_cells(assignment_path):
        lines = [_strip_link_urls(line) for line in cell.text.splitlines() if line.strip()]
        if cell.is_answer_cell:
            required_questions.append(question)
            placeholder_lines.update(lines)
        else:
            question = _strip_link_urls(cell.text)
            questions_by_line.update(dict.fromkeys(lines, question))
    return WrittenQuestions(required_questions, questions_by_line, frozenset(placeholder_lines))


def read_written_answers(path: Path, questions: WrittenQuestions) -> dict[str, str]:
    """Return the student's text under each question, which is "" for an unanswered one.

    A line is the student's if the assignment lacks it, whichever cell they have typed it in.
    """
    answers: dict[str, list[str]] = {question: [] for question in questions.required_questions}
    question = PREAMBLE_HEADING
    for cell in _read_markdown_cells(path):
        for line in [*cell.text.splitlines(), ""]:  # A blank line separates the cells.
            normalized_line = _strip_link_urls(line)
            if normalized_line in questions.questions_by_line:
                question = questions.questions_by_line[normalized_line]
            elif normalized_line not in questions.placeholder_lines:
                answers.setdefault(question, []).append(line)
    texts = {question: "\n".join(lines).strip() for question, lines in answers.items()}
    return {
        question: text
        for question, text in texts.items()
        if text or question in questions.required_questions
    }


def _read_markdown_cells(path: Path) -> Iterator[MarkdownCell]:
    """Yield the text cells of a notebook that `read_program` has accepted. A script has none."""
    if get_program_suffix(path.name) != ".ipynb":
        return
    for cell in json.loads(path.read_text("utf-8-sig"))["cells"]:
        if cell["cell_type"] != "code":
            tags = cell.get("metadata", {}).get("tags", [])
            yield MarkdownCell("".join(cell.get("source", "")), ANSWER_TAG in tags)


def _strip_link_urls(text: str) -> str:
    """Return `text` without the URLs of its links, which depend on where it was downloaded."""
    return _MARKDOWN_LINK_PATTERN.sub(r"\1", text).strip()
