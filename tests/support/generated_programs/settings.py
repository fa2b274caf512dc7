"""Choose a learning rate and a step count that converge, and faulty ones that do not.

On J, each step multiplies the distance to the best fit along an eigenvector of the Hessian by
(1 - learning rate * eigenvalue). All the choices follow from that.
"""

import math
from dataclasses import dataclass
from random import Random

import numpy as np
from support.generated_programs.datasets import Dataset

ROUND_RATES = [multiple / 10**power for power in range(5, -2, -1) for multiple in (1, 2, 5)]
ROUND_STEP_COUNTS = [multiple * 10**power for power in range(2, 6) for multiple in (1, 2, 3, 5)]
SHORT_STEP_COUNTS = [2, 5, 10, 20, 50, 100]
# A correct run shrinks its distance to the best fit by at least e to this power.
CONVERGENCE_EXPONENT = 11
# A faulty run ends at least this far from the best fit, as `measure_distance` counts it.
MIN_FAULTY_DISTANCE = 0.06
# Stochastic steps end near the best fit only if the learning rate is far below its limit.
STOCHASTIC_RATE_FRACTION = 0.02
BATCH_RATE_FRACTION = 0.7


@dataclass(frozen=True)
class Settings:
    """The step counts are for one stage. `short_step_count` is None if every count converges."""

    rate: float
    step_count: int
    excessive_rate: float
    short_step_count: int | None


def measure_distance(x: np.ndarray, y: np.ndarray, w: float, b: float) -> float:
    """Return the RMS difference between the line and the best fit, as a fraction of std(y)."""
    best_w, best_b = np.polyfit(x, y, 1)
    with np.errstate(all="ignore"):
        differences = (w - best_w) * x + (b - best_b)
        distance = float(np.sqrt(np.mean(differences**2)) / np.std(y))
    return math.inf if math.isnan(distance) else distance


def choose_settings(
    generator: Random, dataset: Dataset, gradient_factor: int, is_stochastic: bool, stage_count: int
) -> Settings:
    """Return the settings for a program that descends `gradient_factor` times the gradient of J.

    A stochastic program's step count is its number of epochs. The program trains `stage_count`
    times in a row, each time from where it stopped.
    """
    x = dataset.x
    hessian = gradient_factor * np.array([[np.mean(x * x), np.mean(x)], [np.mean(x), 1]])
    min_curvature, max_curvature = np.linalg.eigvalsh(hessian)
    if is_stochastic:
        max_rate = STOCHASTIC_RATE_FRACTION * 2 / (gradient_factor * (np.max(x * x) + 1))
        min_excessive_rate = 4 * 2 / max_curvature
    else:
        max_rate = min(BATCH_RATE_FRACTION * 2 / max_curvature, generator.choice([0.05, 0.1, 0.2]))
        min_excessive_rate = generator.choice([1.2, 4]) * 2 / max_curvature
    rate = max(value for value in ROUND_RATES if value <= max_rate)

    # With a small learning rate, an epoch moves about as far as m batch steps.
    updates_per_step = stage_count * (len(x) if is_stochastic else 1)
    min_step_count = CONVERGENCE_EXPONENT / (rate * min_curvature * updates_per_step)
    step_matrix = np.linalg.matrix_power(np.eye(2) - rate * hessian, updates_per_step)
    short_step_counts = _list_short_step_counts(dataset, step_matrix)
    return Settings(
        rate=rate,
        step_count=min(count for count in ROUND_STEP_COUNTS if count >= min_step_count),
        excessive_rate=min(value for value in ROUND_RATES if value >= min_excessive_rate),
        short_step_count=generator.choice(short_step_counts[-2:]) if short_step_counts else None,
    )


def _list_short_step_counts(dataset: Dataset, step_matrix: np.ndarray) -> list[int]:
    """Return the step counts after which a run from (0, 0) is still far from the best fit."""
    best_fit = np.polyfit(dataset.x, dataset.y, 1)
    candidates = [dataset.short_step_count] if dataset.short_step_count else SHORT_STEP_COUNTS
    step_counts = []
    for step_count in candidates:
        w, b = best_fit - np.linalg.matrix_power(step_matrix, step_count) @ best_fit
        if measure_distance(dataset.x, dataset.y, w, b) > MIN_FAULTY_DISTANCE:
            step_counts.append(step_count)
    return step_counts
