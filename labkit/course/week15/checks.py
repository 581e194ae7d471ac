"""Week 15: a whole analysis with an interaction, on course_ratings."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from labkit.course.explorers import cell_means
from labkit.course.shared.model_mistakes import lower_order_slips
from labkit.data.shipped import load
from labkit.models.linear import LinearModel, lm
from labkit.practice.answers import Choice, Fit, Mistake, Number
from labkit.practice.questions import question
from labkit.topics.comparing.f_test import f_test
from labkit.topics.contrasts.contrast import contrast, pairwise
from labkit.topics.influence.influence import influence

CROSSED, ADDITIVE = "rating ~ gender * tenure_track", "rating ~ gender + tenure_track"
GAP = {"male": 1, "female": -1}
T_FOR_F = "That is *t*. With only one product, *F* is its square."
INTERVAL = ["estimate", "ci_low", "ci_high"]


def instructors() -> pd.DataFrame:
    groups = load("course_ratings").groupby(["instructor", "gender", "tenure_track"], observed=True)
    return groups[["rating", "beauty"]].mean().reset_index()


def on_courses(work_out: Callable[[pd.DataFrame], Any]) -> Mistake:
    return Mistake(
        "courses_as_independent",
        work_out(load("course_ratings")),
        "That treats every course as an independent case. Read what `lk.about` says about the rows.",
    )


def fit(data: pd.DataFrame) -> LinearModel:
    return lm(CROSSED, data)


def interaction_test(data: pd.DataFrame) -> tuple[float, float]:
    test = f_test(lm(ADDITIVE, data), fit(data))
    return test.f, test.p


@question(
    "15.1",
    "the sample size",
    "Turn the committee's two figures into an interaction in SDs.",
    "Set *Interaction* to that size. The sentence under the picture gives the exact number.",
)
def planned_size() -> Number:
    state = cell_means.compute(n=30, interaction=0.35 / 0.5, main_a=0, main_b=0.35 / 0.5, seed=1)
    needed = state.interaction.needed
    assert needed is not None
    return Number(
        needed,
        Mistake(
            "main_effect",
            state.main.needed,
            "That is enough for a main effect of this size. The question is about an interaction.",
        ),
        Mistake("total", 4 * needed, "That is the whole study. Give the number in each cell."),
        places=0,
        advice="Check the size of the interaction. The explorer counts it in SDs, not in rating points.",
    )


@question(
    "15.2",
    "the independent cases",
    "Could two rows of the file resemble each other for a reason that is not in the model?",
    "Follow the lesson's repair. Group by every category that you want to keep, and name the columns to average.",
)
def independent_cases() -> Number:
    def sizes(data: pd.DataFrame) -> np.ndarray:
        return pd.crosstab(data["gender"], data["tenure_track"]).to_numpy()

    return Number(
        sizes(instructors()).ravel(),
        on_courses(lambda data: sizes(data).ravel()),
        Mistake(
            "other_order",
            sizes(instructors()).T.ravel(),
            "The counts are right. Give both of the women's first.",
        ),
        places=0,
    )


@question(
    "15.3",
    "the model",
    "The committee asks whether one difference depends on another factor.",
    "Cross the two factors, and use the rows that you counted in the last exercise. Do not round their ratings.",
)
def the_model() -> Fit:
    return Fit(
        fit(instructors()),
        on_courses(fit),
        Mistake(
            "additive",
            lm(ADDITIVE, instructors()),
            "That model makes the gender gap the same in both kinds of post.",
        ),
        *lower_order_slips(lambda terms: lm(f"rating ~ {terms}", instructors()), "gender", "tenure_track"),
        same_terms=True,
    )


@question(
    "15.4",
    "the planned test",
    "Which row of an analysis of variance asks whether the gap depends on the post?",
    "Give your model to `lk.anova`, and read the row with a colon in its name.",
)
def planned_test() -> Number:
    overall, product = f_test(fit(instructors())), fit(instructors()).coefficients.iloc[-1]
    return Number(
        interaction_test(instructors()),
        on_courses(interaction_test),
        Mistake("t_for_f", (product["statistic"], product["p"]), T_FOR_F),
        Mistake(
            "overall_f", (overall.f, overall.p), "That is the overall test, which includes both main effects."
        ),
    )


@question(
    "15.5",
    "the size of the interaction",
    "It is a difference of differences, so each factor gets the weights 1 and −1.",
    "Use `lk.contrast`, or find the coefficient that makes this comparison. Mind the direction of both subtractions.",
)
def size_of_interaction() -> Number:
    def coefficient(data: pd.DataFrame, position: int = 3) -> pd.Series:
        return fit(data).coefficients[INTERVAL].iloc[position]

    estimate, low, high = coefficient(instructors())
    return Number(
        (estimate, low, high),
        on_courses(coefficient),
        Mistake("reversed", (-estimate, -high, -low), "One of the two subtractions is the wrong way round."),
        Mistake(
            "simple_effect",
            coefficient(instructors(), 1),
            "That is the gap in one kind of post, not the difference between two gaps.",
        ),
    )


@question(
    "15.6",
    "the average gap",
    "The committee wants each kind of post to count equally, however many people hold it.",
    "Average the two gaps by hand, or give `lk.contrast` your model and weights for `gender` alone.",
)
def average_gap() -> Number:
    def gap(model: LinearModel) -> float:
        return contrast(model, "gender", GAP).table["estimate"].iloc[0]

    data = instructors()
    return Number(
        gap(fit(data)),
        Mistake(
            "reference_level",
            fit(data).coefficients["estimate"]["gender[male]"],
            "That coefficient is the gap at the reference level of `tenure_track`, and not a main effect.",
        ),
        Mistake(
            "ignores_post",
            gap(lm("rating ~ gender", data)),
            "That counts each person once, so the commoner post has most of the say.",
        ),
        Mistake(
            "additive",
            gap(lm(ADDITIVE, data)),
            "That is the additive model's gap, which leans on the commoner post.",
        ),
    )


@question(
    "15.7",
    "the two simple effects",
    "Compare the genders at each level of the other factor.",
    "`lk.pairwise` needs `by=`, `adjust=`, and one more argument to put both tests in one family.",
)
def simple_effects() -> Number:
    def adjusted(data: pd.DataFrame, adjust: str = "holm") -> pd.Series:
        return pairwise(fit(data), "gender", by="tenure_track", adjust=adjust, family="all").table["p"]

    return Number(
        adjusted(instructors()),
        on_courses(adjusted),
        Mistake(
            "family_of_one",
            adjusted(instructors(), "none"),
            "Those are unadjusted. Each test was left in a family of its own.",
        ),
        Mistake(
            "bonferroni",
            adjusted(instructors(), "bonferroni"),
            "Those are Bonferroni's values. The brief asks for Holm's.",
        ),
        places=3,
    )


@question(
    "15.8",
    "the most influential case",
    "Influence is measured by Cook's distance, not by the size of the residual.",
    "`idxmax` finds the label of the largest `cooks_d` in `lk.influence(model).table`. Refit without that row.",
)
def without_one() -> Number:
    data = instructors()
    model = fit(data)
    without = data.drop(influence(model).table["cooks_d"].idxmax())
    return Number(
        interaction_test(without)[0],
        Mistake("t_for_f", fit(without).coefficients["statistic"].iloc[-1], T_FOR_F),
        Mistake(
            "largest_residual",
            interaction_test(data.drop(model.residuals.abs().idxmax()))[0],
            "You left out the largest residual. A smaller one can have more influence, if its cell is small.",
        ),
        Mistake("nobody_left_out", interaction_test(data)[0], "That is the *F* with everyone included."),
    )


@question(
    "15.9",
    "the conclusion",
    "Look at both ends of your interval for the difference between the gaps.",
    "Does the interval rule out zero? Does it rule out the size that the committee cares about?",
)
def conclusion() -> Choice:
    return Choice(
        "c",
        Mistake(
            "sample_as_population",
            "a",
            "The sample's gaps differ, but compare that difference with its uncertainty.",
        ),
        Mistake(
            "accepts_null",
            "b",
            "To say that, the interval would have to rule out every difference that matters.",
        ),
        Mistake(
            "causal", "d", "Nobody was assigned a gender or a post, and the courses differ in other ways too."
        ),
    )


@question(
    "15.11",
    "false precision",
    "Fit the same formula twice, to different tables.",
    "Read the `se` of the interaction's coefficient in each, and divide yours by the classmate's.",
)
def false_precision() -> Number:
    ours, theirs = (fit(data).coefficients["se"].iloc[3] for data in (instructors(), load("course_ratings")))
    return Number(
        ours / theirs,
        Mistake("inverted", theirs / ours, "That is the classmate's divided by yours."),
        slack=0.012,
    )


@question(
    "15.12",
    "a slope for each gender",
    "Keep `beauty` when you make your table of independent cases.",
    "Cross `beauty` with `gender`, and test the product term.",
)
def beauty_by_gender() -> Number:
    def f(data: pd.DataFrame, reduced: str = "beauty + gender") -> float:
        return f_test(lm(f"rating ~ {reduced}", data), lm("rating ~ beauty * gender", data)).f

    return Number(
        f(instructors()),
        on_courses(f),
        Mistake(
            "overall_f",
            f(instructors(), "1"),
            "That is the overall *F*. Test only the difference between the slopes.",
        ),
    )
