"""Explains and reports estimated means, and explains a factor by rebuilding them from its coefficients."""

import numpy as np
import pandas as pd
from scipy.special import expit

from labkit.formula.coding import needs_every_level
from labkit.formula.design import Design
from labkit.formula.grid import Grid
from labkit.formula.predictors import predictors_of
from labkit.formula.syntax import quoted
from labkit.models.model import Model
from labkit.page.errors import listing
from labkit.page.generics import explanation, write_up
from labkit.page.tables import Block, Note, Page, Table, Title
from labkit.page.wording import literal, name, number, precise
from labkit.page.working import bracketed, estimate, signed, without_dust, worked
from labkit.topics.coefficients.model_report_words import in_units
from labkit.topics.coefficients.odds_words import exp_worked, probability_text
from labkit.topics.contrasts.contrast_weights import cell_name
from labkit.topics.means.means import Means, means
from labkit.topics.means.scales import Scale

MOST_WORKED = 12  # means, and coefficients in each


def short(value: float) -> str:
    return f"{value:z.4g}" if abs(value) < 1000 else number(value, 0)


def worked_sum(weights: np.ndarray, values: np.ndarray) -> str:
    """'2.500 + 0.5 × (-1.200) = 1.900', leaving out weights of 1 and terms with a weight of 0."""
    weights, values, count = weights[weights != 0], values[weights != 0], np.count_nonzero(weights)
    size = np.abs(weights) @ np.abs(values)
    *shown, total = worked(
        lambda *each: without_dust(np.dot(each[:count], each[count:]), size),
        [*weights, *without_dust(values, size)],
    )
    terms = []
    for weight, value in zip(shown[:count], shown[count:], strict=True):
        weight = weight.rstrip("0").rstrip(".") if "." in weight and "e" not in weight else weight
        sign, size = signed(weight).split()
        terms.append(f"{sign} {f'{size} × ' * (size != '1')}{bracketed(value)}")
    if count == 1 and weights[0] == 1:
        return total
    line = " ".join(terms).removeprefix("+ ") or "0"
    return f"{'−' + line[2:] if line.startswith('−') else line} = {total}"


def _converted(scale: Scale, log_odds: float) -> str:
    if not scale.is_curved or np.isnan(log_odds):
        return ""
    text = f"; odds = {exp_worked(log_odds)}"
    return (
        text
        + f"; probability = odds / (1 + odds) = {probability_text(expit(log_odds))}" * scale.is_probability
    )


def _rebuilt(result: Means) -> list[Block]:
    model, grid = result.model, result.grid
    used = model.solution.kept & grid.weights.any(axis=0)
    cells = [cell_name(cell) for cell in grid.cells]
    weights, b = grid.weights[:, used], model.solution.estimates[used]
    names = np.array(model.design_info.names)[used]
    table = pd.DataFrame(weights.T[:, :MOST_WORKED], names, [f"× for {cell}" for cell in cells[:MOST_WORKED]])
    formats = dict.fromkeys(table.columns, short)
    table.insert(0, "coefficient", b)
    sums_of_coefficients = model.estimate_sums(grid.weights)["estimate"]
    sums = [
        f"**{literal(cell)}:** "
        + (
            "not estimable"
            if np.isnan(mean)
            else worked_sum(row, b)
            if np.count_nonzero(row) <= MOST_WORKED
            else estimate(mean)
        )
        + _converted(result.scale, mean)
        for cell, row, mean in zip(cells[:MOST_WORKED], weights, sums_of_coefficients, strict=False)
    ]
    return [
        "Multiply each coefficient by the group's value in its column of the design matrix, and add."
        + " That gives log-odds." * result.scale.is_logistic
        + " A predictor that is averaged over contributes the average of its values."
        * any(len(each.levels) > 1 for each in grid.others),
        Table(table, formats),
        *sums,
        *[Note(f"Only the first {MOST_WORKED} of the {len(cells):,} means are worked out here.")]
        * (len(cells) > MOST_WORKED),
    ]


def are_raw_means(model: Model, grid: Grid) -> bool:
    """Whether the model has a coefficient for each cell and no other predictor."""
    covers_every_row = all(
        each.codes is not None and each.codes.min() >= 0 for each in grid.predictors.values()
    )
    return covers_every_row and not grid.others and model.solution.rank == len(grid.cells)


def _kind_of_mean(result: Means) -> str:
    if are_raw_means(result.model, result.grid):
        own = "proportion" if result.scale.is_logistic else "mean"
        return (
            f"The model has as many coefficients as groups, so it gives back each group's own {own} exactly."
        )
    conditions = result.grid.conditions()
    return (
        f"These are the model's predictions{f', {conditions}' * bool(conditions)}. They can differ from the "
        f"groups' raw {'proportions' if result.scale.is_logistic else 'means'}."
    )


