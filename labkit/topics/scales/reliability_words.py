"""Displays, explains, reports and tabulates a scale's reliability."""

from labkit.page.apa_layout import ApaTable
from labkit.page.errors import counted, listing
from labkit.page.generics import explanation, write_up
from labkit.page.tables import Block, Math, Note, Page, Table, Title, page_of
from labkit.page.wording import name, number, two_places
from labkit.topics.apa_tables.apa_table import cell, tabulation
from labkit.topics.scales.reliability import Reliability


def alpha_equals(result: Reliability) -> str:
    return (
        f"α = {two_places(result.alpha)}, 95% CI [{two_places(result.ci_low)}, {two_places(result.ci_high)}]"
    )


def direction_warning(result: Reliability) -> list[str]:
    if not (against := result.against_the_rest):
        return []
    verb = "runs" if len(against) == 1 else "run"
    return [
        f"**{listing(map(name, against))} {verb} against the other items.** People who score high there tend to "
        "score low on the rest. Read the wording of the items again, and check that `reverse=` lists the ones that "
        "are worded the other way round, and no others."
    ]


def _reversed_sentence(result: Reliability) -> str:
    if not result.reversed_items:
        return "No item was reverse-scored."
    if len(result.reversed_items) == 1:
        return "One item was reverse-scored."
    return f"Of the items, {len(result.reversed_items)} were reverse-scored."


@page_of.register
def show_reliability(result: Reliability) -> list[Block]:
    return [
        Title(f"Reliability of {len(result.items)} items"),
        f"**Cronbach's {alpha_equals(result)}**",
        Table(result.table, dict.fromkeys(result.table, two_places)),
        Note(
            "`item_rest_r` is an item's correlation with the total of the other items. `alpha_if_dropped` is what α "
            f"would be without that item. {_reversed_sentence(result)} {counted(result.n, 'complete row')} used; "
            f"{result.dropped:,} dropped."
        ),
        *direction_warning(result),
    ]


@explanation.register
def explain_reliability(result: Reliability) -> Page:
    count = len(result.items)
    return Page(
        Title("The question"),
        f"Do these {count} items measure the same thing? If they do, a person who is high on one item is high on the "
        "others too. People's totals then differ much more than they would if the items were unrelated.",
        Title("The formula, then your numbers"),
        Math(
            r"\alpha &= \frac{\text{items}}{\text{items} - 1} \times "
            r"\left(1 - \frac{\text{sum of the item variances}}{\text{variance of the total}}\right)",
            rf"&= \frac{{{count}}}{{{count - 1}}} \times \left(1 - \frac{{{number(result.item_variances, 3)}}}"
            rf"{{{number(result.total_variance, 3)}}}\right) = {number(result.alpha)}",
        ),
        Title("What it means"),
        "α is near 0 when the items are unrelated, and near 1 when they agree closely. Many researchers look for at "
        "least .70, but that is only a rule of thumb. α also rises with the number of items. A high α does not show "
        "that the scale measures only one thing, or that it measures the right thing.",
        *direction_warning(result),
    )


@write_up.register
def report_reliability(result: Reliability) -> Page:
    return Page(
        f"The scale had {len(result.items)} items. {_reversed_sentence(result)} Among the {result.n:,} participants "
        f"who answered every item, its internal consistency was Cronbach's {alpha_equals(result)}.",
        *direction_warning(result),
    )


@tabulation.register
def tabulate_reliability(result: Reliability, *, labels: dict[str, str] | None) -> ApaTable:
    words = result.labels
    body = tuple(
        (
            f"{cell(words(item))} (R)" if item in result.reversed_items else cell(words(item)),
            *map(two_places, row),
        )
        for item, row in zip(result.items, result.table.to_numpy(), strict=True)
    )
    note = f"*Note.* *N* = {result.n:,}. Cronbach's {alpha_equals(result)}."
    if result.reversed_items:
        note += " (R) = reverse-scored."
    return ApaTable("", "Item Statistics", (), ("Item", "Item–rest *r*", "α if dropped"), body, note)
