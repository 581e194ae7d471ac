"""Explains, reports and draws a likelihood-ratio test."""

from scipy import stats

from labkit.page.errors import listing
from labkit.page.figure import Plot
from labkit.page.generics import explanation, picture, write_up
from labkit.page.tables import Math, Page, Title
from labkit.page.wording import chi2_equals, level, literal, name, number
from labkit.page.working import worked
from labkit.topics.comparing.comparable import added_terms
from labkit.topics.comparing.f_test_words import baseline, conclusion, overall_question, step_sentence
from labkit.topics.comparing.lr_test import LRTest
from labkit.topics.comparing.null_plots import Null, plot_against_null


def fall_in_deviance(reduced: float, full: float) -> str:
    """'30.55 - 21.55 = 9.00'."""
    before, after, chi2 = worked(lambda a, b: max(a - b, 0), [reduced, full], number)
    return f"{before} - {after} = {chi2}"


@explanation.register
def explain_lr_test(test: LRTest) -> Page:
    full = test.full
    if test.reduced:
        question = (
            f"Does the full model, {name(full.formula)}, predict better than the reduced model, "
            f"{name(test.reduced_formula)}? The null hypothesis says no: in the population, the reduced model "
            "is enough."
        )
    else:
        question = overall_question(full, "the same probability")
    return Page(
        Title("The question"),
        question,
        Title("The formula, then your numbers"),
        Math(
            r"\chi^2 &= D_\text{reduced} - D_\text{full} = "
            + fall_in_deviance(test.deviance_reduced, full.deviance),
            rf"\text{{df}} &= \text{{df}}_\text{{reduced}} - \text{{df}}_\text{{full}} = "
            f"{full.df_residual + test.df} - {full.df_residual} = {test.df}",
        ),
        "*D* is a model's deviance. For each case, take the probability that the model gives to what actually "
        "happened; the product of these is the likelihood, *L*, and *D* = −2 ln *L*. Less is better. A difference "
        "of logarithms is the logarithm of a ratio, which gives the test its name. Its df counts the coefficients "
        "added.",
        Title("What it means"),
        "Even useless predictors lower the deviance, by about 1 for each coefficient on average. If the null "
        f"hypothesis were true, χ² would exceed {number(test.critical)} in about {100 * test.alpha:g}% of samples. "
        + conclusion(test, "a χ²", test.chi2, test.df),
        "The χ² distribution is a large-sample approximation, and is less accurate when few cases have one of the "
        "two outcomes. For the size of an effect, give odds ratios and predicted probabilities.",
    )


@write_up.register
def report_lr_test(test: LRTest) -> Page:
    is_significant = test.p < test.alpha
    statistics = chi2_equals(test.chi2, test.df, test.p, test.full.n)
    claim = step_sentence(test, is_significant)
    if not test.reduced:
        claim = (
            f"The model with {listing(map(literal, added_terms(None, test.full)))} "
            f"{'fitted' if is_significant else 'did not fit'} the data on {literal(test.full.outcome)} significantly "
            f"better than {baseline(test.full)}"
        )
    return Page(
        f"{claim}{f' at α = {level(test.alpha)}' * (test.alpha != 0.05)}, likelihood-ratio {statistics}."
    )


@picture.register
def plot_lr_test(test: LRTest) -> Plot:
    return plot_against_null(Null(stats.chi2(test.df), "χ²", "χ²"), test.chi2, test.p, test.alpha)
