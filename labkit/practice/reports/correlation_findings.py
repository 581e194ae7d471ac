"""What a write-up could say about correlations, or about a scale's reliability."""

from collections.abc import Iterator

from labkit.practice.reports.findings import Finding, findings
from labkit.topics.correlations.correlations import Correlations
from labkit.topics.scales.reliability import Reliability


@findings.register
def _correlations(result: Correlations) -> Iterator[Finding]:
    for (first, second), row in result.tests.iterrows():
        values = {"r": (row["r"],), "p": (row["p"],), "CI": (row["ci_low"], row["ci_high"])}
        pair = frozenset([first, second])
        yield Finding(
            f"{first} with {second}", values, (result.n - 2,), result.n, labels=pair, slope_of=first
        )


@findings.register
def _reliability(result: Reliability) -> Iterator[Finding]:
    yield Finding("Cronbach's α", {"α": (result.alpha,), "CI": (result.ci_low, result.ci_high)}, n=result.n)
    for item, (r, alpha) in zip(result.items, result.table.to_numpy(), strict=True):
        yield Finding(item, {"r": (r,), "α": (alpha,)}, is_main=False, labels=frozenset([item]))
