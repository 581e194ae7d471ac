"""Week 16: probability, odds and log-odds, on volunteering."""

import numpy as np
from scipy.special import expit, logit

from labkit.data.shipped import load
from labkit.models.linear import lm
from labkit.models.logistic import logistic
from labkit.models.odds import odds
from labkit.practice.answers import Choice, Fit, Function, Mistake, Number
from labkit.practice.questions import question

ROUNDED_STEPS = 0.003  # allows for working from earlier answers, as they were rounded


def counts(sex: str) -> tuple[int, int]:
    """How many volunteered, and how many did not."""
    answers = load("volunteering").query("sex == @sex")["volunteer"]
    return int((answers == "yes").sum()), int((answers == "no").sum())


def share(sex: str, non_volunteers: float = 1) -> float:
    yes, no = counts(sex)
    return yes / (yes + non_volunteers * no)


@question(
    "16.1",
    "a probability",
    "Only the women's row of the table matters.",
    "Divide the women who volunteered by all the women, whether they volunteered or not.",
)
def a_probability() -> Number:
    (yes, no), men = counts("female"), counts("male")
    return Number(
        yes / (yes + no),
        Mistake(
            "odds_for_probability",
            yes / no,
            "Yes divided by no gives the odds. A probability divides by everyone in the group.",
        ),
        Mistake(
            "down_the_column",
            yes / (yes + men[0]),
            "That is the share of volunteers who are women. We want the share of women who volunteered.",
        ),
        Mistake("whole_sample", yes / (yes + no + sum(men)), "Your total includes the men."),
        Mistake("wrong_event", no / (yes + no), "That is the probability of *not* volunteering."),
        Mistake("wrong_group", share("male"), "That is the men's row."),
        places=3,
    )


@question(
    "16.2",
    "odds",
    "Odds set the times that something happened against the times that it did not.",
    "Both numbers that you need are in the men's row. You do not need its total.",
)
def mens_odds() -> Number:
    yes, no = counts("male")
    return Number(
        yes / no,
        Mistake(
            "probability_for_odds",
            share("male"),
            "That is the probability. Odds divide by the men who did *not* volunteer, not by all the men.",
        ),
        Mistake(
            "odds_against", no / yes, "Those are the odds *against* volunteering. The event goes on top."
        ),
        Mistake("wrong_group", odds(share("female")), "Those are the women's odds."),
        places=3,
        slip_slack=0.0005,
    )


@question(
    "16.3",
    "log-odds",
    "Start from your answer to 16.2.",
    "The natural logarithm is `np.log`. Odds below 1 have a negative logarithm.",
)
def mens_log_odds() -> Number:
    p = share("male")
    return Number(
        logit(p),
        Mistake("base_10", np.log10(odds(p)), "That logarithm has base 10. Use the natural one, `np.log`."),
        Mistake(
            "log_of_probability", np.log(p), "That is the logarithm of the probability, not of the odds."
        ),
        Mistake(
            "odds_for_probability",
            logit(odds(p)),
            "You treated the odds as a probability. `lk.log_odds` takes a probability; for odds, use `np.log`.",
        ),
        Mistake("wrong_group", logit(share("female")), "Those are the women's log-odds."),
        Mistake("exp_for_log", np.exp(odds(p)), "`np.exp` goes the other way, from log-odds to odds."),
    )


@question(
    "16.4",
    "back to a probability",
    "There are two steps: from log-odds to odds, and from odds to a probability.",
    "`np.exp` undoes the logarithm. Then the odds are so many yeses for one no: what share of that total is yes?",
)
def back_to_probability() -> Number:
    log_odds = -0.8
    return Number(
        expit(log_odds),
        Mistake(
            "odds_for_probability",
            np.exp(log_odds),
            "Those are the odds. They lie between 0 and 1 here, but they are not a probability. Take one more step.",
        ),
        Mistake("wrong_event", expit(-log_odds), "Negative log-odds mean less than evens. Check the sign."),
        Mistake(
            "exp_skipped",
            log_odds / (1 + log_odds),
            "That formula takes odds, and you gave it log-odds. Undo the logarithm first.",
        ),
    )


