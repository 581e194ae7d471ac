"""How much each case moves a fit: exact for least squares, approximate otherwise, and with no refit."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from labkit.models.least_squares import without_robust_note
from labkit.models.model import Model, require_models
from labkit.page.calls import called_as
from labkit.page.tables import Shown
from labkit.topics.comparing.f_test import require_noise
from labkit.topics.influence.estimable import estimable_columns, estimable_names
from labkit.topics.influence.leverage import Geometry, geometry
from labkit.topics.influence.row_labels import case_labels

MEASURES = ["leverage", "standardized", "studentized", "cooks_d", "covratio"]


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
        """How far all the fitted values move: a large residual, times a high leverage.

        The formula needs no refit, yet gives just what comes from really leaving the case out:

        >>> import labkit as lk
        >>> data = lk.load("penguins").dropna()
        >>> model = lk.lm("body_mass ~ flipper_length", data)
        >>> without = lk.lm("body_mass ~ flipper_length", data.drop(data.index[1]))
        >>> moved = model.fitted - without.predict(data)["fit"]
        >>> textbook = np.sum(moved**2) / (len(model.coefficients) * model.sigma**2)
        >>> np.allclose(lk.influence(model).table["cooks_d"].iloc[1], textbook)
        True
        """
        r, h, coefficients = self.standardized, self.geometry.leverage, len(self.geometry.root)
        one_minus_h = self.geometry.freedom
        return r**2 / coefficients * h / one_minus_h

    @property
    def covratio(self) -> np.ndarray:
        """Above 1 if the case makes the estimates more precise, and below 1 if less."""
        coefficients = len(self.geometry.root)
        return (self.sigma_without / self.sigma) ** (2 * coefficients) / self.geometry.freedom

    @property
    def as_least_squares(self) -> "Deletion":
        """The least-squares fit that this one is, or that its search ended on."""
        return self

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
class LikelihoodDeletion(Deletion):
    """R's measures for a glm. `residuals` are deviance residuals, and `sigma` is their SD, as COVRATIO needs."""

    pearson: np.ndarray  # each miss over its spread; for a logistic model, (y − p) / √(p(1 − p))

    @property
    def as_least_squares(self) -> Deletion:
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


def deletion(model: Model) -> Deletion:
    return _least_squares(model) if model.family.is_least_squares else _likelihood(model)


def _likelihood(model: Model) -> LikelihoodDeletion:
    family, linear, residuals = model.family, model.linear_predictor, model.residuals.to_numpy()
    shape = geometry(estimable_columns(model) * family.spreads(linear)[:, None], model.solution.root)
    without = model.misfit - residuals**2 / shape.freedom
    sigma_without = np.sqrt(np.where(without > 0, without, np.nan) / (model.df_residual - 1 or np.nan))
    sigma = float(np.sqrt(model.misfit / model.df_residual))
    return LikelihoodDeletion(
        shape, residuals, sigma, sigma_without, family.pearson(model.design_info.y, linear)
    )


def _least_squares(model: Model) -> Deletion:
    shape = geometry(estimable_columns(model), model.solution.root)
    residuals = model.residuals.to_numpy()
    # The true residuals are uncorrelated with the predictors; this takes out what rounding left.
    residuals = residuals - shape.basis @ (residuals @ shape.basis)
    rss = residuals @ residuals
    rss_without = rss - residuals**2 / shape.freedom
    rss_without[rss_without < 1e-14 * rss] = 0  # the other cases lie exactly on their own fit
    sigma_without = np.sqrt(rss_without / (model.df_residual - 1 or np.nan))
    return Deletion(shape, residuals, model.noise, sigma_without)


@dataclass(frozen=True, repr=False, eq=False)
class Influence(Shown):
    """`table` has a row for each case, in the data's order and under the data's labels."""

    model: Model
    table: pd.DataFrame

    def reservations(self) -> list[str]:
        return without_robust_note(
            self.model.reservations(),
            "These measures describe the fit, and do not use the model's robust standard errors.",
        )

    @property
    def dfbetas(self) -> pd.DataFrame:
        """The DFBETAS columns alone, under the coefficients' names."""
        names = estimable_names(self.model)
        return self.table[[f"dfbetas_{each}" for each in names]].set_axis(names, axis=1)

    @property
    def reaches(self) -> dict[str, float]:
        """The rules of thumb: how far from 0 (for COVRATIO, from 1) a measure is before it is worth a look."""
        n, coefficients = self.model.n, self.model.solution.rank  # with an intercept, that is k + 1
        return {
            "studentized": 2,
            "leverage": 2 * coefficients / n,
            "cooks_d": 4 / (n - coefficients),
            "dfbetas": 2 / np.sqrt(n),
            "covratio": 3 * coefficients / n,
        }

    @cached_property
    def flags(self) -> pd.DataFrame:
        """Whether each case is past each rule of thumb."""
        measures = self.table[MEASURES].assign(dfbetas=self.dfbetas.abs().max(axis=1))
        measures["covratio"] -= 1
        # A balanced design can put a case exactly on a cut-off, where rounding must not decide.
        flags = measures[list(self.reaches)].abs() > pd.Series(self.reaches) * (1 + 1e-10)
        flags["leverage"] |= self.table["leverage"] == 1
        return flags

    @property
    def flagged(self) -> pd.DataFrame:
        """The cases past any rule of thumb, largest Cook's distance first. `flags` names the rules."""
        is_flagged, rules = self.flags.any(axis=1).to_numpy(), list(self.reaches)
        # Each combination of rules is worded once, however many cases share it.
        combinations = self.flags.to_numpy()[is_flagged] @ 2 ** np.arange(len(rules))
        words = [
            ", ".join(each for bit, each in enumerate(rules) if code >> bit & 1)
            for code in range(2 ** len(rules))
        ]
        rows = self.table[is_flagged].assign(flags=np.array(words, dtype=object)[combinations])
        return rows.sort_values("cooks_d", ascending=False, na_position="first", kind="stable")


@called_as("lk.influence(model)")
def influence(model: Model) -> Influence:
    """Measure how unusual each case is, and how much the fit would change without it.

    Parameters
    ----------
    model
        A fitted model.

    Returns
    -------
    Influence
        ``.table`` has ``leverage``, ``standardized``, ``studentized``, ``cooks_d``, ``covratio`` and a
        ``dfbetas_`` column for each coefficient. ``.flagged`` has the rows past a rule of thumb.

    Examples
    --------
    >>> influence(model).flagged.head()
    """
    require_models("influence", (model,))
    require_noise(model)
    cases = deletion(model)
    measures = [cases.geometry.leverage, cases.standardized, cases.studentized, cases.cooks_d, cases.covratio]
    values = np.column_stack([*measures, cases.dfbetas])
    columns = [*MEASURES, *(f"dfbetas_{each}" for each in estimable_names(model))]
    return Influence(model, pd.DataFrame(values, case_labels(model), columns, copy=False))
