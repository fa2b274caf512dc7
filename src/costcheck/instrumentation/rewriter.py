"""Compile a program with calls to a `LoopMonitor` in it.

A loop on line 7 becomes:

    def _body_7():  # one iteration, on the very same variables
        nonlocal w, b
        ...
    _loop_7 = monitor.enter_loop(path, 7, _body_7, target_names)
    try:
        for step in range(1000):
            if _loop_7: _loop_7.start_iteration()
            ...
    finally:
        if _loop_7: _loop_7.finish()

The program runs the loop itself. Only the checker calls `_body_7`, to replay an iteration. Each
function and each comprehension also calls the monitor, so that the time limit holds without a loop.
"""

import ast
import copy
from types import CodeType

from costcheck.source.syntax_tree import (
    BLOCK_FIELDS,
    LOOP_TYPES,
    SCOPE_TYPES,
    find_stored_names,
    list_scope_nodes,
)

# This constant is replaced by the monitor after compiling, so that no variable leads to it.
_MONITOR_PLACEHOLDER = "<the loop monitor>"
_MONITOR = repr(_MONITOR_PLACEHOLDER)


def instrument_loops(
    statements: list[ast.stmt], path: str, monitor: object, flags: int = 0
) -> CodeType:
    """Return the code of `statements`, with calls to `monitor` added.

    Args:
        statements: Statements from the top level of a file. They are modified.
        path: The file's path, which becomes the code's file name.
        monitor: The `LoopMonitor` that the code calls.
        flags: Flags for `compile`.
    """
    module = ast.Module(statements, type_ignores=[])
    for node in ast.walk(module):
        if isinstance(node, ast.comprehension):
            condition = ast.parse(f"{_MONITOR}.check_time()", mode="eval").body
            node.ifs.append(_copy_locations(condition, node.iter))
        elif getattr(node, "is_lazy", False):
            vars(node)["is_lazy"] = 0  # A snapshot cannot save a module that is not loaded yet.
    _instrument_node(module, path, scope=None)
    code = compile(module, path, "exec", flags, dont_inherit=True)
    return _insert_monitor(code, monitor)


def _insert_monitor(code: CodeType, monitor: object) -> CodeType:
    """Return `code` with `monitor` in place of the placeholder, in nested code too."""
    constants = []
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            constants.append(_insert_monitor(constant, monitor))
        elif isinstance(constant, str) and constant == _MONITOR_PLACEHOLDER:
            constants.append(monitor)  # type: ignore[arg-type]
        else:
            constants.append(constant)
    return code.replace(co_consts=tuple(constants))


def _instrument_node[Node: ast.AST](
    node: Node, path: str, scope: ast.AST | None
) -> list[Node | ast.stmt]:
    """Instrument `node` in place, and return the statements that replace it.

    Args:
        node: A statement, or another node that holds blocks of statements.
        path: The path of its file.
        scope: The function or class that contains it, or None at the top level.
    """
    # This is read first, so that it omits the variables that instrumenting inner loops adds.
    stored_names = find_stored_names(node) if isinstance(node, LOOP_TYPES) else set()
    inner_scope = node if isinstance(node, SCOPE_TYPES) else scope
    for field in BLOCK_FIELDS:
        if block := getattr(node, field, None):
            replacements = (_instrument_node(child, path, inner_scope) for child in block)
            setattr(node, field, [new for replacement in replacements for new in replacement])

    if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
        index = 1 if ast.get_docstring(node) else 0
        node.body.insert(index, _parse_statement(f"{_MONITOR}.record_call()", node))
    if not isinstance(node, LOOP_TYPES):
        return [node]
    has_await = any(isinstance(child, ast.Await) for child in list_scope_nodes(node))
    if has_await or isinstance(scope, ast.ClassDef):  # Such a body cannot become a plain function.
        node.body.insert(0, _parse_statement(f"{_MONITOR}.check_time()", node))
        return [node]
    return [_build_body_function(node, stored_names, scope), *_wrap_loop(node, path)]


