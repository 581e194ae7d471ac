"""Which variable or group the words beside a statistic are about."""

import re
from collections.abc import Collection
from functools import lru_cache

from labkit.practice.reports.findings import Finding

ALSO_CALLED = "\n"  # joins a column's name to its label, so that either is recognised
_SMALL_WORDS = {"a", "an", "at", "contrast", "for", "in", "of", "on", "the", "to"}
_CONTROLLED = re.compile(
    r"\b(?:holding\b.*?\bconstant|with [^,]*(?:held constant|in the model)"
    r"|(?:(?:controll|adjust|allow)(?:ing|ed) for"
    r"|(?:after|when|once) accounting for|over and above|beyond|unlike|regardless of|(?:with|of) the same"
    r"|(?:to|in) a model with)\b[^,]*(?:,[^,]{1,30}(?=,[^,]{1,30} and ))*(?:, [\w -]{1,30} and [\w-]+)?)"
)
_INTERCEPT = re.compile(
    r"intercept|constant|reference|\bb0|(?<!from )\bzero|(?:of|=|at|was|scor\w+) 0(?![.,]?\d)"
    r"|(?<!on )\b(?:mean|average)\b(?! (?:diff|incr|decr))|baseline odds"
)
_OTHER_WORDS = {
    "pre": "baseline|earlier|prior|previous|initial|before",
    "age": "older|younger|year",
    "sex": "gender|men|women|male|female|boy|girl",
}
_UNNAMED_PAIR = re.compile(r"\b(?:(?:other|remaining) (?:two|pair)|the two|the others|the rest)\b")
_SAME_WORDS = {"male": "males?|men|boys", "female": "females?|women|girls"}


def without_controls(words: str) -> str:
    return _CONTROLLED.sub(" ", words)


@lru_cache(maxsize=4096)
def spelling(label: str) -> str:
    """A pattern for a name as prose has it: self_efficacy is also self-efficacy, and Gentoo also Gentoos."""
    if ALSO_CALLED in label:
        return f"(?:{'|'.join(map(spelling, label.split(ALSO_CALLED)))})"
    parts = re.findall(r"[^\W_]+", label.lower())
    if len("".join(parts)) < 3:
        return "(?!)"  # A, N and x are too like other words
    words = r"[ ()'’-]{0,2}".join(parts)
    return rf"\b(?:{_SAME_WORDS.get(label.lower()) or words + 's?'})\b"


def is_hinted(label: str, words: str, outcome: str = "") -> bool:
    """Whether any part of a name is there, other than a part that the outcome shares."""
    shared = {*re.findall(r"[^\W_]+", outcome.lower()), *_SMALL_WORDS}
    parts = [part for part in re.findall(r"[^\W\d_]+", label.lower()) if part not in shared]
    stems = [_OTHER_WORDS[part] for part in parts if part in _OTHER_WORDS]
    stems += [part[:5] if len(part) > 3 else rf"{part}(?:s|d|test)?\b" for part in parts]
    return bool(re.search("|".join([spelling(label), *(rf"\b(?:{each})" for each in stems)]), words))


class Subject:
    """The words about one statistic, and the findings that they rule in or out."""

    def __init__(self, words: str, findings: list[Finding], steps: Collection[float] = ()) -> None:
        self.steps = steps
        self.words = without_controls(words)
        labels = {label for each in findings for label in each.labels}
        self.named = {label for label in labels if re.search(spelling(label), self.words)}
        self.candidates = [each for each in findings if each.labels & self.named]
        self.has_interaction = any(each.is_interaction for each in findings)

    def fit(self, finding: Finding) -> float:
        """The share of a finding's labels that the words name."""
        return len(finding.labels & self.named) / max(1, len(finding.labels))

    def rules_out(self, finding: Finding) -> bool:
        """Only if the words name what sets another finding apart, and nothing that sets this one apart."""
        if finding.step != 1 and finding.step not in self.steps:
            return True
        if finding.is_intercept:
            return not finding.is_main and not _INTERCEPT.search(self.words)
        if finding.labels and self.has_interaction and finding.values.keys() & {"F", "χ²"}:
            said = set(re.findall("main effect|interaction", self.words))
            if said == {"main effect" if finding.is_interaction else "interaction"}:
                return True
        is_reversed_ratio = finding.is_other_way and "estimate" not in finding.values
        if is_reversed_ratio and re.search(spelling(finding.group), self._subject()):
            return True
        # In "Gentoos aside, the two did not differ", the group that is named is not one of the pair.
        is_unnamed = finding.group and len(finding.labels) == 2 and _UNNAMED_PAIR.search(self.words)
        return any(
            (other.labels - finding.labels) & self.named
            and (own := finding.labels - other.labels)
            and not any(is_hinted(label, self.words, finding.outcome) for label in own)
            for other in self.candidates
            if not is_unnamed or (other.group and self.fit(other) == 1)
        )

    def _subject(self) -> str:
        return re.sub(
            r"\b(?:than|compared|relative|versus|vs|against|times|as likely)\b[^,]*", "", self.words
        )
