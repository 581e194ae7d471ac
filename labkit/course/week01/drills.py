"""The line, residuals and least squares."""

import numpy as np
from numpy.random import Generator

from labkit.course.shared.studies import intercept_for, one_of, survey, whole
from labkit.practice.answers import Mistake
from labkit.practice.drills.kinds import Task, kind
from labkit.practice.drills.layout import added, over, short, table, term, worked
from labkit.practice.drills.marking import calculated, lettered


@kind("a residual")
def residual(rng: Generator) -> Task:
    study = survey(rng)
    name = study.predictors[0]
    b1 = study.slope(rng, name)
    b0, x = intercept_for(rng, b1), whole(rng, 10, 30)
    fitted = b0 + b1 * x
    y = round(fitted) + whole(rng, -9, 9)
    return Task(
        [
            f"{study.opening(whole(rng, 40, 150), 1)} The line has an intercept of {b0:.2f} and a slope of "
            f"{b1:.2f}. One person scores {x} on {name} and {y} on {study.outcome}.",
            "**What is this person's residual?**",
        ],
        calculated(
            lambda step: y - step(fitted),
            Mistake("reversed", fitted - y, "The sign is wrong. A residual is observed minus fitted."),
            Mistake(
                "fitted_value", fitted, "That is the fitted value. How far is the person's score from it?"
            ),
            Mistake("intercept_forgotten", y - b1 * x, "Your fitted value leaves out the intercept."),
            Mistake("swapped", x - (b0 + b1 * y), "The predictor and the outcome have changed places."),
        ),
        [
            worked(r"\hat{y}", "b_0 + b_1 x", rf"{short(b0)} + {term(b1)} \times {x}", fitted),
            worked(r"\text{residual}", r"y - \hat{y}", f"{y} - {term(fitted)}", y - fitted),
            f"This person is {'above' if y > fitted else 'below'} the line.",
        ],
    )


@kind("the least-squares slope")
def least_squares_slope(rng: Generator) -> Task | None:
    study = survey(rng)
    name = study.predictors[0]
    x = np.sort(rng.choice(np.arange(12, 29), 5, replace=False))
    true = study.slope(rng, name, 0.5, 1.5)
    y = np.round(45 + true * (x - 20) + rng.normal(0, 3, 5)).astype(int)
    dx, dy = x - x.mean(), y - y.mean()
    products, squares = float(dx @ dy), float(dx @ dx)
    if x.sum() % 5 or y.sum() % 5 or products * true <= 0:  # whole means keep it a job for pencil and paper
        return None
    return Task(
        [
            study.opening(5, 1),
            table({name: x.tolist(), study.outcome: y.tolist()}),
            "**What is the slope of the least-squares line?**",
        ],
        calculated(
            lambda step: products / squares,
            Mistake(
                "swapped",
                products / (dy @ dy),
                f"That line predicts {name} from {study.outcome}. Divide by the predictor's squared deviations.",
            ),
            Mistake("not_centred", (x @ y) / (x @ x), "Subtract each variable's mean before you multiply."),
            Mistake(
                "upside_down", squares / products, "The fraction is upside down. The products go on top."
            ),
        ),
        [
            f"Here *x* is {name}, with a mean of {short(x.mean())}, and *y* is {study.outcome}, with a mean of "
            f'{short(y.mean())}. In the formula, a bar over a letter marks its mean, and Σ means "add up".',
            table({"x − mean": dx.tolist(), "y − mean": dy.tolist()}, places=0),
            worked(
                "b_1",
                over(r"\sum (x - \bar{x})(y - \bar{y})", r"\sum (x - \bar{x})^2"),
                f"{over(added(dx * dy), added(dx**2))} = {over(products, squares)}",
                products / squares,
            ),
        ],
    )


@kind("where a line can be trusted")
def extrapolation(rng: Generator) -> Task:
    study = survey(rng)
    name = study.predictors[0]
    least, most = whole(rng, 12, 18), whole(rng, 34, 42)
    y_least, y_most = whole(rng, 24, 30), whole(rng, 55, 70)
    outside = one_of(rng, [whole(rng, 2, least - 5), whole(rng, most + 5, y_most - 2)])
    options, answer = lettered(
        rng,
        f"someone who scores {outside} on {name}",
        Mistake(
            "outcome_range",
            f"someone who scores {whole(rng, least + 2, y_least - 2)} on {name}",
            "That score is outside the outcome's range, but it is the predictor's range that counts.",
        ),
        Mistake(
            "near_the_edge",
            f"someone who scores {most - whole(rng, 1, 3)} on {name}",
            "That score is high, but the sample reaches higher, so the data still have something to say.",
        ),
    )
    return Task(
        [
            f"{study.opening(whole(rng, 60, 200), 1)} Scores on {study.outcome} run from {y_least} to {y_most}, "
            f"and scores on {name} from {least} to {most}.",
            "**For whom would the line's prediction be an extrapolation?**",
            *options,
        ],
        answer,
        [
            "A prediction is an extrapolation when the predictor is outside the range that the sample covered.",
            f"For {name} that is {least} to {most}, and {outside} is outside it. Nothing in these data shows "
            "that the line carries on that far.",
        ],
    )
