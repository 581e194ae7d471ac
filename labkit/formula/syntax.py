"""Reads the text of a formula into a tree, with R's grammar. Nothing here is handed to Python to run."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from labkit.page.errors import LabkitError

MOST_CHARACTERS = 100_000
MOST_TOKENS = 4000
MOST_DEPTH = 120

# How tightly each operator binds, as in R's ?Syntax.
BINDING = {
    "|": 1, "&": 2, "!": 3, "==": 4, "!=": 4, "<": 4, ">": 4, "<=": 4, ">=": 4,
    "+": 5, "-": 5, "*": 6, "/": 6, "%in%": 7, ":": 8, "sign": 9, "^": 10,
}  # fmt: skip

_LETTER = (
    r"A-Za-z._\u00aa-\u00d6\u00d8-\u00f6\u00f8-\u02c1\u0300-\u1fff"
    r"\u3005-\ud7ff\uf900-\ufdff\U00010000-\U0003ffff"
)
PLAIN_NAME = re.compile(f"(?!\\.\\d)[{_LETTER}][{_LETTER}0-9]*")
_TOKEN = re.compile(
    rf"""(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][+-]?[0-9]+)?)
      | (?P<name>{PLAIN_NAME.pattern}) | `(?P<quoted>[^`]+)` | (?P<string>"[^"]*"|'[^']*')
      | (?P<symbol>\*\*|%in%|[=!<>]=|\S)""",
    re.VERBOSE,
)
_TRUTH = {"TRUE": "1", "True": "1", "FALSE": "0", "False": "0"}
_STRAY = {
    "$": "Name the columns alone, as in y ~ x, and pass the data as the second argument.",
    "[": "Name the columns alone, as in y ~ x. To use only some rows, filter the data first.",
    ",": "Join predictors with +, as in y ~ x + z.",
    "=": "To compare two values, write ==, as in I(group == 'control').",
    "~": "A formula has one ~, with the outcome on its left and the predictors on its right.",
    "`": "A backtick needs a partner, as in `sleep hrs`.",
    ")": "Check that each bracket has a partner and something inside it.",
    "|": "Write | once for 'or'. Random effects, such as (x || id), are beyond this course.",
    "&": "Join predictors with +. Inside I(), write & once for 'and'.",
    "{": "Write arithmetic inside I(), as in I(x + z).",
    "%": "The operators are + - * / : ^ and %in%.",
}
# What word processors and slides put in place of the keys that were typed.
_TYPESET = {
    **dict.fromkeys("˜∼～⁓〜", "~"), **dict.fromkeys("−–—‐‑‒－", "-"), **dict.fromkeys("“”„", '"'),
    **dict.fromkeys("‘’‚", "'"), **dict.fromkeys("×∗·⋅＊", "*"), **dict.fromkeys("\u200b\u2060\ufeff\u00ad", ""),
    "´": "`", "ˆ": "^", "÷": "/", "＋": "+", "（": "(", "）": ")", "：": ":", "≤": "<=", "≥": ">=", "≠": "!=",
}  # fmt: skip


def quoted(column: str) -> str:
    """A column's name as a formula needs it."""
    return column if PLAIN_NAME.fullmatch(column) and column not in {".", *_TRUTH} else f"`{column}`"


@dataclass(frozen=True)
class Expression:
    """A column, number, truth, string, dot, call, keyword, bracket or operator, and its parts."""

    kind: str
    value: str
    parts: tuple["Expression", ...] = ()

    @cached_property
    def text(self) -> str:
        """The expression with R's spacing, so that two ways of typing it get one name."""
        parts = [part.text for part in self.parts]
        match self.kind:
            case "column":
                return quoted(self.value)
            case "string":
                return f"'{self.value}'" if '"' in self.value else f'"{self.value}"'
            case "truth":
                return "TRUE" if self.value == "1" else "FALSE"
            case "call" | "bracket":
                return f"{self.value}({', '.join(parts)})"
            case "keyword":
                return f"{self.value} = {parts[0]}"
            case "operator" if len(parts) == 1:
                return self.value + parts[0]
            case "operator":
                return (self.value if self.value in "^:/" else f" {self.value} ").join(parts)
        return self.value

    @property
    def label(self) -> str:
        """Its name in a table, where a column needs no backticks."""
        return self.value if self.kind == "column" else self.text

    def walk(self) -> Iterator["Expression"]:
        yield self
        for part in self.parts:
            yield from part.walk()

    @property
    def columns(self) -> list[str]:
        return list(dict.fromkeys(node.value for node in self.walk() if node.kind == "column"))


def as_typed(formula: str) -> str:
    """The formula with keyboard symbols for typeset ones, except inside backticks and straight quotes."""
    pattern = rf"""`[^`]*`|"[^"]*"|'[^']*'|[{"".join(_TYPESET)}]"""
    typed = re.sub(pattern, lambda match: _TYPESET.get(match[0], match[0]), formula)
    return re.sub(r"""^\s*(["'])([^"']*~[^"']*)\1\s*$""", r"\2", typed) if typed != formula else formula


