"""Unusual cases, and how much each one moves the fit."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from labkit.models.logistic import LogisticModel
from labkit.models.model import Model, require_models
from labkit.page.calls import called_as
from labkit.page.errors import counted
from labkit.page.tables import Block, Note, Shown, Table, Title
from labkit.page.wording import name, number, precise
from labkit.topics.comparing.f_test import require_noise
from labkit.topics.influence.deletion import deletion
from labkit.topics.influence.leverage import estimable_names
from labkit.topics.influence.row_labels import as_typed, case_labels, repeated_labels_note, rows_in_words

MEASURES = ["leverage", "standardized", "studentized", "cooks_d", "covratio"]
MOST_SHOWN = 10


@dataclass(frozen=True)
class Rule:
    """A rule of thumb: look at a case whose measure is further than `reach` from `centre`."""

    words: str
    reach: float
    centre: float = 0.0


def rules_of_thumb(n: int, coefficients: int) -> dict[str, Rule]:
    """With an intercept, the number of coefficients is k + 1."""
    leverage, cook = 2 * coefficients / n, 4 / (n - coefficients)
    dfbetas, covratio = 2 / np.sqrt(n), 3 * coefficients / n
    return {
        "studentized": Rule("beyond ±2", 2),
        "leverage": Rule(f"over 2(k + 1)/n = {precise(leverage)}", leverage),
        "cooks_d": Rule(f"over 4/(n − k − 1) = {precise(cook)}", cook),
        "dfbetas": Rule(f"any beyond ±2/√n = ±{precise(dfbetas)}", dfbetas),
        "covratio": Rule(f"outside 1 ± 3(k + 1)/n = 1 ± {precise(covratio)}", covratio, centre=1),
    }


@dataclass(frozen=True, repr=False, eq=False)
class Influence(Shown):
    """`table` has a row for each case, in the data's order and under the data's labels."""

    model: Model
    table: pd.DataFrame

    @property
    def dfbetas(self) -> pd.DataFrame:
        """The DFBETAS columns alone, under the coefficients' names."""
        names = estimable_names(self.model)
        return self.table[[f"dfbetas_{each}" for each in names]].set_axis(names, axis=1)

    @property
    def rules(self) -> dict[str, Rule]:
        return rules_of_thumb(self.model.n, self.model.solution.rank)

    @cached_property
    def flags(self) -> pd.DataFrame:
        """Whether each case is past each rule of thumb."""
        measures = self.table[MEASURES].assign(dfbetas=self.dfbetas.abs().max(axis=1))
        # A balanced design can put a case exactly on a cut-off, where rounding must not decide.
        flags = pd.DataFrame(
            {
                each: (measures[each] - rule.centre).abs() > rule.reach * (1 + 1e-10)
                for each, rule in self.rules.items()
            }
        )
        flags["leverage"] |= self.table["leverage"] == 1
        return flags

    @property
    def flagged(self) -> pd.DataFrame:
        """The cases past any rule of thumb, largest Cook's distance first. `flags` names the rules."""
        is_flagged, rules = self.flags.any(axis=1).to_numpy(), list(self.rules)
        # Each combination of rules is worded once, however many cases share it.
        combinations = self.flags.to_numpy()[is_flagged] @ 2 ** np.arange(len(rules))
        words = [
            ", ".join(each for bit, each in enumerate(rules) if code >> bit & 1)
            for code in range(2 ** len(rules))
        ]
        rows = self.table[is_flagged].assign(flags=np.array(words, dtype=object)[combinations])
        return rows.sort_values("cooks_d", ascending=False, na_position="first", kind="stable")

    def blocks(self) -> list[Block]:
        flagged, n = self.flagged, self.model.n
        if len(flagged):
            shown = flagged.head(MOST_SHOWN)
            which = (
                f"Here are the {MOST_SHOWN} with the" if len(flagged) > MOST_SHOWN else "They are in order of"
            )
            lead = f"Rows past at least one rule of thumb: {len(flagged):,} of {n:,}."
            lead += f" {which} {'largest ' * (len(flagged) > MOST_SHOWN)}Cook's distance." * (
                len(flagged) > 1
            )
        else:
            shown = self.table.nlargest(3, "cooks_d").assign(flags="")
            lead = f"None of the {counted(n, 'row')} is past a rule of thumb. These have the largest Cook's distance."
        rules = pd.DataFrame(
            {"worth a look if": [rule.words for rule in self.rules.values()], "rows": self.flags.sum()}
        )
        call = f"lk.sensitivity(model, without=[{as_typed(self.table['cooks_d'].idxmax())}])"
        # With a leverage of 1, the row that matters most has no Cook's distance and cannot be left out.
        compare = f", and see what depends on it with {name(call)}" * bool(
            self.table["cooks_d"].notna().all()
        )
        is_logistic = isinstance(self.model, LogisticModel)
        usual = "about 1 studentised residual in 20 is beyond ±2"
        if is_logistic:
            usual = (
                "a residual is beyond ±2 whenever an outcome that had a probability under about .14 happens"
            )
        return [
            Title(f"Influence: {name(self.model.formula)}"),
            lead,
            Table(
                shown[
                    [
                        "leverage",
                        *["standardized"] * is_logistic,
                        "studentized",
                        "cooks_d",
                        "covratio",
                        "flags",
                    ]
                ],
                {
                    "standardized": number,
                    "studentized": number,
                    "leverage": precise,
                    "cooks_d": precise,
                    "covratio": precise,
                },
            ),
            *self.cautions(),
            Table(rules),
            Note(
                "These rules are prompts to look, not tests. Sound data have flagged rows too: "
                f"{usual}. Look for a row that stands apart from the rest, check it for an "
                f"error{compare}. `.flagged` has every flagged row, and "
                "`.table` every row, with DFBETAS."
                + " In a logistic model, `standardized` is the standardised deviance residual, and the measures of "
                "leaving a row out are approximate, DFBETAS and COVRATIO only roughly so." * is_logistic
            ),
        ]

    def cautions(self) -> list[str]:
        """Why any value is missing or infinite, and whether the labels are safe to drop."""
        notes = [pinned_note(self.table.index[self.table["leverage"] == 1]), repeated_labels_note(self.model)]
        if self.model.df_residual == 1:
            notes.append(
                "With 1 residual degree of freedom, leaving a row out leaves no noise to estimate, so studentised "
                "residuals, COVRATIO and DFBETAS are undefined."
            )
        if len(alone := self.table.index[np.isinf(self.table["studentized"])]):
            notes.append(
                f"The studentised residual is infinite for {rows_in_words(alone)}: without such a row, the model "
                "fits the others exactly."
            )
        return [note for note in notes if note]


