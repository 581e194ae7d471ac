"""Week 10: a whole analysis with a categorical predictor, on big_five."""

from typing import Any

import numpy as np

from labkit.data.shipped import load
from labkit.models.linear import LinearModel, lm
from labkit.practice.answers import Choice, Fit, Mistake, Number
from labkit.practice.questions import question
from labkit.topics.bootstrap.bootstrap import bootstrap
from labkit.topics.comparing.comparable import same_rows
from labkit.topics.comparing.f_test import f_test
from labkit.topics.contrasts.contrast import contrast
from labkit.topics.influence.influence import influence
from labkit.topics.power.power import sample_size

FULL = "C ~ age + sex + education"
NO_AGE = "C ~ sex + education"
DEGREE = {"college degree": 0.5, "graduate degree": 0.5, "high school": -0.5, "some university": -0.5}


def fit(formula: str = FULL) -> LinearModel:
    return lm(formula, load("big_five"), reference={"education": "high school"})


def education_f(covariates: str) -> float:
    reduced, full = same_rows(lm(f"C ~ {covariates}", load("big_five")), fit(f"C ~ {covariates} + education"))
    return f_test(reduced, full).f


def degree(formula: str = FULL) -> np.ndarray:
    table = contrast(fit(formula), "education", DEGREE).table
    return table[["estimate", "ci_low", "ci_high"]].to_numpy(dtype=float)[0]


@question(
    "10.1",
    "counting the coefficients",
    "There is one β for each column of the design matrix, and `lk.about` lists the levels.",
    "A number takes one column. A factor takes one fewer than it has levels. Then there is the intercept.",
)
def coefficients() -> Number:
    full = fit()
    total, tested = full.df_model + 1, full.df_model - 2
    return Number(
        (total, tested),
        Mistake(
            "one_a_variable",
            (4, 1),
            "You gave each variable one β. A factor needs one for each of its dummy variables.",
        ),
        Mistake(
            "one_a_level",
            (total + 2, tested + 1),
            "You gave every level a β. In each factor, the intercept already covers one level.",
        ),
        Mistake(
            "reference_counted",
            (total + 1, tested + 1),
            "Education has one β too many. Its reference level needs no column.",
        ),
        Mistake("intercept_forgotten", (total - 1, tested), "The first counts only the slopes. Include β₀."),
        places=0,
    )


@question(
    "10.2",
    "the sample size",
    "`lk.sample_size` needs the effect size, the power, and two counts of slopes.",
    "`tested` counts the slopes that the null hypothesis sets to zero, and `predictors` counts all the slopes.",
)
def needed() -> Number:
    return Number(
        sample_size(f2=0.01, power=0.9, tested=7, predictors=9),
        Mistake(
            "one_a_variable",
            sample_size(f2=0.01, power=0.9, tested=1, predictors=3),
            "That plans a test of one slope. Education has several, and testing them all takes more people.",
        ),
        Mistake(
            "one_a_level",
            sample_size(f2=0.01, power=0.9, tested=8, predictors=10),
            "You tested one slope for every level, including the reference.",
        ),
        Mistake(
            "usual_power",
            sample_size(f2=0.01, power=0.8, tested=7, predictors=9),
            "That gives 80% power. The brief asks for more.",
        ),
        places=0,
    )


@question(
    "10.3",
    "who is analysed",
    "A model leaves out anyone who lacks one of its variables.",
    "Give `dropna` a `subset` with the outcome and the three predictors.",
)
def analysed() -> Number:
    people = load("big_five")
    return Number(
        fit().n,
        Mistake("everyone", len(people), "That is everyone in the file. Some did not answer every question."),
        Mistake(
            "every_column",
            len(people.dropna()),
            "You also dropped people for gaps in columns that the model does not use.",
        ),
        Mistake(
            "education_only", people["education"].count(), "Education is not the only predictor with gaps."
        ),
        places=0,
    )


@question(
    "10.5",
    "the full model",
    "The brief names the outcome, two covariates and a factor.",
    "It also says which level the others should be compared with. That needs `reference=`.",
)
def full_model() -> Fit:
    people = load("big_five")
    codes = people["education"].cat.codes.where(people["education"].notna())
    return Fit(
        fit(),
        Mistake(
            "default_reference",
            lm(FULL, people),
            "The predictors are right, but the reference is the first level. The brief asks for another.",
        ),
        Mistake(
            "age_dropped", fit(NO_AGE), "Age is missing. The groups differ greatly in age, so it matters."
        ),
        Mistake(
            "codes_as_numbers",
            lm(FULL, people.assign(education=codes)),
            "Education has gone in as a number, with one slope. Keep it as a factor.",
        ),
        same_coefficients=("education",),
    )


