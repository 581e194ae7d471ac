"""How far each case could pull a fit towards itself. This depends on the predictors alone."""

from dataclasses import dataclass

import numpy as np

NO_FREEDOM = 1e-14  # 1 − leverage is below this only through rounding


@dataclass(frozen=True, eq=False)
class Geometry:
    """The design matrix X, recast so that no n × n hat matrix is needed: that would be basis @ basis.T."""

    basis: np.ndarray  # X @ root: uncorrelated columns of unit length, which give the same fit
    root: np.ndarray  # root @ root.T is (X'X)⁻¹
    leverage: np.ndarray
    freedom: np.ndarray  # 1 − leverage; NaN where the leverage is 1, so that nothing is divided by 0

    @property
    def is_pinned(self) -> np.ndarray:
        """The cases with a leverage of 1. The fit passes through them, whatever their outcome."""
        return np.isnan(self.freedom)

    @property
    def rests_on_one_case(self) -> np.ndarray:
        """The coefficients that could not be estimated without one of those cases."""
        pull = np.abs(self.basis[self.is_pinned] @ self.root.T) / np.linalg.norm(self.root, axis=1)
        return np.asarray((pull > 1e-7).any(axis=0))


def geometry(x: np.ndarray, root: np.ndarray) -> Geometry:
    """From the estimable columns of a design matrix, weighted if the fit was, and their solution's root."""
    # A second pass removes the rounding error that nearly collinear columns leave in the first.
    basis = x @ root
    polish = np.linalg.inv(np.linalg.cholesky(basis.T @ basis)).T
    basis = basis @ polish
    leverage = np.einsum("ij,ij->i", basis, basis)
    freedom = 1 - leverage
    for case in np.flatnonzero(freedom < 1e-4):  # at most one a coefficient; subtraction loses their digits
        unexplained = basis @ basis[case]
        unexplained[case] -= 1
        freedom[case] = unexplained @ unexplained
    is_pinned = freedom < NO_FREEDOM
    return Geometry(
        basis, root @ polish, np.where(is_pinned, 1, leverage), np.where(is_pinned, np.nan, freedom)
    )
