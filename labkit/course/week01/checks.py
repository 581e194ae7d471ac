"""Week 1: the line, on reading."""

import numpy as np

from labkit.course.explorers import least_squares
from labkit.data.shipped import load
from labkit.models.linear import lm
from labkit.practice.answers import Choice, Fit, Function, Mistake, Number
from labkit.practice.questions import question

FIVE_PUPILS = [2, 3, 4, 15, 16]


def scores(rows: list[int] | slice = slice(None)) -> tuple[np.ndarray, np.ndarray]:
    """Before and after."""
    pupils = load("reading").loc[rows]
    return pupils["pre1"].to_numpy(dtype=float), pupils["post1"].to_numpy(dtype=float)


def line(x: np.ndarray, y: np.ndarray) -> tuple[float, float]:
    slope = np.sum((x - x.mean()) * (y - y.mean())) / np.sum((x - x.mean()) ** 2)
    return y.mean() - slope * x.mean(), slope


@question(
    "1.1",
    "a fitted value and a residual",
    "The fitted value is the height of the line at this pupil's *x*, the score before teaching.",
    "The residual starts from what was observed. Is this pupil above the line, or below it?",
)
def fitted_and_residual() -> Number:
    x, y = 12, 5
    fitted = 2 + 0.5 * x
    return Number(
        (fitted, y - fitted),
        Mistake(
            "residual_sign",
            (fitted, fitted - y),
            "The fitted value is right. A residual is observed minus fitted, so it is negative below the line.",
        ),
        Mistake(
            "x_and_y_swapped",
            (2 + 0.5 * y, x - 2 - 0.5 * y),
            "You put the later score into the line. The line takes the earlier score, and predicts the later one.",
        ),
        Mistake("no_intercept", (0.5 * x, y - 0.5 * x), "The fitted value needs the intercept as well."),
        Mistake("order", (y - fitted, fitted), "Both are right, but give the fitted value first."),
        places=0,
    )


@question(
    "1.2",
    "a slope by hand",
    "Find the two means. Then make a column of each pupil's *x* minus its mean, and the same for *y*.",
    "Multiply those columns row by row, and add up. Divide by the sum of the squared *x* deviations.",
)
def slope_by_hand() -> Number:
    x, y = scores(FIVE_PUPILS)
    dx, dy = x - x.mean(), y - y.mean()
    return Number(
        line(x, y)[1],
        Mistake(
            "x_and_y_swapped",
            line(y, x)[1],
            "That is the slope for predicting `pre1` from `post1`. The bottom needs the *predictor's* deviations.",
        ),
        Mistake("upside_down", 1 / line(x, y)[1], "The fraction is upside down. The products go on top."),
        Mistake(
            "means_not_subtracted",
            x @ y / (x @ x),
            "You used the scores themselves. Subtract each column's mean before you multiply.",
        ),
        Mistake(
            "signs_lost",
            np.abs(dx * dy).sum() / (dx @ dx),
            "Keep the signs. A pupil who is above one mean and below the other has a negative product.",
        ),
    )


@question(
    "1.3",
    "its intercept",
    "The least-squares line passes through the point where both variables are at their means.",
    "Start at the mean of *y*, and follow your slope back from the mean of *x* to zero.",
)
def intercept_by_hand() -> Number:
    x, y = scores(FIVE_PUPILS)
    intercept, slope = line(x, y)
    return Number(
        intercept,
        Mistake(
            "x_and_y_swapped",
            x.mean() - slope * y.mean(),
            "The two means have changed places. The slope multiplies the predictor's mean.",
        ),
        Mistake(
            "added",
            y.mean() + slope * x.mean(),
            "You added. Going back from the mean of *x* to zero takes you *down* this line.",
        ),
        Mistake("mean_of_y", y.mean(), "That is the line's height at the mean of *x*, not at zero."),
    )


@question(
    "1.4",
    "the model",
    "`lk.lm` takes a formula in quotes, and then the data.",
    'Read `~` as "predicted by". Which score do we want to predict?',
)
def the_model() -> Fit:
    pupils = load("reading")
    return Fit(
        lm("post1 ~ pre1", pupils),
        Mistake(
            "x_and_y_swapped",
            lm("pre1 ~ post1", pupils),
            "This predicts the earlier score from the later one. The outcome goes on the left of the `~`.",
        ),
        Mistake(
            "five_pupils",
            lm("post1 ~ pre1", pupils.loc[FIVE_PUPILS]),
            "The formula is right, but these are only the five pupils. Use `pupils`.",
        ),
        Mistake(
            "standardised",
            lm("post1 ~ scale(pre1)", pupils),
            "The line is right, but its slope is for one SD of the earlier score. The next question needs "
            "it for one point, so leave the scores as they are.",
        ),
        same_coefficients=("pre1",),
    )


@question(
    "1.5",
    "reading the slope",
    "A slope is a difference in the predicted outcome, for a difference of one in the predictor.",
    "Does the line compare one pupil with another, or one pupil at two times? And was `pre1` assigned?",
)
def reading_the_slope() -> Choice:
    return Choice(
        "b",
        Mistake(
            "gain",
            "a",
            "The slope compares pupils with each other. It is not the gain from one test to the next.",
        ),
        Mistake(
            "x_and_y_swapped",
            "c",
            "That runs from `post1` to `pre1`, which is another line with another slope.",
        ),
        Mistake(
            "causal",
            "d",
            "Nobody's earlier score was changed by the researchers, so the line cannot say what a change would do.",
        ),
    )


