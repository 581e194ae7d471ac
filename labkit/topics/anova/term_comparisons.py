"""Which columns are compared with which, to test each term. It needs the design alone, so suits any model."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from labkit.formula.coding import needs_every_level
from labkit.formula.design import Design
from labkit.formula.terms import Term
from labkit.models.model import Model
from labkit.page.errors import LabkitError
from labkit.page.wording import as_text

TYPE_NAMES = {1: "Type I", 2: "Type II", 3: "Type III"}
MOST_TERMS_BY_COEFFICIENTS = 100_000  # every term needs fits of its own


@dataclass(frozen=True, eq=False)
class TermComparison:
    """A term is tested by adding its columns to those of the terms that it is `given`."""

    design: Design
    term: Term
    given: tuple[Term, ...]

    @property
    def label(self) -> str:
        return ":".join(self.term)

    @property
    def reduced(self) -> tuple[int, ...]:
        return self._columns({(), *self.given})

    @property
    def full(self) -> tuple[int, ...]:
        return self._columns({(), *self.given, self.term})

    def _columns(self, terms: set[Term]) -> tuple[int, ...]:
        return tuple(column for column, term in enumerate(self.design.term_of_column) if term in terms)

    @property
    def moderators(self) -> list[str]:
        """The variables that interact with the term in the reduced model, as they can only in type 3."""
        wider = (term for term in self.given if set(self.term) < set(term))
        return list(dict.fromkeys(label for term in wider for label in term if label not in self.term))

    def formula(self, *added: Term) -> str:
        formula = self.design.formula
        kept = (term for term in formula.terms if term in {*self.given, *added})
        terms = [":".join(formula.variables[each].text for each in term) for term in kept]
        return f"{formula.outcome.text} ~ {' + '.join(terms if formula.intercept else ['0', *terms]) or '1'}"


def term_comparisons(model: Model, kind: Any) -> tuple[np.ndarray, list[TermComparison]]:
    """The design matrix to take columns from, and a comparison for each term."""
    _require_testable(model, kind)
    design, terms = model.design_info, model.design_info.formula.terms

    def given(term: Term) -> tuple[Term, ...]:
        if kind == 1:
            return terms[: terms.index(term)]
        if kind == 2:
            return tuple(other for other in terms if not set(term) <= set(other))
        return tuple(other for other in terms if other != term)

    # Under treatment coding, type 3 would test each term at the other factors' reference levels.
    matrix = design.sum_coded_matrix() if kind == 3 else design.matrix
    comparisons = [TermComparison(design, term, given(term)) for term in terms]
    if (repeats := model.repeats) and repeats.own_terms:
        for each in comparisons:
            repeats.require_within_step(matrix[:, each.reduced], matrix[:, each.full], [each.term])
    return matrix, comparisons


def _require_testable(model: Model, kind: Any) -> None:
    design, formula = model.design_info, model.design_info.formula
    if isinstance(kind, bool) or not isinstance(kind, int | np.integer) or kind not in (1, 2, 3):
        raise LabkitError(f"type must be the number 1, 2 or 3, as in lk.anova(model, type=3), not {kind!r}.")
    if kind == 1 and model.sandwich:
        raise LabkitError(
            "Type I tests come from sums of squares, so they cannot use robust standard errors. Use type=2, or fit a "
            "model for each step and write lk.anova(first, second, third)."
        )
    if not formula.terms:
        raise LabkitError(f"{formula.text!r} has no terms to test. Add a predictor to the formula.")
    if len(formula.terms) * len(design.names) > MOST_TERMS_BY_COEFFICIENTS:
        raise LabkitError(
            f"This model has {len(formula.terms):,} terms and {len(design.names):,} coefficients, and the limit "
            f"for their product is {MOST_TERMS_BY_COEFFICIENTS:,}. Test chosen terms with lk.anova(reduced, full)."
        )
    if not formula.intercept and (design.factors or model.has_empty_model):
        raise LabkitError(
            f"{formula.text!r} has no intercept, so its rows would not ask "
            "only whether groups differ. Fit the model again without the 0 or the - 1."
        )
    every_level = needs_every_level(formula, design.factors)
    for term in formula.terms if kind > 1 else ():
        for label in (each for each in term if each in design.factors and (term, each) not in every_level):
            if (rest := tuple(each for each in term if each != label)) and rest not in formula.terms:
                raise LabkitError(
                    f"The model has {':'.join(term)} without {':'.join(rest)}, so {TYPE_NAMES[int(kind)]} tests would "
                    f"depend on the coding. Add {':'.join(rest)} to the formula."
                )
    if kind == 3 and not model.solution.kept.all():
        raise LabkitError(
            f"Type III tests need every coefficient. {as_text(model.not_estimable_notes()[0])} Use type=2, or "
            "remove that term."
        )