def _build_body_function(
    loop: ast.For | ast.While, stored_names: set[str], scope: ast.AST | None
) -> ast.stmt:
    """Return the definition of a function that runs one iteration of `loop`."""
    if scope:
        declarations = (node for node in list_scope_nodes(scope) if isinstance(node, ast.Global))
        global_names = {name for declaration in declarations for name in declaration.names}
    else:
        global_names = stored_names
    keywords = {name: "global" if name in global_names else "nonlocal" for name in stored_names}
    declaration_text = "; ".join(f"{keyword} {name}" for name, keyword in sorted(keywords.items()))

    # The lambda is never called. It makes the variables of the loop's header reachable.
    header = ast.parse("lambda: None", mode="eval").body
    assert isinstance(header, ast.Lambda)
    _copy_locations(header, loop).body = loop.iter if isinstance(loop, ast.For) else loop.test

    # A loop of one iteration gives `continue` something to end.
    single_iteration = _parse_statement(f"for _once_{loop.lineno} in (0,): pass", loop)
    assert isinstance(single_iteration, ast.For)
    single_iteration.body = [
        _remove_exits(statement, is_in_replayed_loop=True) for statement in loop.body
    ]

    function = _parse_statement(f"def _body_{loop.lineno}(): {declaration_text or 'pass'}", loop)
    assert isinstance(function, ast.FunctionDef)
    function.body += [ast.copy_location(ast.Expr(header), loop), single_iteration]
    return function


def _wrap_loop(loop: ast.For | ast.While, path: str) -> list[ast.stmt]:
    """Return statements that run `loop`, and report its start, iterations and end."""
    line = loop.lineno
    target_names = None
    if isinstance(loop, ast.For):
        target_names = tuple(sorted(find_stored_names(ast.Expr(loop.target))))
    arguments = f"{path!r}, {line}, _body_{line}, {target_names!r}"
    enter = _parse_statement(f"_loop_{line} = {_MONITOR}.enter_loop({arguments})", loop)
    loop.body.insert(0, _parse_statement(f"if _loop_{line}: _loop_{line}.start_iteration()", loop))
    finish = _parse_statement(f"if _loop_{line}: _loop_{line}.finish()", loop)
    guarded_loop = ast.Try(body=[loop], handlers=[], orelse=[], finalbody=[finish])
    return [enter, ast.copy_location(guarded_loop, loop)]


def _remove_exits(statement: ast.stmt, is_in_replayed_loop: bool) -> ast.stmt:
    """Return a copy of `statement` that runs to its end, whatever would stop the replayed loop.

    Args:
        statement: A statement, or an `except` or `case` clause, of the loop's body.
        is_in_replayed_loop: False inside an inner loop, whose `break` and `return` are kept.
    """
    is_exit = is_in_replayed_loop and isinstance(statement, ast.Break | ast.Return)
    is_yield = isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Yield)
    if is_exit or is_yield or isinstance(statement, ast.Global | ast.Nonlocal):
        return ast.copy_location(ast.Pass(), statement)
    if isinstance(statement, SCOPE_TYPES):
        return statement

    statement = copy.copy(statement)
    if isinstance(statement, ast.AnnAssign):
        statement.simple = 0  # Python rejects a plain annotation on a global or nonlocal variable.
    is_in_replayed_loop = is_in_replayed_loop and not isinstance(statement, LOOP_TYPES)
    for field in BLOCK_FIELDS:
        if block := getattr(statement, field, None):
            setattr(statement, field, [_remove_exits(item, is_in_replayed_loop) for item in block])
    return statement


def _parse_statement(text: str, location_source: ast.AST) -> ast.stmt:
    """Return the statement `text`, with the line number of `location_source`."""
    return _copy_locations(ast.parse(text).body[0], location_source)


def _copy_locations[Node: ast.AST](node: Node, location_source: ast.AST) -> Node:
    """Give `node` and all its descendants the position of `location_source`, and return `node`."""
    for descendant in ast.walk(node):
        ast.copy_location(descendant, location_source)
        # A traceback gives a method call's last line, which would be the end of the loop's body.
        if isinstance(descendant, ast.Attribute):
            descendant.end_lineno = descendant.lineno
            descendant.end_col_offset = descendant.col_offset
    return node
