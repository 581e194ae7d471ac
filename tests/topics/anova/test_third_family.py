"""A family that the engine has never heard of gets the right tests, in its own words."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from pytest import approx
from scipy import stats

import labkit as lk
from tests.poisson import poisson

RANDOM = np.random.default_rng(1)
DATA = pd.DataFrame({"x": RANDOM.normal(size=90), "g": list("abc") * 30})
DATA["y"] = RANDOM.poisson(np.exp(0.5 + 0.4 * DATA["x"]))
FORMULAS = ["y ~ 1", "y ~ x", "y ~ x + g", "y ~ x * g"]
MODELS = [poisson(formula, DATA) for formula in FORMULAS]


def test_falls_in_deviance_agree_with_statsmodels():
    falls = 2 * np.diff([smf.poisson(formula, DATA).fit(disp=0).llf for formula in FORMULAS])
    for table in (lk.anova(*MODELS).table.iloc[1:], lk.anova(MODELS[-1], type=1).table):
        assert table["chi2"].to_list() == approx(falls)
        assert table["p"].to_list() == approx(stats.chi2.sf(falls, [1, 2, 2]))
    assert lk.lr_test(MODELS[-1]).chi2 == approx(falls.sum())


def test_no_sentence_is_borrowed_from_another_family():
    results = [lk.anova(*MODELS), lk.anova(MODELS[-1]), lk.lr_test(MODELS[1]), lk.compare(*MODELS)]
    for result in [*results, lk.lr_test(poisson("y ~ 0 + x", DATA))]:
        text = f"{result} {lk.explain(result)} {lk.report(result)}"
        assert not [word for word in ("logistic", "odds", "probability", "event", "RSS") if word in text]


def test_the_f_test_names_the_test_to_use():
    with pytest.raises(lk.LabkitError, match=r"Poisson model has a deviance.*lk\.lr_test\(model\)"):
        lk.f_test(MODELS[1])
