"""Find the statistics in a notebook's prose that none of its outputs or code supports."""

import re
from dataclasses import dataclass
from decimal import Decimal

from tests.notebooks.stored import cells_of, shown_text, tags_of, without_fenced_code, without_tags

LARGEST_PLAIN_COUNT = 30
# Significance and confidence levels, the usual target for power, and Cohen's marks for f².
CONVENTIONS = ".05 .01 .001 .95 .80 .02 .15 .35 1.96 0% 1% 2.5% 5% 80% 95% 97.5% 99% 100%"

NUMBER = re.compile(
    r"(?<![^\W_])(?<!\d\.)"
    r"(?P<digits>(?:[1-9]\d{0,2}(?:[,_]\d{3})+(?!\d)|\d+)(?:\.\d+)?|\.\d+)(?P<power>e[-+]?\d+)?"
    r"(?P<percent>\s?(?:%|per ?cent\b))?"
)
ITEM = r"\d+(?:\.\d+)?"
YEAR = r"(?:1[89]|20)\d\d[a-z]?\b"
NOT_STATISTICS = [
    r"(?m)^[ \t>]*#{1,6} .*",  # headings
    r"\]\([^)]*\)|https?://\S+",  # link targets
    r"(?m)^[-* ]*[A-Z][^,\n]+, [A-Z]\..*\(" + YEAR + r"\)\..*",  # an entry in a list of references
    r"(?:\b[A-Z][\w’'-]+|et al\.(?:['’]s)?),?\s+\(" + YEAR,  # Raftery (1995)
    r"(?:\b[A-Z][\w’'-]+|et al\.),\s+" + YEAR + r"(?=[),;])",  # (Raftery, 1995)
    r"\bpp?\. \d+(?:[–-]\d+)?",
    rf"(?i)\b(?:exercise|question|section|week)s\s+{ITEM}(?:(?:,\s+|\s+(?:and|to|or)\s+|[–-]){ITEM})*",
    rf"(?i)\b(?:exercise|question|section|week)\s+{ITEM}",
    rf"\b(?:check|hint)\(\"{ITEM}\"",
    r"\b\d+(?:\s*(?:to|[–-])\s*\d+)?[\s-]min(?:ute)?s?\b",
    rf"\b(?:Python|CC BY) {ITEM}",
]


@dataclass(frozen=True)
class Number:
    text: str
    value: Decimal  # remembers how many digits were written
    percent: bool

    @property
    def is_statistic(self):
        conventional = any((self.value, self.percent) == (usual.value, usual.percent) for usual in USUAL)
        return not conventional and (self.percent or "." in self.text or self.value > LARGEST_PLAIN_COUNT)

    def is_rounded_from(self, other):
        half_a_step = Decimal(5).scaleb(self.value.as_tuple().exponent - 1)
        readings = [other.value]
        if self.percent != other.percent:
            readings.append(other.value.scaleb(2 if self.percent else -2))
        return any(abs(reading - self.value) <= half_a_step for reading in readings)


def numbers_in(text):
    """Each number in some prose, maths, code or output, without its sign."""
    text = re.sub(r"(?<=\d)(?:\{,\}|\\,)(?=\d{3})", ",", text).replace("−", "-")
    text = re.sub(r"\s*(?:\\times|×)\s*10\^\{?(-?\d+)\}?", r"e\1", text)
    text = re.sub(r"(F[*_]*[({]\d+),(?=\d)", r"\1, ", text)  # F(1,120) has two df, not one thousand
    text = re.sub(r"\\[A-Za-z]+|\\,", " ", text).replace("\\%", "%")
    return [
        Number(
            found[0],
            Decimal(re.sub("[,_]", "", found["digits"]) + (found["power"] or "")),
            bool(found["percent"]),
        )
        for found in NUMBER.finditer(text)
    ]


USUAL = numbers_in(CONVENTIONS)
WRITE_UP = re.compile(r'(?s)write_up = """(.*?)"""')


def unsupported(notebook):
    """(number, sentence) for each statistic in the prose that is in no output and no code.

    A task invents its own numbers. Those in its folded answer are tested by running that answer.
    """
    code = cells_of(notebook, "code")
    sources = "\n".join(cell.source for cell in code)
    # A write-up is prose, and its check only repeats the numbers that it lists as not checked.
    shown = re.sub(r"(?s)Not checked:.*?yourself", "", shown_text(code))
    known = "\n".join([shown, WRITE_UP.sub("", sources)])
    prose = [cell for cell in cells_of(notebook, "markdown") if "answer" not in tags_of(cell)]
    texts = [cell.source.partition("# Your turn")[0] for cell in prose]
    return unsupported_in("\n\n".join([*texts, *WRITE_UP.findall(sources)]), known)


def unsupported_in(markdown, known):
    known = numbers_in(known)
    return [
        (number.text, sentence)
        for sentence in _sentences(markdown)
        for number in numbers_in(sentence)
        if number.is_statistic and not any(number.is_rounded_from(other) for other in known)
    ]


def _sentences(markdown):
    text = without_tags(without_fenced_code(markdown))
    for pattern in NOT_STATISTICS:
        text = re.sub(pattern, "…", text)
    return [" ".join(part.split()) for part in re.split(r"(?<=[.?!])\s+(?=[A-Z])|\n\s*\n|\n(?=[-*|] )", text)]
