"""The path diagram of a mediation."""

from typing import Any

from labkit.page import colours
from labkit.page.figure import Plot, new_plot, wrapped
from labkit.page.generics import picture
from labkit.topics.mediation.mediation import Mediation
from labkit.topics.mediation.mediation_words import conditions, step, written

CAUSE, MEDIATOR, OUTCOME = (0.13, 0.3), (0.5, 0.86), (0.87, 0.3)


@picture.register
def plot_mediation(result: Mediation) -> Plot:
    labels, variables = result.model.labels, (result.cause, result.mediator, result.model.outcome)
    x, m, y = map(labels.quote, variables)
    plot, axes = new_plot(
        f"Paths from {x} to {y}, directly and through {m}. Numbers are unstandardised slopes with 95% confidence "
        f"intervals; that of the indirect effect is a percentile bootstrap. {conditions(result, labels.quote)}".strip(),
        size=(7, 3.6),
    )
    axes.set(xlim=(0, 1), ylim=(0, 1))
    axes.set_axis_off()
    names = [wrapped(labels.heading(each), 18, 4) for each in variables]
    if step(result):
        names[0] += "\n" + wrapped(f"({step(result)})", 20, 2)
    centred: dict[str, Any] = {"ha": "center", "va": "center"}
    frame = {"boxstyle": "round,pad=0.6", "facecolor": colours.PAPER, "edgecolor": colours.INK}
    boxes = {
        place: axes.text(*place, words, bbox=frame, **centred).get_bbox_patch()
        for place, words in zip((CAUSE, MEDIATOR, OUTCOME), names, strict=True)
    }
    for start, end in ((CAUSE, MEDIATOR), (MEDIATOR, OUTCOME), (CAUSE, OUTCOME)):
        arrow = {"arrowstyle": "-|>", "color": colours.MODEL, "linewidth": 1.6, "mutation_scale": 16}
        axes.annotate("", end, start, arrowprops=arrow | {"patchA": boxes[start], "patchB": boxes[end]})
    for path, words, place, side in (
        ("a", "a", (0.29, 0.68), "right"),
        ("b", "b", (0.71, 0.68), "left"),
        ("direct", "direct, c′", (0.5, 0.38), "center"),
        ("indirect", "indirect, a × b", (0.36, 0.07), "center"),
        ("total", "total, c", (0.64, 0.07), "center"),
    ):
        b, _, interval = written(result, path)
        axes.text(*place, f"{words} = {b}\n{interval}".replace("-", "−"), ha=side, va="center")
    return plot
