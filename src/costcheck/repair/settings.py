"""Generate patches for a correct gradient descent that misses the minimum.

They change its learning rate, its step count or its stopping tolerance. Each edits a number that
data flow shows to reach the loop, never one that merely has the same value. The empty patch `()`
leaves a setting unchanged.
"""

import ast
import math
from collections.abc import Iterator
from itertools import islice, product

from costcheck.analysis import ConvergenceAnalysis, ConvergenceStatus, ProgramReport
from costcheck.analysis.learning_rates import Constant
from costcheck.mistakes import is_close
from costcheck.repair.editor import Editor
from costcheck.repair.patches import Patch, Replacement
from costcheck.repair.planning import Plan, count_iterations, has_epochs, list_plans
from costcheck.repair.statement_operators import move_out_of_loop
from costcheck.results import SourceLocation
from costcheck.source import DataFlow
from costcheck.source.data_flow import Literal
from costcheck.source.syntax_tree import get_called_name, list_scope_nodes, walk_expressions

TOLERANCE_FACTORS = (1e-4, 1e-8)  # what a stopping tolerance is multiplied by
_RANGE_FUNCTION_NAMES = frozenset({"range", "trange", "arange"})
MAX_LITERAL_COUNT = 3  # A function may be called from several lines, each with its own number.


