"""What leaving out each case would do to a least-squares fit. The formulas are exact and need no refit."""

from dataclasses import dataclass

import numpy as np

from labkit.inference.leverage import Geometry, estimable_columns, geometry
from labkit.models.linear import LinearModel


@dataclass(frozen=True, eq=False)
class Deletion:
    """Each property has a value for every case, and NaN for a case with a leverage of 1."""

    geometry: Geometry
    residuals: np.ndarray
    sigma: float
    sigma_without: np.ndarray  # the residual SD of the fit that leaves this case out

    @property
    def standardized(self) -> np.ndarray:
        """The residual over its own standard error."""
        return self.residuals / (self.sigma * np.sqrt(self.geometry.freedom))

    @property
    def studentized(self) -> np.ndarray:
        """The same, with the noise estimated from the other cases, so that an outlier cannot hide itself."""
        with np.errstate(divide="ignore"):
            return self.residuals / (self.sigma_without * np.sqrt(self.geometry.freedom))

    @property
    def cooks_d(self) -> np.ndarray:
        """How far all the fitted values move: a large residual, times a high leverage."""
        coefficients = len(self.geometry.root)
        return self.standardized**2 / coefficients * self.geometry.leverage / self.geometry.freedom

    @property
    def covratio(self) -> np.ndarray:
        """Above 1 if the case makes the estimates more precise, and below 1 if less."""
        coefficients = len(self.geometry.root)
        return (self.sigma_without / self.sigma) ** (2 * coefficients) / self.geometry.freedom

    @property
    def dfbeta(self) -> np.ndarray:
        """Each coefficient with the case, minus the same without it. A column a coefficient."""
        change = self.geometry.basis @ self.geometry.root.T
        change *= (self.residuals / self.geometry.freedom)[:, None]
        return change

    @property
    def dfbetas(self) -> np.ndarray:
        """That change, in standard errors."""
        change = self.dfbeta
        change /= np.linalg.norm(self.geometry.root, axis=1)
        change[(self.sigma_without == 0)[:, None] & (np.abs(change) < 1e-10 * self.sigma)] = np.nan  # 0 / 0
        with np.errstate(divide="ignore"):
            change /= self.sigma_without[:, None]
        return change


def deletion(model: LinearModel) -> Deletion:
    shape = geometry(estimable_columns(model), model.solution.root)
    residuals = model.residuals.to_numpy()
    # The true residuals are uncorrelated with the predictors; this takes out what rounding left.
    residuals = residuals - shape.basis @ (residuals @ shape.basis)
    rss = residuals @ residuals
    rss_without = rss - residuals**2 / shape.freedom
    rss_without[rss_without < 1e-14 * rss] = 0  # the other cases lie exactly on their own fit
    sigma_without = np.sqrt(rss_without / (model.df_residual - 1 or np.nan))
    return Deletion(shape, residuals, model.sigma, sigma_without)
