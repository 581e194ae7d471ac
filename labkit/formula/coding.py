"""How a categorical predictor's levels become columns of numbers."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from labkit.formula.columns import level_name
from labkit.formula.terms import Formula, Term
from labkit.page.errors import LabkitError, did_you_mean, listing

OTHER_NAMES = {"dummy": "treatment", "effects": "sum", "effect": "sum"}


@dataclass(frozen=True)
class Factor:
    """A categorical predictor. `reference` is the level that gets no column of its own."""

    levels: tuple[str, ...]
    coding: str
    reference: str

    @property
    def coded_levels(self) -> list[str]:
        return [level for level in self.levels if level != self.reference]

    @property
    def matrix(self) -> np.ndarray:
        """A row a level and a column a coefficient."""
        reference = self.levels.index(self.reference)
        matrix = np.delete(np.eye(len(self.levels)), reference, axis=1)
        if self.coding == "sum":
            matrix[reference] = -1
        return matrix


def code_factors(
    formula: Formula, levels: Mapping[str, tuple[str, ...]], coding: Any, reference: Any
) -> dict[str, Factor]:
    """Apply the student's `coding=` and `reference=` to the categorical predictors."""
    codings = _by_predictor("coding", coding, formula, levels, example="sum")
    references = _by_predictor("reference", reference, formula, levels, example="control")
    factors = {}
    for label, its_levels in levels.items():
        scheme = codings.get(label, "treatment")
        scheme = OTHER_NAMES.get(str(scheme), scheme)
        if scheme not in ("treatment", "sum"):
            raise LabkitError(f"The coding of {label} must be 'treatment' or 'sum', not {scheme!r}.")
        omitted = level_name(references.get(label, its_levels[-1 if scheme == "sum" else 0]))
        require_level(label, omitted, its_levels)
        factors[label] = Factor(its_levels, scheme, omitted)
    return factors


def require_level(label: str, level: str, levels: tuple[str, ...]) -> None:
    if level not in levels:
        raise LabkitError(
            f"{label} has no level {level!r} in this model's rows.{did_you_mean(level, levels)} "
            f"Its levels are {listing(levels)}."
        )


def _by_predictor(
    argument: str, choices: Any, formula: Formula, levels: Mapping[str, tuple[str, ...]], example: str
) -> dict[str, Any]:
    if choices is None:
        return {}
    if not isinstance(choices, Mapping):
        value = choices if isinstance(choices, str) else example
        raise LabkitError(
            f"{argument}= must name the predictor: {argument}={{{next(iter(levels), 'group')!r}: {value!r}}}."
        )
    chosen = {}
    for key, value in choices.items():
        # factor(dose) can be called dose.
        labels = [label for label in levels if key == label or formula.variables[label].columns == [key]]
        if not labels:
            advice = (
                f" To treat its numbers as groups, write factor({key})." if key in formula.variables else ""
            )
            raise LabkitError(
                f"{argument}= names {key!r}, which is not a categorical predictor in {formula.text!r}."
                f"{advice or did_you_mean(key, levels)}"
            )
        chosen[key if key in labels else labels[0]] = value
    return chosen


def needs_every_level(formula: Formula, factors: Mapping[str, Factor]) -> set[tuple[Term, str]]:
    """Where a factor gets a column for every level, because no earlier term stands in for its reference.

    This is R's rule: y ~ x + x:group has a slope and differences from it, and y ~ x:group a slope a group.
    """
    pairs = [
        (position, term, label)
        for position, term in enumerate(formula.terms)
        for label in term
        if label in factors
    ]
    every_level = {
        (term, label)
        for position, term, label in pairs
        if len(term) > 1
        and not any(set(term) - {label} <= set(earlier) for earlier in formula.terms[:position])
    }
    if pairs and not formula.intercept:
        every_level.add(pairs[0][1:])
    return every_level
