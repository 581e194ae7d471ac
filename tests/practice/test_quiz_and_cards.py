"""What `quiz`, `cards` and `glossary` choose, show and refuse."""

from collections import Counter
from xml.etree import ElementTree

import numpy as np
import pytest

import labkit as lk
from labkit.practice.course import Course
from labkit.practice.revision import source

BLOCKS = {5: range(1, 6), 10: range(6, 11), 15: range(11, 16), 19: range(16, 20), 20: range(1, 20)}
ONE_QUESTION = """
[[question]]
section = 2
ask = "Is <b>this</b> $5 or $6?"
right.option = "<script>Yes"
right.why = "Because & so."
  [[question.wrong]]
  option = "No"
  why = "A muddle."

[terms]
"<i>term" = "What it <img src=x> means."
"""


@pytest.fixture
def week_one(tmp_path, monkeypatch):
    (tmp_path / "course/week01").mkdir(parents=True)
    (tmp_path / "course/syllabus.toml").write_text('[[week]]\nnumber = 1\ntitle = "One"')
    monkeypatch.chdir(tmp_path)
    return tmp_path / "course/week01/quiz.toml"


def tree(shown):
    return ElementTree.fromstring(shown._repr_html_().replace("&nbsp;", " "))


def said(element):
    return "".join(element.itertext())


def right_places(quiz):
    return [[option.correct for option in question.options].index(True) for question in quiz.questions]


@pytest.mark.parametrize("week", BLOCKS)
def test_a_practice_week_revises_every_week_of_its_block(week):
    questions = lk.quiz(week).questions
    assert {question.week for question in questions} == set(BLOCKS[week])
    assert len({question.ask for question in questions}) == len(questions)
    terms = tuple(term for each in BLOCKS[week] for term in source.content_of(each, Course.built_in()).terms)
    assert set(lk.cards(week).terms) < set(terms) if week == 20 else lk.cards(week).terms == terms


def test_other_seeds_reach_every_question_of_the_block():
    asked = {question.ask for seed in range(60) for question in lk.quiz(5, seed=seed).questions}
    assert asked == {
        question.ask
        for week in BLOCKS[5]
        for question in source.content_of(week, Course.built_in()).questions
    }


def test_a_seed_repeats_and_another_reorders():
    assert lk.quiz(4) == lk.quiz("4") == lk.quiz(np.int64(4)) != lk.quiz(4, seed=1)
    assert lk.cards(4, seed=1) == lk.cards(4, seed=1)
    assert lk.cards(4, seed=1).terms != lk.cards(4).terms
    assert set(lk.cards(4, seed=1).terms) == set(lk.cards(4).terms)


def test_position_does_not_give_the_answer_away():
    quizzes = [right_places(lk.quiz(week)) for week in range(1, 21)]
    for places in quizzes:
        assert max(Counter(places).values()) <= 0.4 * len(places)
    everywhere = Counter(place for places in quizzes for place in places)
    assert [count / everywhere.total() for count in everywhere.values()] == pytest.approx(
        [0.25] * 4, abs=0.05
    )
    assert len({tuple(places[:6]) for places in quizzes}) > 15


@pytest.mark.parametrize("week", range(1, 21))
def test_closed_options_look_alike_and_open_ones_say_the_verdict_in_words(week):
    quiz = lk.quiz(week)
    options = [option for question in quiz.questions for option in question.options]
    folds = tree(quiz).findall(".//details")
    assert len({(str(fold.attrib), str(fold[0].attrib)) for fold in folds}) == 1
    for option, fold in zip(options, folds, strict=True):
        assert "open" not in fold.attrib
        assert not set("✓✗") & set(said(fold[0]))
        assert said(fold[1]).startswith("✓ Right." if option.correct else "✗ Not this one.")


def test_the_text_form_keeps_the_answers_to_the_end():
    quiz = lk.quiz(4)
    questions, answers = str(quiz).split("\nAnswers\n")
    assert "What does an F-ratio compare?" in questions
    assert not set("✓✗") & set(questions)
    assert [line.split()[0] for line in answers.splitlines() if "✓" in line] == [
        f"{'ABCD'[place]}." for place in right_places(quiz)
    ]
    terms, definitions = str(lk.cards(4)).split("\nDefinitions\n")
    assert "mean square" in terms and "divided" not in terms
    assert "mean square (MS): A sum of squares divided by its degrees of freedom." in definitions


