"""A parsed file that knows each node's parent and its position in the text."""

import ast
import re
from collections.abc import Iterator
from itertools import accumulate
from typing import NamedTuple

type Function = ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda

FUNCTION_TYPES = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)
SCOPE_TYPES = (*FUNCTION_TYPES, ast.ClassDef, ast.comprehension)
LOOP_TYPES = (ast.For, ast.While)
# The fields of a node that hold nested statements.
BLOCK_FIELDS = ("body", "orelse", "finalbody", "handlers", "cases")

_OPERATOR = re.compile(r"[-+*/@^=%]+")
_TRAILING_UNARY_SIGN = re.compile(r"(?<=[*/@^%+-])[-+]$")
_CLOSING_BRACKET = re.compile(r"\s*\)")


class Span(NamedTuple):
    """A range of character offsets in a file's text."""

    start: int
    end: int


class SyntaxTree:
    """The syntax tree of `text`, the Python in the file `path`."""

    def __init__(self, path: str, text: str) -> None:
        self.path = path
        self.text = text + "\n"  # so that the last line ends like the others
        self.module = ast.parse(text, path)
        self.nodes: list[ast.AST] = [self.module]
        self.parents: dict[ast.AST, ast.AST] = {}
        for node in self.nodes:  # The list grows as it is read.
            for child in ast.iter_child_nodes(node):
                self.nodes.append(child)
                self.parents[child] = node
        self.statements = sorted(
            (node for node in self.nodes if isinstance(node, ast.stmt)),
            key=lambda statement: (statement.lineno, statement.col_offset),
        )
        self._lines = text.split("\n")
        self._line_offsets = [0, *accumulate(len(line) + 1 for line in self._lines)]

    def walk_ancestors(self, node: ast.AST) -> Iterator[ast.AST]:
        """Yield the nodes that contain `node`, innermost first."""
        while node in self.parents:
            node = self.parents[node]
            yield node

    def get_function(self, node: ast.AST) -> Function | None:
        """Return the innermost function that contains `node`, or None at the top level."""
        for ancestor in self.walk_ancestors(node):
            if isinstance(ancestor, FUNCTION_TYPES):
                return ancestor
        return None

    def get_block(self, statement: ast.AST) -> list[ast.stmt]:
        """Return the list of statements of which `statement` is one."""
        for field in BLOCK_FIELDS:
            block = getattr(self.parents[statement], field, None)
            if isinstance(block, list) and statement in block:
                return block
        return []

    def find_statement(self, line: int) -> ast.stmt | None:
        """Return the innermost statement that covers line number `line`."""
        for statement in reversed(self.statements):
            if statement.lineno <= line <= (statement.end_lineno or statement.lineno):
                return statement
        return None

    def find_loop(self, line: int) -> ast.For | ast.While | None:
        """Return the loop that starts on line number `line`."""
        for statement in self.statements:
            if isinstance(statement, LOOP_TYPES) and statement.lineno == line:
                return statement
        return None

    def get_span(self, node: ast.expr | ast.stmt) -> Span:
        """Return the span of `node`, without any brackets around it."""
        start = self._get_offset(node.lineno, node.col_offset)
        end = self._get_offset(node.end_lineno or node.lineno, node.end_col_offset or 0)
        return Span(start, end)

    def get_bracketed_span(self, node: ast.expr) -> Span:
        """Return the span of `node` with the round brackets around it."""
        start, end = self.get_span(node)
        while (text_before := self.text[:start].rstrip()).endswith("("):
            closing_bracket = _CLOSING_BRACKET.match(self.text, end)
            if not closing_bracket:
                break
            start, end = len(text_before) - 1, closing_bracket.end()
        return Span(start, end)

    def get_operator_span(self, node: ast.BinOp | ast.Assign | ast.AugAssign) -> Span:
        """Return the span of the operator of `node`. In `w =- 1` it covers `=-`."""
        if isinstance(node, ast.BinOp):
            left = node.left
        else:
            left = node.targets[-1] if isinstance(node, ast.Assign) else node.target
        operator = _OPERATOR.search(self.text, self.get_span(left).end)
        if not operator:  # a bitwise operator
            return Span(self.get_span(left).end, self.get_span(left).end)
        length = len(_TRAILING_UNARY_SIGN.sub("", operator[0]))
        return Span(operator.start(), operator.start() + length)

    def get_lines_span(self, first: ast.stmt, last: ast.stmt) -> Span:
        """Return the span of the whole lines from statement `first` to statement `last`."""
        last_line = last.end_lineno or last.lineno
        return Span(self._line_offsets[first.lineno - 1], self._line_offsets[last_line])

    def get_text(self, part: ast.expr | ast.stmt | Span) -> str:
        """Return the text of `part`, a node or a span."""
        start, end = part if isinstance(part, Span) else self.get_span(part)
        return self.text[start:end]

    def get_indent(self, statement: ast.stmt) -> str:
        """Return the whitespace at the start of the first line of `statement`."""
        line = self._lines[statement.lineno - 1]
        return line.removesuffix(line.lstrip())

    def _get_offset(self, line: int, byte_column: int) -> int:
        """Return the character offset of a position that `ast` gives in UTF-8 bytes."""
        line_prefix = self._lines[line - 1].encode()[:byte_column].decode()
        return self._line_offsets[line - 1] + len(line_prefix)


def list_scope_nodes(node: ast.AST) -> list[ast.AST]:
    """Return the descendants of `node`, without the contents of nested functions and classes."""
    descendants = list(ast.iter_child_nodes(node))
    for descendant in descendants:  # The list grows as it is read.
        if not isinstance(descendant, SCOPE_TYPES):
            descendants += ast.iter_child_nodes(descendant)
    return descendants


def find_stored_names(node: ast.AST) -> set[str]:
    """Return the variables that the descendants of `node` assign or delete in its own scope."""
    return {
        descendant.id
        for descendant in list_scope_nodes(node)
        if isinstance(descendant, ast.Name) and not isinstance(descendant.ctx, ast.Load)
    }


def walk_expressions(statement: ast.stmt) -> Iterator[ast.expr]:
    """Yield the expressions of `statement`, outermost first, but none of a nested statement."""
    for child in ast.iter_child_nodes(statement):
        if isinstance(child, ast.expr | ast.withitem):
            yield from (node for node in ast.walk(child) if isinstance(node, ast.expr))


def get_first_line(statement: ast.stmt) -> int:
    """Return the number of the first line of `statement`, including its decorators."""
    decorators: list[ast.expr] = getattr(statement, "decorator_list", [])
    return decorators[0].lineno if decorators else statement.lineno


def get_identifier(node: ast.AST) -> str:
    """Return "w" for `w`, `model.w` or `parameters["w"]`, and "" for any other kind of node."""
    match node:
        case ast.Name(id=name) | ast.Attribute(attr=name):
            return name
        case ast.Subscript(slice=ast.Constant(value=str(key))):
            return key
    return ""


def get_called_name(node: ast.AST) -> str:
    """Return "sum" for a call such as `sum(x)` or `np.sum(x)`, and "" if `node` is no call."""
    return get_identifier(node.func) if isinstance(node, ast.Call) else ""