@question(
    "1.6",
    "a rival line",
    'The rival\'s fitted values are `pupils["pre1"] - 2`.',
    "Find every pupil's residual from those. Square each one, and only then add them up.",
)
def rival_line() -> Number:
    x, y = scores()
    misses = y - (x - 2)
    intercept, slope = line(x, y)
    return Number(
        np.sum(misses**2),
        Mistake(
            "not_squared",
            misses.sum(),
            "Those are the residuals added up, and they cancel. Square each first.",
        ),
        Mistake(
            "squared_the_sum", misses.sum() ** 2, "You squared the total. Square each residual, then add."
        ),
        Mistake("absolute", np.abs(misses).sum(), "That adds the residuals' sizes. RSS adds their squares."),
        Mistake("mean", np.mean(misses**2), "That is the mean of the squares. RSS is their sum."),
        Mistake(
            "brackets",
            np.sum((y - x - 2) ** 2),
            "Check your brackets. Subtracting `x - 2` is not the same as subtracting `x` and then 2.",
        ),
        Mistake(
            "least_squares_line",
            np.sum((y - intercept - slope * x) ** 2),
            "That is the RSS of your own model. Use the rival's fitted values.",
        ),
        places=0,
    )


@question(
    "1.7",
    "a prediction",
    "Put the score into the fitted equation. Your model's `estimate` column has the intercept and the slope.",
    "Or use `.predict`, with the new score in a dictionary under its column's name, and read the `fit` column.",
)
def prediction() -> Number:
    x, y = scores()
    intercept, slope = line(x, y)
    return Number(
        intercept + slope * 14,
        Mistake("no_intercept", slope * 14, "That is the slope times the score. Add the intercept."),
        Mistake(
            "coefficients_swapped",
            slope + intercept * 14,
            "The slope multiplies the score, and the intercept does not.",
        ),
        Mistake(
            "x_and_y_swapped",
            np.dot(line(y, x), [1, 14]),
            "That comes from the line that predicts `pre1` from `post1`.",
        ),
        places=1,
    )


@question(
    "1.8",
    "where the line stops",
    "Look at the range of `pre1` in the table at the top.",
    "The equation gives a number for any score. For which scores have we seen whether it works?",
)
def extrapolation() -> Choice:
    return Choice(
        "d",
        Mistake(
            "extrapolation",
            "a",
            "Least squares finds the best line for the pupils that we have. None of them scored anywhere near 30.",
        ),
        Mistake(
            "no_new_cases",
            "b",
            "Predicting for new pupils is what a line is for, so long as they are like those in the data.",
        ),
        Mistake(
            "extrapolation_larger_sample",
            "c",
            "More pupils with the same range of scores would say nothing about whether the line bends beyond it.",
        ),
    )


@question(
    "1.9",
    "least squares by eye",
    "Get the direction of the slope first. Then move the intercept until the points lie on both sides.",
    "Take turns with the two sliders, each time moving the dot to the bottom of its curve.",
)
def by_eye() -> Number:
    state = least_squares.compute(0, 0, "hidden", seed=2)
    intercept, slope = line(state.x, state.y)
    return Number(
        (intercept, slope),
        Mistake("order", (slope, intercept), "Both are right, but give the intercept first."),
        Mistake(
            "slope_sign", (intercept, -slope), "Look at which way your line runs, and at the slope's sign."
        ),
        advice="That is not the best line yet. Keep moving until your RSS matches the least possible.",
    )


@question(
    "1.10",
    "more people",
    "Subtract the lower end of the middle 95% from the upper end, to get its width.",
    "Do that at both sample sizes, without moving the other sliders, and divide one width by the other.",
)
def more_people() -> Choice:
    return Choice(
        "c",
        Mistake(
            "proportional",
            "a",
            "Four times the people do not buy four times the precision. Work out both widths.",
        ),
        Mistake(
            "no_change",
            "b",
            "The points scatter just as much, but the *slopes* do not. Look at the right panel.",
        ),
        Mistake("larger_slope", "d", "The pile stays centred on the true slope, whatever the sample size."),
    )


@question(
    "1.12",
    "your own least squares",
    "Work out the slope first, as in 1.2, with `x.mean()` and `np.sum`.",
    "The intercept follows from the slope and the two means. End with `return intercept, slope`.",
)
def own_least_squares() -> Function:
    random = np.random.default_rng(1)
    return Function(
        line,
        Mistake("order", lambda x, y: line(x, y)[::-1], "Both are right, but return the intercept first."),
        Mistake("x_and_y_swapped", lambda x, y: line(y, x), "Your line predicts `x` from `y`."),
        Mistake(
            "added",
            lambda x, y: (y.mean() + line(x, y)[1] * x.mean(), line(x, y)[1]),
            "The slope is right. Check the sign in your intercept's formula.",
        ),
        trials=[(random.normal(5, 2, n), random.normal(9, 3, n)) for n in (6, 40)],
        returns="two numbers, the intercept and then the slope",
    )


@question(
    "1.13",
    "predicting backwards",
    "Which score is unknown this time? That one is the outcome.",
    "Fit a new model, so that the squares are measured in the direction of the score that you are guessing.",
)
def backwards() -> Number:
    x, y = scores()
    intercept, slope = line(x, y)
    return Number(
        np.dot(line(y, x), [1, 15]),
        Mistake(
            "line_rearranged",
            (15 - intercept) / slope,
            "You rearranged the first line. It makes the errors in `post1` small, and now the errors are in `pre1`.",
        ),
        Mistake(
            "x_and_y_swapped", intercept + slope * 15, "That predicts `post1` for a pupil whose `pre1` is 15."
        ),
        places=1,
    )
