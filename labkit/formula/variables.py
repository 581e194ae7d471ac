"""Works out the values of a formula's variables, such as log(x) or I(age > 30), from the data."""

from collections.abc import Callable
from functools import reduce
from typing import Any

import numpy as np
import pandas as pd

from labkit.data.missing_codes import accept_as_real, require_no_codes
from labkit.formula import functions
from labkit.formula.columns import Groups, Values, as_groups, level_name, read_column
from labkit.formula.functions import MOST_DEGREE
from labkit.formula.syntax import Expression
from labkit.page.errors import LabkitError, counted, listing

_ARITHMETIC: dict[str, np.ufunc] = {
    "+": np.add,
    "-": np.subtract,
    "*": np.multiply,
    "/": np.divide,
    "^": np.power,
}
_COMPARISONS: dict[str, np.ufunc] = {
    "==": np.equal,
    "!=": np.not_equal,
    "<": np.less,
    ">": np.greater,
    "<=": np.less_equal,
    ">=": np.greater_equal,
}


class Variables:
    """Evaluates expressions on a table.

    What a transform learns from the fitted data (a mean, a standard deviation) is kept in `learnt`.
    Pass that back in to evaluate new data in the same way.
    """

    def __init__(
        self, data: pd.DataFrame, learnt: dict[str, Any] | None = None, complete_only: bool = False
    ) -> None:
        self.data = data
        self.complete_only = complete_only  # whether rows with a gap play no part at all
        self.is_new = learnt is not None
        self.learnt = learnt or {}

    def remember(self, key: str, learn: Callable[[], Any]) -> Any:
        if key not in self.learnt:
            self.learnt[key] = learn()
        return self.learnt[key]

    def column(self, name: str, declared: bool = False) -> Values:
        if not self.is_new:
            require_no_codes(self.data, name, self.data[name], self.complete_only)
            accept_as_real(self.data, name)
        was_text = self.is_new and self.learnt.get(f"text in {name}", False)
        values = read_column(name, self.data[name], declared=declared or was_text)
        if not declared:
            self.remember(f"text in {name}", lambda: isinstance(values, Groups) and not values.is_logical)
        return values

    def values(self, node: Expression) -> Values:
        match node.kind:
            case "column":
                return self.column(node.value)
            case "number" | "truth":
                return np.full(len(self.data), float(node.value))
            case "bracket":
                return self.values(node.parts[0])
            case "call":
                return self.call(node)
            case "operator" if node.value in _ARITHMETIC:
                return self.arithmetic(node)
            case "operator" if node.value in _COMPARISONS:
                return Groups.from_truth(self.comparison(node))
            case "operator" if node.value in ("&", "|", "!"):
                return Groups.from_truth(self.logic(node))
        shown = node.value if node.kind == "operator" else node.text
        raise LabkitError(
            f"{shown} cannot be used inside a calculation. Use columns, numbers, + - * / ^ and comparisons, "
            "with backticks, not quotes, round an awkward name."
        )

    def numbers(self, node: Expression) -> np.ndarray:
        values = self.values(node)
        if isinstance(values, Groups):
            if values.is_logical:
                return np.where(values.codes < 0, np.nan, values.codes)
            raise LabkitError(
                f"{node.label} holds groups ({listing(values.levels, most=4)}), and numbers are needed here. "
                + (
                    self.advice_on_labels(node)
                    or "Use a numeric column, or recode this one as numbers first."
                )
            )
        if values.ndim > 1:
            raise LabkitError(f"{node.text} makes several columns, so it must be a predictor of its own.")
        return values

    def advice_on_labels(self, node: Expression) -> str:
        """How to get numbers back, if `read` made this column's groups from a file's value labels."""
        if node.kind != "column" or node.value not in self.data.attrs.get("labelled", ()):
            return ""
        return (
            "These are the file's labels for its numbers. If the numbers are ratings, add labels=False to lk.read "
            "and run that cell again. Every labelled column will then hold numbers, so write factor() round any "
            "predictor that marks groups."
        )

    def defined(self, node: Expression, result: np.ndarray, *inputs: np.ndarray, why: str = "") -> np.ndarray:
        """Missing in, missing out. Any other NaN or infinity would lose rows in silence, so it is refused."""
        missing = reduce(np.logical_or, map(np.isnan, inputs))
        if (lost := ~np.isfinite(result) & ~missing).any():
            why = why or "give an infinite or undefined result, as dividing by zero does"
            raise LabkitError(
                f"{node.text} cannot be worked out: {counted(lost.sum(), 'value')} {why} (first in row "
                f"{self.data.index[lost][0]}). Check those rows, or choose another transformation."
            )
        return np.where(missing, np.nan, result)

    def arithmetic(self, node: Expression) -> np.ndarray:
        result = self.numbers(node.parts[0])
        if len(node.parts) == 1:
            return -result if node.value == "-" else result
        for operand in map(
            self.numbers, node.parts[1:]
        ):  # one at a time, so that a long sum needs no more memory
            with np.errstate(all="ignore"):
                result = self.defined(node, _ARITHMETIC[node.value](result, operand), result, operand)
        return result

    def comparison(self, node: Expression) -> np.ndarray:
        column, constant = sorted(node.parts, key=lambda part: part.kind == "string")
        if constant.kind != "string":
            left, right = map(self.numbers, node.parts)
            return self.defined(node, _COMPARISONS[node.value](left, right), left, right)
        if node.value not in ("==", "!="):
            raise LabkitError(f"In {node.text}, text can be compared only with == or !=.")
        values = self.values(column)
        groups = values if isinstance(values, Groups) else as_groups(self.numbers(column))
        levels = self.remember(f"levels of {column.text}", lambda: groups.levels)
        for level in (constant.value, *groups.rows(groups.codes >= 0).levels):
            if level_name(level) not in levels:
                raise LabkitError(f"{column.label} has no level {level!r}. Its levels are {listing(levels)}.")
        answers = [(level == level_name(constant.value)) == (node.value == "==") for level in groups.levels]
        return np.array([*answers, np.nan])[groups.codes]

    def logic(self, node: Expression) -> np.ndarray:
        operands = [self.numbers(part) for part in node.parts]
        for part, operand in zip(node.parts, operands, strict=True):
            if not np.isin(operand[~np.isnan(operand)], (0, 1)).all():
                raise LabkitError(
                    f"In {node.text}, {node.value} needs something true or false, and {part.text} is not. "
                    "Write each comparison in full, as in I(x == 1 | x == 2)."
                )
        # With unknown as one half, and is the minimum and or the maximum, so FALSE & NA is FALSE as in R.
        sides = [np.where(np.isnan(side), 0.5, side != 0) for side in operands]
        truth = (
            1 - sides[0] if node.value == "!" else (np.min if node.value == "&" else np.max)(sides, axis=0)
        )
        return np.where(truth == 0.5, np.nan, truth)

    def call(self, node: Expression) -> Values:
        argument, options = node.parts[0], functions.options_of(node)
        if node.value == "I":
            return self.values(argument)
        if node.value == "factor":
            if argument.kind == "column":
                return self.column(argument.value, declared=True)
            values = self.values(argument)
            return values if isinstance(values, Groups) else as_groups(self.numbers(argument))
        x = self.numbers(argument)
        present = x[~np.isnan(x)]
        if node.value in ("scale", "center", "poly") and not self.is_new and len(np.unique(present)) < 2:
            raise LabkitError(
                f"{argument.label} does not vary, so {node.text} cannot be worked out. Leave it out."
            )
        if node.value in ("scale", "center"):
            options = options or {"center": 1, "scale": 0}
            mean, sd = self.remember(node.text, lambda: functions.learn_scale(present, **options))
            return (x - mean) / sd
        if node.value == "poly":
            return self.polynomial(node, x, **options)
        with np.errstate(all="ignore"):
            result = getattr(np, node.value)(x) / np.log(options.get("base", np.e))
        why = "below zero" if node.value == "sqrt" else ""
        if node.value.startswith("log"):
            why = f"of {argument.label} {'is' if (x <= 0).sum() == 1 else 'are'} not positive"
        return self.defined(node, result, x, why=why)

    def polynomial(self, node: Expression, x: np.ndarray, degree: float, raw: float) -> np.ndarray:
        present = x[~np.isnan(x)]
        most = MOST_DEGREE if self.is_new else min(MOST_DEGREE, len(np.unique(present)) - 1)
        if degree not in range(1, most + 1):
            raise LabkitError(
                f"The degree in {node.text} must be a whole number from 1 to {most} for these data."
            )
        if raw:
            with np.errstate(all="ignore"):
                return np.column_stack(
                    [self.defined(node, x ** (power + 1), x) for power in range(int(degree))]
                )
        steps = self.remember(node.text, lambda: functions.learn_polynomials(present, int(degree)))
        return functions.polynomials(x, steps)[:, 1:]
