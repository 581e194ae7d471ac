"""Values from R. `Rscript tests/reference/TOPIC.R`, run at the top of the project, rewrites TOPIC.json."""

import json
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd

import labkit as lk

HERE = Path(__file__).parent


@cache
def reference(topic):
    return json.loads((HERE / f"{topic}.json").read_text(encoding="utf-8"))


def data_set(name):
    """A shipped set, or "awkward": the twin of `data_set` in common.R."""
    if name == "awkward":
        return pd.read_csv(HERE.parent / "cases" / "awkward.csv", keep_default_na=False, na_values=[""])
    return lk.load(name)


def assert_agrees(ours, from_r, rtol=1e-8, atol=0.0):
    """Numbers, or a DataFrame against the columns that R wrote. R's NA must be our NaN."""
    if isinstance(from_r, dict):
        for column, values in from_r.items():
            assert_agrees(ours[column], values, rtol, atol)
        return
    ours, from_r = (np.array(values, dtype=float, ndmin=1) for values in (ours, from_r))
    # 1e-300 lets R's p of 0 match our smallest p.
    np.testing.assert_allclose(ours, from_r, rtol=rtol, atol=max(atol, 1e-300), strict=True)
