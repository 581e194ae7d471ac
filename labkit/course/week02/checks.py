"""Week 2: several predictors, on job_search."""

import numpy as np

from labkit.course.shared.model_mistakes import centring_slips
from labkit.data.shipped import load
from labkit.models.linear import LinearModel, lm
from labkit.practice.answers import Choice, Fit, Function, Mistake, Number
from labkit.practice.questions import question

BOTH = "hardship + depression_pre"


def fit(predictors: str, outcome: str = "depression_post") -> LinearModel:
    return lm(f"{outcome} ~ {predictors}", load("job_search"))


def estimates(predictors: str, outcome: str = "depression_post") -> np.ndarray:
    """The intercept, then the slopes in the formula's order."""
    return fit(predictors, outcome).coefficients["estimate"].to_numpy()


@question(
    "2.1",
    "the unadjusted slope",
    "An unadjusted slope comes from a model with just that one predictor.",
    "Display the model, and read the `estimate` in the predictor's own row.",
)
def simple_slope() -> Number:
    intercept, slope = estimates("hardship")
    return Number(
        slope,
        Mistake("intercept", intercept, "That is the intercept. The slope is in the next row."),
        Mistake(
            "x_and_y_swapped",
            estimates("depression_post", outcome="hardship")[1],
            "Your model predicts hardship. The outcome goes on the left of the `~`.",
        ),
        Mistake(
            "partial_for_simple",
            estimates(BOTH)[1],
            "That holds earlier symptoms constant. Use hardship alone.",
        ),
        Mistake(
            "correlation",
            estimates("scale(hardship)", "scale(depression_post)")[1],
            "That is the correlation. The question asks for the slope in the original units.",
        ),
        places=3,
    )


@question(
    "2.2",
    "two predictors",
    "To hold a variable constant, put it in the model.",
    "Both predictors go on the right of the `~`, joined by `+`.",
)
def two_predictors() -> Fit:
    return Fit(
        fit(BOTH),
        Mistake(
            "not_adjusted",
            fit("hardship"),
            "Nothing is held constant here. Earlier symptoms must be in the model too.",
        ),
        Mistake(
            "hardship_dropped", fit("depression_pre"), "Hardship has gone. Keep it, beside earlier symptoms."
        ),
        Mistake(
            "added_interaction",
            fit("hardship * depression_pre"),
            "`*` adds a third slope. Join the predictors with `+`.",
        ),
        Mistake(
            "times_swapped",
            fit("hardship + depression_post", outcome="depression_pre"),
            "This predicts the earlier symptoms from the later ones.",
        ),
        *centring_slips(fit, "{} + {}", "hardship", "depression_pre"),
        same_coefficients=True,
    )


@question(
    "2.3",
    "reading a partial slope",
    "Which people does a partial slope compare?",
    "The answer must mention the other predictor, and must not claim a cause.",
)
def reading_a_partial_slope() -> Choice:
    return Choice(
        "a",
        Mistake(
            "partial_as_simple",
            "b",
            "That is the unadjusted slope, from 2.1. People with more hardship also differed in earlier symptoms.",
        ),
        Mistake(
            "causal",
            "c",
            "Hardship was measured, not assigned. Holding one variable constant does not make a cause.",
        ),
        Mistake(
            "held_at_zero",
            "d",
            "Held constant does not mean held at the lowest score. This model has one hardship slope for every level.",
        ),
    )


@question(
    "2.4",
    "a prediction by hand",
    "Start from the intercept, and add a term for each predictor.",
    "Multiply each score by its own slope. Take all three coefficients from the model with two predictors.",
)
def prediction() -> Number:
    b = estimates(BOTH)
    return Number(
        b @ [1, 4, 2.5],
        Mistake("no_intercept", b @ [0, 4, 2.5], "Both slopes are there, but not the intercept."),
        Mistake("scores_swapped", b @ [1, 2.5, 4], "Each score has been multiplied by the other's slope."),
        Mistake(
            "one_predictor", b @ [1, 4, 0], "That sets earlier symptoms to zero. They need a term as well."
        ),
        Mistake(
            "simple_for_partial",
            b[0] + 4 * estimates("hardship")[1] + 2.5 * b[2],
            "You used hardship's unadjusted slope. All the coefficients must come from the same model.",
        ),
    )


