"""Calculate a learning rate and a step count with which a correct gradient descent converges.

They follow from the curvature of the cost on the run's own data. Where the curvature is so uneven
that no learning rate is quick, the advice is to standardize x.
"""

from dataclasses import dataclass
from typing import NamedTuple

from costcheck.analysis import ConvergenceAnalysis, ConvergenceStatus
from costcheck.mistakes import is_close
from costscape.descent import STANDARDIZED_LIMIT, gradient_descent, suggest_learning_rate

# Beyond this many steps, a better learning rate or standardized x is preferred.
MANY_STEPS = 20_000
# A fix is run before it is shown, so it may take this many steps, or this multiple of the run's.
MAX_STEPS = 100_000
MAX_STEP_GROWTH = 3
# A run counts as converged before it has three digits, which takes this fraction of the steps.
CONVERGED_STEP_FRACTION = 0.7
# Stochastic steps need a smaller learning rate, by an amount that only a run can show. The
# smallest comes first, since it leaves the least noise.
STOCHASTIC_RATE_DIVISORS = (300, 100, 30, 10, 3, 1)
# After the suggested learning rate, these fractions of the stability limit are tried.
FAST_RATE_FRACTIONS = (0.6, 0.85)
# Three digits take about this many steps for each unit of the ratio of the two curvatures.
STEPS_PER_CONDITION_NUMBER = 7
STANDARDIZED_STEP_LIMIT = 100
SHORT_TRIAL_STEPS = 2000
ROUND_COUNTS = [size * 10**power for power in range(1, 7) for size in (1, 2, 3, 5)]


class Plan(NamedTuple):
    """A learning rate as the program writes it, and a count for its outermost training loop."""

    learning_rate: float
    iteration_count: int


@dataclass(frozen=True)
class Advice:
    """What standardizing x would give. It changes what w and b mean, so it is never a patch.

    Attributes:
        w: The slope of the best line on the standardized x.
        b: Its intercept.
        learning_rate: A learning rate for the program's own update, or None if it is stochastic.
        step_count: The steps that this learning rate needs from w = b = 0.
    """

    w: float
    b: float
    learning_rate: float | None
    step_count: int | None


def has_epochs(run: ConvergenceAnalysis) -> bool:
    """Return whether the loop of `run` only visits the examples, inside the loop that repeats."""
    trace = run.trace
    is_single_step = trace.iteration_count == trace.epoch_count
    return trace.epoch_count > 1 and (bool(run.rule.batch_size) or is_single_step)


def count_iterations(run: ConvergenceAnalysis) -> int:
    """Return how often the outermost training loop of `run` repeated: its epochs, or its steps."""
    trace = run.trace
    if has_epochs(run):
        return trace.epoch_count
    return max(1, trace.iteration_count // trace.epoch_count)  # It may be trained in stages.


def list_plans(run: ConvergenceAnalysis) -> list[Plan]:
    """Return the settings with which `run` should converge. Those that change one come first."""
    limit = run.learning_rate_limit
    current = Plan(run.learning_rate, count_iterations(run))
    rates = [suggest_learning_rate(limit)]
    rates += [float(f"{fraction * limit:.2g}") for fraction in FAST_RATE_FRACTIONS]
    if run.rule.batch_size:
        rates = [float(f"{rates[0] / divisor:.1g}") for divisor in STOCHASTIC_RATE_DIVISORS]
    if run.status is ConvergenceStatus.NOT_CONVERGED:
        rates = [run.learning_rate, *(rate for rate in rates if rate > run.learning_rate)]
    else:
        rates = [rate for rate in rates if rate < run.learning_rate]

    plans = [plan for rate in rates if (plan := _plan_iterations(run, rate))]
    steps_per_iteration = _count_steps_per_iteration(run)

    def get_sort_key(plan: Plan) -> tuple[bool, int]:
        """Return a key that puts slow plans last, and then prefers fewer changed settings."""
        step_count = plan.iteration_count * steps_per_iteration
        change_count = sum(new != old for new, old in zip(plan, current, strict=True))
        is_slow = step_count > max(MANY_STEPS, run.step_count) and not run.rule.batch_size
        return is_slow, change_count

    return sorted(plans, key=get_sort_key)


def advise_standardizing(run: ConvergenceAnalysis) -> Advice | None:
    """Return the advice for `run` if no learning rate converges quickly, or else None."""
    x, y = run.fitted_data
    quadratic = run.quadratic
    condition_number = (quadratic.max_curvature / quadratic.x_std) ** 2
    if not run.rule.has_intercept or STEPS_PER_CONDITION_NUMBER * condition_number < MANY_STEPS:
        return None
    standardized = quadratic.standardize()
    if run.rule.batch_size or run.rule.has_momentum:
        return Advice(standardized.w_best, standardized.b_best, None, None)
    rate = suggest_learning_rate(STANDARDIZED_LIMIT / run.gradient_factor, standardized=True)
    descent = gradient_descent(
        (x - x.mean()) / x.std(),
        y,
        learning_rate=rate * run.gradient_factor,
        steps=STANDARDIZED_STEP_LIMIT,
    )
    return Advice(standardized.w_best, standardized.b_best, rate, descent.steps_needed)


def _count_steps_per_iteration(run: ConvergenceAnalysis) -> int:
    """Return how many updates `run` makes in one iteration of its outermost training loop."""
    return max(1, run.trace.iteration_count // count_iterations(run))


def _plan_iterations(run: ConvergenceAnalysis, rate: float) -> Plan | None:
    """Return the plan for the learning rate `rate`, or None if it needs too many steps."""
    w, b = run.path[0]
    max_steps = min(max(MAX_STEPS, MAX_STEP_GROWTH * run.step_count), ROUND_COUNTS[-1])
    for step_limit in (SHORT_TRIAL_STEPS, max_steps):  # A short run is quicker to try.
        descent = gradient_descent(
            *run.fitted_data,
            learning_rate=rate * run.gradient_factor,
            steps=step_limit,
            start=(w, b),
        )
        if descent.steps_needed is not None:
            break
    else:
        return None
    needed_count = descent.steps_needed / _count_steps_per_iteration(run)
    is_new_rate = not is_close(rate, run.learning_rate)
    if is_new_rate and count_iterations(run) >= CONVERGED_STEP_FRACTION * needed_count:
        return Plan(rate, count_iterations(run))
    minimum_count = max(needed_count, count_iterations(run) + 1)
    return Plan(rate, next((count for count in ROUND_COUNTS if count >= minimum_count), max_steps))
