"""Interactions and separation in logistic regression."""

from math import log

import numpy as np
from numpy.random import Generator
from scipy import stats

from labkit.course.shared.deviance import chi_squared_worked, deviances
from labkit.course.shared.f_mistakes import incremental_f
from labkit.course.shared.studies import Survey, shuffled, survey, whole
from labkit.page.tables import Block
from labkit.page.wording import p_equals
from labkit.practice.answers import Mistake
from labkit.practice.drills.kinds import Task, kind
from labkit.practice.drills.layout import over, table, worked
from labkit.practice.drills.marking import calculated, lettered

AGES = ("older", "younger")


def _four_cells(study: Survey, yes: list[int], no: list[int]) -> list[Block]:
    return [
        study.logistic_opening(sum(yes) + sum(no), ["group", "age band", "their interaction"])
        + f" The references are {study.groups[0]} and {AGES[0]}.",
        table({"age band": np.repeat(AGES, 2).tolist(), "group": study.groups * 2, "yes": yes, "no": no}),
    ]


@kind("the scale of an interaction")
def ratio_of_odds_ratios(rng: Generator) -> Task:
    study = survey(rng)
    yes, no = ([whole(rng, 15, 60) for _ in range(4)] for _ in range(2))
    odds, risks = np.divide(yes, no).tolist(), np.divide(yes, np.add(yes, no)).tolist()
    older, younger = odds[1] / odds[0], odds[3] / odds[2]
    formula = over(*(rf"\text{{odds, {group}}}" for group in reversed(study.groups)))

    def of_counts(top: int) -> str:
        return over(f"{yes[top]} / {no[top]}", f"{yes[top - 1]} / {no[top - 1]}")

    return Task(
        [*_four_cells(study, yes, no), "**What is the exp of the product term's coefficient?**"],
        calculated(
            lambda step: step(step(odds[3]) / step(odds[2])) / step(step(odds[1]) / step(odds[0])),
            Mistake(
                "wrong_scale",
                (risks[3] - risks[2]) - (risks[1] - risks[0]),
                "That is the interaction in probabilities. The model's product term compares odds ratios.",
            ),
            Mistake(
                "risk_ratios",
                risks[3] / risks[2] / (risks[1] / risks[0]),
                "That compares risk ratios. Use odds.",
            ),
            Mistake(
                "one_odds_ratio", younger, "That is one age band's odds ratio. Compare it with the other's."
            ),
            Mistake(
                "upside_down", older / younger, "That is upside down. The reference band goes on the bottom."
            ),
            Mistake("left_in_logs", log(younger / older), "That is the coefficient itself. Take its exp."),
        ),
        [
            "Find the odds ratio (OR) for the groups within each age band, and then the ratio of the two.",
            worked(r"\text{OR}_\text{older}", formula, of_counts(1), older),
            worked(r"\text{OR}_\text{younger}", formula, of_counts(3), younger),
            worked(
                r"\exp(b_3)",
                over(r"\text{OR}_\text{younger}", r"\text{OR}_\text{older}"),
                over(younger, older),
                younger / older,
            ),
        ],
    )


@kind("testing a logistic interaction")
def interaction_test(rng: Generator) -> Task:
    study = survey(rng)
    n, regions = whole(rng, 200, 600), whole(rng, 3, 5)
    x, products = study.predictors[0], regions - 1
    null, reduced, full = deviances(rng, n, products)
    fall, df = reduced - full, n - 2 * regions
    return Task(
        [
            f"{study.logistic_opening(n, [x, 'region'])} There are {regions} regions. A full model lets the slope "
            f"of {x} differ between them. The reduced model gives them all one slope.",
            table({"model": ["null", "reduced", "full"], "deviance": [null, reduced, full]}, places=1),
            "**What is the test statistic for the interaction, and how many slopes does it test?**",
        ],
        calculated(
            lambda step: (fall, products),
            Mistake(
                "f_for_deviance",
                (incremental_f(reduced, df + products, full, df), products),
                "That is an *F*, with deviances in place of RSS. A logistic model has no error variance to divide by.",
            ),
            Mistake(
                "divided_by_df",
                (fall / products, products),
                "The fall in deviance is used whole, not per slope.",
            ),
            Mistake(
                "one_coefficient",
                (fall, 1),
                "The interaction has a product for each of the region's dummies.",
            ),
            Mistake(
                "levels_for_df", (fall, regions), "The reference region has no dummy, and so no product."
            ),
            Mistake("against_empty", (null - full, 2 * regions - 1), "That tests the whole model."),
        ),
        [
            chi_squared_worked(reduced, full),
            worked(r"\text{df}", r"\text{regions} - 1", f"{regions} - 1", products),
            f"On the χ² distribution with {products} df, {p_equals(stats.chi2.sf(fall, products))}.",
        ],
    )


@kind("a coefficient with no estimate")
def separation(rng: Generator) -> Task:
    study = survey(rng)
    one_sided, small, even, lopsided = shuffled(rng, range(4))
    yes, no = [0] * 4, [0] * 4
    for cell, counts in {
        one_sided: [0, whole(rng, 14, 30)],
        small: [whole(rng, 3, 6), whole(rng, 3, 6)],
        even: [whole(rng, 15, 30)] * 2,
        lopsided: [whole(rng, 2, 4), whole(rng, 35, 60)],
    }.items():
        yes[cell], no[cell] = shuffled(rng, counts)
    cells = [f"{age}, {group}" for age in AGES for group in study.groups]
    options, answer = lettered(
        rng,
        cells[one_sided],
        Mistake(
            "small_cell",
            cells[small],
            "That cell is small, so its log-odds are imprecise, but they are finite.",
        ),
        Mistake(
            "even_split", cells[even], "An even split has odds of 1 and log-odds of 0, which is no trouble."
        ),
        Mistake("rare_outcome", cells[lopsided], "That cell is lopsided, but it does have both outcomes."),
    )
    return Task(
        [
            *_four_cells(study, yes, no),
            "**Which cell leaves a coefficient with no finite estimate?**",
            *options,
        ],
        answer,
        [
            "This model fits each cell's own log-odds, ln(yes / no), which are finite only if both counts are above 0.",
            f"One cell ({cells[one_sided]}) has {yes[one_sided]} yes and {no[one_sided]} no. The fit keeps improving "
            f"as its log-odds head for {'plus' if yes[one_sided] else 'minus'} infinity. This is separation.",
        ],
    )
