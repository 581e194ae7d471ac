"""A label is for ever: students keep old copies, so each must keep its data, its answer and its mistakes' names."""

import json

import pytest

from labkit.practice import questions
from labkit.practice.course import Course, unit_of
from tests.course.released import RELEASED, fingerprint, meaning

DATA, LABELS = json.loads(RELEASED.read_text(encoding="utf-8")).values()
COURSE = Course.built_in()


@pytest.mark.parametrize("label", LABELS)
def test_a_released_label_keeps_its_answer_or_is_retired(label):
    labels = questions.labels_of(
        unit_of(label), COURSE, questions.CHECKS if "." in label else questions.TASKS
    )
    assert label in labels, f'To take it out, leave retired("{label}") in its file.'
    if question := labels[label]:
        then, now = LABELS[label], meaning(question.answer)
        assert now["kind"] == then["kind"]
        right = (
            then["right"] if then["kind"] == "Choice" else pytest.approx(then["right"], rel=1e-6, abs=1e-12)
        )
        assert now["right"] == right
        assert set(then["mistakes"]) <= set(now["mistakes"])


@pytest.mark.parametrize("name", DATA)
def test_released_data_are_unchanged(name):
    assert fingerprint(name) == DATA[name]
