"""Expands a formula into its terms, as R does: a * b becomes a + b + a:b."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import reduce

from labkit.formula.functions import require_known_functions
from labkit.formula.syntax import Expression, parse, quoted
from labkit.page.errors import LabkitError, did_you_mean

MOST_TERMS = 2000
MOST_PRODUCTS = 500_000  # of pairs of terms, while expanding one formula

Term = tuple[str, ...]  # the labels of the variables that it multiplies
_Terms = list[frozenset[str]]
_FORMULA_OPERATORS = ("+", "-", "*", "/", ":", "^", "%in%")


@dataclass(frozen=True)
class Formula:
    text: str
    outcome: Expression
    variables: dict[str, Expression]
    terms: tuple[Term, ...]
    intercept: bool

    @property
    def columns(self) -> list[str]:
        """The columns of the data that it reads, the outcome's first."""
        return list(dict.fromkeys([*self.outcome.columns, *self.predictor_columns]))

    @property
    def predictor_columns(self) -> list[str]:
        return list(dict.fromkeys(column for each in self.variables.values() for column in each.columns))


def read_formula(text: str, columns: Sequence[str]) -> Formula:
    """Parse and expand a formula. `columns` is what a dot stands for."""
    outcome, right = parse(text)
    for side in (outcome, right):
        require_known_functions(side)
    _require_outcome(outcome)
    expansion = _Expansion(columns, outcome.columns)
    terms = sorted(expansion.terms(right), key=len)
    order = {label: position for position, label in enumerate(expansion.variables)}
    used = frozenset().union(*terms)
    formula = Formula(
        f"{outcome.text} ~ {right.text}",
        outcome,
        {label: variable for label, variable in expansion.variables.items() if label in used},
        tuple(tuple(sorted(term, key=order.__getitem__)) for term in terms),
        expansion.intercept,
    )
    for variable in formula.variables.values():
        # post - pre ~ pre is a real model; y ~ y and log(y) ~ y are not.
        if set(outcome.columns) <= set(variable.columns):
            raise LabkitError(
                f"The outcome, {outcome.label}, is also among the predictors, in {variable.label}. "
                "Remove it from the right of the ~."
            )
    if not formula.terms and not formula.intercept:
        raise LabkitError(f"{text!r} has nothing to estimate. For the mean alone, write {outcome.text} ~ 1.")
    return formula


def with_backticks(text: str, columns: Sequence[str]) -> str:
    """The formula with backticks round any awkward column name that was typed without them."""
    awkward = sorted((column for column in columns if quoted(column) != column), key=len, reverse=True)
    awkward = [re.escape(column) for column in awkward if re.search(r"[^\W\d]", column)]
    if not awkward:
        return text
    pattern = rf"`[^`]*`|(?<!\w)(['\"‘“]?)({'|'.join(awkward)})(?:[’”]|\1)(?!\w)"
    return re.sub(pattern, lambda match: f"`{match[2]}`" if match[2] else match[0], text)


def _require_outcome(outcome: Expression) -> None:
    if outcome.kind == "operator" and outcome.value == ":":
        raise LabkitError("A model has one outcome, on the left of the ~. Interactions go on the right.")
    if outcome.kind == "string":
        raise LabkitError(f"Write the outcome without quotes: {quoted(outcome.value)}.")
    if not outcome.columns or any(node.kind == "dot" for node in outcome.walk()):
        raise LabkitError(f"The left of the ~ must name the outcome's column, but it is {outcome.text!r}.")


def _unique(terms: Iterable[frozenset[str]]) -> _Terms:
    found: dict[frozenset[str], None] = {}
    for term in terms:
        found[term] = None
        if len(found) > MOST_TERMS:
            raise LabkitError(
                f"The formula expands to over {MOST_TERMS:,} terms. Ask for fewer predictors or interactions."
            )
    return list(found)


