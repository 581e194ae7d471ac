"""Find the statistics in a write-up, however they were typed."""

import html
import re
import unicodedata
from dataclasses import dataclass, field

TESTS = ("F", "t", "z", "χ²")

_NUMBER = (
    r"[-+]? ?(?:[1-9]\d{0,2}(?:,\d{3}){1,4}(?:\.\d{1,20})?|\d{0,15}[.,]\d{1,20}|\d{1,15})"
    r"(?:[eE][-+]?\d{1,3})?(?!\d|\.\d)"
)
# Each statistic's symbol, and the ways of typing it once the formatting is gone.
_SPELLINGS = {
    "adjusted R²": r"adj(?:usted|\.)? ?R2|R2 ?\(?adj(?:usted|\.)?\)?|R ?adj ?2",
    "ΔR²": r"(?:Δ|delta|change in|increase in|d) ?R2|R2[ -]?change",
    "R²": r"R2",
    "f²": r"f2",
    "partial η²": r"partial[ -](?:η|eta|n) ?2|(?:η|eta|n) ?(?:p ?2|2 ?\(?p(?:artial)?\)?)",
    "η²": r"(?:η|eta) ?2",
    "χ²": r"(?:χ|chi|x) ?2|chisq|G2",
    "ΔAIC": r"(?:Δ|delta) ?AIC",
    "ΔBIC": r"(?:Δ|delta) ?BIC",
    "AIC": r"AIC",
    "BIC": r"BIC",
    "OR": r"(?-i:a?OR)|(?:ratio of )?odds ratios?|exp ?\(b\)",
    "b*": r"b∗",
    "β": r"β|beta",
    "estimate": r"b\d?|(?:mean )?difference|M ?diff|estimate|slope|odds",
    "M": r"(?-i:M)|EMM",
    "SE": r"SE(?: ?b| ?\(b\))?",
    "F": r"Δ?(?-i:F)(?:[ -]?change)?|f(?= ?\()",
    "t": r"t",
    "z": r"z",
    "p": r"p(?:[ -]?values?|s| ?\(?(?:adj|holm|tukey|bonf)[a-z]*\)?)?",
}
_SYMBOL = "|".join(f"(?P<symbol{place}>{each})" for place, each in enumerate(_SPELLINGS.values()))
_PATTERN = re.compile(
    rf"(?<![\w.])(?:(?:{_SYMBOL}) ?(?:[(\[](?P<df>[\d ,;.=Ndf]{{1,40}})[)\]])? ?"
    rf"(?P<relation><=|>=|= ?[<>]|[=<>:]) ?(?P<value>{_NUMBER})(?P<percent> ?%)?"
    r"|df ?= ?\(?(?P<late_df>\d+(?:, ?\d+)*(?![\d.]*%))\)?"
    r"|(?:(?P<level>\d\d(?:\.\d)?) ?% ?)?(?:(?:bootstrap|percentile|BCa|profile)\S{0,12} )?"
    r"(?:CI|confidence interval)(?: ?(?:[=:,]|of|from|was|is|ran)){0,2} ?[(\[]? ?"
    rf"(?P<low>{_NUMBER}) ?(?:[,;]|to|-) ?(?P<high>{_NUMBER})(?: ?[)\]])?)"
    rf"|\[ ?(?P<bare_low>{_NUMBER}) ?[,;] ?(?P<bare_high>{_NUMBER}) ?\]",
    re.IGNORECASE,
)
_LOOSE = re.compile(
    rf"(?<![\w.,])(?P<label>[^\W\d]\w{{0,20}} ?= ?)?(?P<value>(?=[-+]?\.?\d){_NUMBER})(?P<percent> ?%)?"
)
_SENTENCE_END = re.compile(r"[.!?][\"')]?\s|\n")
_JOINING = re.compile(r"[\s,;:()\[\]]*(?:(?:and|with|bootstrap|Wald|adjusted|\w+-adjusted|Cohen'?s) )?")
_PLAIN = {
    # Outside a raw string, Python reads the start of \beta, \text, \approx and \right as control characters.
    r"\x08": r"\\b",
    r"\t(?=ext|imes)": r"\\t",
    r"\x07": r"\\a",
    r"\r(?=ight)": r"\\r",
    r"</?(?:i|b|em|strong|su[bp])>|\\(?:left|right|text[a-z]*|math[a-z]*|hat)(?![a-z])|\u0302": "",
    r"(?m)^ ?> ?": "",
    r"\\\*|\^\{?(?:\*|\\ast)\}?|(?<=(?<!\*)\*b\*)\*|(?<=(?<![*\w])b)\*(?= ?=)": "∗",
    r"\\chi": "χ",
    r"\\eta": "η",
    r"\\beta": "β",
    r"\\Delta|∆": "Δ",
    r"\\leq?(?![a-z])|≤": "<=",
    r"\\geq?(?![a-z])|≥": ">=",
    r"\\lt": "<",
    r"\\gt": ">",
    r"\\approx|≈": "=",
    r"[−–‐‑]": "-",
    "’": "'",
    r"\\[,;:! ]|~": " ",
    r"(?<=[Ft2])_\{([\d, ]+)\}": r"(\1)",
    r" ?(?:\\times|[×x*]) ?10\^?\{?(?=-)": "e",
    r"\\[()]|[*_$`{}^\\]": "",
    r"(?i)[ -]?squared?\b": "2",
    r"\s*\n\s*\n\s*|\n(?= ?[-+] [^\d.])": "\0",
    r"\s+": " ",
    "\0": "\n",
}


