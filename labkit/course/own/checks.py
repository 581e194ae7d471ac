"""The tasks in Your own data, whose file holds the first 240 rows of personality_items."""

import pandas as pd

import labkit as lk
from labkit.practice.answers import Choice, Mistake, Number, Result
from labkit.practice.questions import question

PREVIEWS = [0, 1]
INATTENTIVE = [8, 45, 70, 87, 100, 135, 144, 166, 195]
NEUROTICISM, EXTRAVERSION = ([f"{trait}{item}" for item in range(1, 6)] for trait in "NE")


def kept() -> pd.DataFrame:
    people = lk.load("personality_items")[:240].drop(PREVIEWS + INATTENTIVE)
    return people[people["age"] >= 18]


@question(
    "own.1",
    "counting exclusions",
    "Read the note under the table in section 2.",
    "The reasons are applied one after another.",
    "A person is removed by the ___ reason that fits, and is then no longer there to be counted.",
)
def counting_exclusions() -> Choice:
    return Choice(
        "b",
        Mistake(
            "counted_twice",
            "a",
            "Then the numbers removed would add up to more than the people who were removed.",
        ),
        Mistake("last_reason", "c", "By the time of the last reason, that person has already been removed."),
    )


@question(
    "own.2",
    "reliability",
    "Look again at the two cells above, in section 3.",
    "`lk.reliability` needs the same items, `reverse` and `scale` that `lk.score` had for extraversion.",
    '`lk.reliability(people, e_items, reverse=["___", "___"], scale=words)`',
)
def reliability() -> Result:
    return Result(
        lk.reliability(kept(), EXTRAVERSION, reverse=["E1", "E2"], scale=(1, 6)),
        Mistake(
            "not_reversed",
            lk.reliability(kept(), EXTRAVERSION, scale=(1, 6)),
            "No item has been reversed. List the two reversed items in `reverse=`.",
        ),
        Mistake(
            "other_scale",
            lk.reliability(kept(), NEUROTICISM, scale=(1, 6)),
            "That is neuroticism. Use `e_items`.",
        ),
        number="alpha",
    )


@question(
    "own.3",
    "reading a hierarchical table",
    "Look at the table in section 5.",
    '"Over and above" asks how much the last step *adds*.',
    "Find the row for step ___, and the column for the change in ___.",
)
def r2_change() -> Number:
    people = kept()
    people["N"] = lk.score(people, NEUROTICISM, scale=(1, 6), at_least=4)
    people["E"] = lk.score(people, EXTRAVERSION, reverse=["E1", "E2"], scale=(1, 6), at_least=4)
    reduced, full = lk.lm("N ~ age + sex", people), lk.lm("N ~ age + sex + E", people)
    return Number(
        full.r2 - reduced.r2,
        Mistake(
            "total_r2", full.r2, "That is *R*² for all three predictors. We want only what extraversion adds."
        ),
        Mistake("first_step", reduced.r2, "That is what age and sex explain. Look at step 2."),
        places=3,
    )
