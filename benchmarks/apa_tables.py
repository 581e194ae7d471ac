"""CPU time of `apa_table` and `save` at 200 and 200,000 rows. Linear growth is a ratio of at most 1,000."""

import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd

import labkit as lk


def timings(rows: int, file: Path) -> dict[str, float]:
    data = pd.DataFrame(np.random.default_rng(1).normal(size=(rows, 3)), columns=["x", "z", "y"])
    data["g"] = np.resize(list("abc"), rows)
    reduced, full = lk.lm("y ~ x", data), lk.lm("y ~ x + z + g", data)
    calls = {
        "hierarchical table": lambda: lk.apa_table(reduced, full),
        "descriptives by group": lambda: lk.apa_table(data, by="g"),
        "save": lambda: lk.save(file, lk.report(full), lk.apa_table(reduced, full), replace=True),
    }
    seconds = {}
    for name, call in calls.items():
        call()
        start = time.process_time()
        call()
        seconds[name] = time.process_time() - start
    return seconds


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        small, large = (timings(rows, Path(folder) / "results.docx") for rows in (200, 200_000))
    for name in small:
        print(
            f"{name}: {small[name]:.3f} s, then {large[name]:.3f} s ({large[name] / small[name]:.1f} times)"
        )
