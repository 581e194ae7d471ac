"""What a table of coefficients leaves unsaid about factors: what each row compares, and the omitted levels."""

import itertools
from functools import reduce

import numpy as np

from labkit.formula.design import Design
from labkit.formula.terms import Term
from labkit.models.caveats import handmade_note, lower_terms_note
from labkit.models.least_squares import Solution, weighted_sums
from labkit.models.meaning import meaning, parts_of
from labkit.page.wording import name

MOST_IN_FULL = 5  # coefficients; past this, one stands for each term
MOST_NOTES = 8
MOST_SUM_CODED = 3  # in one term; each further factor would double the rows of the table


def comparison_notes(design: Design, solution: Solution, quantity: str, in_scale: str) -> list[str]:
    """A line for each categorical coefficient or, if they are many, for the first of each term."""
    has_numbers = len(design.factors) < len(design.formula.variables)
    columns = [
        column
        for column, term in enumerate(design.term_of_column)
        if solution.kept[column] and (design.factors.keys() & term or (design.factors and not has_numbers))
    ]
    picks = np.equal.outer(columns, np.arange(len(design.names))).astype(float)
    stands_alone = ~np.isnan(weighted_sums(solution, picks, 1.0)[0])
    by_term: dict[Term, list[str]] = {}
    for column in itertools.compress(columns, stands_alone):
        by_term.setdefault(design.term_of_column[column], []).append(design.names[column])

    notes: list[str] = []
    # These have notes of their own under the table.
    cautions = [*map(handmade_note, design.handmade), *(lower_terms_note(design, t) for t in design.lacking)]
    for coefficients in list(by_term.values())[:MOST_NOTES]:
        shown = coefficients if stands_alone.sum() <= MOST_IN_FULL else coefficients[:1]
        for coefficient in shown:
            its = meaning(design, coefficient, quantity)
            words = its.words if quantity in its.words else in_scale + its.words
            caution = "" if its.caution in cautions else its.caution
            notes.append(f"{name(coefficient)}: {words}. {caution}")
            cautions.append(its.caution)
        if others := len(coefficients) - len(shown):
            notes[-1] = (
                f"{notes[-1].strip()} Likewise for the other {'one' if others == 1 else others} in this term."
            )
    if len(by_term) > MOST_NOTES:
        notes.append("`lk.explain(model)` reads out the other coefficients.")
    if not stands_alone.all():
        notes.append(
            "Some coefficients also stand in for those that are not estimable, and cannot be read on their "
            "own. `lk.means` gives the means that the data can tell."
        )
    return [note.strip() for note in notes]


def omitted_weights(design: Design) -> tuple[list[str], np.ndarray]:
    """The effects that sum coding gives no column, each as a weighted sum of the coefficients."""
    summed = {label: factor for label, factor in design.factors.items() if factor.coding == "sum"}
    names, rows = [], []
    for term in (term for term in design.formula.terms if summed.keys() & term):
        place = design.columns_of(term)
        first = parts_of(design, design.names[place.start])
        completed = [part.label for part in first if part.label in summed and not part.is_within]
        if not 1 <= len(completed) <= MOST_SUM_CODED:
            continue
        # For each variable, its pieces of a name, with the weights that each puts on the variable's columns.
        choices = []
        for part in reversed(first):  # the first variable changes fastest
            if factor := design.factors.get(part.label):
                is_whole = part.is_within or part.label in completed
                pieces = [
                    f"{part.label}[{each}]" for each in (factor.levels if is_whole else factor.coded_levels)
                ]
            else:
                width = design.width_of(part.label)
                pieces = [f"{part.label}[{each + 1}]" if width > 1 else part.label for each in range(width)]
            matrix = summed[part.label].matrix if part.label in completed else np.eye(len(pieces))
            choices.append(list(zip(pieces, matrix, strict=True)))
        present = set(design.names[place])
        for choice in itertools.product(*choices):
            if (label := ":".join(piece for piece, _ in reversed(choice))) not in present:
                names.append(label)
                rows.append(np.zeros(len(design.names)))
                rows[-1][place] = reduce(np.kron, (weights for _, weights in choice))
    return names, np.reshape(rows, (len(rows), len(design.names)))
