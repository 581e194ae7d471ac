"""The diagram for Your own data."""

from labkit.course.shared.sketch import arrow, box, sheet
from labkit.page import colours
from labkit.page.figure import Plot
from labkit.practice.diagram import drawn_as


@drawn_as("the steps")
def the_steps() -> Plot:
    steps = [
        "open\nthe file",
        "exclude\npeople",
        "score\nthe scales",
        "look at\nthe data",
        "fit and\ncheck",
        "write\nit up",
    ]
    plot, axes = sheet("The six steps from a survey file to a results section.", 7.4, 1.0)
    for place, step in enumerate(steps):
        x = 0.6 + 1.24 * place
        box(axes, (x, 0.5), (1.0, 0.8), f"{place + 1}\n{step}", colours.MODEL)
        if place:
            arrow(axes, (x - 0.74, 0.5), (x - 0.5, 0.5))
    return plot
