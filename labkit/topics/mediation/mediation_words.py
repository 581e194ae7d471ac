"""Displays, explains, reports and tabulates a mediation."""

from typing import Any

from labkit.models.meaning import Quote
from labkit.page.apa_layout import ApaTable
from labkit.page.errors import listing
from labkit.page.generics import explanation, write_up
from labkit.page.labels import GivenLabels
from labkit.page.tables import Block, Math, Note, Page, Table, Title, page_of
from labkit.page.wording import literal, name, number, p_equals, p_value
from labkit.page.working import bracketed, estimate, worked
from labkit.topics.apa_tables.apa_table import cell, in_title, require_alone, tabulation
from labkit.topics.coefficients.model_report_words import in_units, left_out
from labkit.topics.mediation.mediation import PATHS, Mediation


def written(result: Mediation, path: str) -> tuple[str, str, str]:
    """A path's estimate, standard error and interval, as a report has them."""
    se = result.draws[path].std() if path == "indirect" else result.tests.at[path, "se"]
    return in_units(result.table.assign(se=se).loc[path])


def step(result: Mediation) -> str:
    """For a cause with two groups, which is compared with which."""
    factor = result.model.design_info.factors.get(result.cause)
    return f"{factor.coded_levels[0]} minus {factor.reference}" if factor else ""


def conditions(result: Mediation, quote: Quote) -> str:
    """What a reader must know to read the paths."""
    sentences = []
    if step(result):
        sentences.append(f"Effects of {quote(result.cause)} are {literal(step(result))}.")
    if result.covariates:
        sentences.append(f"Every path is adjusted for {listing(map(quote, result.covariates))}.")
    return " ".join(sentences)


def _resamples(result: Mediation) -> str:
    count = f"{len(result.draws) - result.lost:,} resamples"
    return f"{count} (another {result.lost:,} could not be fitted)" if result.lost else count


def _verdict(result: Mediation) -> str:
    _, low, high = result.table.loc["indirect"]
    verdict = "leaves out 0, which is consistent with mediation."
    if low <= 0 <= high:
        verdict = "includes 0, so these data do not establish one. Nor do they rule it out."
    if result.is_borderline:
        verdict += " One end is so close to 0 that another seed could put it on the other side."
    return f"The interval for the indirect effect {verdict}"


@page_of.register
def show_mediation(result: Mediation) -> list[Block]:
    return [
        Title(f"Mediation: {' → '.join(map(name, (result.cause, result.mediator, result.model.outcome)))}"),
        Note(f"{result.rows_sentence} {conditions(result, name)}".strip()),
        Table(result.table),
        f"{_verdict(result)} These numbers alone cannot show what causes what.",
        Note(
            f"`indirect` is `a` × `b`, and its 95% interval is a percentile bootstrap of {_resamples(result)}, with "
            f"`seed={result.seed}`. The other intervals are the linear models' own."
        ),
    ]


