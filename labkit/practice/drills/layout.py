"""The tables and formulas of a problem and its working."""

from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from typing import Any

import pandas as pd

from labkit.page.tables import Math, Note, Table
from labkit.page.wording import number


def table(columns: Mapping[str, Sequence[Any]], places: int = 2) -> Table:
    frame = pd.DataFrame(columns)
    formats = {head: partial(number, places=places) for head in frame if frame[head].dtype.kind == "f"}
    return Table(frame, formats, index=False)


def coefficients(intercept: float, slopes: Mapping[str, float]) -> Table:
    return table({"term": ["intercept", *slopes], "estimate": [intercept, *slopes.values()]})


def right_tail(statistic: str, df: str) -> Note:
    return Note(
        f"`stats.{statistic}.sf({statistic}, {df})` gives the area to the right of `{statistic}`. "
        "It needs `from scipy import stats`."
    )


def short(value: float) -> str:
    """Up to four decimals, with no trailing zeros."""
    return number(value, 4).rstrip("0").rstrip(".")


def term(value: float) -> str:
    """A number that follows a sign, or is squared, so a negative one needs brackets."""
    return f"({short(value)})" if value < 0 else short(value)


def added(values: Iterable[float]) -> str:
    first, *rest = values
    return " + ".join([short(first), *map(term, rest)])


def over(top: object, bottom: object) -> str:
    top, bottom = (short(part) if isinstance(part, float) else part for part in (top, bottom))
    return rf"\frac{{{top}}}{{{bottom}}}"


class Worked(Math):
    """Its first line is in symbols alone, so a hint may show it."""


def worked(symbol: str, formula: str, numbers: str, result: float) -> Math:
    """One step of the working: the formula, then the numbers, then the result."""
    return Worked(f"{symbol} &= {formula}", f"&= {numbers} = {short(result)}")
