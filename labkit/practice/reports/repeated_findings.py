"""What a write-up could say about a repeated-measures analysis, and about its means and comparisons."""

import math
import re
from collections.abc import Iterator
from dataclasses import replace

from labkit.practice.reports.findings import Finding, _estimate, _finding, findings
from labkit.topics.repeated.follow_ups import RepeatedMeans, RepeatedPairs
from labkit.topics.repeated.repeated import Repeated


@findings.register
def _terms(result: Repeated) -> Iterator[Finding]:
    for term, (label, row) in zip(result.layout.terms, result.table.iterrows(), strict=True):
        values = {"F": row["f"], "p": row["p"], "partial η²": row["partial_eta2"], "η²": row["partial_eta2"]}
        about = {"labels": frozenset(term), "outcome": result.outcome, "is_interaction": len(term) > 1}
        yield _finding(label, values, row["df_num"], row["df_den"], **about)


def _levels(means: RepeatedMeans) -> list[frozenset[str]]:
    """The levels that each mean is for, but for plain numbers, which prose holds for other reasons."""
    cells = means.grid.combinations(means.grid.by + means.grid.focal)
    return [frozenset(level for level in cell if not re.fullmatch(r"-?[\d.]+", level)) for cell in cells]


@findings.register
def _means(means: RepeatedMeans) -> Iterator[Finding]:
    for levels, (label, row) in zip(_levels(means), means.table.iterrows(), strict=True):
        yield _estimate(
            label, row, math.inf, {"M": row["estimate"]}, labels=levels, outcome=means.model.outcome
        )


@findings.register
def _pairs(pairs: RepeatedPairs) -> Iterator[Finding]:
    model, grid, levels = pairs.model, pairs.means.grid, _levels(pairs.means)
    cells = grid.combinations(grid.by + grid.focal)
    for (first, second), (label, row) in zip(pairs.pairs(), pairs.table.iterrows(), strict=True):
        group = cells[first][-1] if len(grid.focal) == 1 else ""
        about = {"labels": levels[first] | levels[second], "outcome": model.outcome, "group": group}
        yield _estimate(label, row, model.df_people, {}, **about)
        flipped = (-row).rename({"ci_low": "ci_high", "ci_high": "ci_low"})
        flipped[["se", "p"]] = row[["se", "p"]]
        other_way = _estimate(label, flipped, model.df_people, {}, is_other_way=True, **about)
        yield replace(other_way, name=f"{other_way.name}, reversed")
    yield from (replace(each, is_main=False) for each in _means(pairs.means))
