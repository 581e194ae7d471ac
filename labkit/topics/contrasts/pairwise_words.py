"""Shows, explains and reports pairwise comparisons."""

from collections.abc import Iterator

import numpy as np

from labkit.page.errors import listing
from labkit.page.generics import explanation, write_up
from labkit.page.tables import Block, Math, Note, Page, Table, Title, page_of
from labkit.page.wording import literal, name, number, p_equals, precise
from labkit.page.working import bracketed, without_dust, worked
from labkit.topics.contrasts.contrast_weights import cell_name
from labkit.topics.contrasts.multiplicity_words import correction_blocks, correction_note, correction_sentence
from labkit.topics.contrasts.pairwise import Pairwise
from labkit.topics.means.grid_words import (
    MOST_WORKED,
    apa_test,
    comma,
    conditions_sentences,
    division,
    exponentiated,
    grid_notes,
    only_first,
    paragraph,
    scale_note,
    where,
    with_levels,
)


def _pairs(result: Pairwise) -> Iterator[tuple[tuple[str, ...], tuple[str, ...], tuple[str, ...]]]:
    """For each row of the table, its levels of `by` and its two cells."""
    cells = result.grid.combinations(result.grid.focal)
    for levels in result.grid.combinations(result.grid.by):
        for weights in result.weights.to_numpy():
            yield levels, cells[weights.argmax()], cells[weights.argmin()]


@page_of.register
def show_pairwise(result: Pairwise) -> list[Block]:
    grid, scale = result.grid, result.scale
    title, gaps, less = (
        ("Ratios of", "ratios", "divided by")
        if scale.is_ratio
        else ("Differences in", "differences", "minus")
    )
    notes = [f"Each estimate is the first {scale.units.noun or 'mean'} {less} the second."]
    notes += [*grid_notes(scale, grid, result.table), scale_note(scale)]
    idle = [name(label) for label in grid.by if label not in grid.partners(grid.focal)]
    if idle and not scale.needs_delta_method:
        notes.append(
            f"The model has no interaction with {listing(idle, last='or')} here, so it makes the {gaps} the same "
            "at every level."
        )
    return [
        Title(f"{title} {scale.mean()}, by {listing(map(name, grid.focal))}"),
        Table(scale.shown(result.table), {"statistic": number}),
        Note(paragraph(*notes)),
        Note(correction_note(result.correction) or "There is only one test, so nothing is adjusted."),
    ]


@explanation.register
def explain_pairwise(result: Pairwise) -> Page:
    if result.scale.is_ratio:
        plain = result.additive
        return Page(
            *explain_pairwise(plain).blocks(), *exponentiated(plain.scale, plain.table, result.table.index)
        )
    model, grid, scale, correction = result.model, result.grid, result.scale, result.correction
    predictions, lines = scale.predictions(grid.weights)["estimate"], list[Block]()
    mean = dict(zip(grid.combinations(grid.by + grid.focal), predictions, strict=True))
    rows = correction.unadjusted.head(MOST_WORKED).iterrows()
    for (levels, first, second), (_, row) in zip(_pairs(result), rows, strict=False):
        label = with_levels(
            f"{literal(cell_name(first))} minus {literal(cell_name(second))}", grid.by, levels
        )
        if np.isnan(row["estimate"]):
            lines.append(f"**{label}:** not estimable")
            continue
        both, gap = np.array([mean[levels + first], mean[levels + second]]), ""
        if not np.isnan(both).any():
            one, other, total = worked(lambda a, b: without_dust(a - b, abs(a) + abs(b)), list(both))
            gap = f"{one} − {bracketed(other)} = {total}; "
        p = f"unadjusted {p_equals(row['p'])}" if correction.is_made else p_equals(row["p"])
        lines.append(f"**{label}:** {gap}{division(model, row)}; {p}")
    lines += [
        only_first(len(result.table)),
        *(correction_blocks(correction, result.table) or [correction_note(correction)]),
    ]
    if grid.by:
        lines.append(
            "A difference that is significant at one level and not at another does not show that the two "
            "differences differ. Test that with the interaction, or with `lk.contrast`."
        )
    error, noun = "comes from the whole model", scale.noun
    if model.family.is_least_squares:
        error = (
            f"uses the whole model's residual SD, {precise(model.noise)} on {model.df_residual} df, so the test is "
            "not the same as a separate *t*-test of the two groups unless the model holds nothing else"
        )
    compared = (
        f"The means of {scale.words()}"
        if scale.is_outcome
        else f"The means here are values of the {scale.words()}, which"
    )
    return Page(
        Title("The formula"),
        Math(
            rf"{model.family.statistic} = \frac{{\text{{first {noun}}} - \text{{second {noun}}}}}{{\text{{SE}}}}"
        ),
        f"{compared} are the model's predictions{comma(grid.conditions())}. The standard error (SE) {error}.",
        Title("With these numbers"),
        *lines,
    )


@write_up.register
def report_pairwise(result: Pairwise) -> Page:
    grid, scale, outcome, sentences = result.grid, result.scale, result.scale.mean(literal), []
    for (levels, first, second), (_, row) in zip(_pairs(result), result.table.iterrows(), strict=True):
        subject = f"For {where(grid.by, levels)}, {outcome}" if levels else outcome[0].upper() + outcome[1:]
        one, other = where(grid.focal, first), where(grid.focal, second) if second[1:] else literal(second[0])
        if np.isnan(row["estimate"]):
            sentences.append(f"{subject} could not be compared between {one} and {other} (not estimable).")
            continue
        direction, test = "lower" if row["statistic"] < 0 else "higher", apa_test(scale, row, "difference")
        if row["p"] < 0.05:
            sentences.append(
                f"{subject} {scale.was} significantly {direction} for {one} than for {other}, {test}."
            )
        else:
            sentences.append(f"{subject} did not differ significantly between {one} and {other}, {test}.")
    correction = correction_sentence(result.correction, quote=literal, verb="were")
    return Page(paragraph(*sentences, *conditions_sentences(grid, scale), correction))
