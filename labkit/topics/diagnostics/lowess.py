"""Cleveland's (1979) lowess smoother, with the defaults of R's `lowess`."""

import numpy as np

SPAN = 2 / 3  # the share of the cases that each local line uses
ROBUST_PASSES = 3


def lowess(x: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The sorted x values, and the smoothed y at each."""
    order = np.argsort(x, kind="stable")
    x, y = x[order], y[order]
    knots, neighbours = _knots(x), min(len(x), max(2, int(SPAN * len(x) + 1e-7)))
    distance = np.abs(x - x[knots, None])
    reach = np.partition(distance, neighbours - 1, axis=1)[:, neighbours - 1, None]
    scaled = distance / np.where(reach > 0, reach, 1)
    nearness = np.where(distance <= 0.999 * reach, (1 - scaled**3) ** 3, 0)
    nearness[distance <= 0.001 * reach] = 1

    trust = np.ones(len(x))
    for _ in range(ROBUST_PASSES + 1):
        smooth = np.interp(x, x[knots], _local_lines(x, y, knots, nearness * trust))
        # The next pass gives less weight to the cases that this one missed by most.
        miss = np.abs(y - smooth)
        limit = 6 * np.median(miss)
        if limit <= 1e-7 * miss.mean():
            break
        trust = np.where(miss <= 0.999 * limit, (1 - (miss / limit) ** 2) ** 2, 0)
        trust[miss <= 0.001 * limit] = 1
    return x, smooth


def _knots(x: np.ndarray) -> list[int]:
    """Where to fit a local line: cases about a hundredth of the range apart. The curve joins these."""
    knots, step = [0], 0.01 * np.ptp(x)
    while x[knots[-1]] < x[-1]:
        different, too_far = np.searchsorted(x, [x[knots[-1]], x[knots[-1]] + step], side="right")
        knots.append(int(max(different, too_far - 1)))
    return knots


def _local_lines(x: np.ndarray, y: np.ndarray, knots: list[int], weights: np.ndarray) -> np.ndarray:
    """At each knot, the height of the weighted least-squares line, with a row of weights a knot."""
    total = weights.sum(axis=1)
    weights = weights / np.where(total > 0, total, 1)[:, None]
    centre = weights @ x
    deviations = x - centre[:, None]
    variance = (weights * deviations**2).sum(axis=1)
    has_spread = np.sqrt(variance) > 0.001 * np.ptp(x)
    slope = (weights * deviations) @ y / np.where(has_spread, variance, np.inf)
    return np.where(total > 0, weights @ y + slope * (x[knots] - centre), y[knots])
