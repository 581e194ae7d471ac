"""Pictures of a linear model's fit: alone, or with its residuals, its sums of squares or its bands."""

from collections.abc import Mapping
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from labkit.formula.caveats import require_free_to_vary
from labkit.formula.columns import Groups, level_name
from labkit.formula.design import Design
from labkit.models.linear import LinearModel
from labkit.page import colours
from labkit.page.errors import LabkitError, did_you_mean, listing
from labkit.page.figure import Plot, new_plot, wrapped
from labkit.page.wording import literal, precise, sum_of_squares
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
    columns = set(model.design_info.formula.predictor_columns)
    return columns.pop() if len(columns) == 1 and not model.design_info.factors else None


def _horizontal(model: LinearModel) -> tuple[np.ndarray, str]:
    if column := only_predictor(model):
        return model.design_info.rows[column].to_numpy(dtype=float), model.labels.heading(column)
    return model.fitted.to_numpy(), f"Fitted {model.labels(model.outcome)}"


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
        heights = model.design_info.encode(grid) @ np.nan_to_num(model.solution.estimates)
        return grid[column].to_numpy(), heights
    ends = np.array([model.fitted.min(), model.fitted.max()])
    return ends, ends


def _some_rows(model: LinearModel) -> tuple[np.ndarray, str]:
    """As many rows as can be told apart, and a sentence if that is not all of them."""
    shown = np.linspace(0, model.n - 1, min(model.n, MOST_SEGMENTS)).astype(int)
    return shown, f" Only {MOST_SEGMENTS} of the rows are drawn." if model.n > MOST_SEGMENTS else ""


def _fit_in_words(model: LinearModel) -> str:
    outcome = model.labels.quote(model.outcome)
    if not (column := only_predictor(model)):
        return f"Observed against fitted {outcome}. A case on the line is predicted exactly."
    x, y = _line(model)
    rises = np.diff(y)
    course = "rises" if (rises >= 0).all() else "falls" if (rises <= 0).all() else "rises and falls"
    is_straight = np.abs(np.interp(x, x[[0, -1]], y[[0, -1]]) - y).max() <= 1e-6 * np.ptp(y)
    if np.ptp(y) <= 1e-9 * np.ptp(model.design_info.y):
        course, is_straight = "is flat", True
    shape = "line" if is_straight else "curve"
    pair = f"{model.labels.opening(model.outcome)} against {model.labels.quote(column)}"
    return f"{pair}, with the least-squares {shape}, which {course}."


def _plain_fit(model: LinearModel) -> str:
    labels, size = model.labels, f"(*N* = {model.n:,})"
    if column := only_predictor(model):
        return f"{labels.opening(model.outcome)} against {labels.quote(column)}, with the least-squares fit {size}."
    return f"Observed against fitted {labels.quote(model.outcome)} {size}."


@model_plot("observed")
def plot_fit(model: LinearModel) -> Plot:
    """The data and the fit. With several predictors, the fitted values stand in for them."""
    x, label = _horizontal(model)
    plot, axes = new_plot(f"{_fit_in_words(model)} The dots are the {model.n:,} rows used.")
    plot.plain_caption = _plain_fit(model)
    scatter(axes, x, model.y)
    axes.plot(*_line(model), color=colours.MODEL)
    axes.set(xlabel=wrapped(label, 60), ylabel=wrapped(model.labels.heading(model.outcome)))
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
    plot.plain_caption = f"{_plain_fit(model)} Upright strokes are residuals.{only_some}"
    axes.vlines(
        x[shown], fitted[shown], y[shown], color=colours.RESIDUAL, linewidth=2 if model.n < 40 else 0.9
    )
    scatter(axes, x[shown], y[shown], colours.NULL)
    axes.plot(*_line(model), color=colours.MODEL)
    axes.set(xlabel=wrapped(label, 60), ylabel=wrapped(model.labels.heading(model.outcome)))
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
    plot.plain_caption = (
        f"The total, model and residual sums of squares (SS) for {model.labels.quote(model.outcome)}. The dashed "
        f"line is the mean and the solid line the fit.{only_some}"
    )
    for axes, (title, span, start, end, colour, squares) in zip(all_axes, panels, strict=True):
        axes.vlines(x[shown], start[shown], end[shown], color=colour, linewidth=2.2 if model.n < 40 else 0.7)
        if title != "Residual":
            axes.plot(x[order], mean, color=colours.NULL, linestyle="--", linewidth=1.3)
        if title != "Total":
            axes.plot(x[order], fitted[order], color=colours.MODEL, linewidth=1.6)
        scatter(axes, x[shown], y[shown], colours.FAINT if title == "Model" else colours.NULL)
        axes.set(title=f"{title}: {span}\nSS = {sum_of_squares(squares)}", xlabel=wrapped(label))
    all_axes[0].set_ylabel(wrapped(model.labels.heading(model.outcome)))
    return plot


