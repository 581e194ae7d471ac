"""Week 10's diagrams."""

import numpy as np

import labkit as lk
from labkit.course.shared.sketch import box, bracket, label, sheet
from labkit.page import colours
from labkit.page.figure import Plot, new_plot
from labkit.practice.diagram import drawn_as

INVENTED = {"non-graduates": ([1, 1, 1], [3]), "graduates": ([2], [4, 4, 4])}  # women's scores, men's scores


@drawn_as("group sizes")
def group_sizes() -> Plot:
    sizes = lk.load("job_search")["education"].value_counts(sort=False)
    plot, axes = new_plot(
        f"The number of people at each level of education. The smallest group has only {sizes.min()} people.",
        size=(7.6, 3),
    )
    axes.bar_label(axes.bar(list(sizes.index), sizes, color=colours.DATA))
    axes.set(xlabel="education", ylabel="people", ylim=(0, 360))
    return plot


@drawn_as("counting slopes")
def counting_slopes() -> Plot:
    plot, axes = sheet("Each factor has a reference level. Every other level has a slope.", height=2.5)
    education = ["high school", "less than\nhigh school", "some\ncollege", "bachelor", "graduate\nwork"]
    for y, factor, levels in [(1.75, "sex", ["female", "male"]), (0.85, "education", education)]:
        label(axes, 0.05, y, factor, ha="left", weight="bold")
        for place, level in enumerate(levels):
            box(axes, (1.65 + 1.18 * place, y), (1.08, 0.6), level, colours.MODEL if place else colours.NULL)
    bracket(axes, 1.11, 2.19, 2.18, "reference")
    bracket(axes, 2.29, 3.37, 2.18, "1 slope", colours.MODEL)
    bracket(axes, 1.11, 2.19, 0.42, "reference", below=True)
    bracket(axes, 2.29, 6.91, 0.42, "4 slopes", colours.MODEL, below=True)
    return plot


@drawn_as("adjusted means")
def adjusted_means() -> Plot:
    plot, (ordinary, adjusted) = new_plot(
        "Eight invented people. The ordinary means, 1.5 and 3.5, are pulled towards whichever sex is more common "
        "in the group. The adjusted means, 2 and 3, lie halfway between the women and the men.",
        2,
        sharey=True,
    )
    for x, (women, men) in enumerate(INVENTED.values()):
        halfway = (np.mean(women) + np.mean(men)) / 2
        for axes, mean in [(ordinary, np.mean(women + men)), (adjusted, halfway)]:
            for scores, sex, marker in [(women, "women", "o"), (men, "men", "s")]:
                across = x + 0.13 * (np.arange(len(scores)) - (len(scores) - 1) / 2)
                axes.scatter(across, scores, s=55, marker=marker, color=colours.DATA)
                label(axes, x + 0.24, scores[0], sex, ha="left")
            axes.plot([x - 0.2, x + 0.2], [mean, mean], color=colours.MODEL, linewidth=3)
            label(axes, x + 0.24, float(mean), f"mean {mean:g}", colours.MODEL, ha="left", weight="bold")
    for axes, title in [(ordinary, "Ordinary means: 2 apart"), (adjusted, "Adjusted means: 1 apart")]:
        axes.set(title=title, xlim=(-0.4, 1.9), ylim=(0.5, 4.5), yticks=range(1, 5))
        axes.set_xticks([0, 1], list(INVENTED))
    ordinary.set(ylabel="score")
    return plot
