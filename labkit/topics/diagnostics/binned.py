"""Binned residuals. One yes or no says little about a probability, so similar cases are pooled."""

import numpy as np
import pandas as pd

from labkit.models.family import Z_CRITICAL
from labkit.models.logistic import LogisticModel


def bins_of(x: np.ndarray, bins: int) -> np.ndarray:
    """Each case's bin. Bins are of about equal size, but equal values are never split."""
    level = np.unique(np.round((x - x.min()) / (np.ptp(x) or 1), 12), return_inverse=True)[1]
    if level.max() < bins:
        return level
    sizes = np.bincount(level)
    middle_rank = np.cumsum(sizes) - sizes / 2
    return (middle_rank * bins / len(x)).astype(int)[level]


def binned_residuals(model: LogisticModel, x: np.ndarray, bins: int) -> pd.DataFrame:
    """For each bin of `x`: the share with the event, that share minus the mean fitted probability, and the
    `reach` within which about 95% of such residuals fall if the model is right."""
    y, p = model.design_info.y, model.fitted.to_numpy()
    cases = pd.DataFrame({"x": x, "observed": y, "residual": y - p, "variance": p * (1 - p)})
    groups = cases.groupby(bins_of(x, bins))
    table = groups.mean().assign(n=groups.size())
    table["reach"] = Z_CRITICAL * np.sqrt(table.pop("variance") / table["n"])
    return table
