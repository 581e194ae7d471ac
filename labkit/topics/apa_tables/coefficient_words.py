"""A table of coefficients in APA style, which keeps its form when it is copied into Word."""

import re
from collections.abc import Mapping
from typing import Any

import pandas as pd

from labkit.models.caveats import centre_notes, handmade_note, lower_terms_note
from labkit.models.linear import LinearModel
from labkit.models.logistic import LogisticModel
from labkit.models.model import Model, require_models
from labkit.page.apa_layout import ApaTable, Row
from labkit.page.errors import LabkitError, did_you_mean, listing
from labkit.page.wording import as_text, chi2_equals, f_equals, literal, number, p_value, proportion
from labkit.topics.coefficients.coefficient_words import coefficients_of, is_intercept
from labkit.topics.coefficients.model_report_words import in_units
from labkit.topics.coefficients.odds_words import ratios
from labkit.topics.coefficients.standardised import standardised_slopes
from labkit.topics.coefficients.standardised_words import B_STAR
from labkit.topics.comparing.f_test import f_test, require_noise
from labkit.topics.comparing.f_test_words import baseline
from labkit.topics.comparing.lr_test import LRTest, lr_test

MOST_MODELS = 6
NOT_GIVEN = "—"


def apa_table(
    *models: Any, labels: Mapping[str, str] | None = None, title: str | None = None, number: int = 1
) -> ApaTable:
    """A table of coefficients in APA style. Select it in the notebook, copy it, and paste it into Word.

    ``print(table)`` gives the same with tabs between the cells, for a spreadsheet.

    Parameters
    ----------
    models
        One model, or several of one kind to set side by side. An `lr_test` stands for the models that it compares.
    labels
        Names for readers, by coefficient: ``{"N": "Neuroticism", "sex[male]": "Male"}``.
    title, number
        What goes above the table.
    """
    test = models[0] if len(models) == 1 and isinstance(models[0], LRTest) else None
    models = tuple(filter(None, (test.reduced, test.full))) if test else models
    require_models("apa_table", models)
    if not 1 <= len(models) <= MOST_MODELS or len(set(map(type, models))) > 1:
        raise LabkitError(
            f"lk.apa_table takes from 1 to {MOST_MODELS} linear models, or as many logistic ones: lk.apa_table(model)."
        )
    for model in models:
        require_noise(model)
    names = _row_names(models, labels)
    outcomes = listing(dict.fromkeys(map(_predicted, models)))
    is_logistic = isinstance(models[0], LogisticModel)
    heading = (
        f"{'Logistic ' * is_logistic}Regression Coefficients for Predicting {outcomes}"
        if title is None
        else title
    )
    alone = _one_logistic if is_logistic else _one_model
    spanners, head, body, note = alone(models[0], names) if len(models) == 1 else _side_by_side(models, names)
    if test and test.reduced:
        note += f" Model 2 against Model 1: {chi2_equals(test.chi2, test.df, test.p)}."
    return ApaTable(_users(f"Table {number}"), _users(heading), spanners, head, body, note)


def _predicted(model: Model) -> str:
    return as_text(model.event_words()) if isinstance(model, LogisticModel) else model.outcome


def _users(text: object) -> str:
    """A user's words as one cell, which no spreadsheet will take for a formula."""
    words = " ".join(as_text(literal(text)).split())
    return literal("'" * bool(re.match(r'[=+\-@"＝＋－＠]', words)) + words)


def _row_names(models: tuple[Model, ...], labels: Mapping[str, str] | None) -> dict[str, str]:
    names = {each: each for model in models for each in model.design_info.names}
    if labels is not None and not isinstance(labels, Mapping):
        raise LabkitError(f"labels= must name each coefficient: labels={{{list(names)[-1]!r}: 'My label'}}.")
    for key in labels or {}:
        if key not in names:
            raise LabkitError(
                f"labels= names {key!r}, which is not a coefficient.{did_you_mean(key, names)} "
                f"The coefficients are {listing(map(repr, names), most=30)}."
            )
    return {key: _users(label) for key, label in (names | dict(labels or {})).items()}


def _cells(row: pd.Series) -> Row:
    """b, SE, the interval, t and p."""
    if pd.isna(row["se"]):
        return (NOT_GIVEN,) * 5
    return *in_units(row), number(row["statistic"]), p_value(row["p"])


def _logistic_cells(model: LogisticModel) -> dict[str, Row]:
    """b, SE, z, p, the odds ratio and its interval."""
    cells: dict[str, Row] = {}
    for each, row in coefficients_of(model).iterrows():
        b, se, _, z, p = _cells(row)
        odds = (NOT_GIVEN,) * 2 if b == NOT_GIVEN else ratios(model.odds_ratios.loc[each])
        cells[each] = (b, se, z, p, *(("", "") if is_intercept(model, each) else odds))
    return cells


