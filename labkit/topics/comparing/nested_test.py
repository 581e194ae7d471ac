"""What the F-test and the likelihood-ratio test share."""

from dataclasses import dataclass
from typing import Any, Generic

from labkit.models.family import SMALLEST_P
from labkit.page.tables import Shown
from labkit.topics.comparing.comparable import AnyModel


@dataclass(frozen=True, repr=False, eq=False)
class NestedTest(Generic[AnyModel], Shown):
    """A full model against a reduced one. In the overall test `reduced` is None, for the null model."""

    reduced: AnyModel | None
    full: AnyModel
    alpha: float

    @property
    def statistic(self) -> float:
        raise NotImplementedError

    @property
    def null(self) -> Any:
        """The statistic's distribution, if the reduced model is true."""
        raise NotImplementedError

    @property
    def added(self) -> int:
        """How many more coefficients the full model estimates."""
        return self.reduced.df_residual - self.full.df_residual if self.reduced else self.full.df_model

    @property
    def p(self) -> float:
        """The chance of a statistic at least this large, if the reduced model is true."""
        return max(float(self.null.sf(self.statistic)), SMALLEST_P)

    @property
    def critical(self) -> float:
        """The value that a share alpha of samples exceed, if the reduced model is true."""
        return float(self.null.isf(self.alpha))

    @property
    def reduced_formula(self) -> str:
        return self.reduced.formula if self.reduced else self.full.empty_formula
