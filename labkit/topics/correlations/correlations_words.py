"""Displays, explains, reports and tabulates correlations."""

from labkit.page.apa_layout import ApaTable
from labkit.page.errors import LabkitError, counted, listing
from labkit.page.generics import explanation, write_up
from labkit.page.tables import Block, Math, Note, Page, Table, Title, page_of
from labkit.page.wording import literal, name, number, p_equals, two_places
from labkit.topics.apa_tables.apa_table import cell, tabulation
from labkit.topics.correlations.correlations import Correlations

MOST_SENTENCES = 10
MOST_TABLE_COLUMNS = 15
NAMES = {"pearson": "Pearson's *r*", "spearman": "Spearman's ρ"}
SYMBOLS = {"pearson": "*r*", "spearman": "ρ"}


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
        Title(f"Correlations ({NAMES[result.method]})"),
        Table(result.table, dict.fromkeys(result.table, two_places)),
        Note(note),
    ]


@explanation.register
def explain_correlations(result: Correlations) -> Page:
    tests = result.tests
    first, second = tests["r"].abs().idxmax()
    r, p = tests.loc[[(first, second)], ["r", "p"]].to_numpy()[0]
    blocks: list[Block] = [
        Title("The idea"),
        "A correlation runs from -1 to 1. It is positive when people who are high on one variable tend to be high on "
        "the other, and negative when they tend to be low on the other. Turn both variables into *z*-scores, multiply "
        "each person's two scores together, add up the results, and divide by *n* − 1.",
    ]
    if result.method == "spearman":
        blocks.append(
            "Spearman's ρ does the same with ranks: the lowest score becomes 1, the next becomes 2, and so on."
        )
    if abs(r) < 1:
        t = r * ((result.n - 2) / (1 - r**2)) ** 0.5
        blocks += [
            Title("The test, with your numbers"),
            f"The strongest correlation here is between {name(first)} and {name(second)}. Its null hypothesis is that "
            "the correlation is zero in the population.",
            Math(
                r"t &= r \times \sqrt{\frac{n - 2}{1 - r^2}}",
                rf"&= {number(r, 3)} \times \sqrt{{\frac{{{result.n - 2}}}{{{number(1 - r**2, 3)}}}}} = {number(t)}",
            ),
            f"On {result.n - 2:,} degrees of freedom, {p_equals(p)}.",
        ]
    return Page(*blocks, "`.tests` has every pair's test and interval. A correlation does not show a cause.")


@write_up.register
def report_correlations(result: Correlations) -> Page:
    tests, words = result.tests, result.labels
    if len(tests) > MOST_SENTENCES:
        raise LabkitError(
            f"There are {len(tests):,} correlations, which is too many for a paragraph. Put them in a table with "
            "lk.apa_table(result), and choose fewer columns for the ones that you discuss."
        )
    sentences = []
    for (first, second), row in tests.iterrows():
        direction = "positively" if row["r"] > 0 else "negatively"
        finding = (
            f"were significantly {direction} correlated"
            if row["p"] < 0.05
            else "were not significantly correlated"
        )
        statistics = [f"{SYMBOLS[result.method]}({result.n - 2}) = {two_places(row['r'])}"]
        if result.n > 3:
            statistics.append(f"95% CI [{two_places(row['ci_low'])}, {two_places(row['ci_high'])}]")
        pair = f"{literal(words.heading(first))} and {literal(words(second))}"
        sentences.append(f"{pair} {finding}, {', '.join(statistics)}, {p_equals(row['p'])}.")
    if len(tests) > 1:
        sentences.append("These tests are not adjusted for multiple comparisons.")
    return Page(" ".join(sentences))


@tabulation.register
def tabulate_correlations(result: Correlations, *, labels: dict[str, str] | None) -> ApaTable:
    columns, tests, words = list(result.table), result.tests, result.labels
    if len(columns) > MOST_TABLE_COLUMNS:
        raise LabkitError(
            f"A page has room for {MOST_TABLE_COLUMNS} variables, and this has {len(columns)}. Choose fewer."
        )
    starred = {
        pair: two_places(r) + literal("*" * sum(p < level for level in (0.05, 0.01, 0.001)))
        for pair, r, p in zip(tests.index, tests["r"], tests["p"], strict=True)
    }
    body = tuple(
        (
            f"{place}. {cell(words.heading(row))}",
            number(result.rows[row].mean()),
            number(result.rows[row].std()),
            *("—" if column == row else starred.get((column, row), "") for column in columns[:-1]),
        )
        for place, row in enumerate(columns, start=1)
    )
    key = " ".join(
        f"{literal(stars)}*p* < {level}." for stars, level in [("*", ".05"), ("**", ".01"), ("***", ".001")]
    )
    return ApaTable(
        "",
        "Means, Standard Deviations and Correlations",
        (),
        ("Variable", "*M*", "*SD*", *map(str, range(1, len(columns)))),
        body,
        f"*Note.* *N* = {result.n:,}. Correlations are {NAMES[result.method]}. {key}",
    )
