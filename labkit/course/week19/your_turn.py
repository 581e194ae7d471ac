"""The tasks within week 19's lesson."""

import labkit as lk
from labkit.practice.answers import Choice, Mistake, Number, Result
from labkit.practice.questions import question
from labkit.topics.comparing.lr_test import LRTest


@question("19a", "the df of the planned test", "Multiply the numbers of dummy variables of the two factors.")
def planned_df() -> Number:
    return Number(
        (2 - 1) * (4 - 1),
        Mistake("cells", 2 * 4, "That is the number of cells. Count the dummy variables, not the levels."),
        Mistake("levels", 4, "The reference class has no dummy variable, so it has no product."),
        Mistake("one_term", 1, "The formula has one interaction, but it needs several products."),
        places=0,
    )


@question("19b", "counting after cleaning", "In the lower table, add up the counts for female.")
def extra_females() -> Number:
    exact, capital, letter = 446, 14, 8
    return Number(
        exact + capital + letter,
        Mistake("exact_only", exact, "That counts only one spelling. There are two more."),
        Mistake("letter_lost", exact + capital, "Count the rows labelled `F` too."),
        Mistake("capital_lost", exact + letter, "Count the rows labelled `Female` too."),
        Mistake("after_cleaning", 466, "That is the count without the repeated rows. Count those too."),
        places=0,
    )


@question("19c", "who is analysed", "A person is lost only for a gap in a column that the model uses.")
def analysed() -> Number:
    rows, repeats, no_age, no_income = 210, 10, 15, 40
    return Number(
        rows - repeats - no_age,
        Mistake(
            "every_column", rows - repeats - no_age - no_income, "Income is not in the model, so keep those."
        ),
        Mistake("repeats_kept", rows - no_age, "Take away the repeated rows too."),
        Mistake("everyone", rows - repeats, "The model cannot use the people who have no age."),
        places=0,
    )


@question("19d", "reading an odds ratio", "Does an odds ratio compare odds, or probabilities?")
def reading() -> Choice:
    return Choice(
        "b",
        Mistake("risk_ratio", "a", "That treats an odds ratio as a ratio of probabilities."),
        Mistake("upside_down", "c", "The table says female / male, so the females' odds are on top."),
    )


@question("19e", "the test without age", "Leave `age` out of both formulas, and use `people` as the data.")
def without_age() -> Result:
    def test(rows_need: list[str]) -> LRTest:
        people = lk.load("titanic").dropna(subset=rows_need)
        return lk.lr_test(
            lk.logistic("survived ~ sex + ticket_class", people),
            lk.logistic("survived ~ sex * ticket_class", people),
        )

    return Result(
        test(["survived"]),
        Mistake(
            "sample", test(["age"]), "That uses only the passengers with an age. Use `people`, not `sample`."
        ),
        number="chi2",
    )
