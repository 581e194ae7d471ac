"""Compare one typed statistic with one finding."""

import re

from labkit.page.wording import number, p_equals, precise, proportion
from labkit.practice.reports.findings import Finding
from labkit.practice.reports.typed import TESTS, Number, Statistic

INTERVALS = ("CI", "OR CI", "d CI")
ESTIMATES = ("estimate", "β", "b*", "M", "OR")
COEFFICIENTS = ("r", "α")  # each is a whole result by itself
SHARES = ("R²", "adjusted R²", "ΔR²", "η²", "partial η²")
_N = re.compile(r"[,;]? ?n ?= ?([\d, .]+)", re.IGNORECASE)


def agrees(statistic: Statistic, finding: Finding) -> bool:
    return _value_agrees(statistic, finding) and not _df_fault(statistic, finding)


def evidence(statistic: Statistic, finding: Finding) -> tuple[float, float]:
    """How much of a statistic points to this finding, and how much could have. Sign and order are ignored."""
    true = finding.values[statistic.symbol]
    if statistic.relation != "=" or (statistic.symbol == "p" and not statistic.numbers[0].digits):
        return 0, 0  # p < .001 is true of too many things
    hits = sum(any(same_size(typed, value) for value in true) for typed in statistic.numbers)
    if statistic.symbol not in TESTS:
        return hits, len(statistic.numbers)
    weight = 4 if statistic.numbers[0].digits >= 3 else 1
    if not statistic.df or statistic.symbol == "z":
        return hits * weight, 1
    has_df = _is_df(statistic, finding.df) or _is_df(statistic, finding.df[::-1])
    # Every t of a model has the same df, whereas an F's pair all but names the test.
    return hits * weight + has_df * {"t": 0.5, "χ²": 1, "F": 3}[statistic.symbol], 2


def same_size(typed: Number, true: float) -> bool:
    return typed.places_if(true) is not None or typed.places_if(-true) is not None


def faults(statistic: Statistic, finding: Finding) -> list[str]:
    """What must change, in words for the student."""
    is_right = _value_agrees(statistic, finding)
    found = [_style_fault(statistic, finding) if is_right else _value_fault(statistic, finding)]
    found.append(_df_fault(statistic, finding))
    if (
        statistic.symbol in TESTS
        and finding.df
        and not statistic.df
        and not statistic.text.startswith("Wald")
    ):
        found.append(f"Give the degrees of freedom: {statistic.symbol}({_joined(finding.df)}).")
    if statistic.level is not None and abs(statistic.level - finding.level) > 0.01:
        found.append(f"This is a {finding.level:g}% interval.")
    return [fault for fault in found if fault]


def advice(statistic: Statistic, finding: Finding) -> str:
    """For what is true, but could say more."""
    if statistic.symbol == "p" and statistic.relation != "=":
        exact = p_equals(finding.values["p"][0])
        if f"{statistic.relation} {statistic.numbers[0].text.lstrip('0').replace(',', '.')}" not in exact:
            return f"True, but APA style asks for {exact}."
    return ""


def _value_agrees(statistic: Statistic, finding: Finding) -> bool:
    true, typed = finding.values[statistic.symbol], statistic.numbers
    if statistic.symbol in INTERVALS:
        return all(end.places_if(value) is not None for end, value in zip(typed, true, strict=True))
    if statistic.relation == "=":
        return any(typed[0].places_if(value) is not None for value in true)
    bound = typed[0].readings[-1][0]
    value = abs(true[0]) if statistic.symbol in TESTS and bound > 0 else true[0]  # t < 1 is about its size
    return value < bound if statistic.relation == "<" else value > bound


def _value_fault(statistic: Statistic, finding: Finding) -> str:
    true, typed = finding.values[statistic.symbol], statistic.numbers
    gives = f"Your result gives {_written(statistic, true)}."
    if statistic.symbol == "p" and not typed[0].digits:
        return f"A *p*-value is never zero. {gives}"
    if statistic.relation != "=":
        is_reversed = statistic.symbol != "p" or (statistic.relation == ">") == (true[0] < 0.05)
        return f"The {statistic.relation} points the wrong way. {gives}" if is_reversed else gives
    if statistic.symbol in INTERVALS:
        if all(end.places_if(value) is not None for end, value in zip(typed, true[::-1], strict=True)):
            return f"The lower end comes first. {gives}"
    else:
        true = true[:1]
    pairs = [(each, value) for each, value in zip(typed, true, strict=True) if each.places_if(value) is None]
    if all(same_size(each, value) for each, value in pairs):
        return f"Check the sign. {gives}"
    if typed[0].digits > 1 and all(
        abs(each.readings[-1][0] - value) < 10.0 ** -each.readings[-1][1] for each, value in pairs
    ):
        return f"Check the rounding. {gives}"
    if statistic.symbol == "R²" and same_size(typed[0], finding.values.get("ΔR²", true)[0]):
        return f"That is the change in *R*², which is written Δ*R*². {gives}"
    return gives


