"""The tasks within week 13's lesson."""

import labkit as lk
from labkit.practice.answers import Choice, Fit, Mistake, Number
from labkit.practice.questions import question


@question("13a", "a main effect", "Average the music row, and average the silence row. Then subtract.")
def main_effect() -> Number:
    return Number(
        (12 + 4) / 2 - (10 + 8) / 2,
        Mistake("marginal_mean", 8, "That is the marginal mean for music. Now subtract the one for silence."),
        Mistake("not_averaged", -2, "You used the rows' totals. Divide each total by 2 to get its mean."),
        Mistake("one_column", 2, "That uses only the easy task. Average over both tasks."),
    )


@question("13b", "a difference of differences", "Find music minus silence in each column. Keep the signs.")
def difference_of_differences() -> Number:
    easy, hard = 12 - 10, 4 - 8
    return Number(
        hard - easy,
        Mistake(
            "one_difference", hard, "That is the simple effect in the hard task. Now subtract the other."
        ),
        Mistake("added", hard + easy, "You added the two simple effects. Subtract the easy task's."),
    )


@question("13c", "naming a pattern", "Look at the signs of the two simple effects.")
def naming_a_pattern() -> Choice:
    return Choice(
        "c",
        Mistake("no_interaction", "a", "With no interaction, the two simple effects would be equal."),
        Mistake(
            "ordinal", "b", "In an ordinal interaction, the effect keeps its direction. This one reverses."
        ),
    )


@question("13d", "a cell mean from coefficients", "This cell has a 1 for both dummies, so it needs all four.")
def cell_mean() -> Number:
    return Number(
        30 + 5 - 10 + 3,
        Mistake(
            "interaction_as_mean", 3, "That is the difference of differences. Add all four coefficients."
        ),
        Mistake("no_product", 25, "Nearly. Both dummies are 1, so add the interaction's coefficient too."),
        Mistake(
            "only_product", 33, "This cell also needs the coefficients for the drug and for being older."
        ),
    )


@question("13e", "a factorial model", "Put `*` between the two factors, and use the data called `groups`.")
def factorial_model() -> Fit:
    groups = lk.load("cooperation")
    return Fit(
        lk.lm("cooperation ~ choices * sex", groups),
        Mistake(
            "additive",
            lk.lm("cooperation ~ choices + sex", groups),
            "That model has no interaction. Use `*` in place of `+`.",
        ),
        same_terms=True,
    )


@question(
    "13f", "people for an interaction", "An interaction of the same size needs about four times as many."
)
def people_needed() -> Number:
    return Number(
        4 * 30,
        Mistake(
            "doubled", 60, "The standard error is twice as large. Halving it takes four times the people."
        ),
        Mistake("total", 480, "That is the whole study. Give the number in each cell."),
    )
