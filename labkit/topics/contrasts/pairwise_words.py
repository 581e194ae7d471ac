"""Explains and reports pairwise comparisons. They are drawn as any other contrasts are."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from labkit.models.linear import LinearModel
from labkit.page.generics import explanation, write_up
from labkit.page.tables import Block, Math, Note, Page, Title
from labkit.page.wording import literal, number, p_equals, precise
from labkit.page.working import bracketed, without_dust, worked
from labkit.topics.coefficients.model_report_words import in_units
from labkit.topics.coefficients.odds_words import exponentiated, ratios
from labkit.topics.contrasts.contrast_weights import cell_name
from labkit.topics.contrasts.multiplicity_words import correction_blocks
from labkit.topics.contrasts.pairwise import Pairwise
from labkit.topics.means.means import statistic_name
from labkit.topics.means.means_words import MOST_WORKED, conditions_sentence, where


def _pairs(result: Pairwise) -> Iterator[tuple[tuple[str, ...], tuple[str, ...], tuple[str, ...]]]:
    """For each row of the table, its levels of `by` and its two cells."""
    cells = result.grid.combinations(result.grid.focal)
    for levels in result.grid.combinations(result.grid.by):
        for weights in result.weights.to_numpy():
            yield levels, cells[weights.argmax()], cells[weights.argmin()]


def apa_test(statistic: str, row: pd.Series, is_ratio: bool = False) -> str:
    """'95% CI [0.10, 0.50], t(39) = 2.31, p = .026'."""
    return (
        f"95% CI {(ratios if is_ratio else in_units)(row)[-1]}, "
        f"{statistic} = {number(row['statistic'])}, {p_equals(row['p'])}"
    )


def division(symbol: str, row: pd.Series) -> str:
    """An estimate over its standard error, worked out."""
    total, se, statistic = worked(lambda total, se: total / se, [row["estimate"], row["se"]], number)
    return f"*{symbol}* = {total} / {se} = {statistic}"


@explanation.register
def explain_pairwise(result: Pairwise) -> Page:
    if result.scale.is_odds:
        plain = result.additive
        return Page(*explain_pairwise(plain).blocks(), *exponentiated(plain.table, result.table.index))
    model, grid, correction = result.model, result.grid, result.correction
    mean = dict(
        zip(
            grid.combinations(grid.by + grid.focal),
            result.scale.predictions(grid.weights)["estimate"],
            strict=True,
        )
    )
    symbol, lines = statistic_name(model)[1], list[Block]()
    for (levels, first, second), (_, row) in zip(
        _pairs(result), correction.unadjusted.head(MOST_WORKED).iterrows(), strict=False
    ):
        label = f"{literal(cell_name(first))} minus {literal(cell_name(second))}"
        label += f", for {where(grid.by, levels)}" * bool(levels)
        if np.isnan(row["estimate"]):
            lines.append(f"**{label}:** not estimable")
            continue
        both, gap = np.array([mean[levels + first], mean[levels + second]]), ""
        if not np.isnan(both).any():
            one, other, total = worked(lambda a, b: without_dust(a - b, abs(a) + abs(b)), list(both))
            gap = f"{one} − {bracketed(other)} = {total}; "
        lines.append(
            f"**{label}:** {gap}{division(symbol, row)}; {'unadjusted ' * correction.is_made}{p_equals(row['p'])}"
        )
    conditions, error = grid.conditions(), "comes from the whole model"
    if isinstance(model, LinearModel):
        error = (
            f"uses the whole model's residual SD, {precise(model.sigma)} on {model.df_residual} df, so the test is "
            "not the same as a separate *t*-test of the two groups unless the model holds nothing else"
        )
    return Page(
        Title("The formula"),
        Math(rf"{symbol} = \frac{{\text{{first mean}} - \text{{second mean}}}}{{\text{{SE}}}}"),
        f"The means {'here are values of the' if result.scale.is_logistic else 'of'} {result.scale.words()}"
        f"{', which' * result.scale.is_logistic} are the model's predictions{f', {conditions}' * bool(conditions)}. "
        f"The standard error (SE) {error}.",
        Title("With these numbers"),
        *lines,
        *[Note(f"Only the first {MOST_WORKED} rows are worked out here.")]
        * (len(result.table) > MOST_WORKED),
        *(correction_blocks(correction, result.table) or [" ".join(correction.notes())]),
        (
            "A difference that is significant at one level and not at another does not show that the two "
            "differences differ. Test that with the interaction, or with `lk.contrast`."
        )
        * bool(grid.by),
    )


@write_up.register
def report_pairwise(result: Pairwise) -> Page:
    model, grid, sentences = result.model, result.grid, []
    outcome, is_ratio = result.scale.mean(literal), result.scale.is_odds
    for (levels, first, second), (_, row) in zip(_pairs(result), result.table.iterrows(), strict=True):
        opening = f"For {where(grid.by, levels)}, {outcome}" if levels else outcome[0].upper() + outcome[1:]
        one, other = where(grid.focal, first), where(grid.focal, second) if second[1:] else literal(second[0])
        if np.isnan(row["estimate"]):
            sentences.append(f"{opening} could not be compared between {one} and {other} (not estimable).")
            continue
        size = f"*OR* = {ratios(row)[0]}" if is_ratio else f"difference = {in_units(row)[0]}"
        direction, test = (
            "lower" if row["statistic"] < 0 else "higher",
            apa_test(statistic_name(model), row, is_ratio),
        )
        sentences.append(
            f"{opening} {'were' if is_ratio else 'was'} significantly {direction} for {one} than "
            f"for {other}, {size}, {test}."
            if row["p"] < 0.05
            else f"{opening} did not differ significantly between {one} and {other}, {size}, {test}."
        )
    correction = result.correction.sentence(quote=literal, verb="were")
    return Page(" ".join(filter(None, [*sentences, *conditions_sentence(grid, result.scale), correction])))
