"""Week 6: categorical predictors, on film_mood."""

from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd

from labkit.course.shared.f_mistakes import incremental_f, slips_in_f
from labkit.data.shipped import load
from labkit.models.linear import LinearModel, lm
from labkit.practice.answers import Choice, Fit, Function, Mistake, Number
from labkit.practice.questions import question
from labkit.topics.comparing.f_test import f_test
from labkit.topics.power.power import power, rejection_rate

CODES = {"sad": 1, "horror": 2, "nature": 3, "comedy": 4}


def films() -> pd.DataFrame:
    data = load("film_mood")
    return data.assign(code=data["film"].astype(str).map(CODES), is_comedy=data["film"] == "comedy")


def fit(formula: str = "positive_post ~ film", reference: str = "nature") -> LinearModel:
    return lm(formula, films(), reference={"film": reference})


def means_of(outcome: str) -> pd.Series:
    return films().groupby("film", observed=True)[outcome].mean()


@question(
    "6.1",
    "coefficients from means",
    "The intercept is the prediction for someone who has 0 in every dummy variable.",
    "Which film is that? The other coefficient is the step from that film's mean to the sad film's.",
)
def from_means() -> Number:
    means = means_of("positive_post")
    nature, sad, comedy = means[["nature", "sad", "comedy"]]
    return Number(
        (nature, sad - nature),
        Mistake(
            "mean_for_difference",
            (nature, sad),
            "The second is the sad group's mean. Its coefficient is a difference between two means.",
        ),
        Mistake(
            "reversed",
            (nature, nature - sad),
            "The difference runs the wrong way. Start from the level, and subtract the reference.",
        ),
        Mistake(
            "default_reference",
            (comedy, sad - comedy),
            "Those take comedy as the reference. The question names another film.",
        ),
        Mistake(
            "overall_mean",
            (films()["positive_post"].mean(), sad - nature),
            "The first is the mean of everyone, which is the empty model's intercept. Here it is one group's mean.",
        ),
        slack=(0, 0.005),  # only the second is a difference of two rounded means
    )


@question(
    "6.2",
    "a row of the design matrix",
    "Each dummy variable asks one yes-or-no question: did this person see this film?",
    "The intercept's column is the same for everyone, whichever film they saw.",
)
def design_row() -> Number:
    return Number(
        (1, 0, 1, 0),
        Mistake(
            "no_intercept",
            (0, 0, 1, 0),
            "That would predict only a difference. Everyone's prediction starts from the intercept.",
        ),
        Mistake(
            "cumulative",
            (1, 1, 1, 0),
            "That puts the person in two groups. Each dummy variable marks one film only.",
        ),
        Mistake(
            "wrong_column",
            (1, 1, 0, 0),
            "That person saw the comedy. Look again at the order of the columns.",
        ),
        Mistake(
            "code_for_dummy", (1, 0, 2, 0), "A dummy variable holds only 0 or 1, never a group's number."
        ),
        places=0,
    )


@question(
    "6.3",
    "the model",
    "`film` holds words, so `lk.lm` makes the dummy variables for you.",
    "`reference=` takes a dictionary, with the column's name before the colon and the level after it.",
)
def model() -> Fit:
    return Fit(
        fit(),
        Mistake(
            "default_reference",
            fit(reference="comedy"),
            "The predictions are right, but the reference is comedy, the first level. Choose it with `reference=`.",
        ),
        *(
            Mistake(
                f"{film}_reference", fit(reference=film), f"Your reference is {film}, not the neutral film."
            )
            for film in ("horror", "sad")
        ),
        same_coefficients=True,
    )


@question(
    "6.4",
    "a mean from coefficients",
    "Write out the design row of someone who saw the sad film.",
    "Multiply each coefficient by its value in that row, and add.",
)
def from_coefficients() -> Number:
    b = fit("energy_post ~ film", "comedy").coefficients["estimate"]
    return Number(
        b["Intercept"] + b["film[sad]"],
        Mistake(
            "difference_for_mean",
            b["film[sad]"],
            "That is how far the sad group lies from the reference group. It is not a mean yet.",
        ),
        Mistake(
            "all_added", b.sum(), "You added every coefficient. The other films' dummy variables are 0 here."
        ),
        Mistake(
            "subtracted",
            b["Intercept"] - b["film[sad]"],
            "The coefficient already carries its minus sign, so add it.",
        ),
        also=[b[["Intercept", "film[sad]"]].round(2).sum()],  # from the question's table
        slip_slack=0.01,
    )


@question(
    "6.5",
    "another reference",
    "The new coefficient is one group's mean minus another's. Which two?",
    "Rebuild both means from the table, and subtract the new reference's.",
)
def new_reference() -> Number:
    means = means_of("energy_post")
    return Number(
        means["horror"] - means["nature"],
        Mistake(
            "unchanged",
            means["horror"] - means["comedy"],
            "That still compares horror with comedy. The name stays the same, but the comparison changes.",
        ),
        Mistake(
            "mean_for_difference", means["horror"], "That is the horror group's mean, not its coefficient."
        ),
        Mistake(
            "added",
            means["horror"] + means["nature"] - 2 * means["comedy"],
            "You added two coefficients. The gap between two groups is a difference.",
        ),
        slip_slack=0.005,
    )


