"""Logistic regression."""

from math import exp

from numpy.random import Generator
from scipy import stats
from scipy.special import expit

from labkit.course.shared.deviance import chi_squared_worked, deviances
from labkit.course.shared.studies import Survey, decimal, survey, whole
from labkit.page.errors import listing
from labkit.page.tables import Block
from labkit.practice.answers import Mistake
from labkit.practice.drills.kinds import Task, kind
from labkit.practice.drills.layout import coefficients, over, right_tail, short, table, term, worked
from labkit.practice.drills.marking import calculated


def _one_predictor(rng: Generator, study: Survey) -> tuple[list[Block], float, float]:
    x = study.predictors[0]
    b1 = study.slope(rng, x, 0.06, 0.25)
    b0 = round(decimal(rng, -1, 1) - 20 * b1, 2)
    return [study.logistic_opening(whole(rng, 150, 500), [x]), coefficients(b0, {x: b1})], b0, b1


@kind("a predicted probability")
def predicted_probability(rng: Generator) -> Task:
    study = survey(rng)
    (story, b0, b1), score = _one_predictor(rng, study), whole(rng, 13, 27)
    log_odds = b0 + b1 * score
    odds, p = exp(log_odds), float(expit(log_odds))
    return Task(
        [
            *story,
            f"**What is the probability of {study.event} for someone who scores {score} on {study.predictors[0]}?**",
        ],
        calculated(
            lambda step: (found := step(exp(log_odds))) / (1 + found),
            Mistake(
                "log_odds", log_odds, "Those are the log-odds. Turn them into odds, and then a probability."
            ),
            Mistake("odds_for_probability", odds, "Those are the odds. There is one more step."),
            Mistake("wrong_event", 1 - p, "That is the probability that the event does not happen."),
            Mistake(
                "slope_as_probability",
                expit(b1),
                "Convert a whole prediction to a probability, never a slope.",
            ),
            Mistake("intercept_forgotten", expit(b1 * score), "Your log-odds leave out the intercept."),
            places=3,
        ),
        [
            worked(r"\text{log-odds}", "b_0 + b_1 x", rf"{short(b0)} + {term(b1)} \times {score}", log_odds),
            worked(r"\text{odds}", r"\exp(\text{log-odds})", rf"\exp({short(log_odds)})", odds),
            worked("P", over(r"\text{odds}", r"1 + \text{odds}"), over(odds, 1 + odds), p),
        ],
    )


@kind("a slope as an odds ratio")
def slope_as_odds_ratio(rng: Generator) -> Task:
    study = survey(rng)
    (story, _, b1), gap = _one_predictor(rng, study), whole(rng, 2, 8)
    ratio = exp(b1 * gap)
    return Task(
        [
            *story,
            f"**What is the odds ratio for {study.event}, comparing someone with a person who scores {gap} points "
            f"lower on {study.predictors[0]}?**",
        ],
        calculated(
            lambda step: step(exp(b1), 3) ** gap,
            Mistake("left_in_logs", b1 * gap, "That is the difference in log-odds. Take its exp."),
            Mistake("one_point", exp(b1), "That is the odds ratio for one point."),
            Mistake("multiplied", exp(b1) * gap, "Each point multiplies the odds again, so use a power."),
            Mistake(
                "wrong_event", 1 / ratio, "That is upside down: the other event, or the other person on top."
            ),
            Mistake(
                "slope_as_probability",
                expit(b1 * gap),
                "A slope has no probability. Its exp is an odds ratio.",
            ),
        ),
        [
            worked(
                r"\text{odds ratio}",
                r"\exp(b_1 \times \text{gap})",
                rf"\exp({short(b1)} \times {gap})",
                ratio,
            ),
            f"The person with the higher score has {'higher' if b1 > 0 else 'lower'} predicted odds of {study.event}.",
        ],
    )


@kind("a likelihood-ratio test")
def likelihood_ratio(rng: Generator) -> Task:
    study = survey(rng)
    n, k, extra = whole(rng, 150, 500), whole(rng, 1, 3), whole(rng, 1, 3)
    null, reduced, full = deviances(rng, n, extra)
    fall = reduced - full

    def tested(chi2: float, df: int) -> tuple[float, int, float]:
        return chi2, df, float(stats.chi2.sf(chi2, df))

    p = tested(fall, extra)[2]
    return Task(
        [
            f"{study.logistic_opening(n, study.predictors[:k])} A full model adds "
            f"{listing(study.predictors[k : k + extra])}.",
            table({"model": ["null", "reduced", "full"], "deviance": [null, reduced, full]}, places=1),
            "**Compare the full model with the reduced one. What are χ², its degrees of freedom, and *p*?**",
            right_tail("chi2", "df"),
        ],
        calculated(
            lambda step: (fall, extra, p),
            Mistake(
                "against_empty", tested(null - full, k + extra), "That compares the full and null models."
            ),
            Mistake("all_slopes", tested(fall, k + extra), "The df count only the slopes that were added."),
            Mistake("doubled", tested(2 * fall, extra), "A deviance already includes the factor of 2."),
            Mistake(
                "lower_tail",
                (fall, extra, 1 - p),
                "Only a large χ² counts against the null. Take the right tail.",
            ),
            places=3,
        ),
        [
            chi_squared_worked(reduced, full),
            worked(r"\text{df}", r"k_\text{full} - k_\text{reduced}", f"{k + extra} - {k}", extra),
            f"*p* is the area to the right of χ²: `stats.chi2.sf({short(fall)}, {extra})` gives {short(p)}.",
        ],
    )
