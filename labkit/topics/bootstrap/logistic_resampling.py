"""The logistic fit to each resample of the cases, many at a time."""

from collections.abc import Callable

import numpy as np
from scipy.special import expit

from labkit.models.least_squares import weighted_sums
from labkit.models.likelihood import SETTLED
from labkit.models.logistic import USUAL_STEPS, LogisticModel, solve_logistic
from labkit.page.errors import LabkitError
from labkit.topics.bootstrap.resampling import NEARLY_SINGULAR, cross_products_of
from labkit.topics.influence.deletion import Deletion
from labkit.topics.influence.leverage import estimable_columns


def logistic_refits(model: LogisticModel, cases: Deletion) -> Callable[[np.ndarray], np.ndarray]:
    """A function from a batch of resamples to their coefficients. One that separates gets infinities."""
    x, y, estimates = (
        estimable_columns(model),
        model.design_info.y,
        model.solution.estimates[model.solution.kept],
    )
    root, start = cases.geometry.root, model.log_odds.to_numpy()
    basis = x @ root
    cross_products = cross_products_of(basis)

    def carefully(counts: np.ndarray) -> np.ndarray:
        picks = np.repeat(np.arange(len(y)), counts.astype(int))
        try:
            return weighted_sums(solve_logistic(x[picks], y[picks]), np.eye(len(root)), 1.0)[0]
        except LabkitError:
            return np.full(len(root), np.inf)

    def refit(counts: np.ndarray) -> np.ndarray:
        # The steps of `maximise`, from the whole sample's fit, which is close to nearly every resample's.
        change, is_done = np.zeros((len(counts), len(root))), np.zeros(len(counts), dtype=bool)
        moving = np.arange(len(counts))
        for _ in range(USUAL_STEPS):
            p, weights = expit(start + change[moving] @ basis.T), counts[moving]
            inverse = np.linalg.inv(cross_products(weights * p * (1 - p)) + 1e-12 * np.eye(len(root)))
            step = (inverse @ ((weights * (y - p)) @ basis)[:, :, None])[:, :, 0]
            change[moving] += step
            is_sound = np.abs(inverse).max(axis=(1, 2)) < NEARLY_SINGULAR
            is_done[moving] = is_sound & (np.abs(step).max(axis=1) < 100 * SETTLED)  # in standard errors
            if not len(moving := moving[is_sound & ~is_done[moving]]):
                break
        fits = estimates + change @ root.T
        for draw in np.flatnonzero(~is_done):
            fits[draw] = carefully(counts[draw])
        return fits

    return refit
