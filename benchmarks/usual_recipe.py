"""The F-test explorer's three panels as they are usually written: interact, statsmodels and a new pyplot figure.

explorers.py runs this as a notebook cell. To be fair to it, the repeats come straight from SciPy, the path of p
is cached for each effect size, and the picture has a quarter of the pixels of labkit's.
"""

from functools import cache

import matplotlib.pyplot as plt
import numpy as np
import statsmodels.api as sm
from ipywidgets import IntSlider, interact
from scipy import stats

random = np.random.default_rng(1)
X, NOISE = sm.add_constant(random.standard_normal((1000, 3))), random.standard_normal(1000)
SIZES = np.geomspace(12, 1000, 30).astype(int)


def fit(n, f2):
    return sm.OLS(X[:n, 1:].sum(axis=1) * np.sqrt(f2 / 3) + NOISE[:n], X[:n]).fit()


@cache
def path(f2):
    return [fit(n, f2).f_pvalue for n in SIZES]


@interact(n=IntSlider(60, 20, 1000, 10), f2=(0.0, 0.3, 0.01))
def show(n, f2):
    full, df = fit(n, f2), (3, n - 4)
    critical, repeats = stats.f.isf(0.05, *df), stats.ncf.rvs(*df, f2 * n, size=4000, random_state=1)
    _, (sample, null, growth) = plt.subplots(1, 3, figsize=(8.8, 2.8), layout="constrained")

    x, y = full.fittedvalues, full.model.endog
    sample.vlines(x, y, x, color="orange", linewidth=0.7)
    sample.scatter(x, y, s=15)
    sample.axhline(y.mean(), linestyle="--", label="reduced")
    sample.plot(np.sort(x), np.sort(x), label="full")
    sample.set(title="This sample", xlabel="tested predictors, combined", ylabel="outcome")

    f = np.linspace(0.01, 20, 140)
    null.hist(repeats, bins=50, range=(0, 20), density=True, histtype="stepfilled", label="repeats")
    null.plot(f, stats.f.pdf(f, *df), label="if no effect")
    null.fill_between(f, stats.f.pdf(f, *df), where=f > critical)
    null.axvline(critical, linestyle="--", label="critical F")
    null.axvline(full.fvalue)
    null.text(full.fvalue, 0.5, f"F = {full.fvalue:.2f}")
    null.set(title="Its F, among many repeats", xlabel="F")

    growth.plot(SIZES, path(f2), label="p")
    growth.axhline(0.05, linestyle="--", label="α")
    growth.plot(n, full.f_pvalue, "o")
    growth.set(
        title="Its p, as people join", xlabel="sample size, n", xscale="log", yscale="log", ylim=(1e-6, 1)
    )
    for axes in (sample, null, growth):
        axes.legend(loc="upper right")
    plt.show()
    print(f"F{df} = {full.fvalue:.2f}, p = {full.f_pvalue:.3f}, power = {np.mean(repeats > critical):.2f}")
