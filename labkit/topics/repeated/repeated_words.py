"""Shows, explains, reports and tabulates a repeated-measures analysis of variance."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from labkit.formula.labels import capitalised
from labkit.page.apa_layout import ApaTable
from labkit.page.errors import LabkitError, counted, listing
from labkit.page.generics import explanation, write_up
from labkit.page.labels import GivenLabels, relabelled
from labkit.page.tables import Block, Math, Note, Page, Table, Title, page_of
from labkit.page.wording import (
    literal,
    name,
    number,
    p_equals,
    p_value,
    proportion,
    small_proportion,
    sum_of_squares,
)
from labkit.page.working import worked
from labkit.topics.apa_tables.apa_table import cell, in_title, require_alone, tabulation
from labkit.topics.means.grid_words import paragraph
from labkit.topics.repeated.repeated import Repeated


def _df(value: float) -> str:
    return number(value).removesuffix(".00")


def _share(value: float) -> str:
    return small_proportion(value).removeprefix("= ")


def _test(row: pd.Series) -> str:
    return f"*F*({_df(row['df_num'])}, {_df(row['df_den'])}) = {number(row['f'])}, {p_equals(row['p'])}"


def _is_corrected(result: Repeated) -> bool:
    """A factor with two levels has one difference, so sphericity cannot fail."""
    return any(len(levels) > 2 for levels in result.layout.within.values())


def _kind(result: Repeated) -> str:
    return "mixed" if result.between else "repeated-measures"


def _people(result: Repeated) -> str:
    if not result.dropped:
        return f"All {result.n:,} people have a score in every condition."
    who = f"{name(result.layout.id)} {listing(map(literal, result.dropped), most=8)}"
    were = "person was" if len(result.dropped) == 1 else "people were"
    return (
        f"{result.n:,} people have a score in every condition. {len(result.dropped):,} {were} left out for "
        f"lacking one: {who}."
    )


@page_of.register
def show_repeated(result: Repeated) -> list[Block]:
    roles = f"Within people: {listing(map(name, result.within))}."
    if result.between:
        roles += f" Between people: {listing(map(name, result.between))}."
    small_print = "Each *F* has its own error term."
    if _is_corrected(result):
        small_print += (
            " Where a factor within people has three or more levels, the df and *p* have the Greenhouse–Geisser "
            "correction, so the df need not be whole numbers."
        )
    return [
        Title(f"{_kind(result).capitalize()} ANOVA: {name(result.layout.formula.text)}"),
        Note(f"{roles} {_people(result)}"),
        Table(result.table, {"f": number, "df_num": _df, "df_den": _df, "partial_eta2": _share}),
        Note(f"{small_print} To see which scores are higher, use `lk.plot` or `lk.means`."),
    ]


def _chosen_terms(result: Repeated, wanted: Any) -> list[tuple[str, ...]]:
    """Every term, or the one that is named. b:a and a * b stand for a:b."""
    terms = result.layout.terms
    if wanted is None:
        return terms
    parts = {part.strip() for part in str(wanted).replace("*", ":").split(":")}
    if chosen := [term for term in terms if ":".join(term) == wanted or set(term) == parts]:
        return chosen
    raise LabkitError(
        f"This table has no term called {wanted!r}. Its terms are {listing(map(repr, result.table.index))}."
    )


def _working(result: Repeated, term: tuple[str, ...]) -> Iterator[Block]:
    label = ":".join(term)
    row, squares = result.table.loc[label], result.squares.loc[label]
    within = [each for each in term if each in result.within]
    df, df_error = squares["df"], squares["df_error"]
    ss, error, f = worked(
        lambda ss, error: (ss / df) / (error / df_error), [squares["ss"], squares["ss_error"]], number
    )
    people = "people in the same group" if result.between else "people"
    yield Title(name(label))
    if within:
        effect = "effect" if len(within) == 1 else "interaction"
        yield f"Its error is how much {people} differ in their own {effect} of {listing(map(name, within))}."
    else:
        yield f"Its error is how much {people} differ in their average score."
    yield Math(rf"F &= \frac{{{ss} \,/\, {df:.0f}}}{{{error} \,/\, {df_error:.0f}}} = {f}")
    if any(len(result.layout.within[each]) > 2 for each in within):
        yield f"Both df are then multiplied by ε = {proportion(squares['epsilon'])}."
    total = f"{sum_of_squares(squares['ss'])} + {sum_of_squares(squares['ss_error'])}"
    share = f"{sum_of_squares(squares['ss'])} / ({total}) {small_proportion(row['partial_eta2'])}"
    yield f"So {_test(row)}, and partial η² = {share}."


@explanation.register
def explain_repeated(result: Repeated, term: str | None = None) -> Page:
    sphericity = (
        "With three or more levels, the plain test assumes sphericity: that the difference between two conditions "
        "varies equally from person to person, whichever two you pick. Greenhouse and Geisser's ε is 1 if that is "
        "so in your sample, and smaller if not. Multiplying both df by ε leaves *F* as it is, and allows for this "
        "in *p*."
    )
    return Page(
        Title("The formula"),
        Math(r"F &= \frac{\text{SS} \,/\, \text{df}}{\text{SS}_\text{error} \,/\, \text{df}_\text{error}}"),
        "As in any ANOVA, *F* compares the variation that a term explains (SS, its sum of squares) with noise. "
        "What is new is that each term is compared with the noise that could have produced it.",
        *(block for each in _chosen_terms(result, term) for block in _working(result, each)),
        Title("What it means"),
        "Some people score high in every condition, and others low. A test within people compares each person "
        "with themselves, so those steady differences cancel out. Only the way in which the effect varies from "
        "person to person is left as noise.",
        "These are Type III tests: every group counts equally, whatever its size." if result.between else "",
        sphericity if _is_corrected(result) else "",
    )


def _method(result: Repeated) -> str:
    quote, size = result.labels.quote, " × ".join(str(len(each)) for each in result.layout.levels.values())
    factors = f"{listing(map(quote, result.within))} within participants"
    if result.between:
        factors = f"{listing(map(quote, result.between))} between participants and {factors}"
    design = f"a {size}" if len(result.layout.levels) > 1 else "a one-way"
    sentences = [
        f"The analysis of {quote(result.outcome)} was {design} {_kind(result)} ANOVA (*N* = {result.n:,}), "
        f"with {factors}."
    ]
    if result.dropped:
        sentences.append(f"This excludes {counted(len(result.dropped), 'participant')} with incomplete data.")
    return paragraph(*sentences, _options(result))


def _options(result: Repeated) -> str:
    return paragraph(
        "Sums of squares were Type III." if result.between else "",
        "The Greenhouse–Geisser correction was applied to within-participant effects."
        if _is_corrected(result)
        else "",
    )


@write_up.register
def report_repeated(result: Repeated, term: str | None = None) -> Page:
    sentences = [_method(result)]
    for each in _chosen_terms(result, term):
        row, words = result.table.loc[":".join(each)], literal(result.labels.term(each))
        subject = f"The {words} interaction" if len(each) > 1 else f"The main effect of {words}"
        verdict = "significant" if row["p"] < 0.05 else "not significant"
        size = f"partial η² {small_proportion(row['partial_eta2'])}"
        sentences.append(f"{subject} was {verdict}, {_test(row)}, {size}.")
    return Page(paragraph(*sentences))


@tabulation.register
def tabulate_repeated(result: Repeated, *others: Any, labels: GivenLabels) -> ApaTable:
    require_alone(others)
    with relabelled(labels):
        effects = [cell(capitalised(result.labels.term(term))) for term in result.layout.terms]
        title = f"{_kind(result).title()} Analysis of Variance for {literal(in_title(result.labels)(result.outcome))}"
    body = tuple(
        (effect, number(f), _df(df_num), _df(df_den), p_value(p), _share(share))
        for effect, (f, df_num, df_den, p, share) in zip(effects, result.table.to_numpy(), strict=True)
    )
    head = ("Effect", "*F*", "Effect *df*", "Error *df*", "*p*", "Partial η²")
    return ApaTable("", title, (), head, body, paragraph(f"*Note.* *N* = {result.n:,}.", _options(result)))
