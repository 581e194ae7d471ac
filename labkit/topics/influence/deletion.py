"""What leaving out each case would do to a fit, with no refit: exact for least squares, approximate for logistic."""

from dataclasses import dataclass
from typing import cast

import numpy as np

from labkit.models.likelihood import spreads
from labkit.models.linear import LinearModel
from labkit.models.logistic import LogisticModel
from labkit.models.model import Model
from labkit.topics.influence.leverage import Geometry, estimable_columns, geometry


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
    def jackknife(self) -> np.ndarray:
        """The changes whose skew the bootstrap allows for."""
        return self.dfbeta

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


@dataclass(frozen=True, eq=False)
class LogisticDeletion(Deletion):
    """R's measures for a glm. `residuals` are deviance residuals, and `sigma` is their SD, as COVRATIO needs."""

    pearson: np.ndarray  # (y − p) / √(p(1 − p))

    @property
    def as_least_squares(self) -> Deletion:
        """The weighted least-squares fit that the search ended on, whose residuals are Pearson's."""
        return Deletion(self.geometry, self.pearson, 1.0, np.ones(len(self.pearson)))

    @property
    def standardized(self) -> np.ndarray:
        return self.residuals / np.sqrt(self.geometry.freedom)

    @property
    def studentized(self) -> np.ndarray:
        """Its square is about the fall in deviance from leaving the case out."""
        extra = self.geometry.leverage * self.as_least_squares.standardized**2
        return np.sign(self.residuals) * np.sqrt(self.residuals**2 + extra)

    @property
    def cooks_d(self) -> np.ndarray:
        return self.as_least_squares.cooks_d

    @property
    def jackknife(self) -> np.ndarray:
        return self.as_least_squares.dfbeta


def deletion(model: Model) -> Deletion:
    return (
        logistic_deletion(model)
        if isinstance(model, LogisticModel)
        else _least_squares(cast(LinearModel, model))
    )


def logistic_deletion(model: LogisticModel) -> LogisticDeletion:
    log_odds, sign, residuals = (
        model.log_odds.to_numpy(),
        2 * model.design_info.y - 1,
        model.residuals.to_numpy(),
    )
    shape = geometry(estimable_columns(model) * spreads(log_odds)[:, None], model.solution.root)
    without = model.deviance - residuals**2 / shape.freedom
    sigma_without = np.sqrt(np.where(without > 0, without, np.nan) / (model.df_residual - 1 or np.nan))
    sigma = float(np.sqrt(model.deviance / model.df_residual))
    return LogisticDeletion(shape, residuals, sigma, sigma_without, sign * np.exp(-sign * log_odds / 2))


def _least_squares(model: LinearModel) -> Deletion:
    shape = geometry(estimable_columns(model), model.solution.root)
    residuals = model.residuals.to_numpy()
    # The true residuals are uncorrelated with the predictors; this takes out what rounding left.
    residuals = residuals - shape.basis @ (residuals @ shape.basis)
    rss = residuals @ residuals
    rss_without = rss - residuals**2 / shape.freedom
    rss_without[rss_without < 1e-14 * rss] = 0  # the other cases lie exactly on their own fit
    sigma_without = np.sqrt(rss_without / (model.df_residual - 1 or np.nan))
    return Deletion(shape, residuals, model.sigma, sigma_without)
