"""Sentences for a learner about runs of gradient descent. Every number in them was measured."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from costcheck.analysis import ConvergenceAnalysis, ConvergenceStatus, ProgramReport
from costcheck.mistakes import FLOAT32_TOLERANCE, is_close
from costcheck.naming import Role, guess_role
from costcheck.repair import Advice
from costscape.formatting import count_parameter_digits, format_number

# A value below this fraction of its data's spread is rounding error, and counts as 0.
NEGLIGIBLE_FRACTION = 1e-6
# Two learning rates differ if they do so by this multiple of the tolerance of their measurement.
RATE_TOLERANCE_FACTOR = 10
OMITTED_DIGIT_COUNT = 2  # A message needs fewer digits than the package's own output.
_STATUS_VERBS = {
    ConvergenceStatus.AT_MINIMUM: "converged",
    ConvergenceStatus.NEAR_MINIMUM: "converged",
    ConvergenceStatus.NOT_CONVERGED: "stopped too soon",
    ConvergenceStatus.OSCILLATING: "kept jumping around the best line",
    ConvergenceStatus.DIVERGED: "diverged",
}


def format_parameters(run: ConvergenceAnalysis, w: float, b: float) -> str:
    """Return "w = 2.5, b = -0.6667", with enough digits for the data of `run`."""
    digits = count_parameter_digits(run.quadratic) - OMITTED_DIGIT_COUNT
    is_negligible = abs(b) <= NEGLIGIBLE_FRACTION * run.quadratic.y_scale
    b_text = format_number(0 if is_negligible else b, digits)
    return f"w = {format_number(w, digits)}, b = {b_text}".replace("−", "-")


def describe_result(run: ConvergenceAnalysis) -> str:
    """Return where `run` ended and, unless that is the same, where the best line is."""
    steps = f"{run.step_count:,} step{'' if run.step_count == 1 else 's'}"
    reached = format_parameters(run, *run.path[-1])
    best = format_parameters(run, run.quadratic.w_best, run.quadratic.b_best)
    if run.has_overflowed:
        return f"Its numbers grew until they overflowed. The best line has {best}."
    if run.status is ConvergenceStatus.AT_MINIMUM:
        return f"After {steps} it has {reached}."
    return f"After {steps} it has {reached}. The best line has {best}."


def describe_rate_limit(run: ConvergenceAnalysis) -> Iterator[str]:
    """Yield the limit on the learning rate, if `run` is one to which the formula applies."""
    if run.is_standard_batch_descent and run.status is ConvergenceStatus.DIVERGED:
        yield (
            f"On this data the learning rate must be below {run.learning_rate_limit:.4g}, "
            f"and it is {run.learning_rate:.6g}."
        )


def describe_advice(run: ConvergenceAnalysis, advice: Advice) -> Iterator[str]:
    """Yield the advice to standardize the x of `run`, with the numbers that it would give."""
    yield (
        "On this x the cost surface is a long, narrow valley, so any learning rate that is stable "
        "needs very many steps. The usual cure is to standardise x: x = (x - mean) / deviation."
    )
    best = format_parameters(run, advice.w, advice.b)
    if advice.learning_rate and advice.step_count:
        yield (
            f"On standardised x, a learning rate of {advice.learning_rate:g} reaches {best} "
            f"in {advice.step_count:,} steps."
        )
    else:
        yield f"On standardised x, the best line has {best}."
    yield "You must then standardise every new x in the same way before you predict from it."


def describe_variant(run: ConvergenceAnalysis) -> Iterator[str]:
    """Yield how the correct update of `run` differs from plain full-batch descent on J."""
    rule = run.rule
    batch_size = rule.batch_size or len(rule.data.x)
    if rule.batch_size:
        examples = f"{batch_size} examples" if batch_size > 1 else "example"
        yield f"It is stochastic gradient descent: it updates after every {examples}."
    elif rule.has_momentum:
        yield "It uses momentum: each step keeps a part of the step before."
    elif not is_close(
        rule.effective_rates, rule.effective_rates[0], RATE_TOLERANCE_FACTOR * rule.tolerance
    ):
        yield "It has one learning rate for w and another for b."
    elif not run.is_standard_batch_descent:
        yield "Its steps change during the run, and I tested only the first few."
    if all(rate and rate.variable for rate in run.analysis.learning_rates):
        yield from _describe_factor(run.gradient_factor, batch_size)
    if not rule.has_intercept:
        yield "It fits w alone, so its line goes through the origin."
    if rule.tolerance > FLOAT32_TOLERANCE:
        yield "Its gradient is right to about three digits."


def _describe_factor(factor: float, m: int) -> Iterator[str]:
    """Yield a sentence if `factor` shows the MSE, or a sum over `m` examples, in place of J."""
    if m != 2 and is_close(factor, 2):  # With two examples, the MSE and a sum are the same.
        yield "It descends the mean squared error (MSE), which is twice J."
    elif m > 2 and (is_close(factor, m) or is_close(factor, 2 * m)):
        yield "It descends a sum: it does not divide by m."


def describe_data(run: ConvergenceAnalysis) -> Iterator[str]:
    """Yield which variables were found to be x, y, w and b, where their names do not show it."""
    data = run.rule.data
    names = {Role.X: data.x_column.names, Role.Y: data.y_column.names}
    names |= {
        role: [reference.name]
        for role, reference in zip((Role.W, Role.B), run.rule.parameters, strict=False)
    }
    unclear_roles = {
        role
        for role, candidates in names.items()
        if not any(guess_role(name) is role for name in candidates)
    }
    # A name such as `w[0]` for b is confusing unless its partner is given too.
    pairs = (pair for pair in ({Role.X, Role.Y}, {Role.W, Role.B}) if pair & unclear_roles)
    listed_roles = {role for pair in pairs for role in pair}
    clauses = [f"`{names[role][0]}` is {role.value}" for role in names if role in listed_roles]
    if clauses:
        yield f"In your program, {join_words(clauses)}."
    is_centered = abs(data.x.mean()) < NEGLIGIBLE_FRACTION
    if is_centered and any(np.isclose(data.x.std(ddof=ddof), 1) for ddof in (0, 1)):
        yield "Its x is standardised (mean 0, standard deviation 1), and w and b are for that x."


def describe_other_runs(report: ProgramReport, verdict_run: ConvergenceAnalysis) -> Iterator[str]:
    """Yield how the runs of a sweep ended, the last above all."""
    runs, last_run = report.runs, report.runs[-1]
    if len(runs) == 1 or not all(run.rule.is_correct for run in runs):
        return
    counts = Counter(_STATUS_VERBS[run.status] for run in runs)
    endings = join_words([f"{count} {verb}" for verb, count in counts.items()])
    number = runs.index(verdict_run) + 1
    yield f"I saw {len(runs)} runs, of which {endings}. The numbers above are from run {number}."
    if last_run is verdict_run or last_run.has_converged:
        return
    result = (
        "nan or inf" if last_run.has_overflowed else format_parameters(last_run, *last_run.path[-1])
    )
    yield (
        f"The last run, with a learning rate of {last_run.learning_rate:.6g}, "
        f"{_STATUS_VERBS[last_run.status]} and ended with {result}. Do not use its result."
    )


def join_words(words: list[str], conjunction: str = "and") -> str:
    """Return "a", "a and b" or "a, b and c"."""
    *first_words, last_word = words
    return f"{', '.join(first_words)} {conjunction} {last_word}" if first_words else last_word
