"""Lets a write-up call a variable by its label as well as by its column's name."""

from dataclasses import replace
from typing import Any

from labkit.formula.labels import Labels
from labkit.practice.reports.findings import Finding
from labkit.practice.reports.naming import ALSO_CALLED


def labels_of(result: Any) -> Labels:
    """A result's own labels, or those of the models that it was made from."""
    holders = [*getattr(result, "models", ()), *(getattr(result, each, None) for each in ("full", "model"))]
    found = (getattr(each, "labels", None) for each in (*holders, result))
    return Labels(
        {key: words for each in found if isinstance(each, Labels) for key, words in each.stored.items()}
    )


def with_labels(finding: Finding, labels: Labels) -> Finding:
    def both(name: str) -> str:
        return f"{name}{ALSO_CALLED}{words}" if (words := labels.given(name)) else name

    return replace(
        finding,
        labels=frozenset(map(both, finding.labels)),
        outcome=both(finding.outcome),
        slope_of=both(finding.slope_of),
    )
