"""Check the functions and classes that a learner's program defines, by calling them.

A function is tried as a cost, a gradient or a step of gradient descent, according to its name. A
class or a training function is given test data, and the loop that it then runs is analyzed.
"""

import ast
import inspect
from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace

import numpy as np

from costcheck.analysis.loops import LoopAnalysis, analyze_loop
from costcheck.function_checks import (
    NONSPECIFIC_MISTAKES,
    Examination,
    FunctionKind,
    examine_function,
)
from costcheck.function_checks.cases import TEST_CASES
from costcheck.instrumentation import ExecutionStopped
from costcheck.mistakes import MistakeId
from costcheck.naming import Role, guess_role, is_other_metric_name, split_words
from costcheck.results import Finding, FindingScope, build_findings
from costcheck.sandbox import ExecutionResult, Sandbox, UnsupportedOperation
from costcheck.source.syntax_tree import FUNCTION_TYPES, list_scope_nodes
from costcheck.user_code import is_user_defined

# The CPU time for one function, and for one whose name does not suggest what it computes.
FUNCTION_SECONDS = 2
UNNAMED_FUNCTION_SECONDS = 0.2
# A function that needs more mistakes than this to be explained is meant as something else.
MAX_MISTAKE_COUNT = 2

_STEP_WORDS = frozenset({"step", "update", "descent", "decent", "descend", "gd", "train", "fit"})
# These may only show that the function was called in a way that its author never meant.
_UNRELIABLE_MISTAKES = NONSPECIFIC_MISTAKES | {MistakeId.NO_UPDATE, MistakeId.MOVE_ONLY}
# The order and the sign of a gradient are a convention between it and the step that uses it.
_GRADIENT_CONVENTIONS = frozenset({MistakeId.SWAPPED_ORDER, MistakeId.WRONG_SIGN})
_DATA_SHAPES = (((-1,), (-1,)), ((-1, 1), (-1,)), ((-1, 1), (-1, 1)))  # of x and of y

type Definition = Callable[..., object]


@dataclass(frozen=True)
class FunctionReport:
    """The results of checking a program's functions.

    Attributes:
        findings: Their mistakes. Each is given once, for the first function that shows it.
        correct: What each correct function was checked as, by its name.
        unchecked: The functions that seem to be part of a descent, but could not be judged.
    """

    findings: list[Finding] = field(default_factory=list)
    correct: Mapping[str, FunctionKind] = field(default_factory=dict)
    unchecked: list[str] = field(default_factory=list)


def examine_in_sandbox(
    sandbox: Sandbox[LoopAnalysis], function: Definition, kind: FunctionKind, seconds: float
) -> Examination:
    """Return the examination of `function` as a `kind`, during an execution of `sandbox`.

    Raises:
        ExecutionStopped: The calls used more than `seconds` of CPU time.
        UnsupportedOperation: The function met a limitation of the sandbox. That includes a failed
            check in which the guard denied an operation, since the denial may be the only cause.
    """
    sandbox.guard.last_denial = None
    with sandbox.monitor.replay(seconds):
        examination = examine_function(function, kind)
    if examination.findings and sandbox.guard.last_denial:
        raise UnsupportedOperation(sandbox.guard.last_denial)
    return examination


