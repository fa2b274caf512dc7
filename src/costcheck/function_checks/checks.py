"""The public checks of a learner's cost, gradient and step functions, and their messages."""

import reprlib
from collections.abc import Callable
from functools import partial

from costcheck.function_checks.cases import FunctionKind
from costcheck.function_checks.examination import Examination, examine_function
from costcheck.mistakes import Context, document_mistakes
from costcheck.results import Finding, FindingScope, Verdict, format_findings

_ONE_FACTOR_EXPLANATION = "The derivatives for w and for b must have the same constant factor."


@document_mistakes(Context.COST)
def check_cost(f: Callable[..., object]) -> Verdict:
    """Try your cost function on a few small training sets, and name its mistake if it has one.

    The parameters can come in any order. They can also be `(X, y, theta)` with or without a
    column of ones, a list of points, or `(y_true, y_pred)`. Data that is not a parameter is read
    from the function's globals or from its object. The check goes by the parameters' names first,
    and by the function's behaviour second. The message says how the function was called.

    The mistakes that it can name are {mistakes}.

    Args:
        f: A function such as `f(x, y, w, b)` that returns J.
    """
    return _check_function(f, FunctionKind.COST)


@document_mistakes(Context.GRADIENT)
def check_gradient(f: Callable[..., object]) -> Verdict:
    """Try your gradient on a few small training sets, and name its mistakes if it has any.

    It takes the same signatures as `check_cost`. If b comes before w in the parameters or in
    `theta`, it may come first in the result too.

    The mistakes that it can name are {mistakes}.

    Args:
        f: A function such as `f(x, y, w, b)` that returns `(dj_dw, dj_db)`.
    """
    return _check_function(f, FunctionKind.GRADIENT)


@document_mistakes(Context.STEP)
def check_step(f: Callable[..., object]) -> Verdict:
    """Try your step of gradient descent on J, and name its mistakes if it has any.

    It takes the same signatures as `check_gradient`, with a learning rate. A function that also
    takes a number of steps is asked to take one step.

    The mistakes that it can name are {mistakes}.

    Args:
        f: A function such as `f(x, y, w, b, learning_rate)` that returns the next `(w, b)`.
    """
    return _check_function(f, FunctionKind.STEP)


def build_verdict(examination: Examination) -> Verdict:
    """Return the verdict for `examination`: its mistakes, the evidence, and why each is wrong."""
    findings = examination.findings
    if not findings:
        headline = (
            "Correct: your function gave the right result for all "
            f"{examination.input_count} test inputs."
        )
        return Verdict(True, None, f"{headline}\n{examination.call_description}")

    lines = [
        f"Not yet: {format_findings(findings, partial(_get_subject, examination.kind))}.",
        *findings[0].notes,
        *dict.fromkeys(advice for advice in map(get_advice, findings) if advice),
        examination.call_description,
    ]
    mistake_ids = tuple(dict.fromkeys(finding.mistake.id.value for finding in findings))
    return Verdict(False, mistake_ids[0], "\n".join(lines), mistake_ids)


def _check_function(function: Callable[..., object], kind: FunctionKind) -> Verdict:
    """Return the verdict on `function` as a `kind`. Raise TypeError if it is not callable."""
    if not callable(function):
        raise TypeError(
            f"check_{kind} was given {reprlib.repr(function)}, which is not a function. "
            "Give it your function's name, with no brackets after it."
        )
    return build_verdict(examine_function(function, kind))


def _get_subject(kind: FunctionKind, finding: Finding) -> str:
    """Return the words, such as "your dj_dw", for the part of a function that has `finding`."""
    scope = finding.scope
    if scope not in (FindingScope.W, FindingScope.B):
        return "your function"
    if kind is FunctionKind.STEP:
        return f"your step for {scope}"
    return "your dj_dw" if scope is FindingScope.W else "your dj_db"


def get_advice(finding: Finding, include_hint: bool = True) -> str:
    """Return why `finding` is a mistake and, if `include_hint` is True, where to look for it."""
    mistake = finding.mistake
    is_in_one_parameter = finding.scope in (FindingScope.W, FindingScope.B)
    if mistake.is_valid_variant and is_in_one_parameter:
        return _ONE_FACTOR_EXPLANATION
    return f"{mistake.explanation} {mistake.hint if include_hint else ''}".strip()
