"""Worked arithmetic that a student can repeat on a calculator."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from labkit.page.wording import precise


def estimate(value: float) -> str:
    """A coefficient, or anything in its units, as an explanation prints it."""
    return precise(value, 3, 3)


def without_dust(value: Any, scale: Any) -> Any:
    """Zero in place of rounding error, such as the 1e-17 left of a mean after centring."""
    return np.where(np.abs(value) < 1e-13 * scale, 0.0, value)[()]


def worked(
    calculate: Callable[..., Any], values: Sequence[float], write: Callable[[Any], str] = estimate
) -> list[str]:
    """The values and then their result, with as many digits as it takes for the one to give the other."""
    result = write(calculate(*values))
    for extra in range(15):
        shown = [_operand(value, extra) for value in values]
        with np.errstate(all="ignore"):
            if write(calculate(*np.array(shown, dtype=float))) == result:
                break
    return [*shown, result]


def _operand(value: float, extra: int) -> str:
    if float(value).is_integer() and abs(value) < 1e12:
        return f"{value:z.0f}"
    return precise(value, (3 if abs(value) < 100 else 2) + extra, 3 + extra)


def bracketed(operand: str) -> str:
    """A negative number that follows an operator."""
    return f"({operand})" if operand.startswith("-") else operand


def signed(operand: str) -> str:
    """'+ 2.5' or '− 2.5', for a term of a sum."""
    return f"− {operand[1:]}" if operand.startswith("-") else f"+ {operand}"