def require_short(formula: str) -> None:
    if len(formula) > MOST_CHARACTERS or len(_TOKEN.findall(formula)) > MOST_TOKENS:
        raise LabkitError(
            f"The formula is too long: the limits are {MOST_TOKENS:,} names and symbols, and "
            f"{MOST_CHARACTERS:,} characters. For every other column, write y ~ ."
        )


def parse(formula: str) -> tuple[Expression, Expression]:
    """The left and right sides of a formula."""
    if "~" not in formula:
        mended = re.sub(r"<-|(?<![=!<>])=(?!=)", "~", formula, count=1)
        example = mended if "~" in mended else "outcome ~ predictor"
        raise LabkitError(f"A formula needs a ~ between the outcome and the predictors: write {example!r}.")
    reader = _Reader(formula)
    if reader.take("~"):
        raise LabkitError(f"The formula {formula!r} has no outcome. Put its column on the left of the ~.")
    left = reader.expression()
    reader.expect("~")
    right = reader.expression()
    reader.expect("")
    return left, right


class _Reader:
    def __init__(self, formula: str) -> None:
        self.formula = formula
        matches = _TOKEN.finditer(unicodedata.normalize("NFC", formula))
        tokens = [(match.lastgroup or "", match[match.lastgroup or 0]) for match in matches]
        self.tokens = [("symbol", "^") if token == ("symbol", "**") else token for token in tokens]
        self.tokens.append(("symbol", ""))
        self.at = 0

    def take(self, symbol: str) -> bool:
        found = self.tokens[self.at] == ("symbol", symbol)
        self.at += found
        return found

    def expect(self, symbol: str) -> None:
        if not self.take(symbol):
            raise self.stuck()

    def stuck(self) -> LabkitError:
        kind, text = self.tokens[self.at]
        if (kind, text) == ("symbol", ""):
            return LabkitError(
                f"The formula {self.formula!r} stops too soon. Finish its last term and close any bracket. "
                "A model with no predictors is written y ~ 1."
            )
        if (kind, text) == ("symbol", "=") and self.tokens[self.at + 1] == ("symbol", "~"):
            return LabkitError(f"Write ~ alone, with no =: {re.sub('= *~', '~', self.formula)!r}.")
        usual = "Join terms with +, and put backticks round a name with spaces or symbols: `sleep hrs`."
        advice = _STRAY.get(text, usual) if kind == "symbol" else usual
        return LabkitError(f"labkit cannot read the {text!r} in the formula {self.formula!r}. {advice}")

    def expression(self, above: int = 0, depth: int = 0) -> Expression:
        left = self.operand(depth + 1)
        while self.tokens[self.at][0] == "symbol":
            operator = self.tokens[self.at][1]
            if operator == "!" or BINDING.get(operator, 0) <= above:
                break
            if left.kind == "operator" and BINDING[left.value] == BINDING[operator] == BINDING["<"]:
                raise LabkitError(
                    f"The formula {self.formula!r} chains two comparisons. Join them with &, as in "
                    "I(age > 18 & age < 65)."
                )
            self.at += 1
            right = self.expression(
                BINDING[operator] - (operator == "^"), depth + 1
            )  # ^ groups from the right
            # A long sum is one node, not a chain as deep as it is long.
            is_sum = operator == "+" and (left.kind, left.value) == ("operator", "+") and len(left.parts) > 1
            left = Expression("operator", operator, (*left.parts, right) if is_sum else (left, right))
            depth += not is_sum
        return left

    def operand(self, depth: int) -> Expression:
        if depth > MOST_DEPTH:
            raise LabkitError("The formula is nested too deeply. Work out its parts as new columns first.")
        kind, text = self.tokens[self.at]
        if kind == "symbol" and text not in ("(", "-", "+", "!"):
            raise self.stuck()
        self.at += 1
        match kind:
            case "symbol" if text == "(":
                inner = self.expression(0, depth + 1)
                self.expect(")")
                return Expression("bracket", "", (inner,))
            case "symbol":
                operand = self.expression(BINDING["!" if text == "!" else "sign"], depth + 1)
                return Expression("operator", text, (operand,))
            case "number":
                return Expression("number", f"{float(text):.15g}")
            case "string":
                return Expression("string", text[1:-1])
            case "name" if self.take("("):
                return Expression("call", text, self.arguments(depth + 1))
            case "name" if text in _TRUTH:
                return Expression("truth", _TRUTH[text])
            case "name" if text == ".":
                return Expression("dot", ".")
        return Expression("column", text)

    def arguments(self, depth: int) -> tuple[Expression, ...]:
        arguments: list[Expression] = []
        while not self.take(")"):
            if arguments:
                self.expect(",")
            argument = self.expression(0, depth)
            if argument.kind == "column" and self.take("="):
                value = self.expression(0, depth)
                if value.text in ("T", "F"):  # R's short forms, which anywhere else are columns
                    value = Expression("truth", str(int(value.text == "T")))
                argument = Expression("keyword", argument.value, (value,))
            arguments.append(argument)
        return tuple(arguments)
