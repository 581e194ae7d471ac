"""Explains, reports and draws the tests of a model's terms."""

from labkit.models.caveats import handmade_note, lower_terms_note, terms_in_words
from labkit.page import colours
from labkit.page.errors import LabkitError, did_you_mean, listing
from labkit.page.figure import Plot, new_plot, wrapped
from labkit.page.generics import explanation, picture, write_up
from labkit.page.tables import Block, Math, Page, Title
from labkit.page.wording import (
    f_equals,
    literal,
    name,
    number,
    p_equals,
    proportion,
    small_proportion,
    sum_of_squares,
)
from labkit.page.working import worked
from labkit.topics.anova.deviance_tables import DevianceTerms
from labkit.topics.anova.term_comparisons import ADJUSTED_FOR, TermComparison
from labkit.topics.anova.term_tests import TermTests
from labkit.topics.coefficients.coefficient_plots import MOST_INTERVALS


def chosen_terms(tests: TermTests | DevianceTerms, term: object) -> list[tuple[int, TermComparison]]:
    """Every row, or the one for `term`. b:a and a * b stand for a:b, and k for factor(k)."""
    rows = list(enumerate(tests.comparisons))
    if term is None:
        return rows
    variables = tests.model.design_info.formula.variables
    wanted = sorted(piece.strip() for piece in str(term).replace("*", ":").split(":"))
    exact = [row for row in rows if row[1].label == str(term) or sorted(row[1].term) == wanted]
    loose = [
        row for row in rows if sorted(c for each in row[1].term for c in variables[each].columns) == wanted
    ]
    if len(exact or loose) == 1:
        return exact or loose
    labels = [each.label for each in tests.comparisons]
    raise LabkitError(
        f"This table has no term called {term!r}.{did_you_mean(term, labels)} "
        f"Its terms are {listing(map(repr, labels), most=30)}."
    )


def models_compared(each: TermComparison) -> str:
    full = name(each.formula(with_term=True))
    if (
        each.moderators
    ):  # no formula says this, since leaving the term out of one only recodes its interactions
        return (
            f"Compare {full}, sum-coded, with the same design matrix less the columns of {name(each.label)}."
        )
    return f"Compare {name(each.formula(with_term=False))} (reduced) with {full} (full)."


@explanation.register
def explain_term_tests(tests: TermTests, term: str | None = None) -> Page:
    model, blocks = tests.model, list[Block]()
    for position, each in chosen_terms(tests, term):
        row = tests.table.iloc[position]
        blocks += [Title(name(each.label)), models_compared(each)]
        if not row["df"]:
            blocks.append("The two fit equally well with the same degrees of freedom, so there is no test.")
            continue
        reduced, full, ss = worked(
            lambda a, b: max(a - b, 0), tests.rss.iloc[position].to_list(), sum_of_squares
        )
        top, bottom, f = worked(
            lambda ss, rss, df=row["df"]: (ss / df) / (rss / model.df_residual),
            [row["ss"], model.rss],
            number,
        )
        blocks += [
            Math(
                rf"\text{{SS}} &= {reduced} - {full} = {ss}",
                rf"F &= \frac{{{top} \,/\, {row['df']:.0f}}}{{{bottom} \,/\, {model.df_residual}}} = {f}",
            ),
            f"So {p_equals(row['p'])}, and partial η² {small_proportion(row['partial_eta2'])}.",
        ]
    return Page(
        Title("The formula"),
        Math(
            r"\text{SS} &= \text{RSS}_\text{reduced} - \text{RSS}_\text{full}",
            r"F &= \frac{\text{SS} \,/\, \text{df}}{\text{RSS} \,/\, \text{df}_\text{residual}}",
            r"\text{partial η}^2 &= \frac{\text{SS}}{\text{SS} + \text{RSS}}",
        ),
        "Each row of the table compares two models, without the term and with it. SS is the fall in the "
        "residual sum of squares, and df counts the estimable coefficients added. Plain RSS is always the "
        f"whole model's, {name(model.formula)}.",
        *blocks,
        Title("What it means"),
        f"These are type {tests.type} tests. {' '.join(tests.notes())}",
        "A row tests all of a term's coefficients at once. For a factor, it does not say which groups differ. "
        "Partial η² is the term's share of the variation that is either its own or residual, so the rows' "
        "values need not add up to *R*².",
    )


def term_subject(tests: TermTests | DevianceTerms, each: TermComparison) -> str:
    names, zeros = " × ".join(map(literal, each.term)), each.zeros(literal)
    subject = f"The {names} interaction" if len(each.term) > 1 else f"The association with {names}"
    design = tests.model.design_info
    if lacking := design.lacking.get(each.term):
        subject = f"The term {literal(each.label)} (in a model without {terms_in_words(lacking, literal)})"
    elif design.handmade_with(c for label in each.term for c in design.formula.variables[label].columns):
        subject = f"The term {literal(each.label)}"
    elif len(each.term) == 1 and each.label in design.factors:
        is_factorial = any(len(term) > 1 for term in design.formula.terms) and not design.lacking
        subject = f"The {'main effect' if is_factorial and not zeros else 'overall test'} of {names}"
    return subject + f", tested where {zeros}," * bool(zeros)


def term_cautions(tests: TermTests | DevianceTerms, term: object) -> list[str]:
    """What a reader must know so as not to take these rows for the usual ones."""
    design, terms = tests.model.design_info, [each.term for _, each in chosen_terms(tests, term)]
    cautions = [lower_terms_note(design, each, literal) for each in terms if each in design.lacking]
    return cautions + [handmade_note(made, literal) for made in design.handmade]


@write_up.register
def report_term_tests(tests: TermTests, term: str | None = None) -> Page:
    model, sentences = tests.model, []
    for position, each in chosen_terms(tests, term):
        row, subject = tests.table.iloc[position], term_subject(tests, each)
        if not row["df"]:
            sentences.append(f"{subject} could not be tested.")
            continue
        sentences.append(
            f"{subject} was {'significant' if row['p'] < 0.05 else 'not significant'}, "
            f"{f_equals(row['f'], int(row['df']), model.df_residual, row['p'])}, "
            f"partial η² {small_proportion(row['partial_eta2'])}."
        )
    method = f", with Type {'I' * tests.type} sums of squares" * (len(tests.comparisons) > 1)
    opening = (
        f"Scores on {literal(model.outcome)} were analysed in a linear model (*N* = {model.n:,}){method}."
    )
    return Page(" ".join([opening, *sentences, *term_cautions(tests, term)]))


@picture.register
def plot_term_tests(tests: TermTests) -> Plot:
    table = tests.table.dropna(subset="f")
    if not 1 <= len(table) <= MOST_INTERVALS:
        raise LabkitError(
            f"This picture holds from 1 to {MOST_INTERVALS} tested terms. Read the table instead."
        )
    sizes = table["partial_eta2"]
    plot, axes = new_plot(
        f"Each term's partial η², with its *p*. The largest is {proportion(sizes.max())}, for "
        f"{name(sizes.idxmax())}. Each term is adjusted for {ADJUSTED_FOR[tests.type]}.",
        size=(6.6, 1.0 + 0.42 * len(table)),
    )
    bars = axes.barh(range(len(table)), sizes, height=0.6, color=colours.MODEL)
    axes.bar_label(bars, [p_equals(p).replace("*", "") for p in table["p"]], padding=4)
    axes.set_yticks(range(len(table)), [wrapped(each, 32, 2) for each in table.index])
    axes.set(xlabel="partial η²", xlim=(0, 1.2 * max(sizes.max(), 0.05)), ylim=(len(table) - 0.4, -0.6))
    return plot
