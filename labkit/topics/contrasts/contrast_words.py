"""Explains, reports and draws contrasts."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from scipy import stats

from labkit.models.linear import LinearModel
from labkit.page.errors import LabkitError, listing
from labkit.page.figure import Plot
from labkit.page.generics import explanation, picture, write_up
from labkit.page.tables import Block, Math, Note, Page, Table, Title
from labkit.page.wording import as_text, literal, number, p_equals
from labkit.page.working import estimate, worked
from labkit.topics.coefficients.coefficient_plots import MOST_INTERVALS, plot_intervals
from labkit.topics.coefficients.model_report_words import in_units
from labkit.topics.coefficients.odds_words import exponentiated, ratios
from labkit.topics.contrasts.contrast import Contrasts, weight_text
from labkit.topics.contrasts.contrast_weights import cell_name, side
from labkit.topics.contrasts.multiplicity_words import correction_blocks
from labkit.topics.contrasts.pairwise import Pairwise
from labkit.topics.means.means import statistic_name
from labkit.topics.means.means_words import MOST_WORKED, are_raw_means, conditions_sentence, where, worked_sum


def _rows(result: Contrasts) -> Iterator[tuple[tuple[str, ...], str, pd.Series, pd.Series]]:
    """Each row of the table, after its levels of `by`, its contrast's name and its weights."""
    rows = result.table.iterrows()
    for levels in result.grid.combinations(result.grid.by):
        for label, weights in result.weights.iterrows():
            yield levels, label, weights, next(rows)[1]


@explanation.register
def explain_contrasts(result: Contrasts) -> Page:
    if result.scale.is_odds:
        plain = result.additive
        return Page(*explain_contrasts(plain).blocks(), *exponentiated(plain.table, result.table.index))
    model, grid = result.model, result.grid
    cells = len(result.weights.columns)
    all_means = result.scale.predictions(grid.weights)["estimate"].to_numpy().reshape(-1, cells)
    means_at = dict(zip(grid.combinations(grid.by), all_means, strict=True))
    symbol, blocks = statistic_name(model)[1], list[Block]()
    correction, adjusted = (
        correction_blocks(result.correction, result.table, "contrast"),
        result.correction.is_made,
    )
    for levels, label, weights, row in list(_rows(result))[:MOST_WORKED]:
        blocks.append(Title(literal(label) + f", for {where(grid.by, levels)}" * bool(levels)))
        if np.isnan(row["estimate"]):
            blocks.append("This contrast is not estimable from these data.")
            continue
        table = pd.DataFrame({"weight": weights, "mean": means_at[levels]})[weights != 0]
        blocks.append(Table(table, {"weight": weight_text}))
        if table["mean"].notna().all():
            blocks.append(f"*L* = {worked_sum(table['weight'].to_numpy(), table['mean'].to_numpy())}")
        total, se, statistic = worked(lambda total, se: total / se, [row["estimate"], row["se"]], number)
        blocks += [
            Math(
                *_standard_error(result, levels, weights),
                rf"{symbol} &= \frac{{{total}}}{{{se}}} = {statistic}",
            ),
            f"{_size(weights, result.leading)} Here{', after the correction,' * adjusted} {p_equals(row['p'])}, "
            "and the 95% interval is "
            f"[{estimate(row['ci_low'])}, {estimate(row['ci_high'])}].",
        ]
    conditions = grid.conditions()
    spread = r"\text{SE} = s \sqrt{\sum w^2 \,/\, n} \qquad " if _has_textbook_error(result) else ""
    return Page(
        Title("The formula"),
        Math(rf"L = \sum w \times \text{{mean}} \qquad {spread}{symbol} = \frac{{L}}{{\text{{SE}}}}"),
        f"Multiply each group's {result.scale.means_of()} by its weight, *w*, and add."
        + f" The means are the model's predictions, {conditions}." * bool(conditions)
        + (
            " *s* is the model's residual SD and *n* is the group's size."
            if spread
            else " The standard error (SE) comes from those of the coefficients, and their correlations."
        ),
        *blocks,
        *[Note(f"Only the first {MOST_WORKED} rows are worked out here.")]
        * (len(result.table) > MOST_WORKED),
        Title("What it means"),
        "The weights add up to 0, so *L* would be 0 if the means were all equal. The null hypothesis says that "
        f"it is 0 in the population. {'The unadjusted ' * adjusted}*p* is the chance of a "
        f"{statistic_name(model)} at least this far from 0, in "
        f"either direction, if that is true; at α = .05 the critical value is "
        f"{number(stats.t.ppf(0.975, model.test_df))}. It makes no allowance for other tests, or for a contrast "
        "chosen after seeing the means.",
        result.orthogonality_note(),
        *correction,
    )


def _has_textbook_error(result: Contrasts) -> bool:
    is_complete = result.model.solution.kept.all()
    return bool(
        isinstance(result.model, LinearModel) and is_complete and are_raw_means(result.model, result.grid)
    )


def _standard_error(result: Contrasts, levels: tuple[str, ...], weights: pd.Series) -> list[str]:
    grid, model, used = result.grid, result.model, weights.to_numpy() != 0
    if not (isinstance(model, LinearModel) and _has_textbook_error(result)) or used.sum() > 6:
        return []
    sizes = []
    for cell in np.array(grid.combinations(grid.focal))[used]:
        pairs = zip(map(grid.predictors.__getitem__, grid.by + grid.focal), (*levels, *cell), strict=True)
        sizes.append(np.all([each.codes == each.levels.index(level) for each, level in pairs], axis=0).sum())
    s, *squares, se = worked(
        lambda s, *squares: s * np.sqrt(np.divide(squares, sizes).sum()), [model.sigma, *weights[used] ** 2]
    )
    inside = " + ".join(rf"{square} \,/\, {size}" for square, size in zip(squares, sizes, strict=True))
    return [rf"\text{{SE}} &= {s} \sqrt{{{inside}}} = {se}"]