class SettingsEditor:
    """Finds the numbers that configure `run`, the verdict run of `report`."""

    def __init__(self, report: ProgramReport, run: ConvergenceAnalysis) -> None:
        self.run = run
        self._flow = DataFlow(report.execution.trees)
        trace = run.trace
        location = trace.enclosing_loops[-1] if has_epochs(run) else trace.location
        self._tree = next(tree for tree in self._flow.trees if tree.path == location.path)
        loop = self._tree.find_loop(location.line)
        assert loop
        self._loop = loop
        nodes = list_scope_nodes(loop)
        self._exits = [node for node in nodes if isinstance(node, ast.Break | ast.Return)]

    def generate_patches(self) -> Iterator[Patch]:
        """Yield the patches to validate, the smallest change first."""
        if self.run.status is ConvergenceStatus.NOT_CONVERGED:
            yield from self._generate_exit_patches()
        tolerance_patches = list(self._generate_tolerance_patches())
        for plan in list_plans(self.run):
            rate_patches = self._list_rate_patches(plan)
            for count_patch in self._list_count_patches(plan):
                for rate_patch in rate_patches:
                    yield rate_patch + count_patch
                    if tolerance_patches:  # The last one has the smallest factor.
                        yield rate_patch + count_patch + tolerance_patches[-1]

    def locate_learning_rate(self) -> SourceLocation | None:
        """Return the line of the learning rate's number, if exactly one number can be it."""
        literals = self._find_rate_literals(self.run.analysis.learning_rates[0])
        locations = {SourceLocation(literal.tree.path, literal.node.lineno) for literal in literals}
        return locations.pop() if len(locations) == 1 else None

    def _generate_exit_patches(self) -> Iterator[Patch]:
        """Yield patches for a loop that its own `return` or its tolerance ended too soon."""
        if count_iterations(self.run) == 1:
            for statement in self._exits:
                yield from islice(move_out_of_loop(Editor(self._tree, []), statement), 1)
        if count_iterations(self.run) not in {literal.value for literal in self._find_limits()}:
            yield from self._generate_tolerance_patches()

    def _generate_tolerance_patches(self) -> Iterator[Patch]:
        """Yield patches that each make one stopping tolerance of the loop smaller."""
        literals = [literal for literal in self._find_limits() if 0 < literal.value < 1]
        for factor, literal in product(TOLERANCE_FACTORS, literals[:MAX_LITERAL_COUNT]):
            exponent = math.floor(math.log10(literal.value * factor))
            yield _replace_literals([literal], f"1e{exponent}")

    def _list_rate_patches(self, plan: Plan) -> list[Patch]:
        """Return the alternative patches that set the learning rate of `plan`."""
        if plan.learning_rate == self.run.learning_rate:
            return [()]
        text = f"{plan.learning_rate:g}"
        rates = {rate.value: rate for rate in self.run.analysis.learning_rates if rate}
        groups = [self._find_rate_literals(rate) for rate in rates.values()]
        all_literals = [literal for group in groups for literal in group]
        # A number in the update itself is written once for w and once for b.
        is_inline = not all(rate.variable for rate in rates.values())
        choices = (
            [all_literals]
            if is_inline or len(groups) > 1
            else [[literal] for literal in all_literals]
        )
        return [
            _replace_literals(choice, text)
            for choice in choices[::-1][:MAX_LITERAL_COUNT]
            if choice
        ]

    def _find_rate_literals(self, rate: Constant | None) -> list[Literal]:
        """Return the numbers that flow into the learning rate `rate`, and that have its value."""
        if rate is None:
            return []
        if rate.variable:
            variables = self._flow.find_variables(rate.variable.identifiers[-1:])
            literals = self._flow.find_variable_literals(variables)
        else:
            names = (
                name for reference in self.run.rule.parameters for name in reference.identifiers
            )
            statements = self._flow.trace_backwards(self._flow.find_variables(names))
            dependents = self._flow.find_dependents(
                self._flow.find_variables(self.run.rule.parameters[0].identifiers)
            )
            literals = [
                Literal(statement.tree, node, node.value)
                for statement in statements
                if self._flow.reads_any(statement, dependents)
                for node in walk_expressions(statement.node)
                if isinstance(node, ast.Constant) and isinstance(node.value, int | float)
            ]
        literals.sort(key=lambda literal: literal.node.lineno)
        return [literal for literal in literals if is_close(literal.value, rate.value)]

    def _list_count_patches(self, plan: Plan) -> list[Patch]:
        """Return the alternative patches that set the iteration count of `plan`."""
        count = count_iterations(self.run)
        if plan.iteration_count == count:
            return [()]
        limits = [literal for literal in self._find_limits() if literal.value >= 1]
        if any(literal.value >= plan.iteration_count for literal in limits) and self._exits:
            return [()]  # The loop left early, and its limit is high enough.
        text = str(plan.iteration_count)
        limits.sort(key=lambda literal: abs(literal.value - count))  # for several calls
        patches = [_replace_literals([literal], text) for literal in limits[:MAX_LITERAL_COUNT]]
        # The count may be no number of its own, as in `range(len(x))`.
        if stop := self._get_range_stop():
            patches.append(Editor(self._tree, []).replace(stop, text))
        return patches or [()]

    def _find_limits(self) -> list[Literal]:
        """Return the numbers that reach the loop's range, or a comparison that ends the loop."""
        conditions = [self._loop.test] if isinstance(self._loop, ast.While) else []
        for statement in self._exits:
            parent = self._tree.parents[statement]
            conditions += [parent.test] if isinstance(parent, ast.If) else []
        nodes = (node for condition in conditions for node in ast.walk(condition))
        comparisons = [node for node in nodes if isinstance(node, ast.Compare)]
        expressions = [side for node in comparisons for side in [node.left, *node.comparators]]
        if stop := self._get_range_stop():
            expressions.append(stop.left if isinstance(stop, ast.BinOp) else stop)  # `epochs + 1`
        return [
            literal
            for node in expressions
            for literal in self._flow.find_literals(self._tree, node)
        ]

    def _get_range_stop(self) -> ast.expr | None:
        """Return the end of the `range` in the loop's header, which a progress bar may wrap."""
        if not isinstance(self._loop, ast.For):
            return None
        for node in ast.walk(self._loop.iter):
            if isinstance(node, ast.Call) and get_called_name(node) in _RANGE_FUNCTION_NAMES:
                return node.args[1] if len(node.args) > 1 else node.args[0]
        return None


def _replace_literals(literals: list[Literal], text: str) -> Patch:
    """Return the patch that replaces each of `literals` with `text`."""
    return tuple(Replacement(tree.path, tree.get_span(node), text) for tree, node, _ in literals)
