"""Explains, reports and draws simple slopes."""

import numpy as np
import pandas as pd

from labkit.page.errors import LabkitError, listing
from labkit.page.figure import Plot
from labkit.page.generics import explanation, picture, write_up
from labkit.page.tables import Block, Math, Note, Page, Table, Title
from labkit.page.wording import literal, name, p_equals
from labkit.page.working import estimate, worked
from labkit.topics.coefficients.coefficient_plots import MOST_INTERVALS, plot_intervals
from labkit.topics.coefficients.model_report_words import in_units
from labkit.topics.coefficients.odds_words import exponentiated, ratios
from labkit.topics.contrasts.contrast_weights import cell_name
from labkit.topics.contrasts.multiplicity_words import correction_blocks
from labkit.topics.contrasts.pairwise_words import apa_test, division
from labkit.topics.fitted.interaction_plots import draw_lines
from labkit.topics.means.group_plots import MOST_SERIES
from labkit.topics.means.means import statistic_name
from labkit.topics.means.means_words import MOST_WORKED, short, where, worked_sum
from labkit.topics.slopes.slopes import MOST_COMPARED, Slopes


def _cells(result: Slopes) -> list[tuple[str, ...]]:
    return result.grid.combinations(result.grid.focal)


@explanation.register
def explain_slopes(result: Slopes) -> Page:
    if result.scale.is_odds:
        plain = result.additive
        return Page(*explain_slopes(plain).blocks(), *exponentiated(plain.table, result.table.index))
    if result.scale.is_probability:
        return _explain_steepness(result)
    model, grid, x = result.model, result.grid, name(result.x.label)
    used, cells = model.solution.kept & result.weights.any(axis=0), _cells(result)[:MOST_WORKED]
    weights, b = result.weights[:MOST_WORKED, used], model.solution.estimates[used]
    heads = [f"× for {cell_name(cell)}" if cell else "×" for cell in cells]
    table = pd.DataFrame(weights.T, np.array(model.design_info.names)[used], heads)
    table.insert(0, "coefficient", b)
    symbol, lines = statistic_name(model)[1], list[Block]()
    for cell, own, is_outside, (_, row) in zip(
        cells, weights, result.outside, result.table.iterrows(), strict=False
    ):
        label = f"**{where(grid.focal, cell)}{', outside the data' * is_outside}:** " * bool(cell)
        if np.isnan(row["estimate"]):
            lines.append(f"{label}not estimable")
            continue
        total = worked_sum(own, b) if np.count_nonzero(own) <= MOST_WORKED else estimate(row["estimate"])
        test = f"; {division(symbol, row)}; {p_equals(row['p'])}" if row["se"] else ", fixed by the formula"
        lines.append(f"{label}slope = {total}{test}")
    return Page(
        Title(f"The slope of {x}, from the coefficients"),
        f"Only the columns that contain {x} change when it does. Multiply each one's coefficient by the rate at "
        f"which its column changes with {x}, and add. For a product of {x} and another column, that rate is the "
        "other column's value.",
        Table(table, dict.fromkeys(heads, short)),
        *lines,
        *[Note(f"Only the first {MOST_WORKED} slopes are worked out here.")]
        * (len(result.table) > MOST_WORKED),
        Title("What it means"),
        f"{result.unit_sentence()} Each {statistic_name(model)} is the slope over its standard error, which comes "
        "from the coefficients' standard errors and their correlations. It tests whether that one slope is 0."
        + " One slope can be significant and another not without the two differing significantly: `.differences` "
        "tests that." * result.can_differ,
        *(
            correction_blocks(result.correction, result.differences, "difference")
            if _is_compared(result)
            else []
        ),
    )


def _explain_steepness(result: Slopes) -> Page:
    grid, lines = result.grid, list[Block]()
    in_log_odds = result.model.estimate_sums(grid.slope_weights(result.x))["estimate"][:MOST_WORKED]
    chances = result.scale.predictions(grid.weights)["estimate"]
    for cell, b, p, (_, row) in zip(
        _cells(result), in_log_odds, chances, result.table.iterrows(), strict=False
    ):
        label = f"**{where(grid.focal, cell)}:** " * bool(cell)
        if np.isnan(row["estimate"]):
            lines.append(f"{label}not estimable")
            continue
        b, p, slope = worked(lambda b, p: b * p * (1 - p), [b, p])
        test = f"; {division('z', row)}; {p_equals(row['p'])}" if row["se"] else ", fixed by the formula"
        lines.append(f"{label}slope = {b} × {p} × (1 − {p}) = {slope}{test}")
    return Page(
        Title(f"The slope of {name(result.x.label)}, in probability"),
        Math(r"\text{slope in probability} = \text{slope in log-odds} \times P \times (1 - P)"),
        "*P* is the predicted probability at that point. *P*(1 − *P*) is at most 1/4, where *P* is .5, and shrinks "
        "towards 0 at either end. So equal slopes in log-odds can be unequal in probability.",
        *lines,
        *[Note(f"Only the first {MOST_WORKED} slopes are worked out here.")]
        * (len(result.table) > MOST_WORKED),
        Title("What it means"),
        f"{result.unit_sentence()} Its standard error allows for the uncertainty in *P* too.",
        *(
            correction_blocks(result.correction, result.differences, "difference")
            if _is_compared(result)
            else []
        ),
    )


