"""A drill's answers: how much rounding to forgive, and whether a draw can be marked without doubt."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import combinations, count, product
from string import ascii_lowercase
from typing import Any

import numpy as np
from numpy.random import Generator

from labkit.practice.answers import Answer, Choice, Mistake, Number

Step = Callable[..., float]


def calculated(
    solve: Callable[[Step], Any], *mistakes: Mistake, places: int = 2, also: Sequence[Any] = ()
) -> Number:
    """An answer that takes several steps. `solve` passes each value that a student might round through `step`.

    The slack is the most that the result can move if each of those keeps three significant figures and two decimals,
    or `step(value, places)` decimals. Two decimals in any run of steps pass too, if the result moves by 3% or less.
    """

    def with_one_nudged(which: int) -> tuple[Any, int]:
        calls = count()

        def step(value: float, places: int | None = None) -> float:
            places = places or 2 + (abs(value) < 1) + (abs(value) < 0.1)
            return value + (next(calls) == which) * 0.5 * 10.0**-places

        return solve(step), next(calls)

    def with_rounded(which: range) -> Any:
        calls = count()
        return solve(lambda value, places=None: round(value, 2) if next(calls) in which else value)

    right, steps = with_one_nudged(-1)
    # The extra 5% is for curvature: rounding down need not move the result as far as rounding up.
    slack: Any = 1.05 * sum(np.abs(np.subtract(with_one_nudged(each)[0], right)) for each in range(steps))
    rough = (with_rounded(range(start, stop)) for start, stop in combinations(range(steps + 1), 2))
    also = [*also, *(each for each in rough if np.allclose(each, right, rtol=0.03, atol=0))]
    return Number(right, *mistakes, places=places, slack=slack, also=also)


def lettered(rng: Generator, right: str, *wrong: Mistake) -> tuple[list[str], Choice]:
    """Shuffle some options, and give each a letter. A mistake's value is the wording of its option."""
    wordings = [right, *(mistake.value for mistake in wrong)]
    letters = [ascii_lowercase[place] for place in rng.permutation(len(wordings))]
    options = sorted(f"({letter}) {wording}" for letter, wording in zip(letters, wordings, strict=True))
    mistakes = (replace(mistake, value=letter) for mistake, letter in zip(wrong, letters[1:], strict=True))
    return options, Choice(letters[0], *mistakes)


def is_clear(answer: Answer) -> bool:
    """Whether the answer is worth asking for, and no rounding could confuse it with a mistake, or two mistakes."""
    if not isinstance(answer, Number):
        return True
    unit, right = 10.0**-answer.places, np.abs(np.ravel(answer.right))
    is_tiny = right < 5 * unit
    is_tie = np.isclose(right.round(4) / unit % 1, 0.5)  # as the working shows it, it could round either way
    is_loose = answer.slack > np.maximum(3 * unit, 0.01 * right)
    wrong = [mistake.value for mistake in answer.mistakes]
    pairs = [*product([answer.right, *answer.also], wrong), *combinations(wrong, 2)]
    return not (is_tiny | is_tie | is_loose).any() and all(_are_apart(answer, *pair) for pair in pairs)


def _are_apart(answer: Number, one: Any, other: Any) -> bool:
    if not np.round([one, other], answer.places).any():  # `Number` tells tiny mistakes apart by their digits
        return not np.allclose(one, other, rtol=0.5, atol=0)
    return bool((np.abs(np.subtract(one, other)) > 2 * answer.tolerance + 10.0**-answer.places).any())
