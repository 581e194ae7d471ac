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
    "The brief gives a rise in *R*², and the *R*² expected of the full model.",
    "*f*² sets the rise against the share that the full model leaves unexplained.",
)
def effect_to_plan_for() -> Number:
    return Number(
        F2,
        Mistake(
            "r2_change", R2_CHANGE, "That is the rise in *R*². It still has to be set against something."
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
    "`lk.sample_size` needs the effect size, the power, and two counts of slopes.",
    "`tested` counts the slopes in the question, and `predictors` all the slopes of the full model.",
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
    "Pick out the age range first. Then leave out only those who lack a value that the full model needs.",
    '`people["age"].between(low, high)` includes both ends, and `dropna` takes a `subset` of columns.',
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
    "The outcome is what the service wants to predict. Everything else that the brief names is a predictor.",
    "Neuroticism is the column `N`. Fit the model to the people that you picked out, not to everyone.",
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
    "One test answers the question. It compares two nested models.",
    "Fit the covariates alone, to the same people as the full model. The test has `.f` and `.f2`.",
)
def planned_test() -> Number:
    reduced, full = fit(REDUCED), fit(FULL)
    test, overall = f_test(*same_rows(reduced, full)), f_test(full)
    return Number(
        (test.f, test.f2),
        Mistake(
            "overall_test",
            (overall.f, overall.f2),
            "That compares the full model with the empty one, so age and sex share the credit.",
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
    "Plot `full.residuals` against `full.fitted`, and draw their histogram.",
    "Look for a bend, a funnel, a long tail on one side, and anyone far from the rest.",
)
def residuals() -> Choice:
    return Choice(
        "c",
        Mistake(
            "funnel",
            "a",
            "Compare the height of the cloud on the left and on the right. If anything, it narrows a little.",
        ),
        Mistake("skew", "b", "Compare the histogram's two tails. They are about equally long."),
        Mistake(
            "mean_zero", "d", "Residuals average zero in any model with an intercept, however poor it is."
        ),
    )


@question(
    "5.8",
    "a covariate's p",
    "Read the research question again.",
    "What would the slopes for exercise and health mean in the new model, and who chose that model?",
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
            "That changes who the study is about, in pursuit of a *p* that nobody asked for.",
        ),
    )


@question(
    "5.9",
    "the size of a slope",
    "The slope and its interval are for one step on the exercise scale.",
    "Count the steps between the two answers. Multiply the estimate and both ends of its interval by that.",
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
            "That slope holds nothing constant. Use the full model's.",
        ),
        slack=0.004,  # for values copied from the printed table
    )


@question(
    "5.10",
    "a sentence for the report",
    "Could a reader tell which way the slope runs, and how steep it is?",
    "Two options give a number for the slope. Look at their verbs.",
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
            "causal", "b", "Health was measured, not assigned. Neuroticism might as well colour the rating."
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
    "What share of the people in the age range had complete data?",
    "The number invited, times that share, must reach the number in your plan.",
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
    "Set the sample size and the predictors tested, then read the sentence under the picture.",
    "The threshold is the dashed line in the middle panel. It does not depend on the true effect.",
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
    "In the explorer's right panel, press *New sample* and see where the dot can go.",
    "What could the reviewer learn from that number that *p* had not told them?",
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
