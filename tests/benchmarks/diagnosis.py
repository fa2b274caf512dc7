"""Time `diagnose` against its allowance. No peer does this job.

A correct program is allowed three times its own time plus a second, and a fix two seconds more.
"""

from functools import partial
from typing import NamedTuple

from benchmarks.measurement import Allowance, time_interleaved

from costscape import diagnose

PROGRAM_TIME_FACTOR = 3
STARTUP_SECONDS = 1
FIX_SECONDS = 2


class Case(NamedTuple):
    description: str
    code: str
    needs_fix: bool = False


def write_setup(row_count, learning_rate):
    return f"""
import numpy as np
x = np.random.default_rng(0).uniform(-2, 2, {row_count})
y = 3 * x + np.random.default_rng(1).normal(1, 1, {row_count})
w, b, rate, m = 0.0, 0.0, {learning_rate}, len(x)
"""


def write_numpy_program(row_count, step_count, learning_rate=0.5, old_w="w"):
    return f"""{write_setup(row_count, learning_rate)}
costs = []
for step in range({step_count}):
    errors = w * x + b - y
    costs.append(errors @ errors / (2 * m))
    w, b = {old_w} - rate * (errors @ x) / m, b - rate * errors.sum() / m
"""


def write_plain_program(row_count, step_count, dj_dw_term="error * x[i]"):
    return f"""{write_setup(row_count, learning_rate=0.5)}
x, y = x.tolist(), y.tolist()
def cost(w, b):
    total = 0.0
    for u, v in zip(x, y):
        total += (w * u + b - v) ** 2
    return total / (2 * m)
for step in range({step_count}):
    dj_dw = dj_db = 0.0
    for i in range(m):
        error = w * x[i] + b - y[i]
        dj_dw += {dj_dw_term}
        dj_db += error
    w, b = w - rate * dj_dw / m, b - rate * dj_db / m
    J = cost(w, b)
"""


CASES = [
    Case("NumPy, 100,000 rows, 1,000 steps", write_numpy_program(100_000, 1000)),
    Case("NumPy, 5 rows, 100,000 steps", write_numpy_program(5, 100_000)),
    Case("plain loops, 100,000 rows, 12 steps", write_plain_program(100_000, 12)),
    Case("plain loops, 5 rows, 100,000 steps", write_plain_program(5, 100_000)),
    Case(
        "a fix for a missing x, 100 rows, 1,000 steps",
        write_plain_program(100, 1000, dj_dw_term="error"),
        needs_fix=True,
    ),
    Case(
        "a fix for a learning rate, 100 rows, 100 steps",
        write_numpy_program(100, 100, learning_rate=3.5),
        needs_fix=True,
    ),
    Case(
        "a fix for a mistake with no formula, 100 rows, 1,000 steps",
        write_numpy_program(100, 1000, old_w="b"),
        needs_fix=True,
    ),
]


def measure():
    """Yield the time of each case, with its allowance."""
    for description, code, needs_fix in CASES:
        diagnosis = diagnose(code)
        assert diagnosis.fixed if needs_fix else diagnosis.ok, diagnosis
        seconds, program_seconds = time_interleaved(
            partial(diagnose, code), partial(exec, code, {})
        )
        limit = PROGRAM_TIME_FACTOR * program_seconds + STARTUP_SECONDS
        if needs_fix:
            limit += FIX_SECONDS
        yield Allowance(f"`diagnose`, {description}", seconds, limit)
