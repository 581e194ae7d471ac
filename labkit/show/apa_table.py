"""A table of coefficients in APA style, which keeps its form when it is copied into Word."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

import pandas as pd

from labkit.errors import LabkitError, did_you_mean, listing
from labkit.inference.f_test import f_test, require_noise
from labkit.inference.standardised import B_STAR
from labkit.models.linear import LinearModel
from labkit.models.model import require_models
from labkit.show.coefficient import coefficients_of
from labkit.show.model_report import in_units, standardised_slopes
from labkit.tables import Shown
from labkit.wording import as_html, as_text, f_equals, literal, number, p_value, proportion

MOST_MODELS = 6
NOT_GIVEN = "—"

# Word reads only the styles written on each element, and JupyterLab's own must be overridden.
_FONT = "font-family:'Times New Roman',Times,serif;font-size:12pt;color:#000;background:#fff"
_RULE = "1px solid #000"

Row = tuple[str, ...]


@dataclass(frozen=True, repr=False)
class ApaTable(Shown):
    """Every cell is in the markup of `labkit.wording`. `spanners` head equal groups of columns."""

    number: str
    title: str
    spanners: Row
    head: Row
    body: tuple[Row, ...]
    note: str

    @property
    def _span(self) -> int:
        return (len(self.head) - 1) // max(len(self.spanners), 1)

    def __repr__(self) -> str:
        above = [("", *(cell for each in self.spanners for cell in [each] + [""] * (self._span - 1)))]
        rows = [
            (self.number,),
            (self.title,),
            *above * bool(self.spanners),
            self.head,
            *self.body,
            (self.note,),
        ]
        return "\n".join("\t".join(map(as_text, row)) for row in rows)

    def _repr_html_(self) -> str:
        rows = [_row("th", self.head, top=not self.spanners, bottom=True)]
        if self.spanners:
            cells = [_cell("th", each, "center", True, True, self._span) for each in self.spanners]
            rows.insert(0, f"<tr>{_cell('th', '', 'left', True, False)}{''.join(cells)}</tr>")
        body = [_row("td", row, bottom=place == len(self.body)) for place, row in enumerate(self.body, 1)]
        paragraph = f'<p style="{_FONT};margin:6pt 0;text-align:left">'
        return (
            '<div class="labkit" style="background:#fff;padding:6pt 10pt;max-width:62em">'
            f"{paragraph}<b>{as_html(self.number)}</b></p>{paragraph}<i>{as_html(self.title)}</i></p>\n"
            f'<table style="{_FONT};border-collapse:collapse;border:none;margin:0;table-layout:auto">'
            f"<thead>{''.join(rows)}</thead><tbody>\n" + "\n".join(body) + "</tbody></table>\n"
            f"{paragraph}{as_html(self.note)}</p></div>"
        )


def _row(tag: str, cells: Row, top: bool = False, bottom: bool = False) -> str:
    aligns = ["left"] + ["center" if tag == "th" else "right"] * (len(cells) - 1)
    inner = (_cell(tag, cell, align, top, bottom) for cell, align in zip(cells, aligns, strict=True))
    return f"<tr>{''.join(inner)}</tr>"


def _cell(tag: str, text: str, align: str, top: bool, bottom: bool, span: int = 1) -> str:
    style = (
        f"{_FONT};font-weight:normal;padding:3pt 7pt;text-align:{align};border:none"
        + f";border-top:{_RULE}" * top
        + f";border-bottom:{_RULE}" * bottom
        + ";white-space:nowrap" * (align != "left")
    )
    return f'<{tag} colspan="{span}" style="{style}">{as_html(text)}</{tag}>'


def apa_table(
    *models: LinearModel, labels: Mapping[str, str] | None = None, title: str | None = None, number: int = 1
) -> ApaTable:
    """A table of coefficients in APA style. Select it in the notebook, copy it, and paste it into Word.

    ``print(table)`` gives the same with tabs between the cells, for a spreadsheet.

    Parameters
    ----------
    models
        One linear model, or several to set side by side.
    labels
        Names for readers, by coefficient: ``{"N": "Neuroticism", "sex[male]": "Male"}``.
    title, number
        What goes above the table.
    """
    require_models("apa_table", models)
    if not 1 <= len(models) <= MOST_MODELS or not all(isinstance(each, LinearModel) for each in models):
        raise LabkitError(f"lk.apa_table takes from 1 to {MOST_MODELS} linear models: lk.apa_table(model).")
    for model in models:
        require_noise(model)
    names = _row_names(models, labels)
    outcomes = listing(dict.fromkeys(model.outcome for model in models))
    heading = f"Regression Coefficients for Predicting {outcomes}" if title is None else title
    layout = _one_model(models[0], names) if len(models) == 1 else _side_by_side(models, names)
    return ApaTable(_users(f"Table {number}"), _users(heading), *layout)


def _users(text: object) -> str:
    """A user's words as one cell, which no spreadsheet will take for a formula."""
    words = " ".join(as_text(literal(text)).split())
    return literal("'" * bool(re.match(r'[=+\-@"＝＋－＠]', words)) + words)


