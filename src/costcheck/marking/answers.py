"""Mark a student's answer to each check in a lecturer's assignment.

A check is a call such as `check_cost(compute_cost)` or `diagnose(...)`, and the answer is the
function that the student wrote for it. Only the statements that an answer needs are run.
"""

import ast
import shutil
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path, PureWindowsPath
from tempfile import TemporaryDirectory

from costcheck.marking.assignment import Assignment, Check
from costcheck.marking.directories import create_isolated_directory
from costcheck.marking.jobs import CheckOptions, run_check
from costcheck.marking.marks import Mark, Status
from costcheck.marking.statements import (
    Statement,
    collect_defined_names,
    collect_used_names,
    parse_statements,
    read_defined_names,
    remove_statements,
    select_dependencies,
)
from costcheck.marking.submissions import Submission
from costcheck.source import SourceFile, get_program_suffix, load_source, read_program


def mark_answers(
    submission: Submission, assignment: Assignment, options: CheckOptions
) -> dict[str, Mark]:
    """Return the mark for each check of `assignment`, by the check's name.

    The checks run in a directory that holds only what this submission and the assignment name, so
    no other submission can affect them.

    Raises:
        OSError: The submission cannot be opened.
        ValueError: It is not a readable script or notebook.
    """
    text = read_program(submission.path)
    with TemporaryDirectory(prefix="costcheck-") as name:
        directory = create_isolated_directory(Path(name).resolve())
        source = load_source(str(directory / submission.path.name), text)
        marker = _AnswerMarker(source, submission, assignment, options)
        student_nodes = (node for statement in marker.statements for node in statement.walk())
        _copy_files(submission.path.parent, submission.module_paths, student_nodes, directory)
        setup = ast.parse("\n".join(check.setup_code for check in assignment.checks))
        _copy_files(assignment.path.parent, assignment.module_paths, ast.walk(setup), directory)
        return {check.name: marker.mark_check(check) for check in assignment.checks}


class _AnswerMarker:
    """Marks the answers in `source`, which is the code of `submission`."""

    def __init__(
        self,
        source: SourceFile,
        submission: Submission,
        assignment: Assignment,
        options: CheckOptions,
    ) -> None:
        self._source = source
        self._assignment = assignment
        self._options = options
        self.statements = parse_statements(source)
        # A star import or `%run` can bring in any name that a helper module defines.
        module_names = map(read_defined_names, submission.module_paths)
        self._defined_names = collect_defined_names(self.statements).union(*module_names)

    def mark_check(self, check: Check) -> Mark:
        """Return the mark for `check`, which runs after the statements that its answer needs."""
        if missing_names := check.function_names - self._defined_names:
            return Mark.create_not_attempted(f"your file does not define `{min(missing_names)}`")
        if missing_names := check.variable_names - self._defined_names:
            return Mark.create_inconclusive(f"the check needs your variable `{min(missing_names)}`")

        find_index = _find_function_check_index if check.kind else _find_diagnosis_index
        earlier_statements = self.statements[: find_index(self.statements, check)]
        selected = select_dependencies(earlier_statements, check.answer_names)
        removed = (statement for statement in self.statements if statement not in selected)
        python_text = remove_statements(self._source.python_text, removed)
        source = SourceFile(self._source.path, self._source.original_text, python_text)

        unfinished_mark = self._describe_unfinished_code(check, selected)
        options = self._options._replace(include_fix=False) if unfinished_mark else self._options
        mark = run_check(source, check, options)
        # A placeholder that was left in a correct answer does no harm.
        return mark if mark.status is Status.CORRECT else unfinished_mark or mark

    def _describe_unfinished_code(self, check: Check, selected: Sequence[Statement]) -> Mark | None:
        """Return the mark for an answer that is unfinished or needs one that is, or else None."""
        last_definitions = {name: item for item in selected for name in item.defined_names}
        unfinished_names = {name for name, item in last_definitions.items() if item.has_placeholder}
        if names := unfinished_names & check.answer_names:
            return Mark.create_not_attempted(f"`{min(names)}` still has a part for you to fill in")
        needed_names = self._assignment.function_names & collect_used_names(selected)
        if missing := (needed_names & unfinished_names) | (needed_names - self._defined_names):
            return Mark.create_inconclusive(
                f"this answer needs `{min(missing)}`, which is not finished"
            )
        # A template may have no placeholder, as in `return 0`. One that fails only because of the
        # other answers that it calls may be a part that the lecturer has provided.
        definitions = [last_definitions.get(name) for name in check.function_names]
        is_unchanged = all(item and item.code in check.templates for item in definitions)
        if check.kind and is_unchanged and not needed_names:
            return Mark.create_not_attempted(f"`{check.name}` is the same as in the assignment")
        return None


