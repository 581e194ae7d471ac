"""The tasks within week 2's lesson."""

import labkit as lk
from labkit.practice.answers import Choice, Fit, Mistake, Number
from labkit.practice.questions import question


@question("2a", "the strongest correlation", "Ignore the signs, and find the number furthest from zero.")
def strongest_correlation() -> Choice:
    return Choice(
        "c",
        Mistake("highest", "a", "That is the highest number, but a negative correlation can be strong too."),
        Mistake("nearest_zero", "b", "That one is nearest to zero, so it is the weakest of the three."),
    )


@question(
    "2b", "a prediction from two predictors", "Multiply each score by its own slope, and add the intercept."
)
def prediction() -> Number:
    return Number(
        2 + 1 * 4 + 2 * 2,
        Mistake("no_intercept", 1 * 4 + 2 * 2, "You have both predictors. Now add the intercept."),
        Mistake(
            "scores_swapped",
            2 + 1 * 2 + 2 * 4,
            "The scores are swapped. Multiply the cups by coffee's slope.",
        ),
        Mistake("no_stress", 2 + 1 * 4, "You have left out stress. Add its slope times its score."),
    )


@question(
    "2c", "a model with two predictors", "Put both predictors on the right of the `~`, with `+` between them."
)
def two_predictors() -> Fit:
    students = lk.load("anxiety_depression")
    return Fit(
        lk.lm("depression ~ extraversion + trait_anxiety", students),
        Mistake(
            "not_adjusted",
            lk.lm("depression ~ extraversion", students),
            "To hold anxiety constant, add `trait_anxiety` to the formula.",
        ),
        Mistake(
            "lessons_model",
            lk.lm("depression ~ neuroticism + trait_anxiety", students),
            "That is the lesson's model. Put `extraversion` in place of `neuroticism`.",
        ),
    )


@question("2d", "confounder or mediator", "Draw the arrows. Does one point from age, or towards age?")
def confounder_or_mediator() -> Choice:
    return Choice(
        "a",
        Mistake("mediator", "b", "Age would be a mediator only if bigger feet made children older."),
        Mistake("outcome", "c", "The outcome is what we want to predict, and here that is reading."),
    )


@question("2e", "a centred score", "Start with the person's score, and subtract the mean.")
def centred_score() -> Number:
    return Number(
        19 - 23,
        Mistake(
            "backwards", 23 - 19, "Subtract the other way round. A score below the mean becomes negative."
        ),
        Mistake("divided", 19 / 23, "To centre a score, subtract the mean. There is no dividing."),
    )


@question("2f", "a z-score", "Subtract the mean first. Then divide by the SD.")
def z_score() -> Number:
    return Number(
        (26 - 20) / 4,
        Mistake("not_divided", 26 - 20, "That is the centred score. Now divide it by the SD."),
        Mistake("not_centred", 26 / 4, "Subtract the mean before you divide."),
        Mistake(
            "no_brackets", 26 - 20 / 4, "Python divides before it subtracts. Put the subtraction in brackets."
        ),
        Mistake(
            "backwards",
            (20 - 26) / 4,
            "Subtract the mean from the score. A score above the mean is positive.",
        ),
    )


@question("2g", "a standardised slope", "Multiply by the predictor's SD, and divide by the outcome's SD.")
def standardised_slope() -> Number:
    return Number(
        2 * 3 / 15,
        Mistake("upside_down", 2 * 15 / 3, "The SDs are swapped. Multiply by the predictor's SD."),
        Mistake("predictor_only", 2 * 3, "That is step 1. Now divide by the outcome's SD."),
        Mistake("outcome_only", 2 / 15, "You have missed step 1. Multiply by the predictor's SD too."),
    )
