"""Generate the candidate patches for one mistake, in the order in which to validate them.

A patch is a small text edit. Each comes from applying a mutation operator, such as "flip a sign",
to a target: a statement that may be edited.
"""

import ast
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from itertools import pairwise
from typing import NamedTuple

from costcheck.analysis import ProgramReport, Sources
from costcheck.mistakes import MistakeId
from costcheck.naming import Role, guess_role
from costcheck.repair.editor import Editor, MutationOperator, Node
from costcheck.repair.operators import MUTATION_OPERATORS
from costcheck.repair.patches import Patch, apply_patch, locate_patch
from costcheck.repair.targets import Target
from costcheck.results import Finding, FindingScope
from costcheck.source.data_flow import Statement
from costcheck.source.syntax_tree import find_stored_names, walk_expressions

MAX_NAME_COUNT = 14  # how many variables a patch of one statement may introduce
MAX_DIVISOR_COUNT = 2  # how many nearby divisors are tried for a missing mean
MAX_PAIRED_EDIT_DISTANCE = 2  # how many lines apart the same edit for w and for b may be
# With these the derivatives themselves are right, so the fault is near the update.
_UPDATE_LINE_MISTAKES = frozenset({MistakeId.SWAPPED_ORDER, MistakeId.MISSING_RATE})
# With these one operator gives a far better fix than the next, whatever its rank.
_ORDERED_OPERATOR_MISTAKES = frozenset({MistakeId.BROADCAST, MistakeId.NOT_SIMULTANEOUS})
# The indentation and operators that the lines for w and for b share. It omits `*`, since only the
# line for w multiplies by x.
_OPERATOR_TOKEN_PATTERN = re.compile(r"^\s+|[-+/]=?|\bmean\b")
# The role of the variable that the fix for each mistake introduces.
_MISSING_ROLES = {
    MistakeId.MISSING_INTERCEPT: Role.B,
    MistakeId.MISSING_TARGET: Role.Y,
    MistakeId.MISSING_RATE: Role.LEARNING_RATE,
    MistakeId.MISSING_X: Role.X,
    MistakeId.TIMES_Y: Role.X,
    MistakeId.WRONG_GRADIENT: Role.X,
    MistakeId.NOT_SIMULTANEOUS: Role.ERROR,
}
# A sign or a constant factor can be corrected anywhere on the way to the update, by several
# operators. So many patches work, and their order decides which one is shown.
_SIGN_OR_SCALE_MISTAKES = frozenset(
    {MistakeId.UPHILL, MistakeId.WRONG_SIGN, MistakeId.MISSING_MEAN}
)


class _Candidate(NamedTuple):
    """A patch, with its target and its position among its operator's patches for one node."""

    patch: Patch
    operator: MutationOperator
    target: Target
    rank: int


def generate_patches(
    report: ProgramReport, finding: Finding, targets: list[Target]
) -> Iterator[Patch]:
    """Yield patches of `targets` that may remove `finding` from `report`, likeliest first."""
    sources = report.execution.sources
    is_missing = _create_missing_variable_predicate(report, finding)
    editors = {
        statement: Editor(statement.tree, _list_operands(statement, finding, is_missing))
        for statement, _, _ in targets
    }

    def list_candidates(operator: MutationOperator) -> list[_Candidate]:
        """Return the patches of `operator` for all targets, with any paired edits first."""
        singles = [
            candidate
            for target in targets
            for candidate in _apply_operator(operator, target, editors[target.statement])
        ]
        affects_w_and_b = finding.scope is FindingScope.ALL
        return [*_combine_paired_edits(singles, sources), *singles] if affects_w_and_b else singles

    mistake_id = finding.mistake.id
    suited = [operator for operator, ids in MUTATION_OPERATORS.items() if mistake_id in ids]
    others = [operator for operator in MUTATION_OPERATORS if operator not in suited]
    get_sort_key = partial(_get_sort_key, finding, suited, sources)
    for operators in (suited, others):
        candidates = [
            candidate for operator in operators for candidate in list_candidates(operator)
        ]
        yield from (candidate.patch for candidate in sorted(candidates, key=get_sort_key))


def _get_sort_key(
    finding: Finding, suited: list[MutationOperator], sources: Sources, candidate: _Candidate
) -> tuple[float, ...]:
    """Return the key by which the patches for `finding` are sorted. The smallest is tried first.

    Every key uses the candidate's rank among its operator's patches, and the position of its
    statement: the earliest in the data flow comes first, unless the mistake is in the update line.
    For a sign or a scale, making the lines for w and b alike counts most. For other mistakes, the
    key also has the position of the candidate's operator in `suited`.
    """
    mistake_id = finding.mistake.id
    # The number of assignments between the candidate's statement and the faulty value.
    distance = candidate.target.distance
    statement_order = distance if mistake_id in _UPDATE_LINE_MISTAKES else -distance
    if mistake_id in _SIGN_OR_SCALE_MISTAKES:
        affects_w_and_b = finding.scope is FindingScope.ALL
        match_count = 0 if affects_w_and_b else _count_new_matching_lines(candidate.patch, sources)
        return -match_count, candidate.rank, statement_order
    operator_index = suited.index(candidate.operator) if candidate.operator in suited else 0
    if mistake_id in _ORDERED_OPERATOR_MISTAKES:
        return operator_index, statement_order, candidate.rank
    return candidate.rank, operator_index, statement_order


