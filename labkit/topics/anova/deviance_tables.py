"""Analysis of deviance: likelihood-ratio tests of a sequence of logistic models, or of one model's terms."""

from dataclasses import dataclass
from functools import cache

import numpy as np
import pandas as pd

from labkit.models.least_squares import solve
from labkit.models.likelihood import maximise
from labkit.models.logistic import LogisticModel
from labkit.page.tables import Block, Note, Shown, Table, Title
from labkit.page.wording import name, number
from labkit.topics.anova.term_comparisons import TermComparison, term_comparisons, term_notes
from labkit.topics.comparing.lr_test import chi2_p


@dataclass(frozen=True, repr=False, eq=False)
class DevianceSequence(Shown):
    """Nested models from smallest to largest. Each row of `table` tests a model against the one before."""

    models: tuple[LogisticModel, ...]
    table: pd.DataFrame

    def blocks(self) -> list[Block]:
        largest = self.models[-1]
        return [
            Title(f"Nested logistic models of {largest.event_words()}, on {largest.n:,} rows"),
            Table(self.table, {"deviance": number, "df": "{:.0f}".format, "chi2": number}),
            Note(
                "Each row is a likelihood-ratio test against the row above: `chi2` is the fall in deviance."
            ),
        ]


def deviance_sequence(models: tuple[LogisticModel, ...]) -> DevianceSequence:
    table = pd.DataFrame(
        [(model.df_residual, model.deviance) for model in models],
        index=pd.Index([model.formula for model in models], name="model"),
        columns=["df_residual", "deviance"],
    )
    table["df"] = -table["df_residual"].diff()
    table["chi2"] = (-table["deviance"].diff()).clip(lower=0)
    table["p"] = chi2_p(table["chi2"], table["df"])
    return DevianceSequence(models, table)


@dataclass(frozen=True, repr=False, eq=False)
class DevianceTerms(Shown):
    """`table` has a row a term. `deviances` has the two fits that each row compares."""

    model: LogisticModel
    type: int
    comparisons: list[TermComparison]
    deviances: pd.DataFrame
    table: pd.DataFrame

    def notes(self) -> list[str]:
        return term_notes(self.model, self.type, self.comparisons, self.table)

    def blocks(self) -> list[Block]:
        return [
            Title(f"Type {self.type} analysis of deviance: {name(self.model.formula)}"),
            Note(f"The event is {self.model.event_words()}. {self.model.rows_sentence()}"),
            Table(self.table, {"chi2": number}),
            Note(" ".join(["`chi2` is the fall in deviance that the term brings.", *self.notes()])),
        ]


def deviance_terms(model: LogisticModel, kind: int) -> DevianceTerms:
    matrix, comparisons = term_comparisons(model, kind)
    y = model.design_info.y

    @cache
    def fit(columns: tuple[int, ...]) -> tuple[float, int]:
        if not columns:
            return 2 * model.n * float(np.log(2)), 0  # a probability of .5 for everyone
        # Part of a model cannot separate the outcomes if the whole does not.
        plain = solve(matrix[:, list(columns)], y)
        basis = matrix[:, np.array(columns)[plain.kept]] @ plain.root
        return maximise(basis, y, least_gain=1e-10).deviance, plain.rank

    fits = pd.DataFrame(
        [(*fit(each.reduced), *fit(each.full)) for each in comparisons],
        index=pd.Index([each.label for each in comparisons], name="term"),
        columns=["reduced", "rank_reduced", "full", "rank_full"],
    )
    df = fits["rank_full"] - fits["rank_reduced"]
    chi2 = (fits["reduced"] - fits["full"]).clip(lower=0).where(df > 0)
    table = pd.DataFrame({"chi2": chi2, "df": df, "p": chi2_p(chi2, df)})
    return DevianceTerms(model, kind, comparisons, fits[["reduced", "full"]], table)
