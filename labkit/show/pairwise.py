"""Explains and reports pairwise comparisons. They are drawn as any other contrasts are."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from labkit.inference.contrast_weights import cell_name
from labkit.inference.means import statistic_name
from labkit.inference.pairwise import Pairwise
from labkit.models.linear import LinearModel
from labkit.show.generics import explanation, write_up
from labkit.show.means import MOST_WORKED, conditions_sentence, where
from labkit.show.model_report import in_units
from labkit.show.multiplicity import correction_blocks
from labkit.show.working import bracketed, without_dust, worked
from labkit.tables import Block, Math, Note, Page, Title
from labkit.wording import literal, name, number, p_equals, precise


def _pairs(result: Pairwise) -> Iterator[tuple[tuple[str, ...], tuple[str, ...], tuple[str, ...]]]:
    """For each row of the table, its levels of `by` and its two cells."""
    cells = result.grid.combinations(result.grid.focal)
    for levels in result.grid.combinations(result.grid.by):
        for weights in result.weights.to_numpy():
            yield levels, cells[weights.argmax()], cells[weights.argmin()]


def apa_test(statistic: str, row: pd.Series) -> str:
    """'95% CI [0.10, 0.50], t(39) = 2.31, p = .026'."""
    return f"95% CI {in_units(row)[2]}, {statistic} = {number(row['statistic'])}, {p_equals(row['p'])}"


def division(symbol: str, row: pd.Series) -> str:
    """An estimate over its standard error, worked out."""
    total, se, statistic = worked(lambda total, se: total / se, [row["estimate"], row["se"]], number)
    return f"*{symbol}* = {total} / {se} = {statistic}"


@explanation.register
def explain_pairwise(result: Pairwise) -> Page:
    model, grid, correction = result.model, result.grid, result.correction
    mean = dict(
        zip(
            grid.combinations(grid.by + grid.focal),
            model.estimate_sums(grid.weights)["estimate"],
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
        f"The means of {name(model.scale_name)} are the model's predictions{f', {conditions}' * bool(conditions)}. "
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
    outcome = literal(model.scale_name)
    for (levels, first, second), (_, row) in zip(_pairs(result), result.table.iterrows(), strict=True):
        opening = f"For {where(grid.by, levels)}, mean" if levels else "Mean"
        one, other = where(grid.focal, first), where(grid.focal, second) if second[1:] else literal(second[0])
        if np.isnan(row["estimate"]):
            sentences.append(
                f"{opening} {outcome} could not be compared between {one} and {other} (not estimable)."
            )
            continue
        size, direction = in_units(row)[0], "lower" if row["estimate"] < 0 else "higher"
        sentences.append(
            f"{opening} {outcome} was significantly {direction} for {one} than "
            f"for {other}, difference = {size}, {apa_test(statistic_name(model), row)}."
            if row["p"] < 0.05
            else f"{opening} {outcome} did not differ significantly between {one} and {other}, difference = "
            f"{size}, {apa_test(statistic_name(model), row)}."
        )
    correction = result.correction.sentence(quote=literal, verb="were")
    return Page(" ".join(filter(None, [*sentences, *conditions_sentence(grid), correction])))