def _apply_operator(
    operator: MutationOperator, target: Target, editor: Editor
) -> Iterator[_Candidate]:
    """Yield the patches of `operator` for each node of `target`, if it may edit that target."""
    statement = target.statement.node
    if operator in target.operators:
        nodes: list[Node] = [statement, *walk_expressions(statement)]
        for node in nodes:
            for rank, patch in enumerate(operator(editor, node)):
                yield _Candidate(patch, operator, target, rank)


def _combine_paired_edits(candidates: list[_Candidate], sources: Sources) -> Iterator[_Candidate]:
    """Yield the same replacement made twice close together, as for w and then for b."""
    groups = defaultdict(list)
    for candidate in candidates:
        if len(candidate.patch) == 1:
            path, (start, end), text = candidate.patch[0]
            indent = candidate.target.statement.node.col_offset
            groups[path, sources[path].python_text[start:end], text, indent].append(candidate)
    for group in groups.values():
        for first, second in pairwise(sorted(group, key=lambda candidate: candidate.patch)):
            lines = [candidate.target.statement.node.lineno for candidate in (first, second)]
            if lines[1] - lines[0] <= MAX_PAIRED_EDIT_DISTANCE:
                yield first._replace(patch=first.patch + second.patch)


def _count_new_matching_lines(patch: Patch, sources: Sources) -> int:
    """Return how many more pairs of neighbouring lines have the same operators after `patch`."""
    path, line = locate_patch(patch, sources)

    def count_matching_pairs(text: str) -> int:
        """Return how many adjacent lines of `text` near the patch have the same operators."""
        window = text.split("\n")[max(0, line - 2) : line + MAX_PAIRED_EDIT_DISTANCE + 1]
        codes = (text_line.partition("#")[0] for text_line in window)
        tokens = [_OPERATOR_TOKEN_PATTERN.findall(code) for code in codes]
        return sum(first == second and len(first) > 1 for first, second in pairwise(tokens))

    patched_text = apply_patch(patch, sources)[path].python_text
    return count_matching_pairs(patched_text) - count_matching_pairs(sources[path].python_text)


def _create_missing_variable_predicate(
    report: ProgramReport, finding: Finding
) -> Callable[[str], bool]:
    """Return a predicate for the names that may be the variable which `finding` says is missing."""
    role = _MISSING_ROLES.get(finding.mistake.id)
    known_names: list[str] = []
    if role and (run := report.verdict_run):
        data = run.rule.data
        intercept_names = [reference.name for reference in run.rule.parameters[1:]]
        names = {Role.X: data.x_column.names, Role.Y: data.y_column.names, Role.B: intercept_names}
        known_names = names.get(role, [])

    def is_missing(name: str) -> bool:
        """Return whether `name` is known to have the missing role, or is named for it."""
        is_known = name in known_names or name.partition("[")[0] in known_names
        return is_known or (role is not None and guess_role(name) is role)

    return is_missing


def _list_operands(
    statement: Statement, finding: Finding, is_missing: Callable[[str], bool]
) -> list[str]:
    """Return the source text of each operand that a patch of `statement` may introduce.

    The operands are the variables and items of the same function, all attributes and the global
    variables, nearest first. Those for which `is_missing` is true go before the others. For a
    missing mean, the nearest divisors go before the others instead.
    """
    tree, node = statement
    function = tree.get_function(node)
    editor = Editor(tree, [])
    names = []
    for neighbour in sorted(tree.statements, key=lambda other: abs(other.lineno - node.lineno)):
        for expression in filter(editor.is_reference, walk_expressions(neighbour)):
            if tree.get_function(expression) is function or hasattr(expression, "attr"):
                names.append(tree.get_text(expression))
    if function:
        names += [argument.arg for argument in function.args.args if argument.arg != "self"]
        names += sorted(find_stored_names(function))
    names += sorted(find_stored_names(tree.module))
    # A library's object, such as `np.c_`, is no value of the program's, and may be endless.
    imported = {item.asname or item.name for item in tree.nodes if isinstance(item, ast.alias)}
    names = [name for name in names if re.split(r"[.\[]", name)[0] not in imported]
    if finding.mistake.id is MistakeId.MISSING_MEAN:  # The other parameter's line has the divisor.
        return _list_nearest_divisors(statement) + names[:MAX_NAME_COUNT]
    return sorted(dict.fromkeys(names), key=is_missing, reverse=True)[:MAX_NAME_COUNT]


def _list_nearest_divisors(statement: Statement) -> list[str]:
    """Return the source text of the divisors, such as `len(x)`, that are nearest to `statement`."""
    tree, node = statement
    operations = (item for item in tree.nodes if isinstance(item, ast.BinOp))
    divisors = [item.right for item in operations if isinstance(item.op, ast.Div)]
    divisors.sort(key=lambda divisor: abs(divisor.lineno - node.lineno))
    return [Editor(tree, []).format_atom(divisor) for divisor in divisors[:MAX_DIVISOR_COUNT]]