def _is_compared(result: Slopes) -> bool:
    return result.can_differ and len(result.table) <= MOST_COMPARED


@write_up.register
def report_slopes(result: Slopes) -> Page:
    model, grid, sentences = result.model, result.grid, []
    statistic, subject = (
        statistic_name(model),
        f"slope of {result.scale.additive.words(literal)} on {literal(result.x.label)}",
    )
    for cell, is_outside, (_, row) in zip(
        _cells(result), result.outside, result.table.iterrows(), strict=True
    ):
        opening = f"For {where(grid.focal, cell)}{', outside the data' * is_outside}, the" if cell else "The"
        if np.isnan(row["p"]):
            sentences.append(
                f"{opening} {subject} was {'0 by the formula' if row['se'] == 0 else 'not estimable'}."
            )
            continue
        verdict = "significantly " + ("positive" if row["statistic"] > 0 else "negative")
        verdict = verdict if row["p"] < 0.05 else "not significantly different from zero"
        sentences.append(
            f"{opening} {subject} was {verdict}, {_size(result, row)}, "
            f"{apa_test(statistic, row, result.scale.is_odds)}."
        )
    if conditions := result.conditions(literal):
        sentences.append(f"Slopes were estimated from the model{conditions}.")
    sentences += ["These tests were not adjusted for multiple comparisons."] * (len(result.table) > 1)
    return Page(
        " ".join(sentences + grid.extrapolations(literal)),
        _differences(result) if _is_compared(result) else "",
    )


def _size(result: Slopes, row: pd.Series, is_gap: bool = False) -> str:
    if result.scale.is_odds:
        return f"{'ratio of odds ratios' if is_gap else '*OR*'} = {ratios(row)[0]}"
    return f"{'difference' if is_gap else 'slope' if result.scale.is_probability else '*b*'} = {in_units(row)[0]}"


def _differences(result: Slopes) -> str:
    cells, sentences = _cells(result), []
    pairs = list(zip(*np.triu_indices(len(cells), 1), result.differences.iterrows(), strict=True))
    if result.is_one_test:  # the first with the last says it all
        pairs = [pairs[len(cells) - 2]]
    for first, second, (_, row) in pairs:
        both = " and ".join(f"for {where(result.grid.focal, cells[each])}" for each in (first, second))
        if np.isnan(row["p"]):
            sentences.append(
                f"The slopes {both} {'were equal by the formula' if row['se'] == 0 else 'could not be compared'}."
            )
            continue
        sentences.append(
            f"The slopes {both} {'differed' if row['p'] < 0.05 else 'did not differ'} significantly, "
            f"{_size(result, row, is_gap=True)}, "
            f"{apa_test(statistic_name(result.model), row, result.scale.is_odds)}."
        )
    if not result.is_one_test and (correction := result.correction.sentence(quote=literal, verb="were")):
        sentences.append(f"For these differences, t{correction[1:]}")
    return " ".join(sentences)


@picture.register
def plot_slopes(result: Slopes, kind: str | None = None) -> Plot:
    grid, known = result.grid, result.table["estimate"].dropna()
    has_lines = bool(grid.focal) and result.column not in grid.focal and len(result.table) <= MOST_SERIES
    has_lines = has_lines and grid.predictors[result.column].codes is None
    if kind not in (None, "intervals"):
        raise LabkitError(
            "Write lk.plot(result) for the lines, or lk.plot(result, 'intervals') for the slopes."
        )
    if not 1 <= len(known) <= MOST_INTERVALS:
        raise LabkitError(
            f"This picture holds from 1 to {MOST_INTERVALS} estimable slopes, and there are {len(known):,}. "
            "Read the table instead."
        )
    if kind is None and has_lines and not result.scale.is_odds:
        plot = draw_lines(result.scale, grid, result.column)
        if result.is_straight:
            each = listing(
                f"{estimate(slope)} for {literal(cell_name(cell))}" for cell, slope in known.items()
            )
            plot.caption += f" Per unit of {name(result.x.label)}, the slope is {each}."
        return plot
    labels = [
        (", ".join(map(" = ".join, zip(grid.focal, cell, strict=True))) or result.x.label)
        + ", outside the data" * out
        for cell, out in zip(_cells(result), result.outside, strict=True)
    ]
    return plot_intervals(
        result.table.set_axis(labels),
        f"odds ratio per unit of {result.x.label}"
        if result.scale.is_odds
        else f"slope of {result.scale.label} on {result.x.label}",
        "Slopes that are not estimable are left out." * (len(known) < len(labels)),
        noun="odds ratio" if result.scale.is_odds else "slope",
        is_ratio=result.scale.is_odds,
    )
