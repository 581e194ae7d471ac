"""The twelve invented students of weeks 16 and 17, who revised for a test and passed it or failed it."""

import pandas as pd
from matplotlib.axes import Axes

from labkit.page import colours

STUDENTS = pd.DataFrame({"hours": range(1, 13), "passed": [0, 0, 0, 0, 1, 0, 1, 0, 1, 1, 1, 1]})


def draw_students(axes: Axes) -> None:
    for limit in (0, 1):
        axes.axhline(limit, color=colours.FAINT, zorder=0)
    axes.scatter(STUDENTS["hours"], STUDENTS["passed"], s=45, color=colours.INK, zorder=3)
    axes.set(xlabel="hours of revision", xlim=(0, 13), xticks=range(0, 13, 2))
    axes.set_yticks([0, 0.5, 1], ["failed: 0", ".5", "passed: 1"])
