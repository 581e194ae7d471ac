from fractions import Fraction

import numpy as np
import pandas as pd
import pytest

import labkit as lk


def exact_least_squares(x, y):
    """The normal equations, solved in fractions, so with no rounding at all."""
    rows = np.array([[Fraction(value) for value in row] for row in np.column_stack([x, y]).tolist()])
    system = rows[:, :-1].T @ rows
    for pivot in range(len(system)):
        row = system[pivot] / system[pivot, pivot]
        system -= np.outer(system[:, pivot], row)
        system[pivot] = row
    return system[:, -1].astype(float)


@pytest.mark.parametrize("raw_poly", [False, True])
@pytest.mark.parametrize(("start", "degree"), [(1995, 3), (100, 5), (10, 9)])
def test_ill_conditioned_polynomials_keep_five_digits(start, degree, raw_poly):
    x = np.arange(start, start + 30)
    y = np.random.default_rng(degree).integers(0, 100, 30)
    powers = np.vander(x, degree + 1, increasing=True)
    assert np.linalg.cond(powers) > 1e15
    terms = " + ".join(f"I(x^{power})" for power in range(1, degree + 1))
    model = lk.lm(f"y ~ poly(x, {degree}, raw = TRUE)" if raw_poly else f"y ~ {terms}", {"x": x, "y": y})
    np.testing.assert_allclose(model.coefficients["estimate"], exact_least_squares(powers, y), rtol=1e-5)
    assert not model.is_exact


@pytest.mark.parametrize("seed", range(5))
def test_a_small_difference_of_large_columns_adds_nothing(seed):
    random = np.random.default_rng(seed)
    start, duration = 1.7e9 + random.integers(0, 10**6, 200), random.integers(20, 90, 200)
    data = {"start": start, "end": start + duration, "duration": duration, "y": random.normal(size=200)}
    model = lk.lm("y ~ start + end + duration", data)
    assert model.df_residual == 197
    assert "duration is not estimable" in repr(model)
    with pytest.raises(lk.LabkitError, match="fits every row exactly"):
        lk.f_test(lk.lm("duration ~ start + end", data))


def test_many_rows_give_the_textbook_answer():
    data = pd.DataFrame(np.random.default_rng(1).normal(size=(20_001, 3)), columns=["y", "a", "b"])
    model, x = lk.lm("y ~ a + b", data), np.column_stack([np.ones(len(data)), data[["a", "b"]]])
    estimates = np.linalg.solve(x.T @ x, x.T @ data["y"])
    np.testing.assert_allclose(model.coefficients["estimate"], estimates, rtol=1e-9)
    assert model.rss == pytest.approx(((data["y"] - x @ estimates) ** 2).sum(), rel=1e-12)
