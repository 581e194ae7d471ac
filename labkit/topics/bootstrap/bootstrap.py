"""The bootstrap: treat the sample as the population, sample from it again and again, and refit."""

import secrets
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy.special import ndtr, ndtri

from labkit.models.least_squares import without_robust_note
from labkit.models.model import Model, require_models
from labkit.page.calls import called_as
from labkit.page.errors import LabkitError, counted, did_you_mean, require_probability, require_whole
from labkit.page.progress_bar import progress_bar
from labkit.page.tables import Shown
from labkit.page.wording import as_text
from labkit.topics.bootstrap.resampling import refits, resamples
from labkit.topics.comparing.f_test import require_noise
from labkit.topics.influence.estimable import estimable_names
from labkit.topics.influence.influence import Deletion, deletion
from labkit.topics.power.power import seeded

METHODS = ("percentile", "bca")
FEWEST_DRAWS, MOST_DRAWS = 10, 1_000_000
MOST_STORED = 20_000_000  # draws × coefficients: 160 MB
MOST_READ = 100_000_000_000  # draws × rows × coefficients


def refit_resamples(model: Model, cases: Deletion, draws: int, random: np.random.Generator) -> np.ndarray:
    """The coefficients of each resample, a row a resample. This is a fast way to run the textbook's loop:

    >>> import labkit as lk
    >>> data, random, slopes = lk.load("penguins").dropna(), np.random.default_rng(1), []
    >>> for _ in range(20):
    ...     resample = data.iloc[random.integers(len(data), size=len(data))]  # n rows, with replacement
    ...     refitted = lk.lm("body_mass ~ flipper_length", resample)
    ...     slopes.append(refitted.coefficients.loc["flipper_length", "estimate"])
    >>> textbook = [np.std(slopes, ddof=1), *np.percentile(slopes, [2.5, 97.5])]

    Their standard deviation is the standard error, and their middle 95% the interval:

    >>> result = lk.bootstrap(lk.lm("body_mass ~ flipper_length", data), draws=20, seed=1)
    >>> np.allclose(result.table.loc["flipper_length", ["se", "ci_low", "ci_high"]], textbook)
    True
    """
    refit = refits(model, cases)
    fits, done = np.full((draws, len(model.design_info.names)), np.nan), 0
    with progress_bar(draws, "resamples") as advance:
        for counts in resamples(model.n, draws, model.solution.rank, random):
            fits[done : done + len(counts), model.solution.kept] = refit(counts)
            done += len(counts)
            advance(done)
    return fits


def percentile_shares(level: float) -> np.ndarray:
    """The share of the draws below each end: .025 and .975 for a 95% interval."""
    return np.array([1 - level, 1 + level]) / 2


def bias_correction(draws: np.ndarray, estimate: float, rounding: float) -> float:
    """z₀: the share of the draws below the estimate, as a z-score. A draw that ties with it counts half."""
    below, up_to = (draws < estimate - rounding).mean(), (draws <= estimate + rounding).mean()
    return float(ndtri((below + up_to) / 2))


def acceleration(dfbeta: np.ndarray) -> np.ndarray:
    """a, for each coefficient: from the skewness of the changes that leaving out each case makes."""
    # A case with a leverage of 1 has NaN. It does not move any coefficient that can do without it.
    change = np.nan_to_num(dfbeta)
    change -= change.mean(axis=0)
    size = np.linalg.norm(change, axis=0)
    change /= np.where(size > 0, size, 1)
    return np.einsum("ij,ij,ij->j", change, change, change) / 6


def bca_shares(level: float, z0: float, a: float) -> np.ndarray:
    """Efron's bias-corrected and accelerated shares. With z₀ and a at 0, they are the percentile ones."""
    z = z0 + ndtri(percentile_shares(level))
    if not np.isfinite(z0) or (a * z >= 1).any():  # the correction has no value
        return np.full(2, np.nan)
    return ndtr(z0 + z / (1 - a * z))


