"""`diagram`: a lesson's picture of an idea, from the diagrams.py in its week's folder."""

from collections.abc import Callable
from dataclasses import dataclass

from labkit.page.errors import LabkitError, did_you_mean, listing
from labkit.page.figure import Plot, course_style
from labkit.practice.authored import run_file, running
from labkit.practice.course import Course

DIAGRAMS = "diagrams.py"


@dataclass(frozen=True)
class Diagram:
    name: str
    draw: Callable[[], Plot]


def drawn_as(name: str) -> Callable[[Callable[[], Plot]], Diagram]:
    """Register a function that draws one diagram. Its caption becomes the picture's alt text."""
    return lambda draw: Diagram(name, draw)


def diagram(week: int | str, name: str = "") -> Plot:
    """Draw one of a lesson's diagrams. You do not need to learn how they are made.

    Examples
    --------
    >>> diagram(4, "nested models")
    """
    course = Course.in_force()
    unit = (
        week if isinstance(week, int | str) and week in course.units else course.require_week(week, "diagram")
    )
    found = {
        each.name: (each, path)
        for path in course.files(unit, DIAGRAMS)
        for each in run_file(path).values()
        if isinstance(each, Diagram)
    }
    if not isinstance(name, str) or name not in found:
        raise LabkitError(
            f"That lesson has no diagram called {name!r}.{did_you_mean(name, found)} "
            f"It has {listing(map(repr, found), most=30) or 'none'}."
        )
    chosen, path = found[name]
    with course_style(), running(path, f'diagram "{name}"'):
        return chosen.draw()