class _Expansion:
    def __init__(self, columns: Sequence[str], outcome_columns: list[str]) -> None:
        self.columns = columns
        self.other_columns = [column for column in columns if column not in outcome_columns]
        self.products = 0
        self.variables: dict[str, Expression] = {}
        self.intercept = True

    def terms(self, node: Expression, adding: bool = True) -> _Terms:
        match node.kind, node.value:
            case "bracket", _:
                return self.terms(node.parts[0], adding)
            case "dot", _ if not self.other_columns:
                raise LabkitError("The . stands for every other column, and the data have no others.")
            case "dot", _:
                return _unique(self.variable(Expression("column", column)) for column in self.other_columns)
            case "number", "0" | "1":
                self.intercept = (node.value == "1") == adding
                return []
            case "number" | "truth", _:
                raise LabkitError(
                    f"{node.text} cannot be a term. Put arithmetic inside I(), as in I(x + {node.text}), "
                    f"and a column's name in backticks, as in `{node.text}`."
                )
            case "string", _:
                raise LabkitError(f"Write the column without quotes: {quoted(node.value)}.")
            case "operator", "+":
                return _unique(term for part in node.parts for term in self.terms(part, adding))
            case "operator", "-":
                return self.without(node, adding)
            case "operator", "^":
                return self.power(node, adding)
            case "operator", "*" | ":" | "/" | "%in%":
                return self.product(node, adding)
            case "operator", "|":
                raise LabkitError(
                    f"({node.text}) is a random effect, and mixed models are beyond this course. "
                    "Many such designs can be answered with one row a person. If each person was measured "
                    "before and after, give each time its own column and fit the change, as in "
                    "'post - pre ~ group': that tests whether the groups changed by different amounts. Average "
                    "a person's rows only if they repeat one measurement under the same conditions."
                )
            case "operator", "&":
                raise LabkitError(
                    f"Join predictors with +, not &: {node.parts[0].text} + {node.parts[1].text}. For the rows "
                    f"where both are true, write I({node.text})."
                )
            case "operator", _ if any(
                part.value in _FORMULA_OPERATORS for part in node.parts if part.parts[1:]
            ):
                raise LabkitError(
                    f"{node.text!r} is ambiguous. Put the comparison inside I(), as in I(x > 0)."
                )
        if not node.columns:
            raise LabkitError(f"{node.text} uses no column of the data, so it cannot be a predictor.")
        return [self.variable(node)]

    def interact(self, left: _Terms, right: _Terms) -> _Terms:
        self.products += len(left) * len(right)
        if self.products > MOST_PRODUCTS:
            raise LabkitError(
                "The formula crosses too many terms with each other. Ask for fewer interactions."
            )
        return _unique(a | b for a in left for b in right)

    def variable(self, node: Expression) -> frozenset[str]:
        if self.variables.setdefault(node.label, node) != node:
            raise LabkitError(f"{node.label} is both a column and a calculation here. Rename the column.")
        return frozenset([node.label])

    def without(self, node: Expression, adding: bool) -> _Terms:
        kept = self.terms(node.parts[0], adding) if len(node.parts) == 2 else []
        seen = set(self.variables)
        removed = self.terms(node.parts[-1], not adding)
        for label in [label for label in self.variables if label not in seen]:
            absent = self.variables[label]
            for column in absent.columns:
                if column not in self.columns:
                    advice = did_you_mean(column, self.columns) or " Check its spelling."
                    raise LabkitError(f"The table has no column called {column!r} to remove.{advice}")
            if absent.kind == "column" and label not in self.other_columns:
                continue  # y ~ . - y is needless, but clear
            first = self.variables[min(kept[-1])].text if kept else ""
            raise LabkitError(
                f"In a formula, - removes a term, and {absent.text} is not there to remove. For arithmetic "
                f"write I({f'{first} - ' if first else '-'}{absent.text}); to add it as a predictor write "
                f"+ {absent.text}."
            )
        return [term for term in kept if term not in removed]

    def power(self, node: Expression, adding: bool) -> _Terms:
        base, exponent = node.parts
        terms = self.terms(base, adding)
        if len(terms) < 2 or not exponent.text.isdigit() or int(exponent.text) < 1:
            raise LabkitError(
                f"In a formula, ^ crosses terms and does no arithmetic. For the power, write I({node.text})."
            )
        crossed = terms
        for _ in range(1, min(int(exponent.text), len(terms), len(frozenset().union(*terms)))):
            crossed = self.interact(terms, crossed)
        return crossed

    def product(self, node: Expression, adding: bool) -> _Terms:
        if any(part.text.lstrip("-").replace(".", "", 1).isdigit() for part in node.parts):
            raise LabkitError(
                f"In a formula, {node.value} combines terms and does no arithmetic. Write I({node.text})."
            )
        left, right = (self.terms(part, adding) for part in node.parts)
        if not left or not right:
            raise LabkitError(f"One side of the {node.value} in {node.text!r} has no terms. Remove it.")
        if left == right and len(left) == 1 and len(left[0]) == 1:
            raise LabkitError(f"{node.text} is not a square in a formula. Write I({node.parts[0].text}^2).")
        match node.value:
            case "*":
                return _unique([*left, *right, *self.interact(left, right)])
            case "/":
                return _unique([*left, *self.interact([reduce(frozenset.union, left)], right)])
            case "%in%":
                return self.interact(left, [reduce(frozenset.union, right)])
        return self.interact(left, right)
