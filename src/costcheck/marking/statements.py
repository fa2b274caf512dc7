"""Split a program into top-level statements, and select those that a set of names depends on.

Marking runs only the selected statements. So an error, a plot or an endless loop elsewhere in a
notebook cannot affect an answer that does not need it.
"""

import ast
import dis
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from costcheck.source import SourceFile, load_source, read_program
from costcheck.source.notebooks import CELL_HEADER
from costcheck.source.syntax_tree import get_called_name, get_first_line
from costcheck.user_code import walk_code_objects

_DEFINITION = re.compile(r"^(?:def +|class +|(?=\w+ *=))(\w+)", re.MULTILINE)
_DEFINITION_TYPES = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
_LOAD_OPERATIONS = frozenset({"LOAD_NAME", "LOAD_GLOBAL"})


@dataclass(frozen=True, eq=False)
class Statement:
    """The statements that share some lines of a program, or a whole cell that does not compile.

    Attributes:
        lines: Its line numbers.
        cell_index: The index of its cell. A script is one cell.
        nodes: Its syntax trees, or nothing if it does not compile.
        defined_names: The global names that it binds.
        mutated_names: The global names whose objects it may change.
        used_names: The global names that it reads, including those that its functions read.
    """

    lines: range
    cell_index: int
    nodes: Sequence[ast.stmt]
    defined_names: Collection[str]
    mutated_names: Collection[str] = field(default_factory=set)
    used_names: Collection[str] = field(default_factory=set)

    @property
    def is_definition(self) -> bool:
        """Whether it defines a function or a class."""
        return any(isinstance(node, _DEFINITION_TYPES) for node in self.nodes)

    @property
    def has_placeholder(self) -> bool:
        """Whether it holds code for the student to replace, such as `return ...`."""
        match self.nodes:
            case [ast.Assign(value=ast.Constant(value=None))]:
                return True
        return any(_is_placeholder(node) for node in self.walk())

    @property
    def code(self) -> str:
        """Its source in a standard layout, without comments."""
        return "\n".join(map(ast.unparse, self.nodes))

    @property
    def may_define_any_name(self) -> bool:
        """Whether it is a star import, a magic such as `%run`, or a change to `sys.path`."""
        is_star_import = any(
            isinstance(node, ast.alias) and node.name == "*" for node in self.walk()
        )
        return is_star_import or "get_ipython" in self.used_names or "sys" in self.mutated_names

    def walk(self) -> Iterator[ast.AST]:
        """Yield every node of its syntax trees."""
        for node in self.nodes:
            yield from ast.walk(node)

    def list_calls(self, function_names: Collection[str]) -> list[ast.Call]:
        """Return its calls of a function or a method that is in `function_names`."""
        calls = (node for node in self.walk() if isinstance(node, ast.Call))
        return [call for call in calls if get_called_name(call) in function_names]


def parse_statements(source: SourceFile) -> list[Statement]:
    """Return the top-level statements of `source`. As in Jupyter, each cell is compiled alone."""
    statements = []
    line_offset = 0
    for cell_index, code in enumerate(CELL_HEADER.split(source.python_text)):
        line_count = code.count("\n")
        try:
            module = ast.increment_lineno(ast.parse(code), line_offset)
            statements += [
                _build_statement(nodes, cell_index) for nodes in _group_by_line(module.body)
            ]
        except (SyntaxError, ValueError):
            lines = range(line_offset + 1, line_offset + code.rstrip().count("\n") + 2)
            statements.append(Statement(lines, cell_index, (), set(_DEFINITION.findall(code))))
        line_offset += line_count
    return statements


def read_defined_names(path: Path) -> set[str]:
    """Return the global names that the program at `path` binds, or none if it is unreadable."""
    try:
        return collect_defined_names(parse_statements(load_source(str(path), read_program(path))))
    except (OSError, ValueError):
        return set()


def collect_defined_names(statements: Iterable[Statement]) -> set[str]:
    """Return the global names that any of `statements` binds."""
    return {name for statement in statements for name in statement.defined_names}


def collect_used_names(statements: Iterable[Statement]) -> set[str]:
    """Return the global names that any of `statements` reads."""
    return {name for statement in statements for name in statement.used_names}


def find_global_names(expression: ast.expr) -> set[str]:
    """Return the global names that `expression` reads."""
    statement = ast.copy_location(ast.Expr(expression), expression)
    return set(_build_statement([statement], cell_index=0).used_names)


