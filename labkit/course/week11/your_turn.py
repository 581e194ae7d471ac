"""The tasks within week 11's lesson."""

import labkit as lk
from labkit.practice.answers import Choice, Fit, Mistake, Number, Result
from labkit.practice.questions import question

B0, B1, B2, B3 = 10, 5, 4, -2


@question("11a", "the size of an interaction", "The interaction is the difference between the two slopes.")
def size_of_interaction() -> Number:
    control, therapy = 2, 7
    return Number(
        therapy - control,
        Mistake("reversed", control - therapy, "The size is right. Start from the therapy group's slope."),
        Mistake("added", therapy + control, "That is the two slopes added together. Subtract them."),
        Mistake("one_slope", therapy, "That is one group's slope. Subtract the other group's slope from it."),
    )


@question("11b", "one group's slope", "Put 1 in place of each *z*. Then add the two parts that have an *x*.")
def one_slope() -> Number:
    return Number(
        B1 + B3,
        Mistake(
            "reference_slope", B1, "That is the slope where *z* is 0. Now add the product's coefficient."
        ),
        Mistake("difference_as_slope", B3, "That is the difference between the slopes. Add it to the 5."),
        Mistake("minus_dropped", B1 - B3, "The product's coefficient is −2. Keep its minus sign."),
        Mistake("added_dummy", B1 + B2, "The 4 changes the intercept. It is the −2 that changes the slope."),
        Mistake("intercept", B0 + B2, "That is the group's intercept. Add the two parts that have an *x*."),
    )


@question(
    "11c", "testing an interaction", "One formula has `+` between the predictors, and the other has `*`."
)
def interaction_test() -> Result:
    readers = lk.load("protest")
    anger, liking = (
        [lk.lm(f"{outcome} ~ sexism {sign} protested", readers) for sign in "+*"]
        for outcome in ("anger", "liking")
    )
    return Result(
        lk.f_test(*anger),
        Mistake(
            "lessons_model",
            lk.f_test(*liking),
            "That is the test for `liking`. Use `anger` in both formulas.",
        ),
        Mistake(
            "overall_test", lk.f_test(anger[1]), "That is the overall test. Give `lk.f_test` both models."
        ),
        number="f",
    )


@question("11d", "the gap between two lines", "The gap is *b*₂ + *b*₃ × *x*. Here *b*₂ is 4, and *b*₃ is −2.")
def gap() -> Number:
    x = 3
    return Number(
        B2 + B3 * x,
        Mistake("gap_at_zero", B2, "That is the gap where *x* is 0. It changes by −2 for each unit of *x*."),
        Mistake(
            "product_alone", B3 * x, "That is how much the gap has changed. Add the 4 that it started from."
        ),
        Mistake("minus_dropped", B2 - B3 * x, "The product's coefficient is −2. Keep its minus sign."),
        Mistake("reversed", -B2 - B3 * x, "Check the sign. Multiply −2 by 3, and add the result to 4."),
    )


@question("11e", "moving zero", "Copy the cell that makes `sexism_6`. Subtract 4, and use `my_readers`.")
def moving_zero() -> Fit:
    readers = lk.load("protest")
    return Fit(
        lk.lm("liking ~ I(sexism - 4) * protested", readers),
        Mistake(
            "not_shifted",
            lk.lm("liking ~ sexism * protested", readers),
            "Zero has not moved. Use your new column, `sexism_4`, in the formula.",
        ),
        Mistake(
            "lessons_model",
            lk.lm("liking ~ I(sexism - 6) * protested", readers),
            "That puts zero at 6. Subtract 4, and use `sexism_4` in the formula.",
        ),
        Mistake(
            "additive",
            lk.lm("liking ~ I(sexism - 4) + protested", readers),
            "The interaction has gone. Put a star between the two predictors.",
        ),
        same_coefficients=True,
    )


@question("11f", "comparing two slopes", "What does each of the two *p*-values compare its slope with?")
def comparing_slopes() -> Choice:
    return Choice(
        "c",
        Mistake("significant_here_not_there", "a", "It may be, but neither test compares the two slopes."),
        Mistake("null_accepted", "b", "A slope that is not significant has not been shown to be zero."),
    )
