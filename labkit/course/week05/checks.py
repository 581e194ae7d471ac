"""Week 5: a whole analysis, from plan to report, on big_five."""

from math import ceil, floor

import numpy as np
import pandas as pd
from scipy import stats

from labkit.course.shared.f_mistakes import incremental_f
from labkit.data.shipped import load
from labkit.models.linear import LinearModel, lm
from labkit.practice.answers import Choice, Fit, Mistake, Number
from labkit.practice.questions import question
from labkit.topics.comparing.comparable import same_rows
from labkit.topics.comparing.f_test import f_test
from labkit.topics.power.power import sample_size

REDUCED = "N ~ age + sex"
FULL = f"{REDUCED} + exercise + health"
R2_CHANGE, R2_FULL = 0.02, 0.20
F2 = R2_CHANGE / (1 - R2_FULL)


def young() -> pd.DataFrame:
    return load("big_five").query("18 <= age <= 22")


def fit(formula: str) -> LinearModel:
    return lm(formula, young())


def people_needed(f2: float = F2, power: float = 0.9, tested: int = 2) -> int:
    return sample_size(f2=f2, power=power, tested=tested, predictors=4)


@question(
    "5.1",
    "the effect to plan for",
    "Look again at section 3 of the lesson, which works out *f*² in two steps.",
    "*f*² is the rise in *R*², divided by the share that the full model leaves unexplained.",
    "`unexplained = 1 - ___`, then `f2 = ___ / unexplained`",
)
def effect_to_plan_for() -> Number:
    return Number(
        F2,
        Mistake(
            "r2_change",
            R2_CHANGE,
            "That is the rise in *R*². Now divide it by the share that is left unexplained.",
        ),
        Mistake(
            "over_r2", R2_CHANGE / R2_FULL, "You divided by the share explained. Use the share unexplained."
        ),
        Mistake(
            "whole_model",
            R2_FULL / (1 - R2_FULL),
            "That is the whole model's *f*². The top needs only the rise.",
        ),
        Mistake(
            "reduced_r2",
            R2_CHANGE / (1 - R2_FULL + R2_CHANGE),
            "The bottom is what the reduced model leaves. Use the full model's *R*².",
        ),
        places=3,
    )


@question(
    "5.2",
    "the sample size",
    "Look again at section 3 of the lesson, where `lk.sample_size` is used.",
    "`tested` counts the slopes that the question is about. `predictors` counts all of the full model's slopes.",
    "`needed = lk.sample_size(f2=f2, power=___, tested=___, predictors=___)`",
)
def planned_sample() -> Number:
    observed = f_test(*same_rows(fit(REDUCED), fit(FULL))).f2
    return Number(
        people_needed(),
        Mistake("default_power", people_needed(power=0.8), "That gives 80% power. The brief asks for more."),
        Mistake(
            "one_tested",
            people_needed(tested=1),
            "That plans a test of one slope. How many does the question add?",
        ),
        Mistake(
            "all_tested", people_needed(tested=4), "The covariates are in the model, but they are not tested."
        ),
        Mistake("r2_change", people_needed(f2=R2_CHANGE), "You gave the rise in *R*² where *f*² belongs."),
        Mistake(
            "observed_effect",
            people_needed(f2=observed),
            "That uses the effect in these data. Plan for the smallest effect that would matter.",
        ),
        places=0,
    )


@question(
    "5.3",
    "who is analysed",
    "Look again at section 4 of the lesson, on keeping some rows.",
    "Filter twice: once for the lower age, and once for the upper age. "
    "Then leave out only the people who lack a value that the full model needs.",
    '`adults = people[people["age"] >= ___]`, `young = adults[adults["age"] <= ___]`, '
    '`complete = young.dropna(subset=["N", "age", "sex", "___", "___"])`, and `analysed = len(___)`',
)
def who_is_analysed() -> Number:
    people = load("big_five")
    return Number(
        fit(FULL).n,
        Mistake(
            "missing_kept",
            len(young()),
            "That is everyone in the age range. Some lack a value that the model needs.",
        ),
        Mistake(
            "reduced_rows", fit(REDUCED).n, "Those are the reduced model's rows. The full model loses more."
        ),
        Mistake(
            "every_column",
            len(young().dropna()),
            "You also dropped people who lack only `education`, which the analysis does not use.",
        ),
        Mistake("all_ages", lm(FULL, people).n, "That includes every age. The brief names a range."),
        Mistake(
            "ends_left_out", lm(FULL, people.query("18 < age < 22")).n, "The range includes both of its ends."
        ),
        places=0,
    )