@question(
    "6.6",
    "the one-way F",
    "A model with one factor predicts each group's mean, so its RSS is the within-groups sum of squares.",
    "Divide each sum of squares by its df. The first df is the number of dummy variables.",
)
def one_way() -> Number:
    full = fit()
    between = full.tss - full.rss
    return Number(
        f_test(full).f,
        Mistake(
            "groups_for_df",
            (between / 4) / full.sigma**2,
            "You divided by the number of groups. The reference level has no slope of its own.",
        ),
        Mistake(
            "one_slope",
            between / (full.rss / (full.n - 2)),
            "You counted `film` as one slope. *k* counts its dummy variables.",
        ),
        *slips_in_f(full.tss, full.n - 1, full.rss, full.df_residual),
    )


@question(
    "6.7",
    "one coefficient",
    "Say in words which two groups `film[horror]` compares.",
    "Which test has *all* the films in its null hypothesis?",
)
def one_coefficient() -> Choice:
    return Choice(
        "b",
        Mistake(
            "coefficient_for_factor",
            "a",
            "That coefficient involves only two of the four films. The factor as a whole has its own test.",
        ),
        Mistake(
            "null_accepted",
            "c",
            "A large *p* does not show that two means are equal. Look at how wide the interval is.",
        ),
        Mistake(
            "all_differ",
            "d",
            "A significant *F* is evidence that the means are not all equal. Some of them may still be.",
        ),
    )


@question(
    "6.8",
    "a file of codes",
    "Fit a model and look at its table. How many slopes should four films have?",
    "The lesson has a function that tells a formula to treat numbers as labels.",
)
def codes() -> Number:
    return Number(
        f_test(fit("energy_post ~ film")).f,
        Mistake(
            "codes_as_numbers",
            f_test(lm("energy_post ~ code", films())).f,
            "That tests one straight line through the codes, as if the films were equal steps on a scale.",
        ),
        Mistake(
            "wrong_outcome",
            f_test(fit()).f,
            "That is the *F* for positive mood. This question is about energy.",
        ),
    )


@question(
    "6.9",
    "power, from the explorer",
    "Set three sliders: the people per group, the effect size and the number of groups.",
    "The read-out has two powers. You want the one for the test of all the groups.",
)
def planned_power() -> Number:
    steps = np.arange(4) * np.sqrt(0.05 / np.var(np.arange(4)))
    return Number(
        power(f2=0.05, n=120, tested=3),
        Mistake(
            "one_comparison",
            float(rejection_rate(steps[1] ** 2 * 30 / 2, 1, 116, 0.05)),
            "That is the power of one comparison, B minus A. Read the *F*-test's.",
        ),
        Mistake(
            "three_groups", power(f2=0.05, n=90, tested=2), "That is for three groups. There are four films."
        ),
        Mistake(
            "total_for_each",
            power(f2=0.05, n=30, tested=3),
            "That is for 30 people in all. The plan has 30 for each film.",
        ),
        slack=0.001,
    )


@question(
    "6.11",
    "adjusting for earlier mood",
    "Add `positive_pre` to the formula, and keep the same reference level.",
    "The coefficient `film[sad]` now compares people who started in the same mood.",
)
def adjusted() -> Number:
    def sad(model: LinearModel) -> np.ndarray:
        return model.coefficients.loc["film[sad]", ["estimate", "se"]].to_numpy(dtype=float)

    formula = "positive_post ~ positive_pre + film"
    return Number(
        sad(fit(formula)),
        Mistake("unadjusted", sad(fit()), "Those come from the model without earlier mood."),
        Mistake(
            "default_reference",
            sad(fit(formula, "comedy")),
            "That compares sad with comedy. A new model needs its own `reference=`.",
        ),
    )


@question(
    "6.12",
    "merging levels",
    "If three films share one mean, the model needs only to know who saw the fourth.",
    'Make a column from `films["film"] == "comedy"`. A model with only that predictor is nested in `model`.',
)
def merged() -> Number:
    reduced = lm("positive_post ~ is_comedy", films())
    others = films().query("not is_comedy")
    return Number(
        f_test(reduced, fit()).f,
        Mistake(
            "comedy_against_rest",
            f_test(reduced).f,
            "That tests comedy against the rest. Compare the merged model with the one that has four means.",
        ),
        Mistake(
            "comedy_dropped",
            f_test(lm("positive_post ~ film", others)).f,
            "That leaves the comedy group out: a fair test, but not the one asked for. Keep everyone, and merge.",
        ),
    )


def f_from_groups(y: np.ndarray, group: np.ndarray, test: Callable[..., float] = incremental_f) -> float:
    levels = np.unique(group)
    within = sum(np.sum((y[group == level] - y[group == level].mean()) ** 2) for level in levels)
    return test(np.sum((y - y.mean()) ** 2), len(y) - 1, within, len(y) - len(levels))


@question(
    "6.13",
    "your own one-way F",
    "Loop over `np.unique(group)`. `y[group == level]` picks out one group's scores.",
    "Add up each group's squared distances from its own mean. What is left of TSS lies between the groups.",
)
def own_function() -> Function:
    random = np.random.default_rng(6)
    groups = [np.repeat(list("abcde")[: len(sizes)], sizes) for sizes in ([5, 9, 7], [4, 6, 11, 8, 5])]
    return Function(
        f_from_groups,
        Mistake(
            "sums_not_divided",
            partial(f_from_groups, test=lambda tss, _, rss, df: (tss - rss) / rss),
            "Your function divides one sum of squares by the other. Divide each by its df first.",
        ),
        Mistake(
            "groups_for_df",
            partial(
                f_from_groups, test=lambda tss, total, rss, df: (tss - rss) / (total - df + 1) / (rss / df)
            ),
            "The between-groups df are one fewer than the number of groups.",
        ),
        trials=[(random.normal(size=len(group)) + (group == "b"), group) for group in groups],
        returns="one number, *F*",
    )
