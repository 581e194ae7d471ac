"""t-tests, robust errors and mediation, in CPU time. Run it with: python benchmarks/t_tests_and_mediation.py"""

import os
import sys
import tracemalloc
from collections.abc import Callable
from functools import partial
from time import process_time

# On a busy machine, BLAS threads slow statsmodels most, which would flatter labkit.
os.environ["OPENBLAS_NUM_THREADS"] = os.environ["MKL_NUM_THREADS"] = "1"

import numpy as np
import pandas as pd
import statsmodels.api as sm
from timing import report_ratio

import labkit as lk

DRAWS = 5000
CALLS: dict[str, Callable[[pd.DataFrame], object]] = {
    "t_test": lambda data: repr(lk.t_test("y ~ group", data)),
    "robust lm and anova": lambda data: repr(lk.anova(lk.lm("y ~ group + x", data, errors="robust"))),
    "mediation, 200 draws": lambda data: repr(
        lk.mediation("y ~ x + group", data, via="m", draws=200, seed=1)
    ),
}


def seconds(call: Callable[[], object], rounds: int = 1) -> float:
    start = process_time()
    for _ in range(rounds):
        call()
    return (process_time() - start) / rounds


def sample(n: int) -> pd.DataFrame:
    random = np.random.default_rng(1)
    data = pd.DataFrame(random.normal(size=(n, 3)).cumsum(axis=1), columns=["x", "m", "y"])
    return data.assign(group=random.choice(["a", "b"], n))


def against_statsmodels() -> bool:
    data, found = sample(200), {}
    columns, y = sm.add_constant(data[["x", "m"]].to_numpy()), data["y"].to_numpy()

    def ours() -> None:
        found["ours"] = (
            lk.mediation("y ~ x", data, via="m", draws=DRAWS, seed=1).table.loc["indirect"].iloc[1:]
        )

    def theirs() -> None:
        random, products = np.random.default_rng(1), []
        for _ in range(DRAWS):
            picked = columns[rows := random.integers(len(y), size=len(y))]
            a = sm.OLS(picked[:, 2], picked[:, :2]).fit().params[1]
            products.append(a * sm.OLS(y[rows], picked).fit().params[2])
        found["theirs"] = np.quantile(products, [0.025, 0.975])

    times = seconds(ours, rounds=10), seconds(theirs)
    np.testing.assert_allclose(found["ours"], found["theirs"], rtol=1e-8)
    return report_ratio(f"{DRAWS:,} mediation draws on 200 rows", *times, peer="statsmodels", target=0.05)


def growth() -> None:
    samples = [sample(n) for n in (200, 20_000, 200_000)]
    for job, call in CALLS.items():
        times = ", ".join(
            f"{1000 * seconds(partial(call, each)):,.0f} ms at {len(each):,}" for each in samples
        )
        tracemalloc.start()
        call(samples[-1])
        print(f"{job}: {times} rows; peak {tracemalloc.get_traced_memory()[1] / 1e6:.0f} MB")
        tracemalloc.stop()


if __name__ == "__main__":
    is_met = against_statsmodels()
    growth()
    sys.exit(not is_met)
