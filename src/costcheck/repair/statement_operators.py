"""Mutation operators that move, join or complete the statements of a learner's program.

Each takes a syntax `node` and an `editor` for its statement, and yields candidate patches: text
replacements, likeliest first. It yields none if it does not apply to `node`.
"""

import ast
import textwrap
from collections.abc import Iterator
from itertools import permutations

from costcheck.repair.editor import ASSIGNMENT_TYPES, REFERENCE_TYPES, Editor, Node
from costcheck.repair.patches import Patch
from costcheck.source import Span
from costcheck.source.syntax_tree import LOOP_TYPES, find_stored_names, get_called_name

MAX_MOVED_STATEMENT_COUNT = 3
MAX_MOVE_DISTANCE = 4  # in statements


def store_result(editor: Editor, node: Node) -> Iterator[Patch]:
    """Assign a result to the variables from which it was computed, as in `w = w - step`."""
    if not isinstance(node, ast.Expr | ast.Assign):
        return
    value = node.value
    targets = []
    if isinstance(value, ast.Call):
        if isinstance(value.func, ast.Attribute) and value.func.attr == "reshape":
            targets.append(editor.get_text(value.func.value))
        names = [editor.get_text(item) for item in value.args if isinstance(item, REFERENCE_TYPES)]
        targets += names + [", ".join(pair) for pair in permutations(names, 2)]
    items = value.elts if isinstance(value, ast.Tuple) else [value]
    first_operands = [item.left for item in items if isinstance(item, ast.BinOp)]
    if len(first_operands) == len(items) and all(map(editor.is_reference, first_operands)):
        targets.append(", ".join(editor.get_text(operand) for operand in first_operands))
    for target in targets:
        yield editor.replace(node, f"{target} = {editor.get_text(value)}")


def add_copy(editor: Editor, node: Node) -> Iterator[Patch]:
    """Turn `old = theta`, which only gives the array a second name, into a copy."""
    if isinstance(node, ast.Assign) and isinstance(node.value, REFERENCE_TYPES):
        yield editor.replace(node.value, f"{editor.get_text(node.value)}.copy()")


def complete_reset(editor: Editor, node: Node) -> Iterator[Patch]:
    """Turn `dw = 0` into `dw = db = 0`, if the function has such a statement elsewhere."""
    if not isinstance(node, ast.Assign):
        return
    tree = editor.tree
    for other in tree.statements:
        is_neighbour = tree.get_function(other) is tree.get_function(node)
        if isinstance(other, ast.Assign) and is_neighbour and is_reset(other) and is_reset(node):
            names, other_names = (find_stored_names(statement) for statement in (node, other))
            if names < other_names:
                yield editor.replace(node, editor.get_text(other))


def is_reset(node: ast.stmt) -> bool:
    """Return whether `node` assigns zeros, as `total = 0` and `gradient = np.zeros(2)` do."""
    if not isinstance(node, ast.Assign):
        return False
    items = getattr(node.value, "elts", [node.value])
    is_zero = all(isinstance(item, ast.Constant) and item.value == 0 for item in items)
    return is_zero or get_called_name(node.value).startswith("zeros")


def move_out_of_loop(editor: Editor, node: Node) -> Iterator[Patch]:
    """Move a statement, with up to two that follow it, to just after or just before its loop."""
    loop = editor.tree.parents[node]
    if not (isinstance(node, ast.stmt) and isinstance(loop, LOOP_TYPES)):
        return
    loop_span = editor.tree.get_lines_span(loop, loop)
    for offset in (loop_span.end, loop_span.start):
        for statements in _list_statement_groups(editor, node):
            if len(statements) < len(loop.body):
                yield _move_statements(editor, statements, offset, indented_as=loop)


def move_into_loop(editor: Editor, node: Node) -> Iterator[Patch]:
    """Move a statement, with up to two that follow it, into the nearer end of a loop beside it."""
    if not isinstance(node, ast.stmt):
        return
    loops = [item for item in editor.tree.get_block(node) if isinstance(item, LOOP_TYPES)]
    for statements in _list_statement_groups(editor, node):
        for loop in (loop for loop in loops if loop not in statements):
            body_span = editor.tree.get_lines_span(loop.body[0], loop.body[-1])
            offset = body_span.end if loop.lineno < node.lineno else body_span.start
            yield _move_statements(editor, statements, offset, indented_as=loop.body[0])


def move_down(editor: Editor, node: Node) -> Iterator[Patch]:
    """Move a statement below one of the next few."""
    if isinstance(node, ast.stmt):
        for later in _list_following(editor, node)[1 : 1 + MAX_MOVE_DISTANCE]:
            offset = editor.tree.get_lines_span(later, later).end
            yield _move_statements(editor, [node], offset, indented_as=node)


def join_updates(editor: Editor, node: Node) -> Iterator[Patch]:
    """Turn two assignments into one, which evaluates both values before it stores either."""
    pair = _list_assignment_pair(editor, node)
    if not pair:
        return
    targets, values = [], []
    for statement in pair:
        if isinstance(statement, ast.Assign):
            targets.append(editor.get_text(statement.targets[0]))
            values.append(editor.get_text(statement.value))
        else:
            targets.append(editor.get_text(statement.target))
            operator = editor.get_operator(statement).removesuffix("=")
            values.append(f"{targets[-1]} {operator} {editor.format_factor(statement.value)}")
    span = Span(editor.tree.get_span(pair[0]).start, editor.tree.get_span(pair[1]).end)
    yield editor.replace(span, f"{', '.join(targets)} = {', '.join(values)}")


def swap_assigned_values(editor: Editor, node: Node) -> Iterator[Patch]:
    """Exchange the right-hand sides of two neighbouring assignments."""
    if pair := _list_assignment_pair(editor, node):
        first, second = (statement.value for statement in pair)
        first_text, second_text = editor.get_text(first), editor.get_text(second)
        yield editor.replace(first, second_text) + editor.replace(second, first_text)


def _list_following(editor: Editor, statement: ast.stmt) -> list[ast.stmt]:
    """Return `statement` and the rest of its block."""
    block = editor.tree.get_block(statement)
    return block[block.index(statement) :]


def _list_statement_groups(editor: Editor, first: ast.stmt) -> list[list[ast.stmt]]:
    """Return each short run of consecutive statements that begins with `first`, shortest first."""
    following = _list_following(editor, first)[:MAX_MOVED_STATEMENT_COUNT]
    return [following[:count] for count in range(1, len(following) + 1)]


def _list_assignment_pair(editor: Editor, node: Node) -> list[ast.Assign | ast.AugAssign]:
    """Return `node` and the next statement if both are assignments, or else an empty list."""
    statements = _list_following(editor, node)[:2] if isinstance(node, ast.stmt) else []
    assignments = [item for item in statements if isinstance(item, ASSIGNMENT_TYPES)]
    return assignments if len(assignments) == 2 else []


def _move_statements(
    editor: Editor, statements: list[ast.stmt], offset: int, indented_as: ast.stmt
) -> Patch:
    """Return the patch that moves `statements` to `offset`, with the indent of `indented_as`."""
    span = editor.tree.get_lines_span(statements[0], statements[-1])
    indent = editor.tree.get_indent(indented_as)
    text = textwrap.indent(textwrap.dedent(editor.get_text(span)), indent)
    if offset in (span.start, span.end):  # Only the indentation changes.
        return editor.replace(span, text)
    return editor.replace(span, "") + editor.insert(offset, text)
