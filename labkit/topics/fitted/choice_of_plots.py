"""The register of a model's pictures. Any file in show/ adds one with `@model_plot("name")`."""

from collections.abc import Callable
from typing import Any

from labkit.models.linear import LinearModel
from labkit.models.model import Model
from labkit.page.calls import require_arguments
from labkit.page.errors import LabkitError, did_you_mean, listing
from labkit.page.figure import Plot
from labkit.page.generics import picture

Drawing = Callable[..., Plot]
_KINDS: dict[tuple[type[Model], str], Drawing] = {}
_LINEAR_ONLY = (
    " That picture is for linear models: a logistic model has no sums of squares, and assumes neither normal "
    "residuals nor equal variances. To check its shape, use 'binned'."
)


def model_plot(kind: str, of: type[Model] = LinearModel) -> Callable[[Drawing], Drawing]:
    """Make ``lk.plot(model, kind, ...)`` call this function for models of the class `of`."""

    def register(draw: Drawing) -> Drawing:
        _KINDS[of, kind] = draw
        return draw

    return register


@picture.register
def plot_model(model: Model, kind: str = "fit", *details: Any, **options: Any) -> Plot:
    # A subclass's own drawing replaces the one that it would inherit.
    classes = reversed(type(model).__mro__)
    kinds = {each: draw for cls in classes for (of, each), draw in _KINDS.items() if of is cls}
    if not isinstance(kind, str) or kind not in kinds:
        given = repr(kind) if isinstance(kind, str) else f"a value of type {type(kind).__name__}"
        is_column = isinstance(kind, str) and kind in model.design_info.formula.columns[1:]
        advice = f" The kind comes first: lk.plot(model, 'bands', {kind!r})." if is_column else ""
        if isinstance(kind, str) and any(each == kind for _, each in _KINDS):
            advice = (
                " That picture is for logistic models." if isinstance(model, LinearModel) else _LINEAR_ONLY
            )
        raise LabkitError(
            f"{'A' if isinstance(model, LinearModel) else 'A logistic'} model can be drawn as "
            f"{listing(map(repr, sorted(kinds)), most=30, last='or')}, not {given}."
            f"{advice or did_you_mean(kind, kinds)}"
        )
    require_arguments(f"lk.plot(model, {kind!r})", kinds[kind], (model, *details), options, already_given=1)
    return kinds[kind](model, *details, **options)
