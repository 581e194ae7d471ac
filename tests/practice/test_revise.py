"""Quiz marking, drills' hints, and what `revise` sets at a given time from a given record."""

import re
from datetime import UTC, datetime, timedelta

import numpy as np
import pytest

import labkit as lk
from labkit.page.tables import Math
from labkit.practice import record
from labkit.practice.answers import CORRECT, NOT_YET, Number
from labkit.practice.course import Course
from labkit.practice.drills.kinds import kinds_for
from labkit.practice.revision.asking import Form
from labkit.practice.revision.revise import session_from
from labkit.practice.revision.schedule import Outcome, standing_after

START = datetime(2030, 1, 7, 10, tzinfo=UTC)
COURSE = Course.built_in()
ASKED = lk.quiz(4).questions


@pytest.fixture(autouse=True)
def students_folder(tmp_path, monkeypatch):
    (tmp_path / record.COPIED).write_text("{}")
    monkeypatch.delenv(record.SWITCHED_OFF, raising=False)
    monkeypatch.chdir(tmp_path)


def day(number):
    return START + timedelta(days=number)


def session(today, *attempts):
    return session_from([record.Attempt(day(when), *rest) for when, *rest in attempts], COURSE, day(today))


def items(shown):
    return [each.item for each in (*shown.questions, *(problem.kind for problem in shown.problems))]


def place(question, correct):
    return [option.correct for option in question.options].index(correct)


def test_a_quiz_explains_after_an_answer_and_counts_only_the_first():
    form = Form(ASKED[:2], "")
    assert "Both mean squares" not in str(form.get_state())
    form.take(1, place(ASKED[1], False))
    form.take(1, place(ASKED[1], True))
    assert (
        list(form.marks["answered"]) == ["1"] and "Both mean squares" in form.marks["answered"]["1"]["html"]
    )
    assert "0 right out of 1" in form.marks["standing"]
    form.take(0, place(ASKED[0], True))
    assert "Your score: 1 out of 2." in form.marks["standing"]
    kept = [(each.kind, each.item, each.verdict) for each in record.attempts()]
    assert kept == [("quiz", ASKED[1].item, NOT_YET), ("quiz", ASKED[0].item, CORRECT)]
    assert items(lk.revise())[0] == ASKED[1].item


def test_a_missed_drill_comes_back_with_new_numbers_even_from_a_practice_week():
    problem = next(each for seed in range(20) if (each := lk.drill(5, seed)).kind.name == "f_table")
    problem.check(...)
    problem.check(problem.task.answer.mistakes[0].value)
    assert [each.mistake for each in record.attempts()] == ["swapped_df"]
    again = lk.revise().problems[0]
    assert again.kind.name == "f_table" and again.task.answer.right != problem.task.answer.right
    assert str(again) == str(lk.drill(again.week, again.seed))


def test_gaps_grow_with_each_success_and_a_miss_starts_them_again():
    outcomes = [Outcome(day(0), False)]
    assert standing_after(outcomes).due == day(0)
    for today, next_time in [(0, 1), (0.1, 1), (1, 4), (2, 4), (4, 11), (11, 32), (32, 92), (92, 152)]:
        outcomes.append(Outcome(day(today), True))
        assert day(next_time - 0.5) < standing_after(outcomes).due <= day(next_time)
    outcomes += [Outcome(day(100), False), Outcome(day(101), True)]
    assert day(101) < standing_after(outcomes).due <= day(102)


def test_a_mended_miss_rests_and_then_comes_first():
    item = ASKED[3].item
    attempts = [(0, "quiz", item, NOT_YET), (0.01, "quiz", item, CORRECT)]
    assert item not in items(session(0.1, *attempts))
    assert items(session(1, *attempts))[0] == item


def test_running_a_solved_drill_again_is_no_new_success():
    attempts = [(0, "drill", "4:f_table:4_0", NOT_YET), (0.01, "drill", "4:f_table:4_0", CORRECT)]
    assert "4:f_table" in items(session(2.1, *attempts, (2, "drill", "4:f_table:4_0", CORRECT)))
    assert "4:f_table" not in items(session(2.1, *attempts, (2, "drill", "4:f_table:4_7", CORRECT)))


def test_an_exercises_mistake_comes_first_and_then_the_oldest_week():
    attempts = [(0, "check", "1.1", CORRECT), (7, "check", "2.1", CORRECT)]
    assert {item.partition(":")[0] for item in items(session(8, *attempts))} == {"1"}
    shown = session(22, *attempts, (21, "check", "4.7", NOT_YET, "different_rows"))
    assert [each.week for each in shown.questions] == [4, 1, 1, 1]
    assert [each.kind.week for each in shown.problems] == [4, 1]
    assert shown.problems[0].kind.name == "nested_pair" and "exercise 4.7" in str(shown)


def test_a_lessons_task_counts_too(tmp_path):
    (tmp_path / "course/week04").mkdir(parents=True)
    (tmp_path / "course/syllabus.toml").write_text("[[week]]\nnumber = 4\nborrowed = true")
    (tmp_path / "course/week04/your_turn.py").write_text(
        "from labkit.practice.answers import Number\nfrom labkit.practice.questions import question\n"
        "question('4z', 'Working out AIC')(lambda: Number(2.5))"
    )
    record.note("check", "4z", NOT_YET, "base_10")
    assert lk.revise().problems[0].kind.name == "criteria"


def test_what_has_left_the_course_is_ignored():
    gone = [("quiz", "4:gone"), ("drill", "4:gone:4_1"), ("check", "4.99"), ("quiz", "77:x"), ("quiz", "")]
    shown = session(1, *((0, *each, NOT_YET) for each in gone))
    assert len(shown.reasons) == 6 and all("not tried it yet" in reason for reason in shown.reasons)


def test_with_nothing_to_set_it_says_what_to_do():
    assert "lk.quiz(1)" in str(lk.revise())
    done = [(0, "quiz", each.item, CORRECT) for each in ASKED]
    done += [(0, "drill", f"{each.item}:4_0", CORRECT) for each in kinds_for(4, COURSE)]
    assert "come back in 2 days" in str(session(1, *done))
    assert len(items(session(3, *done))) == 6


@pytest.mark.parametrize("seed", range(2 * len(kinds_for(20, COURSE))))
def test_every_drill_has_hints_and_none_gives_the_answer(seed):
    problem = lk.drill(20, seed)
    first, *_, last = (problem.hint() for _ in range(3))
    assert "Hint 1" in str(first) and "Hint 2" not in str(first) and "Hint 2" in str(last)
    answer = problem.task.answer
    if isinstance(answer, Number):
        formulas = " ".join(block.text() for block in last.blocks() if isinstance(block, Math))
        assert set(re.findall(r"(?<![_\d.])\d[\d.]*", formulas)) <= {"1", "2"}
        for week, other in re.findall(r"run lk.drill\((\d+), seed=(\d+)\)\.work", str(last)):
            example = lk.drill(int(week), int(other))
            assert example.kind.item == problem.kind.item
            assert not set(np.ravel(example.task.answer.right)) & set(np.ravel(answer.right))
    else:
        assert f"({answer.right})" not in str(last) and str(last).count("rule out") == 1
