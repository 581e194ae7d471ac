"""What a logistic model says must agree with itself. Expected values are from R's glm, drop1 and confint."""

from pathlib import Path

import numpy as np
import pandas as pd
import pyreadstat
import pytest

import labkit as lk

FAULTS = Path(__file__).parents[1] / "cases" / "faults"
SMALL = pd.read_csv(FAULTS / "08_wald_profile.csv")


def test_the_likelihood_ratio_speaks_where_wald_would_contradict_the_interval():
    model = lk.logistic("recovered ~ arm", SMALL)
    text = str(lk.report(model, "arm"))
    assert "likelihood-ratio χ²(1) = 5.06, p = .025" in text and "[1.30, 192.19]" in text
    assert "did not differ" not in text
    for shown in (model, lk.report(model), lk.apa_table(model), lk.apa_table(model, model)):
        assert ".025" in str(shown) and ".054" not in str(shown) and "likelihood-ratio" in str(shown)
    assert "do not reject" not in str(lk.explain(model, "arm"))
    assert model.wald_tests["p"].iloc[1] == pytest.approx(0.054, abs=5e-4)


def test_every_test_agrees_with_its_interval():
    random, overruled = np.random.default_rng(3), 0
    for _ in range(60):
        x, z = random.normal(size=(2, 22))
        try:
            model = lk.logistic("y ~ x + z", {"x": x, "z": z, "y": random.logistic(size=22) < 1.3 * x + z})
        except lk.LabkitError:  # separated
            continue
        table = model.coefficients
        assert list(table["p"] < 0.05) == list(table["ci_low"] * table["ci_high"] > 0)
        overruled += len(model.overruled)
    assert overruled > 3


def test_an_exact_zero_is_written_as_zero():
    model = lk.logistic("quit ~ arm", lk.read(FAULTS / "15_exact_zero.csv"))
    text = str(lk.report(model, "arm"))
    assert "b = 0.00," in text and "OR = 1.00, 95% CI [0.16, 6.19]" in text
    pairs = [lk.pairwise(model, "arm", scale=scale) for scale in ("log_odds", "odds", "probability")]
    for shown in (model, lk.explain(model, "arm"), lk.apa_table(model), *pairs, *map(lk.report, pairs)):
        assert "e-1" not in str(shown) and "1.00000" not in str(shown)


@pytest.mark.parametrize("words", [("correct", "incorrect"), ("case", "control"), ("pass", "fail")])
@pytest.mark.parametrize("kind", [object, "category"])
def test_other_words_need_the_event_named(words, kind):
    data = SMALL.assign(out=pd.Series(np.where(SMALL["recovered"], *words)).astype(kind))
    with pytest.raises(lk.LabkitError, match=f"event='{words[0]}'"):
        lk.logistic("out ~ arm", data)
    assert list(lk.logistic("out ~ arm", data, event=words[0]).y) == list(SMALL["recovered"])


def test_yes_is_the_event_in_an_spss_file(tmp_path):
    path, labels = tmp_path / "trial.sav", {"recovered": {1: "Yes", 2: "No"}}
    pyreadstat.write_sav(SMALL.assign(recovered=2 - SMALL["recovered"]), path, variable_value_labels=labels)
    model = lk.logistic("recovered ~ arm", lk.read(path))
    assert model.event == "Yes" and list(model.y) == list(SMALL["recovered"])


def test_ratios_are_displayed_without_a_standard_error():
    model = lk.logistic("survived ~ sex * age", lk.load("titanic"))
    for scale in ("odds", "log_odds"):
        for result in (
            lk.pairwise(model, "sex", scale=scale),
            lk.contrast(model, "sex", {"male": 1, "female": -1}, scale=scale),
            lk.slopes(model, "age", by="sex", scale=scale),
        ):
            assert ("se" in str(result).split()) == (scale == "log_odds")


def test_a_random_effect_is_not_advised_away_by_averaging():
    with pytest.raises(lk.LabkitError, match="post - pre ~ group"):
        lk.lm("recovered ~ (1 | arm)", SMALL)


def test_every_reading_under_the_table_names_the_scale():
    model = lk.logistic("survived ~ sex * ticket_class", lk.load("titanic"))
    readings = [line for line in str(model).splitlines() if "how much higher" in line]
    assert len(readings) == 3 and all("log-odds" in line for line in readings)
