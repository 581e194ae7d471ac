"""Robust (HC3) standard errors, which let each case have noise of its own size."""

from dataclasses import dataclass

import numpy as np
from scipy import linalg

from labkit.formula.design import Design
from labkit.models.least_squares import Solution, solve, triangular_factor
from labkit.page.errors import LabkitError

NAMED = "Tests and intervals are based on robust (HC3) standard errors."
WITHOUT = 'Fit the model again without errors="robust"'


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


def set_aside(reservations: list[str], sentence: str) -> list[str]:
    """For a result that makes no use of the model's standard errors: say so, in place of naming them."""
    return [sentence if each == NAMED else each for each in reservations]
