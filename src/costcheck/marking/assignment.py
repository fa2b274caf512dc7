"""Read the checks, and the data that they use, from the lecturer's notebook.

A check is a call of `check_cost`, `check_gradient`, `check_step` or `diagnose` on a function that
each student must write. A placeholder is code for the student to replace, such as `return ...`.
"""

import ast
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from costcheck.function_checks import FunctionKind
from costcheck.marking.statements import (
    Statement,
    collect_defined_names,
    collect_used_names,
    find_global_names,
    parse_statements,
    select_dependencies,
)
from costcheck.marking.written_answers import WrittenQuestions, read_written_questions
from costcheck.naming import Role, guess_role
from costcheck.source import SourceFile, find_imported_paths, load_source, read_program
from costcheck.source.syntax_tree import get_called_name

_KINDS_BY_CHECK_NAME: dict[str, FunctionKind | None] = {
    **{f"check_{kind.value}": kind for kind in FunctionKind},
    "diagnose": None,
}
_RESERVED_HEADINGS = ("file", "score")


@dataclass(frozen=True)
class Check:
    """One call of a check in the assignment.

    Attributes:
        name: The heading of its column, which is the name of the function that it checks.
        kind: What that function must compute, or None for a call of `diagnose`.
        argument_code: The source of the call's argument.
        setup_code: The lecturer's statements that the argument needs, such as the data.
        data_expressions: The values that the argument passes to the student's function, if they
            come from the lecturer.
        function_names: The functions and classes that the student must define for it.
        variable_names: The variables that the student must assign for it.
        templates: The code of those functions in the assignment.
    """

    name: str
    kind: FunctionKind | None
    argument_code: str
    setup_code: str
    data_expressions: tuple[str, ...]
    function_names: frozenset[str]
    variable_names: frozenset[str]
    templates: frozenset[str]

    @property
    def answer_names(self) -> frozenset[str]:
        """All the names that the student must define for this check."""
        return self.function_names | self.variable_names


@dataclass(frozen=True)
class Assignment:
    """The lecturer's notebook.

    Attributes:
        path: Its absolute path.
        checks: Its checks, in order.
        module_paths: The modules beside it that it imports.
        questions: Its written questions.
    """

    path: Path
    checks: Sequence[Check]
    module_paths: frozenset[Path]
    questions: WrittenQuestions

    @property
    def function_names(self) -> frozenset[str]:
        """The functions and classes that the student must define for any of the checks."""
        return frozenset(name for check in self.checks for name in check.function_names)


def load_assignment(path: Path) -> Assignment:
    """Return the assignment in the notebook or script at `path`, without running it.

    Raises:
        OSError: The file cannot be opened.
        ValueError: The file cannot be read, or holds no check.
    """
    path = path.resolve()
    text = read_program(path)
    source = load_source(str(path), text)
    statements = parse_statements(source)
    _reject_broken_checks(source, statements)
    checks: dict[str, Check] = {}
    for check in _find_checks(statements):
        if check in checks.values():
            continue
        name = check.name
        if name in checks or name in _RESERVED_HEADINGS:
            name = f"{name} ({len(checks) + 1})"
        checks[name] = check
    if not checks:
        raise ValueError(
            f"The assignment {path.name} has no call of {', '.join(_KINDS_BY_CHECK_NAME)} on a "
            "function that it defines, so there is nothing to mark."
        )
    named_checks = [replace(check, name=name) for name, check in checks.items()]
    module_paths = frozenset(filter(Path.is_file, find_imported_paths(text, path)))
    return Assignment(path, named_checks, module_paths, read_written_questions(path))


def _reject_broken_checks(source: SourceFile, statements: Sequence[Statement]) -> None:
    """Raise ValueError if a cell that does not compile holds a check, which would get no column."""
    for statement in (statement for statement in statements if not statement.nodes):
        for line in map(source.get_line, statement.lines):
            if any(f"{name}(" in line for name in _KINDS_BY_CHECK_NAME):
                raise ValueError(
                    f"The assignment has a syntax error in the cell with `{line.strip()}`. "
                    "Write ... where the student's code goes."
                )


def _find_checks(statements: Sequence[Statement]) -> Iterator[Check]:
    """Yield a `Check` for each call of a check in `statements` that uses a student's function."""
    for index, statement in enumerate(statements):
        for call in statement.list_calls(_KINDS_BY_CHECK_NAME):
            arguments = _list_arguments(call)
            kind = _KINDS_BY_CHECK_NAME[get_called_name(call)]
            if arguments and (check := _build_check(kind, arguments[0], statements[:index])):
                yield check


def _build_check(
    kind: FunctionKind | None, argument: ast.expr, earlier_statements: Sequence[Statement]
) -> Check | None:
    """Return the check of `argument`, or None if it uses no function that the student defines.

    The other names that `argument` needs get their values from `earlier_statements`.
    """
    argument_names = find_global_names(argument)
    answers = _select_answers(earlier_statements, argument_names)
    functions = [statement for statement in answers if statement.is_definition]
    given_statements = [
        statement
        for statement in earlier_statements
        if statement not in answers and "get_ipython" not in statement.used_names
    ]
    all_answer_names = collect_defined_names(answers)
    setup = select_dependencies(given_statements, argument_names - all_answer_names)
    answer_names = all_answer_names & (argument_names | collect_used_names(setup))
    function_names = answer_names & collect_defined_names(functions)
    if not function_names:
        return None
    return Check(
        name=" ".join(sorted(function_names)),
        kind=kind,
        argument_code=ast.unparse(argument),
        setup_code="\n".join(statement.code for statement in setup),
        data_expressions=tuple(_find_data_expressions(argument, answer_names)),
        function_names=frozenset(function_names),
        variable_names=frozenset(answer_names - function_names),
        templates=frozenset(statement.code for statement in functions),
    )


def _list_arguments(call: ast.Call) -> list[ast.expr]:
    """Return the positional arguments of `call`, and then its keyword arguments."""
    return [*call.args, *(keyword.value for keyword in call.keywords)]


def _find_data_expressions(argument: ast.expr, answer_names: set[str]) -> Iterator[str]:
    """Yield the source of `x` and `y` for `lambda: train(x, y, answer)`."""
    if isinstance(argument, ast.Lambda) and isinstance(argument.body, ast.Call):
        for value in _list_arguments(argument.body):
            is_unpacked = isinstance(value, ast.Starred)
            if not is_unpacked and answer_names.isdisjoint(find_global_names(value)):
                yield ast.unparse(value)


def _select_answers(statements: Sequence[Statement], argument_names: set[str]) -> list[Statement]:
    """Return the `statements` that the student must replace with their own.

    Those are the ones with a placeholder, and the functions in `argument_names`. A solved copy of
    the assignment has no placeholder, so there the learning rate is the student's too.
    """
    is_solved = not any(statement.has_placeholder for statement in statements)
    answers = []
    for statement in statements:
        names = argument_names.intersection(statement.defined_names)
        is_learning_rate = any(guess_role(name) is Role.LEARNING_RATE for name in names)
        is_checked_function = statement.is_definition and bool(names)
        if statement.has_placeholder or is_checked_function or (is_solved and is_learning_rate):
            answers.append(statement)
    return answers
