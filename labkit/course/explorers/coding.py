"""How a coding turns group means into coefficients, and what it leaves alone."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import special

from labkit.course.explorers.shared import f_panels
from labkit.course.explorers.shared.grouped import LARGEST_GROUP, Grouped, draw_groups, grouped_sample
from labkit.explore import controls
from labkit.explore.axes import FixedAxes
from labkit.explore.frame import Explorer
from labkit.explore.panel import Panel
from labkit.explore.scene import ReadOut
from labkit.page import colours
from labkit.page.wording import number

LEVELS = ["A", "B", "C"]
PLACES = np.arange(3)
MEAN_A, MEAN_B, SD, USUAL_SIZE = 44, 50, 8, 20
CELL_COLOURS = {1: colours.REPEATS, 0: colours.FAINT, -1: colours.OTHER}


@dataclass(frozen=True, eq=False)
class State(Grouped):
    coding: str
    omitted: int
    matrix: np.ndarray  # a row a level: the intercept's column, then two more
    coefficients: np.ndarray
    effects: np.ndarray  # each level's mean minus the intercept, whether or not it has a column
    true_effects: np.ndarray
    margins: np.ndarray  # half of each effect's 95% interval


def compute(coding: str, reference: str, mean_c: int, n_c: int, seed: int) -> State:
    sample = grouped_sample(np.array([MEAN_A, MEAN_B, mean_c]), [USUAL_SIZE, USUAL_SIZE, n_c], SD, seed)
    omitted = LEVELS.index(reference)
    columns = np.delete(np.eye(3, dtype=int), omitted, axis=1)
    if coding == "sum":
        columns[omitted] = -1
    matrix = np.column_stack([np.ones(3, dtype=int), columns])
    # The matrix turns coefficients into means, so its inverse turns means into coefficients.
    from_means = np.linalg.inv(matrix)
    weights = columns @ from_means[1:]
    return State(
        **vars(sample),
        coding=coding,
        omitted=omitted,
        matrix=matrix,
        coefficients=from_means @ sample.means,
        effects=weights @ sample.means,
        true_effects=weights @ sample.true_means,
        margins=special.stdtrit(sample.df_den, 0.975) * np.sqrt(weights**2 @ (sample.noise / sample.sizes)),
    )


def set_up(sample: FixedAxes, matrix: FixedAxes, effects: FixedAxes) -> None:
    letters: dict[float, str] = dict(enumerate(LEVELS))
    sample.frame("The means", ("group", -0.45, 2.6), ("outcome", 20, 80), letters, [20, 40, 60, 80])
    sample.key("mean", colours.MODEL)
    sample.key("intercept", colours.NULL, "--")
    sample.key("mean of all cases", colours.OTHER, ":")
    matrix.frame(
        "The design matrix",
        ("each person takes their group's row", -0.55, 2.55),
        ("", -2.55, 0.9),
        [],
        {-row: letter for row, letter in letters.items()},
    )
    matrix.axes.spines[:].set_visible(False)
    matrix.axes.tick_params(length=0, labelsize=10)
    matrix.axes.text(0, 0.68, "Intercept", ha="center", va="center", size=8.5)
    for row in range(3):
        matrix.axes.fill(*cell(0, row), color=CELL_COLOURS[1], alpha=0.35, linewidth=0)
        matrix.axes.text(0, -row, "1", ha="center", va="center", size=12)
    effects.frame(
        "The coefficients",
        ("group", -0.5, 2.75),
        ("mean minus intercept", -30, 30),
        letters,
        [-20, -10, 0, 10, 20],
    )
    effects.key("estimate, 95% CI", colours.MODEL, "-", "o")
    effects.key("truth", colours.TRUTH, "", "D")


def cell(column: int, row: int) -> tuple[np.ndarray, np.ndarray]:
    return column + 0.46 * np.array([-1, 1, 1, -1]), -row + 0.45 * np.array([-1, -1, 1, 1])


def draw(state: State, sample: Panel, matrix: Panel, effects: Panel) -> None:
    intercept, kept = state.coefficients[0], np.delete(PLACES, state.omitted)
    draw_groups(sample, state, PLACES, 0.3)
    sample.across(intercept, colours.NULL, width=1.4)
    sample.across(state.y.mean(), colours.OTHER, ":", 1.8)
    sample.segments(kept + 0.38, intercept, kept + 0.38, state.means[kept], colours.MODEL, width=1.4)
    for level in kept:
        head = "^" if state.effects[level] > 0 else "v"
        sample.dots(
            level + 0.38, state.means[level] - 0.8 * np.sign(state.effects[level]), colours.MODEL, 6, head
        )

    for column, level in enumerate(kept, 1):
        matrix.text(column, 0.68, f"group[{LEVELS[level]}]", backed=False)
        for row, code in enumerate(state.matrix[:, column]):
            matrix.shape(*cell(column, row), CELL_COLOURS[code], 0.35)
            matrix.text(column, -row, str(code).replace("-", "−"), size=12, backed=False)

    effects.across(0, colours.NULL, width=1.4)
    shown = PLACES if state.coding == "sum" else kept
    low, high = state.effects - state.margins, state.effects + state.margins
    effects.segments(shown, low[shown], shown, high[shown], colours.MODEL)
    effects.dots(shown, state.effects[shown], colours.MODEL, 7.5)
    effects.dots(shown + 0.22, state.true_effects[shown], colours.TRUTH, 5.5, "D")
    if state.coding == "sum":
        effects.dots(state.omitted, state.effects[state.omitted], colours.PAPER, 4.5)
    words = "no column" if state.coding == "sum" else "reference"
    effects.text(state.omitted + 0.1, -np.inf, words, colours.NULL, "center bottom", size=8, backed=False)


def read_out(state: State) -> ReadOut:
    omitted = LEVELS[state.omitted]
    names = ["Intercept", *(f"group[{level}]" for level in LEVELS if level != omitted)]
    if state.coding == "sum":
        sentence = (
            f"The intercept is the mean of the three means; the mean of all {len(state.y)} cases is "
            f"{number(state.y.mean())}. Each other coefficient is a group's mean minus the intercept. "
            f"{omitted} has no column: its effect is minus the sum of the other two, "
            f"{number(state.effects[state.omitted])}."
        )
    else:
        a, b, c = map(number, state.means)
        sentence = (
            f"The means of A, B and C are {a}, {b} and {c}. The intercept is the mean of {omitted}, the reference "
            f"level. Each other coefficient is an arrow on the left: that group's mean minus {omitted}'s."
        )
    return ReadOut(
        dict(zip(names, map(number, state.coefficients), strict=True))
        | f_panels.test_numbers(state.f, state.df_num, state.df_den, state.p),
        sentence,
    )


def coding(**start: Any) -> Explorer:
    """Recode three groups. Starting values: coding, reference (the level with no column), mean_c, n_c, seed."""
    return Explorer(
        "Coding: from means to coefficients",
        controls={
            "coding": controls.Choice("Coding", ["treatment", "sum"], "treatment"),
            "reference": controls.Choice("Level with no column", LEVELS, "A"),
            "mean_c": controls.Slider("True mean of C", range(38, 63, 2), 60),
            "n_c": controls.Slider("People in C", controls.sizes(3, LARGEST_GROUP), USUAL_SIZE),
        },
        compute=compute,
        widths=(1.4, 1, 1),
        set_up=set_up,
        draw=draw,
        read_out=read_out,
        presets={
            "Another reference": {"coding": "treatment", "reference": "C"},
            "Sum coding, equal groups": {"coding": "sum", "reference": "C", "n_c": USUAL_SIZE},
            "Sum coding, one large group": {"coding": "sum", "reference": "C", "n_c": LARGEST_GROUP},
        },
        start=start,
        seed=1,
    )
