"""Explains, reports and draws a sequence of nested models."""

from itertools import pairwise

from labkit.models.model import Model
from labkit.page import colours
from labkit.page.errors import listing
from labkit.page.figure import Plot, new_plot, wrapped
from labkit.page.generics import explanation, picture, write_up
from labkit.page.tables import Block, Math, Page, Title
from labkit.page.wording import f_equals, name, number, p_equals, percent, small_proportion, sum_of_squares
from labkit.topics.anova.anova import ModelSequence
from labkit.topics.coefficients.squares_words import require_intercept
from labkit.topics.comparing.comparable import added_terms
from labkit.topics.comparing.f_test import FTest
from labkit.topics.comparing.f_test_words import step_sentence


@explanation.register
def explain_sequence(sequence: ModelSequence) -> Page:
    largest = sequence.models[-1]
    noise = rf"{sum_of_squares(largest.rss)} \,/\, {largest.df_residual}"
    steps: list[Block] = []
    for step, row in enumerate(sequence.table.iloc[1:].itertuples(), start=1):
        steps += [
            f"Step {step}, to {name(row.Index)} ({p_equals(row.p)}):",
            Math(rf"F &= \frac{{{sum_of_squares(row.ss)} \,/\, {row.df:.0f}}}{{{noise}}} = {number(row.f)}"),
        ]
    return Page(
        Title("The formula"),
        Math(
            r"F &= \frac{\text{fall in RSS at this step} \,/\, \text{coefficients added}}"
            r"{\text{RSS}_\text{largest} \,/\, \text{df}_\text{largest}}"
        ),
        Title("Your numbers"),
        f"Start from {name(sequence.models[0].formula)}.",
        *steps,
        Title("What it means"),
        "Each step asks whether the new coefficients help, given the earlier ones but not the later ones, so "
        "the order matters. Every step is judged against the same noise, that of the largest model. That is "
        "why `lk.f_test` on an earlier pair, which knows nothing of the largest model, gives a different *F*.",
    )


@write_up.register
def report_sequence(sequence: ModelSequence) -> Page:
    largest = sequence.models[-1]
    sentences = []
    for pair, row in zip(pairwise(sequence.models), sequence.table.iloc[1:].itertuples(), strict=True):
        step = FTest(*pair, 0.05)
        size = f", Δ*R*² {small_proportion(row.r2_change)}" if step.has_r2 else ""
        sentences.append(
            f"{step_sentence(step, row.p < 0.05)}, {f_equals(row.f, int(row.df), largest.df_residual, row.p)}{size}."
        )
    return Page(" ".join([*sentences, f"All tests used the final model's error term (*N* = {largest.n:,})."]))


def step_labels(models: tuple[Model, ...]) -> list[str]:
    steps = [listing(added_terms(*pair)) for pair in pairwise(models)]
    return [f"+ {step}" if step else model.formula for step, model in zip(["", *steps], models, strict=True)]


@picture.register
def plot_sequence(sequence: ModelSequence) -> Plot:
    models, table = sequence.models, sequence.table
    require_intercept(models[0])
    plot, axes = new_plot(
        f"How the variation in {name(models[0].outcome)} divides up as the model grows. The explained share "
        f"goes from {percent(table['r2'].iloc[0], 1)} to {percent(table['r2'].iloc[-1], 1)}.",
        size=(7.6, 1.2 + 0.55 * len(models)),
    )
    rows, r2 = range(len(models)), 100 * table["r2"]
    before = r2.shift(fill_value=0)
    axes.barh(rows, before, color=colours.REPEATS, label="explained earlier")
    axes.barh(rows, r2 - before, left=before, color=colours.MODEL, label="explained at this step")
    axes.barh(rows, 100 - r2, left=r2, color=colours.RESIDUAL, alpha=0.35, label="residual")
    for row, share in enumerate(r2):
        inside = share > 70
        place = {"x": share - 1, "ha": "right"} if inside else {"x": share + 1}
        box = {"facecolor": "white", "edgecolor": "none", "pad": 2} if inside else None
        axes.text(y=row, s=f"{share:.1f}% explained", va="center", bbox=box, **place)
    axes.set_yticks(rows, [wrapped(label, lines=2) for label in step_labels(models)])
    axes.set(xlim=(0, 100), xlabel="share of the total sum of squares (%)")
    axes.invert_yaxis()
    plot.legend(loc="outside upper right", ncols=3)
    return plot
