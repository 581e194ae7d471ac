"""The usual slips in working out an F, for any question that asks for one."""

from labkit.practice.answers import Mistake

LOWER_TAIL = (
    "Your *p* is the area to the left of *F*. Only a large *F* counts against the null, so take the right."
)


def incremental_f(rss_reduced: float, df_reduced: int, rss_full: float, df_full: int) -> float:
    return ((rss_reduced - rss_full) / (df_reduced - df_full)) / (rss_full / df_full)


def slips_in_f(rss_reduced: float, df_reduced: int, rss_full: float, df_full: int) -> list[Mistake]:
    fall, added = rss_reduced - rss_full, df_reduced - df_full
    return [
        Mistake(
            "sums_not_divided",
            fall / rss_full,
            "That is a ratio of sums of squares. Divide each by its degrees of freedom first.",
        ),
        Mistake(
            "top_not_divided",
            fall / (rss_full / df_full),
            "The top is the whole fall in RSS. Divide it by the number of slopes that bought it.",
        ),
        Mistake(
            "swapped_df",
            (fall / df_full) / (rss_full / added),
            "The degrees of freedom are swapped. The improvement is divided by the number of added slopes.",
        ),
        Mistake(
            "brackets_missing",
            fall / added / rss_full / df_full,
            "Python divides from left to right, so the bottom needs brackets of its own: `(rss / df)`.",
        ),
        Mistake(
            "reduced_noise",
            (fall / added) / (rss_reduced / df_reduced),
            "The bottom uses the smaller model's RSS and df. Measure the noise from the full model, since the "
            "smaller one's residuals may still hold the effect.",
        ),
        Mistake(
            "reduced_rss",
            (fall / added) / (rss_reduced / df_full),
            "The bottom uses the smaller model's RSS. The noise is what the full model leaves unexplained.",
        ),
        Mistake(
            "reduced_df",
            (fall / added) / (rss_full / df_reduced),
            "The bottom divides by the smaller model's residual df. Use the full model's, to go with its RSS.",
        ),
    ]