def _row_names(models: tuple[LinearModel, ...], labels: Mapping[str, str] | None) -> dict[str, str]:
    names = {each: each for model in models for each in model.layout.names}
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
    if pd.isna(row["estimate"]):
        return (NOT_GIVEN,) * 5
    return *in_units(row), number(row["statistic"]), p_value(row["p"])


def _fit(model: LinearModel) -> str:
    if not model.df_model:
        return f"*N* = {model.n:,}."
    test = f_test(model)
    return (
        f"*N* = {model.n:,}. *R*² = {proportion(model.r2)}, adjusted *R*² = {proportion(model.adj_r2)}, "
        f"{f_equals(test.f, test.df_num, test.df_den, test.p)}."
    )


def _model_notes(model: LinearModel) -> list[str]:
    notes = [*model.coding_notes(), *model.not_estimable_notes()]
    if not model.layout.formula.intercept:
        notes.append("With no intercept, the model's fit is measured against predicting zero.")
    return [_users(as_text(note)) for note in notes]


def _one_model(model: LinearModel, names: dict[str, str]) -> tuple[Row, Row, tuple[Row, ...], str]:
    standardised, body = standardised_slopes(model), []
    for place, (each, row) in enumerate(coefficients_of(model).iterrows()):
        blank = "" if place < model.layout.formula.intercept else NOT_GIVEN
        body.append(
            (names[each], *_cells(row), number(standardised[each]) if each in standardised else blank)
        )
    head: Row = ("Predictor", "*b*", "*SE*", "95% CI", "*t*", "*p*", B_STAR)
    notes = [_fit(model), "CI = confidence interval for *b*."]
    if standardised.empty:
        head, body = head[:-1], [row[:-1] for row in body]
    else:
        groups = " (for groups, the difference in standard deviations of the outcome)"
        notes.append(f"{B_STAR} = standardised coefficient{groups * bool(model.layout.factors)}.")
        if len(standardised) < model.df_model:
            notes.append("It is not given where standardising would change what the coefficient compares.")
    return (), head, tuple(body), " ".join(["*Note.*", *notes, *_model_notes(model)])


def _side_by_side(
    models: tuple[LinearModel, ...], names: dict[str, str]
) -> tuple[Row, Row, tuple[Row, ...], str]:
    spanners = tuple(f"Model {place}" for place in range(1, len(models) + 1))
    columns = [
        {each: _cells(row)[::2] for each, row in coefficients_of(model).iterrows()} for model in models
    ]
    body = tuple(
        (label, *(cell for column in columns for cell in column.get(each, ("",) * 3)))
        for each, label in names.items()
    )
    notes, its_own = ["*Note.* CI = confidence interval for *b*."], [_model_notes(model) for model in models]
    shared = [note for note in its_own[0] if all(note in each for each in its_own)]
    outcomes_differ = len({model.outcome for model in models}) > 1
    for spanner, model, own in zip(spanners, models, its_own, strict=True):
        notes.append(f"{spanner}{f' ({_users(model.outcome)})' * outcomes_differ}: {_fit(model)}")
        notes.extend(note for note in own if note not in shared)
    if not all(model.layout.labels.equals(models[0].layout.labels) for model in models):
        notes.append("The models were not fitted to the same cases.")
    return spanners, ("Predictor", *("*b*", "95% CI", "*p*") * len(models)), body, " ".join(notes + shared)
