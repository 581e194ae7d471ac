"""Resamples of the cases, and the least-squares fit to each, many at a time."""

from collections.abc import Callable, Iterator

import numpy as np

from labkit.models.least_squares import solve, weighted_sums
from labkit.models.model import Model
from labkit.topics.influence.deletion import Deletion
from labkit.topics.influence.leverage import estimable_columns

_VALUES_AT_ONCE = 64_000  # small enough to stay in the processor's cache
_MOST_PRODUCTS = 2_000_000  # 16 MB
NEARLY_SINGULAR = 1e5  # how far a resample may inflate a variance before it is fitted the careful way


def resamples(n: int, draws: int, coefficients: int, random: np.random.Generator) -> Iterator[np.ndarray]:
    """Batches with a row a resample, holding how many times each case was picked.

    The picks are those of calling ``random.integers(n, size=n)`` once a draw.
    """
    at_once = max(1, _VALUES_AT_ONCE // max(n, coefficients**2))
    for start in range(0, draws, at_once):
        picks = random.integers(n, size=(min(at_once, draws - start), n))
        picks += n * np.arange(len(picks))[:, None]  # so that one count serves the whole batch
        yield np.bincount(picks.ravel(), minlength=picks.size).reshape(picks.shape).astype(float)


def estimable_coefficients(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Least squares, with NaN for every coefficient that these rows cannot give with its usual meaning.

    That is more than the empty columns. If the reference group is absent, a plain fit quietly adopts another
    one, and the intercept and all the group differences become different quantities under the same names.
    """
    return weighted_sums(solve(x, y), np.eye(x.shape[1]), 1.0)[0]


def least_squares_refits(model: Model, cases: Deletion) -> Callable[[np.ndarray], np.ndarray]:
    """A function from a batch of resamples to their estimable coefficients, a row a resample."""
    x, y, estimates = (
        estimable_columns(model),
        model.design_info.y,
        model.solution.estimates[model.solution.kept],
    )
    basis, root = cases.geometry.basis, cases.geometry.root
    cross_products, with_residuals = cross_products_of(basis), basis * cases.residuals[:, None]

    def refit(counts: np.ndarray) -> np.ndarray:
        # Picking a case twice is giving it a weight of 2, so each fit solves X'WX b = X'Wy. That is accurate
        # here because the columns of the basis are uncorrelated, and it need only find the change in b.
        xx, xy = cross_products(counts), (counts @ with_residuals)[:, :, None]
        inverse = np.linalg.inv(xx + 1e-12 * np.eye(len(root)))  # the nudge keeps a singular one finite
        change = inverse @ xy
        change += inverse @ (xy - xx @ change)  # and this undoes the nudge
        fits = estimates + change[:, :, 0] @ root.T
        for draw in np.flatnonzero(np.abs(inverse).max(axis=(1, 2)) > NEARLY_SINGULAR):
            picked = counts[draw] > 0
            weights = np.sqrt(counts[draw, picked])
            fits[draw] = estimable_coefficients(x[picked] * weights[:, None], y[picked] * weights)
        return fits

    return refit


def cross_products_of(x: np.ndarray) -> Callable[[np.ndarray], np.ndarray]:
    """A function from rows of weights to X'WX for each."""
    n, width = x.shape
    first, second = np.triu_indices(width)
    if n * len(first) > _MOST_PRODUCTS:
        return lambda counts: np.array([(x.T * weights) @ x for weights in counts])
    products, place = x[:, first] * x[:, second], np.empty((width, width), dtype=int)
    place[first, second] = place[second, first] = np.arange(len(first))
    return lambda counts: (counts @ products)[:, place]
