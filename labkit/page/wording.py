"""Numbers and names as the course prints them.

Sentences use a small markup: *italic*, **bold** and `code`. Anything that came from a user goes in through
`name` or `literal`, which fence it off so that it is never read as markup, HTML or maths.
"""

import html
import math
import re
from collections.abc import Iterable

_OPEN_NAME, _OPEN_LITERAL, _CLOSE = "\ue000", "\ue001", "\ue002"
_FENCES = f"[{_OPEN_NAME}{_OPEN_LITERAL}{_CLOSE}]"
_FENCED = re.compile(f"([{_OPEN_NAME}{_OPEN_LITERAL}])([^{_CLOSE}]*){_CLOSE}|`([^`]+)`")


def name(text: object) -> str:
    """A user's column name or formula, set as code."""
    return _OPEN_NAME + re.sub(_FENCES, "", str(text)) + _CLOSE


def literal(text: object) -> str:
    """A user's text, set as ordinary words."""
    return _OPEN_LITERAL + re.sub(_FENCES, "", str(text)) + _CLOSE


def escape(text: object) -> str:
    # MathJax pairs up $ and \( within a run of text, but not across elements.
    return re.sub(r"[$\\]", r"<span>\g<0></span>", html.escape(str(text), quote=False))


def as_html(sentence: str) -> str:
    pieces: list[str] = []

    def set_aside(match: re.Match[str]) -> str:
        text = escape(match[3] or match[2])
        pieces.append(text if match[1] == _OPEN_LITERAL else f"<code>{text}</code>")
        return _CLOSE

    ours = escape(_FENCED.sub(set_aside, sentence))
    ours = re.sub(r"\*\*(.+?)\*\*", r"<b>\1</b>", ours)
    ours = re.sub(r"\*(\S.*?)\*", r"<i>\1</i>", ours)
    ours = re.sub(r"(?<!\w)-(?=\.?\d)", "−", ours)
    return re.sub(_CLOSE, lambda _: pieces.pop(0), ours)


def as_text(sentence: str) -> str:
    emphasis = r"(?<!\s)\*+|\*+(?!\s)"
    return re.sub(f"{_FENCED.pattern}|{emphasis}", lambda match: match[3] or match[2] or "", sentence)


def number(value: float, places: int = 2) -> str:
    """A fixed number of decimals, and never '-0.00'."""
    if math.isnan(value):
        return ""
    return f"{value:z.{places}f}" if abs(value) < 1e12 else f"{value:.{places}e}"


def precise(value: float, places: int = 3, digits: int = 2) -> str:
    """Like `number`, with more decimals where `places` would show under `digits` significant digits."""
    if value == 0 or not math.isfinite(value):
        return number(value, places)
    needed = digits - 1 - math.floor(math.log10(abs(value)))
    return number(value, max(places, needed)) if needed <= digits + 4 else f"{value:.{digits - 1}e}"


def common_places(values: Iterable[float]) -> int:
    """Decimals for a whole column, so that its points line up and its small values stay readable."""
    sizes = [abs(value) for value in values if 1e-4 <= abs(value) < math.inf]
    return max(3, 1 - math.floor(math.log10(min(sizes, default=1))))


def proportion(value: float, places: int = 3) -> str:
    """No leading zero, as APA style writes what cannot exceed 1."""
    return re.sub(r"^(-?)0\.", r"\1.", number(value, places))


def two_places(coefficient: float) -> str:
    """A correlation or Cronbach's α, as APA style writes it: .70."""
    return proportion(coefficient, 2)


def percent(share: float, places: int = 0) -> str:
    return f"{100 * share:z.{places}f}%"


def level(alpha: float) -> str:
    """A significance level: .05, .001."""
    return proportion(alpha, max(2, len(f"{alpha:.15f}".rstrip("0")) - 2))


def p_value(p: float) -> str:
    """'.023' or '< .001'. A p-value is never 0, and is never rounded up to .050 or down to it."""
    if p < 0.001:
        return "< .001"
    if p > 0.999:
        return "> .999"
    places = next((places for places in range(3, 12) if round(p, places) != 0.05), 3)
    return proportion(p, places)


def p_equals(p: float) -> str:
    """'*p* = .023' or '*p* < .001'."""
    text = p_value(p) or "undefined"
    return f"*p* {text}" if text[0] in "<>" else f"*p* = {text}"


def f_equals(f: float, df_num: int, df_den: int, p: float) -> str:
    """'*F*(5, 3498) = 140.76, *p* < .001'."""
    return f"*F*({df_num}, {df_den}) = {number(f)}, {p_equals(p)}"


def chi2_equals(chi2: float, df: float, p: float, n: int = 0) -> str:
    """'χ²(2) = 9.10, *p* = .011'. APA style adds the sample's size."""
    size = f", *N* = {n:,}" if n else ""
    return f"χ²({df:.0f}{size}) = {number(chi2)}, {p_equals(p)}"


def sum_of_squares(value: float) -> str:
    return precise(value, places=2, digits=4)


def small_proportion(value: float) -> str:
    """'= .167', or '< .001' for a share that would round to nothing."""
    return "< .001" if value < 0.0005 else f"= {proportion(value)}"


def chance(rate: float) -> str:
    """A long-run share, which is never quite 0% or 100%."""
    return "> 99.9%" if rate > 0.9991 else "< 0.1%" if rate < 0.0009 else percent(rate, 1)
