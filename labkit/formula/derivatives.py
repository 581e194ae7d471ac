"""How fast each of a formula's variables changes with one predictor: the rules of calculus, so slopes are exact."""

import numpy as np

from labkit.formula.functions import options_of, polynomials
from labkit.formula.syntax import Expression
from labkit.formula.terms import Formula, Term
from labkit.formula.variables import Variables
from labkit.page.errors import LabkitError

CURVED = 2  # any degree above a straight line's
_ARITHMETIC = ("+", "-", "*", "/", "^")


def derivative(node: Expression, x: Expression, rows: Variables) -> np.ndarray:
    """The change in `node` for each unit of `x`, in each of these rows."""
    if node.text == x.text:
        return np.ones(len(rows.data))
    if not set(node.columns) & set(x.columns):
        return np.zeros(len(rows.data))
    if node.kind == "column":
        raise LabkitError(
            f"{node.value} is in the model in other ways than as {x.text}. Ask for the slope of {node.value!r}."
        )
    if node.kind == "bracket" or node.value in ("I", "center"):
        return derivative(node.parts[0], x, rows)
    if node.kind == "call" and node.value != "factor":
        inner = derivative(node.parts[0], x, rows)
        return (_of_function(node, rows.numbers(node.parts[0]), rows).T * inner).T  # the chain rule
    if node.value in _ARITHMETIC:
        return _of_arithmetic(node, x, rows)
    return np.zeros(len(rows.data))  # a comparison is flat on either side of its jump


def _of_function(call: Expression, u: np.ndarray, rows: Variables) -> np.ndarray:
    options = options_of(call)
    match call.value:
        case "scale":
            return np.full(len(u), 1 / rows.learnt[call.text][1])
        case "sqrt":
            return 0.5 / np.sqrt(u)
        case "exp":
            return np.exp(u)
        case "abs":
            return u / np.abs(u)
        case "poly" if options["raw"]:
            return np.column_stack([(k + 1) * u**k for k in range(int(options["degree"]))])
        case "poly":  # a polynomial at u + ih has h times its derivative as its imaginary part
            return polynomials(u + 1e-100j, rows.learnt[call.text])[:, 1:].imag / 1e-100
    return 1 / (u * np.log({"log2": 2, "log10": 10}.get(call.value) or options["base"]))


def _of_arithmetic(node: Expression, x: Expression, rows: Variables) -> np.ndarray:
    u, du = rows.numbers(node.parts[0]), derivative(node.parts[0], x, rows)
    if len(node.parts) == 1:
        return -du if node.value == "-" else du
    for part in node.parts[1:]:
        v, dv = rows.numbers(part), derivative(part, x, rows)
        match node.value:
            case "+":
                u, du = u + v, du + dv
            case "-":
                u, du = u - v, du - dv
            case "*":
                u, du = u * v, du * v + u * dv
            case "/":
                u, du = u / v, (du * v - u * dv) / v**2
            case "^":
                u, du = u**v, v * u ** (v - 1) * du + (u**v * np.log(u) * dv if dv.any() else 0)
    return du


def degree(node: Expression, x: Expression) -> int:
    """0 if `node` does not depend on `x`, 1 if it is a straight line in `x`, and otherwise more."""
    if node.text == x.text:
        return 1
    if not set(node.columns) & set(x.columns):
        return 0
    inner = [degree(part, x) for part in node.parts]
    is_line = node.value == "poly" and node.kind == "call" and options_of(node)["degree"] == 1
    if node.kind == "column":
        return CURVED
    if node.kind == "bracket" or is_line or node.value in ("I", "center", "scale", "+", "-"):
        return max(inner)
    if node.value == "*" or (node.value == "/" and not any(inner[1:])):
        return sum(inner)
    return CURVED


def degrees(formula: Formula, x: Expression) -> dict[Term, int]:
    """Each term's degree in `x`."""
    return {term: sum(degree(formula.variables[label], x) for label in term) for term in formula.terms}
