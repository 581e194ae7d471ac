"""Reports a family of pairwise comparisons as a paragraph: the means, and then which of them differ."""

from itertools import groupby

import numpy as np
import pandas as pd

from labkit.formula.labels import capitalised
from labkit.page.errors import listing
from labkit.page.generics import write_up
from labkit.page.tables import Page
from labkit.page.wording import literal
from labkit.topics.contrasts.contrast import Pairwise
from labkit.topics.contrasts.contrast_words import pairs_of
from labkit.topics.contrasts.multiplicity_words import correction_sentence
from labkit.topics.means.grid_words import apa_test, conditions_sentences, paragraph, where
from labkit.topics.means.means_words import written_mean

MOST_IN_FULL = 3  # comparisons; a larger family leaves its test statistics to the table
Pair = tuple[str, str, pd.Series]


@write_up.register
def report_pairwise(result: Pairwise) -> Page:
    grid, scale, quote = result.grid, result.scale, result.model.labels.quote
    means, sentences = result.means.table.iterrows(), []
    outcome = scale.mean(quote) if scale.is_outcome else f"the {scale.mean(quote)}"
    rows = zip(pairs_of(result), result.table.iterrows(), strict=True)
    for levels, own in groupby(rows, key=lambda each: each[0][0]):
        subject = f"For {where(grid.by, levels, quote)}, {outcome}" if levels else capitalised(outcome)
        groups = [
            f"{_group(cell)} ({_mean(result, next(means)[1])})" for cell in grid.combinations(grid.focal)
        ]
        sentences.append(
            f"{subject} {scale.was} compared by {listing(map(quote, grid.focal))}: {_all(groups)}."
        )
        sentences += _verdicts(result, [(_group(a), _group(b), row) for (_, a, b), (_, row) in own])
    sentences += conditions_sentences(grid, scale)
    sentences.append(correction_sentence(result.correction, quote=quote, verb="were"))
    if "d" in result.table:
        sentences.append("Cohen's *d* is the difference divided by the model's residual standard deviation.")
    return Page(paragraph(*sentences))


def _all(parts: list[str]) -> str:
    return listing(parts, most=len(parts))


def _group(cell: tuple[str, ...]) -> str:
    return literal("/".join(cell))


def _mean(result: Pairwise, row: pd.Series) -> str:
    if np.isnan(row["estimate"]):
        return "not estimable"
    mean = written_mean(result.scale, row)[0]
    return f"*M* = {mean}" if result.scale.is_outcome else f"prediction = {mean}"


def _verdicts(result: Pairwise, pairs: list[Pair]) -> list[str]:
    """Each significant difference; and of the rest, the one with the smallest p."""
    scale, is_brief, sentences = result.scale, len(result.table) > MOST_IN_FULL, []
    it = "They" if scale.was == "were" else "It"

    def test(row: pd.Series) -> str:
        return apa_test(scale, row, "difference", is_brief=is_brief)

    clear: dict[tuple[str, str], list[str]] = {}
    for first, second, row in pairs:
        if row["p"] < 0.05:
            direction = "lower" if row["statistic"] < 0 else "higher"
            clear.setdefault((direction, first), []).append(f"{second} ({test(row)})")
    if clear:
        *earlier, last = (
            f"{direction} for {first} than for {_all(rest)}" for (direction, first), rest in clear.items()
        )
        claims = f"{'; '.join(earlier)}; and {last}" if earlier else last
        sentences.append(f"{it} {scale.was} significantly {claims}.")
    if unclear := [pair for pair in pairs if pair[2]["p"] >= 0.05]:
        first, second, row = max(unclear, key=lambda pair: (-pair[2]["p"], abs(pair[2]["statistic"])))
        if unclear[1:]:
            sentences.append(
                f"No {'other pair' if clear else 'pair'} differed significantly; the closest to doing so was "
                f"{first} against {second} ({test(row)})."
            )
        else:
            sentences.append(f"{it} did not differ significantly between {first} and {second} ({test(row)}).")
    if unknown := [f"{first} against {second}" for first, second, row in pairs if np.isnan(row["p"])]:
        sentences.append(f"The data could not test {listing(unknown, last='or')} (not estimable).")
    return sentences
