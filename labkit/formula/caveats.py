"""Sentences for a design of which the usual wording would be untrue. The facts are settled in `Design`."""

from collections.abc import Callable, Iterable

from labkit.formula.design import Design
from labkit.formula.handmade import Handmade
from labkit.formula.terms import Term
from labkit.page.errors import LabkitError, listing
from labkit.page.wording import as_text, name, precise

Quote = Callable[[object], str]


def terms_in_words(terms: Iterable[Term], quote: Quote = name) -> str:
    return listing((quote(":".join(term)) for term in terms), last="or")


def lower_terms_note(design: Design, term: Term, quote: Quote = name) -> str:
    return (
        f"The model has {quote(':'.join(term))} without {terms_in_words(design.lacking[term], quote)}, so a test "
        "of that term is not the usual test of an interaction."
    )


def handmade_note(made: Handmade, quote: Quote = name) -> str:
    return (
        f"In these data {quote(made.label)} can be worked out from {listing(map(quote, made.sources))}, so one of "
        "them cannot change while the rest stay the same."
    )


def _remedy(made: Handmade) -> str:
    return (
        f"Fit the model again with {name(made.term)} in the formula in place of {name(made.label)}, so that "
        "labkit knows that they move together."
    )


def require_free_to_vary(design: Design, columns: Iterable[str]) -> None:
    """Refuse to move these columns of the data if a column made by hand would have to move with them."""
    if made := design.handmade_with(columns):
        raise LabkitError(as_text(f"{handmade_note(made)} {_remedy(made)}"))


def centre_in_words(design: Design, label: str) -> str:
    centre = precise(design.off_centre[label], 2, 3)
    return f"{centre} (its mean before rows with missing values were left out)"


def centre_notes(design: Design) -> list[str]:
    variables = design.formula.variables
    return [
        f"{name(label)} is 0 where {name(variables[label].parts[0].label)} is {centre_in_words(design, label)}."
        for label in design.off_centre
    ]


def design_notes(design: Design) -> list[str]:
    """What a reader of the table of coefficients could not tell from it."""
    return [
        *(lower_terms_note(design, term) for term in list(design.lacking)[:3]),
        *(f"{handmade_note(made)} {_remedy(made)}" for made in design.handmade[:3]),
        *centre_notes(design),
    ]
