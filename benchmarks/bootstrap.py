"""The case bootstrap, against a statsmodels loop. Run it with: python benchmarks/bootstrap.py"""

import os
import sys

# On a busy machine, BLAS threads slow statsmodels most, which would flatter labkit.
os.environ["OPENBLAS_NUM_THREADS"] = os.environ["MKL_NUM_THREADS"] = "1"

import numpy as np
import statsmodels.api as sm
from timing import median_seconds, report_ratio

import labkit as lk

FORMULA = "depression_post ~ depression_pre + hardship + self_efficacy + age + sex"
DRAWS, SEED = 2000, 1


def resampled_intervals() -> bool:
    model = lk.lm(FORMULA, lk.load("job_search"))
    x, y = np.ascontiguousarray(model.design), model.y.to_numpy()

    def ours() -> np.ndarray:
        return lk.bootstrap(model, draws=DRAWS, seed=SEED).table[["ci_low", "ci_high"]].to_numpy()

    def theirs() -> np.ndarray:
        random = np.random.default_rng(SEED)
        resamples = (random.integers(model.n, size=model.n) for _ in range(DRAWS))
        draws = [sm.OLS(y[rows], x[rows]).fit().params for rows in resamples]
        return np.quantile(draws, [0.025, 0.975], axis=0).T

    np.testing.assert_allclose(ours(), theirs(), rtol=1e-8)
    times = median_seconds(ours, theirs, rounds=7)
    return report_ratio(f"{DRAWS:,} bootstrap draws on job_search", *times, peer="statsmodels", target=0.1)


if __name__ == "__main__":
    sys.exit(not resampled_intervals())
