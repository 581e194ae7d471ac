"""A questionnaire's answers as numbers, with the reversed items turned round."""

import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from labkit.data.frames import find_column, require_frame
from labkit.page.errors import LabkitError, counted, did_you_mean, listing

MOST_ITEMS = 1000
_SCALE_ADVICE = (
    "Give the lowest and the highest possible answer, as in scale=(1, 5), or the answers' words from lowest to "
    'highest, as in scale=["Never", "Sometimes", "Often"].'
)


@dataclass(frozen=True)
class Scale:
    """`words` gives each answer its number, from 1 up. It is empty for a scale of numbers."""

    low: float
    high: float
    words: dict[str, int]

    def numbers(self, item: str, column: pd.Series) -> np.ndarray:
        """Each distinct answer is read once."""
        codes, answers = pd.factorize(column)
        values = [self._number(answer) for answer in answers]
        if None in values:
            place = values.index(None)
            raise self._off_the_scale(item, answers[place], column.index[codes == place])
        return np.array([*values, np.nan], dtype=float)[codes]

    def _number(self, answer: Any) -> float | None:
        text = _plain(answer)
        if not text:
            return np.nan
        if text in self.words:
            return self.words[text]
        # Beside words, a number could be counted from 0 or from either end.
        number = np.nan if self.words else pd.to_numeric(text, errors="coerce")
        return float(number) if self.low <= number <= self.high else None

    def _off_the_scale(self, item: str, answer: Any, rows: pd.Index) -> LabkitError:
        typed = (
            repr(answer)
            if isinstance(answer, str)
            else f"{answer:g}"
            if isinstance(answer, Real)
            else repr(answer)
        )
        if self.words:
            problem = f"is not one of the scale's words.{did_you_mean(answer, self.words)}"
        elif isinstance(answer, str):
            problem = "is not a number on the scale. If the answers are words, list them in order in scale=."
        else:
            problem = f"is off the scale of {self.low:g} to {self.high:g}."
        return LabkitError(
            f"{item} holds {typed} in {counted(len(rows), 'row')}, first in row {rows[0]}, and that {problem} "
            f"Correct the answer or the scale. If it means 'no answer', run: "
            f"data[{item!r}] = data[{item!r}].mask(data[{item!r}] == {typed})"
        )


def _plain(answer: object) -> str:
    return " ".join(unicodedata.normalize("NFKC", str(answer)).replace("’", "'").split()).casefold()


def read_scale(scale: Any) -> Scale:
    points = list(scale) if isinstance(scale, list | tuple | range) else []
    if len(points) > 1 and all(isinstance(each, Real) for each in points):
        if np.isfinite(points).all() and (np.diff(points) > 0).all():
            return Scale(points[0], points[-1], {})
    elif len(points) > 1 and all(isinstance(each, str) for each in points):
        words = {_plain(word): place for place, word in enumerate(points, start=1)}
        if len(words) == len(points) and all(words):
            return Scale(1, len(words), words)
    raise LabkitError(f"scale={scale!r} is not a scale that labkit can use. {_SCALE_ADVICE}")


def _names(argument: str, given: Any) -> list[str]:
    if isinstance(given, pd.DataFrame) or not isinstance(given, Iterable):
        raise LabkitError(f'{argument} takes a list of column names, as in {argument}=["Q1", "Q2"].')
    names = [given] if isinstance(given, str) else list(map(str, given))
    if len(set(names)) < len(names):
        twice = next(name for name in names if names.count(name) > 1)
        raise LabkitError(f"{twice} is in {argument} twice. Name each item once.")
    return names


def keyed_items(data: Any, items: Any, reverse: Any, scale: Any) -> tuple[pd.DataFrame, tuple[str, ...]]:
    """A column for each item, on which a higher number always means more of the trait, and the reversed items."""
    data, items, reverse, scale = (
        require_frame(data),
        _names("items", items),
        _names("reverse", reverse),
        read_scale(scale),
    )
    if not 2 <= len(items) <= MOST_ITEMS:
        raise LabkitError(
            f'A scale needs from 2 to {MOST_ITEMS:,} items, in a list such as ["Q1", "Q2", "Q3"].'
        )
    if strays := [item for item in reverse if item not in items]:
        raise LabkitError(
            f"reverse names {listing(strays)}, but the items are {listing(items)}. A reversed item goes in both lists."
        )
    answers = pd.DataFrame(
        {item: scale.numbers(item, data.iloc[:, find_column(data, item)]) for item in items}, data.index
    )
    answers[reverse] = scale.low + scale.high - answers[reverse]
    return answers, tuple(reverse)
