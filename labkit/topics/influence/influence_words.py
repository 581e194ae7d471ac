"""Explains, reports and draws the influence of each case."""

from typing import Any

import numpy as np
from scipy.special import expit

from labkit.models.linear import LinearModel
from labkit.models.logistic import LogisticModel
from labkit.page import colours
from labkit.page.errors import LabkitError, counted
from labkit.page.figure import Plot, new_plot
from labkit.page.generics import explanation, picture, write_up
from labkit.page.tables import Block, Math, Page, Title
from labkit.page.wording import literal, name, number, precise
from labkit.page.working import bracketed, worked
from labkit.topics.diagnostics.case_plots import heading, largest, name_cases
from labkit.topics.influence.influence import Influence
from labkit.topics.influence.row_labels import find_rows, rows_in_words, unique_labels

MOST_STROKES = 2000


def _most_influential(result: Influence) -> int:
    return int(largest(result.table["cooks_d"].to_numpy(), 1)[0])


def _case(result: Influence, row: Any) -> int:
    if row is None:
        return _most_influential(result)
    try:
        (position,) = find_rows(result.model, [row])
    except LabkitError:
        raise LabkitError(
            f"row= takes the label of one row that the model used, as the table shows it, and {row!r} is not one."
        ) from None
    return int(result.table.index.get_loc(unique_labels(result.model)[position]))


@explanation.register
def explain_influence(result: Influence, row: Any = None) -> Page:
    """The working for one row: by default, the one with the largest Cook's distance."""
    model, case = result.model, _case(result, row)
    label, leverage = rows_in_words([result.table.index[case]]), result.table["leverage"].iloc[case]
    which = ", which has the largest Cook's distance" * (row is None)
    meaning = ": if its outcome were 1 higher, its own fitted value would rise by that much"
    limit, working = "Leverage takes no account of the outcome", list[Block]()
    if isinstance(model, LogisticModel):
        meaning = ". In a logistic model, unusual predictors count for less where the fitted probability is near 0 or 1"
        limit, working = (
            "Leverage does not ask whether the outcome was surprising",
            _logistic_working(model, result, case),
        )
    elif isinstance(model, LinearModel) and leverage < 1:
        working = _working(model, result, case)
    return Page(
        Title("The question"),
        f"Would {name(model.formula)} come out differently without one case? Here is the working for {label}{which}.",
        Title("Are its predictors unusual?"),
        f"Its leverage, *h*, is {precise(leverage)}{meaning}. "
        f"The average is the number of coefficients over *n*, {model.solution.rank} / {model.n} = "
        f"{precise(model.solution.rank / model.n)}. "
        f"{limit}, so it shows only that a case could pull the fit.",
        *working,
        *result.cautions(),
        Title("What to do"),
        "The rules of thumb are prompts to look, not tests. Check a case that stands apart for an error. If it is "
        "genuine, keep it, and use `lk.sensitivity` to report what depends on it.",
    )


def _logistic_working(model: LogisticModel, result: Influence, case: int) -> list[Block]:
    its, count, sign = result.table.iloc[case], model.solution.rank, int(2 * model.design_info.y[case] - 1)
    given, minus = expit(sign * model.log_odds.iloc[case]), "-" * (sign < 0)
    chance, h, r = worked(lambda p, h: sign * np.sqrt(-2 * np.log(p) / (1 - h)), [given, its["leverage"]])
    p, h_again, cook = worked(lambda p, h: (1 - p) / p * h / (count * (1 - h) ** 2), [given, its["leverage"]])
    return [
        Title("Is its outcome unusual, given its predictors?"),
        f"Its outcome was {literal(model.event if sign > 0 else model.non_event)}, to which the model gives a "
        f"probability, *P*, of {chance}. The standardised deviance residual, *r*, is positive for a row with the "
        "event and negative for one without.",
        Math(
            rf"r &= {minus}\sqrt{{\frac{{-2 \ln P}}{{1 - h}}}} = "
            rf"{minus}\sqrt{{\frac{{-2 \ln {chance}}}{{1 - {h}}}}} = {r}"
        ),
        Title("Does it move the fit?"),
        Math(
            r"D &= \frac{1 - P}{P} \times \frac{h}{\text{coefficients} \times (1 - h)^2} = "
            rf"\frac{{1 - {p}}}{{{p}}} \times \frac{{{h_again}}}{{{count} \times (1 - {h_again})^2}} = {cook}"
        ),
        "Cook's distance, *D*, approximates how far all the fitted log-odds move when the case is left out. It is "
        "large when a surprising outcome comes with a high leverage.",
    ]


