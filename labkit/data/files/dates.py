"""Dates and durations, in the spellings that Excel, SPSS, R and Qualtrics use."""

import re
from collections.abc import Iterable

import numpy as np
import pandas as pd

from labkit.page.wording import literal, name

_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_YEAR = r"(?:\d{4}|\d\d)"
_TIME = r"(?:,?[ T]\d\d?:\d\d(?::\d\d(?:\.\d+)?)?(?:\s?[ap]m)?(?:Z| UTC|[-+]\d\d:?\d\d)?)?"
_YEAR_LAST = re.compile(rf"(\d\d?)([-/.])(\d\d?)\2(\d{{4}}|(?<!\.)\d\d|(?<=\d\d\.\d\d\.)\d\d)({_TIME})", re.I)
_PLAIN = re.compile(
    rf"(?:\d{{4}}([-/.])\d\d?\1\d\d?|\d\d?(?:st|nd|rd|th)?[- ]{_MONTH}[- ]{_YEAR}|{_MONTH} \d\d?,? \d{{4}}){_TIME}",
    re.I,
)
_AMOUNT = r"(\d+(?:[.,]\d+)?) ?"
_DURATION = re.compile(
    r"(-)?(?:(\d+):(?=\d\d:)|(?=\d+:\d\d[.,]))(\d+):(\d\d(?:[.,]\d+)?)"  # 7:30:00 and 1:05.3, but not 7:30
    rf"|(?=.*(?:h|min|sec|\d ?m ?\d))(?:{_AMOUNT}h(?:ours?|rs?)? ?)?(?:{_AMOUNT}m(?:in(?:ute)?s?)? ?)?"
    rf"(?:{_AMOUNT}s(?:ec(?:ond)?s?)?)?",
    re.I,
)


def are_durations(shapes: list[str]) -> bool:
    """Labels such as 2h and 24h name groups as often as not, so one must mix units."""
    return all(map(_DURATION.fullmatch, shapes)) and any(
        re.search(r"\d[: a-z]+\d", shape, re.I) for shape in shapes
    )


def as_durations(column: str, cells: np.ndarray, notes: list[str]) -> pd.Series:
    parts = (
        pd.Series(cells.astype(object)).str.replace(",", ".").str.extract(f"^(?:{_DURATION.pattern})$", re.I)
    )
    seconds = parts.iloc[:, 1:].astype(float).mul([3600, 60, 1] * 2).sum(axis=1, min_count=1)
    step = f"data[{column!r}] = data[{column!r}] / pd.Timedelta(hours=1)"
    notes.append(f"{name(column)} was read as lengths of time. For a number of hours, use {name(step)}.")
    return pd.to_timedelta(seconds.where(parts[0].isna(), -seconds).round(6), unit="s")


def are_dates(shapes: Iterable[str]) -> bool:
    return all(_PLAIN.fullmatch(shape) or _YEAR_LAST.fullmatch(shape) for shape in shapes)


def as_dates(column: str, cells: np.ndarray, order: str | None, notes: list[str]) -> pd.Series | None:
    """The dates, or None with a note if they are ambiguous or impossible. An empty cell is missing."""
    codes, written = pd.factorize(cells.astype(object))
    parts = [match for text in written if (match := _YEAR_LAST.fullmatch(text))]
    if parts and not (order := order or _order(parts)):
        notes.append(
            f"**{name(column)} stays as text:** its dates, such as {literal(parts[0][0])}, do not settle whether "
            "the day or the month comes first. Add `dates='dmy'` or `dates='mdy'`."
        )
        return None
    spelt = pd.Series([_month_first(text, order) for text in written])
    zoned = any(re.search(r":\d\d.*(Z|UTC|[-+]\d\d:?\d\d)$", text) for text in written)
    dates = pd.to_datetime(spelt, format="mixed", errors="coerce", utc=zoned)
    wrong = (dates.isna() & (written != "")).to_numpy()
    if wrong.any():
        notes.append(
            f"**{name(column)} stays as text:** {literal(written[wrong][0])} is not a possible date."
        )
        return None
    if any(text and not re.search(r"\d{4}", text) for text in written):
        years = f"{dates.min().year} to {dates.max().year}"
        notes.append(f"{name(column)} has two-digit years, which were read as {years}. Check the century.")
    return dates.take(codes).reset_index(drop=True)


def _order(parts: list[re.Match[str]]) -> str | None:
    day_first = any(int(match[1]) > 12 or match[2] == "." for match in parts)
    month_first = any(int(match[3]) > 12 for match in parts)
    return None if day_first == month_first else "dmy" if day_first else "mdy"


def _month_first(text: str, order: str | None) -> str:
    if not (match := _YEAR_LAST.fullmatch(text)):
        return text
    day, month = (match[1], match[3]) if order == "dmy" else (match[3], match[1])
    # pandas would quietly swap a month of 13 with the day.
    return f"{month}/{day}/{match[4]}{match[5]}" if int(month) <= 12 else ""
