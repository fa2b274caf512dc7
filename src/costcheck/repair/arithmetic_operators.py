"""Mutation operators that change the arithmetic of an expression in a learner's program.

Each takes a syntax `node` and an `editor` for its statement, and yields candidate patches: text
replacements, likeliest first. It yields none if it does not apply to `node`. `editor.names` holds
the variables that a patch may introduce. The search validates each patch by running the program.

A complete value is a whole expression that is assigned, returned or passed, and not a part of one.
"""

import ast
from collections.abc import Iterator

from costcheck.repair.editor import ASSIGNMENT_TYPES, Editor, Node
from costcheck.repair.patches import Patch
from costcheck.source import Span
from costcheck.source.syntax_tree import get_called_name

_FLIPPED_OPERATORS = {"+": "-", "-": "+", "+=": "-=", "-=": "+=", "=-": "-="}
# What a learner may have meant by each operator.
_CONFUSED_OPERATORS = {
    "^": ("**",),
    "*": ("**", "/", "@", "+", "-"),
    "/": ("*",),
    "//": ("/",),
    "@": ("*",),
    "+": ("*",),
    "**": ("*",),
}
_REMOVABLE_FUNCTION_NAMES = frozenset({"abs", "absolute", "fabs", "square", "int", "round"})


def flip_operator_sign(editor: Editor, node: Node) -> Iterator[Patch]:
    """Turn an addition into a subtraction, or the reverse. `=-` is a mistyped `-=`."""
    if flipped := _FLIPPED_OPERATORS.get(editor.get_operator(node)):
        yield editor.replace_operator(node, flipped)


def remove_minus(editor: Editor, node: Node) -> Iterator[Patch]:
    """Turn `-error` into `error`."""
    if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.USub):
        start = editor.tree.get_span(node).start
        yield editor.replace(Span(start, start + 1), "")


def reverse_subtraction(editor: Editor, node: Node) -> Iterator[Patch]:
    """Turn `y - prediction` into `prediction - y`."""
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Sub):
        yield editor.replace(
            node, f"{editor.get_text(node.right)} - {editor.format_factor(node.left)}"
        )


def negate_value(editor: Editor, node: Node) -> Iterator[Patch]:
    """Turn `dw = total` into `dw = -total`."""
    is_assigned = isinstance(editor.tree.parents[node], (*ASSIGNMENT_TYPES, ast.Return, ast.Tuple))
    if isinstance(node, ast.expr) and editor.is_complete_value(node) and is_assigned:
        yield editor.replace(node, f"-{editor.format_factor(node)}")


def toggle_accumulation(editor: Editor, node: Node) -> Iterator[Patch]:
    """Turn an assignment into an accumulation, or the reverse. `=+` is a mistyped `+=`."""
    replacements = {"=": ("+=", "-="), "=+": ("+=",), "+=": ("=",)}
    for operator in replacements.get(editor.get_operator(node), ()):
        yield editor.replace_operator(node, operator)


def replace_confused_operator(editor: Editor, node: Node) -> Iterator[Patch]:
    """Replace an operator with one that is easily confused with it, such as `^` with `**`."""
    operator = editor.get_operator(node)
    suffix = "=" if operator.endswith("=") else ""
    has_exponent_2 = isinstance(node, ast.BinOp) and editor.get_text(node.right) == "2"
    for replacement in _CONFUSED_OPERATORS.get(operator.removesuffix("="), ()):
        if replacement != "**" or has_exponent_2:
            yield editor.replace_operator(node, replacement + suffix)


def move_brackets(editor: Editor, node: Node) -> Iterator[Patch]:
    """Regroup two neighbouring operations, as from `1 / 2 * m` to `1 / (2 * m)`."""
    if not isinstance(node, ast.BinOp):
        return
    tree = editor.tree

    def add_brackets(first: ast.expr, last: ast.expr) -> Patch:
        """Return the patch that puts the text from `first` to `last` in parentheses."""
        span = Span(tree.get_bracketed_span(first).start, tree.get_bracketed_span(last).end)
        return editor.replace(span, f"({editor.get_text(span)})")

    for operand in (node.left, node.right):
        if not isinstance(operand, ast.BinOp):
            continue
        if tree.get_bracketed_span(operand) != tree.get_span(operand):
            yield editor.replace(tree.get_bracketed_span(operand), editor.get_text(operand))
        elif operand is node.left:
            yield add_brackets(operand.right, node.right)
        else:
            yield add_brackets(node.left, operand.left)
            yield add_brackets(operand, operand)


def move_into_call(editor: Editor, node: Node) -> Iterator[Patch]:
    """Apply an operation before a call and not after it: `sum(e) ** 2` becomes `sum(e ** 2)`."""
    if not isinstance(node, ast.BinOp):
        return
    call = node.left.right if isinstance(node.left, ast.BinOp) else node.left
    if isinstance(call, ast.Call) and len(call.args) == 1:
        call_span, end = editor.tree.get_bracketed_span(call), editor.tree.get_span(node).end
        operation = editor.get_text(Span(call_span.end, end))
        text = f"{editor.get_text(call.func)}({editor.format_factor(call.args[0])}{operation})"
        yield editor.replace(Span(call_span.start, end), text)


