"""A text progress bar, which stays silent unless the wait becomes noticeable."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from time import monotonic

QUIET_SECONDS = 3.0
_SECONDS_BETWEEN = 0.25
_WIDTH = 30


@contextmanager
def progress_bar(total: int, noun: str) -> Iterator[Callable[[int], None]]:
    """Gives a function to call with the number done so far."""
    due, is_shown = monotonic() + QUIET_SECONDS, False

    def advance(done: int) -> None:
        nonlocal due, is_shown
        if is_shown if done == total else monotonic() >= due:
            bar = "#" * (_WIDTH * done // total)
            print(f"\r[{bar:.<{_WIDTH}}] {done:,} of {total:,} {noun}", end="", flush=True)
            due, is_shown = monotonic() + _SECONDS_BETWEEN, True

    try:
        yield advance
    finally:
        if is_shown:
            print()
