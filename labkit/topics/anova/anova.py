"""Analysis of variance: a sequence of nested models, or the terms of one model."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Any, overload

import numpy as np
import pandas as pd
from scipy import stats

from labkit.models.linear import SMALLEST_P, LinearModel
from labkit.models.logistic import LogisticModel
from labkit.models.model import require_models
from labkit.page.calls import called_as
from labkit.page.errors import LabkitError
from labkit.page.tables import Block, Note, Shown, Table, Title
from labkit.page.wording import name, number, proportion, sum_of_squares
from labkit.topics.anova.deviance_tables import (
    DevianceSequence,
    DevianceTerms,
    deviance_sequence,
    deviance_terms,
)
from labkit.topics.anova.term_tests import TermTests, term_tests
from labkit.topics.comparing.comparable import AnyModel, nested_pair, require_comparable
from labkit.topics.comparing.f_test import NO_R2, require_noise


@dataclass(frozen=True, repr=False, eq=False)
class ModelSequence(Shown):
    """Nested models from smallest to largest. Each row of `table` tests a model against the one before."""

    models: tuple[LinearModel, ...]
    table: pd.DataFrame

    def blocks(self) -> list[Block]:
        largest = self.models[-1]
        formats = {"rss": sum_of_squares, "ss": sum_of_squares, "df": "{:.0f}".format, "f": number}
        has_r2 = self.models[0].has_empty_model
        table = self.table if has_r2 else self.table.drop(columns=["r2", "r2_change"])
        return [
            Title(f"Nested models of {name(largest.outcome)}, on {largest.n:,} rows"),
            Table(table, formats | {"r2": proportion, "r2_change": proportion}),
            Note(
                "Each row is tested against the row above. Every *F* divides by the largest model's residual "
                f"mean square, on {largest.df_residual} df."
            ),
            *([] if has_r2 else [Note(NO_R2)]),
        ]


@overload
def anova(model: LinearModel, /, *, type: int | None = None) -> TermTests: ...
@overload
def anova(first: LinearModel, second: LinearModel, /, *others: LinearModel) -> ModelSequence: ...
@overload
def anova(model: LogisticModel, /, *, type: int | None = None) -> DevianceTerms: ...
@overload
def anova(first: LogisticModel, second: LogisticModel, /, *others: LogisticModel) -> DevianceSequence: ...


@called_as("lk.anova(model, type=2) or lk.anova(first, second, third)")
def anova(*models: Any, type: int | None = None) -> Shown:
    """Test each term of one model, or each of several nested models against the one before it.

    As in R, every row is judged against the noise left by the largest model. An earlier step's F can
    therefore differ from what `f_test` gives for that pair alone. Logistic models get likelihood-ratio tests.

    Parameters
    ----------
    models
        One model, or several from smallest to largest.
    type
        For one model, what each term is adjusted for: 1, the terms before it; 2 (the default), all terms
        that do not contain it; 3, all other terms, with every factor sum-coded.

    Examples
    --------
    >>> anova(lm("conformity ~ partner_status * auth_group", load("conformity")), type=3)
    >>> anova(covariates, personality, lifestyle).table
    """
    if not models or (len(models) == 2 and isinstance(models[1], int)):
        raise LabkitError("Write lk.anova(model, type=2) for one model, or lk.anova(first, second) for two.")
    require_models("anova", models)
    is_logistic, kind = isinstance(models[0], LogisticModel), 2 if type is None else type
    if len(models) == 1:
        return deviance_terms(models[0], kind) if is_logistic else term_tests(models[0], kind)
    if type is not None:
        raise LabkitError("type= is for the terms of one model. To compare several models, leave it out.")
    return deviance_sequence(_in_order(models)) if is_logistic else _sequence(_in_order(models))


def _in_order(models: tuple[AnyModel, ...]) -> tuple[AnyModel, ...]:
    require_comparable(models)
    ordered = tuple(sorted(models, key=lambda model: model.solution.rank))
    for smaller, larger in pairwise(ordered):
        nested_pair(smaller, larger)
        if repeats := ordered[-1].repeats:  # whose error every step uses
            repeats.require_within_models(smaller.design_info, larger.design_info)
    if ordered not in (models, models[::-1]):
        order = ", then ".join(repr(model.formula) for model in ordered)
        raise LabkitError(f"Give the models from smallest to largest: {order}.")
    return ordered


def _sequence(ordered: tuple[LinearModel, ...]) -> ModelSequence:
    largest = ordered[-1]
    require_noise(largest)

    table = pd.DataFrame(
        [(model.df_residual, model.rss) for model in ordered],
        index=pd.Index([model.formula for model in ordered], name="model"),
        columns=["df_residual", "rss"],
    )
    table["df"] = -table["df_residual"].diff()
    table["ss"] = (-table["rss"].diff()).clip(lower=0)
    table["f"] = (table["ss"] / table["df"]) / (largest.rss / largest.df_residual)
    table["p"] = np.maximum(stats.f.sf(table["f"], table["df"], largest.df_residual), SMALLEST_P)
    tss = min(model.tss for model in ordered)  # around the mean, unless no model holds a constant
    table["r2"] = 1 - table["rss"] / tss
    table["r2_change"] = table["ss"] / tss
    return ModelSequence(ordered, table)
