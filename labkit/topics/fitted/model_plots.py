"""Pictures of a linear model."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from labkit.models.linear import LinearModel
from labkit.page import colours
from labkit.page.errors import LabkitError
from labkit.page.figure import Plot, new_plot, wrapped
from labkit.page.wording import name, sum_of_squares
from labkit.topics.coefficients.squares_words import require_intercept
from labkit.topics.fitted.choice_of_plots import model_plot

MOST_POINTS = 20_000
MOST_SEGMENTS = 300
CURVE_POINTS = 200


def scatter(axes: Axes, x: Any, y: Any, colour: str = colours.DATA, **style: Any) -> None:
    """The data, with smaller and fainter dots the more there are."""
    crowd = np.clip(np.log10(max(len(x), 1)) - 1.5, 0, 2.5)
    style = {"marker": "o", "markersize": 5.5 - 1.3 * crowd, "alpha": 0.85 - 0.3 * crowd} | style
    axes.plot(x, y, linestyle="", color=colour, markeredgewidth=0, rasterized=len(x) > MOST_POINTS, **style)


def only_predictor(model: LinearModel) -> str | None:
    """The one numeric column that the model's predictors come from, if there is just one."""
    columns = {
        column for variable in model.design_info.formula.variables.values() for column in variable.columns
    }
    return columns.pop() if len(columns) == 1 and not model.design_info.factors else None


def _horizontal(model: LinearModel) -> tuple[np.ndarray, str]:
    if column := only_predictor(model):
        return model.design_info.rows[column].to_numpy(dtype=float), column
    return model.fitted.to_numpy(), f"fitted {model.outcome}"


def along(model: LinearModel, column: str, held: dict[str, Any]) -> pd.DataFrame:
    """New rows that run across one predictor's range, with the other predictors at their `held` values."""
    x = model.design_info.rows[column].to_numpy(dtype=float)
    # Quantiles add detail where the data crowd, which is where a logarithm bends.
    steps = np.linspace(0, 1, CURVE_POINTS)
    grid = pd.DataFrame(
        {column: np.union1d(np.linspace(x.min(), x.max(), CURVE_POINTS), np.quantile(x, steps))} | held
    )
    try:
        model.design_info.encode(grid)
    except LabkitError:  # such as 1 / x, which has no value between the negative and the positive scores
        return pd.DataFrame({column: np.unique(x)} | held)
    return grid


def _line(model: LinearModel) -> tuple[np.ndarray, np.ndarray]:
    if column := only_predictor(model):
        grid = along(model, column, {})
        return grid[column].to_numpy(), model.design_info.encode(grid) @ np.nan_to_num(
            model.solution.estimates
        )
    ends = np.array([model.fitted.min(), model.fitted.max()])
    return ends, ends


def _some_rows(model: LinearModel) -> tuple[np.ndarray, str]:
    """As many rows as can be told apart, and a sentence if that is not all of them."""
    shown = np.linspace(0, model.n - 1, min(model.n, MOST_SEGMENTS)).astype(int)
    return shown, f" Only {MOST_SEGMENTS} of the rows are drawn." if model.n > MOST_SEGMENTS else ""


def _fit_in_words(model: LinearModel) -> str:
    outcome = name(model.outcome)
    if not (column := only_predictor(model)):
        return f"Observed against fitted {outcome}. A case on the line is predicted exactly."
    x, y = _line(model)
    rises = np.diff(y)
    course = "rises" if (rises >= 0).all() else "falls" if (rises <= 0).all() else "rises and falls"
    is_straight = np.abs(np.interp(x, x[[0, -1]], y[[0, -1]]) - y).max() <= 1e-6 * np.ptp(y)
    if np.ptp(y) <= 1e-9 * np.ptp(model.design_info.y):
        course, is_straight = "is flat", True
    shape = "line" if is_straight else "curve"
    return f"{outcome} against {name(column)}, with the least-squares {shape}, which {course}."


def plot_fit(model: LinearModel) -> Plot:
    """The data and the fit. With several predictors, the fitted values stand in for them."""
    x, label = _horizontal(model)
    plot, axes = new_plot(f"{_fit_in_words(model)} The dots are the {model.n:,} rows used.")
    scatter(axes, x, model.y)
    axes.plot(*_line(model), color=colours.MODEL)
    axes.set(xlabel=wrapped(label, 60), ylabel=wrapped(model.outcome))
    return plot


@model_plot("residuals")
def plot_residuals(model: LinearModel) -> Plot:
    """The fit, with each case's distance from it."""
    (x, label), y, fitted = _horizontal(model), model.design_info.y, model.fitted.to_numpy()
    shown, only_some = _some_rows(model)
    plot, axes = new_plot(
        f"{_fit_in_words(model)} Each upright stroke is a residual, observed minus predicted: positive above "
        f"the fit and negative below it.{only_some}"
    )
    axes.vlines(
        x[shown], fitted[shown], y[shown], color=colours.RESIDUAL, linewidth=2 if model.n < 40 else 0.9
    )
    scatter(axes, x[shown], y[shown], colours.NULL)
    axes.plot(*_line(model), color=colours.MODEL)
    axes.set(xlabel=wrapped(label, 60), ylabel=wrapped(model.outcome))
    return plot


@model_plot("squares")
def plot_squares(model: LinearModel) -> Plot:
    """The three kinds of distance whose squares make the total, model and residual sums of squares."""
    require_intercept(model)
    (x, label), y, fitted = _horizontal(model), model.design_info.y, model.fitted.to_numpy()
    mean, order = np.full(model.n, y.mean()), np.argsort(x)
    shown, only_some = _some_rows(model)
    panels = (
        ("Total", "score to mean", y, mean, colours.DATA, model.tss),
        ("Model", "fit to mean", fitted, mean, colours.MODEL, model.r2 * model.tss),
        ("Residual", "score to fit", y, fitted, colours.RESIDUAL, model.rss),
    )
    total, explained, residual = (sum_of_squares(panel[-1]) for panel in panels)
    plot, all_axes = new_plot(
        "The dashed line is the mean and the solid line the fit. Squaring the upright distances and adding them "
        f"gives each sum of squares (SS): {total} in total, {explained} for the model and {residual} residual."
        + only_some,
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
