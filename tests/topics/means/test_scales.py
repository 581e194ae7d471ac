"""Scales come from the family, so a third one gets its own derivatives and words."""

import re

import pandas as pd
import pytest
from pytest import approx

import labkit as lk
from tests.poisson import poisson
from tests.reference import reference


@pytest.fixture(scope="module")
def model():
    return poisson("visits ~ g + x * w", pd.DataFrame(reference("families")["cases"]))


def test_slopes_in_counts(model):
    # From R's glm and vcov, with the delta method's derivatives taken numerically.
    table = lk.slopes(model, "x", by="w", at=[-1, 1], scale="count").table
    assert list(table["estimate"]) == approx([0.6580791, 1.879044], rel=1e-5)
    assert list(table["se"]) == approx([0.3007583, 0.212333], rel=1e-4)


def test_a_log_count_is_never_called_a_mean(model):
    for result in (lk.means(model, "g"), lk.pairwise(model, "g"), lk.contrast(model, "g", {"a": 1, "b": -1})):
        text = f"{result} {lk.explain(result)} {lk.report(result)}"
        assert "log count" in text
        assert not re.search(r"(?<!its )(?<!they )(?<!it )(?<!raw )\b[Mm]eans?\b", text), text


def test_only_the_familys_scales_are_offered(model):
    with pytest.raises(lk.LabkitError, match='"log_count" or "count", not'):
        lk.means(model, "g", scale="odds")
