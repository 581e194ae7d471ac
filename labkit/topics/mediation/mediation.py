"""Mediation: how much of a predictor's slope runs through a third variable, with a bootstrap interval."""

import secrets
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from labkit.data.frames import column_names, find_column, require_frame
from labkit.formula.columns import Groups
from labkit.formula.inputs import formula_and_data
from labkit.formula.syntax import quoted
from labkit.formula.terms import Formula
from labkit.models.linear import LinearModel, lm
from labkit.page.calls import called_as
from labkit.page.errors import LabkitError, listing
from labkit.page.labels import GivenLabels
from labkit.page.tables import Shown
from labkit.page.wording import as_text
from labkit.topics.bootstrap.bootstrap import require_draws
from labkit.topics.bootstrap.resampling import cross_products_of, resamples
from labkit.topics.comparing.comparable import same_rows
from labkit.topics.comparing.f_test import require_noise
from labkit.topics.power.power import seeded

PATHS = ["a", "b", "direct", "indirect", "total"]
NOTHING_LEFT = 1e-9  # of a column's squared length, once the earlier columns have predicted it
MOST_LOST = 0.05  # of the resamples


@dataclass(frozen=True, repr=False, eq=False)
class Mediation(Shown):
    """Three models of the same rows. `model` has the cause and the mediator. `draws` has a row a resample."""

    mediator_model: LinearModel
    total_model: LinearModel
    model: LinearModel
    draws: pd.DataFrame
    seed: int
    rows_sentence: str

    @property
    def cause(self) -> str:
        return next(iter(self.model.design_info.formula.variables))

    @property
    def mediator(self) -> str:
        return self.mediator_model.outcome

    @property
    def covariates(self) -> list[str]:
        return list(self.total_model.design_info.formula.variables)[1:]

    @cached_property
    def tests(self) -> pd.DataFrame:
        """The four paths that are a model's coefficient, as that model gives them, with its `df`."""
        cause = self.model.design_info.names[1]
        sources = {
            "a": (self.mediator_model, cause),
            "b": (self.model, self.mediator),
            "direct": (self.model, cause),
            "total": (self.total_model, cause),
        }
        rows = [{**model.coefficients.loc[row], "df": model.df_residual} for model, row in sources.values()]
        return pd.DataFrame(rows, list(sources))

    @property
    def table(self) -> pd.DataFrame:
        """A row a path. The interval for `indirect` is the bootstrap's, and the others are their models' own."""
        table = self.tests[["estimate", "ci_low", "ci_high"]].reindex(PATHS)
        indirect = table.at["a", "estimate"] * table.at["b", "estimate"]
        table.loc["indirect"] = [indirect, *self.draws["indirect"].quantile([0.025, 0.975])]
        return table

    @property
    def is_borderline(self) -> bool:
        """Whether the share of resamples beyond 0 is within simulation error of the 2.5% that decides the verdict."""
        draws = self.draws["indirect"].dropna()
        beyond = min((draws < 0).mean(), (draws > 0).mean())
        return bool(abs(beyond - 0.025) < 2 * np.sqrt(0.025 * 0.975 / len(draws)))

    @property
    def lost(self) -> int:
        """The resamples in which the paths could not be estimated."""
        return int(self.draws["indirect"].isna().sum())


def resampled_paths(columns: np.ndarray, draws: int, random: np.random.Generator) -> pd.DataFrame:
    """The paths in each resample. The last three columns are the cause, the mediator and the outcome.

    Taking each column in turn out of the later ones fits all three models at once, from one table of cross-products.
    That is accurate because it is done on uncorrelated columns.
    """
    basis, factor = np.linalg.qr(columns)
    (n, width), cross_products, batches = basis.shape, cross_products_of(basis), []
    for counts in resamples(n, draws, width, random):
        left = cross_products(counts).transpose(1, 2, 0).copy()
        for column in range(width - 2):
            # A covariate with nothing left, such as a rare level that was not picked, is passed over.
            pivot = np.where(left[column, column] > NOTHING_LEFT, left[column, column], np.inf)
            later = left[column, column + 1 :]
            left[column + 1 :, column + 1 :] -= later[:, None] * (later / pivot)
        left[-2, -3] = 0  # the cause has been taken out of the mediator
        is_lost = np.minimum(left[-3, -3], left[-2, -2]) <= NOTHING_LEFT
        cause, mediator = np.where(is_lost, np.nan, factor[-3:, -3:].T @ left[-3:-1, -3:])
        a, b, total = cause[1] / cause[0], mediator[2] / mediator[1], cause[2] / cause[0]
        batches.append(np.column_stack([a, b, total - a * b, a * b, total]))
    return pd.DataFrame(np.vstack(batches), columns=PATHS)


