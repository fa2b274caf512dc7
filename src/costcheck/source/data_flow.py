"""A static graph of which variables each variable gets its value from.

The graph ignores the order of statements, and resolves functions and attributes by name alone. It
can therefore hold edges that no execution follows. That is safe, because it only selects candidate
statements, and every patch is validated by running it.
"""

import ast
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from costcheck.source.syntax_tree import (
    FUNCTION_TYPES,
    Function,
    SyntaxTree,
    find_stored_names,
    get_called_name,
    get_identifier,
    list_scope_nodes,
    walk_expressions,
)

RETURN_VALUE = "<return>"
# These give the size of a container, which does not depend on the values in it.
_SIZE_NAMES = frozenset({"len", "shape", "size"})
# These return their argument's value, possibly in another type.
_CONVERSION_NAMES = frozenset({"float", "int", "float32", "float64", "array", "asarray", "list"})
_MUTATING_METHOD_NAMES = frozenset({"append", "extend", "insert"})


class Variable(NamedTuple):
    """A local variable of `function`, or else a global, an attribute or a dictionary key."""

    function: Function | None
    name: str


class Statement(NamedTuple):
    """A statement, with the tree that holds it."""

    tree: SyntaxTree
    node: ast.stmt


class Literal(NamedTuple):
    """A numeric literal, with the tree that holds it."""

    tree: SyntaxTree
    node: ast.Constant
    value: float


class Definition(NamedTuple):
    """An expression whose value is stored in a variable, passed to it, or returned as it."""

    tree: SyntaxTree
    value: ast.expr


