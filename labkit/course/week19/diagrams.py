"""Week 19's diagrams."""

import labkit as lk
from labkit.course.shared.sketch import arrow, box, label, sheet
from labkit.page import colours
from labkit.page.figure import Plot, new_plot
from labkit.practice.diagram import drawn_as

REPEATED_ROWS = 8  # in the untidy copy
CLASSES = ["first", "second", "third"]


@drawn_as("an untidy file")
def untidy_file() -> Plot:
    plot, axes = sheet(
        "Five invented rows, with a repeated row, a stray label and an impossible age.", height=2.5
    )
    rows = [
        (("id", "sex", "age"), None, ""),
        (("1", "female", "29"), None, ""),
        (("2", "male", "41"), None, ""),
        (("2", "male", "41"), 0, "the same person, entered twice"),
        (("3", "F", "35"), 1, "another label for female"),
        (("4", "male", "380"), 2, "an impossible age"),
    ]
    for place, (cells, faulty, note) in enumerate(rows):
        y = 2.25 - 0.4 * place
        for column, words in enumerate(cells):
            colour = colours.RESIDUAL if column == faulty else colours.NULL
            weight = "bold" if place == 0 or column == faulty else "normal"
            box(axes, (0.7 + 1.05 * column, y), (1, 0.34), words, colour, weight=weight)
        if note:
            arrow(axes, (4, y), (3.4, y), colours.RESIDUAL)
            label(axes, 4.1, y, note, ha="left")
    return plot


@drawn_as("from the file to the model")
def flow_of_rows() -> Plot:
    people = lk.load("titanic")
    everyone, analysed = len(people), people["age"].count()
    steps = [
        f"{everyone + REPEATED_ROWS:,} rows in the file",
        f"{everyone:,} passengers",
        f"{analysed:,} passengers analysed",
    ]
    losses = [f"{REPEATED_ROWS} repeated rows removed", f"{everyone - analysed} with no usable age"]
    plot, axes = sheet(f"{steps[0]}, then {steps[1]}, then {steps[2]}.", height=2.7)
    for place, words in enumerate(steps):
        box(axes, (1.9, 2.35 - place), (2.8, 0.5), words, colours.MODEL)
    for place, words in enumerate(losses):
        arrow(axes, (1.9, 2.1 - place), (1.9, 1.6 - place))
        arrow(axes, (1.9, 1.88 - place), (3.9, 1.88 - place))
        box(axes, (5.25, 1.88 - place), (2.7, 0.5), words, colours.RESIDUAL)
    return plot


@drawn_as("survival by sex and class")
def survival() -> Plot:
    people = lk.load("titanic")
    shares = (
        (people["survived"] == "yes").groupby([people["sex"], people["ticket_class"]], observed=True).mean()
    )
    plot, axes = new_plot(
        "In every class, a larger share of female passengers than of male passengers survived."
    )
    for shift, sex, colour in zip((-0.19, 0.19), ("female", "male"), colours.GROUPS, strict=False):
        for x, ticket in enumerate(CLASSES):
            share = 100 * shares[sex, ticket]
            axes.bar(x + shift, share, 0.36, color=colour)
            label(axes, x + shift, share + 2, f"{sex}\n{share:.0f}%", va="bottom", size=9.5)
    axes.set_xticks(range(3), [f"{ticket} class" for ticket in CLASSES])
    axes.set(ylabel="survived (%)", ylim=(0, 118), yticks=range(0, 101, 25))
    return plot
