"""`revise`: a short session of drills and quiz questions, chosen from the student's own record."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import islice
from math import ceil
from random import Random

from IPython.display import display

from labkit.page.errors import LabkitError, counted
from labkit.page.tables import Block, Note, Page, Shown, Title
from labkit.practice import questions, record
from labkit.practice.answers import CORRECT, NOT_ATTEMPTED
from labkit.practice.course import Course, unit_of
from labkit.practice.drill import Problem, problems_of
from labkit.practice.drills.kinds import Kind, kinds_for
from labkit.practice.revision.asking import Form, as_blocks, folded_html
from labkit.practice.revision.folds import column
from labkit.practice.revision.nearest import nearest
from labkit.practice.revision.quiz import shuffle_options
from labkit.practice.revision.schedule import Outcome, Standing, standing_after
from labkit.practice.revision.source import QuizQuestion, content_of

QUESTIONS, DRILLS = 4, 2
MOST_TRIES = 20  # problems looked through for one in which a given mistake can be made
SAMPLES = 3  # problems read to learn what a kind is about

Material = Kind | QuizQuestion


@dataclass(frozen=True, repr=False)
class Session(Shown):
    """`reasons` says why each question, and then each problem, was chosen."""

    questions: tuple[QuizQuestion, ...]
    problems: tuple[Problem, ...]
    reasons: tuple[str, ...]

    def _opening(self) -> Page:
        names = [f"Question {number}" for number in range(1, len(self.questions) + 1)]
        names += [f"The drill on {problem.kind.topic}" for problem in self.problems]
        return Page(
            Title("Revision, chosen from your own work"),
            *(Note(f"**{name}:** {reason}") for name, reason in zip(names, self.reasons, strict=True)),
        )

    def blocks(self) -> list[Block]:
        drills = (block for problem in self.problems for block in problem.blocks())
        return [*self._opening().blocks(), *drills, *(as_blocks(self.questions) if self.questions else [])]

    def _ipython_display_(self) -> None:
        """In parts, because a notebook sets a drill's formulas only outside a widget."""
        display(self._opening())
        if self.questions:
            plain = {"text/html": column(folded_html(self.questions))}
            plain["text/plain"] = str(Page(*as_blocks(self.questions)))
            display(plain | Form(self.questions, above="").view(), raw=True)
        display(*self.problems)


def revise() -> Session | Page:
    """Set a short session of quiz questions and new drills: first on your own mistakes, then on your oldest work.

    Examples
    --------
    >>> revise()
    """
    return session_from(record.attempts(), Course.in_force(), datetime.now(UTC))


def session_from(attempts: Iterable[record.Attempt], course: Course, now: datetime) -> Session | Page:
    history = _History(course)
    for attempt in attempts:
        history.add(attempt)
    if not history.material:
        first = min(course.weeks)
        return Page(
            "**There is nothing to revise yet, and that is fine.** Revision is chosen from your own answers, "
            f"so it needs a few to start from. Try some of a week's exercises, or run `lk.quiz({first})` or "
            f"`lk.drill({first})` with the number of a week that you have read. Then run `lk.revise()` again.",
            Note("If you have done some already, see that this notebook is inside your course folder."),
        )
    random = Random(now.isoformat())
    standings = {key: standing_after(history.outcomes[key]) for key in history.material}

    def urgency(key: str) -> tuple[int, int, datetime]:
        standing = standings[key]
        if standing and standing.miss:
            return 0, standing.successes, standing.due
        return 1, 0, standing.last_seen if standing else history.begun[history.material[key].week]

    due = [key for key, each in standings.items() if not each or each.due <= now]
    if not due:
        wait = min(each.due for each in standings.values() if each) - now
        return Page(
            "**You are up to date.** An idea lasts longer if you leave a gap before you practise it again, so "
            f"come back in {counted(ceil(wait.total_seconds() / 86400), 'day')}, or go on to a new week."
        )
    random.shuffle(due)  # so that ties fall differently each time
    ranked = [(history.material[key], standings[key]) for key in sorted(due, key=urgency)]
    asked = [(each, standing) for each, standing in ranked if isinstance(each, QuizQuestion)][:QUESTIONS]
    drilled = [(each, standing) for each, standing in ranked if isinstance(each, Kind)][:DRILLS]
    return Session(
        shuffle_options([each for each, _ in asked], random),
        tuple(_new_problem(kind, standing, course, random) for kind, standing in drilled),
        (*(_reason(*each) for each in asked), *(_reason(*each) for each in drilled)),
    )


