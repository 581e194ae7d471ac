"""Explains a model of any family: its equation, or the part that the student asks for."""

from functools import singledispatch

import numpy as np

from labkit.models.linear import LinearModel
from labkit.models.meaning import parts_of
from labkit.models.model import Model
from labkit.page.errors import LabkitError, listing
from labkit.page.generics import explanation
from labkit.page.tables import Block, Math, Note, Page, Title
from labkit.page.wording import literal, name
from labkit.page.working import bracketed, estimate, signed, without_dust, worked
from labkit.topics.coefficients.coefficient_words import (
    coefficient_blocks,
    coefficients_of,
    is_intercept,
    reading,
    slope_blocks,
)
from labkit.topics.coefficients.one_coefficient import estimated_coefficient, has_interaction
from labkit.topics.coefficients.squares_words import explain_r2, explain_squares
from labkit.topics.means.means_words import explain_factor, factor_called

MOST_TERMS_WORKED = 5  # any more would run off the page
PARTS = {"squares": explain_squares, "r2": explain_r2}


@explanation.register
def explain_model(model: Model, coefficient: str | None = None, part: str | None = None) -> Page:
    names_a_part = (
        isinstance(coefficient, str) and coefficient in PARTS and coefficient not in model.design_info.names
    )
    if isinstance(model, LinearModel) and part is not None and not names_a_part:
        return _explain_part(model, coefficient, part)
    if names_a_part and model.family.is_least_squares:
        raise LabkitError(f'Write lk.explain(model, part="{coefficient}").')
    if names_a_part or part is not None:
        raise LabkitError(
            f"A {model.family.name} model is not fitted by least squares, so it has no sums of squares, no R² "
            "and no part=. For its deviance, write lk.explain(lk.lr_test(model)); for one coefficient, "
            f"lk.explain(model, {model.design_info.names[-1]!r})."
        )
    if coefficient is None:
        return explain_equation(model)
    if factor := factor_called(model.design_info, coefficient):
        return explain_factor(model, factor)
    return Page(*coefficient_blocks(model, estimated_coefficient(model, coefficient)))


def _explain_part(model: LinearModel, coefficient: str | None, part: object) -> Page:
    if coefficient is None and isinstance(part, str) and part in PARTS:
        return PARTS[part](model)
    if coefficient is not None and part == "slope":
        return Page(*slope_blocks(model, estimated_coefficient(model, coefficient)))
    raise LabkitError(
        f"For the whole model, part can be {listing(map(repr, PARTS), last='or')}, with no coefficient. "
        f"For one coefficient, write lk.explain(model, {model.design_info.names[-1]!r}, part='slope')."
    )


def equation(model: Model) -> str:
    """The right-hand side, with the estimates in it."""
    terms = [
        estimate(value) if is_intercept(model, each) else f"{estimate(value)} × {name(each)}"
        for each, value in coefficients_of(model)["estimate"].dropna().items()
    ]
    return " ".join([terms[0], *map(signed, terms[1:])])


def explain_equation(model: Model) -> Page:
    estimates = coefficients_of(model)["estimate"].dropna()
    notes = [*column_notes(model), *model.not_estimable_notes()]
    return Page(
        *equation_blocks(model),
        _why_best(model),
        *([Note(" ".join(notes))] if notes else []),
        Title("What each coefficient means"),
        *(f"**{name(each)}:** {reading(model, each, value)}" for each, value in estimates.items()),
        *(first_row(model) if len(estimates) <= MOST_TERMS_WORKED else []),
    )


@singledispatch
def equation_blocks(model: Model) -> list[Block]:
    scale = model.family.link_scale
    predicted = rf"\text{{{scale.noun}}}" if scale.noun else r"\hat{y}"
    return [
        Title("The fitted equation"),
        Math(f"{predicted} = {symbols(model)}"),
        f"predicted {scale.of(model.outcome_words())} = {equation(model)}",
    ]


def _why_best(model: Model) -> str:
    if model.family.is_least_squares:
        return (
            "Of all equations of this form, this one makes the sum of the squared residuals smallest in the "
            f"{model.n:,} rows used."
        )
    return (
        f"Of all equations of this form, this one makes the outcomes of the {model.n:,} rows used most probable: "
        "it has the maximum likelihood, and so the smallest deviance."
    )


def symbols(model: Model) -> str:
    count = model.solution.rank - model.design_info.formula.intercept
    slopes = [f"b_{{{j}}} x_{{{j}}}" for j in range(1, count + 1)]
    slopes = ["b_1 x"] if len(slopes) == 1 else slopes
    slopes = [slopes[0], r"\text{…}", slopes[-1]] if len(slopes) > 4 else slopes
    return " + ".join(["b_0", *slopes] if model.design_info.formula.intercept else slopes)


def column_notes(model: Model) -> list[str]:
    """How to put groups and interactions into the equation."""
    notes = []
    for label, factor in model.design_info.factors.items():
        parts = (part for each in model.design_info.names for part in parts_of(model.design_info, each))
        part = next(part for part in parts if part.label == label)
        codes = f"1 for {literal(part.level)}"
        if factor.coding == "sum" and not part.is_within:
            codes += f", −1 for {literal(factor.reference)}"
        notes.append(f"{name(f'{label}[{part.level}]')} is {codes} and 0 otherwise.")
    if has_interaction(model):
        notes.append("A colon multiplies two columns.")
    return notes


@singledispatch
def first_row(model: Model) -> list[Block]:
    """One prediction worked through, for the families whose arithmetic is written out."""
    return []


@first_row.register
def _first_residual(model: LinearModel) -> list[Block]:
    kept, intercept = model.solution.kept, int(model.design_info.formula.intercept)
    b, x = coefficients_of(model)["estimate"].to_numpy()[kept], model.design_info.matrix[0, kept]
    size = np.abs(model.design_info.y).max()
    if len(b) <= intercept:
        return []
    *shown, fit = worked(
        lambda *values: without_dust(np.dot(values[: len(b)], values[len(b) :]), size), [*b, *x]
    )
    terms = [rf"{b} \times {bracketed(x)}" for b, x in zip(shown[: len(b)], shown[len(b) :], strict=True)]
    total = shown[0] if intercept else terms[0]
    for term in terms[1:]:
        total += f" - {term[1:]}" if term.startswith("-") else f" + {term}"
    y, fitted, residual = worked(
        lambda y, fitted: without_dust(y - fitted, size), [model.design_info.y[0], without_dust(b @ x, size)]
    )
    return [
        Title("The first row, worked through"),
        Math(
            rf"\hat{{y}} &= {total} = {fit}",
            rf"\text{{residual}} &= y - \hat{{y}} = {y} - {bracketed(fitted)} = {residual}",
        ),
        "A residual is the observed score, *y*, minus the predicted one, *ŷ*. The working keeps extra decimals "
        "where rounding would change the answer.",
    ]
