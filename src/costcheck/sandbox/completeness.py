"""Decide, from the syntax alone, whether code that did not run could have affected training.

The sandbox skips a statement that needs something it lacks, such as a missing module. A program can
still be called correct if the skipped code could neither train a model nor change its data.
"""

import ast
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

from costcheck.results import SourceLocation
from costcheck.source import SyntaxTree
from costcheck.source.syntax_tree import (
    FUNCTION_TYPES,
    LOOP_TYPES,
    get_called_name,
    get_identifier,
)

# The methods that change their object: those of Python's containers, NumPy and pandas.
_MUTATING_METHOD_NAMES = frozenset(
    {"add", "append", "clear", "extend", "fill", "insert", "pop", "remove", "resize", "reverse"}
    | {"setdefault", "shuffle", "sort", "update"}
)


class UnfinishedCode:
    """The code that an exception prevented from running.

    Args:
        stack: The lines that were running, outermost first.
        trees: The program's files, by path.
        resumed_path: The file whose next top-level statement runs in spite of the exception.
    """

    def __init__(
        self, stack: Sequence[SourceLocation], trees: Mapping[str, SyntaxTree], resumed_path: str
    ) -> None:
        self._definitions: dict[str, list[ast.AST]] = defaultdict(list)
        for tree in trees.values():
            for statement in tree.statements:
                if isinstance(statement, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
                    self._definitions[statement.name].append(statement)

        statements: list[ast.AST] = []
        for location in (location for location in stack if location.path in trees):
            tree = trees[location.path]
            if running_statement := tree.find_statement(location.line):
                # An outer statement is a call in progress, whose remainder the next line gives.
                if location is stack[-1]:
                    statements.append(running_statement)
                statements += _list_remainder(tree, running_statement, tree.path == resumed_path)
        self._nodes = self._walk_with_callees(statements)

    def may_train(self) -> bool:
        """Return whether it has a loop that carries a value from one iteration to the next."""
        loops = (node for node in self._nodes if isinstance(node, LOOP_TYPES))
        return any(
            _has_loop_carried_variable(loop)
            or any(map(_is_update, self._walk_with_callees([loop])))
            for loop in loops
        )

    def may_mutate(self) -> bool:
        """Return whether it changes an object or a global, and does not merely bind new names."""
        return any(_is_update(node) or _is_mutating_call(node) for node in self._nodes)

    def _walk_with_callees(self, roots: Iterable[ast.AST]) -> list[ast.AST]:
        """Return the nodes of `roots`, and of every function or class that they name."""
        nodes = [node for root in roots for node in ast.walk(root)]
        visited_names = set()
        for node in nodes:  # The list grows as it is read.
            name = get_identifier(node)
            if name not in visited_names:
                visited_names.add(name)
                nodes += (child for item in self._definitions[name] for child in ast.walk(item))
        return nodes


def _list_remainder(tree: SyntaxTree, statement: ast.stmt, is_resumed: bool) -> Iterator[ast.AST]:
    """Yield what follows `statement` in its function, and the whole of each enclosing loop."""
    for node in [statement, *tree.walk_ancestors(statement)]:
        if isinstance(node, (*FUNCTION_TYPES, ast.Module)):
            return
        if isinstance(node, LOOP_TYPES):
            yield node
        is_top_level = tree.parents[node] is tree.module
        if isinstance(node, ast.stmt) and not (is_top_level and is_resumed):
            block = tree.get_block(node)
            yield from block[block.index(node) + 1 :]


def _has_loop_carried_variable(loop: ast.For | ast.While) -> bool:
    """Return whether the body of `loop` assigns a variable on or after a line that reads it."""
    first_reads: dict[str, int] = {}
    first_assignments: dict[str, int] = {}
    names = [node for item in loop.body for node in ast.walk(item) if isinstance(node, ast.Name)]
    for name in sorted(names, key=lambda name: name.lineno):
        first_lines = first_reads if isinstance(name.ctx, ast.Load) else first_assignments
        first_lines.setdefault(name.id, name.lineno)
    shared_names = first_reads.keys() & first_assignments.keys()
    return any(first_reads[name] <= first_assignments[name] for name in shared_names)


def _is_update(node: ast.AST) -> bool:
    """Return whether `node` writes to an existing variable, attribute or item."""
    if isinstance(node, ast.Attribute | ast.Subscript):
        return not isinstance(node.ctx, ast.Load)
    return isinstance(node, ast.AugAssign | ast.Global | ast.Nonlocal)


def _is_mutating_call(node: ast.AST) -> bool:
    """Return whether `node` is a call that changes an object, such as `rows.sort()`."""
    if not isinstance(node, ast.Call):
        return False
    has_output_keyword = any(keyword.arg in ("inplace", "out") for keyword in node.keywords)
    return has_output_keyword or get_called_name(node) in _MUTATING_METHOD_NAMES