@question(
    "2.5",
    "two comparisons",
    "The groups are the same distance apart in hardship both times. What differs is whether anything is held constant.",
    "Multiply that distance by a slope. Each comparison needs the slope from a different model.",
)
def two_comparisons() -> Number:
    simple, partial = estimates("hardship")[1], estimates(BOTH)[1]
    return Number(
        (4 * simple, 4 * partial),
        Mistake(
            "partial_as_simple",
            (4 * partial, 4 * partial),
            "The first comparison holds nothing constant, so the partial slope does not describe it.",
        ),
        Mistake(
            "simple_as_partial",
            (4 * simple, 4 * simple),
            "The second comparison holds earlier symptoms constant, and the unadjusted slope does not.",
        ),
        Mistake(
            "slopes_swapped",
            (4 * partial, 4 * simple),
            "The two are swapped. Which comparison holds something constant?",
        ),
        Mistake("one_point", (simple, partial), "Those are the differences for one point of hardship."),
        Mistake("five_points", (5 * simple, 5 * partial), "Count again: how many points is it from 1 to 5?"),
        slack=0.002,
    )


@question(
    "2.6",
    "the intercept",
    "Put zero in place of each predictor in the fitted equation. What is left?",
    "Now look up the lowest possible score on each predictor.",
)
def the_intercept() -> Choice:
    return Choice(
        "c",
        Mistake("intercept_as_mean", "a", "That would be so only if both predictors had a mean of zero."),
        Mistake(
            "meaningless_intercept",
            "b",
            "Look at where these two scales start. Is the lowest possible score 0?",
        ),
        Mistake(
            "model_rejected",
            "d",
            "The intercept only sets the model's height. An odd value does not spoil predictions within the data.",
        ),
    )


@question(
    "2.7",
    "centring",
    "To centre a variable is to subtract its mean from every score.",
    "Make two new columns and use those, or wrap each predictor in `center()` inside the formula.",
)
def centring() -> Fit:
    centred = "center(hardship) + center(depression_pre)"
    one_only = "Only one predictor is centred, so the intercept still describes a score of zero on the other."
    return Fit(
        fit(centred),
        Mistake(
            "meaningless_intercept",
            fit(BOTH),
            "The intercept still describes scores of zero. Centre the predictors.",
        ),
        Mistake(
            "only_hardship",
            fit("center(hardship) + depression_pre"),
            f"{one_only} Centre `depression_pre` too.",
        ),
        Mistake(
            "only_symptoms", fit("hardship + center(depression_pre)"), f"{one_only} Centre `hardship` too."
        ),
        Mistake(
            "standardised",
            fit("scale(hardship) + scale(depression_pre)"),
            "The intercept is right, but dividing by the SDs has changed the slopes. Only subtract.",
        ),
        Mistake(
            "outcome_centred",
            fit(centred, outcome="center(depression_post)"),
            "You centred the outcome too, which makes the intercept zero. Leave the outcome as it is.",
        ),
        same_coefficients=True,
    )


@question(
    "2.8",
    "a z-score by hand",
    "Find the mean, and each person's deviation from it.",
    "Add up the squared deviations, divide, and take the square root to get the SD. Then count in SDs.",
)
def z_score() -> Number:
    ages = np.array([24, 30, 33, 41, 52])
    deviation = ages[-1] - ages.mean()
    return Number(
        deviation / ages.std(ddof=1),
        Mistake(
            "n_for_n_minus_1",
            deviation / ages.std(),
            "Your SD divides by *n*. A sample's SD divides by *n* − 1, which in numpy needs `ddof=1`.",
        ),
        Mistake(
            "variance",
            deviation / ages.var(ddof=1),
            "You divided by the variance. The SD is its square root.",
        ),
        Mistake("not_centred", ages[-1] / ages.std(ddof=1), "Subtract the mean before you divide."),
        Mistake("not_divided", deviation, "That is the centred age, in years. Now put it in SDs."),
    )


