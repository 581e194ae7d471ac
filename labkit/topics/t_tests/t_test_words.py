"""Displays, explains, reports and tabulates a t-test."""

from typing import Any

import numpy as np

from labkit.formula.labels import capitalised
from labkit.page.apa_layout import ApaTable
from labkit.page.generics import explanation, write_up
from labkit.page.labels import GivenLabels
from labkit.page.tables import Block, Math, Note, Page, Table, Title, page_of
from labkit.page.wording import literal, name, number, p_equals, p_value, precise
from labkit.page.working import bracketed, worked
from labkit.topics.apa_tables.apa_table import cell, in_title, require_alone, tabulation
from labkit.topics.coefficients.coefficient_words import verdict
from labkit.topics.coefficients.model_report_words import in_units, left_out
from labkit.topics.t_tests.t_test import TTest


def _kind(test: TTest) -> str:
    if test.group:
        return f"{'Welch' if test.is_welch else 'Student'}'s independent-samples *t*-test"
    return "Paired *t*-test" if test.is_paired else "One-sample *t*-test"


def _df(test: TTest) -> str:
    return number(test.df, 2 if test.is_welch else 0)


def _t(test: TTest) -> str:
    return f"*t*({_df(test)}) = {number(test.t)}, {p_equals(test.p)}"


def _d(test: TTest) -> tuple[str, str]:
    d, low, high = (precise(each, 2, 1) for each in (test.d, *test.d_interval))
    return d, f"[{low}, {high}]"


def _yardstick(test: TTest) -> str:
    if test.group:
        return "the pooled standard deviation of the two groups"
    return f"the standard deviation of the {'differences' if test.is_paired else 'scores'}"


def _compared(test: TTest) -> tuple[str, str]:
    """What is taken from what, under the names in the data."""
    first, *second = map(name, test.scores)
    return first, second[0] if second else f"{test.test_value:g}"


def score_names(test: TTest) -> list[str]:
    """Readers' words for each of `scores`."""
    labels = test.model.labels
    if not test.group:
        return [labels.expression(each) for each in test.sides if each.columns] or [
            labels(test.model.outcome)
        ]
    column = test.model.design_info.formula.predictor_columns[0]
    # A code such as 1 or True means nothing without its column's name.
    return [
        labels.given(f"{column}[{level}]")
        or (
            f"{labels(test.group)} {level}"
            if level in ("True", "False", "yes", "no") or not any(map(str.isalpha, level))
            else level
        )
        for level in test.scores
    ]


@page_of.register
def show_t_test(test: TTest) -> list[Block]:
    (first, second), (difference, _, interval), (d, d_interval) = (
        _compared(test),
        in_units(test.row),
        _d(test),
    )
    return [
        Title(f"{_kind(test)}: {name(test.model.formula)}"),
        Note(test.model.rows_sentence()),
        Table(test.table),
        f"Mean difference ({first} minus {second}) = {difference}, 95% CI {interval}.",
        f"**{_t(test)}**",
        Note(f"Cohen's *d* = {d}, 95% CI {d_interval}, in units of {_yardstick(test)}."),
    ]


def _standard_error(test: TTest) -> list[Block]:
    sizes, sds = test.tested["n"].to_list(), test.tested["sd"].to_list()
    if test.is_welch:
        one, other, se = worked(lambda one, other: np.sqrt(one**2 / sizes[0] + other**2 / sizes[1]), sds)
        return [
            Math(
                r"\text{SE} = \sqrt{\frac{s_1^2}{n_1} + \frac{s_2^2}{n_2}} = "
                rf"\sqrt{{\frac{{{one}^2}}{{{sizes[0]}}} + \frac{{{other}^2}}{{{sizes[1]}}}}} = {se}"
            ),
            "Each *s* is a group's standard deviation, and each *n* its size. Welch's test lets each group keep its "
            f"own spread, and adjusts the degrees of freedom to allow for that. Here they are {_df(test)}, and they "
            "need not be a whole number.",
        ]
    s, se = worked(lambda s: s * np.sqrt(sum(1 / each for each in sizes)), [test.model.sigma])
    if test.group:
        line = rf"s \sqrt{{\frac{{1}}{{n_1}} + \frac{{1}}{{n_2}}}} = {s} \sqrt{{\frac{{1}}{{{sizes[0]}}} + "
        line, counts = line + rf"\frac{{1}}{{{sizes[1]}}}}}", "each *n* is a group's size"
    else:
        line, counts = rf"\frac{{s}}{{\sqrt{{n}}}} = \frac{{{s}}}{{\sqrt{{{sizes[0]}}}}}", "*n* counts them"
    return [
        Math(rf"\text{{SE}} = {line} = {se}"),
        f"Here *s* is {_yardstick(test)}, and {counts}. The test has {test.model.n:,} − {len(sizes)} = {_df(test)} "
        "degrees of freedom.",
    ]