def test_the_glossary_is_the_cards_in_alphabetical_order():
    before_revision = {term for term in lk.glossary().terms if term.week < 20}
    assert before_revision == {term for week in (5, 10, 15, 19) for term in lk.cards(week).terms}
    assert len(set(lk.cards(20).terms)) == 30 and set(lk.cards(20).terms) != set(lk.cards(20, seed=1).terms)
    page = tree(lk.glossary())
    entries = {said(name): said(text) for name, text in zip(page.iter("dt"), page.iter("dd"), strict=True)}
    some = ["AIC", "centring", "χ² distribution", "deviance", "η² (eta squared)", "F-ratio", "factor"]
    assert [name for name in entries if name in some] == some
    assert "(Week 4)" in entries["AIC"]
    letters = [said(heading) for heading in page.iter("h2")]
    assert letters == sorted(set(letters))


@pytest.mark.parametrize("call", [lk.quiz, lk.cards])
@pytest.mark.parametrize(
    "week", [0, 21, -1, 4.3, True, "four", "", [4], None, "9" * 5000], ids=lambda w: str(w)[:5]
)
def test_a_bad_week_is_refused(call, week):
    with pytest.raises(lk.LabkitError, match=rf"from 1 to 20, as in lk\.{call.__name__}\(4\)"):
        call(week)


@pytest.mark.parametrize("call", [lk.quiz, lk.cards])
@pytest.mark.parametrize("seed", [-1, 0.5, "a"])
def test_a_bad_seed_is_refused(call, seed):
    with pytest.raises(lk.LabkitError, match="seed must be a whole number"):
        call(4, seed=seed)


def test_an_instructors_text_stays_text(week_one):
    week_one.write_text(ONE_QUESTION, encoding="utf-8-sig")  # as Notepad may save it
    assert "Is <b>this</b> $5 or $6?" in said(tree(lk.quiz(1)))
    assert "<script>Yes" in said(tree(lk.quiz(1)))
    assert [said(part) for part in tree(lk.cards(1)).find("details")] == [
        "<i>term",
        "What it <img src=x> means. (Week 1)",
    ]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"No"', '"No', "week01.quiz.toml cannot be read.*line 8"),
        (
            "[[question]]",
            "[[questions]]",
            "quiz.toml: 'questions' does not belong here. Did you mean 'question'",
        ),
        ("ask =", "# ask =", "question 1: ask is missing"),
        ("section = 2", 'section = "two"', "question 1: section must be a whole number"),
        ('why = "A muddle."', "", "question 1, wrong option 1: why is missing"),
        ('"Because & so."', '" "', "question 1, right option: why must be some text"),
        ("[[question.wrong]]", "[question.wrong]", "wrong must be a list of tables"),
        ("[terms]", '[[question.wrong]]\noption = "a"\nwhy = "b"\n' * 5 + "[terms]", "from 1 to 5"),
        ('"What it <img src=x> means."', "3", r"\[terms\]: <i>term must be some text"),
    ],
)
def test_a_slip_in_a_file_is_named(week_one, old, new, message):
    week_one.write_text(ONE_QUESTION.replace(old, new), encoding="utf-8")
    with pytest.raises(lk.LabkitError, match=message):
        lk.quiz(1)


def test_a_term_may_have_an_example(week_one):
    term = 'slope = { means = "A rise.", example = "2 <b>marks an hour." }\n'
    week_one.write_text(ONE_QUESTION + term, encoding="utf-8")
    for shown in (lk.cards(1), lk.glossary()):
        for text in (str(shown), said(tree(shown))):
            assert (
                text.count("Example:") == 1 and "A rise." in text and "Example: 2 <b>marks an hour." in text
            )
    week_one.write_text(ONE_QUESTION + term.replace("means", "mean"), encoding="utf-8")
    with pytest.raises(lk.LabkitError, match="slope: 'mean' does not belong"):
        lk.cards(1)


def test_an_id_outlasts_rewording_and_is_used_once(week_one):
    named = ONE_QUESTION.replace("section = 2", 'id = "price"\nsection = 2')
    for text in (named, named.replace("Is <b>", "Was <b>").replace("section = 2", "section = 5")):
        week_one.write_text(text, encoding="utf-8")
        assert lk.quiz(1).questions[0].item == "1:price"
    week_one.write_text(named.partition("[terms]")[0] + named, encoding="utf-8")
    with pytest.raises(lk.LabkitError, match='question 2: this week already has the id "price"'):
        lk.quiz(1)


def test_every_question_of_the_course_has_an_id():
    for path in Course.built_in().folder.glob("week*/quiz.toml"):
        assert all("id" in entry for entry in source.read_toml(path).get("question", [])), path
