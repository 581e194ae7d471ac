"""Draws a fit with its confidence and prediction bands."""

from collections.abc import Mapping
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from labkit.formula.columns import Groups, level_name
from labkit.formula.design import Design
from labkit.models.caveats import require_free_to_vary
from labkit.models.linear import LinearModel
from labkit.page import colours
from labkit.page.errors import LabkitError, did_you_mean, listing
from labkit.page.figure import Plot, new_plot, wrapped
from labkit.page.wording import literal, name, precise
from labkit.topics.fitted.choice_of_plots import model_plot
from labkit.topics.fitted.model_plots import along, scatter


@model_plot("bands")
def plot_bands(model: LinearModel, predictor: str | None = None, at: Mapping[str, Any] | None = None) -> Plot:
    """The fit along one predictor. The others are at their means or reference levels, or as `at` says."""
    column, held = held_values(model.design_info, predictor, at)
    grid, x = along(model, column, held), model.design_info.rows[column].to_numpy(dtype=float)
    mean, case = model.predict(grid, "confidence"), model.predict(grid, "prediction")
    # The raw scores also vary with the other predictors, so they would not belong inside these bands.
    y = model.predict(pd.DataFrame({column: x} | held))["fit"].to_numpy() + model.residuals.to_numpy()
    others = listing((f"{name(each)} = {_written(value)}" for each, value in held.items()), most=30)
    caption = f"Predicted {name(model.outcome)} against {name(column)}"
    if held:
        caption += f", with {others}"
    caption += (
        ". The shaded band is the 95% confidence interval for the mean of all such cases. The wider, dashed band "
        "is the 95% prediction interval for one new case."
    )
    if held:
        caption += " Each dot is the prediction at those values plus that case's own residual."
    plot, axes = new_plot(caption, size=(6.6, 3.7))
    scatter(axes, x, y, zorder=0.5)
    axes.plot(grid[column], mean["fit"], color=colours.MODEL, linewidth=1.6, label="fit")
    shading = {"color": colours.MODEL, "alpha": 0.28, "linewidth": 0}
    axes.fill_between(grid[column], mean["low"], mean["high"], label="95% confidence band", **shading)
    dashes = {"color": colours.OTHER, "linestyle": "--", "linewidth": 1.4}
    axes.plot(grid[column], case["low"], label="95% prediction band", **dashes)
    axes.plot(grid[column], case["high"], **dashes)
    axes.set(
        xlabel=wrapped(column, 60), ylabel=wrapped(f"{model.outcome}, adjusted" if held else model.outcome)
    )
    plot.legend(loc="outside upper center", ncols=3)
    return plot


def held_values(design: Design, predictor: Any, at: Any) -> tuple[str, dict[str, Any]]:
    """The numeric column to run along, and one value for each of the model's other columns."""
    variables = design.formula.variables
    columns = list(dict.fromkeys(column for each in variables.values() for column in each.columns))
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