def multiply_by_name(editor: Editor, node: Node) -> Iterator[Patch]:
    """Multiply a whole value, or the terms of a `.sum()` or a `.mean()`, by a variable."""
    match node:
        case ast.Call(func=ast.Attribute(value=terms, attr="sum" | "mean"), args=[]):
            for name in editor.names:
                text = f"({editor.format_factor(terms)} * {name})"
                yield editor.replace(editor.tree.get_bracketed_span(terms), text)
        case ast.expr() if editor.is_complete_value(node):
            # The parentheses around a call's only argument belong to the call.
            is_argument = isinstance(editor.tree.parents[node], ast.Call)
            target = node if is_argument else editor.tree.get_bracketed_span(node)
            for name in editor.names:
                yield editor.replace(target, f"{editor.format_factor(node)} * {name}")


def use_dot_product(editor: Editor, node: Node) -> Iterator[Patch]:
    """Turn `np.sum(error)` into `np.dot(X.T, error)`, for an x that is a column."""
    match node:
        case ast.Call(func=ast.Attribute(value=module, attr="sum"), args=[terms]):
            for name in editor.names:
                text = f"{editor.get_text(module)}.dot({name}.T, {editor.get_text(terms)})"
                yield editor.replace(node, text)


def scale_step(editor: Editor, node: Node) -> Iterator[Patch]:
    """Multiply what an update adds or subtracts by a variable, such as the learning rate."""
    parent = editor.tree.parents[node]
    is_operand = node in (getattr(parent, "right", None), getattr(parent, "value", None))
    if isinstance(node, ast.expr) and is_operand and editor.get_operator(parent)[:1] in ("-", "+"):
        for name in editor.names:
            yield editor.replace(node, f"{name} * {editor.format_factor(node)}")


def divide_by_name(editor: Editor, node: Node) -> Iterator[Patch]:
    """Divide a term or a complete value by a variable, as from `total` to `total / m`."""
    is_term = editor.get_operator(editor.tree.parents[node]) in ("-", "+")
    if isinstance(node, ast.expr) and (is_term or editor.is_complete_value(node)):
        for name in editor.names:
            yield editor.replace(node, f"{editor.format_factor(node)} / {name}")


def add_term(editor: Editor, node: Node) -> Iterator[Patch]:
    """Add a variable to a product or to a whole sum, or subtract one from it."""
    operator = editor.get_operator(node)
    is_product = operator in ("*", "@") or get_called_name(node) in ("dot", "matmul")
    is_complete = editor.is_complete_value(node) and (
        operator == "+" or not isinstance(node, ast.BinOp)
    )
    if not (isinstance(node, ast.expr) and (is_product or is_complete)):
        return
    parent = editor.tree.parents[node]
    has_brackets = editor.tree.get_bracketed_span(node) != editor.tree.get_span(node)
    is_first_term = (
        editor.get_operator(parent) in ("+", "-") and getattr(parent, "left", None) is node
    )
    needs_brackets = isinstance(parent, ast.BinOp) and not (has_brackets or is_first_term)
    for name in editor.names:
        for sign in "+-":
            text = f"{editor.get_text(node)} {sign} {name}"
            yield editor.replace(node, f"({text})" if needs_brackets else text)


def add_square(editor: Editor, node: Node) -> Iterator[Patch]:
    """Turn `error` or `abs(error)` into `error ** 2`."""
    if isinstance(node, ast.Call) and get_called_name(node) in ("abs", "absolute") and node.args:
        yield editor.replace(node, f"{editor.format_atom(node.args[0])} ** 2")
    elif isinstance(node, ast.expr) and editor.is_complete_value(node):
        yield editor.replace(node, f"{editor.format_atom(node)} ** 2")


def add_sum(editor: Editor, node: Node) -> Iterator[Patch]:
    """Turn `error * x` into `np.sum(error * x)` or `np.mean(error * x)`."""
    is_product = editor.get_operator(node) == "*"
    if isinstance(node, ast.expr) and (editor.is_complete_value(node) or is_product):
        imports = (item for item in editor.tree.nodes if isinstance(item, ast.alias))
        prefix = "np." if any(alias.asname == "np" for alias in imports) else ""
        for function in ("sum", "mean") if prefix else ("sum",):
            yield editor.replace(node, f"{prefix}{function}({editor.get_text(node)})")


def remove_operation(editor: Editor, node: Node) -> Iterator[Patch]:
    """Remove a factor, a divisor, an exponent, or a call such as `abs(...)` or `.sum()`."""
    operator = editor.get_operator(node)
    match node:
        case ast.BinOp(left=left, right=right) if operator in ("*", "/", "**"):
            for operand in (left, right) if operator == "*" else (left,):
                yield editor.replace(node, editor.get_text(editor.tree.get_bracketed_span(operand)))
        case ast.AugAssign() if operator in ("*=", "/="):
            yield editor.replace(editor.tree.get_lines_span(node, node), "")
        case ast.Call(args=[first, *_]) if get_called_name(node) in _REMOVABLE_FUNCTION_NAMES:
            yield editor.replace(node, editor.format_factor(first))
        case ast.Call(func=ast.Attribute(value=terms, attr="sum" | "mean"), args=[]):
            yield editor.replace(node, editor.format_atom(terms))


def swap_sum_and_mean(editor: Editor, node: Node) -> Iterator[Patch]:
    """Turn a call of `sum` into a call of `mean`, or the reverse."""
    name = get_called_name(node)
    if isinstance(node, ast.Call) and name in ("sum", "mean"):
        end = editor.tree.get_span(node.func).end
        yield editor.replace(Span(end - len(name), end), "mean" if name == "sum" else "sum")