@explanation.register
def explain_means(result: Means) -> Page:
    return Page(
        Title(f"Each {result.scale.means_of()}, from the coefficients"),
        *_rebuilt(result),
        Title("What they mean"),
        f"{_kind_of_mean(result)} Their standard errors come from the whole model, not from each group alone. "
        "Two intervals can overlap although the means differ significantly: test a difference with "
        "`lk.contrast`.",
    )


def factor_called(design: Design, wanted: object) -> str | None:
    """The factor that this name means, if any. k may stand for factor(k), unless k is a coefficient too."""
    if not isinstance(wanted, str) or wanted in design.names:
        return None
    return next((each for each in design.factors if each in (wanted, f"factor({quoted(wanted)})")), None)


def explain_factor(model: Model, label: str) -> Page:
    """A factor's coding matrix, and its groups' means rebuilt from the coefficients."""
    design = model.design_info
    factor, every_level = design.factors[label], needs_every_level(design.formula, design.factors)
    first_term = next(term for term in design.formula.terms if label in term)
    matrix, coded, omitted = factor.matrix, factor.coded_levels, literal(factor.reference)
    if (first_term, label) in every_level:
        matrix, coded = np.eye(len(factor.levels)), list(factor.levels)
        rule = f"In {name(':'.join(first_term))} every level has its own column, so none is a reference."
    elif factor.coding == "sum":
        rule = (
            f"This is sum coding: {omitted} has −1 in every column, so each column adds up to zero. Each "
            "coefficient compares one level with the unweighted mean of all the levels' means, which need not "
            "be the mean of all cases when the groups differ in size."
        )
    else:
        rule = (
            f"This is treatment coding: {omitted}, the reference level, has 0 in every column. Each "
            f"coefficient compares one level with {omitted}."
        )
    columns = [f"{label}[{level}]" for level in coded]
    table = pd.DataFrame(matrix.astype(int), list(factor.levels), columns).iloc[:, :MOST_WORKED]
    blocks: list[Block] = [
        Title(f"How {name(label)} is coded"),
        "Each case takes its level's row of this matrix.",
        Table(table),
        *[Note(f"Only the first {MOST_WORKED} columns are shown.")] * (len(coded) > MOST_WORKED),
        rule,
    ]
    # Beside x itself, I(x > 0) has no means of its own: its level follows from x.
    if not any(factor_called(design, each) == label for each in predictors_of(design)):
        return Page(*blocks)
    result = means(model, label)
    interacting = listing(map(name, result.grid.moderators()))
    return Page(
        *blocks,
        Title(f"Each group's {result.scale.means_of()}, from the coefficients"),
        *_rebuilt(result),
        _kind_of_mean(result),
        f"{name(label)} interacts with {interacting}, so its own coefficients hold only under the conditions "
        "that the model's display gives." * bool(interacting),
        *[Note(" ".join(model.not_estimable_notes()[:3]))] * (not model.solution.kept.all()),
        Note(
            "For one coefficient and its test, give `lk.explain` its full name, with the level in brackets."
        ),
    )


def where(labels: tuple[str, ...], levels: tuple[str, ...]) -> str:
    """'film = sad and study = maps'."""
    return listing(
        f"{literal(label)} = {literal(level)}" for label, level in zip(labels, levels, strict=True)
    )


def _written(scale: Scale, row: pd.Series) -> tuple[str, str, str]:
    if not scale.is_probability:
        return in_units(row)
    p, low, high = map(probability_text, row[["estimate", "ci_low", "ci_high"]])
    return p, precise(row["se"]).removeprefix("0"), f"[{low}, {high}]"


@write_up.register
def report_means(result: Means) -> Page:
    grid, rows = result.grid, result.table.iterrows()
    sentences = []
    for levels in grid.combinations(grid.by):
        parts = []
        for cell in grid.combinations(grid.focal):
            row = next(rows)[1]
            if np.isnan(row["estimate"]):
                parts.append(f"not estimable for {where(grid.focal, cell)}")
            else:
                mean, se, interval = _written(result.scale, row)
                parts.append(f"{mean} for {where(grid.focal, cell)} (*SE* = {se}, 95% CI {interval})")
        opening = f"For {where(grid.by, levels)}, the" if levels else "The"
        sentences.append(
            f"{opening} {'estimated marginal ' * (not result.scale.is_logistic)}"
            f"{result.scale.means_of(literal)} {'were' if result.scale.is_odds else 'was'} "
            f"{listing(parts, most=len(parts))}."
        )
    return Page(" ".join(sentences + conditions_sentence(grid, result.scale)))


def conditions_sentence(grid: Grid, scale: Scale) -> list[str]:
    conditions = grid.conditions(literal)
    subject = (
        "Predictions were made in log-odds" if scale.is_logistic else "Means were estimated from the model"
    )
    sentences = [f"{subject}, {conditions}."] * bool(conditions)
    return sentences + grid.extrapolations(literal) * bool(grid.by)
