"""Explains and draws standardised slopes."""

import math

from labkit.models.meaning import parts_of
from labkit.page.errors import LabkitError
from labkit.page.figure import Plot
from labkit.page.generics import explanation, picture
from labkit.page.tables import Block, Math, Note, Page, Title
from labkit.page.wording import name
from labkit.page.working import estimate, worked
from labkit.topics.coefficients.coefficient_plots import plot_intervals
from labkit.topics.coefficients.coefficient_words import fitted_meaning, is_intercept
from labkit.topics.coefficients.partial import estimated_coefficient
from labkit.topics.coefficients.standardised import B_STAR, Standardised


@explanation.register
def explain_standardised(result: Standardised, coefficient: str | None = None) -> Page:
    model = result.model
    slopes = list(result.table["estimate"].dropna().index)
    if coefficient is not None:
        slopes = [estimated_coefficient(model, coefficient)]
        if is_intercept(model, slopes[0]):
            raise LabkitError(
                f"Only slopes are standardised. Choose one, such as {model.design_info.names[1]!r}."
            )
    return Page(
        Title("The formula"),
        Math(r"b^* = b \times \frac{s_x}{s_y}"),
        "Multiply the slope by the standard deviation (SD) of its predictor, and divide by the SD of "
        f"{name(model.outcome)}. Both come from the {model.n:,} rows used, and divide by *n* − 1. Fitting the "
        "model to *z*-scores gives the same answer.",
        *(block for each in slopes for block in _one_slope(result, each)),
        Note(
            f"{B_STAR} depends on how widely this sample is spread, so compare it across samples with care."
            + " With one numeric predictor, it equals the correlation, *r*."
            * (model.df_model == 1 and not model.design_info.factors)
        ),
    )


def _one_slope(result: Standardised, coefficient: str) -> list[Block]:
    model, title = result.model, Title(f"Your numbers for {name(coefficient)}")
    b, b_star = model.coefficients.loc[coefficient, "estimate"], result.table.loc[coefficient, "estimate"]
    if not result.is_rescaled[coefficient]:
        return [
            title,
            "The formula does not apply, because this column is also part of a product, and standardising "
            "moves each numeric variable's zero to its mean. Refitting to *z*-scores gives "
            f"{B_STAR} = {estimate(b_star)}, which describes cases at those means.",
        ]
    if all(part.level is not None for part in parts_of(model.design_info, coefficient)):
        slope, s_y, answer = worked(lambda b, s_y: b / s_y, [b, result.sd_outcome])
        working = Math(rf"b^* = \frac{{b}}{{s_y}} = \frac{{{slope}}}{{{s_y}}} = {answer}")
        remark = "Groups are not standardised, so only the outcome's SD enters. "
    else:
        values = [b, result.units[coefficient], result.sd_outcome]
        slope, s_x, s_y, answer = worked(lambda b, s_x, s_y: b * s_x / s_y, values)
        working = Math(rf"b^* = {slope} \times \frac{{{s_x}}}{{{s_y}}} = {answer}")
        remark = (
            f"For a product, {s_x} comes from its numeric variables' SDs, not from the product's own SD. "
        )
        column = model.design_info.matrix[:, model.design_info.names.index(coefficient)]
        remark *= not math.isclose(column.std(ddof=1), result.units[coefficient])
    its = fitted_meaning(result.refitted, coefficient, in_sds=True)
    return [title, working, f"{remark}{its.reading(answer + ' SD')}. {its.caution}".strip()]


@picture.register
def plot_standardised(result: Standardised) -> Plot:
    return plot_intervals(
        result.table, f"standardised slope b*, in SDs of {result.model.outcome}", " ".join(result.notes())
    )