@question(
    "16.5",
    "the odds ratio",
    "You have the men's odds. Work out the women's in the same way.",
    '"Men relative to women" puts the men on top of the fraction.',
)
def odds_ratio() -> Number:
    men, women = share("male"), share("female")
    return Number(
        odds(men) / odds(women),
        Mistake(
            "risk_ratio_for_odds_ratio",
            men / women,
            "That is a ratio of probabilities, the risk ratio. Turn each into odds first.",
        ),
        Mistake("upside_down", odds(women) / odds(men), "That is women relative to men. Turn it over."),
        Mistake(
            "counts_compared",
            counts("male")[0] / counts("female")[0],
            "That compares the counts of volunteers. Compare the odds.",
        ),
        Mistake("subtracted", odds(men) - odds(women), "That is a difference. A ratio divides."),
        Mistake(
            "left_in_logs", logit(men) - logit(women), "That is the logarithm of the odds ratio. Undo it."
        ),
        slack=ROUNDED_STEPS,
    )


@question(
    "16.6",
    "times as likely",
    '"Likely" is about probabilities.',
    "Find the men's probability, as you did the women's in 16.1, and divide one by the other.",
)
def risk_ratio() -> Number:
    men, women = share("male"), share("female")
    return Number(
        men / women,
        Mistake(
            "odds_ratio_for_risk_ratio",
            odds(men) / odds(women),
            'That is the odds ratio. "Times as likely" is a ratio of probabilities.',
        ),
        Mistake("upside_down", women / men, "That is women relative to men. Turn it over."),
        Mistake(
            "counts_compared",
            counts("male")[0] / counts("female")[0],
            "That compares counts, but the sample has more women than men. Compare proportions.",
        ),
        Mistake("subtracted", men - women, "That is the risk difference. The sentence needs a ratio."),
        slack=ROUNDED_STEPS,
    )


@question(
    "16.7",
    "the logistic model",
    "The outcome goes on the left of the `~`, as for a linear model.",
    "`lk.logistic` takes a formula and the data. The outcome can stay as words.",
)
def the_model() -> Fit:
    people = load("volunteering")
    return Fit(
        logistic("volunteer ~ sex", people),
        Mistake(
            "swapped",
            logistic("sex ~ volunteer", people, event="male"),
            "That predicts sex from volunteering. The odds ratio is the same, but the probabilities are not.",
        ),
        Mistake(
            "wrong_event",
            logistic("volunteer ~ sex", people, event="no"),
            "That models the odds of *not* volunteering. Leave out `event=`.",
        ),
        Mistake(
            "other_reference",
            logistic("volunteer ~ sex", people, reference={"sex": "male"}),
            "The probabilities are right, but this table compares women with men, and 16.5 compared men "
            "with women. Leave out `reference=`.",
        ),
        same_coefficients=True,
    )


@question(
    "16.8",
    "reading an odds ratio",
    "Try each statement on an example. Suppose that half of the unpaid group volunteer.",
    "Now suppose that a tenth of them do. Which statement survives both examples?",
)
def reading_an_odds_ratio() -> Choice:
    return Choice(
        "b",
        Mistake(
            "odds_ratio_for_risk_ratio",
            "a",
            "That describes a risk ratio of 4. If half of the unpaid group volunteered, could it be true?",
        ),
        Mistake(
            "odds_ratio_for_odds",
            "c",
            "That describes *odds* of 4 in one group. An odds ratio compares two groups, and fixes neither's odds.",
        ),
        Mistake(
            "added_to_log_odds", "d", "Multiplying the odds by 4 adds the *logarithm* of 4 to the log-odds."
        ),
    )


@question(
    "16.9",
    "the true risk ratio, from the explorer",
    "Group A is the one without a reminder. Set its probability, and then the effect size.",
    "Each ratio's label in the read-out gives the truth. The bold number is only this sample's estimate.",
)
def true_risk_ratio() -> Number:
    baseline, ratio = 0.6, 2.5
    reminded = expit(logit(baseline) + np.log(ratio))
    return Number(
        reminded / baseline,
        Mistake("odds_ratio_for_risk_ratio", ratio, "That is the odds ratio. Read the other ratio."),
        Mistake("probability_in_b", reminded, "That is group B's probability. Compare it with group A's."),
        Mistake(
            "baseline_unmoved",
            expit(logit(0.4) + np.log(ratio)) / 0.4,
            "The risk ratio depends on the probability in group A. Move that slider too.",
        ),
        advice="Check both sliders. Then read the truth, in brackets, and not this sample's estimate.",
    )