@called_as('lk.mediation("outcome ~ cause", data, via="mediator")')
def mediation(
    formula: str,
    data: pd.DataFrame | None = None,
    *,
    via: str,
    draws: int = 5000,
    seed: int | None = None,
    labels: GivenLabels = None,
) -> Mediation:
    """Split a predictor's slope into the part that runs through a mediator, and the rest.

    Parameters
    ----------
    formula
        ``"outcome ~ cause + covariate"``. The first predictor is the cause: a number, or two groups.
    data, labels
        As in `lm`. Every path uses the rows that are complete on the formula's columns and the mediator.
    via
        The mediator's column.
    draws
        How many resamples give the percentile interval of the indirect effect.
    seed
        A whole number that makes the result repeatable. If there is none, one is chosen and shown.

    Examples
    --------
    >>> mediation("intention ~ page", load("media_influence"), via="influence", seed=1).table
    """
    parsed = formula_and_data(formula, data, "mediation")[0]
    if not isinstance(via, str):
        raise LabkitError(
            'via= takes the name of one column, in quotes, as in via="stress". Try one mediator at a time.'
        )
    frame = require_frame(data)
    via = column_names(frame)[find_column(frame, via)]
    _require_roles(parsed, via)
    mediator_model = lm(quoted(via) + parsed.text.removeprefix(parsed.outcome.text), frame, labels=labels)
    whole = lm(f"{parsed.text} + {quoted(via)}", frame, labels=labels)
    mediator_model, total_model, model = same_rows(mediator_model, lm(formula, frame, labels=labels), whole)
    _require_paths(model, mediator_model)

    draws, design = require_draws(draws, model), model.design_info
    seed = secrets.randbelow(1_000_000) if seed is None else seed
    last = [1, design.names.index(mediator_model.outcome)]
    columns = np.column_stack([np.delete(design.matrix, last, axis=1), design.matrix[:, last], design.y])
    paths = resampled_paths(columns, draws, seeded(seed))
    result = Mediation(mediator_model, total_model, model, paths, int(seed), whole.rows_sentence())
    if result.lost > MOST_LOST * draws:
        raise LabkitError(
            f"In {result.lost:,} of the {draws:,} resamples the paths could not be estimated, so an interval would "
            "mislead. There are too few rows, or too few in one group. Use more rows, or fewer covariates."
        )
    return result


def _require_roles(formula: Formula, via: str) -> None:
    if via in formula.columns:
        raise LabkitError(
            f"{via} is the mediator, so it goes in via= and not in the formula. The formula has the outcome, the cause "
            f'and any covariates, as in lk.mediation("outcome ~ cause", data, via={via!r}).'
        )
    if not formula.terms or not formula.intercept:
        raise LabkitError('The formula needs a cause after the ~, and no 0 or - 1, as in "outcome ~ cause".')
    cause, variable = next(iter(formula.variables.items()))
    sharing = {
        label for label, each in formula.variables.items() if set(each.columns) & set(variable.columns)
    }
    if others := [":".join(term) for term in formula.terms if term != (cause,) and sharing & set(term)]:
        raise LabkitError(
            f"The first predictor, {cause}, is the cause, and it must have a single slope. It is also in "
            f"{listing(others)}. Leave that out, and join the predictors with +."
        )


def _require_paths(model: LinearModel, mediator_model: LinearModel) -> None:
    design = model.design_info
    cause = next(iter(design.formula.variables))
    if design.term_of_column.count((cause,)) > 1:
        advice = "Use it as a plain number."
        if isinstance(groups := design.values[cause], Groups):
            advice = f"Keep the rows of two of its groups ({listing(groups.levels, most=5)}), or put the cause first."
        raise LabkitError(
            f"The first predictor, {cause}, is the cause: it must be one number or two groups. {advice}"
        )
    for role, each in (("mediator", mediator_model), ("outcome", model)):
        if len(np.unique(each.design_info.y)) == 2:
            raise LabkitError(
                f"The {role}, {each.outcome}, has only two values, and lk.mediation needs a score. Mediation with a "
                "logistic model is beyond this course."
            )
        require_noise(each)
    if not model.solution.kept.all():
        raise LabkitError(f"{as_text(model.not_estimable_notes()[0])} Leave that covariate out.")