@dataclass(frozen=True)
class Number:
    """A typed number. 1,254 has two readings, so each is a value with its decimal places."""

    text: str
    readings: tuple[tuple[float, int], ...]

    def places_if(self, true: float) -> int | None:
        """Its decimal places, if it is `true` rounded to them."""
        for value, places in self.readings:
            if abs(value - true) <= 0.5000001 * 10.0**-places:
                return places
        return None

    @property
    def digits(self) -> int:
        return len(re.sub(r"\D", "", self.text.lower().partition("e")[0]).lstrip("0"))


@dataclass(eq=False)
class Statistic:
    """`symbol` is a key of _SPELLINGS, or "CI" or "OR CI", which have two numbers."""

    symbol: str
    text: str
    numbers: tuple[Number, ...]
    relation: str = "="
    df: str = ""
    level: float | None = None


@dataclass(eq=False)
class Run:
    """Statistics that stand together, such as F(2, 893) = 25.63, p < .001, and the words that lead to them."""

    sentence: int
    lead: str
    statistics: list[Statistic] = field(default_factory=list)


def read(text: str) -> tuple[list[Run], list[tuple[str, Number]]]:
    """A write-up's runs of statistics, and its other numbers."""
    text = _plain(text)
    runs: list[Run] = []
    loose, end, sentence = [], 0, 0
    for match in _PATTERN.finditer(text):
        gap, end = text[end : match.start()], match.end()
        loose += loose_numbers(gap)
        *finished, lead = _SENTENCE_END.split(gap)
        sentence += len(finished)
        beside = runs[-1].statistics if runs and not finished and _JOINING.fullmatch(gap) else []
        if match["late_df"]:
            for each in beside:
                each.df = each.df or match["late_df"] * (each.symbol in TESTS)
            continue
        statistic = _statistic(match, beside)
        taken = {"test" if each.symbol in TESTS else each.symbol for each in beside}
        if not beside or ("test" if statistic.symbol in TESTS else statistic.symbol) in taken:
            runs.append(Run(sentence, lead))
        runs[-1].statistics.append(statistic)
    return runs, loose + loose_numbers(text[end:])


def loose_numbers(prose: str) -> list[tuple[str, Number]]:
    return [(match[0], number(match["value"], bool(match["percent"]))) for match in _LOOSE.finditer(prose)]


def number(text: str, is_percent: bool = False) -> Number:
    text = text.replace(" ", "")
    forms = [text.replace(",", "")] if re.search(r"(?<![\d,])[1-9]\d{0,2}(,\d{3})+(?!\d)", text) else []
    if text.count(",") + text.count(".") <= 1:
        forms.append(text.replace(",", "."))
    readings = []
    for form in forms:
        digits, _, power = form.lower().partition("e")
        places = len(digits.partition(".")[2]) - min(int(power or 0), 300) + 2 * is_percent
        readings.append((float(form) / 100**is_percent, places))
    return Number(text + "%" * is_percent, tuple(readings))


def _statistic(match: re.Match[str], beside: list[Statistic]) -> Statistic:
    if match["value"]:
        symbol = next(symbol for place, symbol in enumerate(_SPELLINGS) if match[f"symbol{place}"])
        relation = next((sign for sign in "<>" if sign in match["relation"]), "=")
        value = number(match["value"], bool(match["percent"]))
        text = re.sub(r"(?<=[Rfηχ])2|(?<=ηp)2", "²", match[0]).replace("∗", "*")
        return Statistic(symbol, text, (value,), relation, match["df"] or "")
    ends = number(match["low"] or match["bare_low"]), number(match["high"] or match["bare_high"])
    estimates = [each.symbol for each in beside if each.symbol in ("estimate", "β", "OR")]
    level = float(match["level"]) if match["level"] else None
    return Statistic("OR CI" if estimates[-1:] == ["OR"] else "CI", match[0], ends, level=level)


def _plain(text: str) -> str:
    """The text without its Markdown, LaTeX or HTML. Normalising turns ² into 2, and 𝑝 into p."""
    text = re.sub(r" {2,}", " ", unicodedata.normalize("NFKC", html.unescape(text)))
    for pattern, plain in _PLAIN.items():
        text = re.sub(pattern, plain, text)
    return text
