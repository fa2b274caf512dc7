"""Select, by data flow, the statements of a learner's program that a patch may edit.

The patch is for one finding, such as a wrong sign in the step for the slope w or the intercept b. A
finding's `symbol` is the name of the faulty function or variable, if it has one. Each selected
statement gets the mutation operators, or kinds of edit, that it allows.
"""

import ast
from collections.abc import Collection
from math import inf
from typing import NamedTuple

from costcheck.analysis import ProgramReport
from costcheck.analysis.loops import Trace
from costcheck.mistakes import MistakeId
from costcheck.repair.editor import MutationOperator
from costcheck.repair.operators import (
    HEADER_OPERATORS,
    MUTATION_OPERATORS,
    RESET_OPERATORS,
    SHAPE_OPERATORS,
    UNDEFINED_NAME_OPERATORS,
)
from costcheck.repair.statement_operators import is_reset
from costcheck.results import Finding, FindingScope
from costcheck.source import DataFlow, Variable
from costcheck.source.data_flow import RETURN_VALUE, Statement
from costcheck.source.syntax_tree import (
    Function,
    get_called_name,
    list_scope_nodes,
    walk_expressions,
)

_SHAPE_MISTAKES = frozenset({MistakeId.BROADCAST, MistakeId.WHOLE_NUMBERS, MistakeId.RAISED})
# The faulty statement of these is outside the loop, and belongs inside it.
_MISPLACED_STATEMENT_MISTAKES = frozenset(
    {MistakeId.STALE_GRADIENT, MistakeId.STALE_COST, MistakeId.NOT_RESET}
)
# With these, the faulty statement may compute a value that never reaches w or b.
_DISCONNECTION_MISTAKES = frozenset(
    {MistakeId.NO_UPDATE, MistakeId.WRONG_GRADIENT, MistakeId.RAISED, MistakeId.STALE_GRADIENT}
)
_EDITABLE_TYPES = (ast.Assign, ast.AugAssign, ast.AnnAssign, ast.Return, ast.For, ast.Expr)


class Target(NamedTuple):
    """A statement that may be edited.

    Attributes:
        statement: The statement.
        operators: The mutation operators that may edit it.
        distance: How many assignments lie between it and the faulty value. More is earlier.
    """

    statement: Statement
    operators: Collection[MutationOperator]
    distance: float


def find_traces(report: ProgramReport, finding: Finding) -> list[Trace]:
    """Return the traces of the loop in which `finding` was seen, or that its exception ended."""
    traces = report.execution.traces
    if finding.loop:
        return [trace for trace in traces if trace.location == finding.loop]
    if finding.symbol:  # a function, which a descent may call
        return [report.verdict_run.trace] if report.verdict_run else []
    return [trace for trace in traces if trace.error]


