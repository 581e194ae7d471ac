"""A family that labkit does not ship is described in its own words, with statsmodels' numbers."""

import re

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf

import labkit as lk
from tests.poisson import poisson

rng = np.random.default_rng(0)
DATA = pd.DataFrame({"x": rng.normal(size=90), "g": np.resize(list("abc"), 90)})
DATA["slips"] = rng.poisson(np.exp(1 + 0.4 * DATA["x"]))


@pytest.mark.parametrize("terms", ["1", "x", "g", "x + g", "x * g", "0 + x"])
def test_nothing_is_said_of_odds_or_of_least_squares(terms):
    model = poisson(f"slips ~ {terms}", DATA)
    last = model.design.columns[-1]
    shown = [lk.explain(model), lk.explain(model, last), lk.report(model), lk.report(model, last)]
    shown += [lk.apa_table(model), lk.apa_table(model, model)]
    for each in [*shown, lk.plot(model)] if model.df_model else shown:
        assert "count" in repr(each)
        assert not re.search(r"odds|probabilit|[Ll]ogistic|linear model|squared|R²|event", repr(each))


def test_a_slope_is_in_the_units_of_the_link():
    model, peer = poisson("slips ~ x", DATA), smf.poisson("slips ~ x", DATA).fit(disp=False)
    b, se, z = (f"{each['x']:.2f}" for each in (peer.params, peer.bse, peer.tvalues))
    assert f"log count of slips was {b} higher for each extra unit of x" in str(lk.report(model))
    assert f"x\t{b}\t{se}\t" in str(lk.apa_table(model))
    assert f"\t{z}\t< .001" in str(lk.apa_table(model))


def test_the_curve_and_the_lone_mean_are_counts():
    x, y = lk.plot(poisson("slips ~ x", DATA)).axes[0].lines[-1].get_data()
    peer = smf.poisson("slips ~ x", DATA).fit(disp=False)
    np.testing.assert_allclose(y, peer.predict(pd.DataFrame({"x": x})), rtol=1e-6)
    assert f"count of slips was {DATA['slips'].mean():.3f}" in str(lk.report(poisson("slips ~ 1", DATA)))