def _as_a_model(test: TTest) -> str:
    call = name(f"lk.lm({test.model.formula!r}, data)")
    if not test.group:
        return f"{call} has only an intercept, which is this mean difference. It gives the same *t* and *p*."
    first, second = _compared(test)
    slope = f"The slope in {call} is the same difference with the opposite sign: {second} minus {first}."
    if not test.is_welch:
        return f"{slope} Its *t* changes sign too, and its *p* is the same."
    row = test.model.coefficients.iloc[1]
    return (
        f"{slope} That model assumes one spread for both groups, so it gives *t*({test.model.df_residual}) = "
        f"{number(row['statistic'])}, {p_equals(row['p'])}. Adding `equal_variances=True` to `lk.t_test` gives "
        "that same *p*."
    )


@explanation.register
def explain_t_test(test: TTest) -> Page:
    first, second = _compared(test)
    means = [*test.table["mean"], test.test_value][:2]
    one, other, difference = worked(lambda one, other: one - other, means)
    top, bottom, t = worked(np.divide, [test.estimate, test.se], number)
    gap, s, d = worked(np.divide, [test.estimate, test.model.sigma], lambda d: precise(d, 2, 1))
    null = f"the mean of {first} is {second}"
    if len(test.scores) == 2:
        null = f"{first} and {second} have the same mean"
    size = "Cohen's rough guide calls a *d* of 0.2 small, 0.5 medium and 0.8 large, whatever its sign."
    if test.is_paired:
        size = "This kind of *d*, often called *dz*, cannot be compared directly with a *d* for two groups."
    return Page(
        Title("The question"),
        f"The null hypothesis says that, in the population, {null}.",
        Title("The formula, then your numbers"),
        Math(rf"\text{{difference}} = {one} - {bracketed(other)} = {difference}"),
        "The standard error (SE) estimates how much that difference would vary from sample to sample.",
        *_standard_error(test),
        Math(rf"t = \frac{{\text{{difference}}}}{{\text{{SE}}}} = \frac{{{top}}}{{{bottom}}} = {t}"),
        Title("What it means"),
        f"The difference is {t.removeprefix('-')} standard errors from 0. If the null hypothesis were true, *p* is the "
        f"chance of a *t* at least this far from 0, in either direction. Here {p_equals(test.p)}. {verdict(test.p)}",
        Title("How large is the effect?"),
        Math(rf"d = \frac{{\text{{difference}}}}{{\text{{SD}}}} = \frac{{{gap}}}{{{s}}} = {d}"),
        f"SD is {_yardstick(test)}. The 95% interval for *d* is {_d(test)[1]}. {size}",
        Title("The same question, as a linear model"),
        _as_a_model(test),
    )


def _mean_and_sd(test: TTest) -> list[tuple[str, str]]:
    return [(precise(row["mean"], 2), precise(row["sd"], 2)) for _, row in test.table.iterrows()]


@write_up.register
def report_t_test(test: TTest) -> Page:
    names = zip(map(literal, score_names(test)), _mean_and_sd(test), strict=True)
    first, *others = (
        f"{words}{' group' if test.group else ''} (*M* = {m}, *SD* = {sd})" for words, (m, sd) in names
    )
    second = others[0] if others else f"{test.test_value:g}"
    way = "higher" if test.estimate > 0 else "lower"
    if test.group:
        outcome = test.model.labels.quote(test.model.outcome)
        claim = f"The mean of {outcome} did not differ significantly between the {first} and the {second}"
        if test.p < 0.05:
            claim = f"The mean of {outcome} was significantly {way} in the {first} than in the {second}"
    elif test.p < 0.05:
        claim = f"The mean of {first} was significantly {way} than {'that of ' if others else ''}{second}"
    else:
        claim = (
            f"The mean of {first} did not differ significantly from {'that of ' if others else ''}{second}"
        )
    method = _kind(test) if test.group else f"A {_kind(test).lower()}"
    (difference, _, interval), (d, d_interval) = in_units(test.row), _d(test)
    return Page(
        f"{method} was run on {test.model.n:,} cases{left_out(test.model)}. {claim}, mean difference = {difference}, "
        f"95% CI {interval}, {_t(test)}, *d* = {d}, 95% CI {d_interval}. Cohen's *d* used {_yardstick(test)}."
    )


@tabulation.register
def tabulate_t_test(test: TTest, *others: Any, labels: GivenLabels) -> ApaTable:
    require_alone(others)
    names = [capitalised(each) for each in score_names(test)]
    head = ("Group" if test.group else "Measure", "*n*", "*M*", "*SD*", "*t*", "*df*", "*p*", "*d*", "95% CI")
    result = (number(test.t), _df(test), p_value(test.p), *_d(test))
    rows = zip(names, test.table["n"], _mean_and_sd(test), (result, ("",) * len(result)), strict=False)
    body = tuple((cell(words), f"{n:,}", *summary, *statistics) for words, n, summary, statistics in rows)
    titled = in_title(test.model.labels)
    compared = [*(names if test.group else map(titled, test.scores)), f"{test.test_value:g}"]
    title = f"Comparison of {compared[0]} With {compared[1]}"
    if test.group:
        title += f" on {titled(test.model.outcome)}"
    note = f"*Note.* {_kind(test)}. Cohen's *d* uses {_yardstick(test)}. CI = confidence interval for *d*."
    note = " ".join([note, *test.reservations()[:1]])
    return ApaTable("", cell(title), (), head, body, note)