class TargetSelector:
    """Decides which statements a patch for `finding` may edit, and with which operators.

    A patch edits a statement that depends on w or b, a loop's header or an accumulator's reset. So
    the data and the example count are out of its reach, apart from their shapes.
    """

    def __init__(self, report: ProgramReport, finding: Finding) -> None:
        self._finding = finding
        self._flow = DataFlow(report.execution.trees)
        self._traces = find_traces(report, finding)
        self._failing_statements = self._find_failing_statements(report)
        self._is_name_error = isinstance(report.execution.error, NameError)
        self._executed = self._find_executed_statements()

        symbol_functions = self._find_symbol_functions()
        self._is_about_class = len(symbol_functions) > 1
        parameters = self._flow.find_variables(self._list_parameter_names())
        barriers = self._find_correct_parameter()
        faulty_values = self._flow.find_variables(list_identifiers(finding.symbol))
        faulty_values = faulty_values or parameters - barriers
        if symbol_functions:
            faulty_values = {Variable(function, RETURN_VALUE) for function in symbol_functions}
            parameters |= {
                Variable(function, argument.arg)
                for function in symbol_functions
                for argument in function.args.args
            }
        for tree, node in self._failing_statements:
            faulty_values |= self._flow.find_read_variables(tree, node)
        self._dependents = self._flow.find_dependents(parameters)
        self._distances = self._flow.trace_backwards(faulty_values, barriers)

    def list_targets(self) -> list[Target]:
        """Return each statement that some operator may edit, in the order of the source."""
        targets = []
        for tree in self._flow.trees:
            for node in tree.statements:
                statement = Statement(tree, node)
                if _is_editable(node) and (operators := self._select_operators(statement)):
                    targets.append(Target(statement, operators, self._get_distance(statement)))
        return targets

    def has_negation(self) -> bool:
        """Return whether the update negates a value, as it does when error = y - prediction."""
        statements = self._executed & self._distances.keys()
        return any(
            isinstance(node, ast.UnaryOp)
            and not isinstance(tree.parents[node], ast.Subscript | ast.Call)
            for tree, statement in statements
            for node in walk_expressions(statement)
        )

    def _select_operators(self, statement: Statement) -> Collection[MutationOperator]:
        """Return the mutation operators that may edit `statement`, which may be none."""
        mistake_id, node = self._finding.mistake.id, statement.node
        if statement in self._failing_statements[-1:]:
            return UNDEFINED_NAME_OPERATORS if self._is_name_error else MUTATION_OPERATORS.keys()
        is_executed = statement in self._executed
        leads_to_fault = statement in self._distances
        is_in_scope = is_executed or (
            leads_to_fault and mistake_id in _MISPLACED_STATEMENT_MISTAKES
        )
        if isinstance(node, ast.For):
            return HEADER_OPERATORS if is_executed else ()
        if is_in_scope and self._flow.reads_any(statement, self._dependents):
            # A value that never reaches the parameter matters only if that is the very mistake.
            may_be_disconnected = mistake_id in _DISCONNECTION_MISTAKES or self._is_about_class
            return MUTATION_OPERATORS.keys() if leads_to_fault or may_be_disconnected else ()
        if is_in_scope and is_reset(node):
            return RESET_OPERATORS
        if mistake_id in _SHAPE_MISTAKES and (leads_to_fault or _is_discarded_reshape(node)):
            return SHAPE_OPERATORS
        return HEADER_OPERATORS if mistake_id is MistakeId.SWAPPED_DATA and leads_to_fault else ()

    def _get_distance(self, statement: Statement) -> float:
        """Return the `Target.distance` of `statement`. A likely cause of the fault gets inf."""
        if statement in self._failing_statements[-1:] or _is_discarded_reshape(statement.node):
            return inf
        return self._distances.get(statement, 0)

    def _find_correct_parameter(self) -> set[Variable]:
        """Return the variables of w if the finding is about b alone, or the reverse."""
        finding = self._finding
        index = {FindingScope.W: 0, FindingScope.B: 1}.get(finding.scope)
        pairs = [trace.parameters for trace in self._traces if len(trace.parameters) == 2]
        # The order of the two updates belongs to both of them.
        if index is None or not pairs or finding.mistake.id is MistakeId.NOT_SIMULTANEOUS:
            return set()
        faulty, correct = pairs[0][index], pairs[0][1 - index]
        return self._flow.find_variables(set(correct.identifiers) - set(faulty.identifiers))

    def _find_symbol_functions(self) -> list[Function]:
        """Return the function that has the mistake, or all the methods of the class that has it."""
        symbol = self._finding.symbol
        statements = (node for tree in self._flow.trees for node in tree.statements)
        classes = [node for node in statements if isinstance(node, ast.ClassDef)]
        members = [item for node in classes if node.name == symbol for item in node.body]
        methods: list[Function] = [item for item in members if isinstance(item, ast.FunctionDef)]
        return methods or self._flow.find_functions(symbol)

    def _list_parameter_names(self) -> list[str]:
        """Return the names of w and b or, if the rule is unknown, of all that the loop changes."""
        analyses = (trace.analysis for trace in self._traces if trace.analysis)
        variables = (
            variable
            for analysis in analyses
            for variable in analysis.parameters or analysis.changing_variables
        )
        return [name for variable in variables for name in variable.identifiers]

    def _find_failing_statements(self, report: ProgramReport) -> list[Statement]:
        """Return the statements that were running when the finding's exception was raised."""
        execution = report.execution
        is_memory_error = self._finding.mistake.id is MistakeId.BROADCAST and not report.runs
        if is_memory_error:
            stack = [skip.location for skip in execution.skips[:1]]
        else:
            stack = execution.error_stack if self._finding.mistake.id is MistakeId.RAISED else []
        trees = {tree.path: tree for tree in execution.trees}
        nodes = (
            (trees[path], trees[path].find_statement(line)) for path, line in stack if path in trees
        )
        return [Statement(tree, node) for tree, node in nodes if node]

    def _find_executed_statements(self) -> set[Statement]:
        """Return the statements of the loop, of the faulty function, and of all that they call."""
        loops = {
            location
            for trace in self._traces
            for location in [trace.location, *trace.enclosing_loops[-1:]]
        }
        roots: list[ast.AST] = list(self._find_symbol_functions())
        for tree in self._flow.trees:
            roots += filter(
                None, (tree.find_loop(line) for path, line in loops if path == tree.path)
            )
        roots += filter(None, (tree.get_function(node) for tree, node in self._failing_statements))

        nodes: set[ast.AST] = set()
        for root in roots:  # The list grows as it is read.
            new_nodes = {root, *list_scope_nodes(root)} - nodes
            nodes |= new_nodes
            for node in new_nodes:
                callees = self._flow.find_functions(get_called_name(node))
                roots += [callee for callee in callees if callee not in roots]
        return {
            Statement(tree, node)
            for tree in self._flow.trees
            for node in tree.statements
            if node in nodes or getattr(node, "value", None) in nodes  # The latter is a lambda.
        }


def list_identifiers(name: str) -> list[str]:
    """Return the identifiers in the variable `name`: ["losses"] for "self.losses[-1]"."""
    return [word for word in name.partition("[")[0].split(".") if word not in ("", "self")]


def _is_editable(node: ast.stmt) -> bool:
    """Return whether `node` is a kind of statement that can affect a value, unlike `print`."""
    if isinstance(node, ast.Expr):
        return not isinstance(node.value, ast.Constant) and get_called_name(node.value) != "print"
    return isinstance(node, _EDITABLE_TYPES)


def _is_discarded_reshape(node: ast.stmt) -> bool:
    """Return whether `node` is a call of `reshape` whose result is not stored."""
    return isinstance(node, ast.Expr) and get_called_name(node.value) == "reshape"
