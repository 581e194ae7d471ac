"""Explains, reports and draws a comparison by AIC and BIC."""

import numpy as np
import pandas as pd

from labkit.models.linear import LinearModel
from labkit.models.model import Model
from labkit.page import colours
from labkit.page.figure import Plot, new_plot, wrapped
from labkit.page.generics import explanation, picture, write_up
from labkit.page.tables import Block, Math, Page, Table, Title
from labkit.page.wording import name, number, sum_of_squares
from labkit.topics.comparing.criteria import TIE, Comparison, evidence


@explanation.register
def explain_comparison(comparison: Comparison) -> Page:
    models, n = comparison.models, comparison.models[0].n
    linear = [model for model in models if isinstance(model, LinearModel)]
    heavier = "heavier" if np.log(n) > 2 else "lighter"
    return Page(
        Title("The idea"),
        "Each criterion is misfit plus a penalty for complexity, so lower is better. AIC charges 2 a parameter. "
        f"BIC charges ln *n*, which here is ln {n} = {number(np.log(n), 3)}: the {heavier} penalty. The models are "
        + "; ".join(f"({position}) {name(model.formula)}" for position, model in enumerate(models, start=1))
        + ".",
        *(_short_form(linear) if linear else []),
        Title("The likelihood form, which labkit prints, like R's AIC() and BIC()"),
        "*L* is the likelihood: how well the fitted model accounts for the observed data. *m* counts the "
        f"parameters: the slopes{', the intercept and the error variance' if linear else ' and the intercept'}.",
        *_worked(
            r"-2 \ln L",
            "m",
            [(rf"-2 \times ({number(model.log_likelihood, 3)})", model.parameters) for model in models],
            [-2 * model.log_likelihood for model in models],
            n,
        ),
        *(_agreement(comparison, linear) if linear else []),
        Title("What it means"),
        f"{comparison.verdict()} {_strength(comparison)} This ranks only the models that you offered. It is not "
        "a significance test, and it does not show that the best of them fits well.",
    )


def _short_misfit(model: LinearModel) -> float:
    return float(model.n * np.log(model.rss / model.n))


def _slopes(model: Model) -> int:
    # Not df_model, so that a model with no intercept is counted on the same footing as the others.
    return model.solution.rank - 1


def _short_form(models: list[LinearModel]) -> list[Block]:
    n = models[0].n
    return [
        Title("The short form, for working by hand"),
        "RSS is the residual sum of squares, *k* the number of coefficients less one (the slopes), and ln the "
        "natural logarithm.",
        *_worked(
            r"n \ln(\text{RSS} / n)",
            "k",
            [(rf"{n} \ln({sum_of_squares(model.rss)} / {n})", _slopes(model)) for model in models],
            [_short_misfit(model) for model in models],
            n,
        ),
    ]


def _worked(
    misfit: str, count: str, pieces: list[tuple[str, int]], misfits: list[float], n: int
) -> list[Math]:
    return [
        Math(
            rf"\text{{{criterion}}} &= {misfit} + {symbol} \times {count}",
            *(
                rf"\text{{{criterion}}}_{{{position}}} &= {numbers} + {shown} \times {size}"
                f" = {number(value + penalty * size)}"
                for position, ((numbers, size), value) in enumerate(
                    zip(pieces, misfits, strict=True), start=1
                )
            ),
        )
        for criterion, symbol, shown, penalty in (
            ("AIC", "2", "2", 2),
            ("BIC", r"\ln(n)", rf"\ln({n})", np.log(n)),
        )
    ]


def _agreement(comparison: Comparison, models: list[LinearModel]) -> list[Block]:
    table = pd.DataFrame(index=pd.RangeIndex(1, len(models) + 1, name="model"))
    for criterion, penalty in (("AIC", 2), ("BIC", np.log(models[0].n))):
        short = np.array([_short_misfit(model) + penalty * _slopes(model) for model in models])
        table[f"Δ{criterion}, short"] = short - short.min()
        table[f"Δ{criterion}, likelihood"] = comparison.table[f"delta_{criterion.lower()}"].to_numpy()
    return [
        Title("The two forms agree"),
        "They differ by a constant that depends only on *n*, so it cancels when you take each model's distance "
        "from the lowest (Δ). Never compare a value in one form with a value in the other.",
        Table(table, dict.fromkeys(table.columns, number)),
    ]


def _strength(comparison: Comparison) -> str:
    lead = comparison.lead("bic")
    if lead < TIE:
        return ""
    grade = evidence(lead)
    return (
        f"By Raftery's (1995) guidelines, a BIC difference of {number(lead)} is {grade} evidence for the model "
        "with the lower BIC."
    )


@write_up.register
def report_comparison(comparison: Comparison) -> Page:
    first = comparison.models[0]
    values = "; ".join(
        f"{name(model.formula)} had AIC = {number(model.aic)} and BIC = {number(model.bic)}"
        for model in comparison.models
    )
    return Page(
        f"On the same {first.n:,} cases, {values}. {comparison.verdict()} {_strength(comparison)}".strip()
    )


@picture.register
def plot_comparison(comparison: Comparison) -> Plot:
    table = comparison.table
    plot, axes = new_plot(
        f"Each model's distance above the lowest AIC and the lowest BIC; 0 is best. {comparison.verdict()}",
        size=(7.6, 1.3 + 0.65 * len(table)),
    )
    rows = np.arange(len(table))
    for criterion, shift, colour, hatch in (
        ("aic", -0.19, colours.MODEL, ""),
        ("bic", 0.19, colours.OTHER, "///"),
    ):
        deltas, label = table[f"delta_{criterion}"], criterion.upper()
        bars = axes.barh(
            rows + shift, deltas, 0.36, color=colour, hatch=hatch, edgecolor="white", label=label
        )
        words = [f"{label} lowest" if delta < TIE else f"{label} +{number(delta)}" for delta in deltas]
        axes.bar_label(bars, words, padding=4, fontsize=8.5)
    axes.set_yticks(rows, [wrapped(formula) for formula in table.index])
    widest = table[["delta_aic", "delta_bic"]].max(axis=None)
    axes.set(xlim=(0, max(10, 1.25 * widest)), xlabel="distance above the best model")
    axes.invert_yaxis()
    return plot