@model_plot("bands")
def plot_bands(model: LinearModel, predictor: str | None = None, at: Mapping[str, Any] | None = None) -> Plot:
    """The fit along one predictor. The others are at their means or reference levels, or as `at` says."""
    column, held = held_values(model.design_info, predictor, at)
    grid, x = along(model, column, held), model.design_info.rows[column].to_numpy(dtype=float)
    mean, case = model.predict(grid, "confidence"), model.predict(grid, "prediction")
    # The raw scores also vary with the other predictors, so they would not belong inside these bands.
    y = model.predict(pd.DataFrame({column: x} | held))["fit"].to_numpy() + model.residuals.to_numpy()
    others = listing(
        (f"{model.labels.quote(each)} = {_written(value)}" for each, value in held.items()), most=30
    )
    caption = f"Predicted {model.labels.quote(model.outcome)} against {model.labels.quote(column)}"
    if held:
        caption += f", with {others}"
    plain = f"{caption}. The bands are 95% confidence (shaded) and prediction (dashed) intervals."
    caption += (
        ". The shaded band is the 95% confidence interval for the mean of all such cases. The wider, dashed band "
        "is the 95% prediction interval for one new case."
    )
    if held:
        caption += " Each dot is the prediction at those values plus that case's own residual."
        plain += " Dots are partial residuals."
    plot, axes = new_plot(caption, size=(6.6, 3.7))
    plot.plain_caption, outcome = plain, model.labels.heading(model.outcome)
    scatter(axes, x, y, zorder=0.5)
    axes.plot(grid[column], mean["fit"], color=colours.MODEL, linewidth=1.6, label="fit")
    shading = {"color": colours.MODEL, "alpha": 0.28, "linewidth": 0}
    axes.fill_between(grid[column], mean["low"], mean["high"], label="95% confidence band", **shading)
    dashes = {"color": colours.OTHER, "linestyle": "--", "linewidth": 1.4}
    axes.plot(grid[column], case["low"], label="95% prediction band", **dashes)
    axes.plot(grid[column], case["high"], **dashes)
    axes.set(
        xlabel=wrapped(model.labels.heading(column), 60),
        ylabel=wrapped(f"{outcome}, adjusted" if held else outcome),
    )
    plot.legend(loc="outside upper center", ncols=3)
    return plot


def held_values(design: Design, predictor: Any, at: Any) -> tuple[str, dict[str, Any]]:
    """The numeric column to run along, and one value for each of the model's other columns."""
    variables = design.formula.variables
    columns = design.formula.predictor_columns
    levels = _reference_levels(design)
    numeric = [each for each in columns if each not in levels and design.data[each].dtype.kind in "fiu"]
    if not numeric:
        raise LabkitError("Bands run along a numeric predictor, and this model has none. Try 'coefficients'.")
    if predictor is None and len(numeric) == 1:
        predictor = numeric[0]
    if isinstance(predictor, str) and predictor in variables and len(variables[predictor].columns) == 1:
        predictor = variables[predictor].columns[0]  # log(x) stands for x
    if not isinstance(predictor, str) or predictor not in numeric:
        raise LabkitError(
            f"Name the numeric predictor to draw along, as in lk.plot(model, 'bands', {numeric[0]!r}). "
            f"This model has {listing(map(repr, numeric), most=30)}."
        )
    rows, held = design.rows, {}
    for column in columns:
        if column in numeric:  # rounded, so that the caption states exactly what is drawn
            held[column] = float(precise(rows[column].mean(), 2, 4))
        else:
            held[column] = levels.get(column, rows[column].iloc[0])
    del held[predictor]
    if at is not None and not (isinstance(at, Mapping) and all(map(pd.api.types.is_scalar, at.values()))):
        raise LabkitError("at= gives one value for each predictor that it names, as in at={'age': 30}.")
    for column, value in (at or {}).items():
        if column not in held or pd.isna(value):
            raise LabkitError(
                f"at= can give a value to {listing(held, last='or') or 'no predictor here'}, but it has "
                f"{column!r}: {value!r}.{did_you_mean(column, set(held) - {column})}"
            )
    require_free_to_vary(design, [predictor, *(at or {})])
    return predictor, held | dict(at or {})


def _reference_levels(design: Design) -> dict[str, Any]:
    """For each column that holds a factor, its own value for the reference level."""
    levels = {}
    for label, factor in design.factors.items():
        variable, groups = design.formula.variables[label], design.values[label]
        inner = variable.parts[0] if variable.kind == "call" else variable
        if inner.kind == "column" and isinstance(groups, Groups):
            row = np.argmax(groups.codes == groups.levels.index(factor.reference))
            levels[inner.value] = design.rows[inner.value].iloc[row]
    return levels


def _written(value: Any) -> str:
    return level_name(value) if isinstance(value, Real) else literal(value)
