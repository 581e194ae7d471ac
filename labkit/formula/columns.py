"""Turns a column of the data into numbers or groups, and refuses one that would mislead as either."""

import re
import unicodedata
from dataclasses import dataclass

import numpy as np
import pandas as pd

from labkit.formula.syntax import quoted
from labkit.page.errors import LabkitError, counted

_NUMBER = re.compile(r"[-+−]?[$£€]?(\d[\d.,' ]*|[.,]\d+)([eE][-+]?\d+)?\s?[%€]?")
_DATE = re.compile(
    r"\d{1,4}([-/.])\d{1,2}\1\d{1,4}\b.*"
    r"|(\d{1,2}[- ])?(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?[- ](\d{1,2},? \d{4}|\d{2,4})",
    re.IGNORECASE,
)
_DURATION = re.compile(r"-?\d+:\d\d(:\d\d(\.\d+)?)?")
_IDENTIFIER = re.compile(
    r"(?i:(.*[_. ])?id|id[_. ].*|pid|ppt"
    r"|(participant|subject|subj|respondent)[_. ]?(id|no|nr|num|number|code)?"
    r"|(student|person|patient|case|record|row|response|user)[_. ]?(id|no|nr|num|number))"
    r"|.*[a-z](Id|ID)|Unnamed: 0"
)
_MISSING_WORDS = {"na", "n/a", "nan", "#n/a", "null", "?", "."}


@dataclass(frozen=True, eq=False)
class Groups:
    """A categorical variable: each row's position among the levels, or -1 where it is missing."""

    codes: np.ndarray
    levels: tuple[str, ...]
    is_logical: bool = False

    @classmethod
    def from_truth(cls, truth: np.ndarray) -> "Groups":
        """From ones, zeros and NaN."""
        return cls(np.where(np.isnan(truth), -1, truth != 0), ("False", "True"), is_logical=True)

    def rows(self, used: np.ndarray) -> "Groups":
        """These rows only, without the levels that none of them has."""
        codes = self.codes[used]
        present = np.bincount(codes, minlength=len(self.levels)) > 0
        levels = tuple(level for level, is_present in zip(self.levels, present, strict=True) if is_present)
        return Groups((np.cumsum(present) - 1)[codes], levels, self.is_logical)


Values = np.ndarray | Groups


def is_missing(values: Values) -> np.ndarray:
    if isinstance(values, Groups):
        return values.codes < 0
    return np.logical_or.reduce(np.isnan(values).reshape(len(values), -1), axis=1)


def level_name(value: object) -> str:
    """2.0 is the level '2', so that codes read the same whether or not a missing value made them floats."""
    if isinstance(value, float | np.floating):
        return f"{value:z.15g}" if isinstance(value, float) else str(value).removesuffix(".0")
    return unicodedata.normalize("NFC", str(value))


def as_groups(column: pd.Series | np.ndarray) -> Groups:
    """Numbers go in numerical order, text in alphabetical order, and a Categorical keeps its own."""
    if isinstance(column.dtype, pd.CategoricalDtype):
        categorical = pd.Categorical(column)
        codes, values = categorical.codes, list(categorical.categories)
        order = list(range(len(values)))
    else:
        codes, uniques = pd.factorize(column)
        values = list(uniques)
        order = sorted(range(len(values)), key=lambda position: _alphabetical(values[position]))
    names = [level_name(value) for value in values]
    levels = list(dict.fromkeys(names[position] for position in order if names[position].strip()))
    places = {level: place for place, level in enumerate(levels)}
    return Groups(np.array([*(places.get(text, -1) for text in names), -1])[codes], tuple(levels))


def _alphabetical(value: object) -> tuple[float, str, str]:
    if isinstance(value, int | float | np.number):
        return float(value), "", ""
    text = unicodedata.normalize("NFKD", str(value))
    return np.inf, "".join(c for c in text if not unicodedata.combining(c)).casefold(), text.swapcase()


def read_column(name: str, column: pd.Series, *, declared: bool = False) -> Values:
    """A column as float64 or as groups. `declared` means that the student asked for groups."""
    if isinstance(column.dtype, pd.CategoricalDtype):
        return as_groups(column)
    kind = "floating" if column.dtype.kind in "fiu" else pd.api.types.infer_dtype(column, skipna=True)
    if kind == "boolean":
        return Groups.from_truth(_floats(column))
    if declared:
        return as_groups(column)
    if kind in ("floating", "integer", "mixed-integer-float", "decimal", "empty"):
        numbers = _floats(column)
        if (infinite := np.isinf(numbers)).any():
            raise LabkitError(
                f"{name} has {counted(infinite.sum(), 'infinite value')}, first in row "
                f"{column.index[infinite][0]}. Dividing by zero can do that. Correct or remove those rows."
            )
        return numbers
    if kind.startswith("timedelta"):
        lengths = f"data[{name!r}]" if column.dtype.kind == "m" else f"pd.to_timedelta(data[{name!r}])"
        raise _durations(name, lengths, pd.to_timedelta(column))
    if kind == "time":
        lengths = f"pd.to_timedelta(data[{name!r}].map(str, na_action='ignore'))"
        raise _durations(name, lengths, pd.to_timedelta(column.dropna().map(str)))
    if kind.startswith(("date", "period")):
        raise _dates(name, is_ambiguous=False)
    if kind == "complex" or (kind == "mixed" and not column.map(pd.api.types.is_scalar).all()):
        raise LabkitError(
            f"{name} holds neither real numbers nor text. Give each row one number or one label."
        )
    groups = as_groups(column)
    _require_real_groups(name, groups, column.index)
    return groups


def _floats(column: pd.Series) -> np.ndarray:
    return column.to_numpy(dtype=np.float64, na_value=np.nan)