class _History:
    """What a record says about each drill kind and quiz question of the weeks that the student has begun."""

    def __init__(self, course: Course) -> None:
        self.course = course
        self.begun: dict[int, datetime] = {}
        self.material: dict[str, Material] = {}
        self.outcomes: dict[str, list[Outcome]] = defaultdict(list)
        self._solved: set[str] = set()
        self._practice: dict[tuple[str, str | None], list[str]] = {}
        self._samples: dict[str, list[Problem]] = {}

    def add(self, attempt: record.Attempt) -> None:
        week = unit_of(attempt.item)
        if attempt.verdict == NOT_ATTEMPTED or not isinstance(week, int) or week not in self.course.weeks:
            return
        for each in self.course.weeks_of(week):
            self._begin(each, attempt.time)
        is_right = attempt.verdict == CORRECT
        if attempt.kind == "quiz":
            self.outcomes[f"quiz {attempt.item}"].append(Outcome(attempt.time, is_right))
        elif attempt.kind == "drill" and attempt.item not in self._solved:
            if is_right:  # running its cell again on another day is no new success
                self._solved.add(attempt.item)
            outcome = Outcome(attempt.time, is_right, mistake=attempt.mistake)
            self.outcomes[f"drill {attempt.item.rpartition(':')[0]}"].append(outcome)
        elif attempt.kind == "check" and not is_right:
            slip = (attempt.item, attempt.mistake)
            if slip not in self._practice:
                self._practice[slip] = self._practice_for(week, *slip)
            for key in self._practice[slip]:
                self.outcomes[key].append(Outcome(attempt.time, False, *slip))

    def _begin(self, week: int, time: datetime) -> None:
        if week not in self.begun:
            self.begun[week] = time
            self.material |= {f"quiz {each.item}": each for each in content_of(week, self.course).questions}
            self.material |= {f"drill {each.item}": each for each in kinds_for(week, self.course)}

    def _practice_for(self, week: int, label: str, mistake: str | None) -> list[str]:
        """A drill that can catch the same mistake, if there is one. Otherwise, and for the question, go by words."""
        try:
            exercise = questions.find(label, self.course)
            usual = exercise.answer.mistakes if mistake else ()
        except LabkitError:  # it has left the course since
            return []
        told = (each.message for each in usual if each.name == mistake)
        about = " ".join([exercise.title, *exercise.hints, mistake or "", *told])
        asked, kinds, catching = {}, {}, {}
        for key, each in self.material.items():
            if each.week not in self.course.weeks_of(week):
                continue
            if isinstance(each, QuizQuestion):
                asked[key] = " ".join([each.ask, each.options[0].text, *(one.why for one in each.options)])
                continue
            if key not in self._samples:
                self._samples[key] = list(islice(problems_of(each, self.course), SAMPLES))
            slips = [slip for problem in self._samples[key] for slip in problem.task.answer.mistakes]
            kinds[key] = " ".join([each.topic, *(f"{slip.name} {slip.message}" for slip in slips)])
            if any(slip.name == mistake for slip in slips):
                catching[key] = kinds[key]
        return [key for key in (nearest(about, asked), nearest(about, catching or kinds)) if key]


def _new_problem(kind: Kind, standing: Standing | None, course: Course, random: Random) -> Problem:
    mistake = standing.miss.mistake if standing and standing.miss else None
    tried = []
    for problem in islice(problems_of(kind, course, start=random.randrange(100_000)), MOST_TRIES):
        if mistake is None or any(each.name == mistake for each in problem.task.answer.mistakes):
            return problem
        tried.append(problem)
    return tried[0]


def _reason(material: Material, standing: Standing | None) -> str:
    if not standing:
        return f"from week {material.week}, and you have not tried it yet."
    if not standing.miss:
        return f"from week {material.week}. You got it right before, so see whether it has stayed with you."
    if standing.successes:
        return "you have put this right since you missed it. Another go will help it to last."
    if label := standing.miss.source:
        work = "exercise" if "." in label else "the lesson's task"
        return f"the nearest practice to {work} {label}, where you slipped."
    return "another chance at one that you missed."
