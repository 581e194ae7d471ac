"""Times rivals in turn, so that a busy machine slows them alike."""

from collections.abc import Callable
from statistics import median
from time import perf_counter


def median_seconds(*rivals: Callable[[], object], rounds: int) -> list[float]:
    """Each rival's median time over interleaved rounds."""
    times: list[list[float]] = [[] for _ in rivals]
    for _ in range(rounds):
        for rival, its_times in zip(rivals, times, strict=True):
            start = perf_counter()
            rival()
            its_times.append(perf_counter() - start)
    return [median(its_times) for its_times in times]


def report_ratio(job: str, ours: float, theirs: float, *, peer: str, target: float | None) -> bool:
    """Print labkit's time as a share of the peer's, and return whether that meets the target."""
    met = target is None or ours / theirs <= target
    verdict = "" if target is None else f" ({'within' if met else 'ABOVE'} the target of {target})"
    print(
        f"{job}: labkit {1000 * ours:,.1f} ms, {peer} {1000 * theirs:,.1f} ms, "
        f"ratio {ours / theirs:.3f}{verdict}"
    )
    return met