def _durations(name: str, lengths: str, examples: pd.Series | pd.Index) -> LabkitError:
    """`lengths` is the code that gives the column as timedeltas. The unit suits their usual size."""
    usual = pd.Series(examples).abs().median().total_seconds()
    unit, divide = (
        ("hours", " / 3600") if usual >= 3600 else ("minutes", " / 60") if usual >= 120 else ("seconds", "")
    )
    return LabkitError(
        f"{name} holds lengths of time, and a model needs plain numbers. To count them in {unit}, run: "
        f"data[{name!r}] = {lengths}.dt.total_seconds(){divide}\n"
        "If they are times of day, this counts from midnight, so 00:30 comes long before 23:30."
    )


def _dates(name: str, is_ambiguous: bool) -> LabkitError:
    # Left to itself, pandas reads 03/04/2024 as the 4th of March.
    order, caveat = (
        (", dayfirst=True", " (If the month comes first, leave out dayfirst.)") if is_ambiguous else ("", "")
    )
    return LabkitError(
        f"{name} holds dates or times, which a model cannot use as they are. For a trend, count days: "
        f"when = pd.to_datetime(data[{name!r}]{order}); data['days'] = (when - when.min()).dt.days.{caveat} "
        f"For one group a date, write factor({quoted(name)})."
    )


def _require_real_groups(name: str, groups: Groups, labels: pd.Index) -> None:
    """Text is taken as groups only when it does not look like damaged numbers, dates or mistyped labels."""
    levels = [level.strip() for level in groups.levels]
    declare = f"If these really are groups, write factor({quoted(name)})."

    def first_row(position: int) -> object:
        return labels[np.argmax(groups.codes == position)]

    if 2 * len(times := list(filter(_DURATION.fullmatch, levels))) > len(levels):
        odd = [
            level
            for level in levels
            if not _DURATION.fullmatch(level) or level.count(":") != times[0].count(":")
        ]
        if odd:
            raise LabkitError(
                f"{name} holds times such as {times[0]!r}, but row {first_row(levels.index(odd[0]))} holds "
                f"{odd[0]!r}. Write them all in the same way, or leave that cell empty. {declare}"
            )
        if times[0].count(":") == 2:
            raise _durations(name, f"pd.to_timedelta(data[{name!r}])", pd.to_timedelta(times))
        raise LabkitError(
            f"{name} holds times such as {times[0]!r}, and a model needs plain numbers. Run: data[{name!r}] = "
            f"pd.to_timedelta(data[{name!r}] + ':00').dt.total_seconds() / 3600\n"
            f"That turns hours:minutes into hours, or minutes:seconds into minutes. {declare}"
        )
    if 2 * sum(bool(_DATE.fullmatch(level)) for level in levels) > len(levels):
        raise _dates(name, is_ambiguous=any(re.match(r"\d\d?[-/.]\d", level) for level in levels))
    words = [position for position, level in enumerate(levels) if not _NUMBER.fullmatch(level)]
    present = groups.codes[groups.codes >= 0]
    if levels and (2 * len(words) <= len(levels) or 2 * np.isin(present, words).sum() < len(present)):
        text = f"data[{name!r}]"
        if any("," in level for level in levels):
            mend = "Open the file with lk.read, which understands commas in numbers."
        elif any(re.search("[%$£€−]", level) for level in levels):
            mend = f"Remove the symbols, then convert: {text} = pd.to_numeric({text})."
        else:
            mend = (
                f"Convert with {text} = pd.to_numeric({text}, errors='coerce'), which makes any text missing."
            )
        cause = (
            f"row {first_row(words[0])} holds {levels[words[0]]!r}" if words else "they are stored as text"
        )
        raise LabkitError(f"{name} looks like numbers, but {cause}. {mend} {declare}")
    if len(levels) > 12 and 2 * sum(level[0].isdigit() for level in levels) > len(levels):
        raise LabkitError(
            f"{name} has {len(levels):,} different values such as {levels[0]!r}: numbers mixed with text. "
            f"Keep only the numbers in that column. {declare}"
        )
    seen: dict[str, str] = {}
    for position, level in enumerate(groups.levels):
        twin = seen.setdefault("".join(level.split()).casefold(), level)
        if twin != level:
            raise LabkitError(
                f"{name} has the levels {twin!r} and {level!r}, which differ only in capitals or spaces. "
                f"Make them one with data[{name!r}] = data[{name!r}].replace({level!r}, {twin!r}). {declare}"
            )
        if level.strip().casefold() in _MISSING_WORDS:
            raise LabkitError(
                f"{name} has {level!r} in row {first_row(position)}, which looks like a missing value. Mark "
                f"it as one with data[{name!r}] = data[{name!r}].replace({level!r}, None). {declare}"
            )


def require_not_identifier(name: str, column: pd.Series, values: Values) -> None:
    """Refuse a predictor that only says who is who."""
    if isinstance(column.dtype, pd.CategoricalDtype):
        return
    leave_out = f"Leave it out (after a dot, write . - {quoted(name)})"
    if isinstance(values, Groups):
        if len(values.levels) > max(5, (values.codes >= 0).sum() / 2):
            raise LabkitError(
                f"{name} has {len(values.levels):,} different values in {len(column):,} rows, so it looks "
                f"like an ID or free text, not a set of groups. {leave_out}, or insist with "
                f"factor({quoted(name)})."
            )
    elif _IDENTIFIER.fullmatch(name):
        numbers = np.unique(values[~np.isnan(values)])
        if len(numbers) > 2 and (numbers == numbers.round()).all():
            raise LabkitError(
                f"{name} looks like an ID, whose size means nothing. {leave_out}. If it marks groups, write "
                f"factor({quoted(name)}); if it really is a quantity, write I({quoted(name)})."
            )
