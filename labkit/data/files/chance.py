"""How likely a person's numbers are to match the sums, means or other statistics of other rows."""

import re
import warnings
from functools import partial
from math import comb
from typing import Any

import numpy as np

_sd = partial(np.nanstd, ddof=1)


def _count(values: np.ndarray, axis: int) -> np.ndarray:
    return np.isfinite(values).sum(axis)


def _called(word: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![\w/'-])(?:{word})(?![\w/'-])", re.IGNORECASE)


# Each pattern is what a row's label may call the statistic. A label helps, but never decides alone.
_STATISTICS: dict[str, list[Any]] = {  # mypy cannot match overloaded functions to a Callable here
    r"(sub)?totals?|sums?": [np.nansum, np.nanmean, _count],
    r"m|means?|av(g|e|erages?)|overall": [np.nanmean],
    r"s\.?d|st(d|andard|\.)? ?(dev\w*)?": [_sd, np.nanstd],
    r"var(iance)?": [partial(np.nanvar, ddof=1), np.nanvar],
    r"sem?|st(d|andard)\.? ?err\w*": [lambda values, axis: _sd(values, axis) / _count(values, axis) ** 0.5],
    r"mdn|median|mode": [np.nanmedian],
    r"min(imum)?|lowest": [np.nanmin],
    r"max(imum)?|highest": [np.nanmax],
    r"n|count": [_count],
    r"range|skew(ness)?|kurtosis": [lambda values, axis: np.nanmax(values, axis) - np.nanmin(values, axis)],
}
LABEL = _called("|".join(_STATISTICS))


def _places(values: np.ndarray) -> np.ndarray:
    return np.sum([np.abs(values.round(places) - values) > 1e-10 for places in range(9)], axis=0)


class Suspect:
    """The numbers of one row, beside those of a `sample` of rows that are taken to be people."""

    @np.errstate(all="ignore")
    def __init__(self, columns: list[np.ndarray], row: int, sample: np.ndarray) -> None:
        self.columns = [
            each for each in columns if np.isfinite(each[row]) and np.isfinite(each[sample]).any()
        ]
        self.values = values = np.array([column[row] for column in self.columns])
        if not self.columns:
            return
        people = np.sort(np.column_stack([column[sample] for column in self.columns]), axis=0)
        count = _count(people, 0)
        ranks = np.outer([0, 0.16, 0.84, 1], count - 1).round().astype(int)
        low, lower, upper, high = np.take_along_axis(people, ranks, 0)
        step = np.maximum(10.0 ** -_places(values), np.abs(values) * 1e-9)
        # A standard deviation that a code such as -99 does not stretch.
        spread, distance = np.maximum(upper - lower, step) / 2, np.abs(values - (lower + upper) / 2)
        far = np.maximum(values - high, low - values) > np.maximum(high - low, 3 * step)
        self.unheard_of = (count > 5) & (far | (_places(values) > _places(people).max(0)))
        self.telling = self.unheard_of | (values <= low) | (values >= high)
        typical = np.array([np.nanmean(people, 0), np.nanstd(people, 0)])
        self.telling |= np.abs(values - typical).min(0) < spread / 5 + step / 2
        # The share of people with this very value, or else the height of a bell curve with heavy tails.
        curve = (
            step / (2.5 * spread) / (1 + (distance / spread / 3) ** 2) * np.where(self.unheard_of, 1e-3, 1)
        )
        self.shares = np.maximum(curve, (people == values).sum(0) / count)
        self.tolerance = 0.51 * step

    def stands_out(self) -> bool:
        """A quick look, which clears nearly everyone."""
        return self.telling.mean() > 0.7

    def is_unheard_of(self) -> bool:
        """Mostly far from everyone's values, or with more decimal places, and not one code throughout."""
        return self.unheard_of.mean() > 0.5 and len(set(self.values[self.unheard_of])) > 1

    def chance(self, rows: np.ndarray, title: str) -> float:
        """Of fitting these rows' statistic, as named in `title`, this well. It is over 1 if there is no fit."""
        named = [ways for word, ways in _STATISTICS.items() if _called(word).search(title)]
        if len(rows) < (2 if named else 3):
            return np.inf
        block = np.column_stack([column[rows] for column in self.columns])
        with warnings.catch_warnings(action="ignore"):  # of a column with too few values
            fits = [
                np.any([np.abs(way(block, axis=0) - self.values) <= self.tolerance for way in ways], axis=0)
                for ways in named or list(_STATISTICS.values())[:-1]
            ]
        return min(map(self._chance_of, fits))

    def _chance_of(self, fits: np.ndarray) -> float:
        # Some people give one or two answers throughout, so theirs are not separate pieces of evidence.
        repeats = len(set(self.values[fits])) < min(3, fits.sum())
        chance = self.shares[fits].min() if repeats else self.shares[fits].prod()
        chance *= comb(len(fits), int(fits.sum())) ** 2
        return chance if fits.all() or (fits.mean() >= 0.5 and chance < 1e-4) else np.inf
