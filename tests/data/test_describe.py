import numpy as np
import pandas as pd
import pytest

import labkit as lk
from tests.reference import assert_agrees, data_set, reference


@pytest.mark.parametrize("case", reference("linear")["descriptions"], ids=lambda case: str(case["by"]))
def test_descriptives_agree_with_r(case):
    description = lk.describe(data_set(case["set"]), by=case["by"])
    assert_agrees(description.table, case["table"])
    assert list(description.counts["n"]) == case["counts"]


def test_rows_with_no_group_are_counted():
    assert "Left out: 11 rows whose group is missing" in repr(lk.describe(lk.load("penguins"), by="sex"))


def test_text_levels_come_in_one_order_whatever_the_rows():
    counts = lk.describe(pd.Series(["b", None, "C", "a", "b"], name="g")).counts.loc["g"]
    assert list(counts["percent"].items()) == [("a", 20), ("b", 40), ("C", 20), ("(missing)", 20)]


@pytest.mark.filterwarnings("error")
def test_awkward_columns():
    data = pd.DataFrame(
        {"n": [1, 2, 6], "level": ["a", "a", "b"], "empty": np.nan, "ok": [True, False, True]}
    )
    for frame in (data, data.convert_dtypes(), data.set_index("level", drop=False)):
        description = lk.describe(frame, by="level")
        assert list(description.table.loc["n", "mean"]) == [1.5, 6]
        assert list(description.table.loc["empty", "missing"]) == [2, 1]
        assert "nan" not in repr(description)


@pytest.mark.parametrize(
    ("data", "by", "message"),
    [
        ("penguins", None, "lk.load"),
        (pd.DataFrame({"group": [1]}), "gruop", "Did you mean 'group'"),
        (pd.DataFrame({"x": []}), None, "no rows"),
        (pd.DataFrame({"x": range(2000), "y": 1}), "x", "2,000 groups"),
    ],
)
def test_refusals(data, by, message):
    with pytest.raises(lk.LabkitError, match=message):
        lk.describe(data, by=by)
