"""Decide whether a program is correct, has a mistake or cannot be judged.

The verdict uses the evidence of one execution alone, so it never depends on the search for a fix.
"""

import ast
import inspect
from types import CodeType

from costcheck.analysis.report import Evidence, InconclusiveReason, Outcome, ProgramReport
from costcheck.references import find_reachable_variables
from costcheck.source import DataFlow
from costcheck.source.syntax_tree import get_called_name, get_identifier
from costcheck.user_code import is_user_defined

FRAMEWORK_NAMES = {"torch": "PyTorch", "tensorflow": "TensorFlow", "jax": "JAX"}
_SEEDING_NAMES = frozenset({"seed", "default_rng", "RandomState", "Random"})


def decide_verdict(evidence: Evidence) -> ProgramReport:
    """Return `evidence` with its verdict. "Correct" needs a complete execution, and proof."""
    framework = _find_framework(evidence)
    reason = None
    uncovered_functions = []
    if evidence.findings:
        outcome = Outcome.MISTAKE
    elif evidence.execution.is_complete and _is_verified_correct(evidence):
        outcome = Outcome.CORRECT
        uncovered_functions = _list_uncovered_functions(evidence)
    else:
        outcome = Outcome.INCONCLUSIVE
        reason = _find_inconclusive_reason(evidence, framework)
    return ProgramReport(
        **vars(evidence),
        outcome=outcome,
        inconclusive_reason=reason,
        framework=framework,
        has_unseeded_random_numbers=_has_unseeded_random_numbers(evidence),
        uncovered_functions=uncovered_functions,
    )


def _is_verified_correct(evidence: Evidence) -> bool:
    """Return whether a run converged or, with no run, whether correct functions hold every loop."""
    if evidence.verdict_run:
        return evidence.verdict_run.has_converged
    functions, execution = evidence.functions, evidence.execution
    if not functions.correct or functions.unchecked or evidence.unexplained_loops:
        return False
    definitions = (execution.namespace.get(name) for name in functions.correct)
    codes = [definition.__code__ for definition in definitions if inspect.isfunction(definition)]
    checked_lines = {(code.co_filename, line) for code in codes for *_, line in code.co_lines()}
    return execution.loop_locations <= checked_lines


def _find_inconclusive_reason(evidence: Evidence, framework: str | None) -> InconclusiveReason:
    """Return the likeliest reason why `evidence` shows neither a mistake nor correctness."""
    execution = evidence.execution
    if framework and not evidence.runs:
        return InconclusiveReason.FRAMEWORK
    if execution.relevant_skips:
        return InconclusiveReason.SKIPPED_CODE
    if execution.has_timed_out and not execution.skips:
        return InconclusiveReason.TIMEOUT
    if evidence.unexplained_loops:
        return InconclusiveReason.UNEXPLAINED_LOOP
    if execution.skips or (execution.missing_imports and evidence.functions.unchecked):
        return InconclusiveReason.SKIPPED_CODE
    if evidence.functions.unchecked:
        return InconclusiveReason.UNCHECKED_FUNCTION
    return InconclusiveReason.NO_DESCENT


def _find_framework(evidence: Evidence) -> str | None:
    """Return the name of a machine learning framework that the program imports, or None."""
    for tree in evidence.execution.trees:
        for statement in tree.statements:
            if isinstance(statement, ast.Import | ast.ImportFrom):
                module = getattr(statement, "module", None) or statement.names[0].name
                if framework := FRAMEWORK_NAMES.get(module.partition(".")[0]):
                    return framework
    return None


def _has_unseeded_random_numbers(evidence: Evidence) -> bool:
    """Return whether a script calls something in a `random` module, and never gives a seed."""
    nodes = (node for tree in evidence.execution.trees for node in tree.nodes)
    calls = [node for node in nodes if isinstance(node, ast.Call)]
    is_random = any(
        get_identifier(part) == "random" for call in calls for part in ast.walk(call.func)
    )
    calls_with_arguments = (call for call in calls if call.args or call.keywords)
    is_seeded = any(get_called_name(call) in _SEEDING_NAMES for call in calls_with_arguments)
    return bool(evidence.execution.main_path) and is_random and not is_seeded


def _list_uncovered_functions(evidence: Evidence) -> list[str]:
    """Return the functions that were neither checked nor a part of a descent's update."""
    execution = evidence.execution
    data_flow = DataFlow(execution.trees)
    covered_codes: set[CodeType] = set()
    for run in evidence.runs:
        names = (name for parameter in run.rule.parameters for name in parameter.identifiers)
        statements = data_flow.trace_backwards(data_flow.find_variables(names))
        update_functions = {
            getattr(tree.get_function(node), "name", "") for tree, node in statements
        }
        called_functions = run.analysis.called_functions
        covered_codes.update(code for code in called_functions if code.co_name in update_functions)
        covered_codes.update(run.trace.call_stack)

    covered_names = {code.co_name for code in covered_codes} | evidence.functions.correct.keys()
    definitions = [value for value in execution.namespace.values() if callable(value)]
    functions = {
        value.__name__: value.__code__.co_firstlineno
        for definition in definitions
        for _, value in find_reachable_variables(definition)
        if inspect.isfunction(value) and is_user_defined(value)
    }
    public_names = (name for name in functions if name.isidentifier() and not name.startswith("_"))
    return sorted(set(public_names) - covered_names, key=lambda name: (functions[name], name))
