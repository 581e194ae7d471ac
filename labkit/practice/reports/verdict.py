"""`check_report`."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from labkit.errors import LabkitError, counted
from labkit.practice.answers import CORRECT, NOT_ATTEMPTED, NOT_YET, is_blank
from labkit.practice.feedback import SIGNS, barred
from labkit.practice.reports import typed
from labkit.practice.reports.agreement import INTERVALS, advice, faults, same_size
from labkit.practice.reports.findings import Finding, findings
from labkit.practice.reports.matching import Match, Matcher
from labkit.practice.reports.typed import TESTS, Number
from labkit.tables import Block, Note, Page, Shown
from labkit.wording import literal, name, precise

MOST_CHARACTERS, MOST_RUNS = 20_000, 400
ESTIMATES = ("estimate", "β", "b*", "M", "OR")
EFFECT_SIZES = (*ESTIMATES, "R²", "adjusted R²", "ΔR²", "f²", "η²", "partial η²")
CRITERIA = ("AIC", "BIC", "ΔAIC", "ΔBIC")
LIMITS = (
    "This compares numbers only. It does not judge your interpretation, or whether each number stands beside "
    "the right variable and the right direction in your words."
)
# "0.47 higher for each extra unit" repeats b, whereas "4.7 higher for every ten years" does not.
_PER_UNIT = re.compile(r"(each|per) (extra |additional )?(unit|point)\b|(than|those) for")
_IN_WORDS = re.compile(r"multiplied by \S+|\S+ (?:points? )?(?:higher|lower|times)\b")


@dataclass(frozen=True, repr=False)
class ReportVerdict(Shown):
    """`problems` must be mended. `unmatched` holds what was typed that could not be checked either way."""

    verdict: str
    problems: tuple[str, ...] = ()
    advice: tuple[str, ...] = ()
    agreed: tuple[str, ...] = ()
    unmatched: tuple[str, ...] = ()

    @property
    def correct(self) -> bool:
        return self.verdict == CORRECT

    def blocks(self) -> list[Block]:
        heading = f"**{SIGNS[self.verdict][0]} Write-up: "
        if self.verdict == NOT_ATTEMPTED:
            return [
                f"{heading}not attempted.** Fill in each `...`, with your write-up in quotes, and run the cell again."
            ]
        if not self.correct:
            heading += f"not yet.** {counted(len(self.problems), 'thing')} to mend:"
        elif self.unmatched:
            heading += "the statistics that could be checked are correct.**"
        else:
            heading += "the statistics are correct.**"
        unmatched = (
            f"**Not checked:** {'; '.join(map(name, self.unmatched))}. Nothing in the results that you gave "
            "matches these, so check them yourself. If they come from another result, add that too: "
            "`lk.check_report(text, first, second)`."
        )
        return [
            heading,
            *(f"• {each}" for each in (*self.problems, *self.advice)),
            unmatched * bool(self.unmatched),
            Note(f"Agrees with your results: {'; '.join(self.agreed)}.") if self.agreed else "",
            Note(LIMITS),
        ]

    def _repr_html_(self) -> str:
        return barred(super()._repr_html_(), self.verdict)


def check_report(text: Any, *results: Any) -> ReportVerdict:
    """Check the statistics in your write-up against your own results. It does not judge the interpretation.

    Parameters
    ----------
    text : str
        The write-up, as plain text, Markdown or LaTeX.
    *results
        The results that it reports: models, tests, contrasts, slopes, means, bootstraps or comparisons.

    Examples
    --------
    >>> check_report("F(2, 893) = 25.63, p < .001, ΔR² = .044", f_test(baseline, full))
    """
    text = str(text) if isinstance(text, Page) else text
    if (
        is_blank(text)
        or (isinstance(text, str) and not text.strip(" .…\t\r\n"))
        or any(each is ... for each in results)
    ):
        return ReportVerdict(NOT_ATTEMPTED)
    if not isinstance(text, str) or not results:
        raise LabkitError(
            "Give your write-up first, in quotes, and then the result that it reports, as in "
            'lk.check_report("F(2, 96) = 3.21, p = .045", test).'
        )
    if len(text) > MOST_CHARACTERS:
        raise LabkitError(
            f"That is {len(text):,} characters, and the limit is {MOST_CHARACTERS:,}. Check a section at a time."
        )
    expected = [[each for each in findings(result) if each.values] for result in results]
    runs, loose = typed.read(text)
    if len(runs) > MOST_RUNS:
        raise LabkitError(
            f"That is over the limit of {MOST_RUNS} tests and estimates. Check a section at a time."
        )
    matcher = Matcher(runs, expected)
    matches = sorted(matcher.matches, key=lambda match: runs.index(match.run))
    in_words = [number for _, number in loose]

    problems, notes, agreed = [], [], []
    for match in matches:
        right = []
        for each in match.statistics:
            quoted = f"{name(each.text)}, for {literal(match.finding.name)}."
            if found := faults(each, match.finding):
                problems.append(" ".join([quoted, *found]))
                continue
            right.append(each.text)
            if note := advice(each, match.finding):
                notes.append(f"{quoted} {note}")
        if right:
            agreed.append(f"{name(', '.join(right))} ({literal(match.finding.name)})")
        problems += _estimate_faults(match, matcher, in_words)
    for position, result in enumerate(expected, start=1):
        which = f"result {position}" if len(results) > 1 else "your result"
        problems += _omissions(result, which, matcher, in_words)

    left = [each for statistics in matcher.left.values() for each in statistics]
    problems += [
        f"{name(each.text)}. A *p*-value is never zero, however small it is. Write *p* < .001."
        for each in left
        if each.symbol == "p" and not each.numbers[0].digits
    ]
    unmatched = [each.text for each in left] + _unknown(loose, expected)
    parts = (tuple(dict.fromkeys(part)) for part in (problems, notes, agreed, unmatched))
    return ReportVerdict(NOT_YET if problems else CORRECT, *parts)


def _is_in_words(finding: Finding, symbols: tuple[str, ...], numbers: list[Number]) -> bool:
    """Prose may say "0.18 lower" for -0.18, or "4.4% of the variance" for .044."""
    values = [value for symbol in symbols for value in finding.values.get(symbol, ())]
    return any(
        same_size(number, value)
        for number in numbers
        for value in values
        if number.digits > 1 or number.readings[0][1] > 0 or abs(value) >= 1.5
    )


def _estimate_faults(match: Match, matcher: Matcher, in_words: list[Number]) -> Iterator[str]:
    finding, lead = match.finding, match.run.lead
    symbol = next((each for each in ("estimate", "OR") if each in finding.values), None)
    if symbol is None:
        return
    gives = f"Your result gives {precise(finding.values[symbol][0], 2)}."
    if match.symbols & set(ESTIMATES):
        said = [number for phrase in _IN_WORDS.findall(lead) for _, number in typed.loose_numbers(phrase)]
        said = [number for number in said if "%" not in number.text and number.readings[0][1] > 0]
        if len(said) == 1 and _PER_UNIT.search(lead) and not _is_in_words(finding, ESTIMATES, said):
            yield f"{name(said[0].text)} is not the estimate for {literal(finding.name)} that follows it."
    elif match.symbols & set(INTERVALS) and not _has(finding, ESTIMATES, matcher, in_words):
        yield f"The estimate for {literal(finding.name)} is missing or differs. Its interval is there. {gives}"


def _has(finding: Finding, symbols: tuple[str, ...], matcher: Matcher, in_words: list[Number]) -> bool:
    is_labelled = any(each.symbol in symbols for each in matcher.about(finding))
    return is_labelled or _is_in_words(finding, symbols, in_words)


def _omissions(result: list[Finding], which: str, matcher: Matcher, in_words: list[Number]) -> Iterator[str]:
    """A result needs one of its own findings in full: a test with its p and an effect size, or an interval."""
    main = [finding for finding in result if finding.is_main]
    said = {finding: {each.symbol for each in matcher.about(finding)} for finding in main}
    enough = {*TESTS, *INTERVALS, *CRITERIA, "SE"}
    reported = [finding for finding in main if said[finding] & enough]
    if not reported:
        bare = [each for each in main if said[each] & set(ESTIMATES) and "CI" in each.values]
        if bare:
            yield f"Give the interval for {literal(bare[0].name)}. An estimate alone does not say how precise it is."
        else:
            yield f"Nothing here matches the main statistics of {which}. {_wanted(main)}"
        return
    if not any(
        said[each] & {"p", *INTERVALS} or not each.values.keys() & {"p", "CI"} or "M" in each.values
        for each in reported
    ):
        yield f"Give the {'*p*-value' if 'p' in reported[0].values else 'interval'} for {literal(reported[0].name)}."
    # A model's slopes are its effect sizes, but do not say how much a block of predictors adds.
    sizes = tuple(
        each for each in EFFECT_SIZES if "R²" not in each or each == "ΔR²" or _is_whole(reported[0])
    )
    tested = [
        each for each in reported if each.values.keys() & set(sizes) and not said[each] & set(INTERVALS)
    ]
    sized = (each for each in main if said[each] or each in reported)
    if len(tested) == len(reported) and not any(_has(each, sizes, matcher, in_words) for each in sized):
        usual = (
            "OR",
            "estimate",
            *["R²"] * _is_whole(tested[0]),
            "ΔR²" if "R²" in tested[0].values else "partial η²",
        )
        example = next(symbol for symbol in usual if symbol in tested[0].values).replace(
            "estimate", "the estimate"
        )
        yield (
            f"Give an effect size for {literal(tested[0].name)}, such as {example}. A *p*-value does not say how "
            "large an effect is."
        )


def _is_whole(finding: Finding) -> bool:
    """Whether it tests a whole model, so that R² is the size of its effect."""
    return "R²" in finding.values and abs(finding.values["R²"][0] - finding.values["ΔR²"][0]) < 1e-9


def _wanted(main: list[Finding]) -> str:
    forms = {
        "F": "*F* with its degrees of freedom, *p* and an effect size",
        "χ²": "χ² with its degrees of freedom and *p*",
        "CI": "an estimate with its interval",
        "AIC": "AIC or BIC, written as `AIC = ...`",
    }
    wanted = [form for symbol, form in forms.items() if any(symbol in each.values for each in main)]
    return f"Give {'; or '.join(wanted)}." if wanted else "It has none that can be checked."


def _unknown(loose: list[tuple[str, Number]], expected: list[list[Finding]]) -> list[str]:
    """Decimals in the prose that are no estimate or effect size of these results. Counts are passed over."""
    known = [finding for result in expected for finding in result]
    return [
        text
        for text, number in loose
        if (number.readings[0][1] > 0 or "=" in text)
        and not re.match(r"(α|alpha|N) ?=|9\d ?%", text)
        and (
            "=" in text or not any(_is_in_words(each, (*EFFECT_SIZES, *CRITERIA), [number]) for each in known)
        )
    ]
