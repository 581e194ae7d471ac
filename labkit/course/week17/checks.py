"""Week 17: logistic regression, on job_search."""

import numpy as np
from scipy import stats
from scipy.special import expit

from labkit.course.explorers import lr_test as explorer
from labkit.data.shipped import load
from labkit.models.logistic import LogisticModel, logistic
from labkit.practice.answers import Choice, Fit, Function, Mistake, Number
from labkit.practice.questions import question
from labkit.topics.comparing.lr_test import lr_test

FORMULA = "employed ~ age + sex + group"
PREDICTED, OUTCOMES = np.array([0.8, 0.3, 0.6, 0.25]), np.array([1, 0, 0, 1])
GIVEN = np.where(OUTCOMES == 1, PREDICTED, 1 - PREDICTED)
BASE_10 = "That logarithm has base 10. Use the natural one, `np.log`."


def fit(formula: str = FORMULA, event: str = "yes") -> LogisticModel:
    return logistic(formula, load("job_search"), event=event)


def estimates() -> np.ndarray:
    """The intercept, then the slopes of age, being male and the workshop."""
    return fit().tests["estimate"].to_numpy()


@question(
    "17.1",
    "a likelihood",
    "Look again at section 4 of the lesson, on likelihood.",
    "Multiply the probabilities of what happened. For someone who was not employed, use 1 minus the "
    "prediction.",
    "`likelihood = 0.80 * (1 - ___) * (1 - ___) * ___`",
)
def likelihood() -> Number:
    return Number(
        GIVEN.prod(),
        Mistake(
            "outcomes_ignored",
            PREDICTED.prod(),
            "That is the probability that all four are employed. Two of them were not.",
        ),
        Mistake("added", GIVEN.sum(), "The probability of all four outcomes is a product, not a sum."),
        Mistake("wrong_event", (1 - GIVEN).prod(), "You used the probability of what did *not* happen."),
        Mistake(
            "logarithm_taken", np.log(GIVEN.prod()), "That is the log-likelihood. Leave out the logarithm."
        ),
        places=3,
    )


@question(
    "17.2",
    "a deviance",
    "Look again at section 5 of the lesson, on deviance.",
    "Take the natural logarithm of the likelihood. Then multiply by −2.",
    "`deviance = ___ * np.log(___)`",
)
def deviance() -> Number:
    log_likelihood = np.log(GIVEN.prod())
    return Number(
        -2 * log_likelihood,
        Mistake("log_likelihood", log_likelihood, "That is the log-likelihood. There is one more step."),
        Mistake("not_doubled", -log_likelihood, "The sign is right, but a factor is missing."),
        Mistake("base_10", -2 * np.log10(GIVEN.prod()), BASE_10),
        Mistake(
            "outcomes_ignored",
            -2 * np.log(PREDICTED.prod()),
            "The method is right, but the likelihood is not. Go back to 17.1.",
        ),
        Mistake("no_logarithm", -2 * GIVEN.prod(), "Take the logarithm of the likelihood first."),
    )


@question(
    "17.3",
    "the model",
    "Look again at section 2 of the lesson, on a model with several predictors.",
    "The outcome is yes or no, so use `lk.logistic`. Join the predictors with `+`.",
    '`model = lk.logistic("___ ~ age + ___ + ___", jobs)`',
)
def the_model() -> Fit:
    return Fit(
        fit(),
        Mistake("wrong_event", fit(event="no"), "That models the odds of *not* being employed."),
        Mistake(
            "added_interaction",
            fit("employed ~ age * sex * group"),
            "`*` adds interactions. Join the predictors with `+`.",
        ),
        Mistake(
            "other_reference",
            logistic(FORMULA, load("job_search"), reference={"group": "workshop"}),
            "The probabilities are right, but a later question needs the workshop's row of the table. "
            "Keep the booklet as the reference.",
        ),
        same_coefficients=("age", "group"),
    )


@question(
    "17.4",
    "an odds ratio for ten years",
    "Look again at section 2 of the lesson, on a step of ten years.",
    "Multiply the slope by 10, and then take exp.",
    '`ten_years = np.exp(___ * model.estimates["___"])`',
)
def ten_years() -> Number:
    b = estimates()[1]
    return Number(
        np.exp(10 * b),
        Mistake("one_year", np.exp(b), "That is the odds ratio for one year."),
        Mistake(
            "ratio_times_ten",
            10 * np.exp(b),
            "Ten years multiply the odds by the yearly ratio ten times over, which is not ten times that ratio.",
        ),
        Mistake(
            "percentages_added",
            1 + 10 * (np.exp(b) - 1),
            "You added up ten equal falls. Each year's fall is a share of what is left, so the ratios multiply.",
        ),
        Mistake("left_in_logs", 10 * b, "That is the change in log-odds. An odds ratio is never negative."),
        Mistake("upside_down", np.exp(-10 * b), "That is for ten years *younger*. Keep the slope's sign."),
        Mistake(
            "slope_as_probability",
            expit(10 * b),
            "You converted a slope to a probability. A slope is a change in log-odds, and its exp is a ratio.",
        ),
        Mistake(
            "rounded_early",
            round(np.exp(b), 2) ** 10,
            "The method is right, but you rounded the yearly ratio first, and the error grew with each "
            "year. Keep all its decimals.",
        ),
        slack=0.002,
    )


