"""The tasks in the project on mediation."""

import labkit as lk
from labkit.practice.answers import Choice, Mistake, Number, Result
from labkit.practice.questions import question


@question(
    "mediation.1",
    "the total effect",
    "Look again at the two formulas in section 1.",
    "Find the indirect effect first. Then add the direct effect.",
    "`___ * ___ + 1`",
)
def total_effect() -> Number:
    a, b, direct = 0.5, 4, 1
    return Number(
        a * b + direct,
        Mistake("indirect_only", a * b, "That is the indirect effect. Now add the direct effect."),
        Mistake("added_paths", a + b + direct, "Paths *a* and *b* are multiplied together, not added."),
    )


@question(
    "mediation.2",
    "another mediator",
    "Look again at the call to `lk.mediation`, in section 2.",
    "The formula stays the same. Only the mediator changes.",
    '`lk.mediation("intention ~ page", readers, via="___", seed=1)`',
)
def another_mediator() -> Result:
    readers = lk.load("media_influence")
    right, lessons = (
        lk.mediation("intention ~ page", readers, via=via, seed=1) for via in ("importance", "influence")
    )
    return Result(
        right,
        Mistake("same_mediator", lessons, "That still uses `influence`. Name the new mediator in `via=`."),
        number=lambda result: result.table.loc["a", "estimate"],
    )


@question(
    "mediation.3",
    "what mediation shows",
    "Look again at the picture in section 3.",
    "Was anything assigned by the researcher?",
    "The analysis ___ the direction of its arrows. It does not ___ them.",
)
def what_it_shows() -> Choice:
    return Choice(
        "c",
        Mistake(
            "causal",
            "a",
            "That claims a cause. In a survey, a confounder or a backwards arrow could do this too.",
        ),
        Mistake(
            "total_first",
            "b",
            "An indirect effect can be tested whether or not the total effect is significant.",
        ),
    )
