"""What an analysis of deviance says, where an analysis of variance differs."""

from collections.abc import Iterator

import pandas as pd

from labkit.models.model import Model
from labkit.page.tables import Block, Math, Note, Table, Title
from labkit.page.wording import chi2_equals, name, number, p_equals
from labkit.topics.anova.anova import ModelSequence
from labkit.topics.anova.term_tests import TermTests
from labkit.topics.comparing.lr_test_words import fall_in_deviance

STEP_FORMULA: list[Block] = [
    Math(r"\chi^2 = D_\text{reduced} - D_\text{full}"),
    "*D* is a model's deviance, and the test's df counts the estimable coefficients added.",
]
STEP_MEANING = "There is no error term to share, so each row is just what `lk.lr_test` gives for that pair."


def sequence_page(sequence: ModelSequence) -> Iterator[Block]:
    largest = sequence.models[-1]
    yield Title(f"Nested {largest.family.name} models of {largest.outcome_words()}, on {largest.n:,} rows")
    yield Table(sequence.table, {"deviance": number, "df": "{:.0f}".format, "chi2": number})
    yield Note("Each row is a likelihood-ratio test against the row above: `chi2` is the fall in deviance.")


def step_working(sequence: ModelSequence, step: int) -> Iterator[Block]:
    reduced, full = sequence.models[step - 1 : step + 1]
    yield f"Step {step}, to {name(full.formula)}:"
    yield from term_working(sequence.table.iloc[step], [reduced.misfit, full.misfit], full)


def sequence_report(sequence: ModelSequence, claims: list[str]) -> Iterator[str]:
    for claim, (_, row) in zip(claims, sequence.table.iloc[1:].iterrows(), strict=True):
        yield f"{claim}, likelihood-ratio {term_statistics(row, sequence.models[-1])}."


def terms_page(tests: TermTests, small_print: str) -> Iterator[Block]:
    model = tests.model
    title = f"{tests.type_name} analysis of deviance" if tests.type_name else "Analysis of deviance"
    yield Title(f"{title}: {name(model.formula)}")
    yield Note(f"The {model.family.outcome_noun} is {model.outcome_words()}. {model.rows_sentence()}")
    yield Table(tests.table, {"chi2": number})
    yield Note(f"`chi2` is the fall in deviance that the term brings. {small_print}".rstrip())


def term_formula(model: Model) -> list[Block]:
    return STEP_FORMULA


def term_working(row: pd.Series, misfits: list[float], model: Model) -> Iterator[Block]:
    yield Math(rf"\chi^2 = {fall_in_deviance(*misfits)}")
    yield f"On {row['df']:.0f} df, {p_equals(row['p'])}."


def term_meaning(model: Model) -> str:
    link, mean = model.family.link_scale.plural, model.family.mean_scale.noun
    return f"An interaction is tested in {link}: without one, differences in {mean} can still vary."


def method(model: Model, kind: str) -> str:
    tests = f"{kind} likelihood-ratio tests" if kind else "likelihood-ratio tests"
    return (
        f"A {model.family.name} model of {model.outcome_words(model.labels.quote)} was analysed with {tests}."
    )


def term_statistics(row: pd.Series, model: Model) -> str:
    return chi2_equals(row["chi2"], row["df"], row["p"], model.n)
