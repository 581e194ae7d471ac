"""Which weeks a week's drills, quiz and cards draw on."""

LAST_WEEK = 20
# A week that teaches nothing new revises every week from this one up to itself.
REVISES_FROM = {5: 1, 10: 6, 15: 11, 19: 16, LAST_WEEK: 1}


def weeks_of(week: int) -> range:
    """A teaching week alone, a practice week with its block, or the whole course. It ends at `week`."""
    return range(REVISES_FROM.get(week, week), week + 1)
