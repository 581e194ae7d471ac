"""The diagrams for the project on scoring a questionnaire."""

from labkit.course.shared.sketch import arrow, box, label, sheet
from labkit.page import colours
from labkit.page.figure import Plot, new_plot
from labkit.practice.diagram import drawn_as


@drawn_as("reversing an item")
def reversing_an_item() -> Plot:
    plot, axes = sheet(
        "Reversing turns the lowest answer into the highest. Each pair adds up to 7.", height=1.6
    )
    label(axes, 1.7, 1.25, "the answer given", ha="right")
    label(axes, 1.7, 0.35, "the answer reversed", colours.MODEL, ha="right")
    for answer in range(1, 7):
        x = 1.5 + 0.8 * answer
        box(axes, (x, 1.25), (0.55, 0.42), str(answer))
        arrow(axes, (x, 1.03), (x, 0.57))
        box(axes, (x, 0.35), (0.55, 0.42), str(7 - answer), colours.MODEL)
    return plot


@drawn_as("consistent items")
def consistent_items() -> Plot:
    scales = {
        "The items agree: high α": [[5, 6, 5, 6, 6], [3, 4, 4, 3, 4], [2, 1, 2, 2, 1]],
        "The items do not agree: low α": [[6, 2, 4, 1, 5], [2, 5, 1, 6, 3], [4, 3, 6, 4, 1]],
    }
    plot, panels = new_plot(
        "Each line joins one invented person's answers to the five items.", 2, sharey=True
    )
    for axes, (title, people) in zip(panels, scales.items(), strict=True):
        for name, answers, colour, marker in zip(
            ["Ana", "Ben", "Cal"], people, colours.GROUPS, colours.MARKERS, strict=False
        ):
            axes.plot(range(1, 6), answers, color=colour, marker=marker)
            label(axes, 5.15, answers[-1], name, colour, ha="left")
        axes.set(title=title, xlabel="item", xticks=range(1, 6), xlim=(0.7, 5.7))
    panels[0].set_ylabel("answer")
    return plot