@question(
    "16.11",
    "applying an odds ratio",
    "An odds ratio multiplies odds, so begin by turning the probability into odds.",
    "Multiply those odds by the ratio, and turn the result back into a probability.",
)
def applying_a_ratio() -> Number:
    p, ratio = 0.35, 2
    return Number(
        expit(logit(p) + np.log(ratio)),
        Mistake(
            "odds_ratio_for_risk_ratio",
            p * ratio,
            "You multiplied the probability. An odds ratio multiplies the odds.",
        ),
        Mistake("odds_for_probability", odds(p) * ratio, "Those are the new odds. Convert them back."),
        Mistake(
            "probability_for_odds",
            p * ratio / (1 + p * ratio),
            "The last step is right, but you began by treating the probability as odds.",
        ),
        Mistake(
            "added_to_log_odds",
            expit(logit(p) + ratio),
            "You added the odds ratio to the log-odds. It is its logarithm that adds.",
        ),
        slack=ROUNDED_STEPS,
    )


@question(
    "16.12",
    "your own converter",
    "The first steps are those of 16.11, with names in place of the numbers.",
    "Work out the old odds from `probability`, multiply, and convert back. Then compare the two probabilities.",
)
def own_converter() -> Function:
    return Function(
        lambda p, ratio: expit(logit(p) + np.log(ratio)) / p,
        Mistake(
            "probability_returned",
            lambda p, ratio: expit(logit(p) + np.log(ratio)),
            "That is the second group's probability. Compare it with the first's.",
        ),
        Mistake(
            "odds_for_probability",
            lambda p, ratio: odds(p) * ratio / p,
            "You divided the new *odds* by the old probability. Convert them to a probability first.",
        ),
        Mistake(
            "upside_down",
            lambda p, ratio: p / expit(logit(p) + np.log(ratio)),
            "The ratio is upside down. The second group goes on top.",
        ),
        trials=[(0.02, 2.0), (0.45, 0.3), (0.9, 6.0)],
        returns="one number, the risk ratio",
    )


@question(
    "16.13",
    "a different way of recruiting",
    "Make a new table, with the `no` column multiplied by 3 and the `yes` column as it was.",
    "Each row now has a new total. Repeat 16.6 and 16.5 with the new numbers.",
)
def different_recruiting() -> Number:
    men, women = share("male", 3), share("female", 3)
    risk, ratio = men / women, odds(men) / odds(women)
    return Number(
        (risk, ratio),
        Mistake("swapped", (ratio, risk), "The two are swapped. The risk ratio comes first."),
        Mistake(
            "old_totals",
            (share("male") / share("female"), ratio),
            "Your risk ratio uses the old totals. Each row now has more people in it.",
        ),
        Mistake("upside_down", (1 / risk, 1 / ratio), "Those are women relative to men."),
        slack=ROUNDED_STEPS,
    )


@question(
    "16.14",
    "the line against the curve",
    "`lk.lm` needs a column of 1s and 0s. Both models keep their predictions in `.fitted`.",
    "Subtract one set of fitted values from the other. `np.abs` drops the signs, and `.max()` finds the largest.",
)
def line_against_curve() -> Number:
    people = load("volunteering")
    people["volunteered"] = (people["volunteer"] == "yes").astype(int)
    line, curve = lm("volunteered ~ extraversion", people), logistic("volunteer ~ extraversion", people)
    gaps = line.fitted - curve.fitted
    return Number(
        gaps.abs().max(),
        Mistake(
            "sign_kept", gaps.max(), "That is the largest gap in one direction only. Drop the signs first."
        ),
        Mistake(
            "log_odds_for_probability",
            (line.fitted - curve.log_odds).abs().max(),
            "You compared probabilities with log-odds. Use `.fitted` for both.",
        ),
        Mistake("average_gap", gaps.abs().mean(), "That is the average gap. Find the largest."),
        places=4,
    )