class FunctionChecker:
    """Checks the definitions of `execution` while its sandbox is still active.

    Args:
        execution: The execution whose namespace holds the definitions.
        sandbox: Its sandbox, which guards each call and limits its time.
        names: The only definitions to check, or None for all.
    """

    def __init__(
        self,
        execution: ExecutionResult[LoopAnalysis],
        sandbox: Sandbox[LoopAnalysis],
        names: Collection[str] | None = None,
    ) -> None:
        self._execution = execution
        self._sandbox = sandbox
        definitions = {
            name: value
            for name, value in execution.namespace.items()
            if (inspect.isfunction(value) or inspect.isclass(value))
            and is_user_defined(value)
            and not name.startswith("_body_")  # Instrumentation adds one for each loop.
        }
        self._has_step = any(_is_named_as_step(name) for name in definitions)
        self._definitions = {
            name: value for name, value in definitions.items() if names is None or name in names
        }

    def check_costs(self) -> FunctionReport:
        """Return the report on each function that may be a cost, for a program with a descent."""
        findings: list[Finding] = []
        correct = {}
        for name, function in self._definitions.items():
            if FunctionKind.COST in _guess_kinds(name) and self._has_single_result(function):
                function_findings = self._check_function(name, function, FunctionKind.COST)
                if function_findings == []:  # None means that it was not judged.
                    correct[name] = FunctionKind.COST
                findings += [
                    replace(finding, scope=FindingScope.COST) for finding in function_findings or []
                ]
        return FunctionReport(findings, correct)

    def check_all(self) -> FunctionReport:
        """Return the report on every definition, for a program that ran no descent."""
        findings: dict[MistakeId, Finding] = {}
        correct = {}
        unchecked = []
        for name, definition in self._definitions.items():
            kind, function_findings = self._check_definition(name, definition)
            for finding in (
                function_findings or []
            ):  # A later function may only call the faulty one.
                findings.setdefault(finding.mistake.id, finding)
            if function_findings == []:
                correct[name] = kind
            elif function_findings is None and _is_part_of_descent(name, definition):
                unchecked.append(name)
        return FunctionReport(list(findings.values()), correct, unchecked)

    def _check_definition(
        self, name: str, definition: Definition
    ) -> tuple[FunctionKind, list[Finding] | None]:
        """Return what `definition` was judged as, and its findings or None if it was not judged."""
        kinds = _guess_kinds(name) if inspect.isfunction(definition) else []
        for kind in kinds:
            findings = self._check_function(name, definition, kind)
            if findings is not None:
                return kind, findings
        is_trainer = inspect.isclass(definition) or _is_named_as_step(name)
        return FunctionKind.STEP, self._check_trainer(name, definition) if is_trainer else None

    def _check_function(
        self, name: str, function: Definition, kind: FunctionKind
    ) -> list[Finding] | None:
        """Return the mistakes of `function` as a `kind`: [] if correct, or None if not judged.

        It is not judged if it cannot be run, or if its results suggest that it is meant as
        something else.
        """
        is_named = len(_guess_kinds(name)) < len(FunctionKind)
        seconds = FUNCTION_SECONDS if is_named else UNNAMED_FUNCTION_SECONDS
        try:
            examination = examine_in_sandbox(self._sandbox, function, kind, seconds)
        except (ExecutionStopped, UnsupportedOperation):
            return None

        findings = [finding for finding in examination.findings if self._is_mistake(finding, kind)]
        if not findings:
            return []
        mistake = findings[0].mistake
        is_unambiguous = len(findings) == 1 and not mistake.has_other_uses
        is_implausible = mistake.id in _UNRELIABLE_MISTAKES or len(findings) > MAX_MISTAKE_COUNT
        if is_implausible or not (is_named or is_unambiguous):
            return None
        notes = (*examination.findings[0].notes, examination.call_description)
        findings[0] = replace(findings[0], notes=notes)
        return [replace(finding, symbol=name) for finding in findings]

    def _is_mistake(self, finding: Finding, kind: FunctionKind) -> bool:
        """Return whether `finding` is a mistake, and not a choice made for both w and b alike."""
        is_convention = self._has_step and kind is FunctionKind.GRADIENT
        is_convention = is_convention and finding.mistake.id in _GRADIENT_CONVENTIONS
        is_choice = finding.mistake.is_valid_variant or is_convention
        return not (is_choice and finding.scope is FindingScope.ALL)

    def _check_trainer(self, name: str, trainer: Definition) -> list[Finding] | None:
        """Return the mistakes in the descent of `trainer` on test data, or None if it runs none.

        It is correct if it is correct for any one shape of the data.
        """
        findings = None
        for x_shape, y_shape in _DATA_SHAPES:
            self._sandbox.monitor.start(analyze_loop, FUNCTION_SECONDS)
            with suppress(Exception, SystemExit, ExecutionStopped, UnsupportedOperation):
                _train_on_test_data(trainer, x_shape, y_shape)
            for trace in self._sandbox.monitor.traces:
                rule = trace.analysis.rule if trace.analysis else None
                if rule and rule.is_correct:
                    return []
                if rule and not findings:
                    findings = [
                        replace(finding, symbol=name) for finding in build_findings(rule.mistakes)
                    ]
        return findings

    def _has_single_result(self, function: Definition) -> bool:
        """Return whether `function` is a lambda, or returns something other than a tuple."""
        code = getattr(function, "__code__", None)
        source = self._execution.sources.get(code.co_filename) if code else None
        if not (code and source):
            return False
        for node in source.syntax_tree.nodes:
            if isinstance(node, ast.Lambda) and node.lineno == code.co_firstlineno:
                return True
            if isinstance(node, FUNCTION_TYPES) and getattr(node, "name", "") == code.co_name:
                returns = (item for item in list_scope_nodes(node) if isinstance(item, ast.Return))
                return any(item.value and not isinstance(item.value, ast.Tuple) for item in returns)
        return False


def _is_named_as_step(name: str) -> bool:
    """Return whether `name` has a word such as "update" or "train"."""
    return not _STEP_WORDS.isdisjoint(split_words(name))


def _guess_kinds(name: str) -> list[FunctionKind]:
    """Return what a function called `name` may be, likeliest first."""
    role = guess_role(name)
    if _is_named_as_step(name):
        return [FunctionKind.STEP, FunctionKind.GRADIENT]
    if role is Role.PREDICTION or is_other_metric_name(name):
        return []
    if role is Role.GRADIENT:
        return [FunctionKind.GRADIENT, FunctionKind.STEP]
    return [FunctionKind.COST] if role is Role.COST else list(FunctionKind)


def _is_part_of_descent(name: str, definition: Definition) -> bool:
    """Return whether `definition` is a class, is recursive, or has a name that suggests a kind."""
    if not inspect.isfunction(definition):
        return True
    return name in definition.__code__.co_names or 0 < len(_guess_kinds(name)) < len(FunctionKind)


def _train_on_test_data(
    trainer: Definition, x_shape: tuple[int, ...], y_shape: tuple[int, ...]
) -> None:
    """Call `trainer` and, if it is a class, the `fit` or `train` method of the new object."""
    x, y = TEST_CASES[-1].x, TEST_CASES[-1].y
    values: dict[Role | None, object] = {
        Role.X: x.reshape(x_shape).copy(),
        Role.Y: y.reshape(y_shape).copy(),
        Role.POINTS: np.column_stack([x, y]),
        Role.W: 0.0,
        Role.B: 0.0,
        Role.LEARNING_RATE: 0.01,
        Role.STEP_COUNT: 10,
    }

    def call_by_names(function: Definition) -> object:
        """Return the result of `function`, given the values that its parameters' names suggest."""
        roles = {name: guess_role(name) for name in inspect.signature(function).parameters}
        return function(**{name: values[role] for name, role in roles.items() if role in values})

    result = call_by_names(trainer)
    if inspect.isclass(trainer):
        call_by_names(getattr(result, "fit" if hasattr(result, "fit") else "train"))
