"""Explains, reports and draws variance inflation factors."""

import numpy as np

from labkit.page import colours
from labkit.page.errors import LabkitError, did_you_mean, listing
from labkit.page.figure import Plot, new_plot, wrapped
from labkit.page.generics import explanation, picture, write_up
from labkit.page.tables import Block, Math, Page, Title
from labkit.page.wording import literal, name, number, percent
from labkit.page.working import worked
from labkit.topics.coefficients.coefficient_plots import MOST_INTERVALS
from labkit.topics.diagnostics.vif import RULES_OF_THUMB, Inflation


@explanation.register
def explain_vif(result: Inflation, term: str | None = None) -> Page:
    """The working for one term: by default, the most inflated."""
    terms = list(result.table.index)
    term = result.table["adjusted"].idxmax() if term is None else term
    if not isinstance(term, str) or term not in terms:
        raise LabkitError(
            f"Name one term: {listing(map(repr, terms), last='or')}.{did_you_mean(term, terms)}"
        )
    gvif, df, adjusted = result.table.loc[term]
    others = listing((name(each) for each in terms if each != term), most=6)
    working: list[Block]
    if df == 1:
        r2, inflation = worked(lambda r2: 1 / (1 - r2), [np.float64(1 - 1 / gvif)], number)
        working = [
            f"Predict {name(term)} from the other terms, leaving the outcome aside, and take that model's *R*².",
            Math(
                rf"\text{{VIF}} &= \frac{{1}}{{1 - R^2}} = \frac{{1}}{{1 - {r2}}} = {inflation}",
                rf"\sqrt{{\text{{VIF}}}} &= {number(adjusted)}",
            ),
            Title("What it means"),
            f"The slope is estimated from the {percent(1 / gvif, 1)} of this predictor's variation that the others do "
            f"not share. So its standard error is {number(adjusted)} times what it would be with no overlap, given "
            "the same sample size, spread and noise.",
        ]
    else:
        inflation, root = worked(lambda gvif: gvif ** (1 / (2 * df)), [gvif], number)
        working = [
            f"{name(term)} has {df:.0f} columns, so it gets a generalised VIF. Each *R* is a matrix of correlations "
            "among columns of the design matrix. Its determinant, det, is 1 if they are uncorrelated and falls "
            "towards 0 as they overlap.",
            Math(
                r"\text{GVIF} &= \frac{\det R_\text{term} \times \det R_\text{others}}{\det R_\text{all}} = "
                + inflation,
                rf"\text{{adjusted}} &= \text{{GVIF}}^{{(1/(2 \times \text{{df}}))}} = "
                rf"{inflation}^{{(1/{2 * df:.0f})}} = {root}",
            ),
            Title("What it means"),
            f"The overlap stretches the joint confidence region of these coefficients by a factor of {root} in an "
            "average direction. That can be compared with the square root of an ordinary VIF.",
        ]
    return Page(
        Title("The question"),
        f"How much precision does {name(term)} lose by overlapping with {others}?",
        Title("The formula, then your numbers"),
        result.weights_note(),
        *working,
        "Overlap does not bias the estimates, and the standard errors already allow for it. A VIF over 5 or 10 is a "
        "prompt to look, not a reason to drop a predictor: dropping one changes what the other slopes mean.",
        result.product_note(),
    )


@write_up.register
def report_vif(result: Inflation) -> Page:
    table, worst = result.table, literal(result.table["adjusted"].idxmax())
    if (table["df"] == 1).all():
        measure, values, cut = "Variance inflation factors", table["gvif"], "5"
    else:
        measure = "Generalised variance inflation factors, adjusted for each term's size as GVIF^(1/(2 df)),"
        values, cut = table["adjusted"], "2.24, which corresponds to a VIF of 5"
    low, high = number(values.min()), number(values.max())
    span = f"were all {high}" if low == high else f"ranged from {low} to {high} (for {worst})"
    verdict = (
        f"The values for {listing(map(literal, result.high))} exceeded" if result.high else "None exceeded"
    )
    return Page(f"{measure} {span}. {verdict.replace('values', 'value', len(result.high) == 1)} {cut}.")


@picture.register
def plot_vif(result: Inflation) -> Plot:
    adjusted = result.table["adjusted"].nlargest(MOST_INTERVALS)
    plot, axes = new_plot(
        "How many times larger each term's standard error is because it overlaps with the others (the `adjusted` "
        f"column). 1 means no overlap. The largest is {number(adjusted.iloc[0])}, for {name(adjusted.index[0])}. The "
        "dashed lines are rules of thumb, not tests."
        + f" Only the largest {MOST_INTERVALS} are drawn."
        * (len(result.table) > MOST_INTERVALS),
        size=(6.6, 1.2 + 0.36 * len(adjusted)),
    )
    rows = np.arange(len(adjusted))
    axes.hlines(rows, 1, adjusted, color=colours.MODEL)
    axes.plot(adjusted, rows, "o", color=colours.MODEL, clip_on=False)
    cuts, right = np.sqrt(RULES_OF_THUMB), 1.08 * max(3.3, adjusted.iloc[0])
    for cut, rule, side in zip(cuts, RULES_OF_THUMB, ("right", "left"), strict=True):
        axes.axvline(cut, color=colours.REJECT, linestyle="--", linewidth=1)
        place = {"transform": axes.get_xaxis_transform(), "ha": side if right > 8 else "center"}
        axes.text(cut, 1.02, f" VIF {rule} ", color=colours.REJECT, fontsize=8.5, **place)
    axes.set_yticks(rows, [wrapped(each, 32, 2) for each in adjusted.index])
    axes.set(xlim=(1, right), ylim=(len(rows) - 0.4, -0.6), xlabel="inflation of the standard error")
    return plot
