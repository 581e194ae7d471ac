"""Works through a correction for multiple comparisons."""

import numpy as np
import pandas as pd

from labkit.page.tables import Block, Note, Title
from labkit.page.wording import literal, number, p_equals
from labkit.page.working import worked
from labkit.topics.contrasts.multiplicity import Correction, Family
from labkit.topics.means.means_words import MOST_WORKED, where

RULES = {
    "bonferroni": "Multiply each *p* by the number of tests in its family, and stop at 1.",
    "holm": "Sort a family's *p* values. Multiply the smallest by the number of tests, the next by one fewer, and "
    "so on. Stop at 1, and let no answer be smaller than the one before it.",
    "sidak": "For a family of *m* tests, the adjusted *p* is 1 − (1 − *p*) to the power *m*.",
    "tukey": "Turn each test statistic, without its sign, into *q* by multiplying by √2. The adjusted *p* is the "
    "chance that the largest *q* in the family is at least that big, if all its true differences are 0. It comes "
    "from the studentised range distribution, and is approximate unless the estimates are independent and "
    "equally precise.",
}


def correction_blocks(correction: Correction, table: pd.DataFrame, noun: str = "comparison") -> list[Block]:
    """How each unadjusted p became the one in `table`. Nothing if no correction was made."""
    if not correction.is_made:
        return []
    families = [family for family in correction.families if len(family.rows) > 1]
    lines = [line for family in families[:MOST_WORKED] for line in _lines(correction, family, table)]
    reaches = " or ".join(dict.fromkeys(number(correction.critical(family), 3) for family in families))
    return [
        Title(f"The correction of the {noun}s"),
        " ".join(correction.notes(noun)),
        RULES[correction.method],
        *lines[:MOST_WORKED],
        *[Note(f"Only the first {MOST_WORKED} are worked out here.")] * (len(lines) > MOST_WORKED),
        "Compare an adjusted *p* with .05: do not correct α as well. That holds the chance of any false alarm in "
        f"a family to about 5% or less. Each adjusted interval reaches {reaches} standard errors either side."
        + " These are Bonferroni's intervals, so one can include 0 although Holm's *p* is below .05."
        * (correction.method == "holm"),
    ]


def _lines(correction: Correction, family: Family, table: pd.DataFrame) -> list[str]:
    raw, m, lines = correction.unadjusted, len(family.rows), []
    rows = family.rows
    if correction.method == "holm":
        rows = rows[np.argsort(raw["p"].to_numpy()[rows], kind="stable")]
    for rank, row in enumerate(rows[: MOST_WORKED + 1]):
        p, adjusted, label = raw["p"].iloc[row], table["p"].iloc[row], raw.index[row]
        if correction.method == "tukey":
            t, q = worked(lambda t: np.sqrt(2) * t, [abs(raw["statistic"].iloc[row])], number)
            line = f"*q* = √2 × {t} = {q}, among {family.means} estimates"
        elif correction.method == "sidak":
            shown, result = worked(lambda p: -np.expm1(m * np.log1p(-min(p, 1 - 1e-16))), [p])
            line = f"1 − (1 − {shown})^{m} = {result}"
        else:
            times = m - rank * (correction.method == "holm")
            shown, _, result = worked(lambda p, times: p * times, [p, times])
            line = f"{shown} × {times} = {result}"
            line += ", raised to match the one before" * bool(adjusted > p * times * (1 + 1e-9))
        label = (
            f"{literal(label[-1])}, for {where(correction.by, label[:-1])}"
            if correction.by
            else literal(label)
        )
        lines.append(f"**{label}:** {line}; adjusted {p_equals(adjusted)}")
    return lines
