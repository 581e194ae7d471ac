"""The functions that a formula may call, and what to say about those that it may not."""

import numpy as np

from labkit.formula.syntax import Expression, quoted
from labkit.page.errors import LabkitError, closest, listing

MOST_DEGREE = 25

# Each function's arguments after the first, with their defaults.
OPTIONS: dict[str, dict[str, float]] = {
    "I": {}, "factor": {}, "log": {"base": np.e}, "log2": {}, "log10": {}, "sqrt": {}, "exp": {}, "abs": {},
    "scale": {"center": 1, "scale": 1}, "center": {}, "poly": {"degree": 1, "raw": 0},
}  # fmt: skip

_OUR_SPELLING = {
    "C": "factor", "as.factor": "factor", "ordered": "factor", "as.character": "factor",
    "ln": "log", "standardize": "scale", "standardise": "scale", "zscore": "scale", "centre": "center",
    "absolute": "abs", "c": "factor",
}  # fmt: skip
_BEYOND = ("s", "te", "ns", "bs", "cr", "cc", "offset", "Error", "cbind", "Surv", "strata")
_LEVELS = 'To choose the reference level, pass reference={"group": "control"} to lk.lm.'


def require_known_functions(side: Expression) -> None:
    for call in side.walk():
        if call.kind != "call":
            continue
        if call.value not in OPTIONS:
            raise LabkitError(f"A formula cannot use {call.value}(). {_advice(call)}")
        options_of(call)


def _advice(call: Expression) -> str:
    function = call.value.removeprefix("np.").removeprefix("numpy.").removeprefix("math.")
    first = call.parts[0].text if call.parts else "x"
    if function == "Q" and call.parts:
        return f"Put the name in backticks: {quoted(call.parts[0].value)}."
    if function == "c" and (len(call.parts) != 1 or not call.columns):
        return "To pick out several values, write I(x == 1 | x == 2)."
    if function == "ifelse":
        return f"For two groups, write I({first})."
    if function == "interaction":
        return f"Write {':'.join(part.text for part in call.parts) or 'a:b'}."
    if function in ("as.numeric", "as.integer", "float", "int"):
        return f"Convert the column first, with pd.to_numeric, then write {first}."
    if function in ("relevel", "Treatment"):
        return _LEVELS
    if function in _BEYOND:
        return "That kind of model is beyond this course."
    if function in ("square", "power", "pow"):
        return f"Write a power as I({first}^2)."
    if function == "log1p":
        return f"Write log({first} + 1)."
    if function in ("mean", "sd", "std"):
        return "To centre a predictor write center(x), and to standardise it scale(x)."
    if ours := _OUR_SPELLING.get(function) or closest(function, OPTIONS):
        return f"Write {ours}({first})." + (f" {_LEVELS}" if ours == "factor" and call.parts[1:] else "")
    return f"It knows {listing(OPTIONS)}. Work out anything else as a new column first."


def options_of(call: Expression) -> dict[str, float]:
    """A call's arguments after the first, by name."""
    options = dict(OPTIONS[call.value])
    if not call.parts or call.parts[0].kind == "keyword":
        raise LabkitError(f"{call.text} needs a column first, as in {call.value}(age). To compare, write ==.")
    unnamed = list(options)[:1] if call.value != "scale" else list(options)
    for part in call.parts[1:]:
        key, value = (part.value, part.parts[0]) if part.kind == "keyword" else ((unnamed or [""])[0], part)
        unnamed = [option for option in unnamed if option != key]
        kinds = ("number",) if key in ("base", "degree") else ("truth",)
        if key not in options or value.kind not in kinds:
            usage = {
                "log": "Write log(x) or log(x, base = 2).",
                "scale": "Write scale(x), or center(x) to centre only.",
                "poly": "Write poly(x, 2) or poly(x, 2, raw = TRUE).",
                "factor": f"Write factor({call.parts[0].text}). {_LEVELS}",
            }.get(call.value, f"Write {call.value}({call.parts[0].text}).")
            raise LabkitError(f"labkit cannot use {part.text!r} in {call.text}. {usage}")
        options[key] = float(value.value)
    if options.get("base") in (0, 1):
        raise LabkitError(f"A logarithm cannot have that base. Write log({call.parts[0].text}, base = 2).")
    return options


def width_of(variable: Expression) -> int:
    """How many columns of numbers a variable makes."""
    degrees = (
        options_of(node)["degree"] for node in variable.walk() if (node.kind, node.value) == ("call", "poly")
    )
    return int(min(max([1, *degrees]), MOST_DEGREE))


def learn_scale(x: np.ndarray, center: float, scale: float) -> tuple[float, float]:
    """What to subtract and what to divide by. The standard deviation divides by n - 1."""
    mean = x.mean() if center else 0.0
    return mean, np.sqrt(((x - mean) ** 2).sum() / max(len(x) - 1, 1)) if scale else 1.0


def learn_polynomials(x: np.ndarray, degree: int) -> list[tuple[float, float]]:
    """The shifts and lengths that make each power of x uncorrelated with the lower ones, as R's poly does."""
    steps = [(0.0, np.sqrt(len(x)))]
    for _ in range(degree):
        lower = polynomials(x, steps)
        shift = x @ lower[:, -1] ** 2
        steps.append((shift, float(np.linalg.norm(polynomials(x, [*steps, (shift, 1.0)])[:, -1]))))
    return steps


def polynomials(x: np.ndarray, steps: list[tuple[float, float]]) -> np.ndarray:
    """Orthogonal polynomials of degree 0 and up, by their three-term recurrence."""
    columns = [np.zeros_like(x), np.full_like(x, 1 / steps[0][1])]
    for (_, previous_length), (shift, length) in zip(steps, steps[1:], strict=False):
        columns.append(((x - shift) * columns[-1] - previous_length * columns[-2]) / length)
    return np.column_stack(columns[1:])


def is_centred(variable: Expression) -> bool:
    is_call = variable.kind == "call" and variable.value in ("center", "scale")
    return is_call and bool(options_of(variable).get("center", 1))
