"""Explains a linear model's sums of squares, R² and adjusted R²."""

import math
from functools import partial

import pandas as pd

from labkit.models.linear import LinearModel
from labkit.page.errors import LabkitError
from labkit.page.tables import Math, Page, Table, Title
from labkit.page.wording import name, number, percent, proportion
from labkit.page.working import worked


def require_intercept(model: LinearModel) -> None:
    if not model.has_empty_model:
        raise LabkitError(
            "The sums of squares add up around the mean only with an intercept. Remove the 0 or -1."
        )


def counted_by_k(model: LinearModel) -> str:
    if model.has_empty_model and not model.design_info.formula.intercept:
        return "coefficients beyond the one that the mean needs"
    return "slopes"


def _adding_up(ss_model: float, rss: float) -> list[str]:
    """Two parts and their total, to the fewest decimals at which they add up as printed."""
    least = max(2, 3 - math.floor(math.log10(ss_model + rss)))
    for places in range(least, least + 12):
        shown = [number(value, places) for value in (ss_model, rss, ss_model + rss)]
        if number(float(shown[0]) + float(shown[1]), places) == shown[2]:
            break
    return shown


def explain_squares(model: LinearModel) -> Page:
    require_intercept(model)
    ss_model, rss = model.r2 * model.tss, 0.0 if model.is_exact else model.rss
    explained, residual, total = _adding_up(ss_model, rss)
    table = pd.DataFrame(
        {
            "distance": ["fitted value to mean", "score to fitted value", "score to mean"],
            "sum of squares": [float(each) for each in (explained, residual, total)],
            "df": [model.df_model, model.df_residual, model.n - 1],
        },
        ["model (SS_model)", "residual (RSS)", "total (TSS)"],
    )
    return Page(
        Title("The formulas, then your numbers"),
        Math(
            rf"\text{{TSS}} &= \sum (y - \bar{{y}})^2 = {total}",
            rf"\text{{SS}}_\text{{model}} &= \sum (\hat{{y}} - \bar{{y}})^2 = {explained}",
            rf"\text{{RSS}} &= \sum (y - \hat{{y}})^2 = {residual}",
            rf"\text{{SS}}_\text{{model}} + \text{{RSS}} &= {explained} + {residual} = {total} = \text{{TSS}}",
        ),
        f"Here *y* is a score on {name(model.outcome)}, *ȳ* is the mean and *ŷ* is that row's fitted value. "
        f"Σ adds over the {model.n:,} rows.",
        Title("What they mean"),
        "The total is the squared error of guessing the mean for everyone. The residual sum of squares is the "
        "squared error left when the model does the guessing. The model sum of squares is the improvement.",
        Table(table, {"sum of squares": partial(number, places=len(total.partition(".")[2]))}),
        f"The degrees of freedom (df) add up too: *k* for the {counted_by_k(model)}, *n* − *k* − 1 "
        "for the residuals and *n* − 1 in total.",
    )


def explain_r2(model: LinearModel) -> Page:
    require_intercept(model)
    n, k = model.n, model.df_model
    ss_model, tss, r2 = worked(
        lambda ss_model, tss: ss_model / tss, [model.r2 * model.tss, model.tss], proportion
    )
    share, adjusted = worked(lambda r2: 1 - (1 - r2) * (n - 1) / (n - k - 1), [model.r2], proportion)
    reading = (
        f"Here *n* counts rows and *k* {counted_by_k(model)}. On the same rows, *R*² never falls when a "
        "predictor is added, even one that is pure noise. Adjusted *R*² allows for that, so it can fall."
    )
    if adjusted.startswith("-"):
        reading += " It is negative here: the model accounts for less than pure noise would, on average."
    return Page(
        Title("*R*²: the formula, then your numbers"),
        Math(
            r"R^2 = 1 - \frac{\text{RSS}}{\text{TSS}} = \frac{\text{SS}_\text{model}}{\text{TSS}} = "
            rf"\frac{{{ss_model}}}{{{tss}}} = {r2}"
        ),
        "TSS, SS_model and RSS are the total, model and residual sums of squares. In this sample, the model "
        f"accounts for {percent(model.r2, 1)} of the variation in {name(model.outcome)} around its mean.",
        Title("Adjusted *R*²"),
        Math(
            r"R^2_\text{adjusted} &= 1 - (1 - R^2) \times \frac{n - 1}{n - k - 1}",
            rf"&= 1 - (1 - {share.removeprefix('0') or 0}) \times \frac{{{n} - 1}}{{{n} - {k} - 1}} = {adjusted}",
        ),
        reading,
    )