@question(
    "5.5",
    "the full model",
    "Look again at section 1 of the lesson, at the table that turns a question into models.",
    "The outcome is neuroticism, which is the column `N`. "
    "The full model has the covariates and the tested predictors. Fit it to the people that you picked out.",
    '`full = lk.lm("N ~ ___ + ___ + ___ + ___", complete)`',
)
def full_model() -> Fit:
    return Fit(
        fit(FULL),
        Mistake(
            "covariate_dropped",
            fit("N ~ sex + exercise + health"),
            "Age has gone. The question names it, so it stays whatever its *p*.",
        ),
        Mistake(
            "no_covariates",
            fit("N ~ exercise + health"),
            "The covariates have gone, so this model cannot say what is added to them.",
        ),
        Mistake(
            "all_ages", lm(FULL, load("big_five")), "The formula is right, but it is fitted to every age."
        ),
    )


@question(
    "5.6",
    "the planned test",
    "Look again at section 5 of the lesson, where the planned test is run.",
    "Fit the reduced model to the same people as the full model. Then compare the two models.",
    '`reduced = lk.lm("N ~ ___ + ___", complete)`, `test = lk.f_test(___, ___)`, and `result = (test.f, test.f2)`',
)
def planned_test() -> Number:
    reduced, full = fit(REDUCED), fit(FULL)
    test, overall = f_test(*same_rows(reduced, full)), f_test(full)
    return Number(
        (test.f, test.f2),
        Mistake(
            "overall_test",
            (overall.f, overall.f2),
            "That compares the full model with the null model, so age and sex share the credit.",
        ),
        Mistake(
            "r2_change", (test.f, test.r2_change), "*F* is right, but the second number is the rise in *R*²."
        ),
        Mistake("swapped", (test.f2, test.f), "Give *F* first."),
        Mistake(
            "different_rows",
            (
                incremental_f(reduced.rss, reduced.df_residual, full.rss, full.df_residual),
                (reduced.rss - full.rss) / full.rss,
            ),
            "Your two models describe different people. Fit both to the same rows.",
        ),
    )


@question(
    "5.7",
    "the residuals",
    "Look again at section 6 of the lesson, at plots A, B and C.",
    "Look for a funnel, for a curve, and for dots that lie far from all of the others.",
    'Run `lk.plot(___, "residuals_fitted")`. Which of the lesson\'s three plots is it most like?',
)
def residuals() -> Choice:
    return Choice(
        "c",
        Mistake(
            "funnel",
            "a",
            "Compare the height of the cloud on the left and on the right. If anything, it narrows a little.",
        ),
        Mistake(
            "skew", "b", "Compare the dots above zero with the dots below zero. They reach about equally far."
        ),
        Mistake(
            "mean_zero", "d", "Residuals average zero in any model with an intercept, however poor it is."
        ),
    )


@question(
    "5.8",
    "a covariate's p",
    "Look again at section 5 of the lesson, at the common mistake.",
    "Read the service's question again. Why is age in the model?",
    'The question says "over and above ___ and ___". A model without age would answer a ___ question.',
)
def covariate() -> Choice:
    return Choice(
        "a",
        Mistake(
            "dropped_for_p",
            "b",
            "A large *p* does not show that a slope is zero, and the question names age.",
        ),
        Mistake(
            "best_result", "c", "Choosing a model by its result makes its *p* look better than it should."
        ),
        Mistake(
            "sample_changed",
            "d",
            "That changes who the study is about. Changing the sample until a result is significant is *p*-hacking.",
        ),
    )


@question(
    "5.9",
    "the size of a slope",
    "Look again at section 5 of the lesson, where a slope is multiplied by 10.",
    "The slope and its interval are for one step of exercise. "
    "Count the steps between the two people, and multiply all three numbers by that.",
    '`slope = full.coefficients.loc["exercise", "___"]`, and likewise `low` and `high`. '
    "Then `difference = (___ * slope, ___ * low, ___ * high)`",
)
def size_of_slope() -> Number:
    def slope(formula: str) -> np.ndarray:
        return (
            fit(formula).coefficients.loc["exercise", ["estimate", "ci_low", "ci_high"]].to_numpy(dtype=float)
        )

    return Number(
        4 * slope(FULL),
        Mistake(
            "one_step", slope(FULL), "That is for one step on the scale. These people are further apart."
        ),
        Mistake("five_steps", 5 * slope(FULL), "Count the steps between the two answers, not the answers."),
        Mistake(
            "simple_slope",
            4 * slope("N ~ exercise"),
            "That is the unadjusted slope, which holds nothing constant. Use the full model's.",
        ),
        slack=0.004,  # for values copied from the printed table
    )


@question(
    "5.10",
    "a sentence for the report",
    "Look again at Writing it up, after section 6 of the lesson.",
    "A good sentence gives a direction, a size and an interval. It does not claim a cause.",
    "Options ___ and ___ both give a size and an interval. "
    "Which of those two does not say that one thing changed another?",
)
def sentence() -> Choice:
    return Choice(
        "d",
        Mistake(
            "no_direction",
            "a",
            "A reader cannot tell whether healthier people are more neurotic or less, or by how much.",
        ),
        Mistake(
            "causal",
            "b",
            "Health was measured, not assigned. So we cannot say that improving health would reduce neuroticism.",
        ),
        Mistake(
            "no_size",
            "c",
            "That has a direction but no size. A tiny *p* does not mean a strong relationship.",
        ),
    )


