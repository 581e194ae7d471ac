"""Fitting and simulating, against statsmodels. Run it with: python benchmarks/fitting.py"""

import os
import sys

# On a busy machine, BLAS threads slow statsmodels most, which would flatter labkit.
os.environ["OPENBLAS_NUM_THREADS"] = os.environ["MKL_NUM_THREADS"] = "1"

import numpy as np
import statsmodels.api as sm
import statsmodels.formula.api as smf
from timing import median_seconds, report_ratio

import labkit as lk

REDUCED, FULL = "health ~ age + sex", "health ~ age + sex + O + C + E + A + N"
F2, N, TESTED, PREDICTORS, DRAWS = 0.1, 100, 2, 3, 10_000


def two_fits_and_their_test() -> bool:
    people = lk.load("big_five")

    def ours() -> tuple[float, float]:
        test = lk.f_test(lk.lm(REDUCED, people), lk.lm(FULL, people))
        return test.f, test.p

    def theirs() -> tuple[float, float]:
        return smf.ols(FULL, people).fit().compare_f_test(smf.ols(REDUCED, people).fit())[:2]

    np.testing.assert_allclose(ours(), theirs(), rtol=1e-8)
    times = median_seconds(ours, theirs, rounds=101)
    return report_ratio("Two fits and their F-test", *times, peer="statsmodels", target=0.5)


def simulated_tests() -> bool:
    random = np.random.default_rng(1)
    full = np.linalg.qr(sm.add_constant(random.standard_normal((N, PREDICTORS))))[0]
    reduced, truth = full[:, :-TESTED], full[:, -TESTED:].sum(axis=1) * np.sqrt(F2 * N / TESTED)
    p = {}

    def ours() -> None:
        p["ours"] = lk.simulate_f(f2=F2, n=N, tested=TESTED, predictors=PREDICTORS, draws=DRAWS, seed=1)["p"]

    def theirs() -> None:
        samples = (truth + random.standard_normal(N) for _ in range(DRAWS))
        p["theirs"] = [sm.OLS(y, full).fit().compare_f_test(sm.OLS(y, reduced).fit())[1] for y in samples]

    times = median_seconds(ours, theirs, rounds=3)
    np.testing.assert_allclose(*(np.mean(np.less(each, 0.05)) for each in p.values()), atol=0.03)
    return report_ratio(f"{DRAWS:,} simulated F-tests at n = {N}", *times, peer="statsmodels", target=0.02)


if __name__ == "__main__":
    sys.exit(not all([two_fits_and_their_test(), simulated_tests()]))
