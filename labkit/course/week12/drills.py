"""A numeric moderator."""

from math import ceil, floor

import numpy as np
from numpy.random import Generator
from scipy import stats

from labkit.course.shared.studies import Survey, decimal, either_sign, one_of, survey, whole
from labkit.page.tables import Block
from labkit.practice.answers import Mistake
from labkit.practice.drills.kinds import Task, kind
from labkit.practice.drills.layout import coefficients, short, term, worked
from labkit.practice.drills.marking import calculated, lettered


def _uncentred(rng: Generator, study: Survey) -> tuple[list[Block], float, float, float, float, float]:
    """The story, b1, b2, b3 and both means, for a model whose slopes are sensible in the middle of the data."""
    x, z = study.predictors[:2]
    mean_x, mean_z, b3 = decimal(rng, 12, 22, 1), decimal(rng, 12, 22, 1), either_sign(rng, 0.03, 0.09)
    b1, b2 = round(study.slope(rng, x) - b3 * mean_z, 2), round(study.slope(rng, z) - b3 * mean_x, 2)
    b0 = round(decimal(rng, 45, 60) - b1 * mean_x - b2 * mean_z - b3 * mean_x * mean_z, 2)
    story: list[Block] = [
        f"{study.opening(whole(rng, 150, 400), 2, 'their product')} Nothing is centred. The mean of {x} is "
        f"{mean_x}, and the mean of {z} is {mean_z}.",
        coefficients(b0, {x: b1, z: b2, f"{x} × {z}": b3}),
    ]
    return story, b1, b2, b3, mean_x, mean_z


@kind("a simple slope")
def simple_slope(rng: Generator) -> Task:
    study = survey(rng)
    x, z = study.predictors[:2]
    story, b1, b2, b3, _, mean = _uncentred(rng, study)
    sd, (side, sign, symbol) = decimal(rng, 3, 5, 1), one_of(rng, [("above", 1, "+"), ("below", -1, "-")])
    at = mean + sign * sd
    return Task(
        [
            *story,
            f"The SD of {z} is {sd}.",
            f"**What is the slope of {x} when {z} is one SD {side} its mean?**",
        ],
        calculated(
            lambda step: b1 + step(b3 * at),
            Mistake(
                "slope_at_zero", b1, f"That is the slope where {z} is zero, far from the people in question."
            ),
            Mistake(
                "as_if_centred",
                b1 + b3 * sign * sd,
                f"The model uses raw scores, so start from the mean of {z}.",
            ),
            Mistake(
                "wrong_coefficient", b2 + b3 * at, f"Start from the coefficient of {x}, not that of {z}."
            ),
            Mistake(
                "other_side", b1 + b3 * (mean - sign * sd), "That is one SD on the other side of the mean."
            ),
            Mistake("product_alone", b3 * at, f"That is how far the slope has changed since {z} was zero."),
        ),
        [
            worked("z", rf"\text{{mean}} {symbol} \text{{SD}}", f"{mean} {symbol} {sd}", at),
            worked(
                r"\text{slope}", "b_1 + b_3 z", rf"{short(b1)} + {term(b3)} \times {short(at)}", b1 + b3 * at
            ),
        ],
    )


@kind("what centring changes")
def after_centring(rng: Generator) -> Task:
    study = survey(rng)
    x, z = study.predictors[:2]
    story, b1, _, b3, mean_x, mean_z = _uncentred(rng, study)
    slope = b1 + b3 * mean_z
    return Task(
        [
            *story,
            f"**If you centre both predictors and refit, what are the coefficients of {x} and of the product?**",
        ],
        calculated(
            lambda step: (b1 + step(b3 * mean_z), b3),
            Mistake(
                "unchanged",
                (b1, b3),
                f"The first is a slope where {z} is zero, and centring moves that zero.",
            ),
            Mistake(
                "interaction_removed",
                (slope, 0),
                "Centring moves the zeros. It does not remove an interaction.",
            ),
            Mistake(
                "interaction_changed",
                (slope, b3 * mean_z),
                "Centring leaves the unit alone, so the slope changes just as fast as it did.",
            ),
            Mistake(
                "own_mean", (b1 + b3 * mean_x, b3), f"The slope of {x} depends on {z}, so use that mean."
            ),
            Mistake(
                "subtracted",
                (b1 - b3 * mean_z, b3),
                "A centred zero is a raw score at the mean, not minus it.",
            ),
            places=3,
        ),
        [
            f"The coefficient of {x} becomes its slope at the mean of {z}.",
            worked(
                r"\text{new }b_1", r"b_1 + b_3 \bar{z}", rf"{short(b1)} + {term(b3)} \times {mean_z}", slope
            ),
            f"The product's coefficient stays at {b3:.2f}, and its test is the same too.",
        ],
    )


@kind("a Johnson–Neyman region")
def johnson_neyman(rng: Generator) -> Task | None:
    study, n = survey(rng), whole(rng, 120, 300)
    x, z = study.predictors[:2]
    mean, sd = whole(rng, 40, 50), decimal(rng, 4, 6)
    least, most = round(mean - 2.6 * sd), round(mean + 2.6 * sd)
    # With unrelated predictors, the slope's t at a centred score c is t3 (c - crossing) / sqrt(c² + sd²).
    t3, crossing = decimal(rng, 2.3, 3.5), either_sign(rng, 0.6, 1.8) * sd
    ratio = (stats.t.isf(0.025, n - 4) / t3) ** 2
    low, high = np.round(mean + np.sort(np.roots([1 - ratio, -2 * crossing, crossing**2 - ratio * sd**2])), 1)
    if 8 < low < least - 1 and least + 4 < high < most - 4:
        right, between = whole(rng, ceil(high) + 1, most - 2), whole(rng, least + 1, floor(high) - 1)
        far_side, near_side = floor(low) - whole(rng, 1, 5), most + whole(rng, 3, 8)
    elif most + 1 < high < 85 and least + 4 < low < most - 4:
        right, between = whole(rng, least + 2, floor(low) - 1), whole(rng, ceil(low) + 1, most - 1)
        far_side, near_side = ceil(high) + whole(rng, 1, 5), least - whole(rng, 3, 8)
    else:
        return None
    options, answer = lettered(
        rng,
        str(right),
        Mistake(
            "between_the_bounds",
            str(between),
            "That is between the bounds, where the slope is not significant.",
        ),
        Mistake(
            "outside_the_data",
            str(far_side),
            "The model calls the slope significant there, but nobody in the sample has such a score.",
        ),
        Mistake("past_the_data", str(near_side), "The region carries on that far, but the sample does not."),
    )
    return Task(
        [
            f"{study.opening(n, 2, 'their product')} The slope of {x} is significant when {z} is below {low} or "
            f"above {high}. In the sample, {z} runs from {least} to {most}.",
            f"**At which {z} score do the data support reporting a significant slope?**",
            *options,
        ],
        answer,
        [
            "The score must be in the region of significance, and also one that people really have.",
            f"Only {right} is both outside the bounds, {low} to {high}, and inside the data, {least} to {most}.",
        ],
    )
