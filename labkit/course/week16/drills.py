"""Probability, odds and log-odds."""

from math import log, log10

from numpy.random import Generator

from labkit.course.shared.studies import decimal, one_of, survey, whole
from labkit.page.wording import proportion
from labkit.practice.answers import Mistake
from labkit.practice.drills.kinds import Task, kind
from labkit.practice.drills.layout import over, short, table, worked
from labkit.practice.drills.marking import calculated


@kind("odds and log-odds")
def odds_from_counts(rng: Generator) -> Task:
    study, n = survey(rng), whole(rng, 60, 300)
    yes = round(n * decimal(rng, 0.15, 0.85))
    p, odds = yes / n, yes / (n - yes)
    return Task(
        [
            f"In a made-up survey of {n} {study.people}, {yes} report {study.event}.",
            f"**What are the odds and the log-odds of {study.event}?**",
        ],
        calculated(
            lambda step: (found := step(p) / step(1 - p), log(step(found))),
            Mistake(
                "probability_for_odds",
                (p, log(p)),
                "That is the probability. Odds set yes against no, not against all.",
            ),
            Mistake(
                "wrong_event", (1 / odds, -log(odds)), "Those are the odds against. The event goes on top."
            ),
            Mistake(
                "base_10", (odds, log10(odds)), "The odds are right. Use the natural logarithm, `np.log`."
            ),
        ),
        [
            worked(
                r"\text{odds}",
                over("P", "1 - P") + " = " + over(r"\text{yes}", r"\text{no}"),
                over(yes, n - yes),
                odds,
            ),
            worked(r"\text{log-odds}", r"\ln(\text{odds})", rf"\ln({short(odds)})", log(odds)),
        ],
    )


@kind("an odds ratio")
def odds_ratio(rng: Generator) -> Task:
    study = survey(rng)
    first, second = study.groups
    yes, no = ([whole(rng, 15, 80) for _ in range(2)] for _ in range(2))
    odds, risks = (
        [yes[each] / no[each] for each in (0, 1)],
        [yes[each] / (yes[each] + no[each]) for each in (0, 1)],
    )
    ratio = odds[1] / odds[0]
    return Task(
        [
            f"A made-up survey asks two groups of {study.people} about {study.event}.",
            table({"group": study.groups, "yes": yes, "no": no}),
            f"**What is the odds ratio for a yes, comparing the {second} group with the {first} group?**",
        ],
        calculated(
            lambda step: step(odds[1]) / step(odds[0]),
            Mistake(
                "risk_ratio", risks[1] / risks[0], "That is the risk ratio, which compares probabilities."
            ),
            Mistake(
                "upside_down",
                1 / ratio,
                f"That is upside down. The {second} group's odds of a yes go on top.",
            ),
            Mistake(
                "subtracted", odds[1] - odds[0], "That is a difference between odds. A ratio divides them."
            ),
            Mistake("left_in_logs", log(ratio), "That is the logarithm of the odds ratio."),
        ),
        [
            worked(
                r"\text{odds ratio}",
                over(rf"\text{{yes / no, {second}}}", rf"\text{{yes / no, {first}}}"),
                f"{over(f'{yes[1]} / {no[1]}', f'{yes[0]} / {no[0]}')} = {over(odds[1], odds[0])}",
                ratio,
            ),
            f"This is not how many times as likely a yes is. That is the risk ratio, {risks[1] / risks[0]:.2f}.",
        ],
    )


@kind("from an odds ratio to a probability")
def applied_odds_ratio(rng: Generator) -> Task:
    study = survey(rng)
    first, second = study.groups
    p, ratio = decimal(rng, 0.15, 0.6), one_of(rng, [decimal(rng, 0.3, 0.7), decimal(rng, 1.5, 4)])
    before = p / (1 - p)
    after = before * ratio
    return Task(
        [
            f"In a made-up population of {study.people}, the probability of {study.event} is {proportion(p, 2)} in "
            f"the {first} group. The odds ratio, {second} over {first}, is {ratio:.2f}.",
            f"**What is the probability in the {second} group?**",
        ],
        calculated(
            lambda step: (odds := step(step(before) * ratio)) / (1 + odds),
            Mistake("as_risk_ratio", p * ratio, "An odds ratio multiplies the odds, not the probability."),
            Mistake(
                "odds_for_probability",
                after,
                "Those are the group's odds. Turn them back into a probability.",
            ),
            Mistake(
                "probability_as_odds",
                p * ratio / (1 + p * ratio),
                "Turn the first probability into odds first.",
            ),
            Mistake(
                "divided",
                before / (ratio + before),
                f"The {second} group is on top of the ratio, so multiply.",
            ),
            places=3,
        ),
        [
            worked(
                r"\text{odds}",
                over(r"P_\text{first}", r"1 - P_\text{first}") + r" \times \text{odds ratio}",
                rf"{over(p, 1 - p)} \times {short(ratio)}",
                after,
            ),
            worked(
                "P", over(r"\text{odds}", r"1 + \text{odds}"), over(after, 1 + after), after / (1 + after)
            ),
        ],
    )
