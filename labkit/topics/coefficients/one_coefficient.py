"""One coefficient on its own: what is left of a predictor and the outcome once the rest are allowed for."""

import numpy as np

from labkit.models.least_squares import solve, weighted_sums
from labkit.models.linear import LinearModel
from labkit.models.meaning import find_coefficient
from labkit.models.model import Model
from labkit.page.errors import LabkitError
from labkit.page.wording import as_text


def estimated_coefficient(model: Model, wanted: object) -> str:
    """The full name of a coefficient that the data can give."""
    coefficient = find_coefficient(model.design_info, wanted)
    if not model.solution.kept[model.design_info.names.index(coefficient)]:
        raise LabkitError(
            f"The data cannot give {coefficient}. {as_text(' '.join(model.not_estimable_notes()))} "
            "Choose another coefficient, or remove that term."
        )
    if model.repeats and np.isnan(model.tests["se"][coefficient]):
        raise model.repeats.refusal(coefficient)
    return coefficient


def has_interaction(model: Model) -> bool:
    return any(len(term) > 1 for term in model.design_info.formula.terms)


def stands_alone(model: Model, coefficient: str) -> bool:
    """False if it also carries the share of a column that could not be estimated."""
    if model.solution.kept.all():
        return True
    weights = np.array([[each == coefficient for each in model.design_info.names]], dtype=float)
    return not np.isnan(weighted_sums(model.solution, weights, 1.0)[0][0])


def left_over(model: LinearModel, coefficient: str) -> tuple[np.ndarray, np.ndarray]:
    """The residuals of this coefficient's column, and of the outcome, on the model's other columns.

    The slope of the second on the first is the coefficient itself.
    """
    matrix, column = model.design_info.matrix, model.design_info.names.index(coefficient)
    others = matrix[:, model.solution.kept & (np.arange(matrix.shape[1]) != column)]

    def residuals(values: np.ndarray) -> np.ndarray:
        return values - others @ solve(others, values).estimates if others.size else values

    return residuals(matrix[:, column]), residuals(model.design_info.y)


def simple_slope(x: np.ndarray, y: np.ndarray) -> float:
    """The least-squares slope of y on x alone."""
    return float((x - x.mean()) @ (y - y.mean()) / ((x - x.mean()) ** 2).sum())
