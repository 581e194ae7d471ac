"""An F-test for each term of a linear model."""

from dataclasses import dataclass
from functools import cache

import numpy as np
import pandas as pd
from scipy import stats

from labkit.models.least_squares import solve, triangular_factor
from labkit.models.linear import SMALLEST_P, LinearModel
from labkit.page.tables import Block, Note, Shown, Table, Title
from labkit.page.wording import name, number, small_proportion, sum_of_squares
from labkit.topics.anova.term_comparisons import TermComparison, term_comparisons, term_notes
from labkit.topics.comparing.f_test import require_noise


@dataclass(frozen=True, repr=False, eq=False)
class TermTests(Shown):
    """`table` has a row a term, then the residuals. `rss` has the two fits that each term's row compares."""

    model: LinearModel
    type: int
    comparisons: list[TermComparison]
    rss: pd.DataFrame
    table: pd.DataFrame

    def notes(self) -> list[str]:
        return term_notes(self.model, self.type, self.comparisons, self.table)

    def blocks(self) -> list[Block]:
        return [
            Title(f"Type {self.type} analysis of variance: {name(self.model.formula)}"),
            Note(self.model.rows_sentence()),
            Table(self.table, {"ss": sum_of_squares, "f": number, "partial_eta2": _share}),
            Note(" ".join(self.notes())),
        ]


def term_tests(model: LinearModel, kind: int) -> TermTests:
    matrix, comparisons = term_comparisons(model, kind)
    require_noise(model)
    small = triangular_factor(matrix, model.design_info.y)  # gives the same fits as all the rows would

    @cache
    def fit(columns: tuple[int, ...]) -> tuple[float, int]:
        if not columns:
            return model.tss, 0
        solution = solve(small[:, list(columns)], small[:, -1])
        return solution.rss, solution.rank

    fits = pd.DataFrame(
        [(*fit(each.reduced), *fit(each.full)) for each in comparisons],
        index=[each.label for each in comparisons],
        columns=["reduced", "rank_reduced", "full", "rank_full"],
    )
    df = fits["rank_full"] - fits["rank_reduced"]
    ss = (fits["reduced"] - fits["full"]).clip(lower=0).where(df > 0)
    f = (ss / df) / (model.rss / model.df_residual)
    p = np.maximum(stats.f.sf(f, df, model.df_residual), SMALLEST_P)
    terms = pd.DataFrame({"ss": ss, "df": df, "f": f, "p": p, "partial_eta2": ss / (ss + model.rss)})
    residuals = pd.DataFrame({"ss": model.rss, "df": model.df_residual}, index=["Residuals"])
    table = pd.concat([terms, residuals]).rename_axis("term")
    return TermTests(model, kind, comparisons, fits[["reduced", "full"]], table)


def _share(value: float) -> str:
    return small_proportion(value).removeprefix("= ")
