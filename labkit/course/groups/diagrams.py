"""The diagram for the project on two groups and repeated measures."""

import numpy as np

from labkit.course.shared.sketch import label
from labkit.page import colours
from labkit.page.figure import Plot, new_plot
from labkit.practice.diagram import drawn_as


@drawn_as("five pairs")
def five_pairs() -> Plot:
    names = ["Ana", "Ben", "Cal", "Dev", "Eve"]
    congruent, incongruent = np.array([500, 600, 700, 800, 900]), np.array([540, 660, 750, 855, 945])
    differences = incongruent - congruent
    plot, (times, gaps) = new_plot(
        f"The five people differ widely in speed, but each is about {differences.mean():.0f} milliseconds slower in "
        "the incongruent condition.",
        2,
    )
    times.plot([0, 1], [congruent, incongruent], "o-", color=colours.MODEL)
    for name, time in zip(names, congruent, strict=True):
        label(times, -0.06, time, name, ha="right")
    times.set_xticks([0, 1], ["congruent", "incongruent"])
    times.set(title="Each person's two times", ylabel="reaction time (ms)", xlim=(-0.35, 1.3))
    gaps.bar_label(gaps.bar(names, differences, 0.55, color=colours.REPEATS))
    gaps.set(title="Each person's difference", ylabel="incongruent minus congruent (ms)", ylim=(0, 70))
    return plot
