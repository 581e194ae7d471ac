"""From a coefficient's bootstrap draws to the percentiles that bound its interval."""

import numpy as np
from scipy.special import ndtr, ndtri


def percentile_shares(level: float) -> np.ndarray:
    """The share of the draws below each end: .025 and .975 for a 95% interval."""
    return np.array([1 - level, 1 + level]) / 2


def bias_correction(draws: np.ndarray, estimate: float, rounding: float) -> float:
    """z₀: the share of the draws below the estimate, as a z-score. A draw that ties with it counts half."""
    below, up_to = (draws < estimate - rounding).mean(), (draws <= estimate + rounding).mean()
    return float(ndtri((below + up_to) / 2))


def acceleration(dfbeta: np.ndarray) -> np.ndarray:
    """a, for each coefficient: from the skewness of the changes that leaving out each case makes."""
    # A case with a leverage of 1 has NaN. It does not move any coefficient that can do without it.
    change = np.nan_to_num(dfbeta)
    change -= change.mean(axis=0)
    size = np.linalg.norm(change, axis=0)
    change /= np.where(size > 0, size, 1)
    return np.einsum("ij,ij,ij->j", change, change, change) / 6


def bca_shares(level: float, z0: float, a: float) -> np.ndarray:
    """Efron's bias-corrected and accelerated shares. With z₀ and a at 0, they are the percentile ones."""
    z = z0 + ndtri(percentile_shares(level))
    if not np.isfinite(z0) or (a * z >= 1).any():  # the correction has no value
        return np.full(2, np.nan)
    return ndtr(z0 + z / (1 - a * z))