@question(
    "2.9",
    "a standardised slope",
    "Fit the model with all three predictors, and find the slope of `self_efficacy`.",
    "Turn it from points per point into SDs per SD. One SD multiplies it, and the other divides it.",
)
def standardised_slope() -> Number:
    jobs = load("job_search")
    slope = estimates(f"{BOTH} + self_efficacy")[-1]
    sd_x, sd_y = jobs["self_efficacy"].std(), jobs["depression_post"].std()
    return Number(
        slope * sd_x / sd_y,
        Mistake("raw_slope", slope, "That is still in points per point."),
        Mistake(
            "ratio_upside_down", slope * sd_y / sd_x, "The SDs are upside down. The predictor's goes on top."
        ),
        Mistake(
            "predictor_only",
            slope * sd_x,
            "That is in points of the outcome per SD. Standardise the outcome too.",
        ),
        Mistake(
            "simple_for_partial",
            estimates("self_efficacy")[1] * sd_x / sd_y,
            "That is the correlation, which holds nothing constant. Use the model with three predictors.",
        ),
        places=3,
        slack=0.0005,
    )


@question(
    "2.10",
    "a hidden slope",
    "Set the two partial slopes first. Then watch the truth beside *unadjusted slope*, not this sample's estimate.",
    "For the slopes to cancel, people who are high on *x* must tend to have values of *z* that go with a lower *y*.",
)
def hidden_slope() -> Number:
    x_slope, z_slope = 0.3, -0.6
    return Number(
        -x_slope / z_slope,
        Mistake(
            "sign",
            x_slope / z_slope,
            "There the true unadjusted slope is double the partial one. Go the other way.",
        ),
        Mistake(
            "uncorrelated",
            0,
            "With unrelated predictors the two true slopes are equal. We want the unadjusted one to be zero.",
        ),
    )


def slope(x: np.ndarray, y: np.ndarray) -> float:
    return float(np.polyfit(x, y, 1)[0])


def left_over(values: np.ndarray, z: np.ndarray) -> np.ndarray:
    return values - values.mean() - slope(z, values) * (z - z.mean())


@question(
    "2.12",
    "your own partial slope",
    "You need three one-predictor lines: `x` on `z`, `y` on `z`, and one through their residuals.",
    "A residual is the observed value minus `intercept + slope * z`. `np.polyfit` takes the predictor first.",
)
def own_partial_slope() -> Function:
    random = np.random.default_rng(2)
    x, noise, error = random.standard_normal((3, 50))
    z = 2 + x + noise
    return Function(
        lambda x, z, y: slope(left_over(x, z), left_over(y, z)),
        Mistake(
            "simple_for_partial",
            lambda x, z, y: slope(x, y),
            "That is the unadjusted slope, which ignores `z`.",
        ),
        Mistake(
            "only_outcome_adjusted",
            lambda x, z, y: slope(x, left_over(y, z)),
            "You took `z` out of `y`, but not out of `x`. It must come out of `x` as well.",
        ),
        Mistake(
            "x_and_y_swapped",
            lambda x, z, y: slope(left_over(y, z), left_over(x, z)),
            "Your last line predicts what is left of `x` from what is left of `y`.",
        ),
        trials=[(x[:n], z[:n], (x - 2 * z + error)[:n]) for n in (12, 50)],
        returns="one number, the partial slope of `x`",
    )


@question(
    "2.13",
    "a new scale",
    "Which old score is now called 0? The new intercept is the old model's prediction there.",
    "One new point is a small fraction of an old point, so it goes with that fraction of the old slope.",
)
def new_scale() -> Number:
    b0, b1 = estimates("hardship")
    return Number(
        (b0 + b1, b1 / 25),
        Mistake(
            "intercept_unchanged",
            (b0, b1 / 25),
            "The slope is right. But zero has moved, so the intercept changes too.",
        ),
        Mistake(
            "slope_multiplied",
            (b0 + b1, b1 * 25),
            "The intercept is right. A smaller unit needs a smaller slope.",
        ),
        Mistake(
            "zero_moved_backwards",
            (b0 - b1, b1 / 25),
            "The slope is right. The new zero is above the old zero, not below.",
        ),
        places=4,
        slip_slack=0.001,
    )
