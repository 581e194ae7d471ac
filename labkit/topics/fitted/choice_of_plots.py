"""The register of a model's pictures. A topic adds one with `@model_plot("name")`."""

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
        raise LabkitError(
            f"A {model.family.name} model can be drawn as {listing(map(repr, sorted(kinds)), most=30, last='or')}, "
            f"not {given}.{_advice(model, kind, kinds) if isinstance(kind, str) else ''}"
        )
    require_arguments(f"lk.plot(model, {kind!r})", kinds[kind], (model, *details), options, already_given=1)
    return kinds[kind](model, *details, **options)


def _advice(model: Model, kind: str, kinds: dict[str, Drawing]) -> str:
    if (LinearModel, kind) in _KINDS:
        instead = " To check its shape, use 'binned'." if "binned" in kinds else ""
        return (
            f" That picture is for linear models: a {model.family.name} model has no sums of squares, and assumes "
            f"neither normal residuals nor equal variances.{instead}"
        )
    if any(each == kind for _, each in _KINDS):
        return " That picture is for logistic models."
    if kind in model.design_info.formula.columns[1:]:
        return f" The kind comes first: lk.plot(model, 'bands', {kind!r})."
    return did_you_mean(kind, kinds)
