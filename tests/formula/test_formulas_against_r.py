"""Random formulas on random frames, against R."""

import re

import numpy as np
import pandas as pd
import pytest

import labkit as lk
from tests.reference import assert_agrees, reference

R = reference("formulas")


def bare(label):
    """Without what R and labkit spell differently: sex[male] is R's sexmale."""
    return re.sub(r"[][()`]", "", label).replace("TRUE", "True").replace("FALSE", "False")


@pytest.mark.parametrize("case", R["cases"], ids=lambda case: case["formula"])
def test_a_generated_formula_agrees_with_r(case):
    model = lk.lm(case["formula"], pd.DataFrame(R["frames"][case["frame"]]))
    table = model.coefficients
    assert list(map(bare, table.index)) == list(map(bare, case["names"]))
    assert (model.n, model.df_residual) == (case["n"], case["df_residual"])
    assert_agrees(table["estimate"], case["estimate"], atol=1e-12)
    assert_agrees(table["se"], case["se"])
    assert_agrees(model.r2, case["r2"], atol=1e-12)
    if case["predicted"]:
        assert_agrees(model.predict(R["new"], interval="prediction")["high"], case["predicted"])
    again = model.refit(np.arange(len(model.design_info.used)))
    assert again.coefficients.equals(table)
