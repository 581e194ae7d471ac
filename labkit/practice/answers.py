"""Kinds of answer. Each knows the right value and the value that each usual mistake would give.

Answers are judged by value, never by how they were worked out.
"""

import copy
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from labkit.data.shipped import shipped_columns
from labkit.errors import counted, listing
from labkit.models.model import Model
from labkit.tables import Shown
from labkit.wording import literal, name

CORRECT, NOT_YET, NOT_ATTEMPTED = "correct", "not yet", "not attempted"


@dataclass(frozen=True)
class Mistake:
    """`name` is stored in the student's notebook, so it never changes. `message` must not give the answer."""

    name: str
    value: Any
    message: str


@dataclass(frozen=True)
class Judgement:
    verdict: str
    message: str = ""
    mistake: str | None = None


class WrongKind(Exception):
    """The answer is not the kind of thing that was asked for. The message is for the student."""


class Answer:
    """`also` holds other values that are just as right."""

    def __init__(self, right: Any, *mistakes: Mistake, also: Sequence[Any] = ()) -> None:
        self.right, self.mistakes, self.also = right, mistakes, also

    def read(self, given: Any) -> Any:
        """The student's value in a form that `matches` can use."""
        raise NotImplementedError

    def matches(self, given: Any, value: Any) -> bool:
        raise NotImplementedError

    def is_mistake(self, given: Any, value: Any) -> bool:
        return self.matches(given, value)

    def otherwise(self, given: Any) -> str:
        """What to say about a wrong answer that is none of the usual mistakes."""
        return "That is not the value, and it matches none of the usual slips. Check each step."

    def judge(self, given: Any) -> Judgement:
        try:
            given = None if is_blank(given) else self.read(given)
        except WrongKind as problem:
            return Judgement(NOT_YET, str(problem))
        if given is None:
            return Judgement(NOT_ATTEMPTED)
        if any(self.matches(given, value) for value in (self.right, *self.also)):
            return Judgement(CORRECT)
        for mistake in self.mistakes:
            if self.is_mistake(given, mistake.value):
                return Judgement(NOT_YET, mistake.message, mistake.name)
        return Judgement(NOT_YET, self.otherwise(given))


def is_blank(given: Any) -> bool:
    if isinstance(given, tuple | list):
        return any(part is ... for part in given)
    return given is ... or given is None


class Number(Answer):
    """One number, or several in order, to `places` decimals. `slack` allows for reading from a figure.

    `advice` is for a wrong answer that is none of the usual mistakes.
    """

    def __init__(
        self,
        right: Any,
        *mistakes: Mistake,
        places: int = 2,
        slack: float = 0,
        also: Sequence[Any] = (),
        advice: str = "",
    ) -> None:
        super().__init__(right, *mistakes, also=also)
        self.places, self.slack, self.advice = places, slack, advice

    def read(self, given: Any) -> np.ndarray:
        wanted = "one number" if np.size(self.right) == 1 else f"{np.size(self.right)} numbers"
        if isinstance(given, Shown):
            raise WrongKind(f"That is a whole result. Display it, and pick out {wanted}.")
        if isinstance(given, pd.DataFrame) and given.size != np.size(self.right):
            raise WrongKind(
                f"That is a whole table, and the question asks for {wanted}. `.loc[row, column]` picks out a "
                "cell, and `len(...)` counts the rows."
            )
        if isinstance(given, dict):
            raise WrongKind(f"That is a dictionary. Give just {wanted}, in the order that the question asks.")
        if callable(given):
            raise WrongKind(
                f"That is a function, and the question asks for {wanted}. Call it with brackets: `()`."
            )
        try:
            values = np.asarray(
                given.replace("−", "-") if isinstance(given, str) else given, dtype=float
            ).ravel()
        except (TypeError, ValueError, OverflowError):
            raise WrongKind(
                f"The question asks for {wanted}, with no units or % sign, and this is not that. "
                "Print it to see what it is."
            ) from None
        if values.size != np.size(self.right):
            comma = (
                " Decimals take a point, not a comma."
                if isinstance(given, tuple) and values.size == 2
                else ""
            )
            raise WrongKind(
                f"The question asks for {wanted}, and this is {counted(values.size, 'number')}.{comma}"
            )
        if not np.isfinite(values).all():
            raise WrongKind(
                "That came out as NaN or infinity. Look for a missing value or a division by zero."
            )
        return values

    def matches(self, given: np.ndarray, value: Any) -> bool:
        value = np.ravel(np.asarray(value, dtype=float))
        is_near = np.abs(given - value) <= 0.5000001 * 10.0**-self.places + self.slack
        return bool((is_near | (given.round(self.places) == value.round(self.places))).all())

    def is_mistake(self, given: np.ndarray, value: Any) -> bool:
        # Every tiny value rounds to zero, so a tiny mistake is named only when the digits themselves agree.
        if self.places and not np.round(value, self.places).any():
            return np.allclose(given, value, rtol=0.05, atol=0)
        return self.matches(given, value)

    def otherwise(self, given: np.ndarray) -> str:
        right = np.ravel(np.asarray(self.right, dtype=float))
        is_rounded = any(
            (given == right.round(places)).all() and given.all() for places in range(self.places)
        )
        if is_rounded or (self.places and np.allclose(given, right, rtol=0.002, atol=0)):
            return f"Close. Round only at the last step, and keep at least {counted(self.places, 'decimal place')}."
        if self.matches(-given, right):
            return "The size is right, but not the sign. Look for a lost minus, or a subtraction the wrong way round."
        if self.matches(given / 100, right):
            return "That is 100 times too large. Give a proportion, not a percentage."
        return self.advice or super().otherwise(given)


