"""What a write-up could say about a t-test, or about a mediation."""

from collections.abc import Iterator
from dataclasses import replace

from labkit.practice.reports.findings import Finding, findings
from labkit.topics.mediation.mediation import Mediation
from labkit.topics.t_tests.t_test import TTest


@findings.register
def _t_test(test: TTest) -> Iterator[Finding]:
    signed: dict[str, tuple[float, ...]] = {"estimate": (test.estimate,), "t": (test.t,), "d": (test.d,)}
    signed |= {"CI": (test.ci_low, test.ci_high), "d CI": test.d_interval}
    values = signed | {"p": (test.p,), "SE": (test.se,)}
    finding = Finding("the t-test", values, (test.df,), test.model.n, outcome=test.model.outcome)
    if len(test.scores) == 2:  # either may be taken from the other
        finding = replace(finding, group=next(iter(test.scores)))
        turned = {symbol: tuple(-each for each in its[::-1]) for symbol, its in signed.items()}
        yield finding
        yield replace(finding, name="the t-test, reversed", values=values | turned, is_other_way=True)
    else:
        yield finding
    for label, (_, mean, sd) in test.table.iterrows():
        yield Finding(str(label), {"M": (mean,), "SD": (sd,)}, is_main=False, labels=frozenset([str(label)]))
    if test.is_paired:
        yield Finding(
            "the differences",
            {"M": (test.estimate, -test.estimate), "SD": (test.model.sigma,)},
            is_main=False,
        )


@findings.register
def _mediation(result: Mediation) -> Iterator[Finding]:
    for path, (estimate, low, high) in result.table.iterrows():
        values = {"estimate": (estimate,), "CI": (low, high)}
        if path == "indirect":
            values["SE"] = (result.draws[path].std(),)
            yield Finding("the indirect effect", values, labels=frozenset(["indirect"]))
            continue
        row = result.tests.loc[path]
        values |= {"SE": (row["se"],), "t": (row["statistic"],), "p": (row["p"],)}
        label, name = (f"path {path}",) * 2 if path in ("a", "b") else (str(path), f"the {path} effect")
        yield Finding(name, values, (int(row["df"]),), is_main=False, labels=frozenset([label]))
