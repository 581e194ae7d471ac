"""Explains, reports and draws likelihood-ratio tests of a sequence of models, or of one model's terms."""

from itertools import pairwise

import numpy as np
import pandas as pd
from scipy import stats

from labkit.page import colours
from labkit.page.errors import LabkitError
from labkit.page.figure import Plot, new_plot, wrapped
from labkit.page.generics import explanation, picture, write_up
from labkit.page.tables import Block, Math, Page, Title
from labkit.page.wording import as_text, chi2_equals, literal, name, number, p_equals
from labkit.topics.anova.deviance_tables import DevianceSequence, DevianceTerms
from labkit.topics.anova.sequence_words import step_labels
from labkit.topics.anova.term_comparisons import ADJUSTED_FOR, TermComparison
from labkit.topics.anova.term_tests_words import chosen_terms, models_compared, term_cautions, term_subject
from labkit.topics.coefficients.coefficient_plots import MOST_INTERVALS
from labkit.topics.comparing.lr_test import LRTest
from labkit.topics.comparing.lr_test_words import fall_in_deviance

FORMULA: list[Block] = [
    Title("The formula"),
    Math(r"\chi^2 = D_\text{reduced} - D_\text{full}"),
    "*D* is a model's deviance, and the test's df counts the estimable coefficients added.",
]


def _steps(sequence: DevianceSequence) -> list[LRTest]:
    return [LRTest(*pair, 0.05) for pair in pairwise(sequence.models)]


def _working(reduced: float, full: float, df: float, p: float) -> list[Block]:
    return [Math(rf"\chi^2 = {fall_in_deviance(reduced, full)}"), f"On {df:.0f} df, {p_equals(p)}."]


@explanation.register
def explain_deviance_sequence(sequence: DevianceSequence) -> Page:
    steps: list[Block] = []
    for step, test in enumerate(_steps(sequence), start=1):
        steps.append(f"Step {step}, to {name(test.full.formula)}:")
        steps += _working(test.deviance_reduced, test.full.deviance, test.df, test.p)
    return Page(
        *FORMULA,
        Title("Your numbers"),
        f"Start from {name(sequence.models[0].formula)}.",
        *steps,
        Title("What it means"),
        "Each step asks whether the new coefficients help, given the earlier ones but not the later ones, so the "
        "order matters. There is no error term to share, so each row is just what `lk.lr_test` gives for that pair.",
    )


@write_up.register
def report_deviance_sequence(sequence: DevianceSequence) -> Page:
    return Page(" ".join(str(write_up(test).blocks()[0]) for test in _steps(sequence)))


@picture.register
def plot_deviance_sequence(sequence: DevianceSequence) -> Plot:
    table = sequence.table.set_axis(step_labels(sequence.models)).iloc[1:]
    return _plot_falls(table, f"at each step, starting from {name(sequence.models[0].formula)}", "")


@explanation.register
def explain_deviance_terms(tests: DevianceTerms, term: str | None = None) -> Page:
    blocks: list[Block] = []
    for position, each in chosen_terms(tests, term):
        row, (reduced, full) = tests.table.iloc[position], tests.deviances.iloc[position]
        blocks += [Title(name(each.label)), models_compared(each)]
        if row["df"]:
            blocks += _working(reduced, full, row["df"], row["p"])
        else:
            blocks.append("The two fit equally well with the same degrees of freedom, so there is no test.")
    return Page(
        *FORMULA,
        *blocks,
        Title("What it means"),
        f"These are type {tests.type} tests. {' '.join(tests.notes())}",
        "A row tests all of a term's coefficients at once. For a factor, it does not say which groups differ. An "
        "interaction is tested in log-odds: without one, differences in probability can still vary.",
    )


def term_sentence(tests: DevianceTerms, each: TermComparison) -> str:
    row, subject = tests.table.loc[each.label], term_subject(tests, each)
    if not row["df"]:
        return f"{subject} could not be tested."
    return (
        f"{subject} was {'significant' if row['p'] < 0.05 else 'not significant'}"
        f"{' on the log-odds scale' * (len(each.term) > 1)}, "
        f"{chi2_equals(row['chi2'], row['df'], row['p'], tests.model.n)}."
    )


@write_up.register
def report_deviance_terms(tests: DevianceTerms, term: str | None = None) -> Page:
    method = f"Type {'I' * tests.type} " * (len(tests.comparisons) > 1)
    opening = (
        f"A logistic model of {tests.model.event_words(literal)} was analysed "
        f"with {method}likelihood-ratio tests."
    )
    sentences = [term_sentence(tests, each) for _, each in chosen_terms(tests, term)]
    return Page(" ".join([opening, *sentences, *term_cautions(tests, term)]))


@picture.register
def plot_deviance_terms(tests: DevianceTerms) -> Plot:
    adjusted = f" Each term is adjusted for {ADJUSTED_FOR[tests.type]}."
    return _plot_falls(tests.table.dropna(subset="chi2"), "that each term brings", adjusted)


def _plot_falls(table: pd.DataFrame, which: str, remark: str) -> Plot:
    if not 1 <= len(table) <= MOST_INTERVALS:
        raise LabkitError(f"This picture holds from 1 to {MOST_INTERVALS} tests. Read the table instead.")
    falls, critical, rows = table["chi2"], stats.chi2.isf(0.05, table["df"]), np.arange(len(table))
    plot, axes = new_plot(
        f"The fall in deviance (χ²) {which}, with its *p*. The largest is {number(falls.max())}, for "
        f"{name(falls.idxmax())}. A bar that passes its upright stroke, the critical value, is significant at "
        f"α = .05.{remark}",
        size=(6.6, 1.0 + 0.42 * len(table)),
    )
    axes.barh(rows, falls, height=0.6, color=colours.MODEL)
    axes.vlines(critical, rows - 0.42, rows + 0.42, color=colours.REJECT)
    ends = np.maximum(falls, critical)
    for row, end, p in zip(rows, ends, table["p"], strict=True):
        axes.annotate(as_text(p_equals(p)), (end, row), (5, 0), textcoords="offset points", va="center")
    axes.set_yticks(rows, [wrapped(each, 32, 2) for each in table.index])
    axes.set(xlabel="fall in deviance (χ²)", xlim=(0, 1.2 * ends.max()), ylim=(len(table) - 0.4, -0.6))
    return plot
