"""Pictures of a linear model."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from labkit.errors import LabkitError
from labkit.inference.f_test import sum_of_squares
from labkit.models.linear import LinearModel
from labkit.show import colours
from labkit.show.figure import Plot, new_plot, wrapped
from labkit.show.generics import picture
from labkit.wording import name, proportion

MOST_POINTS = 20_000
MOST_SEGMENTS = 300


@picture.register
def plot_model(model: LinearModel, kind: str = "fit") -> Plot:
    """`kind` is "fit" or "squares"."""
    if kind == "fit":
        return plot_fit(model)
    if kind == "squares":
        return plot_squares(model)
    raise LabkitError(f'A model can be drawn as "fit" or "squares", not {kind!r}.')


def scatter(axes: Axes, x: Any, y: Any, colour: str = colours.DATA, **style: Any) -> None:
    """The data, with smaller and fainter dots the more there are."""
    crowd = np.clip(np.log10(max(len(x), 1)) - 1.5, 0, 2.5)
    style = {"marker": "o", "markersize": 5.5 - 1.3 * crowd, "alpha": 0.85 - 0.3 * crowd} | style
    axes.plot(x, y, linestyle="", color=colour, markeredgewidth=0, rasterized=len(x) > MOST_POINTS, **style)


def only_predictor(model: LinearModel) -> str | None:
    """The one numeric column that the model's predictors come from, if there is just one."""
    columns = {column for variable in model.layout.formula.variables.values() for column in variable.columns}
    return columns.pop() if len(columns) == 1 and not model.layout.factors else None


def _horizontal(model: LinearModel) -> tuple[np.ndarray, str]:
    if column := only_predictor(model):
        return model.layout.rows[column].to_numpy(dtype=float), column
    return model.fitted.to_numpy(), f"fitted {model.outcome}"


def plot_fit(model: LinearModel) -> Plot:
    x, label = _horizontal(model)
    plot, axes = new_plot(
        f"{name(model.outcome)} against {name(label)}, with the fit. *R*² = {proportion(model.r2)}."
    )
    scatter(axes, x, model.y)
    order = np.argsort(x)
    axes.plot(x[order], model.fitted.to_numpy()[order], color=colours.MODEL)
    axes.set(xlabel=wrapped(label, 60), ylabel=wrapped(model.outcome))
    return plot


def plot_squares(model: LinearModel) -> Plot:
    """The three kinds of distance whose squares make the total, model and residual sums of squares."""
    if not model.layout.formula.intercept:
        raise LabkitError(
            "The sums of squares add up around the mean only with an intercept. Remove the 0 or -1."
        )
    (x, label), y, fitted = _horizontal(model), model.layout.y, model.fitted.to_numpy()
    mean, order = np.full(model.n, y.mean()), np.argsort(x)
    shown = np.linspace(0, model.n - 1, min(model.n, MOST_SEGMENTS)).astype(int)
    panels = (
        ("Total", "score to mean", y, mean, colours.DATA, model.tss),
        ("Model", "fit to mean", fitted, mean, colours.MODEL, model.r2 * model.tss),
        ("Residual", "score to fit", y, fitted, colours.RESIDUAL, model.rss),
    )
    total, explained, residual = (sum_of_squares(panel[-1]) for panel in panels)
    plot, all_axes = new_plot(
        "The dashed line is the mean and the solid line the fit. Squaring the upright distances and adding them "
        f"gives each sum of squares (SS): {total} in total, {explained} for the model and {residual} residual."
        + f" Only {MOST_SEGMENTS} of the rows are drawn."
        * (model.n > MOST_SEGMENTS),
        panels=3,
        sharey=True,
    )
    for axes, (title, span, start, end, colour, squares) in zip(all_axes, panels, strict=True):
        axes.vlines(x[shown], start[shown], end[shown], color=colour, linewidth=2.2 if model.n < 40 else 0.7)
        if title != "Residual":
            axes.plot(x[order], mean, color=colours.NULL, linestyle="--", linewidth=1.3)
        if title != "Total":
            axes.plot(x[order], fitted[order], color=colours.MODEL, linewidth=1.6)
        scatter(axes, x[shown], y[shown], colours.FAINT if title == "Model" else colours.NULL)
        axes.set(title=f"{title}: {span}\nSS = {sum_of_squares(squares)}", xlabel=wrapped(label))
    all_axes[0].set_ylabel(wrapped(model.outcome))
    return plot