def _style_fault(statistic: Statistic, finding: Finding) -> str:
    symbol, true = statistic.symbol, finding.values[statistic.symbol]
    write = f"Write {_written(statistic, true)}."
    if statistic.relation != "=":
        bound = statistic.numbers[0].readings[-1][0]
        is_usual = statistic.relation == "<" and bound <= (1 if symbol in TESTS else 0.01)
        return "" if is_usual or (symbol == "p" and 0 < bound < 1) else f"Give the value itself. {write}"
    if symbol == "p" and not statistic.numbers[0].digits:
        return f"A *p*-value is never zero, however small it is. {write}"
    typed = max(statistic.numbers, key=lambda each: each.digits)
    if symbol == "β" and "t" in finding.values:
        standardised = finding.values.get("b*")
        if not standardised or typed.places_if(standardised[0]) is None:
            here = f", which here is {number(standardised[0])}" if standardised else ""
            return f"That is the raw slope, so write it as *b*. In a report, β is read as the standardised slope{here}."
    places = max(places for value in true if (places := typed.places_if(value)) is not None)
    if places < 2 and (symbol in TESTS or typed.digits < 2):
        return f"That is too few decimals. {write}"
    # A narrow interval needs its decimals, and so does a p that is close to .05.
    low, high = finding.values.get("OR CI" if "OR" in symbol else "CI", (0, 1))
    scale = {"p": 100 * abs(true[0] - 0.05), **dict.fromkeys(TESTS, 1)}.get(symbol, high - low)
    is_needed = 10.0**-places > scale / 1000
    if min(places, typed.digits) > 4 and not is_needed:
        return f"That is more decimals than a reader can use. {write}"
    return ""


def _df_fault(statistic: Statistic, finding: Finding) -> str:
    if not statistic.df or statistic.symbol not in (*TESTS, "r"):
        return ""
    if not finding.df:
        return "A *z* has no degrees of freedom."
    if statistic.symbol == "χ²" and _is_df(statistic, (*finding.df, finding.n)):
        return ""
    right = f"{statistic.symbol}({_joined(finding.df)})"
    if not _is_df(statistic, finding.df):
        if _is_df(statistic, finding.df[::-1]):
            return f"The degrees of freedom are swapped. The number of slopes tested comes first: {right}."
        return f"Check the degrees of freedom. Your result gives {right}."
    n = _N.search(statistic.df)
    is_wrong = n and finding.n and re.sub(r"\D", "", n[1]) != str(finding.n)
    return f"Check *N*. Your model used {finding.n:,} rows." if is_wrong else ""


def _is_df(statistic: Statistic, df: tuple[float, ...]) -> bool:
    """A comma may separate two df or mark thousands, so the true df decide how F(2,893) is read."""
    pattern = " ?[,;] ?".join(map(_df_pattern, df))
    return re.fullmatch(pattern, re.sub("df ?= ?", "", _N.sub("", statistic.df)).strip()) is not None


def _df_pattern(df: float) -> str:
    """A corrected df, which is not whole, may be rounded to any of a few places."""
    rounded = (f"{df:,.{places}f}".rstrip("0").removesuffix(".") for places in (1, 2, 3))
    forms = (re.escape(each) + ("0*" if "." in each else r"(?:\.0+)?") for each in rounded)
    return f"(?:{'|'.join(forms)})".replace(",", "[, ]?")


def _joined(df: tuple[float, ...]) -> str:
    return ", ".join(number(each).removesuffix(".00") for each in df)


def _written(statistic: Statistic, true: tuple[float, ...]) -> str:
    """The true value, with the decimals that were typed if that is what shows the difference."""
    typed_places = max(each.readings[0][1] for each in statistic.numbers)
    if statistic.symbol == "p":
        return p_equals(true[0])
    places = max(3 if statistic.symbol in SHARES else 2, typed_places if typed_places <= 4 else 0)
    if statistic.symbol in INTERVALS:
        return f"[{precise(true[0], places, 1)}, {precise(true[1], places, 1)}]"
    if statistic.symbol in (*SHARES, *COEFFICIENTS):
        return proportion(true[0], places)
    return number(true[0], places) if statistic.symbol in TESTS else precise(true[0], places, 1)