def select_dependencies(statements: Sequence[Statement], names: Iterable[str]) -> list[Statement]:
    """Return the `statements` that can affect the values of `names`, in their order.

    A cell that does not compile is selected only for a name that no other statement defines.
    """
    compiled_names = collect_defined_names(item for item in statements if item.nodes)
    selected = {statement for statement in statements if statement.may_define_any_name}
    pending_names = list(names)
    for name in pending_names:  # The list grows as it is read.
        for statement in statements:
            is_relevant = name in statement.defined_names or name in statement.mutated_names
            if is_relevant and (statement.nodes or name not in compiled_names):
                selected.add(statement)
                pending_names += set(statement.used_names).difference(pending_names)
    return [statement for statement in statements if statement in selected]


def remove_statements(python_text: str, statements: Iterable[Statement]) -> str:
    """Return `python_text` with each of `statements` replaced by `pass`. No other line moves."""
    lines = python_text.split("\n")
    for statement in statements:
        first_index = statement.lines.start - 1
        first_line = lines[first_index]
        indent = first_line.removesuffix(first_line.lstrip()) if statement.nodes else ""
        replacement = [f"{indent}pass", *[""] * (len(statement.lines) - 1)]
        lines[first_index : first_index + len(replacement)] = replacement
    return "\n".join(lines)


def _group_by_line(nodes: Sequence[ast.stmt]) -> list[list[ast.stmt]]:
    """Return `nodes` in groups that share a line. A main guard's body counts as top-level."""
    groups: list[list[ast.stmt]] = []
    for node in nodes:
        if isinstance(node, ast.If) and _is_main_guard(node):
            groups += _group_by_line(node.body)
        elif groups and groups[-1][-1].end_lineno == node.lineno:
            groups[-1].append(node)
        else:
            groups.append([node])
    return groups


def _is_main_guard(node: ast.If) -> bool:
    """Return whether `node` is a block under `if __name__ == "__main__":`, with no `else`."""
    is_block = node.body[0].lineno > node.lineno and not node.orelse
    return is_block and ast.unparse(node.test) == "__name__ == '__main__'"


def _build_statement(nodes: list[ast.stmt], cell_index: int) -> Statement:
    """Return the `Statement` for `nodes`. Their bytecode shows which names are global."""
    module = ast.Module(nodes, type_ignores=[])
    code = compile(module, "<statement>", "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT)
    defined_names, used_names = set(), set()
    for nested_code in walk_code_objects(code):
        for instruction in dis.get_instructions(nested_code):
            if instruction.opname in _LOAD_OPERATIONS:
                used_names.add(instruction.argval)
            elif instruction.opname in ("STORE_NAME", "STORE_GLOBAL") and nested_code is code:
                defined_names.add(instruction.argval)

    first_line = get_first_line(nodes[0])
    lines = range(first_line, (nodes[-1].end_lineno or first_line) + 1)
    mutated_names = set(_find_mutated_names(nodes))
    return Statement(lines, cell_index, nodes, defined_names, mutated_names, used_names)


def _find_mutated_names(statements: Iterable[ast.stmt]) -> Iterator[str]:
    """Yield `a` for each `a[i] = ...`, `a.b = ...` and statement `a.method()` that runs at once."""
    roots = (statement for statement in statements if not isinstance(statement, _DEFINITION_TYPES))
    for node in (node for root in roots for node in ast.walk(root)):
        target = node
        if isinstance(node, ast.Expr) and isinstance(node.value, ast.Call):
            target = node.value.func
        elif not isinstance(getattr(node, "ctx", None), ast.Store):
            continue
        if isinstance(target, ast.Attribute | ast.Subscript):
            while isinstance(target, ast.Attribute | ast.Subscript):
                target = target.value
            if isinstance(target, ast.Name):
                yield target.id


def _is_placeholder(node: ast.AST) -> bool:
    """Return whether `node` uses `...` as a value, is not implemented, or is an empty function."""
    match node:
        case ast.Raise(exc=ast.expr() as exception):
            return ast.unparse(exception).startswith("NotImplementedError")
        case ast.FunctionDef(body=body) | ast.For(body=body):
            return all(_is_no_op(statement) for statement in body)
        case ast.Assign(value=value) | ast.AugAssign(value=value) | ast.Return(value=value):
            items = value.elts if isinstance(value, ast.Tuple) else [value]
            return any(isinstance(item, ast.Constant) and item.value is ... for item in items)
    return False


def _is_no_op(statement: ast.stmt) -> bool:
    """Return whether `statement` is `pass`, a docstring or a bare `...`."""
    is_constant = isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)
    return is_constant or isinstance(statement, ast.Pass)