def _logistic_key(models: tuple[Model, ...]) -> str:
    has_products = any(len(term) > 1 for model in models for term in model.design_info.formula.terms)
    return (
        f"*b* is in log-odds. *OR* = odds ratio{' (for an interaction, a ratio of odds ratios)' * has_products}; "
        "CI = profile-likelihood confidence interval for *OR*; *p* is from the Wald test"
        + (", except as noted." if any(getattr(model, "overruled", None) for model in models) else ".")
    )


def _one_logistic(model: LogisticModel, names: dict[str, str]) -> tuple[Row, Row, tuple[Row, ...], str]:
    body = tuple((names[each], *cells) for each, cells in _logistic_cells(model).items())
    note = " ".join(["*Note.*", _fit(model), _logistic_key((model,)), *_model_notes(model)])
    return (), ("Predictor", "*b*", "*SE*", "*z*", "*p*", "*OR*", "95% CI"), body, note


def _brief_cells(model: Model) -> dict[str, Row]:
    if isinstance(model, LogisticModel):
        return {
            each: (b, ratio, ends, p) for each, (b, _, _, p, ratio, ends) in _logistic_cells(model).items()
        }
    return {each: _cells(row)[::2] for each, row in coefficients_of(model).iterrows()}


def _fit(model: Model) -> str:
    if isinstance(model, LogisticModel):
        fit = f"*N* = {model.n:,} ({model.events:,} with the event). Deviance = {number(model.deviance)}"
        if not model.df_model:
            return f"{fit}."
        overall = lr_test(model)
        return f"{fit}; against {baseline(model)}, {chi2_equals(overall.chi2, overall.df, overall.p)}."
    if not (isinstance(model, LinearModel) and model.df_model):
        return f"*N* = {model.n:,}."
    test = f_test(model)
    if not test.has_r2:
        return f"*N* = {model.n:,}. Against {baseline(model)}, {f_equals(test.f, test.df_num, test.df_den, test.p)}."
    return (
        f"*N* = {model.n:,}. *R*² = {proportion(model.r2)}, adjusted *R*² = {proportion(model.adj_r2)}, "
        f"{f_equals(test.f, test.df_num, test.df_den, test.p)}."
    )


def _model_notes(model: Model) -> list[str]:
    design = model.design_info
    notes = [*model.coding_notes(), *model.not_estimable_notes(), *centre_notes(design)]
    notes += [
        *(lower_terms_note(design, term) for term in design.lacking),
        *map(handmade_note, design.handmade),
    ]
    if isinstance(model, LogisticModel):
        notes += model.overruled_notes()
    if not design.formula.intercept:
        notes.append("The model has no intercept.")
    return [_users(as_text(note)) for note in notes + model.reservations()[:1]]


def _one_model(model: LinearModel, names: dict[str, str]) -> tuple[Row, Row, tuple[Row, ...], str]:
    standardised, body = standardised_slopes(model), []
    for place, (each, row) in enumerate(coefficients_of(model).iterrows()):
        blank = "" if place < model.design_info.formula.intercept else NOT_GIVEN
        body.append(
            (names[each], *_cells(row), number(standardised[each]) if each in standardised else blank)
        )
    head: Row = ("Predictor", "*b*", "*SE*", "95% CI", "*t*", "*p*", B_STAR)
    notes = [_fit(model), "CI = confidence interval for *b*."]
    if standardised.empty:
        head, body = head[:-1], [row[:-1] for row in body]
    else:
        groups = " (for groups, the difference in standard deviations of the outcome)"
        notes.append(f"{B_STAR} = standardised coefficient{groups * bool(model.design_info.factors)}.")
        if len(standardised) < model.df_model:
            notes.append("It is not given where standardising would change what the coefficient compares.")
    return (), head, tuple(body), " ".join(["*Note.*", *notes, *_model_notes(model)])


def _side_by_side(models: tuple[Model, ...], names: dict[str, str]) -> tuple[Row, Row, tuple[Row, ...], str]:
    spanners = tuple(f"Model {place}" for place in range(1, len(models) + 1))
    columns, is_logistic = list(map(_brief_cells, models)), isinstance(models[0], LogisticModel)
    head = ("*b*", *["*OR*"] * is_logistic, "95% CI", "*p*")
    key = _logistic_key(models) if is_logistic else "CI = confidence interval for *b*."
    body = tuple(
        (label, *(cell for column in columns for cell in column.get(each, ("",) * len(head))))
        for each, label in names.items()
    )
    notes, its_own = [f"*Note.* {key}"], [_model_notes(model) for model in models]
    shared = [note for note in its_own[0] if all(note in each for each in its_own)]
    outcomes_differ = len(set(map(_predicted, models))) > 1
    for spanner, model, own in zip(spanners, models, its_own, strict=True):
        notes.append(f"{spanner}{f' ({_users(_predicted(model))})' * outcomes_differ}: {_fit(model)}")
        notes.extend(note for note in own if note not in shared)
    if not all(model.design_info.labels.equals(models[0].design_info.labels) for model in models):
        notes.append("The models were not fitted to the same cases.")
    return spanners, ("Predictor", *head * len(models)), body, " ".join(notes + shared)
