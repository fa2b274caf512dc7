"""Decide whether running a patched program says anything about the statements that were patched.

Many edits make an exception disappear. For example, any defined variable can replace the undefined
one in `history.append(loss)`. Such an edit is known to be right only if its value reaches something
that the checker has compared with a reference: w, b, a cost, or the result of a function.
"""

import ast

from costcheck.analysis import ProgramReport
from costcheck.repair.targets import list_identifiers
from costcheck.source import DataFlow, Variable
from costcheck.source.data_flow import RETURN_VALUE, Statement


def has_only_checked_edits(original: ProgramReport, patched: ProgramReport) -> bool:
    """Return whether each statement that is new in `patched` leads to a value that was checked."""
    flow = DataFlow(patched.execution.trees)
    checked_statements = flow.trace_backwards(_find_checked_variables(flow, patched))
    original_texts = {tree.get_text(node) for tree, node in _list_simple_statements(original)}
    return all(
        statement in checked_statements or statement.tree.get_text(statement.node) in original_texts
        for statement in _list_simple_statements(patched)
    )


def _find_checked_variables(flow: DataFlow, report: ProgramReport) -> set[Variable]:
    """Return the variables of `flow` whose values were compared with a reference for `report`."""
    parameters = (parameter for run in report.runs for parameter in run.rule.parameters)
    names = [name for parameter in parameters for name in parameter.identifiers]
    names += [name for cost in report.correct_costs for name in list_identifiers(cost)]
    functions = (node for name in report.functions.correct for node in flow.find_functions(name))
    return flow.find_variables(names) | {Variable(function, RETURN_VALUE) for function in functions}


def _list_simple_statements(report: ProgramReport) -> list[Statement]:
    """Return the statements of the program that contain no other statements."""
    return [
        Statement(tree, node)
        for tree in report.execution.trees
        for node in tree.statements
        if not hasattr(node, "body") and not isinstance(node, ast.Match)
    ]
