import re

import numpy as np
import pandas as pd
import pytest

import labkit as lk
from tests.reference import assert_agrees, reference

MEDIA = lk.load("media_influence")
GAPPY = MEDIA.assign(
    influence=MEDIA["influence"].where(np.arange(len(MEDIA)) > 2),
    intention=MEDIA["intention"].where(np.arange(len(MEDIA)) != 3),
)
RESULT = lk.mediation("intention ~ page + age", GAPPY, via="influence", seed=1, labels={"influence": "sway"})


def test_paths_agree_with_r_on_shared_rows():
    paths = reference("t_tests")["paths"]
    for path, from_r in paths.items():
        assert_agrees(RESULT.table.loc[path], from_r)
    assert_agrees(RESULT.table.at["indirect", "estimate"], paths["a"][0] * paths["b"][0])


def test_draws_agree_with_a_loop_even_when_a_rare_level_is_missed():
    random = np.random.default_rng(4)
    x, m, y = random.normal(size=(3, 40)).cumsum(axis=0) + 1000
    rare = np.arange(40) < 2
    result = lk.mediation(
        "y ~ x + rare", pd.DataFrame({"x": x, "m": m, "y": y, "rare": rare}), via="m", draws=200, seed=2
    )
    random, columns, expected = np.random.default_rng(2), np.column_stack([x, np.ones(40), rare, m]), []
    for _ in range(200):
        rows = random.integers(40, size=40)
        a, total = np.linalg.lstsq(columns[rows, :3], np.column_stack([m, y])[rows])[0][0]
        direct, *_, b = np.linalg.lstsq(columns[rows], y[rows])[0]
        expected.append([a, b, direct, a * b, total])
    np.testing.assert_allclose(result.draws, expected, rtol=1e-8, atol=1e-10)
    assert_agrees(
        result.table.loc["indirect"].iloc[1:], np.quantile(np.array(expected)[:, 3], [0.025, 0.975])
    )


def test_it_is_shown_and_only_its_own_numbers_are_ticked():
    assert "4 dropped" in repr(RESULT)
    assert "What it cannot show" in repr(lk.explain(RESULT))
    assert "Sway" in repr(lk.apa_table(RESULT))
    assert "Sway" in [each.get_text() for each in lk.plot(RESULT).axes[0].texts]
    report = str(lk.report(RESULT))
    verdict = lk.check_report(report, RESULT)
    assert verdict.correct
    assert not verdict.unmatched
    for number in re.finditer(r"\d+\.\d+", report):
        changed = f"{report[: number.start()]}{float(number[0]) + 1.3:.2f}{report[number.end() :]}"
        assert not lk.check_report(changed, RESULT).correct, changed


@pytest.mark.parametrize(
    ("formula", "via", "words"),
    [
        ("intention ~ page + influence", "influence", "not in the formula"),
        ("intention ~ page * age", "influence", "single slope"),
        ("intention ~ 1", "influence", "needs a cause"),
        ("intention ~ factor(importance)", "influence", "two groups"),
        ("intention ~ age", "page", "page"),
        ("intention ~ page", "influense", "influence"),
        ("intention ~ page", ["influence", "age"], "one mediator"),
        ("I(intention > 3) ~ page", "influence", "only two values"),
    ],
)
def test_refusals(formula, via, words):
    with pytest.raises(lk.LabkitError, match=words):
        lk.mediation(formula, MEDIA, via=via, draws=20)