@question(
    "10.6",
    "the test of education",
    "No single row of the table of coefficients tests the factor.",
    "Compare the models with and without education on the same rows, or ask for a test of each term.",
)
def factor_test() -> Number:
    full = fit()
    return Number(
        education_f("age + sex"),
        Mistake("overall_f", f_test(full).f, "That is the overall *F*, which tests age and sex as well."),
        Mistake(
            "age_dropped", education_f("sex"), "That holds only sex constant. The brief has two covariates."
        ),
        Mistake(
            "no_covariates", f_test(fit("C ~ education")).f, "That is the one-way *F*, with no covariates."
        ),
        Mistake(
            "one_coefficient",
            full.coefficients.loc["education[college degree]", "statistic"] ** 2,
            "That tests one dummy variable. Test all of education's together.",
        ),
    )


@question(
    "10.7",
    "the planned contrast",
    "Four levels take part, two on each side. The others weigh 0.",
    "Each side is an average. The reference level takes a weight like any other.",
)
def planned_contrast() -> Number:
    return Number(
        degree(),
        Mistake(
            "not_rescaled", 2 * degree(), "That is a difference of totals. Each side should be an average."
        ),
        Mistake("reversed", -degree()[[0, 2, 1]], "The sides are swapped. The degree holders come first."),
        Mistake("age_dropped", degree(NO_AGE), "That does not hold age constant. Use the full model."),
    )


@question(
    "10.8",
    "the diagnostic plots",
    'Draw them with `lk.plot(model, "diagnostics")`, and read the line under each title.',
    "Judge spread by the scale-location line. A cloud looks narrower wherever it has fewer people.",
)
def diagnostics() -> Choice:
    return Choice(
        "a",
        Mistake(
            "thinning_for_funnel",
            "b",
            "The cloud thins on the right because few people are there. The scale-location line is level.",
        ),
        Mistake(
            "named_for_wrong", "c", "The plots name the three most extreme rows in any data, however sound."
        ),
        Mistake(
            "independence_seen", "d", "These plots cannot show independence. That comes from the design."
        ),
    )


@question(
    "10.9",
    "the most influential person",
    "`lk.influence` measures how far the fit would move without each row.",
    "Cook's distance is in `.table['cooks_d']`. You want the label of its largest value.",
)
def influential() -> Number:
    table = influence(fit()).table
    return Number(
        table["cooks_d"].idxmax(),
        Mistake(
            "position_for_label",
            table["cooks_d"].argmax(),
            "That is a position among the rows used. Rows were dropped, so it is not the label: use `idxmax`.",
        ),
        Mistake(
            "leverage_for_influence",
            table["leverage"].idxmax(),
            "That row has the most unusual predictors. Influence depends on the residual too.",
        ),
        places=0,
    )


@question(
    "10.10",
    "a note for the table",
    "Imagine a reader who sees only the row for `college degree` and its *b*.",
    "They must learn what that group is compared with, and what is held constant.",
)
def table_note() -> Choice:
    return Choice(
        "c",
        Mistake(
            "coding_unstated",
            "a",
            "True, but the reader still cannot tell what each *b* is a difference from.",
        ),
        Mistake("difference_for_mean", "b", "These coefficients are differences between means, not means."),
        Mistake("wrong_coding", "d", "That describes sum coding, which this model does not use."),
    )


@question(
    "10.12",
    "the contrast, bootstrapped",
    "`.draws` has a column for each coefficient. Work out the contrast in every row.",
    "The reference level's difference from itself is 0, so it drops out. Then use `np.quantile`.",
)
def bootstrapped() -> Number:
    result = bootstrap(fit(), seed=1)

    def weighted(b: Any) -> Any:
        return sum(w * b[f"education[{level}]"] for level, w in DEGREE.items() if level != "high school")

    return Number(
        np.quantile(weighted(result.draws), [0.025, 0.975]),
        Mistake(
            "ends_combined",
            weighted(result.table[["ci_low", "ci_high"]].T).to_numpy(),
            "You combined the ends of separate intervals. Combine the draws first, and then take percentiles.",
        ),
        Mistake(
            "ninety_percent",
            np.quantile(weighted(result.draws), [0.05, 0.95]),
            "That leaves 5% in each tail, which makes a 90% interval.",
        ),
        Mistake("t_interval", degree()[1:], "That is the interval from the *t* distribution."),
        places=3,
    )


@question(
    "10.13",
    "without age",
    "Fit the model again without age, and use the same weights.",
    "Keep sex in the model, so that only one thing changes.",
)
def without_age() -> Number:
    return Number(
        degree(NO_AGE)[0],
        Mistake("age_kept", degree()[0], "That is the full model's contrast, with age held constant."),
        Mistake("sex_dropped", degree("C ~ education")[0], "Sex has gone too. Remove only age."),
        places=3,
    )
