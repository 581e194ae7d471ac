import re

import numpy as np
import pandas as pd
import pytest
from scipy import integrate, stats

import labkit as lk
from tests.reference import assert_agrees, reference

R, NOTES = reference("t_tests"), lk.load("note_taking")
TESTS = {
    "welch": lk.t_test("conceptual ~ notes", NOTES),
    "student": lk.t_test("conceptual ~ notes", NOTES, equal_variances=True),
    "paired": lk.t_test("conceptual - factual ~ 1", NOTES),
    "one": lk.t_test("factual - 50 ~ 1", NOTES),
}


@pytest.mark.parametrize("kind", TESTS)
def test_agrees_with_r(kind):
    for attribute in ("t", "df", "p", "d", "ci_low", "ci_high", "d_interval"):
        assert_agrees(getattr(TESTS[kind], attribute), R[kind][attribute])
    assert_agrees(TESTS[kind].d_interval, R[kind]["effectsize"], atol=1e-3)  # its search is coarse


@pytest.mark.parametrize(("n", "shift"), [(2, 1), (3, 50), (30, -40), (30, 1e6), (200_000, 0), (200_000, 3)])
def test_the_interval_for_d_cuts_off_its_tails(n, shift):
    test = lk.t_test("y ~ 1", pd.DataFrame({"y": np.random.default_rng(n).normal(shift, 1, n)}))
    spreads = np.sqrt(stats.chi2.ppf(shares := np.linspace(0, 1, 4001)[1:-1], n - 1) / (n - 1))
    below = [
        integrate.trapezoid(stats.norm.cdf(test.t * spreads - end * np.sqrt(n)), shares)
        for end in test.d_interval
    ]
    assert below == pytest.approx([0.975, 0.025], abs=1e-3)


@pytest.mark.parametrize("kind", TESTS)
def test_it_is_shown_and_only_its_own_numbers_are_ticked(kind):
    test = TESTS[kind]
    assert "lk.lm(" in repr(lk.explain(test))
    assert f"{test.t:.2f}" in repr(lk.apa_table(test))
    assert "confidence interval" in lk.plot(test).caption
    report = str(lk.report(test))
    verdict = lk.check_report(report, test)
    assert verdict.correct
    assert not verdict.unmatched
    for number in re.finditer(r"\d+\.\d+", report):
        changed = f"{report[: number.start()]}{float(number[0]) + 1.3:.2f}{report[number.end() :]}"
        assert not lk.check_report(changed, test).correct, changed


def test_labels_and_numbered_groups():
    coded = NOTES.assign(notes=NOTES["notes"].cat.codes + 1)
    test = lk.t_test("conceptual ~ notes", coded, labels={"conceptual": "grasp", "notes": "method"})
    assert_agrees(test.t, R["welch"]["t"])
    assert re.search("grasp .* method 1 group", str(lk.report(test)))
    assert "Insight" in repr(lk.apa_table(test, labels={"conceptual": "insight"}))


def test_long_paired_data_get_lines_that_work():
    long = NOTES.reset_index(names="person").melt("person", ["factual", "conceptual"], "part", "mark")
    advice = re.search(r"(wide = .*), then write (.*)\.$", repr(lk.t_test("mark ~ part", long)))
    names = {"data": long, "lk": lk}
    exec(advice[1], names)
    assert_agrees(eval(advice[2], names).p, R["paired"]["p"])


@pytest.mark.parametrize(
    ("formula", "data", "words"),
    [
        ("conceptual ~ talk", NOTES, "lk.pairwise"),
        ("conceptual ~ factual", NOTES, "conceptual - factual ~ 1"),
        ("conceptual ~ notes + talk", NOTES, "lk.lm"),
        ("y ~ g", pd.DataFrame({"y": [1, 2, 4], "g": list("aab")}), "only one score"),
        ("y ~ g", pd.DataFrame({"y": [1, 1, 4, 4], "g": list("aabb")}), "does not vary"),
    ],
)
def test_refusals(formula, data, words):
    with pytest.raises(lk.LabkitError, match=words):
        lk.t_test(formula, data)
