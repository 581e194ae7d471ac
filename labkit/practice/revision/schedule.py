"""When something should come back: at once after a miss, and after a longer gap with each success."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta

DAYS_AFTER_SUCCESSES = (0, 1, 3, 7, 21, 60)
EARLY = timedelta(hours=8)  # so that one evening's work is due the next morning


@dataclass(frozen=True)
class Outcome:
    """`source` and `mistake` describe a miss: where it was made, and its name."""

    time: datetime
    is_right: bool
    source: str = ""
    mistake: str | None = None


@dataclass(frozen=True)
class Standing:
    """`successes` counts those since the last `miss`."""

    due: datetime
    last_seen: datetime
    successes: int
    miss: Outcome | None


def standing_after(outcomes: Iterable[Outcome]) -> Standing | None:
    """A success before its time earns no longer gap, because five in one sitting show no more than one does."""
    standing = None
    for outcome in sorted(outcomes, key=lambda each: each.time):
        if not outcome.is_right:
            standing = Standing(outcome.time, outcome.time, 0, outcome)
        elif standing and outcome.time < standing.due:
            standing = Standing(standing.due, outcome.time, standing.successes, standing.miss)
        else:
            # What was right at the first try skips the shortest gap.
            successes = standing.successes + 1 if standing else 2
            gap = timedelta(days=DAYS_AFTER_SUCCESSES[min(successes, len(DAYS_AFTER_SUCCESSES) - 1)])
            standing = Standing(
                outcome.time + gap - EARLY, outcome.time, successes, standing.miss if standing else None
            )
    return standing
