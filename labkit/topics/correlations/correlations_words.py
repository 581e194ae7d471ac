"""Displays a table of correlations."""

from functools import partial

from labkit.page.errors import counted, listing
from labkit.page.tables import Block, Note, Table, Title, page_of
from labkit.page.wording import name, proportion
from labkit.topics.correlations.correlations import Correlations


def rows_sentence(result: Correlations) -> str:
    if not result.dropped:
        return f"{counted(result.n, 'row')} used; none dropped."
    gaps = listing(f"{name(column)} {count:,}" for column, count in result.missing.items())
    return (
        f"Every *r* uses the same {counted(result.n, 'complete row')}; {result.dropped:,} dropped for "
        f"missing values ({gaps})."
    )


@page_of.register
def show_correlations(result: Correlations) -> list[Block]:
    note = rows_sentence(result)
    if result.not_numeric:
        note += f" Left out, as not numeric: {listing(map(name, result.not_numeric))}."
    return [
        Title("Correlations (Pearson's *r*)"),
        Table(result.table, dict.fromkeys(result.table, partial(proportion, places=2))),
        Note(note),
    ]
