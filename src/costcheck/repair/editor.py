"""`Editor`, with which a mutation operator reads a statement and builds patches for it.

A mutation operator is a function that proposes one kind of small edit to a learner's code. A patch
is a tuple of text replacements.
"""

import ast
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from costcheck.repair.patches import Patch, Replacement
from costcheck.source import Span, SyntaxTree

REFERENCE_TYPES = (ast.Name, ast.Attribute, ast.Subscript)
ASSIGNMENT_TYPES = (ast.Assign, ast.AugAssign)
# The nodes that take an expression as a whole: they store it, return it, pass it or list it.
_CONSUMER_TYPES = (
    *ASSIGNMENT_TYPES,
    *(ast.Return, ast.Call, ast.Tuple, ast.List, ast.ListComp, ast.GeneratorExp, ast.Lambda),
)

type Node = ast.expr | ast.stmt


@dataclass(frozen=True)
class Editor:
    """Edits one statement of `tree`.

    Attributes:
        tree: The statement's file.
        names: The variables, such as `b` or `x[i]`, that a patch may bring in, likeliest first.
    """

    tree: SyntaxTree
    names: list[str]

    def replace(self, target: Node | Span, text: str) -> Patch:
        """Return the patch that puts `text` in place of `target`."""
        span = target if isinstance(target, Span) else self.tree.get_span(target)
        return (Replacement(self.tree.path, span, text),)

    def insert(self, offset: int, text: str) -> Patch:
        """Return the patch that inserts `text` at the character `offset`."""
        return self.replace(Span(offset, offset), text)

    def replace_operator(self, node: Node, operator: str) -> Patch:
        """Return the patch that gives `node`, an operation or an assignment, the `operator`."""
        assert isinstance(node, (ast.BinOp, *ASSIGNMENT_TYPES))
        return self.replace(self.tree.get_operator_span(node), operator)

    def get_text(self, part: Node | Span) -> str:
        """Return the source text of `part`."""
        return self.tree.get_text(part)

    def get_operator(self, node: ast.AST) -> str:
        """Return the operator of `node` as written, such as "+" or "-=", or "" if it has none."""
        if not isinstance(node, (ast.BinOp, *ASSIGNMENT_TYPES)):
            return ""
        return self.tree.get_text(self.tree.get_operator_span(node))

    def format_factor(self, node: ast.expr) -> str:
        """Return the text of `node`, in brackets if a product would need them."""
        is_sum = isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add | ast.Sub)
        return f"({self.get_text(node)})" if is_sum else self.get_text(node)

    def format_atom(self, node: ast.expr) -> str:
        """Return the text of `node`, in brackets if a power or a dot would need them."""
        is_compound = isinstance(node, ast.BinOp | ast.UnaryOp)
        return f"({self.get_text(node)})" if is_compound else self.get_text(node)

    def is_reference(self, node: ast.AST) -> bool:
        """Return whether `node` is a variable, an attribute or an item that is used whole."""
        return isinstance(node, REFERENCE_TYPES) and not self._is_receiver(node)

    def is_complete_value(self, node: ast.AST) -> bool:
        """Return whether `node` is all of a value that is stored, returned, passed or listed."""
        if not isinstance(node, (*REFERENCE_TYPES, ast.BinOp, ast.Call)) or self._is_receiver(node):
            return False
        is_read = isinstance(getattr(node, "ctx", ast.Load()), ast.Load)
        return is_read and isinstance(self.tree.parents[node], _CONSUMER_TYPES)

    def _is_receiver(self, node: ast.AST) -> bool:
        """Return whether `node` is followed by a dot, or is the function of a call."""
        parent = self.tree.parents[node]
        return isinstance(parent, ast.Attribute) or getattr(parent, "func", None) is node


# It yields the patches of one kind for a node, likeliest first. Most will fail validation.
type MutationOperator = Callable[[Editor, Node], Iterator[Patch]]