def _find_function_check_index(statements: Sequence[Statement], check: Check) -> int:
    """Return the index of the statement before which to check a function.

    That is its first use after its last `def`. Later code may reuse its name, as in `for step in`.
    """
    definition_indices = [
        index
        for index, statement in enumerate(statements)
        if statement.is_definition and _defines_any(statement, check.function_names)
    ]
    for index in range(max(definition_indices, default=len(statements)), len(statements)):
        statement = statements[index]
        is_rebinding = not statement.is_definition and _defines_any(statement, check.function_names)
        if is_rebinding or _is_function_use(statement, check):
            return index
    return len(statements)


def _find_diagnosis_index(statements: Sequence[Statement], check: Check) -> int:
    """Return the index of the statement before which to run a training. Later ones are experiments.

    It is in the cell of the answer: at the student's own call of `diagnose` or, if they have
    deleted that, at the first call of their function, or else at the end of the cell.
    """
    finished_names: set[str] = set()
    answer_cell_index = None
    candidate_indices = []
    for index, statement in enumerate(statements):
        if answer_cell_index is not None and statement.cell_index > answer_cell_index:
            return min(candidate_indices, default=index)
        if not statement.has_placeholder:
            finished_names.update(statement.defined_names)
        if not check.answer_names <= finished_names:
            continue
        if _is_function_use(statement, check):
            if statement.list_calls({"diagnose"}):
                return index
            candidate_indices.append(index)
        if candidate_indices or _cell_defines_any(statements[: index + 1], check.variable_names):
            answer_cell_index = statement.cell_index
    return min(candidate_indices, default=len(statements))


def _defines_any(statement: Statement, names: frozenset[str]) -> bool:
    """Return whether `statement` binds one of `names`."""
    return not names.isdisjoint(statement.defined_names)


def _cell_defines_any(statements: Sequence[Statement], names: frozenset[str]) -> bool:
    """Return whether the last cell of `statements` gives one of `names` a value."""
    cell = (item for item in statements if item.cell_index == statements[-1].cell_index)
    return any(_defines_any(item, names) and not item.has_placeholder for item in cell)


def _is_function_use(statement: Statement, check: Check) -> bool:
    """Return whether `statement` uses a function of `check` at once, and not in a definition."""
    return not (statement.is_definition or check.function_names.isdisjoint(statement.used_names))


def _copy_files(
    directory: Path, module_paths: Iterable[Path], nodes: Iterable[ast.AST], output_directory: Path
) -> None:
    """Copy `module_paths`, and the data files that `nodes` name, from `directory`.

    The data files need no subdirectories, since the sandbox also finds a file by its name alone.
    """
    for path in module_paths:
        output_path = output_directory / path.relative_to(directory)
        output_path.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(path, output_path)
    constants = (node.value for node in nodes if isinstance(node, ast.Constant))
    for text in {constant for constant in constants if isinstance(constant, str)}:
        name = PureWindowsPath(text).name  # It splits at both kinds of slash.
        for path in (directory / name, directory / text):
            with suppress(OSError, ValueError):  # Most strings are not paths.
                if path.is_file() and not get_program_suffix(name):
                    shutil.copyfile(path, output_directory / name)
