"""Mutation operators that change which values an expression uses, or their shapes and types.

Each takes a syntax `node` of a learner's program and an `editor` for its statement, and yields
candidate patches: text replacements, likeliest first. It yields none if it does not apply to
`node`. `editor.names` holds the variables that a patch may introduce.
"""

import ast
import re
from collections.abc import Iterator
from difflib import SequenceMatcher, get_close_matches
from itertools import combinations

from costcheck.naming import guess_role
from costcheck.repair.editor import Editor, Node
from costcheck.repair.patches import Patch
from costcheck.source import Span
from costcheck.source.syntax_tree import get_called_name, get_identifier

MAX_SWAPPED_ITEM_COUNT = 8
_RESHAPING_METHOD_NAMES = ("reshape", "ravel", "flatten")


def swap_items(editor: Editor, node: Node) -> Iterator[Patch]:
    """Swap two arguments of a call, or two items of a tuple. The most similar come first."""
    items: list[ast.expr] = node.args if isinstance(node, ast.Call) else getattr(node, "elts", [])
    if len(items) > MAX_SWAPPED_ITEM_COUNT:
        return
    if isinstance(node, ast.Call):
        items = _drop_matching_arguments(editor, node)

    def measure_similarity(pair: tuple[ast.expr, ast.expr]) -> float:
        """Return how alike the texts of `pair` are, from 0 to 1."""
        return SequenceMatcher(None, editor.get_text(pair[0]), editor.get_text(pair[1])).ratio()

    for first, second in sorted(combinations(items, 2), key=measure_similarity, reverse=True):
        first_text, second_text = editor.get_text(first), editor.get_text(second)
        yield editor.replace(first, second_text) + editor.replace(second, first_text)


def _drop_matching_arguments(editor: Editor, call: ast.Call) -> list[ast.expr]:
    """Return the arguments of `call`, without those that are named like their own parameters."""
    definitions = (node for node in editor.tree.statements if isinstance(node, ast.FunctionDef))
    function = next((node for node in definitions if node.name == get_called_name(call)), None)
    names = [parameter.arg for parameter in function.args.args] if function else []
    names = [name for name in names if name != "self"]

    def is_matching(argument: ast.expr, name: str) -> bool:
        """Return whether `argument` has the parameter's `name`, or a name for the same role."""
        text = editor.get_text(argument)
        role = guess_role(text)
        return text == name or (role is not None and role is guess_role(name))

    matching = [
        item for item, name in zip(call.args, names, strict=False) if is_matching(item, name)
    ]
    return [argument for argument in call.args if argument not in matching]


def swap_slope_and_intercept(editor: Editor, node: Node) -> Iterator[Patch]:
    """Turn `b * x + w` into `w * x + b`."""
    if not (isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add)):
        return
    for product, term in ((node.left, node.right), (node.right, node.left)):
        if isinstance(product, ast.BinOp) and editor.is_reference(term):
            for factor in (product.left, product.right):
                factor_text, term_text = editor.get_text(factor), editor.get_text(term)
                yield editor.replace(factor, term_text) + editor.replace(term, factor_text)


def replace_name(editor: Editor, node: Node) -> Iterator[Patch]:
    """Replace a variable with another. Those with a similar spelling come first."""
    if editor.is_reference(node):
        text = editor.get_text(node)
        names = dict.fromkeys(get_close_matches(text, editor.names) + editor.names)
        yield from (editor.replace(node, name) for name in names if name != text)


def reuse_variable(editor: Editor, node: Node) -> Iterator[Patch]:
    """Replace a sum or a difference with a variable that may hold its earlier value."""
    is_argument = isinstance(editor.tree.parents[node], ast.Call)
    is_factor = editor.get_operator(editor.tree.parents[node]) == "*"
    if (
        isinstance(node, ast.BinOp)
        and editor.get_operator(node) in "+-"
        and (is_argument or is_factor)
    ):
        span = editor.tree.get_bracketed_span(node) if is_factor else node
        yield from (editor.replace(span, name) for name in editor.names)