class Choice(Answer):
    """A letter or a word from a list. Every wrong option is a mistake with its own message."""

    def read(self, given: Any) -> str:
        options = sorted(
            str(value) for value in (self.right, *self.also, *(each.value for each in self.mistakes))
        )
        if not any(self.matches(given, option) for option in options):
            raise WrongKind(
                f"Answer with {listing((name(f'{chr(34)}{each}{chr(34)}') for each in options), last='or')}."
            )
        return given

    def matches(self, given: Any, value: Any) -> bool:
        return isinstance(given, str) and given.strip(" ().").casefold() == str(value).casefold()


class Fit(Answer):
    """A fitted model. Any formula that makes the same predictions passes, unless `same_coefficients` is set."""

    def __init__(self, right: Model, *mistakes: Mistake, same_coefficients: bool = False) -> None:
        super().__init__(right, *mistakes)
        self.same_coefficients = same_coefficients

    def read(self, given: Any) -> Model:
        if isinstance(given, str):
            raise WrongKind(
                "That is text. The question asks for a fitted model, with no quotes round its name."
            )
        if not isinstance(given, Model):
            raise WrongKind('The question asks for a fitted model, such as `lk.lm("y ~ x", data)`.')
        return given

    def matches(self, given: Any, value: Any) -> bool:
        if type(given) is not type(value) or (given.n, given.df_residual) != (value.n, value.df_residual):
            return False
        pairs = [(given.y, value.y), (given.fitted, value.fitted)]
        if self.same_coefficients:
            pairs.append((given.coefficients["estimate"].dropna(), value.coefficients["estimate"].dropna()))
        # Sorted, so that the order of the rows and of the terms does not matter.
        return all(
            np.allclose(np.sort(ours), np.sort(theirs), rtol=1e-6, atol=1e-8) for ours, theirs in pairs
        )

    def otherwise(self, given: Any) -> str:
        if type(given) is not type(self.right):
            return "That is another kind of model. Look at what kind of outcome this is."
        if given.layout.formula.outcome.columns != self.right.layout.formula.outcome.columns:
            return f"Your model predicts {name(given.outcome)}. The outcome goes on the left of the `~`."
        yours, needed = set(given.layout.formula.columns), set(self.right.layout.formula.columns)
        if derived := sorted(yours - needed - shipped_columns()):
            return (
                f"Your model does not give the same results as the one asked for. Check how you made "
                f"{listing(map(name, derived))}, without rounding, and then the formula."
            )
        if extra := sorted(yours - needed):
            return f"Your model uses {listing(map(name, extra))}, which the question does not ask for."
        if needed - yours:
            return f"Your model lacks {counted(len(needed - yours), 'predictor')} that the question asks for."
        if given.n != self.right.n:
            return f"Your model uses {given.n:,} rows, which are not the rows that the question is about."
        return (
            "The columns are right, but not the way that they enter the model, or their values have changed."
        )


class Function(Answer):
    """A function that the student writes. It is run on `trials`, arguments that they have not seen."""

    def __init__(
        self, right: Callable[..., Any], *mistakes: Mistake, trials: Sequence[tuple[Any, ...]], returns: str
    ) -> None:
        super().__init__(right, *mistakes)
        self.trials, self.returns = trials, returns

    def read(self, given: Any) -> list[np.ndarray] | None:
        if not callable(given):
            raise WrongKind("Give the check the function itself: its name, with no brackets after it.")
        try:
            results = [given(*copy.deepcopy(arguments)) for arguments in self.trials]
        except Exception as error:
            problem = literal(f"{type(error).__name__}: {error}")
            raise WrongKind(
                f"On new data, your function stopped with {problem}. Try it on a small example."
            ) from None
        if all(map(is_blank, results)):
            if _is_empty(given):
                return None
            raise WrongKind(
                f"Your function returns nothing. End it with `return`, to give back {self.returns}."
            )
        try:
            arrays = [np.asarray(result, dtype=float).ravel() for result in results]
        except (TypeError, ValueError):
            arrays = []
        if [array.size for array in arrays] != [np.size(self.right(*arguments)) for arguments in self.trials]:
            raise WrongKind(f"Your function should return {self.returns}.")
        return arrays

    def matches(self, given: list[np.ndarray], value: Callable[..., Any]) -> bool:
        expected = (np.ravel(value(*arguments)) for arguments in self.trials)
        return all(
            np.allclose(ours, theirs, rtol=1e-5, atol=1e-9)
            for ours, theirs in zip(given, expected, strict=True)
        )

    def otherwise(self, given: list[np.ndarray]) -> str:
        return (
            "On new data, your function gives other values. Make sure that it works everything out from its "
            "arguments, uses nothing else from the notebook, and does not round."
        )


def _is_empty(function: Any) -> bool:
    """Whether it still has the exercise's blank body, which calls nothing and assigns nothing."""
    code = getattr(function, "__code__", None)
    return (
        code is not None and not (code.co_names or code.co_freevars) and code.co_nlocals == code.co_argcount
    )
