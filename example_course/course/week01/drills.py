"""Week 1's drills. `lk.drill(1)` calls one of these with a random generator, so its numbers are new each time."""

from labkit.practice.answers import Mistake, Number
from labkit.practice.drills.kinds import Task, kind


@kind("a prediction")
def prediction(rng):
    intercept, slope, hours = rng.integers(3, 10), rng.integers(11, 20) / 10, rng.integers(5, 10)
    predicted = intercept + slope * hours
    return Task(
        question=[
            f"A line predicts words recalled from hours of sleep. Its intercept is {intercept} and its slope is "
            f"{slope}.",
            f"**What does it predict for someone who slept for {hours} hours?**",
        ],
        answer=Number(
            predicted,
            Mistake(
                "no_intercept", slope * hours, "That is the slope times the hours. Now add the intercept."
            ),
            places=1,
        ),
        working=[
            f"The intercept, plus the slope times the hours: {intercept} + {slope} × {hours} = {predicted:.1f}."
        ],
    )
