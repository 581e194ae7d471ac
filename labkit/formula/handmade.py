"""Finds a predictor that was worked out from others before the fit, such as a product, a square or a logarithm.

A formula's own products move with their parts. A column made by hand does not, so whatever changes one predictor
and holds the rest still would describe cases that cannot exist.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np

from labkit.formula.columns import Groups, Values
from labkit.formula.terms import Formula

MOST_COLUMNS = 100  # the search takes the cube of this
MOST_LEVELS = 12
MOST_ROWS = 1000
FEWEST_ROWS = 8  # fewer could match by chance
UNEXPLAINED = 4e-4  # the share that may be left over, since a saved column is often rounded
NOTHING = 1e-12  # of the squared length of a unit column


@dataclass(frozen=True)
class Handmade:
    """The variable `label` was made from `sources`. In a formula, `term` would do the same."""

    label: str
    sources: tuple[str, ...]
    term: str
    columns: frozenset[str]  # of the data, behind the variable and its sources


def find_handmade(formula: Formula, values: Mapping[str, Values], n: int) -> list[Handmade]:
    rows = np.random.default_rng(0).choice(n, min(n, MOST_ROWS), replace=False)
    pairs = [
        (label, column) for label, its in values.items() for column in _columns(its, rows) if np.ptp(column)
    ]
    if n < FEWEST_ROWS or not 2 <= len(pairs) <= MOST_COLUMNS:
        return []
    if all(isinstance(its, Groups) for its in values.values()):
        return []
    labels, raw = [label for label, _ in pairs], np.column_stack([column for _, column in pairs])
    variables, found = formula.variables, dict[frozenset[str], Handmade]()
    # With codes of -1 and 1, each of three columns is the product of the other two. The last is then the one made.
    for made, places, template in sorted([*_logarithms(raw), *_products(raw)], key=lambda each: each[0]):
        label, sources = labels[made], tuple(dict.fromkeys(labels[place] for place in places))
        own, theirs = set(variables[label].columns), {c for each in sources for c in variables[each].columns}
        is_number = not isinstance(values[label], Groups)
        is_plain = all(node.kind != "operator" and node.value != "log" for node in variables[label].walk())
        if len(sources) == len(places) and not own & theirs and is_number and is_plain:
            term = template.format(*(variables[each].text for each in sources))
            found[frozenset([label, *sources])] = Handmade(label, sources, term, frozenset(own | theirs))
    return list({each.label: each for each in found.values()}.values())


def _columns(values: Values, rows: np.ndarray) -> list[np.ndarray]:
    if isinstance(values, Groups):
        levels = len(values.levels)
        return [1.0 * (values.codes[rows] == code) for code in range(levels)] if levels <= MOST_LEVELS else []
    return [values[rows]] if values.ndim == 1 else []


def _unit(columns: np.ndarray) -> np.ndarray:
    """Each column at a length of 1, or all zero if it is only rounding error."""
    squares = (columns**2).sum(axis=0)
    return columns / np.sqrt(np.where(squares > NOTHING, squares, np.inf))


def _standard(columns: np.ndarray) -> np.ndarray:
    return _unit((columns - columns.mean(axis=0)) / np.ptp(columns, axis=0))


def _products(raw: np.ndarray) -> Iterator[tuple[int, tuple[int, ...], str]]:
    """Where a column is a product of two, or a square, however any of them was centred or rescaled.

    Its partial correlation with the product, given the two, is then 1.
    """
    z = _standard(raw)
    for first, x in enumerate(z.T):
        rest = _unit(z - np.outer(x, x @ z))
        seconds = rest[:, first:]
        products = np.sqrt(len(x)) * x[:, None] * z[:, first:]
        products -= products.mean(axis=0) + np.outer(x, x @ products)
        products = _unit(products - seconds * (seconds * products).sum(axis=0))
        left = 1 - (seconds.T @ rest) ** 2
        is_match = (left > 1e-9) & ((products.T @ rest) ** 2 > (1 - UNEXPLAINED) * left)
        for step, made in np.argwhere(is_match):
            if _is_more_than_a_code(raw[:, made], raw[:, first], raw[:, first + step]):
                yield (made, (first, first + step), "{}:{}") if step else (made, (first,), "I({}^2)")


def _is_more_than_a_code(made: np.ndarray, x: np.ndarray, z: np.ndarray) -> bool:
    """Any code for three or four groups fits a rescaled product of other codes, so there it must be unscaled."""
    cells, first = np.unique(np.column_stack([x, z]), axis=0, return_index=True)
    if len(cells) > (3 if np.array_equal(x, z) else 4):
        return True
    parts = np.column_stack([cells.prod(axis=1), cells, np.ones(len(cells))])
    return bool(np.isclose(abs(np.linalg.lstsq(parts, made[first], rcond=None)[0][0]), 1))


def _logarithms(raw: np.ndarray) -> Iterator[tuple[int, tuple[int, ...], str]]:
    z = _standard(raw)
    for source, x in enumerate(z.T):
        if raw[:, source].min() > 0 and len(np.unique(x)) > 4 and np.ptp(logs := np.log(raw[:, [source]])):
            both = np.column_stack([_standard(logs), z])
            bends = _unit(both - np.outer(x, x @ both))
            for made in np.flatnonzero((bends[:, 0] @ bends[:, 1:]) ** 2 > 1 - UNEXPLAINED):
                yield int(made), (source,), "log({})"
