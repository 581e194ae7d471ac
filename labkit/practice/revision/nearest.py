"""Find the drill and the quiz question that come nearest to an exercise that went wrong."""

import re
from collections import Counter
from collections.abc import Mapping
from math import log, sqrt

STEM = 5  # letters, so that "centred" meets "centring"
FILLER = (
    "a an and are as at be by can do does each for from has have how in is it its no not of on one or so "
    "than that the then this to what when which with you your"
)


def nearest(text: str, candidates: Mapping[str, str]) -> str | None:
    """The key of the candidate that shares most with `text`. A word counts for less the more candidates have it."""
    stems = {key: _stems(each) for key, each in candidates.items()}
    holders = Counter(stem for each in stems.values() for stem in each)
    wanted = _stems(text)

    def likeness(key: str) -> float:
        shared = sum(log(len(stems) / holders[stem]) ** 2 for stem in sorted(wanted & stems[key]))
        return shared / sqrt(1 + len(stems[key]))

    return max(stems, key=likeness, default=None)


def _stems(text: str) -> set[str]:
    return {word[:STEM] for word in re.findall(r"[^\W\d_]+", text.casefold())} - set(FILLER.split())
