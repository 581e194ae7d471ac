"""The tasks within week 4's lesson."""

import labkit as lk
from labkit.practice.answers import Choice, Mistake, Number, Result
from labkit.practice.questions import question


@question(
    "4a", "the model sum of squares", "It is the total sum of squares, less the part that is left over."
)
def model_sum_of_squares() -> Number:
    tss, rss = 90, 60
    return Number(
        tss - rss,
        Mistake(
            "added",
            tss + rss,
            "That is the two added together. The total is the whole bar, so subtract from it.",
        ),
        Mistake(
            "gave_rss", rss, "That is the part that is left over. We want the part that the model explains."
        ),
        Mistake(
            "gave_r2",
            1 - rss / tss,
            "That is *R*², the share that is explained. Here you need only subtract.",
        ),
    )


@question("4b", "the F-ratio", "The residual df are the people, minus the slopes, minus one.")
def f_ratio() -> Number:
    n, k, ss_model, rss = 23, 2, 30, 60
    df = n - k - 1
    return Number(
        (ss_model / k) / (rss / df),
        Mistake(
            "not_divided", ss_model / rss, "Divide each sum of squares by its own df before you compare them."
        ),
        Mistake(
            "top_not_divided",
            ss_model / (rss / df),
            "In step 1, divide the improvement by the number of slopes.",
        ),
        Mistake(
            "forgot_intercept",
            (ss_model / k) / (rss / (n - k)),
            "Nearly. In the residual df, take away one more, for the intercept.",
        ),
        Mistake(
            "upside_down", (rss / df) / (ss_model / k), "That is upside down. The improvement goes on top."
        ),
    )


@question(
    "4c", "an overall F-test", "Copy the two lines in the cell above, and change the formula and the names."
)
def overall_test() -> Result:
    people = lk.load("big_five")
    return Result(
        lk.f_test(lk.lm("health ~ E", people)),
        Mistake(
            "lessons_model",
            lk.f_test(lk.lm("health ~ age + sex", people)),
            "That is the test of age and sex. Give `lk.f_test` your own model, `my_model`.",
        ),
        number="f",
    )


@question("4d", "an incremental F", "In step 1, divide by the number of slopes that were *added*.")
def incremental_f() -> Number:
    n, rss_reduced, rss_full, k_reduced, k_full = 45, 104, 80, 2, 4
    improvement, noise = (rss_reduced - rss_full) / (k_full - k_reduced), rss_full / (n - k_full - 1)
    return Number(
        improvement / noise,
        Mistake(
            "all_the_slopes",
            (rss_reduced - rss_full) / k_full / noise,
            "In step 1, you divided by all of the full model's slopes. Divide by only the slopes that were added.",
        ),
        Mistake(
            "top_not_divided",
            (rss_reduced - rss_full) / noise,
            "In step 1, divide the fall in RSS by the number of slopes that were added.",
        ),
        Mistake(
            "reduced_noise",
            improvement / (rss_reduced / (n - k_reduced - 1)),
            "In step 2, you used the reduced model. The noise comes from the full model.",
        ),
        Mistake(
            "reduced_df",
            improvement / (rss_full / (n - k_reduced - 1)),
            "In step 2, you used the reduced model's df. Count all of the full model's slopes.",
        ),
        Mistake(
            "forgot_intercept",
            improvement / (rss_full / (n - k_full)),
            "Nearly. In the residual df, take away one more, for the intercept.",
        ),
    )


@question("4e", "R² change", "Find the fall in RSS first. Then compare it with the whole bar.")
def r2_change() -> Number:
    tss, rss_reduced, rss_full = 200, 150, 120
    added = rss_reduced - rss_full
    return Number(
        added / tss,
        Mistake(
            "gave_f2", added / rss_full, "That is *f*². For Δ*R*², divide by the whole bar, which is TSS."
        ),
        Mistake(
            "over_reduced", added / rss_reduced, "You divided by the reduced model's RSS. Divide by TSS."
        ),
        Mistake(
            "total_r2",
            1 - rss_full / tss,
            "That is the full model's whole *R*². We want only the added part.",
        ),
        Mistake("not_divided", added, "That is the improvement. Now divide it by TSS."),
    )


@question(
    "4f",
    "the same people",
    "The new line has two names on the left of the `=`, and `lk.same_rows` on the right.",
)
def same_people() -> Result:
    people = lk.load("big_five")
    reduced, full = lk.same_rows(
        lk.lm("health ~ age + sex", people), lk.lm("health ~ age + sex + exercise", people)
    )
    return Result(
        lk.f_test(reduced, full),
        Mistake(
            "overall_test",
            lk.f_test(full),
            "That is the full model's overall test. Give `lk.f_test` both models.",
        ),
        number="f",
    )


@question(
    "4g", "reading a difference in BIC", "Is a higher or a lower BIC better? Then look up the difference."
)
def reading_bic() -> Choice:
    return Choice(
        "b",
        Mistake(
            "higher_is_better",
            "a",
            "BIC measures misfit plus a penalty, so the *lower* score is the better one.",
        ),
        Mistake(
            "relative_gap",
            "c",
            "The size of the scores does not matter. Subtract them, and use Raftery's guide.",
        ),
    )