@question(
    "5.12",
    "how many to invite",
    "Look again at section 3 of the lesson, where the sample size counts only people with complete data.",
    "Find the share of the age group who had complete data. "
    "The number invited, times that share, must reach the number in your plan.",
    "`share = analysed / len(___)`. Then work out `needed / ___`, and round up.",
)
def how_many_to_invite() -> Number:
    complete = fit(FULL).n / len(young())
    return Number(
        ceil(people_needed() / complete),
        Mistake(
            "multiplied",
            people_needed() * complete,
            "That is fewer than the plan needs. Divide by the share.",
        ),
        Mistake(
            "share_added",
            people_needed() * (2 - complete),
            "Some of the extra people will skip questions too, so adding the share lost is not enough.",
        ),
        Mistake(
            "rounded_down",
            floor(people_needed() / complete),
            "Round up to a whole person. Rounding down would leave you just short of the plan.",
        ),
        places=0,
        also=[ceil(people_needed() / round(complete, places)) for places in (2, 3)],
    )


@question(
    "5.13",
    "the smallest significant effect",
    'Look again at section 3 of the lesson, and at "Why small studies exaggerate" under Going further.',
    "The smallest significant *f*² is the dashed line in the middle panel. It does not depend on the true effect.",
    "Set the sample size to ___ and *Predictors tested* to ___. Then read the sentence under the picture.",
)
def smallest_significant_effect() -> Number:
    def threshold(n: int, tested: int) -> float:
        return float(stats.f.isf(0.05, tested, n - tested - 1) * tested / (n - tested - 1))

    return Number(
        threshold(40, 2),
        Mistake("n_unchanged", threshold(60, 2), "That is for the explorer's starting sample size."),
    )


@question(
    "5.14",
    "observed power",
    'Look again at section 5 of the lesson, and at "Why not work out the power afterwards?" under Going further.',
    "Observed power can be worked out from *p*. What could it tell the reviewer that *p* had not?",
    "To see which true slopes still fit the data, we read the ___.",
)
def observed_power() -> Choice:
    return Choice(
        "b",
        Mistake(
            "low_power_excuse",
            "a",
            "Observed power falls as *p* rises, whether or not there is an effect.",
        ),
        Mistake(
            "null_supported",
            "c",
            "Observed power only restates *p*, and a large *p* does not show that there is no effect.",
        ),
        Mistake(
            "test_until_significant",
            "d",
            "Testing again and again until *p* dips makes false positives more common than α.",
        ),
    )


@question(
    "5.15",
    "the reduced model",
    "Look again at section 1 of the lesson, at the table that turns a question into models.",
    'The covariates come after the words "over and above". The reduced model holds only the covariates.',
    "The service wants to predict ___, over and above ___ and ___.",
)
def reduced_model() -> Choice:
    return Choice(
        "b",
        Mistake(
            "tested_predictors",
            "a",
            "Exercise and health are the predictors that we want to test. Only the full model has them.",
        ),
        Mistake(
            "full_model", "c", "That is the full model. The reduced model leaves out the tested predictors."
        ),
    )


@question(
    "5.16",
    "reading R output",
    "Look again at section 5 of the lesson, where the table of slopes is read.",
    'R writes "Estimate" for the slope. Each predictor has its own row.',
    "Find the row named ___, and read across to the column named ___. Keep the sign.",
)
def reading_r() -> Number:
    slopes = fit("E ~ age + exercise + health").tests.round(3)
    return Number(
        slopes["estimate"]["health"],
        Mistake(
            "wrong_row",
            slopes["estimate"]["exercise"],
            "That is the slope for exercise. Find the row for health.",
        ),
        Mistake(
            "standard_error",
            slopes["se"]["health"],
            "That is the standard error. The slope is in the column named Estimate.",
        ),
        Mistake(
            "intercept", slopes["estimate"]["Intercept"], "That is the intercept. Find the row for health."
        ),
        places=3,
    )


@question(
    "5.17",
    "the faulty sentence",
    "Look again at section 2 of the lesson, at the table of the two errors.",
    "Power and α are both shares of many studies. Each belongs to one row of that table.",
    "Power is the chance of a ___ result, if the effect is ___.",
)
def faulty_sentence() -> Choice:
    return Choice(
        "c",
        Mistake(
            "preregistered",
            "a",
            "That sentence is sound. A preregistration is written before the data are collected.",
        ),
        Mistake(
            "smallest_effect",
            "b",
            "That sentence is sound. A sample size should be planned for the smallest effect that matters.",
        ),
        Mistake(
            "type_two_error",
            "d",
            "That sentence is sound. With 90% power, the other 10% of studies miss the effect.",
        ),
    )
