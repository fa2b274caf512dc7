"""Sums over the rows that are fast, lose no significant digits and avoid overflow."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from costscape.validation import FloatArray

# Temporary arrays of this many rows stay in the CPU cache. Above 10,000 rows, a dot product would
# also wake OpenBLAS's thread pool, which takes longer than the product.
BLOCK_SIZE = 8192
SAMPLE_SIZE = 1024  # This many rows are enough for a rough estimate of a mean.
MIN_SAFE_SUM, MAX_SAFE_SUM = 1e-280, 1e280  # Between these, no term underflowed or overflowed.


class CentredSums(NamedTuple):
    """The means of x and y, and sums over the deviations dx = x − x_mean and dy = y − y_mean."""

    x_mean: float
    y_mean: float
    sum_dx_dx: float
    sum_dx_dy: float


class LeastSquares(NamedTuple):
    """The means, the population standard deviation of x, and the best slope (0 for constant x)."""

    x_mean: float
    y_mean: float
    x_std: float
    w_best: float


def iterate_blocks(x: FloatArray, y: FloatArray) -> Iterator[tuple[FloatArray, FloatArray]]:
    """Yield `x` and `y` in consecutive slices of at most `BLOCK_SIZE` rows."""
    for start in range(0, len(x), BLOCK_SIZE):
        yield x[start : start + BLOCK_SIZE], y[start : start + BLOCK_SIZE]


def sum_squares(values: FloatArray, divisor: float) -> float:
    """Return Σ values² / divisor."""
    quotient = float(values.dot(values)) / divisor
    if quotient == math.inf:  # Dividing each term first is slower, but may avoid the overflow.
        return float(values.dot(values / divisor))
    return quotient


def solve_least_squares(x: FloatArray, y: FloatArray) -> LeastSquares:
    """Return the statistics of the best line, whose slope is Σ dx·dy / Σ dx²."""
    x_scale = y_scale = 1.0
    sums = _compute_centred_sums(x, y)
    if not all(MIN_SAFE_SUM < abs(s) < MAX_SAFE_SUM for s in (sums.sum_dx_dx, sums.sum_dx_dy)):
        x_scale, y_scale = _choose_scale(x), _choose_scale(y)
        sums = _compute_centred_sums(x / x_scale, y / y_scale)
    scaled_slope = sums.sum_dx_dy / sums.sum_dx_dx if sums.sum_dx_dx else 0.0
    return LeastSquares(
        x_mean=sums.x_mean * x_scale,
        y_mean=sums.y_mean * y_scale,
        x_std=math.sqrt(sums.sum_dx_dx / len(x)) * x_scale,
        w_best=scaled_slope * y_scale / x_scale,
    )


def _choose_scale(values: FloatArray) -> float:
    """Return a power of two near the largest magnitude in `values`. Dividing by it is exact."""
    _, exponent = math.frexp(max(values.max(), -values.min()))
    return math.ldexp(0.5, exponent)


def _compute_centred_sums(x: FloatArray, y: FloatArray) -> CentredSums:
    """Return the centred sums, usually in one pass over the rows.

    Sums of raw x² and x·y lose every digit when x is near 1e9, so the data must be shifted
    towards zero first. Any shift within a standard deviation of the mean costs at most one bit,
    and a sample gives such a shift without an extra pass. If the sample was not representative,
    a second pass uses the means that the first one found.
    """
    x_shift = _estimate_mean(x)
    sums = _sum_shifted_data(x, y, x_shift, _estimate_mean(y))
    shift_error = sums.x_mean - x_shift
    if shift_error * shift_error > sums.sum_dx_dx / len(x):
        return _sum_shifted_data(x, y, sums.x_mean, sums.y_mean)
    return sums


def _estimate_mean(values: FloatArray) -> float:
    """Return the mean of an evenly spaced sample. For constant `values` it is exact."""
    sample = values[:: max(1, len(values) // SAMPLE_SIZE)]
    first = float(sample[0])
    return first + float((sample - first).sum()) / len(sample)


def _sum_shifted_data(x: FloatArray, y: FloatArray, x_shift: float, y_shift: float) -> CentredSums:
    """Return the centred sums, computed from the deviations x − `x_shift` and y − `y_shift`."""
    sum_dx = sum_dy = sum_dx_dx = sum_dx_dy = 0.0
    for x_block, y_block in iterate_blocks(x, y):
        dx = x_block - x_shift
        dy = y_block - y_shift
        sum_dx += float(dx.sum())
        sum_dy += float(dy.sum())
        sum_dx_dx += float(dx.dot(dx))
        sum_dx_dy += float(dx.dot(dy))

    # Move the centre from the shifts to the true means. These identities hold for any shift.
    mean_dx, mean_dy = sum_dx / len(x), sum_dy / len(x)
    return CentredSums(
        x_mean=x_shift + mean_dx,
        y_mean=y_shift + mean_dy,
        sum_dx_dx=sum_dx_dx - sum_dx * mean_dx,
        sum_dx_dy=sum_dx_dy - sum_dx * mean_dy,
    )
