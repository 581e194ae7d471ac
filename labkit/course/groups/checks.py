"""The tasks in the project on two groups and repeated measures."""

import labkit as lk
from labkit.practice.answers import Choice, Mistake, Result
from labkit.practice.questions import question


@question(
    "groups.1",
    "an independent-samples t-test",
    "Look again at the call to `lk.t_test`, in section 1.",
    "Only the outcome changes, and the outcome goes on the left of the `~`.",
    '`lk.t_test("___ ~ notes", students)`',
)
def independent_test() -> Result:
    students = lk.load("note_taking")
    return Result(
        lk.t_test("factual ~ notes", students),
        Mistake(
            "same_outcome",
            lk.t_test("conceptual ~ notes", students),
            "That tests `conceptual` again. Use `factual`.",
        ),
        number="t",
    )


@question(
    "groups.2",
    "choosing the test",
    "Look again at the start of section 2.",
    "Ask whether the two sets of scores come from the same people.",
    "The same people twice is a ___-subjects design, and so it needs a ___ test.",
)
def choosing_the_test() -> Choice:
    return Choice(
        "b",
        Mistake(
            "independent",
            "a",
            "That test is for two separate groups. Here, both sets come from the same people.",
        ),
        Mistake("either", "c", "Try the explorer again. The two tests can give very different *p*-values."),
    )


@question(
    "groups.3",
    "a repeated-measures ANOVA",
    "Look again at the call to `lk.repeated`, in section 3.",
    "Change the formula, and change the table. `id` stays the same.",
    '`lk.repeated("rt ~ word", ___, id="person")`',
)
def repeated_measures() -> Result:
    stroop = lk.load("stroop")
    return Result(
        lk.repeated("rt ~ word", stroop[stroop["demand"] == "low"]),
        Mistake(
            "whole_study",
            lk.repeated("rt ~ demand * word", stroop),
            "That is the whole study. Use `after_easy`.",
        ),
        number=lambda result: result.table["f"].max(),
    )
