"""`score`, which gives each person's mean over a scale's items, and says what needs a second look."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import pandas as pd
from IPython.display import display

from labkit.formula.labels import Labels
from labkit.page.errors import LabkitError, counted, require_whole
from labkit.page.tables import Page
from labkit.topics.scales.items import keyed_items
from labkit.topics.scales.reliability import of_answers
from labkit.topics.scales.reliability_words import direction_warning


def score(
    data: pd.DataFrame,
    items: Sequence[str],
    *,
    reverse: Sequence[str] = (),
    scale: Sequence[Any],
    at_least: int | None = None,
) -> pd.Series:
    """Each person's mean over the items of a questionnaire.

    Parameters
    ----------
    items
        The names of the columns that make up the scale.
    reverse
        Those of the items that are worded the other way round.
    scale
        The lowest and highest possible answers, such as ``(1, 6)``, or the answers' words from lowest to highest.
    at_least
        How many items a person must have answered to get a score. By default, all of them.

    Examples
    --------
    >>> answers["agreeableness"] = score(answers, ["A1", "A2", "A3"], reverse=["A1"], scale=(1, 6))
    """
    answers, reversed_items = keyed_items(data, items, reverse, scale)
    count = len(answers.columns)
    needed = count if at_least is None else require_whole("at_least", at_least, 1, count)
    scores = answers.mean(axis=1).where(answers.count(axis=1) >= needed)
    notes = []
    if unscored := int(scores.isna().sum()):
        notes.append(
            f"There is no score for {counted(unscored, 'person', 'people')} who answered fewer than "
            f"{needed} of the items."
        )
    with suppress(LabkitError):  # too few people, or too little variation, to tell
        notes += direction_warning(of_answers(answers, reversed_items, Labels.of(data)))
    if notes:
        display(Page(*notes))
    return scores
