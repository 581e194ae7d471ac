"""The coefficients that a fit can give, and those that keep their meaning when it is made from other rows."""

import numpy as np

from labkit.models.least_squares import Solution, weighted_sums
from labkit.models.model import Model


def estimable_columns(model: Model) -> np.ndarray:
    kept = model.solution.kept
    return model.design_info.matrix if kept.all() else model.design_info.matrix[:, kept]


def estimable_names(model: Model) -> list[str]:
    return [each for each, kept in zip(model.design_info.names, model.solution.kept, strict=True) if kept]


def comparable_estimates(solution: Solution) -> np.ndarray:
    """A fit to some of the rows, with NaN for every coefficient that they cannot give with its usual meaning.

    That is more than the empty columns. If the reference group is absent, a plain fit quietly adopts another
    one, and the intercept and all the group differences become different quantities under the same names.
    """
    return weighted_sums(solution, np.eye(len(solution.kept)), 1.0)[0]


def relearnt(model: Model) -> list[str]:
    """The transforms, such as scale(x), whose values depend on who is in the sample."""
    return [each for each in model.design_info.learnt if each.startswith(("scale", "center", "poly"))]
