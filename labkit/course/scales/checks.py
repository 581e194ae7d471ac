"""The tasks in the project on scoring a questionnaire."""

import labkit as lk
from labkit.practice.answers import Mistake, Number, Result
from labkit.practice.questions import question
from labkit.topics.scales.reliability import Reliability


@question(
    "scales.1",
    "a scale score",
    "Look again at the two steps for Ana, in section 1.",
    "To reverse an answer, subtract it from the lowest possible answer plus the highest.",
    "`(___ - 4 + 5 + 3) / ___`",
)
def scale_score() -> Number:
    first, rest = 4, 5 + 3
    return Number(
        (6 - first + rest) / 3,
        Mistake(
            "not_reversed",
            (first + rest) / 3,
            "That is the mean of the answers as given. Reverse the first one.",
        ),
        Mistake(
            "from_seven",
            (7 - first + rest) / 3,
            "This scale runs from 1 to 5, so its ends do not add up to 7.",
        ),
        Mistake(
            "from_highest",
            (5 - first + rest) / 3,
            "Subtract from the lowest answer *plus* the highest answer.",
        ),
        Mistake("total", 6 - first + rest, "That is the total. Divide it by the number of items."),
    )


@question(
    "scales.2",
    "reliability",
    "Look again at the first call to `lk.reliability`, in section 2.",
    "Both reversed items go in one list.",
    '`lk.reliability(answers, my_items, reverse=["___", "___"], scale=(1, 6))`',
)
def reliability() -> Result:
    answers, items = lk.load("personality_items"), ["C1", "C2", "C3", "C4", "C5"]

    def reversing(*reverse: str) -> Reliability:
        return lk.reliability(answers, items, reverse=reverse, scale=(1, 6))

    return Result(
        reversing("C4", "C5"),
        Mistake(
            "not_reversed",
            reversing(),
            "No item has been reversed. List the two reversed items in `reverse=`.",
        ),
        Mistake("only_c4", reversing("C4"), "`C5` is reversed too. Add it to the list."),
        Mistake("only_c5", reversing("C5"), "`C4` is reversed too. Add it to the list."),
        number="alpha",
    )


@question(
    "scales.3",
    "an exclusion",
    "Look again at the dictionary of reasons, in section 3.",
    "The test must be true for the people whom you want to leave out.",
    '`lk.exclude(answers, {"over 60": answers["age"] > ___})`',
)
def exclusion() -> Number:
    age = lk.load("personality_items")["age"]
    return Number(
        (age <= 60).sum(),
        Mistake(
            "those_removed",
            (age > 60).sum(),
            "That is how many people are over 60. How many others are there?",
        ),
        Mistake("sixty_too", (age < 60).sum(), "You have also left out the people who are exactly 60."),
        places=0,
    )
