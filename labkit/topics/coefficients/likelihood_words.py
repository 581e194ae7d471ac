"""Explains a model fitted by maximum likelihood, or one of its coefficients."""

from functools import singledispatch

from labkit.models.family import Z_CRITICAL
from labkit.models.likelihood_model import LikelihoodModel
from labkit.page.errors import LabkitError
from labkit.page.generics import explanation
from labkit.page.tables import Block, Math, Page, Title
from labkit.page.wording import chi2_equals, name, number, p_equals
from labkit.page.working import estimate, worked
from labkit.topics.coefficients.coefficient_words import coefficients_of, reading, verdict
from labkit.topics.coefficients.model_words import (
    equation,
    equation_blocks,
    explain_equation,
    symbols,
)
from labkit.topics.coefficients.partial import estimated_coefficient
from labkit.topics.means.means_words import explain_factor, factor_called


@explanation.register
def explain_likelihood(
    model: LikelihoodModel, coefficient: str | None = None, part: str | None = None
) -> Page:
    is_word = isinstance(coefficient, str) and coefficient not in model.design_info.names
    if part is not None or (is_word and coefficient in ("squares", "r2")):
        raise LabkitError(
            f"A {model.family.name} model is not fitted by least squares, so it has no sums of squares, no R² "
            "and no part=. For its deviance, write lk.explain(lk.lr_test(model)); for one coefficient, "
            f"lk.explain(model, {model.design_info.names[-1]!r})."
        )
    if coefficient is None:
        return explain_equation(model)
    if factor := factor_called(model.design_info, coefficient):
        return explain_factor(model, factor)
    return _coefficient(model, estimated_coefficient(model, coefficient))


@equation_blocks.register
def _link_equation(model: LikelihoodModel) -> list[Block]:
    scale = model.family.link_scale
    return [
        Title("The fitted equation"),
        Math(rf"\text{{{scale.noun}}} = {symbols(model)}"),
        f"predicted {scale.of(model.outcome_words())} = {equation(model)}",
        most_probable(model),
    ]


def most_probable(model: LikelihoodModel) -> str:
    return (
        f"Of all equations of this form, this one makes the outcomes of the {model.n:,} rows used most probable: "
        "it has the maximum likelihood, and so the smallest deviance."
    )


@singledispatch
def as_a_ratio(model: LikelihoodModel, coefficient: str) -> tuple[list[Block], str]:
    """A section on the coefficient's exp, and a sentence on that ratio's interval, if the family has them."""
    return [], ""


def _coefficient(model: LikelihoodModel, coefficient: str) -> Page:
    row = coefficients_of(model).loc[coefficient]
    ratio_section, ratio_interval = as_a_ratio(model, coefficient)
    null = "0 in the population, so that its exp is 1" if model.family.ratio_scale else "0 in the population"
    b, se, z = worked(lambda b, se: b / se, [row["estimate"], row["se"]], number)
    wald_p = model.wald_tests["p"][coefficient]
    wald = [estimate(row["estimate"] + sign * Z_CRITICAL * row["se"]) for sign in (-1, 1)]
    return Page(
        Title(f"The coefficient {name(coefficient)}"),
        "No formula gives it directly: it comes from a search for the coefficients with the maximum likelihood.",
        reading(model, coefficient, row["estimate"]),
        *ratio_section,
        Title("Its Wald test"),
        f"The null hypothesis says that this coefficient is {null}.",
        Math(rf"z = \frac{{b}}{{\text{{SE}}}} = \frac{{{b}}}{{{se}}} = {z}"),
        "If the null hypothesis were true, *z* would roughly follow the standard normal distribution, and *p* is "
        f"the chance of a *z* at least this far from 0, in either direction. Here {p_equals(wald_p)}.",
        *_verdict(model, coefficient),
        Title("Its 95% confidence interval"),
        "Hold the coefficient at some other value and refit the rest. The interval has every value that raises the "
        f"deviance by less than 3.84, the critical χ² on 1 df: [{estimate(row['ci_low'])}, "
        f"{estimate(row['ci_high'])}]. This is the profile-likelihood interval, and it need not be symmetric. The "
        f"short cut *b* ± 1.96 × SE gives [{wald[0]}, {wald[1]}]. {ratio_interval}".strip(),
    )


def _verdict(model: LikelihoodModel, coefficient: str) -> list[Block]:
    p = model.tests["p"][coefficient]
    if coefficient not in model.overruled:
        return [verdict(p)]
    return [
        Title("Its likelihood-ratio test"),
        "The Wald test is a short cut, and here it falls on the other side of .05 from the likelihood-ratio "
        "test. That test is usually the more accurate, and it agrees with the interval below, so it is the one "
        "in the model's table and the one to report. Hold this coefficient at 0 and refit the rest. The rise in "
        f"deviance is {chi2_equals(model.overruled[coefficient], 1, p)}. {verdict(p)}",
    ]
