"""`apa_table`, which chooses its table from the kind of result, as `explain`, `report` and `plot` do."""

import re
from collections.abc import Mapping
from dataclasses import replace
from functools import singledispatch
from typing import Any

from labkit.models.model import require_models
from labkit.page.apa_layout import ApaTable
from labkit.page.errors import LabkitError
from labkit.page.generics import nothing_to_show
from labkit.page.wording import as_text, literal

Labels = Mapping[str, str] | None


@singledispatch
def tabulation(result: Any, *others: Any, labels: Labels) -> ApaTable:
    """The table for this kind of result, under its usual title. `apa_table` gives it its number."""
    require_models("apa_table", (result,))
    raise nothing_to_show("apa_table", result)


def apa_table(*models: Any, labels: Labels = None, title: str | None = None, number: int = 1) -> ApaTable:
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
    if not models:
        raise LabkitError("lk.apa_table needs something to put in the table, as in lk.apa_table(model).")
    table = tabulation(*models, labels=labels)
    return replace(table, number=cell(f"Table {number}"), title=table.title if title is None else cell(title))


def cell(text: object) -> str:
    """A user's words as one cell, which no spreadsheet will take for a formula."""
    words = " ".join(as_text(literal(text)).split())
    return literal(f"'{words}" if re.match(r'[=+\-@"＝＋－＠]', words) else words)
