"""The diagrams for the project on mediation."""

from labkit.course.shared.sketch import arrow, box, label, sheet
from labkit.page import colours
from labkit.page.figure import Plot
from labkit.practice.diagram import drawn_as


@drawn_as("two routes")
def two_routes() -> Plot:
    plot, axes = sheet(
        "Exercise is linked to mood by two routes: indirectly through sleep, and directly.", height=2.4
    )
    box(axes, (1.0, 0.55), (1.5, 0.6), "exercise\n(predictor)")
    box(axes, (3.5, 1.95), (1.5, 0.6), "sleep\n(mediator)", colours.MODEL)
    box(axes, (6.0, 0.55), (1.5, 0.6), "mood\n(outcome)")
    arrow(axes, (1.3, 0.85), (2.75, 1.85), colours.MODEL)
    arrow(axes, (4.25, 1.85), (5.7, 0.85), colours.MODEL)
    arrow(axes, (1.75, 0.55), (5.25, 0.55))
    label(axes, 1.9, 1.5, "path a = 2", colours.MODEL, ha="right", weight="bold")
    label(axes, 5.1, 1.5, "path b = 3", colours.MODEL, ha="left", weight="bold")
    label(axes, 3.5, 0.35, "direct effect = 4", weight="bold")
    return plot


@drawn_as("other explanations")
def other_explanations() -> Plot:
    plot, axes = sheet(
        "Two ways in which path *b* could appear, although influence does not cause intention.", height=2.1
    )
    for centre, title in [(1.7, "A confounder"), (5.3, "The arrow runs backwards")]:
        label(axes, centre, 1.9, title, weight="bold")
        box(axes, (centre - 0.95, 0.35), (1.1, 0.45), "influence", colours.MODEL)
        box(axes, (centre + 0.95, 0.35), (1.1, 0.45), "intention")
    box(axes, (1.7, 1.35), (1.1, 0.45), "anxiety", colours.REJECT)
    arrow(axes, (1.45, 1.12), (0.85, 0.58), colours.REJECT)
    arrow(axes, (1.95, 1.12), (2.55, 0.58), colours.REJECT)
    arrow(axes, (5.7, 0.35), (4.9, 0.35), colours.REJECT)
    return plot
