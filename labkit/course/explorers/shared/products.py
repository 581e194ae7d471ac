"""The model y = b₀ + b₁x + b₂z + b₃xz, on arrays: what the explorers of interactions share."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import special

from labkit.course.explorers.shared.study import p_of

ALPHA = 0.05


@dataclass(frozen=True, eq=False)
class ProductFit:
    b: np.ndarray  # the intercept, x, z and their product
    covariance: np.ndarray
    df: int
    r2: float

    @property
    def critical(self) -> float:
        return float(special.stdtrit(self.df, 1 - ALPHA / 2))

    @property
    def t(self) -> np.ndarray:
        return self.b / np.sqrt(np.diag(self.covariance))

    @property
    def p(self) -> np.ndarray:
        return self.p_for(self.t)

    def p_for(self, t: Any) -> np.ndarray:
        return p_of(t**2, 1, self.df)

    def predict(self, x: Any, z: Any) -> Any:
        return self.b[0] + self.b[1] * x + self.b[2] * z + self.b[3] * x * z

    def simple_slope(self, z: Any) -> tuple[Any, Any]:
        """The slope of x at this z, and its standard error."""
        v = self.covariance
        return self.b[1] + self.b[3] * z, np.sqrt(v[1, 1] + 2 * z * v[1, 3] + z**2 * v[3, 3])


def fit_product(x: np.ndarray, z: np.ndarray, y: np.ndarray) -> ProductFit:
    design = np.column_stack([np.ones(len(y)), x, z, x * z])
    inverse = np.linalg.inv(design.T @ design)
    b = inverse @ (design.T @ y)
    rss, df = np.sum((y - design @ b) ** 2), len(y) - 4
    return ProductFit(b, inverse * rss / df, df, float(1 - rss / np.sum((y - y.mean()) ** 2)))
