"""Week 15's diagrams."""

from labkit.course.shared.sketch import arrow, box, label, sheet
from labkit.page import colours
from labkit.page.figure import Plot, new_plot
from labkit.practice.diagram import drawn_as


@drawn_as("three slopes")
def three_slopes() -> Plot:
    plot, panels = new_plot(
        "Three invented groups. On the left, the lines are parallel. On the right, each line has its own slope.",
        2,
        sharey=True,
    )
    groups = [("A", 3, colours.NULL), ("B", 5, colours.MODEL), ("C", 4, colours.OTHER)]
    models = {"No interaction": (1, 1, 1), "An interaction": (-1, 2, 1)}
    for axes, (title, slopes) in zip(panels, models.items(), strict=True):
        for (name, start, colour), slope in zip(groups, slopes, strict=True):
            end = start + 2 * slope
            axes.plot([0, 2], [start, end], color=colour, linewidth=2.5)
            sign = "−" if slope < 0 else ""
            label(axes, 2.08, end, f"{name}: slope {sign}{abs(slope)}", colour, ha="left", weight="bold")
        axes.set(title=title, xlabel="predictor", xlim=(0, 3.2), ylim=(0, 10), xticks=[0, 1, 2])
    panels[0].set(ylabel="outcome")
    return plot


@drawn_as("rows and cases")
def rows_and_cases() -> Plot:
    plot, axes = sheet("Each invented reader's two ratings become one mean.", height=3.0)
    label(axes, 1.6, 2.8, "6 rows, but only 3 people", weight="bold")
    label(axes, 5.4, 2.8, "one row for each person", weight="bold")
    for y, (name, ratings) in zip(
        (2.15, 1.3, 0.45), {"Ana": (2, 4), "Bea": (5, 5), "Cat": (5, 7)}.items(), strict=True
    ):
        for offset, rating in zip((0.18, -0.18), ratings, strict=True):
            box(axes, (1.6, y + offset), (2.0, 0.32), f"{name}: rating {rating}")
        arrow(axes, (2.8, y), (4.2, y))
        box(axes, (5.4, y), (2.0, 0.4), f"{name}: mean {sum(ratings) / 2:g}", colours.MODEL)
    return plot
