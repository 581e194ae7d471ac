"""Least squares by QR decomposition, which stays accurate where the textbook (X'X)⁻¹X'y does not."""

from dataclasses import dataclass

import numpy as np
from scipy import linalg

from labkit.formula.design import Design
from labkit.page.errors import LabkitError

ALIASED = 1e-10  # a unit-length column with less than this left over adds nothing to the earlier ones
ROUNDING = 1e-14  # the error that a sum can carry, relative to the size of its parts
ROBUST_NOTE = "Tests and intervals are based on robust (HC3) standard errors."
_ROWS_AT_ONCE = 8192
_CELLS_AT_ONCE = 8000  # above this BLAS starts threads, which cost a narrow matrix more than they save


@dataclass(frozen=True, eq=False)
class Solution:
    estimates: np.ndarray  # NaN for a column that cannot be estimated
    kept: np.ndarray  # which columns can be
    misfit: float  # the residual sum of squares or, in a fit by likelihood, the deviance
    root: np.ndarray  # root @ root.T is (X'X)⁻¹, for the kept columns
    aliases: np.ndarray  # X[:, ~kept] equals X[:, kept] @ aliases
    lengths: np.ndarray  # of the columns of X

    @property
    def rank(self) -> int:
        return int(self.kept.sum())


def triangular_factor(*blocks: np.ndarray) -> np.ndarray:
    """R from the QR decomposition of these columns side by side: a small matrix with the same geometry."""
    width = sum(block.size // len(block) for block in blocks)
    factor = np.empty((0, width))
    at_once = _CELLS_AT_ONCE // width - width if width <= 32 else _ROWS_AT_ONCE
    for start in range(0, len(blocks[0]), at_once):  # in pieces, so that X is never copied whole
        rows = np.column_stack([block[start : start + at_once] for block in blocks])
        factor = np.asarray(np.linalg.qr(np.vstack([factor, rows]) if start else rows, mode="r"))
    return np.vstack([factor, np.zeros((width - len(factor), width))])


def solve(x: np.ndarray, y: np.ndarray) -> Solution:
    """The coefficients that make the residual sum of squares smallest.

    This is the textbook's calculation, for a design matrix `x` whose first column of 1s gives the intercept:

    >>> x = np.array([[1.0, 1], [1, 2], [1, 3], [1, 4], [1, 5]])
    >>> y = np.array([2.0, 4, 5, 4, 5])
    >>> b = np.linalg.inv(x.T @ x) @ x.T @ y  # b = (X'X)⁻¹X'y
    >>> residuals = y - x @ b  # observed minus predicted
    >>> rss = (residuals**2).sum()

    With one predictor, that slope is the covariance of the predictor and the outcome over the predictor's variance:

    >>> np.allclose(b[1], np.cov(x[:, 1], y)[0, 1] / np.var(x[:, 1], ddof=1))
    True

    The code below reaches the same answer by a route that loses less to rounding, and that notices a column
    which adds nothing to the others:

    >>> solution = solve(x, y)
    >>> np.allclose(solution.estimates, b), np.allclose(solution.misfit, rss)
    (True, True)
    >>> np.allclose(solution.root @ solution.root.T, np.linalg.inv(x.T @ x))  # for the standard errors
    True
    """
    factor = triangular_factor(x, y)
    with np.errstate(over="ignore"):
        lengths = np.linalg.norm(factor, axis=0)
    if not np.isfinite(lengths).all():
        raise LabkitError("Some values are too large to square. Rescale the columns, as in I(x / 1000).")
    lengths = np.where(lengths > 0, lengths, 1)[:-1]
    unit = factor / np.append(lengths, 1)

    # Go through the columns in order, dropping each one that the earlier ones already determine.
    kept, rank, reduced = np.ones(len(lengths), dtype=bool), 0, unit
    for column in range(len(lengths)):
        if rank == len(y):  # as many coefficients as rows: no later column can add anything
            kept[column:], reduced = False, np.delete(reduced, np.s_[rank:-1], axis=1)
            break
        if _adds_information(reduced, rank):
            rank += 1
        else:
            kept[column] = False
            reduced = linalg.qr_delete(np.eye(len(reduced)), reduced, rank, which="col")[1]

    r, scale = reduced[:rank, :rank], lengths[kept, None]
    estimates = np.full(len(lengths), np.nan)
    estimates[kept] = np.linalg.solve(r, reduced[:rank, rank]) / lengths[kept]
    root = np.linalg.inv(r) / scale
    aliases = np.empty((rank, 0))
    if not kept.all():
        q, r = np.linalg.qr(unit[:, :-1][:, kept])
        aliases = linalg.solve_triangular(r, q.T @ factor[:, :-1][:, ~kept]) / scale
    return Solution(estimates, kept, float(reduced[rank, rank] ** 2), root, aliases, lengths)


def _adds_information(factor: np.ndarray, column: int) -> bool:
    """Whether more than rounding error is left of this column, once the earlier ones have predicted it."""
    left_over = abs(factor[column, column])
    if not ALIASED < left_over < 1e-3:
        return left_over > ALIASED
    # A small difference of large columns, such as end time minus start time, inherits their rounding error.
    weights = linalg.solve_triangular(factor[:column, :column], factor[:column, column], check_finite=False)
    return left_over > ROUNDING * np.abs(weights).sum()


def weighted_sums(solution: Solution, weights: np.ndarray, sigma: float) -> tuple[np.ndarray, np.ndarray]:
    """Each row of weights times the coefficients, with its standard error. NaN where the data cannot tell.

    A prediction, a group's mean and a difference between means are all weighted sums of coefficients.
    """
    kept, dropped = weights[:, solution.kept], weights[:, ~solution.kept]
    estimate = kept @ solution.estimates[solution.kept]
    se = sigma * np.linalg.norm(kept @ solution.root, axis=1)
    # A sum is estimable if it weights each dropped column just as the data tie it to the others.
    size = np.abs(weights / solution.lengths).max(axis=1, keepdims=True) * solution.lengths[~solution.kept]
    unknown = (np.abs(kept @ solution.aliases - dropped) > 1e-6 * size).any(axis=1)
    return np.where(unknown, np.nan, estimate), np.where(unknown, np.nan, se)


@dataclass(frozen=True, eq=False)
class Sandwich:
    """`basis` has uncorrelated unit columns that give the fit. Their coefficients' covariance is spread.T @ spread."""

    basis: np.ndarray
    spread: np.ndarray

    def evened(self, columns: np.ndarray) -> np.ndarray:
        """Columns in units where the noise is even again, so that a fall in misfit is a Wald χ²."""
        return linalg.solve_triangular(self.spread, self.basis.T @ columns, trans="T")

    def wald(self, reduced: np.ndarray, y: np.ndarray) -> float:
        """Wald's χ² for the claim that these columns, which lie within the model, are enough."""
        target = self.evened(y)
        return solve(self.evened(reduced), target).misfit if reduced.size else float(target @ target)


def sandwich(design: Design, solution: Solution) -> Sandwich:
    """What robust (HC3) standard errors are made from. They let each case have noise of its own size."""
    x = design.matrix[:, solution.kept]
    basis = x @ solution.root
    freedom = 1 - np.einsum("ij,ij->i", basis, basis)
    if freedom.min() < 1e-8:
        raise LabkitError(
            f"Robust standard errors judge each row's noise by its residual, and the model passes exactly through "
            f"row {design.labels[freedom.argmin()]} whatever its score, as happens in a group of one. Merge that "
            'group with another, leave the row out, or leave out errors="robust".'
        )
    residuals = design.y - x @ solution.estimates[solution.kept]
    spread = triangular_factor(basis * (residuals / freedom)[:, None])
    if linalg.svdvals(spread)[-1] <= 1e-8 * residuals.std():
        raise LabkitError(
            "Robust standard errors judge each group's noise by its own residuals, and here some are all zero, as "
            "happens when everyone in a group has the same score. A standard error would then be 0. Check the "
            'scores, or leave out errors="robust".'
        )
    return Sandwich(basis, spread)


def without_robust_note(reservations: list[str], sentence: str) -> list[str]:
    """For a result that makes no use of the model's standard errors: say so, in place of naming them."""
    return [sentence if each == ROBUST_NOTE else each for each in reservations]