def replace_index(editor: Editor, node: Node) -> Iterator[Patch]:
    """Replace the index 0 or 1 with the variable of an enclosing loop, or with the other index."""
    ancestors = list(editor.tree.walk_ancestors(node))
    is_index = any(isinstance(ancestor, ast.Subscript) for ancestor in ancestors[:2])
    if isinstance(node, ast.Constant) and node.value in (0, 1) and is_index:
        loop_names = [
            get_identifier(loop.target) for loop in ancestors if isinstance(loop, ast.For)
        ]
        for text in [*filter(None, loop_names), "1" if node.value == 0 else "0"]:
            yield editor.replace(node, text)


def restore_full_range(editor: Editor, node: Node) -> Iterator[Patch]:
    """Make a range start at 0 and drop the offset from its end, or remove a slice."""
    match node:
        case ast.Call(func=ast.Name(id="range"), args=[stop] | [_, stop]):
            yield editor.replace(node, f"range({editor.get_text(stop)})")
            if isinstance(stop, ast.BinOp) and isinstance(stop.op, ast.Add | ast.Sub):
                yield editor.replace(node, f"range({editor.get_text(stop.left)})")
        case ast.Subscript(value=sequence, slice=ast.Slice()):
            start = editor.tree.get_bracketed_span(sequence).end
            yield editor.replace(Span(start, editor.tree.get_span(node).end), "")


def add_axis_argument(editor: Editor, node: Node) -> Iterator[Patch]:
    """Add `axis=0` or `axis=1` to a call of `sum` or `mean`."""
    if (
        isinstance(node, ast.Call)
        and get_called_name(node) in ("sum", "mean")
        and not node.keywords
    ):
        separator = ", " if node.args else ""
        for axis in (0, 1):
            yield editor.insert(editor.tree.get_span(node).end - 1, f"{separator}axis={axis}")


def remove_reshape(editor: Editor, node: Node) -> Iterator[Patch]:
    """Remove a `.reshape(...)`, a `.ravel()`, a `.T` or a new axis, or make a column instead."""
    match node:
        case ast.Call(func=ast.Attribute(value=array, attr=name)) if (
            name in _RESHAPING_METHOD_NAMES
        ):
            if editor.get_text(array) not in ("np", "numpy"):
                yield editor.replace(node, editor.format_atom(array))
                yield editor.replace(node, f"{editor.format_atom(array)}.reshape(-1, 1)")
        case ast.Attribute(value=array, attr="T"):
            yield editor.replace(node, editor.format_atom(array))
        case ast.Subscript(value=array, slice=ast.Tuple(elts=indices)):
            if any(editor.get_text(index) in ("None", "np.newaxis") for index in indices):
                yield editor.replace(node, editor.format_atom(array))


def add_reshape(editor: Editor, node: Node) -> Iterator[Patch]:
    """Append `.ravel()`, `.reshape(-1, 1)` or `.T` to a value."""
    is_read = isinstance(getattr(node, "ctx", None), ast.Load) and editor.is_reference(node)
    if isinstance(node, ast.expr) and (is_read or editor.is_complete_value(node)):
        for suffix in (".ravel()", ".reshape(-1, 1)", ".T"):
            yield editor.replace(node, editor.format_atom(node) + suffix)


def use_floats(editor: Editor, node: Node) -> Iterator[Patch]:
    """Make an array of floats in place of an array of integers."""
    if not isinstance(node, ast.Call):
        return
    for keyword in node.keywords:
        if keyword.arg == "dtype" and re.fullmatch(r"[\w.]*int\w*", editor.get_text(keyword.value)):
            yield editor.replace(keyword.value, "float")
    if get_called_name(node) in ("array", "matrix") and not node.keywords:
        yield editor.insert(editor.tree.get_span(node).end - 1, ", dtype=float")
