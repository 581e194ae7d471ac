"""Reads a contrast's weights, which go by level name and never by position."""

import math
from collections.abc import Mapping
from fractions import Fraction
from itertools import product
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from labkit.formula.coding import require_level
from labkit.formula.columns import level_name
from labkit.formula.grid import CANCELLED, Grid, labelled
from labkit.page.errors import LabkitError, listing

MOST_CONTRASTS = 200
MOST_PAIRS = 5000


def read_weights(grid: Grid, given: Any) -> pd.DataFrame:
    """A row a contrast and a column a focal cell, from one dictionary or a dictionary of them."""
    cells = grid.combinations(grid.focal)
    first, last = (repr(cell if len(cell) > 1 else cell[0]) for cell in (cells[0], cells[-1]))
    example = f"{{{first}: 1, {last}: -1}}"
    if not isinstance(given, Mapping) or not given:
        raise LabkitError(
            f"Give each weight with its level's name, as in {example}, so that none can land on the wrong "
            "group. Levels that you leave out weigh 0."
        )
    is_named = [isinstance(each, Mapping) or pd.api.types.is_list_like(each) for each in given.values()]
    if not any(is_named):
        row = _row(grid, given, "The weights", example)
        contrasts = {_versus(cells, row): row}
    elif not all(isinstance(each, Mapping) for each in given.values()):
        raise LabkitError(f"Give each contrast its own dictionary of weights, as in {{'first': {example}}}.")
    elif len(given) > MOST_CONTRASTS:
        raise LabkitError(f"That is {len(given):,} contrasts, and the limit is {MOST_CONTRASTS} at once.")
    else:
        contrasts = {
            str(key): _row(grid, each, f"The weights of {key!r}", example) for key, each in given.items()
        }
    return pd.DataFrame(
        list(contrasts.values()), pd.Index(contrasts, name="contrast"), labelled(cells, grid.focal)
    )


def _versus(cells: Any, weights: Any) -> str:
    sides = (listing(map(cell_name, side(cells, weights, sign)), most=4) for sign in (1, -1))
    return " vs ".join(filter(None, sides))


def crossed_weights(grid: Grid, given: Mapping[Any, Any]) -> pd.DataFrame:
    """One contrast of cells from weights for each factor: a cell's weight is the product of its levels'."""
    for label, weights in given.items():
        if not isinstance(weights, Mapping) or not weights:
            raise LabkitError(f"Give {label} a dictionary of weights, with each level's name.")
        for level, weight in weights.items():
            _require_number(level, weight)
    cells = {
        tuple(level for level, _ in cell): math.prod(weight for _, weight in cell)
        for cell in product(*(weights.items() for weights in given.values()))
    }
    names = [_versus(list(map(level_name, weights)), weights.values()) for weights in given.values()]
    label = names[0] if len(names) == 1 else " by ".join(f"({each})" for each in names)
    return read_weights(grid, cells).set_axis(pd.Index([label], name="contrast"))


def pair_weights(grid: Grid, joined_by: str = "-") -> pd.DataFrame:
    """A row for each pair of focal cells: 1 for the first and -1 for the second."""
    cells = grid.combinations(grid.focal)
    if (count := math.comb(len(cells), 2) * len(grid.combinations(grid.by))) > MOST_PAIRS:
        raise LabkitError(
            f"That is {count:,} comparisons, and the limit is {MOST_PAIRS:,}. Choose some levels with at=."
        )
    (first, second), unit = np.triu_indices(len(cells), 1), np.eye(len(cells))
    names = [
        f"{cell_name(cells[i])} {joined_by} {cell_name(cells[j])}" for i, j in zip(first, second, strict=True)
    ]
    return pd.DataFrame(
        unit[first] - unit[second], pd.Index(names, name="contrast"), labelled(cells, grid.focal)
    )


def _require_number(key: Any, weight: Any) -> None:
    if isinstance(weight, bool) or not isinstance(weight, Real) or not abs(float(weight)) < 1e100:
        raise LabkitError(f"The weight of {key!r} must be a number, such as 1 or -1/3, not {weight!r}.")


def cell_name(cell: str | tuple[str, ...]) -> str:
    return cell if isinstance(cell, str) else cell[0] if len(cell) == 1 else f"({', '.join(cell)})"


def side(cells: Any, weights: Any, sign: int) -> list[Any]:
    """The cells whose weights have this sign."""
    return [cell for cell, weight in zip(cells, weights, strict=True) if sign * weight > 0]


def _row(grid: Grid, given: Mapping[Any, Any], subject: str, example: str) -> np.ndarray:
    weights: dict[tuple[str, ...], float] = {}
    for key, weight in given.items():
        cell = tuple(map(level_name, key if isinstance(key, tuple) else (key,)))
        if len(cell) != len(grid.focal):
            raise LabkitError(
                f"Each weight needs one level of {listing(grid.focal, last='and then one of')}, as in "
                f"{example}, but one has {key!r}."
            )
        for label, level in zip(grid.focal, cell, strict=True):
            require_level(label, level, grid.predictors[label].levels)
        _require_number(key, weight)
        if cell in weights:
            raise LabkitError(f"{cell_name(cell)} has two weights. Give it one.")
        weights[cell] = float(weight)
    _require_balance(list(weights.values()), subject, example)
    return np.array([weights.get(cell, 0.0) for cell in grid.combinations(grid.focal)])


def _require_balance(weights: list[float], subject: str, example: str) -> None:
    if not any(weights):
        raise LabkitError(f"{subject} are all 0, so they compare nothing. Try {example}.")
    total = math.fsum(weights)
    if abs(total) <= CANCELLED * max(map(abs, weights)):
        return
    advice = "Make the positive weights add up to 1 and the negative ones to -1."
    meant = [Fraction(weight).limit_denominator(12) for weight in weights]
    rounded = {weight: each for weight, each in zip(weights, meant, strict=True) if weight != float(each)}
    if (
        rounded
        and sum(meant) == 0
        and all(each and abs(weight - each) < 0.01 for weight, each in rounded.items())
    ):
        advice = f"Write {listing(f'{each} in place of {weight}' for weight, each in rounded.items())}."
    raise LabkitError(f"{subject} add up to {total:.3g}, and a contrast's must add up to 0. {advice}")
