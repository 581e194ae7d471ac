"""Draws contrasts and pairwise comparisons."""

import pandas as pd

from labkit.page.errors import LabkitError
from labkit.page.figure import Plot
from labkit.page.generics import picture
from labkit.page.wording import as_text
from labkit.topics.coefficients.coefficient_plots import MOST_INTERVALS, plot_intervals
from labkit.topics.contrasts.contrast import Contrasts, Pairwise
from labkit.topics.contrasts.multiplicity_words import correction_sentence
from labkit.topics.means.grid_words import paragraph, where


@picture.register
def plot_contrasts(result: Contrasts) -> Plot:
    scale, is_pairwise, labels = result.scale, isinstance(result, Pairwise), []
    quote = result.model.labels.quote
    for levels, label, _, _ in result.rows():
        if levels and is_pairwise:  # two factors can have levels with the same names
            label += " " + "\N{NO-BREAK SPACE}".join(
                ["for", *as_text(where(result.grid.by, levels, quote)).split(" ")]
            )
        elif levels:
            label += f" ({', '.join(levels)})"
        labels.append(label)
    noun, size = ("comparison", "Difference") if is_pairwise else ("contrast", "Contrast")
    remarks = paragraph(
        left_out(result.table, "contrasts"),
        correction_sentence(result.correction, noun, quote) if result.correction.is_made else "",
    )
    axis = f"Ratio of the {scale.label}" if scale.is_ratio else f"{size}, in units of {scale.label}"
    return plot_intervals(result.table.set_axis(labels), axis, remarks, noun=noun, is_ratio=scale.is_ratio)


def left_out(table: pd.DataFrame, things: str) -> str:
    """What a caption says of rows that are not estimable. Too many rows to draw, or none, are refused."""
    if not 1 <= (known := table["estimate"].notna().sum()) <= MOST_INTERVALS:
        raise LabkitError(
            f"This picture holds from 1 to {MOST_INTERVALS} estimable {things}, and there are {known:,}. "
            "Read the table instead."
        )
    return f"{things.capitalize()} that are not estimable are left out." if known < len(table) else ""
