"""CPU time of `repeated` and what follows it, as the rows grow: python benchmarks/repeated_measures.py"""

from functools import partial
from time import process_time
from timeit import repeat

import numpy as np
import pandas as pd

import labkit as lk

FORMULA = "y ~ arm * time"


def seconds(rows: int) -> dict[str, float]:
    person, time = np.divmod(np.arange(rows), 4)
    y = np.random.default_rng(0).normal(size=rows)
    data = pd.DataFrame({"person": person, "time": time, "arm": np.where(person % 3, "a", "b"), "y": y})
    result = lk.repeated(FORMULA, data)
    calls = {
        "lm, for comparison": partial(lk.lm, "y ~ arm * factor(time)", data),
        "repeated": partial(lk.repeated, FORMULA, data),
        "means": partial(lk.means, result, "time", by="arm"),
        "pairwise": partial(lk.pairwise, result, "time", adjust="holm"),
    }
    return {job: min(repeat(call, timer=process_time, number=1, repeat=3)) for job, call in calls.items()}


if __name__ == "__main__":
    table = pd.DataFrame({f"ms at {rows:,} rows": seconds(rows) for rows in (200, 20_000, 200_000)})
    print((1000 * table).round(1))
