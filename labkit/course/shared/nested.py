"""The working of an incremental F, which several weeks show."""

from labkit.course.shared.f_mistakes import incremental_f
from labkit.page.tables import Math
from labkit.practice.drills.layout import over, short, worked
from labkit.practice.drills.marking import Step


def f_in_steps(step: Step, rss_reduced: float, df_reduced: int, rss_full: float, df_full: int) -> float:
    return step((rss_reduced - rss_full) / (df_reduced - df_full)) / step(rss_full / df_full)


def f_worked(rss_reduced: float, df_reduced: int, rss_full: float, df_full: int) -> Math:
    fall, slopes = rss_reduced - rss_full, df_reduced - df_full
    numbers = over(f"({short(rss_reduced)} - {short(rss_full)}) / {slopes}", f"{short(rss_full)} / {df_full}")
    return worked(
        "F",
        over(
            r"(\text{RSS}_\text{reduced} - \text{RSS}_\text{full}) / \text{slopes added}",
            r"\text{RSS}_\text{full} / \text{df}_\text{full}",
        ),
        f"{numbers} = {over(fall / slopes, rss_full / df_full)}",
        incremental_f(rss_reduced, df_reduced, rss_full, df_full),
    )
