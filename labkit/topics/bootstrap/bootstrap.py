"""The bootstrap: treat the sample as the population, sample from it again and again, and refit."""

import secrets
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from labkit.models.logistic import LogisticModel
from labkit.models.model import Model, require_models
from labkit.page.calls import called_as
from labkit.page.errors import LabkitError, counted, did_you_mean, listing, require_probability, require_whole
from labkit.page.progress_bar import progress_bar
from labkit.page.tables import Block, Note, Shown, Table, Title
from labkit.page.wording import as_text, name
from labkit.topics.bootstrap.intervals import acceleration, bca_shares, bias_correction, percentile_shares
from labkit.topics.bootstrap.logistic_resampling import logistic_refits
from labkit.topics.bootstrap.resampling import least_squares_refits, resamples
from labkit.topics.comparing.f_test import require_noise
from labkit.topics.influence.deletion import deletion
from labkit.topics.influence.leverage import estimable_names
from labkit.topics.influence.sensitivity import relearnt
from labkit.topics.power.power import seeded

METHODS = {"percentile": "percentile", "bca": "bias-corrected and accelerated (BCa)"}
FEWEST_DRAWS, MOST_DRAWS = 10, 1_000_000
MOST_STORED = 20_000_000  # draws × coefficients: 160 MB
MOST_READ = 100_000_000_000  # draws × rows × coefficients
FEW_IN_TAIL = 10  # an end with fewer draws than this beyond it moves a good deal from seed to seed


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
    separated: int  # resamples of a logistic model that have no finite estimates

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
            is_bca = self.method == "bca"
            shares = (
                bca_shares(self.level, z0, self.acceleration[each])
                if is_bca
                else percentile_shares(self.level)
            )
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
    def confidence(self) -> str:
        """'95%'."""
        return f"{100 * self.level:.10g}%"

    @property
    def incomplete(self) -> int:
        """How many resamples could not give some coefficient that the model has."""
        return int(self.draws.loc[:, self.model.solution.kept].isna().any(axis=1).sum())

    def cautions(self) -> list[str]:
        notes = self.model.not_estimable_notes()
        if self.separated:
            notes.append(
                f"In {self.separated:,} of the {len(self.draws):,} resamples the predictors separated the two "
                "outcomes, or all but did, so those have no estimates and are left out. In them some "
                "coefficient is most extreme, so leaving them out makes its standard error too small and its interval "
                "too short on that side."
                + " That is more than one tail of the interval holds, so do not rely on these intervals: report the "
                "model's own profile intervals." * (self.separated > len(self.draws) * (1 - self.level) / 2)
            )
        if lacking := self.incomplete - self.separated:
            notes.append(
                f"{lacking:,} of the {len(self.draws):,} resamples could not give every coefficient, as "
                "happens when a resample has nobody from a small group. Each coefficient uses only the resamples "
                "in which it keeps its meaning, and `lost` counts the others. Where it is above 0, the "
                "coefficient rests on few cases, and its interval is likely to be too narrow."
            )
        if self.on_one_case:
            notes.append(
                f"There is no interval for {listing(map(name, self.on_one_case))}. A single case decides "
                f"{'it' if len(self.on_one_case) == 1 else 'each'}, as the only member of a group does, and "
                "resampling one case cannot show how such cases vary. Merge that group with another, or leave it out."
            )
        explained = {*self.percentiles.index, *self.on_one_case}
        if rest := [each for each in estimable_names(self.model) if each not in explained]:
            notes.append(
                f"There is no interval for {listing(map(name, rest))}: the usable draws are too few or too "
                "one-sided. Ask for more draws, or fit a simpler model."
            )
        tails = np.minimum(self.percentiles["low"], 1 - self.percentiles["high"])
        if (tails * (len(self.draws) - self.lost) < FEW_IN_TAIL - 1e-9).any():
            notes.append(
                f"Fewer than {FEW_IN_TAIL} draws lie beyond an end of some interval, so another seed could move it "
                "a good deal. Ask for more draws."
            )
        if learnt := relearnt(self.model):
            notes.append(
                f"Every resample keeps the values of {listing(map(name, learnt))} from the whole sample."
            )
        return notes

    def blocks(self) -> list[Block]:
        assumptions = ". They do not assume normal errors or equal variances"
        if isinstance(self.model, LogisticModel):
            assumptions = (
                f", in log-odds of {self.model.event_words()}; exp of each end gives an odds ratio's "
                "interval. They do not assume that the estimates are normally distributed"
            )
        return [
            Title(f"Bootstrap: {name(self.model.formula)}"),
            Note(
                f"{counted(len(self.draws), 'resample')} of the {self.model.n:,} rows, drawn with replacement. "
                f"To get the same ones again, use `seed={self.seed}`."
            ),
            Table(self.table.join(self.lost) if self.incomplete else self.table),
            *self.cautions(),
            Note(
                "The estimates are the original fit's, and `se` is the standard deviation of the draws. These are "
                f"{self.confidence} {METHODS[self.method]} intervals{assumptions}, but they do assume "
                "independent cases."
            ),
        ]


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
    draws = _require_draws(draws, model)
    seed = secrets.randbelow(1_000_000) if seed is None else seed
    random, cases, names = seeded(seed), deletion(model), estimable_names(model)

    refit = (
        logistic_refits(model, cases)
        if isinstance(model, LogisticModel)
        else least_squares_refits(model, cases)
    )
    fits, done = np.full((draws, len(model.design_info.names)), np.nan), 0
    with progress_bar(draws, "resamples") as advance:
        for counts in resamples(model.n, draws, len(names), random):
            fits[done : done + len(counts), model.solution.kept] = refit(counts)
            done += len(counts)
            advance(done)
    is_separated = np.isinf(fits).any(axis=1)
    fits[is_separated] = np.nan
    return Bootstrap(
        model,
        pd.DataFrame(fits, columns=list(model.design_info.names), copy=False),
        int(seed),
        method.lower(),
        float(level),
        pd.Series(acceleration(cases.jackknife), names),
        [each for each, is_alone in zip(names, cases.geometry.rests_on_one_case, strict=True) if is_alone],
        int(is_separated.sum()),
    )


def _require_draws(draws: int, model: Model) -> int:
    draws, width = require_whole("draws", draws, FEWEST_DRAWS, MOST_DRAWS), len(model.design_info.names)
    if draws > (most := min(MOST_STORED // width, MOST_READ // (model.n * width))):
        raise LabkitError(
            f"With {model.n:,} rows and {counted(width, 'coefficient')}, the limit is {most:,} draws. "
            f"Use draws={min(most, 2000)}: more draws steady an interval but do not narrow it."
        )
    return draws
