"""Resamples of the cases, and the fit to each, many at a time: the fast path of `bootstrap.refit_resamples`."""

from collections.abc import Callable, Iterator

import numpy as np

from labkit.models.maximum_likelihood import SETTLED, USUAL_STEPS
from labkit.models.model import Model
from labkit.page.errors import LabkitError
from labkit.topics.influence.estimable import comparable_estimates, estimable_columns
from labkit.topics.influence.influence import Deletion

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


def refits(model: Model, cases: Deletion) -> Callable[[np.ndarray], np.ndarray]:
    """A function from a batch of resamples to their estimable coefficients, a row a resample.

    Picking a case twice is giving it a weight of 2, so a step solves X'WX b = X'Wy. That is accurate here because
    the columns of the basis are uncorrelated, and it need only find the change from the whole sample's fit.
    """
    x, y, family, root = estimable_columns(model), model.design_info.y, model.family, cases.geometry.root
    basis = cases.geometry.basis if family.is_least_squares else x @ root
    cross_products, with_residuals = cross_products_of(basis), basis * cases.residuals[:, None]
    nudge = 1e-12 * np.eye(len(root))  # keeps the inverse of a singular matrix finite

    def in_one_step(counts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        xx, xy = cross_products(counts), (counts @ with_residuals)[:, :, None]
        inverse = np.linalg.inv(xx + nudge)
        change = inverse @ xy
        change += inverse @ (xy - xx @ change)  # undoes the nudge
        return change[:, :, 0], np.abs(inverse).max(axis=(1, 2)) < NEARLY_SINGULAR

    @np.errstate(over="ignore", invalid="ignore")  # a search that runs away is never marked as done
    def by_search(counts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        change, is_done = np.zeros((len(counts), len(root))), np.zeros(len(counts), dtype=bool)
        moving = np.arange(len(counts))
        for _ in range(USUAL_STEPS):  # the steps of `maximise`
            mean, picked = family.mean(model.linear_predictor + change[moving] @ basis.T), counts[moving]
            inverse = np.linalg.inv(cross_products(picked * family.variance(mean)) + nudge)
            step = (inverse @ ((picked * (y - mean)) @ basis)[:, :, None])[:, :, 0]
            change[moving] += step
            is_sound = np.abs(inverse).max(axis=(1, 2)) < NEARLY_SINGULAR
            is_done[moving] = is_sound & (np.abs(step).max(axis=1) < 100 * SETTLED)  # in standard errors
            if not len(moving := moving[is_sound & ~is_done[moving]]):
                break
        return change, is_done

    def refit(counts: np.ndarray) -> np.ndarray:
        change, is_done = in_one_step(counts) if family.is_least_squares else by_search(counts)
        fits = model.solution.estimates[model.solution.kept] + change @ root.T
        for draw in np.flatnonzero(~is_done):  # the careful way
            picks = np.repeat(np.arange(len(y)), counts[draw].astype(int))
            try:
                fits[draw] = comparable_estimates(family.solve(x[picks], y[picks]))
            except LabkitError:  # no finite coefficients fit best
                fits[draw] = np.inf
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
