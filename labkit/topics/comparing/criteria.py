"""AIC and BIC: fit weighed against complexity, for models that need not be nested."""

from dataclasses import dataclass
from typing import Any

import pandas as pd

from labkit.models.model import Model
from labkit.page.calls import called_as
from labkit.page.tables import Block, Note, Shown, Table, Title
from labkit.page.wording import name, number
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

    def verdict(self) -> str:
        by_aic, by_bic = self.best("aic"), self.best("bic")
        if max(self.lead("aic"), self.lead("bic")) < TIE:
            return "The lowest AIC and BIC are shared: those models fit equally well with as many parameters."
        leads = [number(self.lead(criterion)) for criterion in ("aic", "bic")]
        if by_aic is by_bic:
            return f"AIC and BIC are both lowest for {name(by_aic.formula)}, by {leads[0]} and {leads[1]}."
        return (
            f"The criteria disagree. AIC is lowest for {name(by_aic.formula)}, by {leads[0]}, and BIC for "
            f"{name(by_bic.formula)}, by {leads[1]}."
        )

    def blocks(self) -> list[Block]:
        first = self.models[0]
        formats: dict[str, Any] = dict.fromkeys(["aic", "delta_aic", "bic", "delta_bic"], number)
        formats["evidence"] = lambda grade: grade if grade == "lowest BIC" else f"{grade} against"
        return [
            Title(f"AIC and BIC for {name(first.outcome)}, on {first.n:,} rows"),
            Table(self.table, formats),
            self.verdict(),
            Note(
                "Lower is better, and only differences matter. A delta is the distance above the lowest "
                "value. `evidence` grades `delta_bic` as evidence against that model. `df` counts the "
                "parameters."
            ),
        ]


@called_as("lk.compare(first, second)")
def compare(*models: Model) -> Comparison:
    """Compare models by AIC and BIC. They need the same outcome and rows, but need not be nested.

    Examples
    --------
    >>> compare(traits, lifestyle).table
    """
    require_several("compare", models)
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
