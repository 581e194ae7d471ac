"""What each released label means. At a release, add the new ones: python -m tests.course.released

Nothing that is already in released.json is ever changed. A different question takes a new label.
"""

import json
from hashlib import sha256
from pathlib import Path

import numpy as np

import labkit as lk
from labkit.data.shipped import catalogue
from labkit.practice import questions
from labkit.practice.answers import Choice, Fit, Function
from labkit.practice.course import Course

RELEASED = Path(__file__).with_name("released.json")


def meaning(answer):
    """A model is known by its predictions, and a function by its results."""
    if isinstance(answer, Choice):
        right = answer.right
    elif isinstance(answer, Fit):
        right = _in_brief(answer.right.fitted)
    elif isinstance(answer, Function):
        right = _in_brief(np.concatenate([np.ravel(answer.right(*trial)) for trial in answer.trials]))
    else:
        right = np.ravel(answer.right).astype(float).tolist()
    return {
        "kind": type(answer).__name__,
        "right": right,
        "mistakes": [each.name for each in answer.mistakes],
    }


def _in_brief(values):
    values = np.asarray(values, dtype=float)
    return [len(values), values[0], values[-1], values.mean(), values.std()]


def fingerprint(name):
    return sha256(lk.load(name).to_csv(float_format="%.10g", lineterminator="\n").encode()).hexdigest()


def add_new():
    released = (
        json.loads(RELEASED.read_text(encoding="utf-8")) if RELEASED.exists() else {"data": {}, "labels": {}}
    )
    for name in catalogue():
        released["data"].setdefault(name, fingerprint(name))
    for label, question in _every_question():
        released["labels"].setdefault(label, meaning(question.answer))
    parts = (
        f'"{part}": {{\n'
        + ",\n".join(f'"{key}": {json.dumps(value)}' for key, value in entries.items())
        + "\n}"
        for part, entries in released.items()
    )
    RELEASED.write_text("{" + ",\n".join(parts) + "}\n", encoding="utf-8", newline="\n")


def _every_question():
    course = Course.built_in()
    for unit in course.units:
        for file in (questions.CHECKS, questions.TASKS):
            yield from (pair for pair in questions.labels_of(unit, course, file).items() if pair[1])


if __name__ == "__main__":
    add_new()
