"""Explains the F of a model with robust standard errors, which does not come from sums of squares."""

from labkit.page.tables import Math
from labkit.page.wording import number
from labkit.page.working import worked

WALD_FORMULA = Math(r"F &= \frac{W}{\text{coefficients tested}}")
WALD_MEANING = (
    "With robust standard errors, *F* is a Wald test, and cannot be worked out from the sums of squares. *W* measures "
    "how far the tested coefficients are from zero, taken together, in robust standard errors. For a single "
    "coefficient, *W* is its estimate over its standard error, squared."
)


def wald_working(f: float, df: float) -> Math:
    wald, shown = worked(lambda wald: wald / df, [f * df], number)
    return Math(rf"F &= \frac{{{wald}}}{{{df:.0f}}} = {shown}")