def _working(model: LinearModel, result: Influence, case: int) -> list[Block]:
    its = result.table.iloc[case]
    count, residual = model.solution.rank, model.residuals.iloc[case]
    e, s, h, r = worked(lambda e, s, h: e / (s * np.sqrt(1 - h)), [residual, model.sigma, its["leverage"]])
    r_again, h_again, cook = worked(
        lambda r, h: r**2 / count * h / (1 - h), [its["standardized"], its["leverage"]]
    )
    blocks: list[Block] = [
        Title("Is its outcome unusual, given its predictors?"),
        Math(rf"r &= \frac{{e}}{{s \sqrt{{1 - h}}}} = \frac{{{e}}}{{{s} \sqrt{{1 - {h}}}}} = {r}"),
        "The standardised residual, *r*, is the residual, *e*, over its standard error; *s* is the residual SD."
        + (
            " The studentised residual takes *s* from the other cases, so that an outlier cannot hide by inflating "
            f"it. Here it is {number(its['studentized'])}."
        )
        * bool(np.isfinite(its["studentized"])),
        Title("Does it move the fit?"),
        Math(
            rf"D &= \frac{{r^2}}{{\text{{coefficients}}}} \times \frac{{h}}{{1 - h}} = "
            rf"\frac{{{bracketed(r_again)}^2}}{{{count}}} \times \frac{{{h_again}}}{{1 - {h_again}}} = {cook}"
        ),
        "Cook's distance, *D*, sums up how far all the fitted values move when the case is left out. It is a "
        "product, so a high leverage does nothing if the residual is 0.",
    ]
    if np.isfinite(its["studentized"]):
        dfbetas = result.dfbetas.iloc[case]
        most = dfbetas.abs().idxmax()
        blocks.append(
            f"DFBETAS gives the change in each coefficient. The largest is for {name(most)}, which is "
            f"{number(abs(dfbetas[most]))} standard errors {'higher' if dfbetas[most] > 0 else 'lower'} with this case "
            f"than without it. Its COVRATIO is {precise(its['covratio'])}: a value below 1 means that a case makes "
            "the estimates less precise, and above 1 more precise."
        )
    return blocks


@write_up.register
def report_influence(result: Influence) -> Page:
    table, past, n = result.table, result.flags.sum(), result.model.n
    first, *others = largest(table["cooks_d"].to_numpy(), 2)
    following = "".join(
        f", and the next largest was {precise(table['cooks_d'].iloc[each], 2)}" for each in others
    )
    residuals = (
        f" {past['studentized']:,} of the {n:,} studentised residuals {'was' if past['studentized'] == 1 else 'were'} "
        f"beyond ±2{', where about 5% are expected' * isinstance(result.model, LinearModel)}."
    )
    pinned = table.index[table["leverage"] == 1]
    return Page(
        f"Cook's distance exceeded {precise(result.rules['cooks_d'].reach)} (4 divided by the residual degrees of "
        f"freedom) for {counted(past['cooks_d'], 'case')} of {n:,}. The largest was "
        f"{precise(table['cooks_d'].iloc[first], 2)} (row {literal(table.index[first])}){following}."
        + f" In all,{residuals}" * (result.model.df_residual > 1)
        + f" The leverage was 1 for {rows_in_words(pinned)}, for which these measures are undefined."
        * bool(len(pinned))
    )


@picture.register
def plot_influence(result: Influence) -> Plot:
    """Cook's distance for each case, in the data's order."""
    distance, labels, cut = (
        result.table["cooks_d"].to_numpy(),
        result.table.index,
        result.rules["cooks_d"].reach,
    )
    shown, named = largest(distance, MOST_STROKES), largest(distance)
    plot, axes = new_plot(
        f"Cook's distance for each row, in the data's order. The largest are for {rows_in_words(labels[named])} "
        f"({', '.join(map(precise, distance[named]))}). The dashed line is a rule of thumb, which some rows usually "
        "exceed even in sound data."
        + f" Only the largest {MOST_STROKES:,} are drawn." * (len(distance) > MOST_STROKES)
        + "".join(f" {note}" for note in result.cautions())
    )
    heading(axes, "Cook's distance", "Look for a stroke that towers over the rest.")
    axes.vlines(shown, 0, distance[shown], color=colours.DATA, linewidth=2 if len(distance) < 60 else 0.9)
    axes.axhline(
        cut, color=colours.REJECT, linestyle="--", linewidth=1, label=f"rule of thumb: {precise(cut)}"
    )
    margin, top = 0.03 * len(distance), 1.1 * max(cut, distance[named[0]])
    axes.set(xlim=(-margin, len(distance) - 1 + margin), ylim=(-0.03 * top, top))
    axes.set(xticks=[], xlabel="rows, in the data's order", ylabel="Cook's distance")
    axes.legend(loc="lower right", bbox_to_anchor=(1, 1), borderaxespad=0, fontsize=8.5)
    name_cases(axes, named, distance[named], labels[named])
    return plot
