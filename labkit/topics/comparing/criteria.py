"""AIC and BIC: fit weighed against complexity, for models that need not be nested."""

from dataclasses import dataclass

import pandas as pd

from labkit.models.model import Model
from labkit.page.calls import called_as
from labkit.page.errors import LabkitError
from labkit.page.tables import Shown
from labkit.topics.comparing.comparable import require_comparable, require_several
from labkit.topics.comparing.f_test import require_noise

TIE = 1e-6


def evidence(delta_bic: float) -> str:
    """Raftery's (1995) grade for the evidence against a model that is this far above the lowest BIC."""
    if delta_bic < 2:
        return "weak"
    if delta_bic < 6:
        return "positive"
    return "strong" if delta_bic <= 10 else "very strong"


@dataclass(frozen=True, repr=False, eq=False)
class Comparison(Shown):
    """`table` has a row a model, in the order given. Its `df` counts parameters, as R's AIC() does."""

    models: tuple[Model, ...]
    table: pd.DataFrame

    def best(self, criterion: str) -> Model:
        """The model with the lowest "aic" or "bic"."""
        return self.models[self.table[criterion].argmin()]

    def lead(self, criterion: str) -> float:
        """How far the best model is below the next."""
        return float(sorted(self.table[f"delta_{criterion}"])[1])


@called_as("lk.compare(first, second)")
def compare(*models: Model) -> Comparison:
    """Compare models by AIC and BIC. They need the same outcome and rows, but need not be nested.

    Examples
    --------
    >>> compare(traits, lifestyle).table
    """
    require_several("compare", models)
    if any(model.sandwich for model in models):
        raise LabkitError(
            "AIC and BIC assume that everyone has the same spread, so they cannot use robust standard errors. "
            'Fit the models again without errors="robust" or, if they are nested, use lk.f_test(reduced, full).'
        )
    require_comparable(models)
    for model in models:
        require_noise(model)
    table = pd.DataFrame(
        {"df": [model.parameters for model in models]},
        index=pd.Index([model.formula for model in models], name="model"),
    )
    for criterion in ("aic", "bic"):
        table[criterion] = [getattr(model, criterion) for model in models]
        table[f"delta_{criterion}"] = table[criterion] - table[criterion].min()
    table["evidence"] = ["lowest BIC" if delta < TIE else evidence(delta) for delta in table["delta_bic"]]
    return Comparison(models, table)
