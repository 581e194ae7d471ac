"""Submits the right answer, each usual mistake and assorted nonsense to every question."""

import numpy as np
import pandas as pd
import pytest

import labkit as lk
from labkit.practice import questions
from labkit.practice.answers import Number

QUESTIONS = [each for week in questions.available_weeks() for each in questions.of_week(week).values()]
every_question = pytest.mark.parametrize("question", QUESTIONS, ids=[each.label for each in QUESTIONS])


def as_typed(answer, value):
    """The value itself and, for a number, the same rounded as the question asks."""
    is_roundable = isinstance(answer, Number) and np.round(value, answer.places).any()
    return [value, np.round(value, answer.places)] if is_roundable else [value]


@every_question
def test_the_right_answer_is_correct(question):
    for value in (question.answer.right, *question.answer.also):
        for given in as_typed(question.answer, value):
            assert lk.check(question.label, given).correct


@every_question
def test_each_mistake_gets_its_own_message(question):
    mistakes = question.answer.mistakes
    assert len({each.name for each in mistakes}) == len({each.message for each in mistakes})
    for mistake in mistakes:
        for given in as_typed(question.answer, mistake.value):
            verdict = lk.check(question.label, given)
            assert (verdict.verdict, verdict.mistake, verdict.message) == (
                "not yet",
                mistake.name,
                mistake.message,
            )


@every_question
def test_a_blank_is_not_attempted_and_nonsense_never_raises(question):
    for blank in (..., None, (..., ...)):
        assert lk.check(question.label, blank).verdict == "not attempted"
    model = lk.lm("y ~ x", lk.load("anscombe"))
    nonsense = [
        "what?",
        -987654.321,
        np.nan,
        [1, "a"],
        {},
        {"a": 1},
        pd.DataFrame({"a": [1.5] * 9}),
        len,
        10**400,
    ]
    for given in (*nonsense, model, lk.f_test(model), object()):
        verdict = lk.check(question.label, given)
        assert verdict.verdict == "not yet" and verdict.message


@every_question
def test_there_are_two_hints_and_nothing_gives_the_number_away(question):
    assert len(question.hints) == 2
    answer = question.answer
    if isinstance(answer, Number) and answer.places >= 2 and np.size(answer.right) == 1:
        digits = f"{abs(float(np.ravel(answer.right)[0])):.{answer.places}f}".lstrip("0")
        assert not any(
            digits in text for text in (*question.hints, *(each.message for each in answer.mistakes))
        )


@pytest.mark.parametrize("week", questions.available_weeks())
def test_most_of_a_weeks_questions_diagnose_a_mistake(week):
    assert np.mean([bool(each.answer.mistakes) for each in questions.of_week(week).values()]) > 0.7
