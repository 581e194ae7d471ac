"""One factor's table as textbooks print it, and the textbooks' names for codings."""

import pandas as pd
import pytest

import labkit as lk

SIX = pd.DataFrame({"group": list("aabbcc"), "y": [3, 5, 9, 11, 6, 8]})


def test_one_factor_has_mean_squares_and_a_total():
    shown = repr(lk.anova(lk.lm("y ~ group", SIX)))
    rows = [" ".join(line.split()) for line in shown.splitlines()]
    # By hand: the means are 4, 10 and 7, and everyone is 1 from their own.
    assert rows[-3].startswith("Between groups 36.00 2 18.00 9.00")
    assert [float(cell) for cell in rows[-2].split()[2:]] == [6, 3, 2]
    assert rows[-1] == "Total 42.00 5"
    assert "Type" not in shown


@pytest.mark.parametrize(("coding", "estimates"), [("effects", [7, -3, 3]), ("dummy", [4, 6, 3])])
def test_a_coding_answers_to_its_other_name(coding, estimates):
    model = lk.lm("y ~ group", SIX, coding={"group": coding})
    assert list(model.coefficients["estimate"]) == pytest.approx(estimates)
