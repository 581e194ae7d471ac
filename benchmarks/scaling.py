"""Time and memory at 100,000 and 1,000,000 rows by 20 columns. Run it with: python benchmarks/scaling.py"""

import os
import sys

# On a busy machine, BLAS threads slow statsmodels most, which would flatter labkit.
os.environ["OPENBLAS_NUM_THREADS"] = os.environ["MKL_NUM_THREADS"] = "1"

from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
import statsmodels.formula.api as smf
from timing import median_seconds, report_ratio

import labkit as lk

SIZES = (100_000, 1_000_000)
SCORES = [f"x{number}" for number in range(1, 19)]
REDUCED, FULL = "y ~ " + " + ".join(SCORES[:9]), "y ~ " + " + ".join([*SCORES, "group"])
# Each job's peer, and the most time that it may take as a share of the peer's.
JOBS = {
    "read": ("pandas.read_csv", 4),
    "lm": ("statsmodels", 1),
    "two fits and f_test": ("statsmodels", 1),
}
MOST_GROWTH = 15  # for ten times the rows

Rival = Callable[[], object]


def write_sample(rows: int, path: Path) -> None:
    random = np.random.default_rng(1)
    data = pd.DataFrame(random.normal(50, 10, (rows, len(SCORES))), columns=SCORES)
    data["group"] = random.choice(["control", "low", "high"], rows)
    data["y"] = data["x1"] + 0.01 * data["x18"] + random.normal(0, 10, rows)
    data.round(4).to_csv(path, index=False)


def rivals(job: str, path: Path) -> tuple[Rival, Rival]:
    """labkit's way and the peer's, which give the same answer."""
    if job == "read":
        return lambda: lk.read(path, quiet=True)["y"], lambda: pd.read_csv(path)["y"]
    data = pd.read_csv(path)
    if job == "lm":
        return lambda: lk.lm(FULL, data).rss, lambda: smf.ols(FULL, data).fit().ssr
    return (
        lambda: lk.f_test(lk.lm(REDUCED, data), lk.lm(FULL, data)).f,
        lambda: smf.ols(FULL, data).fit().compare_f_test(smf.ols(REDUCED, data).fit())[0],
    )


def resident_megabytes(field: str) -> float:
    return int(Path("/proc/self/status").read_text().split(f"{field}:")[1].split()[0]) / 1024


def run_once(job: str, path: Path, side: int) -> tuple[object, float]:
    """The answer, and the most memory that getting it added. Linux counts what C libraries take, too."""
    rival = rivals(job, path)[side]
    Path("/proc/self/clear_refs").write_text("5")  # forget the peak so far
    before = resident_megabytes("VmRSS")
    return rival(), resident_megabytes("VmHWM") - before


def measure(job: str, path: Path, rows: int) -> tuple[float, float, bool]:
    peer, target = JOBS[job]
    # A new process each time, since Python keeps memory that it has used.
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
        (answer, ours), (expected, theirs) = pool.map(run_once, [job] * 2, [path] * 2, [0, 1])
    np.testing.assert_allclose(answer, expected, rtol=1e-8)
    times = median_seconds(*rivals(job, path), rounds=3)
    met = report_ratio(f"{job}, {rows:,} rows", *times, peer=peer, target=target)
    print(f"    peak memory: labkit {ours:,.0f} MB, {peer} {theirs:,.0f} MB, ratio {ours / theirs:.2f}")
    return times[0], ours, met


def scales(job: str, paths: dict[int, Path]) -> bool:
    small, large = (measure(job, path, rows) for rows, path in paths.items())
    time, memory = large[0] / small[0], large[1] / small[1]
    print(f"{job}: ten times the rows take {time:.1f} times the time and {memory:.1f} times the memory\n")
    return small[2] and large[2] and max(time, memory) <= MOST_GROWTH


if __name__ == "__main__":
    if sys.platform != "linux":
        sys.exit("This benchmark reads peak memory from /proc, so it needs Linux.")
    with TemporaryDirectory() as folder:
        samples = {rows: Path(folder, f"{rows}.csv") for rows in SIZES}
        for rows, path in samples.items():
            write_sample(rows, path)
        results = [scales(job, samples) for job in JOBS]
    sys.exit(not all(results))