@dataclass(frozen=True, repr=False, eq=False)
class Bootstrap(Shown):
    """`draws` has a row a resample and a column a coefficient, with NaN where a resample could not give it."""

    model: Model
    draws: pd.DataFrame
    seed: int
    method: str
    level: float
    acceleration: pd.Series
    on_one_case: list[str]  # coefficients that rest on a case with a leverage of 1
    separated: int  # resamples that have no finite estimates

    def reservations(self) -> list[str]:
        return without_robust_note(
            self.model.reservations(),
            "The bootstrap allows for unequal spread by resampling, so its own "
            "intervals do not use the model's robust standard errors.",
        )

    @property
    def lost(self) -> pd.Series:
        """For each coefficient, how many resamples could not give it."""
        return self.draws.isna().sum().rename("lost")

    @cached_property
    def percentiles(self) -> pd.DataFrame:
        """The share of the draws below each end (`low`, `high`) and the z₀ of BCa, where there is an interval."""
        coefficients, rows = self.model.tests, {}
        for each in estimable_names(self.model):
            draws = self.draws[each].dropna().to_numpy()
            if each in self.on_one_case or len(draws) < FEWEST_DRAWS:
                continue
            z0 = bias_correction(draws, coefficients.at[each, "estimate"], 1e-9 * coefficients.at[each, "se"])
            shares = percentile_shares(self.level)
            if self.method == "bca":
                shares = bca_shares(self.level, z0, self.acceleration[each])
            rows[each] = (*shares, z0)
        return pd.DataFrame(list(rows.values()), list(rows), ["low", "high", "z0"], dtype=float).dropna()

    @cached_property
    def table(self) -> pd.DataFrame:
        """The original estimates, with the draws' standard deviation and the interval."""
        table = self.model.tests[["estimate"]].assign(se=np.nan, ci_low=np.nan, ci_high=np.nan)
        for each, low, high, _ in self.percentiles.itertuples():
            draws = self.draws[each].dropna().to_numpy()
            table.loc[each, "se":] = [draws.std(ddof=1), *np.quantile(draws, [low, high])]
        return table

    @property
    def incomplete(self) -> int:
        """How many resamples could not give some coefficient that the model has."""
        return int(self.draws.loc[:, self.model.solution.kept].isna().any(axis=1).sum())


@called_as('lk.bootstrap(model, draws=2000, seed=1, method="percentile")')
def bootstrap(
    model: Model,
    draws: int = 2000,
    seed: int | None = None,
    method: str = "percentile",
    *,
    level: float = 0.95,
) -> Bootstrap:
    """Standard errors and confidence intervals from resampling the cases.

    Parameters
    ----------
    model
        A fitted model. The rows that it used are resampled whole, with replacement.
    draws
        How many resamples, from 10 to 1,000,000.
    seed
        A whole number that makes the result repeatable. If there is none, one is chosen and shown.
    method
        ``"percentile"``, or ``"bca"`` to adjust the percentiles for bias and skew.
    level
        The confidence level.

    Returns
    -------
    Bootstrap
        ``.table`` has ``estimate``, ``se``, ``ci_low`` and ``ci_high``; ``.draws`` has every resample's
        coefficients.

    Examples
    --------
    >>> bootstrap(model, seed=1, method="bca")
    """
    require_models("bootstrap", (model,))
    require_noise(model)
    if model.repeats and model.repeats.own_terms and model.repeats.between_terms:
        raise LabkitError(
            "The bootstrap draws rows, not people, so it cannot mend this model. "
            + as_text(" ".join(model.reservations()))
        )
    if not isinstance(method, str) or method.lower() not in METHODS:
        raise LabkitError(
            f'method must be "percentile" or "bca", not {method!r}.{did_you_mean(method, METHODS)}'
        )
    require_probability("level", level, example=0.95)
    if level < 0.5:
        raise LabkitError(f"level is the confidence level, not α. Did you mean level={1 - level:g}?")
    draws = require_draws(draws, model)
    seed = secrets.randbelow(1_000_000) if seed is None else seed
    random, cases, names = seeded(seed), deletion(model), estimable_names(model)
    fits = refit_resamples(model, cases, draws, random)
    is_separated = np.isinf(fits).any(axis=1)
    fits[is_separated] = np.nan
    return Bootstrap(
        model,
        pd.DataFrame(fits, columns=list(model.design_info.names), copy=False),
        int(seed),
        method.lower(),
        float(level),
        pd.Series(acceleration(cases.as_least_squares.dfbeta), names),
        [each for each, is_alone in zip(names, cases.geometry.rests_on_one_case, strict=True) if is_alone],
        int(is_separated.sum()),
    )


def require_draws(draws: int, model: Model) -> int:
    draws, width = require_whole("draws", draws, FEWEST_DRAWS, MOST_DRAWS), len(model.design_info.names)
    if draws > (most := min(MOST_STORED // width, MOST_READ // (model.n * width))):
        raise LabkitError(
            f"With {model.n:,} rows and {counted(width, 'coefficient')}, the limit is {most:,} draws. "
            f"Use draws={min(most, 2000)}: more draws steady an interval but do not narrow it."
        )
    return draws
