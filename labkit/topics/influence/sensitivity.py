"""The same model with and without some cases: does the conclusion depend on them?"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from labkit.models.logistic import LogisticModel
from labkit.models.model import Model, require_models
from labkit.page.calls import called_as
from labkit.page.errors import LabkitError, listing
from labkit.page.tables import Block, Note, Shown, Table, Title
from labkit.page.wording import as_text, common_places, literal, name, number, p_value, precise, proportion
from labkit.topics.bootstrap.resampling import estimable_coefficients
from labkit.topics.comparing.f_test import require_noise
from labkit.topics.influence.leverage import estimable_columns, estimable_names
from labkit.topics.influence.row_labels import find_rows, rows_in_words, unique_labels

ALPHA = 0.05


@dataclass(frozen=True, repr=False, eq=False)
class Sensitivity(Shown):
    """`model` is the fit to every row, and `refitted` the fit without the rows in `labels`."""

    model: Model
    refitted: Model
    labels: pd.Index
    incomparable: list[str]  # coefficients that the remaining rows cannot give with the same meaning

    @property
    def coefficients_without(self) -> pd.DataFrame:
        """The refitted coefficients that mean what the first ones do, in the same order."""
        return self._comparable(self.refitted.coefficients)

    def _comparable(self, table: pd.DataFrame) -> pd.DataFrame:
        same = [each for each in estimable_names(self.model) if each not in self.incomparable]
        return table.reindex(same).reindex(list(self.model.design_info.names))

    @cached_property
    def table(self) -> pd.DataFrame:
        """Both fits. `change` is without minus with, and `change_in_se` divides it by the first fit's `se`."""
        columns = ["estimate", "se", "p"]
        table = self.model.tests[columns].join(
            self._comparable(self.refitted.tests)[columns].add_suffix("_without")
        )
        change = table["estimate_without"] - table["estimate"]
        return table.assign(change=change, change_in_se=change / table["se"])

    @property
    def slopes(self) -> pd.DataFrame:
        """The comparable rows of the table, less the intercept unless it is the whole model."""
        formula = self.model.design_info.formula
        return self.table.iloc[int(formula.intercept and bool(formula.terms)) :].dropna(subset="change")

    @property
    def crossed(self) -> list[str]:
        """The slopes whose p is below .05 in just one of the fits."""
        tested = self.slopes.dropna(subset="p_without")
        return list(tested.index[(tested["p"] < ALPHA) != (tested["p_without"] < ALPHA)])

    def verdict(self) -> str:
        if self.slopes.empty:
            return ""
        moved = self.slopes["change_in_se"].abs()
        noun = "slope" if self.model.design_info.formula.terms else "estimate"
        sentence = (
            f"The {noun} {'that moves most is' if len(moved) > 1 else 'of'} {name(moved.idxmax())}"
            f"{',' if len(moved) > 1 else ' moves'} by {number(moved.max())} standard errors."
        )
        if len(turned := self.slopes.index[self.slopes["estimate"] * self.slopes["estimate_without"] < 0]):
            sentence += f" The sign changes for {listing(map(name, turned))}."
        if self.refitted.is_exact:
            return f"{sentence} The remaining rows are fitted exactly, so they give no *p*-values."
        if self.crossed:
            return f"{sentence} *p* crosses .05 for {listing(map(name, self.crossed))}."
        return f"{sentence} No {'comparable ' * bool(self.incomparable)}{noun}'s *p* crosses .05."

    def cautions(self) -> list[str]:
        notes = []
        if self.incomparable:
            notes.append(
                f"The remaining rows cannot give {listing(map(name, self.incomparable))} with the same meaning, as "
                "happens when a whole group is left out, so there is no comparison. `.refitted` shows the second "
                "model in its own terms."
            )
        if learnt := relearnt(self.model):
            notes.append(
                f"The second fit works out {listing(map(name, learnt))} afresh from the remaining rows, so part of "
                "a change may be a change of zero point or units."
            )
        return notes

    def blocks(self) -> list[Block]:
        in_units = ["estimate", "se", "estimate_without", "se_without", "change"]
        places = common_places(self.table[in_units[:-1]].to_numpy().ravel())
        formats: dict[str, Any] = dict.fromkeys(in_units, lambda value: precise(value, places))
        formats |= {
            "change": lambda value: number(value, places),
            "p_without": p_value,
            "change_in_se": number,
        }
        return [
            Title(f"{name(self.model.formula)}, with and without {rows_in_words(self.labels)}"),
            Table(self.table, formats),
            Table(
                _overall_fits(self.model, self.refitted),
                {"r2": proportion, "deviance": number, "null_deviance": number},
            ),
            f"The estimates are in {literal(self.model.scale_name)}." * isinstance(self.model, LogisticModel),
            self.verdict(),
            *self.cautions(),
            Note(
                "A change is no reason to delete a row. Correct or remove one only if it is an error or is not from "
                "the population studied; otherwise keep it and report both fits."
            ),
        ]


def _overall_fits(*models: Any) -> pd.DataFrame:
    rows = [
        {"n": each.n, "events": each.events, "deviance": each.deviance, "null_deviance": each.null_deviance}
        if isinstance(each, LogisticModel)
        else {"n": each.n, "r2": each.r2, "sigma": 0.0 if each.is_exact else each.sigma}
        for each in models
    ]
    return pd.DataFrame(rows, ["with", "without"])


def relearnt(model: Model) -> list[str]:
    """The transforms, such as scale(x), whose values depend on who is in the sample."""
    return [each for each in model.design_info.learnt if each.startswith(("scale", "center", "poly"))]


@called_as("lk.sensitivity(model, without=[11, 20])", too_many="Put the labels in one list.")
def sensitivity(model: Model, without: Any) -> Sensitivity:
    """Fit the model again without some rows, and set the two fits side by side.

    Parameters
    ----------
    model
        A fitted model.
    without
        One row label or a list of them, as `influence` shows them. Rows of a DataFrame, or a condition such
        as ``data["age"] > 90``, also work.

    Returns
    -------
    Sensitivity
        ``.table`` has both fits' coefficients, and ``.refitted`` is the second model.

    Examples
    --------
    >>> sensitivity(model, without=[11])
    """
    require_models("sensitivity", (model,))
    require_noise(model)
    positions, labels, design = find_rows(model, without), unique_labels(model), model.design_info
    stays = np.ones(len(labels), dtype=bool)
    stays[positions] = False
    # Under the unique labels, or a shared label could come to look like one row's own.
    relabelled = replace(model, design_info=replace(design, data=design.data.set_axis(labels)))
    try:
        if not stays[design.used].any():
            raise LabkitError("No rows are left.")
        refitted = relabelled.refit(np.flatnonzero(stays))
    except LabkitError as error:
        raise LabkitError(
            f"Without {as_text(rows_in_words(labels[positions]))}, the model cannot be fitted at all, so the result "
            f"depends entirely on what was left out. {error}"
        ) from None
    rest = stays[design.used]
    same_meaning = estimable_coefficients(estimable_columns(model)[rest], design.y[rest])
    incomparable = [each for each, b in zip(estimable_names(model), same_meaning, strict=True) if np.isnan(b)]
    return Sensitivity(model, refitted, labels[positions], incomparable)