@explanation.register
def explain_mediation(result: Mediation) -> Page:
    x, m, y = map(name, (result.cause, result.mediator, result.model.outcome))
    paths, (_, low, high) = result.table["estimate"], result.table.loc["indirect"]
    a, b, indirect = worked(lambda a, b: a * b, [paths["a"], paths["b"]])
    direct, product, total = worked(lambda one, other: one + other, [paths["direct"], paths["indirect"]])
    return Page(
        Title("The question"),
        f"How much of the link between {x} and {y} runs through {m}? Three linear models, fitted to the same "
        f"{result.model.n:,} rows, give the pieces. {conditions(result, name)}".strip(),
        f"**Path a** is the slope of {x} in {name(result.mediator_model.formula)}: {estimate(paths['a'])}.",
        f"**Path b** is the slope of {m} in {name(result.model.formula)}, which holds {x} constant: "
        f"{estimate(paths['b'])}.",
        f"**The direct effect** (c′) is the slope of {x} in that same model, which holds {m} constant: "
        f"{estimate(paths['direct'])}.",
        f"**The total effect** (c) is the slope of {x} in {name(result.total_model.formula)}, without the mediator: "
        f"{estimate(paths['total'])}.",
        Title("The formula, then your numbers"),
        Math(
            rf"\text{{indirect}} &= a \times b = {a} \times {bracketed(b)} = {indirect}",
            rf"\text{{total}} &= \text{{direct}} + \text{{indirect}} = {direct} + {bracketed(product)} = {total}",
        ),
        Title("What it means"),
        "A product of two slopes does not follow a *t* distribution, so its interval comes from the bootstrap: "
        f"draw rows at random, with replacement, and work out a × b again. The middle 95% of {_resamples(result)} "
        f"ran from {estimate(low)} to {estimate(high)}. {_verdict(result)}",
        Title("What it cannot show"),
        f"You chose the direction of the arrows, and the analysis does not test it. You could get the same numbers if "
        f"{y} affected {m}, or if something that you did not measure affected them both.",
        f"If {x} was randomly assigned, then path a and the total effect can be read as causal. Path b still cannot, "
        f"because {m} was only measured. So neither can the indirect effect, or the direct one.",
        f"A direct effect whose interval includes 0 does not show that {m} is the whole story, so avoid the words "
        "“full mediation”.",
    )


@write_up.register
def report_mediation(result: Mediation) -> Page:
    quote = result.model.labels.quote
    x, m, y = map(quote, (result.cause, result.mediator, result.model.outcome))

    def tested(subject: str, path: str) -> str:
        (b, _, interval), row = written(result, path), result.tests.loc[path]
        return (
            f"{subject} was {'significant' if row['p'] < 0.05 else 'not significant'}, *b* = {b}, 95% CI {interval}, "
            f"*t*({row['df']:.0f}) = {number(row['statistic'])}, {p_equals(row['p'])}."
        )

    (indirect, _, interval), (_, low, high) = written(result, "indirect"), result.table.loc["indirect"]
    return Page(
        f"A mediation model of {y}, with {x} as the predictor and {m} as the mediator, was fitted to "
        f"{result.model.n:,} cases{left_out(result.model)}. {conditions(result, quote)}".strip(),
        " ".join(
            [
                tested(f"The path from {x} to {m} (path *a*)", "a"),
                tested(f"The path from {m} to {y} (path *b*)", "b"),
                tested("The total effect", "total"),
                tested("The direct effect", "direct"),
            ]
        ),
        f"The indirect effect was *ab* = {indirect}, 95% CI {interval}. This percentile bootstrap interval, from "
        f"{_resamples(result)}, {'included' if low <= 0 <= high else 'excluded'} zero. The analysis assumes the causal "
        "order and does not test it.",
    )


@tabulation.register
def tabulate_mediation(result: Mediation, *others: Any, labels: GivenLabels) -> ApaTable:
    require_alone(others)
    variables = (result.cause, result.mediator, result.model.outcome)
    x, m, y = map(result.model.labels.heading, variables)
    notes = " ".join([conditions(result, result.model.labels.quote), *result.reservations()[:1]])
    names = [f"{cell(f'{x} → {m}')} (*a*)", f"{cell(f'{m} → {y}')} (*b*)"]
    names += ["Direct effect (*c*′)", "Indirect effect (*ab*)", "Total effect (*c*)"]
    tests = {path: (number(row["statistic"]), p_value(row["p"])) for path, row in result.tests.iterrows()}
    body = tuple(
        (words, *written(result, path), *tests.get(path, ("—", "—")))
        for words, path in zip(names, PATHS, strict=True)
    )
    note = (
        f"*Note.* *N* = {result.model.n:,}. CI = confidence interval. For the indirect effect, the *SE* and the "
        f"percentile interval come from a bootstrap of {_resamples(result)}. {notes}"
    )
    title = cell("Paths From {0} to {2} Through {1}".format(*map(in_title(result.model.labels), variables)))
    return ApaTable("", title, (), ("Path", "*b*", "*SE*", "95% CI", "*t*", "*p*"), body, note.strip())
