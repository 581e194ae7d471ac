import numpy as np
import pytest

import labkit as lk
from tests.reference import assert_agrees, reference

R = reference("coefficients")


@pytest.mark.parametrize("case", R["correlations"], ids=lambda case: case["set"])
def test_correlations_agree_with_r(case):
    result = lk.correlations(lk.load(case["set"])[case["columns"]])
    assert_agrees(result.table.to_numpy().ravel(), case["r"])
    assert result.n == case["n"]
    assert f"{case['n']:,}" in str(result)


def test_correlations_say_what_they_leave_out():
    data = {"x": [1, 2, 3, 5, None], "y": [2, 1, 4, 3, 9], "group": [None, "a", "b", "a", "b"]}
    text = str(lk.correlations(data))
    assert "same 4 complete rows; 1 dropped for missing values (x 1)" in text
    assert "not numeric: group" in text


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ({"x": [1, 2, 3], "y": [0.1, 0.1, 0.1]}, "none in y"),
        ({"x": [1, 2, 3], "y": [1, None, 2]}, "Leave out y"),
        ({"x": [1, 2, 3], "y": [1, np.inf, 2]}, "infinite"),
        ({"x": [1, 2, 3], "y": list("abc")}, "numeric columns"),
    ],
)
def test_impossible_correlations_are_refused(data, message):
    with pytest.raises(lk.LabkitError, match=message):
        lk.correlations(data)