@question(
    "17.5",
    "a predicted probability",
    "Look again at section 3 of the lesson, on the three steps.",
    "Add up his log-odds first. Each dummy variable is 1 or 0. There are four terms, counting the "
    "intercept. Convert their total to odds, and the odds to a probability.",
    "`log_odds = intercept + ___ * b_age + b_male + ___`, then `odds = np.exp(___)`, and then `odds / (1 "
    "+ ___)`",
)
def predicted_probability() -> Number:
    intercept, age, male, workshop = estimates()
    log_odds = intercept + 40 * age + male + workshop
    return Number(
        expit(log_odds),
        Mistake("left_in_logs", log_odds, "Those are his log-odds. Convert them."),
        Mistake("odds_for_probability", np.exp(log_odds), "Those are his odds. There is one more step."),
        Mistake("wrong_event", expit(-log_odds), "That is the probability that he is *not* employed."),
        Mistake("no_intercept", expit(log_odds - intercept), "The intercept is missing from the log-odds."),
        Mistake("reference_sex", expit(log_odds - male), "That is for a woman. His `sex[male]` dummy is 1."),
        Mistake("reference_group", expit(log_odds - workshop), "That is for the booklet group."),
    )


@question(
    "17.6",
    "a difference in probability",
    "Look again at section 3 of the lesson, on predicted probabilities.",
    "No single coefficient gives this. You need two predictions. Repeat 17.5 with the workshop dummy set "
    "to 0, and subtract.",
    "`booklet_odds = np.exp(intercept + 40 * b_age + ___)`, and then `difference = probability - "
    "booklet_odds / (1 + ___)`",
)
def difference_in_probability() -> Number:
    intercept, age, male, workshop = estimates()
    booklet = intercept + 40 * age + male
    return Number(
        expit(booklet + workshop) - expit(booklet),
        Mistake(
            "slope_as_probability",
            expit(workshop),
            "You converted the slope itself to a probability. Convert whole predictions, and then subtract.",
        ),
        Mistake("slope_as_difference", workshop, "That is the difference in log-odds, not in probability."),
        Mistake(
            "odds_ratio_as_difference",
            np.exp(workshop) - 1,
            "That is the odds ratio minus 1, or else his probability with the booklet: the two happen to agree. "
            "You need the difference between two probabilities.",
        ),
        Mistake(
            "from_evens",
            expit(workshop) - 0.5,
            "That is the rise for someone who starts at a probability of one half. He starts lower.",
        ),
        places=3,
        slack=0.001,
    )


@question(
    "17.7",
    "a classmate's model",
    "Look again at section 2 of the lesson, on predicting the wrong event.",
    "The line under the title names the event. The other event has the odds ratio upside down.",
    "`men_to_women = 1 / ___`",
)
def classmates_model() -> Number:
    b = fit("employed ~ sex").tests["estimate"].iloc[1]
    return Number(
        np.exp(b),
        Mistake(
            "wrong_event",
            np.exp(-b),
            "That is the table's odds ratio, but for which event? The line under the title says.",
        ),
        Mistake(
            "mirrored_about_one",
            2 - np.exp(-b),
            "The direction is right, but ratios are reversed by dividing: the opposite of halving is doubling.",
        ),
        Mistake(
            "negated", -np.exp(-b), "Changing the sign reverses log-odds. An odds ratio is never negative."
        ),
        Mistake("taken_from_one", 1 - np.exp(-b), "Subtracting from 1 reverses a probability, not a ratio."),
        Mistake("left_in_logs", b, "That is the right slope, in log-odds. Turn it into a ratio."),
        slack=0.002,
    )