class DataFlow:
    """The data flow of the program whose files are `trees`."""

    def __init__(self, trees: Iterable[SyntaxTree]) -> None:
        self.trees = list(trees)
        self._definitions: dict[Variable, list[Definition]] = defaultdict(list)
        self._functions_by_name: dict[str, list[Function]] = defaultdict(list)
        self._local_names: dict[Function, set[str]] = {}
        for tree in self.trees:
            for node in tree.nodes:
                if isinstance(node, FUNCTION_TYPES):
                    self._add_function(tree, node)
        for tree in self.trees:
            for node in tree.nodes:
                self._add_node(tree, node)

    def find_variables(self, names: Iterable[str]) -> set[Variable]:
        """Return the variables, of any function, that have one of `names`."""
        name_set = set(names)
        return {variable for variable in self._definitions if variable.name in name_set}

    def find_functions(self, name: str) -> list[Function]:
        """Return the functions that a call of `name` may run. A class gives its `__init__`."""
        return self._functions_by_name.get(name, [])

    def find_read_variables(self, tree: SyntaxTree, expression: ast.AST) -> set[Variable]:
        """Return the variables whose values `expression` uses, including functions' results."""
        variables = set()
        pending = [expression]
        for node in pending:  # The list grows as it is read.
            if get_called_name(node) == "len" or getattr(node, "attr", "") in _SIZE_NAMES:
                continue
            if get_identifier(node):
                variables.add(self._resolve_variable(tree, node))
            for function in self.find_functions(get_called_name(node)):
                variables.add(Variable(function, RETURN_VALUE))
            pending += ast.iter_child_nodes(node)
        return variables

    def find_dependents(self, sources: set[Variable]) -> set[Variable]:
        """Return `sources` and every variable whose value is computed from them."""
        readers: dict[Variable, set[Variable]] = defaultdict(set)
        for variable, definitions in self._definitions.items():
            for definition in definitions:
                for source in self.find_read_variables(*definition):
                    readers[source].add(variable)
        dependents = set(sources)
        pending = list(sources)
        while pending:
            new_dependents = readers[pending.pop()] - dependents
            dependents |= new_dependents
            pending += new_dependents
        return dependents

    def reads_any(self, statement: Statement, variables: set[Variable]) -> bool:
        """Return whether `statement`, without its nested statements, uses one of `variables`."""
        tree, node = statement
        expressions = [child for child in walk_expressions(node) if tree.parents[child] is node]
        if isinstance(node, ast.Assign):
            expressions = [node.value]
        return any(self.find_read_variables(tree, child) & variables for child in expressions)

    def trace_backwards(
        self, targets: set[Variable], barriers: Iterable[Variable] = ()
    ) -> dict[Statement, int]:
        """Return each statement on which `targets` depend, with its distance from them in edges.

        The search does not go on to what the variables `barriers` depend on.
        """
        distances: dict[Statement, int] = {}
        visited = {*targets, *barriers}
        pending = deque((variable, 0) for variable in targets)
        while pending:
            variable, distance = pending.popleft()
            for tree, value in self._definitions.get(variable, []):
                ancestors = tree.walk_ancestors(value)
                node = next(ancestor for ancestor in ancestors if isinstance(ancestor, ast.stmt))
                distances.setdefault(Statement(tree, node), distance)
                sources = self.find_read_variables(tree, value) - visited
                visited |= sources
                pending += ((source, distance + 1) for source in sources)
        return distances

    def find_literals(self, tree: SyntaxTree, expression: ast.expr) -> list[Literal]:
        """Return the numeric literals whose values reach `expression`, in the text's order."""
        return self._find_literals([Definition(tree, expression)])

    def find_variable_literals(self, variables: set[Variable]) -> list[Literal]:
        """Return the numeric literals whose values reach `variables`, in the text's order."""
        return self._find_literals(
            [definition for variable in variables for definition in self._definitions[variable]]
        )

    def _find_literals(self, pending: list[Definition]) -> list[Literal]:
        """Return the literals of which the values of `pending` are unchanged copies."""
        literals = []
        visited = set()
        while pending:
            definition = pending.pop()
            if definition in visited:
                continue
            visited.add(definition)
            tree, node = definition
            if isinstance(node, ast.Constant) and isinstance(node.value, int | float):
                literals.append(Literal(tree, node, node.value))
            else:
                pending += self._find_copied_values(tree, node)
        return sorted(literals, key=lambda literal: (literal.node.lineno, literal.node.col_offset))

    def _find_copied_values(self, tree: SyntaxTree, node: ast.expr) -> list[Definition]:
        """Return the expressions of which the value of `node` is an unchanged copy or an item."""
        if get_identifier(node):
            return list(self._definitions.get(self._resolve_variable(tree, node), []))
        match node:
            case ast.List(elts=items) | ast.Tuple(elts=items):
                return [Definition(tree, item) for item in items]
            case ast.Subscript(value=container):
                return [Definition(tree, container)]
            case ast.Call(args=[argument]) if get_called_name(node) in _CONVERSION_NAMES:
                return [Definition(tree, argument)]
        return []

    def _resolve_variable(self, tree: SyntaxTree, node: ast.AST) -> Variable:
        """Return the variable for `node`, which is a name, an attribute or a string subscript."""
        name = get_identifier(node)
        function = tree.get_function(node) if isinstance(node, ast.Name) else None
        while function and name not in self._local_names[function]:
            function = tree.get_function(function)
        return Variable(function, name)

    def _add_function(self, tree: SyntaxTree, function: Function) -> None:
        """Record the local variables of `function`, and the name by which it is called."""
        nodes = list_scope_nodes(function)
        parameter_names = {node.arg for node in nodes if isinstance(node, ast.arg)}
        declarations = (node for node in nodes if isinstance(node, ast.Global | ast.Nonlocal))
        outer_names = {name for declaration in declarations for name in declaration.names}
        self._local_names[function] = (parameter_names | find_stored_names(function)) - outer_names

        parent = tree.parents[function]
        if isinstance(function, ast.Lambda):
            name = get_identifier(parent.targets[0]) if isinstance(parent, ast.Assign) else ""
        elif function.name == "__init__" and isinstance(parent, ast.ClassDef):
            name = parent.name
        else:
            name = function.name
        if name:
            self._functions_by_name[name].append(function)

    def _add_node(self, tree: SyntaxTree, node: ast.AST) -> None:
        """Record each value that `node` itself stores, passes or returns."""
        match node:
            case ast.Assign(targets=targets, value=value):
                for target in targets:
                    self._add_assignment(tree, target, value)
            case (
                ast.AugAssign(target=target, value=value)
                | ast.NamedExpr(target=target, value=value)
                | ast.AnnAssign(target=target, value=ast.expr() as value)
                | ast.For(target=target, iter=value)
                | ast.comprehension(target=target, iter=value)
            ):
                self._add_assignment(tree, target, value)
            case ast.Return(value=ast.expr() as value) | ast.Lambda(body=value):
                self._add_definition(Variable(tree.get_function(value), RETURN_VALUE), tree, value)
            case ast.Call():
                self._add_arguments(tree, node)
            case ast.arguments() | ast.Dict():
                for variable, value in _list_named_values(tree, node):
                    self._add_definition(variable, tree, value)

    def _add_assignment(self, tree: SyntaxTree, target: ast.expr, value: ast.expr) -> None:
        """Record that `value` flows into each variable of `target`."""
        if isinstance(target, ast.Tuple | ast.List):
            values = getattr(value, "elts", [])
            if len(values) != len(target.elts):
                values = [value] * len(target.elts)
            for item, item_value in zip(target.elts, values, strict=True):
                self._add_assignment(tree, item, item_value)
            return
        if get_identifier(target):
            self._add_definition(self._resolve_variable(tree, target), tree, value)
        if isinstance(target, ast.Subscript | ast.Starred):
            self._add_assignment(tree, target.value, value)

    def _add_arguments(self, tree: SyntaxTree, call: ast.Call) -> None:
        """Record that each argument of `call` flows into a parameter, or into a mutated list."""
        functions = self.find_functions(get_called_name(call))
        for function in functions:
            names = [parameter.arg for parameter in function.args.posonlyargs + function.args.args]
            if names[:1] in (["self"], ["cls"]):
                del names[0]
            for name, argument in zip(names, call.args, strict=False):
                self._add_definition(Variable(function, name), tree, argument)
        # A keyword of an unknown callable, such as `dict` or a dataclass, names an attribute.
        scopes: list[Function | None] = [*functions] or [None]
        for keyword in call.keywords:
            for scope in scopes:
                self._add_definition(Variable(scope, keyword.arg or ""), tree, keyword.value)
        if isinstance(call.func, ast.Attribute) and call.func.attr in _MUTATING_METHOD_NAMES:
            for argument in call.args:
                self._add_assignment(tree, call.func.value, argument)

    def _add_definition(self, variable: Variable, tree: SyntaxTree, value: ast.expr) -> None:
        """Record that `variable` can get its value from the expression `value` in `tree`."""
        self._definitions[variable].append(Definition(tree, value))


def _list_named_values(
    tree: SyntaxTree, node: ast.arguments | ast.Dict
) -> Iterator[tuple[Variable, ast.expr]]:
    """Yield each parameter with its default value, or each string key with its value."""
    if isinstance(node, ast.Dict):
        for key, value in zip(node.keys, node.values, strict=True):
            if isinstance(key, ast.Constant) and isinstance(key.value, str):
                yield Variable(None, key.value), value
        return
    positional = zip(reversed(node.posonlyargs + node.args), reversed(node.defaults), strict=False)
    keyword_only = zip(node.kwonlyargs, node.kw_defaults, strict=True)
    for parameter, default in [*positional, *keyword_only]:
        if default:
            yield Variable(tree.get_function(node), parameter.arg), default
