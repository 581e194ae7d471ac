"""Writes up a linear model, or one of its coefficients, in APA style."""

from contextlib import suppress

import pandas as pd

from labkit.errors import LabkitError
from labkit.inference.f_test import f_test, require_noise
from labkit.inference.partial import estimated_coefficient
from labkit.inference.standardised import B_STAR, standardise
from labkit.models.linear import LinearModel
from labkit.models.meaning import parts_of
from labkit.show.coefficient import fitted_meaning, is_intercept
from labkit.show.f_test import report_f_test
from labkit.show.generics import write_up
from labkit.tables import Page
from labkit.wording import as_text, literal, number, p_equals, precise


@write_up.register
def report_model(model: LinearModel, coefficient: str | None = None) -> Page:
    require_noise(model)
    if coefficient is not None:
        return Page(_sentence(model, estimated_coefficient(model, coefficient), standardised_slopes(model)))
    overall, standardised = report_f_test(f_test(model)), standardised_slopes(model)
    slopes = [each for each in model.coefficients["estimate"].dropna().index if not is_intercept(model, each)]
    dropped = len(model.layout.used) - model.n + model.layout.set_aside
    return Page(
        f"A linear model was fitted to {model.n:,} cases"
        + f", after leaving out {dropped:,} with missing values" * bool(dropped)
        + f". {overall.blocks()[0]}",
        *(_sentence(model, each, standardised) for each in slopes),
        *(literal(as_text(note)) for note in model.not_estimable_notes()),
    )


def standardised_slopes(model: LinearModel) -> pd.Series:
    """b* wherever it makes the same comparison as b, so that the two can share a t and a p."""
    with suppress(LabkitError):  # a model that cannot be standardised can still be reported
        result = standardise(model)
        return result.table["estimate"][result.is_rescaled]
    return pd.Series(dtype=float)


def in_units(row: pd.Series) -> tuple[str, str, str]:
    """b, its standard error and its interval, to the same decimals: two, or more if the SE needs them."""
    places = len(precise(row["se"], 2, 1).partition(".")[2])
    if "e" in precise(row["se"], 2, 1):
        b, se, low, high = (f"{row[each]:.2e}" for each in ("estimate", "se", "ci_low", "ci_high"))
    else:
        places = max(places, 3 if abs(row["estimate"]) < 0.1 and row["se"] < 0.1 else 2)
        b, se = number(row["estimate"], places), number(row["se"], places)
        # An end of the interval that rounded to 0 would hide which side of 0 it is on.
        low, high = (precise(row[end], places, 1) for end in ("ci_low", "ci_high"))
    return b, se, f"[{low}, {high}]"


def _sentence(model: LinearModel, coefficient: str, standardised: pd.Series) -> str:
    row, its = model.coefficients.loc[coefficient], fitted_meaning(model, coefficient, literal)
    b, _, interval = in_units(row)
    b = b if float(b) else precise(row["estimate"], 2, 1)
    statistics = f"*b* = {b}, 95% CI {interval}, *t*({model.df_residual}) = {number(row['statistic'])}"
    size = ""
    if coefficient in standardised:
        size = f", {B_STAR} = {number(standardised[coefficient])}"
        if all(part.level is not None for part in parts_of(model.layout, coefficient)):
            size += " (in standard deviations of the outcome)"
    doubt = ", but this estimate did not differ significantly from zero" * bool(row["p"] >= 0.05)
    return f"{its.reading(b, 'was')}{doubt}, {statistics}, {p_equals(row['p'])}{size}. {its.caution}".strip()