@question(
    "17.8",
    "the likelihood-ratio χ²",
    "Look again at section 6 of the lesson, on the likelihood-ratio test.",
    "Fit the larger model first. Each model has a `.deviance`. χ² is how far the deviance falls. Unlike "
    "*F*, it is not divided by anything.",
    '`with_education = lk.logistic("employed ~ age + sex + group + ___", jobs)`, and then `chi2 = '
    "model.deviance - ___.deviance`",
)
def chi_squared() -> Number:
    test = lr_test(fit(), fit(f"{FORMULA} + education"))
    return Number(
        test.chi2,
        Mistake(
            "against_empty",
            lr_test(test.full).chi2,
            "That compares the larger model with the null model. Compare it with the model from 17.3.",
        ),
        Mistake(
            "divided_by_df", test.chi2 / test.df, "χ² is the whole fall in deviance, not the fall per slope."
        ),
        Mistake("doubled_again", 2 * test.chi2, "A deviance already has the factor of 2 in it."),
        Mistake("not_doubled", test.chi2 / 2, "That is the rise in log-likelihood. Use the deviances."),
        Mistake(
            "covariates_dropped",
            lr_test(fit("employed ~ education")).chi2,
            "That tests education alone. Keep the other three predictors in both models.",
        ),
        slack=0.006,  # a difference of two deviances, each shown to two places
    )


@question(
    "17.9",
    "from χ² to p",
    "Look again at section 6 of the lesson, on finding *p*.",
    "The df are the slopes that were added. A categorical predictor has one slope fewer than it has levels.",
    "`p = stats.chi2.sf(chi2, ___)`",
)
def p_from_chi_squared() -> Number:
    test = lr_test(fit(), fit(f"{FORMULA} + education"))
    return Number(
        test.p,
        Mistake(
            "one_df", stats.chi2.sf(test.chi2, 1), "`education` is one variable, but it adds several slopes."
        ),
        Mistake(
            "every_level",
            stats.chi2.sf(test.chi2, test.df + 1),
            "Your df are one too many. The reference level has no slope of its own.",
        ),
        Mistake("lower_tail", 1 - test.p, "That is the area to the left. A real effect makes χ² large."),
        Mistake(
            "all_slopes",
            stats.chi2.sf(test.chi2, test.full.df_model),
            "Your df count every slope. Count only the added ones.",
        ),
        Mistake(
            "residual_df",
            stats.chi2.sf(test.chi2, test.full.df_residual),
            "A *p* of 1 is what the residual df would give. Unlike *F*, χ² has only one df: the number of "
            "slopes that were added.",
        ),
    )


@question(
    "17.10",
    "reading an interval",
    "Look again at section 2 of the lesson, on an odds ratio's interval.",
    "What odds ratio would mean no difference between the groups? Every value inside the interval is "
    "compatible with the data. Look at both of its ends.",
    "Run `model.odds_ratios`. The interval runs from ___ to ___, and no effect would be an odds ratio of "
    "___.",
)
def reading_an_interval() -> Choice:
    return Choice(
        "d",
        Mistake("zero_for_one", "a", "An odds ratio is always above 0. No difference is a ratio of 1."),
        Mistake(
            "null_accepted",
            "b",
            "The interval includes no effect, but it includes sizeable benefits too. It cannot rule them out.",
        ),
        Mistake(
            "odds_ratio_for_risk_ratio",
            "c",
            "The ratio is about odds, not probabilities. Employment is common here, so the two differ.",
        ),
    )


@question(
    "17.11",
    "power, from the explorer",
    "Look again at section 6 of the lesson, on the explorer, and at Going further, on rare events.",
    "Three sliders need to move. Leave α as it is. Power is the last number in the read-out. It does not "
    "change with *New sample*.",
    "Set the sample size to ___, the odds ratio to ___ and *Probability of yes at the mean* to ___.",
)
def power_from_explorer() -> Number:
    def power(baseline: float) -> float:
        return explorer.compute(n=150, odds_ratio=1.5, baseline=baseline, alpha=0.05, seed=1).power

    return Number(
        power(0.2),
        Mistake(
            "baseline_unmoved",
            power(0.5),
            "That is the power when half of the people have the event. Move the probability slider too.",
        ),
        Mistake("alpha_for_power", 0.05, "α is how often a test is significant when there is *no* effect."),
        slack=0.01,
        advice="Check the three sliders, and read the power, not this sample's *p*.",
    )


def _deviance(b0: float, b1: float, x: np.ndarray, y: np.ndarray) -> float:
    return -2 * stats.bernoulli.logpmf(y, expit(b0 + b1 * x)).sum()


