"""Studies that break one assumption, and their slopes: what `assumptions`, `bootstrap` and `coverage` share.

An outcome is slope × predictor + error. Least squares recovers a true line exactly, so a study's fitted slope
is the true slope plus the slope of its errors alone. The long runs therefore hold for every true slope.
"""

from collections.abc import Sequence

import numpy as np

from labkit.course.explorers.shared.study import p_of
from labkit.explore import controls

NONE, SKEW, SPREAD, CURVE, CLUSTERS = KINDS = (
    "none",
    "skewed errors",
    "unequal spread",
    "a curve",
    "clustered rows",
)
CLUSTER = 5  # rows from each person


def true_slope(start: float) -> controls.Slider:
    return controls.Slider("Effect size: true slope", controls.steps(0, 0.8, 0.05), start)


def bend(x: np.ndarray) -> np.ndarray:
    """A U with a variance of 0.4. The predictor is symmetrical, so the best straight line through it is flat."""
    return 0.2**0.5 * (x**2 - 1)


def violate(kind: str, normals: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A predictor and errors, from two arrays of standard normal numbers with a row a case.

    Every kind of error has a mean of 0, a variance of 1 and no correlation with the predictor.
    """
    x, z = normals
    if kind == SKEW:  # lognormal, with a skewness of 2.9
        return x, (np.exp(0.7 * z - 0.245) - 1) / (np.e**0.49 - 1) ** 0.5
    if kind == SPREAD:  # the SD is six times as large at x = 2 as at x = -2
        return x, z * np.exp(0.45 * x - 0.45**2)
    if kind == CURVE:
        return x, bend(x) + 0.6**0.5 * z
    if kind == CLUSTERS:  # a person's rows share their predictor, and 70% of their error's variance
        first = CLUSTER * (np.arange(len(x)) // CLUSTER)
        return x[first], 0.7**0.5 * x[first + 1] + 0.3**0.5 * z
    return x, z


def growing_fits(x: np.ndarray, y: np.ndarray, sizes: Sequence[int]) -> tuple[np.ndarray, np.ndarray]:
    """Slopes and their usual standard errors, with a column a study and a row for each of the rising sizes."""
    pieces = [
        [a.sum(axis=0), b.sum(axis=0), (a * a).sum(axis=0), (a * b).sum(axis=0), (b * b).sum(axis=0)]
        for a, b in zip(np.split(x, sizes)[:-1], np.split(y, sizes)[:-1], strict=True)
    ]
    sx, sy, sxx, sxy, syy = np.cumsum(pieces, axis=0, dtype=float).swapaxes(0, 1)
    n = np.array(sizes)[:, None]
    sxx, sxy, syy = sxx - sx * sx / n, sxy - sx * sy / n, syy - sy * sy / n
    return sxy / sxx, np.sqrt((syy - sxy**2 / sxx) / (n - 2) / sxx)


def slope_test(slope: float, se: float, n: int) -> tuple[float, float]:
    """F and p."""
    f = float((slope / se) ** 2)
    return f, float(p_of(f, 1, n - 2))


def resample_counts(n: int, draws: int, seed: int) -> np.ndarray:
    """How often each case (a column) comes up in each resample (a row), drawing with replacement."""
    picks = np.random.default_rng([seed, n]).integers(n, size=(draws, n)) + n * np.arange(draws)[:, None]
    return np.bincount(picks.ravel(), minlength=draws * n).reshape(draws, n).astype(np.float32)


def resampled_slopes(counts: np.ndarray, x: np.ndarray, y: np.ndarray) -> np.ndarray:
    """A row a resample and a column a study. Counting a case twice is the same as giving it a weight of 2."""
    x = x - x.mean(axis=0)
    mean_x, mean_y, mean_xy, mean_xx = (
        counts @ (each / len(x)).astype(np.float32) for each in (x, y, x * y, x * x)
    )
    return (mean_xy - mean_x * mean_y) / np.maximum(mean_xx - mean_x**2, 1e-12)