def _sides(weights: pd.Series) -> str | None:
    """What is taken from what, if the contrast is one plain average minus another."""
    groups = [side(weights.index, weights, sign) for sign in (1, -1)]
    if not all(np.allclose(weights.loc[cells].abs(), 1 / len(cells), rtol=1e-9) for cells in groups):
        return None
    first, second = (
        "the average of " * (len(cells) > 1) + listing(literal(cell_name(cell)) for cell in cells)
        for cells in groups
    )
    return f"{first}{',' * (len(groups[0]) > 1)} minus {second}"


def _difference_of_differences(weights: pd.Series, leading: tuple[str, ...]) -> str | None:
    """In words, if the weights are 1 and -1 on the two diagonals of a 2 × 2 set of cells."""
    used = weights[weights != 0]
    if weights.index.nlevels != 2 or sorted(used) != [-1, -1, 1, 1]:
        return None
    (a, u), (b, v) = sorted(used.index[used > 0], key=lambda cell: cell != leading)
    if set(used.index[used < 0]) != {(a, v), (b, u)}:
        return None
    gap, by = f"{literal(a)} minus {literal(b)}", weights.index.names[1:]
    return f"{gap} for {where(by, (u,))}, less the same difference for {where(by, (v,))}"


def _size(weights: pd.Series, leading: tuple[str, ...]) -> str:
    if crossed := _difference_of_differences(weights, leading):
        return f"*L* is a difference of differences: {crossed}."
    if sides := _sides(weights):
        return f"*L* is the difference in means: {sides}."
    if np.isclose(total := weights[weights > 0].sum(), 1):
        return "*L* is one weighted average of means minus another."
    return (
        f"The positive weights add up to {weight_text(total)}, so *L* is {weight_text(total)} times the "
        "difference between two weighted averages of means. Rescaling the weights changes *L* and its SE, "
        "but not the test."
    )


@write_up.register
def report_contrasts(result: Contrasts) -> Page:
    model, grid, sentences = result.model, result.grid, []
    outcome, factors = result.scale.additive.mean(literal), " by ".join(map(literal, grid.focal))
    for levels, _, weights, row in _rows(result.additive):
        opening = f"For {where(grid.by, levels)}, the" if levels else "The"
        listed = ", ".join(f"{literal(cell_name(cell))} {weight_text(w)}" for cell, w in weights.items() if w)
        subject = f"{opening} contrast of {outcome} across {factors} (weights: {listed})"
        if np.isnan(row["estimate"]):
            sentences.append(f"{subject} was not estimable.")
            continue
        value, _, interval = in_units(row)
        if crossed := _difference_of_differences(weights, result.leading):
            subject = f"{opening} difference of differences in {outcome} ({crossed})"
        elif sides := _sides(weights):
            subject = f"{opening} difference in {outcome} ({sides})"
        verdict = "differed" if row["p"] < 0.05 else "did not differ"
        sentences.append(
            f"{subject} was {value}, 95% CI {interval}, which {verdict} significantly from zero, "
            f"{statistic_name(model)} = {number(row['statistic'])}, {p_equals(row['p'])}."
        )
        if result.scale.is_odds:
            ratio, ends = ratios(np.exp(row[["estimate", "ci_low", "ci_high"]]))
            kind = "a ratio of odds ratios" if crossed else "an odds ratio" if _sides(weights) else "a factor"
            sentences.append(f"In odds, that is {kind} of {ratio}, 95% CI {ends}.")
    unadjusted = ["The *p* values were not adjusted for multiple comparisons."] * (len(result.table) > 1)
    if result.correction.method != "none":
        unadjusted = list(filter(None, [result.correction.sentence("contrast", literal, "were")]))
    return Page(" ".join(sentences + conditions_sentence(grid, result.scale) + unadjusted))


@picture.register
def plot_contrasts(result: Contrasts) -> Plot:
    labels = [label + f" ({', '.join(levels)})" * bool(levels) for levels, label, _, _ in _rows(result)]
    if isinstance(result, Pairwise) and result.grid.by:  # two factors can have levels with the same names
        labels = [
            f"{label} " + f"for {as_text(where(result.grid.by, levels))}".replace(" ", "\N{NO-BREAK SPACE}")
            for levels, label, _, _ in _rows(result)
        ]
    known = result.table["estimate"].notna().sum()
    if not 1 <= known <= MOST_INTERVALS:
        raise LabkitError(
            f"This picture holds from 1 to {MOST_INTERVALS} estimable contrasts, and there are {known:,}. "
            "Read the table instead."
        )
    noun = "comparison" if isinstance(result, Pairwise) else "contrast"
    remarks = ["Contrasts that are not estimable are left out."] * bool(known < len(labels))
    remarks += [result.correction.sentence(noun)] * result.correction.is_made
    return plot_intervals(
        result.table.set_axis(labels),
        f"ratio of the {result.scale.label}"
        if result.scale.is_odds
        else f"{'difference' if isinstance(result, Pairwise) else noun}, in units of {result.scale.label}",
        " ".join(remarks),
        noun=noun,
        is_ratio=result.scale.is_odds,
    )