@question(
    "17.13",
    "your own deviance",
    "Look again at section 5 of the lesson, on deviance.",
    "Go from the coefficients to log-odds, to probabilities, and then to the probability of what "
    "happened. `np.where(y == 1, ..., ...)` chooses for each person. Add up logarithms: a long product "
    "rounds to zero.",
    "`odds = np.exp(b0 + ___ * x)`, `p = odds / (1 + ___)`, `given = np.where(y == 1, p, ___)`, and then "
    "`return ___ * np.sum(np.log(given))`",
)
def own_deviance() -> Function:
    random = np.random.default_rng(1713)
    return Function(
        _deviance,
        Mistake(
            "log_likelihood",
            lambda *given: _deviance(*given) / -2,
            "That is the log-likelihood. There is one more step.",
        ),
        Mistake("not_doubled", lambda *given: _deviance(*given) / 2, "A factor of 2 is missing."),
        Mistake("base_10", lambda *given: _deviance(*given) / np.log(10), BASE_10),
        Mistake(
            "outcomes_ignored",
            lambda b0, b1, x, y: _deviance(b0, b1, x, np.ones_like(y)),
            "You used the probability of yes for everyone. Where `y` is 0, use the probability of no.",
        ),
        Mistake(
            "wrong_event",
            lambda b0, b1, x, y: _deviance(b0, b1, x, 1 - y),
            "You used the probability of what did *not* happen.",
        ),
        trials=[
            (b0, b1, random.standard_normal(n), random.integers(0, 2, n))
            for b0, b1, n in ((0.4, -0.7, 15), (-1.2, 0.5, 60), (0.1, 1.3, 200))
        ],
        returns="one number, the deviance",
    )


@question(
    "17.14",
    "the age of even odds",
    "Look again at section 3 of the lesson, on predicting from the equation.",
    "What are the log-odds when the probability is one half? Set his equation equal to that value. Gather"
    " the terms without age on one side, and divide.",
    "0 = intercept + b_age × age + b_male + b_workshop, so `even_age = -(intercept + ___ + ___) / ___`",
)
def age_of_even_odds() -> Number:
    intercept, age, male, workshop = estimates()
    rest = intercept + male + workshop
    return Number(
        -rest / age,
        Mistake(
            "probability_for_log_odds",
            (0.5 - rest) / age,
            "You set the log-odds to one half. It is the probability that is one half.",
        ),
        Mistake(
            "odds_for_log_odds", (1 - rest) / age, "You set the log-odds to 1. It is the odds that are 1."
        ),
        Mistake(
            "dummies_left_out",
            -intercept / age,
            "That is for a woman with the booklet. Both of his dummy variables are 1.",
        ),
        places=1,
        slack=0.05,
    )


@question(
    "17.15",
    "from a slope to an odds ratio",
    "Look again at section 2 of the lesson, on reading a slope.",
    "The odds ratio is exp of the slope.",
    "`odds_ratio = np.exp(___)`",
)
def slope_to_ratio() -> Number:
    return Number(
        np.exp(0.5),
        Mistake("left_in_logs", 0.5, "That is the slope, in log-odds. Take exp of it."),
        Mistake("log_for_exp", np.log(0.5), "`np.log` goes the other way. Use `np.exp`."),
        Mistake(
            "slope_as_probability",
            expit(0.5),
            "Stop after taking exp. A slope cannot be turned into a probability.",
        ),
    )


@question(
    "17.16",
    "a plot of the curve",
    "Look again at section 1 of the lesson, on drawing the curve.",
    "Fit a model with age alone, and plot it. Then read the curve's height at each end.",
    '`by_age = lk.logistic("employed ~ ___", jobs)`, and then `lk.plot(___)`',
)
def plot_of_the_curve() -> Choice:
    return Choice(
        "b",
        Mistake("direction", "a", "Follow the curve from left to right. Does it go up or down?"),
        Mistake(
            "whole_curve",
            "c",
            "Read the vertical axis. These ages cover only part of the S, and the curve never gets near 1.",
        ),
    )


@question(
    "17.17",
    "reading R output",
    "Look again at section 6 of the lesson, on the fall in deviance.",
    "R calls the fitted model's deviance the residual deviance. Subtract it from the null deviance.",
    "`overall_chi2 = ___ - ___`",
)
def reading_r() -> Number:
    return Number(
        18,
        Mistake("divided_by_df", 9, "χ² is the whole fall in deviance. Do not divide it by the df."),
        Mistake("doubled_again", 36, "A deviance already has the factor of 2 in it."),
        Mistake("gave_df", 2, "That is the test's df. χ² is the difference between the two deviances."),
    )


@question(
    "17.18",
    "the faulty sentence",
    "Look again at section 2 of the lesson, on what an odds ratio multiplies.",
    "Check each sentence against the scale that it names: odds, or probability.",
    "An odds ratio multiplies the ___. Two steps multiply them by 1.50 × ___.",
)
def faulty_sentence() -> Choice:
    return Choice(
        "b",
        Mistake("interval", "a", "That sentence is right. The whole interval is above 1."),
        Mistake(
            "two_steps",
            "c",
            "That sentence is right. Each application multiplies the odds again, and 1.50 × 1.50 = 2.25.",
        ),
    )
