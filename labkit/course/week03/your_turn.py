"""The tasks within week 3's lesson."""

from scipy import stats

from labkit.practice.answers import Choice, Mistake, Number
from labkit.practice.questions import question


@question("3a", "residual df", "Start with the people. Take away the slopes, and then one more.")
def residual_df() -> Number:
    n, k = 30, 2
    return Number(
        n - k - 1,
        Mistake("intercept_forgotten", n - k, "Nearly. Take away one more, for the intercept."),
        Mistake("slopes_forgotten", n - 1, "Take away one for each slope as well."),
        places=0,
    )


@question("3b", "a two-tailed p", "Copy the cell that finds *p*, and change the numbers.")
def two_tailed_p() -> Number:
    t, df = 6 / 2, 10
    tail = stats.t.sf(t, df)
    return Number(
        2 * tail,
        Mistake("one_tail", tail, "That is one tail. Multiply it by 2."),
        Mistake("gave_t", t, "That is *t*. Now use `stats.t.sf` to find *p*."),
        Mistake("lessons_df", 2 * stats.t.sf(t, 3), "You used the five people's df. This study has its own."),
        Mistake("not_divided", 2 * stats.t.sf(6, df), "You used the slope as *t*. Divide by the SE first."),
        places=3,
    )


@question(
    "3c",
    "two kinds of error",
    "Is the true slope zero? Was the result significant? Find that box in the picture.",
)
def kind_of_error() -> Choice:
    return Choice(
        "b",
        Mistake("type_one", "a", "A Type I error is a false alarm, so it needs a significant result."),
        Mistake("no_error", "c", "The researchers followed the rule, but they still missed a real slope."),
    )


@question("3d", "a confidence interval", "The margin is the critical value times the standard error.")
def interval() -> Number:
    slope, se, critical = 10, 3, 2
    return Number(
        (slope - critical * se, slope + critical * se),
        Mistake(
            "one_se", (slope - se, slope + se), "Multiply the SE by the critical value to get the margin."
        ),
        Mistake(
            "no_se",
            (slope - critical, slope + critical),
            "Multiply the critical value by the SE to get the margin.",
        ),
        Mistake("ends_swapped", (slope + critical * se, slope - critical * se), "Give the lower end first."),
    )


@question("3e", "R²", "Find the improvement first. Then divide it by the whole bar.")
def r_squared() -> Number:
    tss, rss = 80, 60
    return Number(
        (tss - rss) / tss,
        Mistake(
            "unexplained", rss / tss, "That is the share that is left over. We want the explained share."
        ),
        Mistake("over_rss", (tss - rss) / rss, "You divided by RSS. Divide by the whole bar, which is TSS."),
        Mistake("not_divided", tss - rss, "That is the model sum of squares. Now divide it by TSS."),
    )


@question("3f", "adjusted R²", "The residual df are *n* − *k* − 1, and the total df are *n* − 1.")
def adjusted_r_squared() -> Number:
    n, k, tss, rss = 21, 4, 100, 64
    left = (rss / (n - k - 1)) / (tss / (n - 1))
    return Number(
        1 - left,
        Mistake("unexplained", left, "That is the share that is left over. Take it away from 1."),
        Mistake(
            "not_adjusted", 1 - rss / tss, "That is plain *R*². Divide each sum of squares by its df first."
        ),
        Mistake(
            "intercept_forgotten",
            1 - (rss / (n - k)) / (tss / (n - 1)),
            "Nearly. In the residual df, take away one more, for the intercept.",
        ),
    )
