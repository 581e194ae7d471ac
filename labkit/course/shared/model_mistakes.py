"""Slips that leave a model's predictions alone, but change the table that later questions read."""

from collections.abc import Callable
from itertools import product

from labkit.models.model import Model
from labkit.practice.answers import Mistake


def centring_slips(fit: Callable[[str], Model], terms: str, *predictors: str) -> list[Mistake]:
    """Any of the predictors centred, or all standardised. `terms` has a `{}` for each."""
    ending = "changes the coefficients, and the next exercises read them. Leave the predictors as they are."
    _, *centred = product(*((each, f"center({each})") for each in predictors))
    return [
        *(
            Mistake("centred", fit(terms.format(*each)), f"The predictions are right, but centring {ending}")
            for each in centred
        ),
        Mistake(
            "standardised",
            fit(terms.format(*(f"scale({each})" for each in predictors))),
            f"The predictions are right, but standardising {ending}",
        ),
    ]


def lower_order_slips(fit: Callable[[str], Model], one: str, other: str) -> list[Mistake]:
    """The product of two factors, without one or both of them."""
    message = (
        "The cell means are right, but a lower-order term is missing, so the product is no longer the "
        "interaction alone. `:` gives only the product. Join the factors with `*`, which keeps them both too."
    )
    return [
        Mistake("dropped_lower_order", fit(f"{kept} + {one}:{other}"), message)
        for kept in ("0", "1", one, other)
    ]
