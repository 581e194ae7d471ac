"""Refusals for data of the wrong shape, each with the lines that put it right."""

import re
from typing import Any

import pandas as pd

from labkit.formula.syntax import quoted
from labkit.formula.terms import Formula, read_formula
from labkit.page.errors import LabkitError


def _with_lines(fault: str, lines: list[str], remark: str) -> LabkitError:
    code = "\n".join(f"    {line}" for line in lines)
    return LabkitError(f"{fault} With your table's name in place of data, run:\n\n{code}\n\n{remark}")


def averaging(formula: Formula, id: str, example: str) -> LabkitError:
    keys, outcome = [id, *formula.predictor_columns], formula.outcome.columns
    return _with_lines(
        f"lk.repeated needs one score from each person in each condition, but {example}. If those rows are "
        "trials, average them.",
        [
            f"averaged = data.groupby({keys}, as_index=False, observed=True)[{outcome}].mean()",
            f"lk.repeated({formula.text!r}, averaged, id={id!r})",
        ],
        f"If they are different conditions, add that column to the formula instead. If they are different "
        f"people, give each their own {id}.",
    )


def refuse_if_wide(text: Any, data: Any, id: Any) -> None:
    """Wide data have one row a person, and the conditions side by side."""
    if not (isinstance(text, str) and isinstance(data, pd.DataFrame) and isinstance(id, str)):
        return
    if id in data.index.names and id not in data:
        people, start = data.index.get_level_values(id).to_series(), "data.reset_index()"
    elif id in data:
        people, start = data[id], "data"
    else:
        people, start = None, f"data.assign(**{{{id!r}: range(1, len(data) + 1)}})"
    if people is not None and people.dropna().duplicated().any():
        return
    formula = read_formula(text, list(map(str, data.columns)))
    groups = [column for column in formula.predictor_columns if column in data and column != id]
    absent = [column for column in formula.predictor_columns if column not in data and column != id]
    named = formula.outcome.columns
    if people is None and len(named) == 1 and named[0] in data:
        return  # more likely long data, with another name for the person or a misspelt factor
    numbers = [each for each in data.select_dtypes("number") if each not in (id, *groups)]
    scores = _repeated_columns(named, [each for each in numbers if isinstance(each, str)])
    if len(scores) < 2:
        return

    outcome = named[0] if len(named) == 1 and named[0] not in data else _unused("score", data)
    parts = pd.Series(scores).str.split("_", expand=True)
    varying = [place for place in parts if parts[place].nunique() > 1]
    is_split = len(absent) > 1 and len(varying) == len(absent) and parts.notna().all(axis=None)
    condition = absent[0] if len(absent) == 1 else _unused("condition", data)
    lines = [
        f"long = {start}.melt(id_vars={[id, *groups]}, value_vars={scores}, var_name={condition!r}, "
        f"value_name={outcome!r})"
    ]
    if is_split:
        lines.append(f"long[{absent}] = long[{condition!r}].str.split('_', expand=True)[{varying}]")
    factors = " * ".join(map(quoted, [*groups, *(absent if is_split else [condition])]))
    raise _with_lines(
        "These data look wide: they have one row a person. lk.repeated needs them long, with a row for each "
        "person in each condition.",
        [*lines, f"lk.repeated({f'{quoted(outcome)} ~ {factors}'!r}, long, id={id!r})"],
        "First check that value_vars lists the repeated scores, and nothing else. Then look at long.head(), to "
        "see that each new column holds what its name says.",
    )


def _repeated_columns(named: list[str], numbers: list[str]) -> list[str]:
    """A guess: those that the formula names, or that hold its outcome's name, or that sound like occasions."""
    occasion = re.compile(r"(?<![a-z])(pre|post|before|after|baseline|follow)|\d$", re.IGNORECASE)
    guesses = (
        [each for each in numbers if each in named],
        [each for each in numbers if any(word.casefold() in each.casefold() for word in named)],
        [each for each in numbers if occasion.search(each)],
    )
    others = [each for each in numbers if each.casefold() not in ("age", "sex", "gender", "id")]
    return next((guess for guess in guesses if len(guess) > 1), others)


def _unused(word: str, data: pd.DataFrame) -> str:
    return _unused(f"new_{word}", data) if word in data else word
