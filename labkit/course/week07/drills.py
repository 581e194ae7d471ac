"""Sum coding and planned contrasts."""

import numpy as np
from numpy.random import Generator

from labkit.course.shared.studies import decimal, either_sign, experiment, shuffled, whole
from labkit.practice.answers import Mistake
from labkit.practice.drills.kinds import Task, kind
from labkit.practice.drills.layout import added, coefficients, over, short, table, term, worked
from labkit.practice.drills.marking import calculated


@kind("the coefficients of sum coding")
def sum_coefficients(rng: Generator) -> Task:
    g = whole(rng, 3, 4)
    study = experiment(rng, g)
    sizes, means = [whole(rng, 10, 40) for _ in range(g)], [decimal(rng, 35, 55, 1) for _ in range(g)]
    which = whole(rng, 1, g - 2)
    level, mean = study.levels[which], means[which]
    centre, of_all = sum(means) / g, float(np.average(means, weights=sizes))
    return Task(
        [
            study.opening(sum(sizes)),
            table({study.factor: study.levels, "n": sizes, "mean": means}, places=1),
            f"**Under sum coding, what are the intercept and the coefficient for {level}?**",
        ],
        calculated(
            lambda step: (centre, mean - step(centre)),
            Mistake(
                "mean_of_all_cases",
                (of_all, mean - of_all),
                "That is the mean of everyone. Sum coding counts each group equally, whatever its size.",
            ),
            Mistake(
                "treatment_coding", (means[0], mean - means[0]), "Those are dummy coding's coefficients."
            ),
            Mistake(
                "reversed", (centre, centre - mean), "An effect is the group's mean minus the intercept."
            ),
            Mistake(
                "mean_as_effect",
                (centre, mean),
                "The coefficient is a distance from the intercept, not a mean.",
            ),
        ),
        [
            worked("b_0", over(r"\text{sum of the group means}", "g"), over(added(means), g), centre),
            worked(
                r"\text{effect}",
                r"\text{group mean} - b_0",
                f"{short(mean)} - {short(centre)}",
                mean - centre,
            ),
        ],
    )


@kind("the omitted level")
def missing_level(rng: Generator) -> Task:
    g = whole(rng, 3, 4)
    study = experiment(rng, g)
    *shown, last = study.levels
    b0, effects = decimal(rng, 30, 60), {level: either_sign(rng, 0.5, 5) for level in shown}
    effect = -sum(effects.values())
    return Task(
        [
            f"{study.opening(g * whole(rng, 12, 30))} The model uses sum coding.",
            coefficients(b0, effects),
            f"**What is the mean of the {last} group?**",
        ],
        calculated(
            lambda step: b0 + effect,
            Mistake(
                "as_reference",
                b0,
                "Sum coding has no reference group. The omitted level has an effect too.",
            ),
            Mistake(
                "sign_lost",
                b0 - effect,
                "All the effects add up to zero, so this one is minus the others' sum.",
            ),
            Mistake("effect_as_mean", effect, "That is the group's effect. Add it to the intercept."),
        ),
        [
            worked(
                r"\text{effect}",
                r"-(\text{sum of the other effects})",
                f"-({added(effects.values())})",
                effect,
            ),
            worked(r"\text{mean}", r"b_0 + \text{effect}", added([b0, effect]), b0 + effect),
        ],
    )


@kind("a planned contrast")
def contrast(rng: Generator) -> Task:
    study, means = experiment(rng, 4), np.array([decimal(rng, 35, 55, 1) for _ in range(4)])
    order = shuffled(rng, range(4))
    a, b, c, d = (study.levels[each] for each in order)
    if whole(rng, 0, 1):
        asked, as_worded = (
            f"the average of {a} and {b}, minus the average of {c} and {d}",
            [0.5, 0.5, -0.5, -0.5],
        )
    else:
        asked, as_worded = f"{a} minus the average of {b} and {c}", [1, -0.5, -0.5, 0]
    weights = np.zeros(4)
    weights[order] = as_worded
    estimate = float(weights @ means)
    products = (rf"{term(weight)} \times {short(mean)}" for weight, mean in zip(weights, means, strict=True))
    return Task(
        [
            study.opening(4 * whole(rng, 12, 30)),
            table({study.factor: study.levels, "mean": means.tolist()}, places=1),
            f"**Estimate this contrast: {asked}.**",
        ],
        calculated(
            lambda step: estimate,
            Mistake(
                "weights_out_of_order",
                means @ as_worded,
                "Your weights follow the order of the question, but the means follow the table's. Match them by name.",
            ),
            Mistake(
                "not_averaged",
                means @ np.sign(weights),
                "To average two groups, give each a weight of a half.",
            ),
            Mistake("reversed", -estimate, "The subtraction is the wrong way round."),
        ),
        [
            f"In the table's order, the weights are {', '.join(map(short, weights))}. They add up to zero.",
            worked(
                r"\text{estimate}", r"\sum \text{weight} \times \text{mean}", " + ".join(products), estimate
            ),
        ],
    )
