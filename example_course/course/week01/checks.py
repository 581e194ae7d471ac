"""Week 1's checks. Each works out the right answer, and what each usual mistake would give.

Students keep old copies, so a label such as "1.2" must always mean the same question.
"""

import labkit as lk
from labkit.practice.answers import Choice, Fit, Mistake, Number
from labkit.practice.questions import question


@question("1.1", "fitting the line", "The outcome goes on the left of `~`, and the predictor on the right.")
def the_line():
    students = lk.load("sleep")
    return Fit(
        lk.lm("reaction_time ~ hours", students),
        Mistake(
            "swapped",
            lk.lm("hours ~ reaction_time", students),
            "That line predicts sleep from reaction time. Read `~` as 'is predicted by'.",
        ),
    )


@question(
    "1.2",
    "a prediction",
    "Find the intercept and the slope in your model's table.",
    "Multiply the slope by the hours, keeping its sign. Then add the intercept.",
)
def a_prediction():
    intercept, slope = lk.lm("reaction_time ~ hours", lk.load("sleep")).coefficients["estimate"]
    return Number(
        intercept + slope * 6,
        Mistake("no_intercept", slope * 6, "That is the slope times the hours. Now add the intercept."),
        Mistake("sign_lost", intercept - slope * 6, "The slope is negative. Keep its minus sign."),
        places=0,
        slack=0.5,  # allows for the table's rounding
    )


@question("1.3", "what the slope means", "Did anyone's sleep change, or was each student measured once?")
def meaning_of_the_slope():
    return Choice(
        "b",
        Mistake("causal", "a", "Nobody's sleep was changed, so the line cannot say what a change would do."),
        Mistake("everyone", "c", "The line describes averages. Single students lie above and below it."),
    )
