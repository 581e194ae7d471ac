"""Maximum likelihood for a logistic model, by iteratively reweighted least squares."""

from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from scipy import linalg, optimize, stats
from scipy.special import expit

from labkit.models.least_squares import solve

MOST_STEPS = 200
SETTLED = 1e-7  # each step squares the error, so the one after this would be lost in rounding
_MOST_HALVINGS = 60
_LARGEST_RESIDUAL = 1e5  # a Pearson residual beyond this would drown the others in rounding error


def deviances(y: np.ndarray, log_odds: np.ndarray) -> np.ndarray:
    """For each case, −2 times the log of the probability that the model gives to what happened."""
    against = (1 - 2 * y) * log_odds
    return 2 * (np.maximum(against, 0) + np.log1p(np.exp(-np.abs(against))))


def spreads(log_odds: np.ndarray) -> np.ndarray:
    """The outcome's standard deviation, √(p(1 − p)), in a form that stays exact near 0 and 1."""
    root_odds = np.exp(-np.abs(log_odds) / 2)
    return root_odds / (1 + root_odds**2)


def misses(y: np.ndarray, log_odds: np.ndarray) -> np.ndarray:
    """y − p, likewise."""
    sign = 2 * y - 1
    return sign * expit(-sign * log_odds)


@dataclass(frozen=True, eq=False)
class Maximum:
    estimates: np.ndarray
    log_odds: np.ndarray
    deviance: float
    is_reached: bool


def maximise(
    x: np.ndarray,
    y: np.ndarray,
    *,
    start: np.ndarray | None = None,
    offset: Any = 0.0,
    steps: int = MOST_STEPS,
    least_gain: float = 0.0,
) -> Maximum:
    """The coefficients that make the deviance smallest. `offset` is a fixed part of the log-odds.

    Give `least_gain` when only the deviance matters: the search then stops at a step that promises less.
    """
    b = np.zeros(x.shape[1]) if start is None else start
    log_odds = x @ b + offset
    deviance = float(deviances(y, log_odds).sum())
    if not len(b):
        return Maximum(b, log_odds, deviance, True)
    for _ in range(steps):
        # Regress what is still wrong on the predictors, with each case weighted by p(1 − p).
        miss = misses(y, log_odds)
        weight = np.maximum(spreads(log_odds), np.abs(miss) / _LARGEST_RESIDUAL + 1e-300)
        solution = solve(x * weight[:, None], miss / weight)
        step = np.nan_to_num(solution.estimates)
        change = x @ step
        is_settled = solution.kept.all() and (np.abs(change) <= SETTLED * (1 + np.abs(log_odds))).all()
        is_settled = is_settled or abs(miss @ change) < least_gain
        for _ in range(_MOST_HALVINGS):  # a full step can overshoot
            if (after := float(deviances(y, log_odds + change).sum())) <= deviance * (1 + 1e-13):
                break
            step, change = step / 2, change / 2
        else:
            break
        b, log_odds, deviance = b + step, log_odds + change, after
        if is_settled:
            return Maximum(b, log_odds, deviance, True)
    return Maximum(b, log_odds, deviance, False)


def rise_at_zero(
    basis: np.ndarray, y: np.ndarray, log_odds: np.ndarray, root: np.ndarray, estimate: float
) -> float:
    """A coefficient's likelihood-ratio χ²: the rise in deviance if it is held at 0. See `profile_reach`."""
    others = basis @ linalg.null_space(root[None] / np.linalg.norm(root))
    held = log_odds - estimate * (basis @ root) / (root @ root)
    # Starting with the log-odds as near 0 as they can be keeps the search safe when the estimate is huge.
    start = -np.nan_to_num(solve(others, held).estimates) if others.size else None
    fit = maximise(others, y, start=start, offset=held, least_gain=1e-10)
    return max(0.0, fit.deviance - float(deviances(y, log_odds).sum()))


def profile_reach(basis: np.ndarray, y: np.ndarray, log_odds: np.ndarray, root: np.ndarray) -> list[float]:
    """How far below and above its estimate a coefficient's 95% profile-likelihood interval reaches.

    Hold the coefficient away from its estimate and refit the others. An end is where that raises the deviance
    by 3.84, which a likelihood-ratio test would just call significant. `basis` is the design matrix times the
    solution's root, and `root` is that root's row for the coefficient.
    """
    se, best, critical = np.linalg.norm(root), deviances(y, log_odds).sum(), stats.norm.ppf(0.975)
    others = basis @ linalg.null_space(root[None] / se)  # the changes that leave this coefficient alone

    def distance(path: np.ndarray) -> float:
        """In standard errors. `path` is the change in the log-odds for each."""
        bend = np.zeros(others.shape[1])

        @cache
        def held_at(away: float) -> tuple[float, float]:
            """The rise in deviance, less 3.84, and its slope. That curve is convex, so Newton's method is safe."""
            nonlocal bend
            fit = maximise(others, y, start=away * bend, offset=log_odds + away * path, least_gain=1e-9)
            bend = fit.estimates / away
            return fit.deviance - best - critical**2, -2 * misses(y, fit.log_odds) @ (path + others @ bend)

        away = critical  # the end if the deviance were a parabola; near separation it is far from one
        while deviances(y, log_odds + away * path).sum() > best + 2 * critical**2:
            away /= 1.5
        return float(optimize.newton(lambda t: held_at(t)[0], away, lambda t: held_at(t)[1], tol=1e-6 * away))

    return [sign * se * distance(sign * basis @ root / se) for sign in (-1, 1)]
