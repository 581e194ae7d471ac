"""A drill's hints, drawn from its own topic, working and options, so that a new kind needs none written."""

import numpy as np

from labkit.page.tables import Block, Math
from labkit.practice.answers import Number
from labkit.practice.drills.kinds import Kind, Task
from labkit.practice.drills.layout import Worked


def hints_for(kind: Kind, task: Task, example: str | None) -> list[list[Block]]:
    """Gentlest first. `example` is the call that sets a problem like this one, with a different answer."""
    hints: list[list[Block]] = [
        [
            f"The topic is: {kind.topic}. Week {kind.week}'s lesson teaches it, so look there first. "
            "Then note down what you are asked for, and which of the facts given you need."
        ]
    ]
    if formulas := [step.lines[0] for step in task.working if isinstance(step, Worked)]:
        hints.append(["Find each part of this in the problem, and then put its number in.", Math(*formulas)])
    if example:
        hints.append(
            [
                f"To see the same kind of problem with other numbers, run `{example}`. "
                f"Then run `{example}.working()`, and follow its steps with your own numbers."
            ]
        )
    if not isinstance(task.answer, Number) and len(task.answer.mistakes) > 1:
        wrong = task.answer.mistakes[0]
        hints.append(
            [f"You can rule out ({wrong.value}). Ask yourself why, and try the others in the same way."]
        )
    return hints


def shares_no_number(task: Task, other: Task) -> bool:
    """Whether one problem's solution can be shown without showing any part of the other's answer."""
    if not (isinstance(task.answer, Number) and isinstance(other.answer, Number)):
        return False  # the same option may be right in both
    ours, theirs = (np.abs(np.ravel(each.answer.right)) for each in (task, other))
    return bool((np.abs(np.subtract.outer(ours, theirs)) > 2 * 10.0**-task.answer.places).all())
