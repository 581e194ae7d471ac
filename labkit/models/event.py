"""Reads an outcome with two values, and settles which of them is the event."""

from typing import Any

import numpy as np

from labkit.formula.columns import Groups, as_groups, level_name
from labkit.formula.syntax import Expression
from labkit.formula.variables import Variables
from labkit.page.errors import LabkitError, did_you_mean, listing

_SAME_TRUTH = {"True": "1", "False": "0", "1": "True", "0": "False"}
# The only pairs that say for themselves which value is the event. It is the second.
_NO_THEN_YES = [("0", "1"), ("false", "true"), ("no", "yes"), ("n", "y")]


class EventReader:
    """Turns the outcome into 1 for the event and 0 otherwise, and remembers what the two are called."""

    event: str
    non_event: str

    def __init__(self, wanted: Any) -> None:
        self.wanted = wanted

    def __call__(self, variables: Variables, outcome: Expression) -> np.ndarray:
        values = variables.values(outcome)
        is_numeric = not isinstance(values, Groups)
        groups = values if isinstance(values, Groups) else _coded(outcome, variables.numbers(outcome))
        is_present = groups.codes >= 0
        y, groups = np.full(len(is_present), np.nan), groups.rows(is_present)
        _require_two(outcome, groups.levels)
        self.event = self._chosen(outcome.label, groups.levels, is_numeric)
        (self.non_event,) = set(groups.levels) - {self.event}
        y[is_present] = groups.codes == groups.levels.index(self.event)
        return y

    def _chosen(self, label: str, levels: tuple[str, ...], is_numeric: bool) -> str:
        choices = listing((f"event={each if is_numeric else repr(each)}" for each in levels), last="or")
        if self.wanted is None:
            plain = {level.strip().casefold(): level for level in levels}
            for no, yes in _NO_THEN_YES:
                if plain.keys() == {no, yes}:
                    return plain[yes]
            raise LabkitError(
                f"{label} is coded {listing(levels)}, which does not show which value is the event to "
                f"predict. Say which: add {choices} after the data. The model will give the odds of that value."
            )
        wanted = level_name(self.wanted)
        for spelling in (wanted, _SAME_TRUTH.get(wanted)):
            if spelling in levels:
                return spelling
        raise LabkitError(f"{label} is never {self.wanted!r}.{did_you_mean(wanted, levels)} Write {choices}.")


def _coded(outcome: Expression, numbers: np.ndarray) -> Groups:
    seen = np.unique(numbers[~np.isnan(numbers)])
    if len(seen) <= 2:
        return as_groups(numbers)
    if seen[0] >= 0 and seen[-1] <= 1:
        raise LabkitError(
            f"{outcome.label} holds proportions, such as {seen[1]:g}. lk.logistic needs a row for each case, "
            "with one of two values: whether the event happened or not."
        )
    middle = seen[(len(seen) - 1) // 2]
    values = listing((f"{each:g}" for each in seen[:5]), most=5) if len(seen) <= 5 else ""
    raise LabkitError(
        f"{outcome.label} has {len(seen):,} different values ({values or f'from {seen[0]:g} to {seen[-1]:g}'}), "
        "and lk.logistic needs two. If it is a score, use lk.lm. If some values are codes for missing, mark them "
        f"as missing. If a cut-off defines the event, write it as in I({outcome.text} > {middle:g})."
    )


def _require_two(outcome: Expression, levels: tuple[str, ...]) -> None:
    if len(levels) > 2:
        raise LabkitError(
            f"{outcome.label} has {len(levels):,} values ({listing(levels, most=6)}), and lk.logistic needs two. "
            "Merge any that are spellings of one value, and mark any that mean 'not known' as missing. Otherwise "
            f"keep the rows with two of them, or set one against the rest: I({outcome.text} == {levels[-1]!r})."
        )
    if len(levels) < 2:
        raise LabkitError(
            f"{outcome.label} is always {repr(levels[0]) if levels else 'missing'}, so there is nothing to "
            "predict. A logistic model needs rows with each of two values: check how the rows were filtered."
        )