def pinned_note(labels: pd.Index) -> str:
    if labels.empty:
        return ""
    return (
        f"**The leverage is 1 for {rows_in_words(labels)}.** Such a row alone decides part of the model, as the "
        "only member of a group does. The fit passes through it whatever its outcome, so its residual is 0 and no "
        "other row can check it. Without it a coefficient could not be estimated, so its other measures are "
        "undefined, not small."
    )


@called_as("lk.influence(model)")
def influence(model: Model) -> Influence:
    """Measure how unusual each case is, and how much the fit would change without it.

    Parameters
    ----------
    model
        A fitted model.

    Returns
    -------
    Influence
        ``.table`` has ``leverage``, ``standardized``, ``studentized``, ``cooks_d``, ``covratio`` and a
        ``dfbetas_`` column for each coefficient. ``.flagged`` has the rows past a rule of thumb.

    Examples
    --------
    >>> influence(model).flagged.head()
    """
    require_models("influence", (model,))
    require_noise(model)
    cases = deletion(model)
    values = np.column_stack(
        [
            cases.geometry.leverage,
            cases.standardized,
            cases.studentized,
            cases.cooks_d,
            cases.covratio,
            cases.dfbetas,
        ]
    )
    columns = [*MEASURES, *(f"dfbetas_{each}" for each in estimable_names(model))]
    return Influence(model, pd.DataFrame(values, case_labels(model), columns, copy=False))
