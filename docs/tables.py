"""Write the tables that the docs take from the course, and the glossary: python docs/tables.py"""

import ast
import re
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path

from nbformat.v4 import new_markdown_cell

import labkit as lk
from labkit.cli.lesson_explorers import explorer_call, statements_of
from labkit.cli.materials import notebook_bytes, read_notebook
from labkit.course.explorers import SHOWS
from labkit.page.errors import listing
from labkit.practice.course import Course
from labkit.practice.drills.kinds import kinds_for
from labkit.practice.revision.source import Term

ROOT = Path(__file__).resolve().parents[1]
COURSE = Course.built_in()
MARKED = re.compile(r"(?s)(<!-- (\w+): written by docs/tables\.py -->\n).*?(<!-- end -->)")


def weeks() -> str:
    rows = [
        (number, f"[{week.title}](notebooks/{_lesson(number).name})", _names(_explorers_in(number)))
        for number, week in COURSE.weeks.items()
    ]
    return _table(["Week", "Lesson", "Explorers"], rows)


def plans() -> str:
    def link(week: int) -> str:
        return f"[{week}. {COURSE.weeks[week].title}](../labkit/course/week{week:02}/plan.md)"

    rows = [
        (number, block.title, "<br>".join(map(link, block.weeks)))
        for number, block in enumerate(COURSE.blocks, start=1)
    ]
    return _table(["Block", "Subject", "Plans"], rows)


def explorers() -> str:
    rows = [
        (
            f"`{name}`",
            ", ".join(str(week) for week in COURSE.weeks if name in _explorers_in(week)),
            shows,
            _controls(name),
        )
        for name, shows in SHOWS.items()
    ]
    return _table(["Explorer", "Weeks", "Shows", "Controls"], rows)


def drills() -> str:
    def problems(week: int) -> str:
        if len(covered := COURSE.weeks_of(week)) == len(COURSE.weeks):
            return "any from the whole course"
        if len(covered) > 1:
            return f"any from weeks {listing(covered[:-1])}"
        return "; ".join(kind.topic for kind in kinds_for(week, COURSE))

    return _table(["Week", "Problems"], [(week, problems(week)) for week in COURSE.weeks])


TABLES = {table.__name__: table for table in (weeks, plans, explorers, drills)}


def glossary(path: Path) -> str:
    """The notebook's opening cell, and then the terms as Markdown, which Ctrl + F can search."""

    def entry(term: Term) -> str:
        name = re.sub(r"\*([^*]+)\*", r"<i>\1</i>", term.name)
        week = f"[Week {term.week}]({_lesson(term.week).name})"
        return f"**{name}**: {term.definition} ({week})<br>\n*Example:* {term.example}"

    notebook = read_notebook(path)
    notebook.cells[1:] = [
        new_markdown_cell("\n\n".join([f"## {letter}", *map(entry, terms)]), id=f"letter-{ord(letter)}")
        for letter, terms in lk.glossary().by_letter()
    ]
    return notebook_bytes(notebook).decode()


def outdated() -> dict[Path, str]:
    """Each page whose tables are not up to date, with the text that it should have."""
    pages = {
        page: page.read_text(encoding="utf-8") for page in [ROOT / "README.md", *ROOT.glob("docs/**/*.md")]
    }
    fresh = {
        page: MARKED.sub(lambda mark: f"{mark[1]}\n{TABLES[mark[2]]()}\n\n{mark[3]}", text)
        for page, text in pages.items()
    }
    terms = ROOT / "notebooks" / "glossary.ipynb"
    pages[terms], fresh[terms] = terms.read_text(encoding="utf-8"), glossary(terms)
    return {page: text for page, text in fresh.items() if text != pages[page]}


def _lesson(week: int) -> Path:
    (path,) = ROOT.glob(f"notebooks/{week:02}_*.ipynb")
    return path


@cache
def _explorers_in(week: int) -> list[str]:
    calls = filter(None, map(explorer_call, statements_of(_lesson(week))))
    return list(dict.fromkeys(ast.unparse(call.func).rpartition(".")[2] for call in calls))


def _controls(name: str) -> str:
    explorer = getattr(lk.explore, name)()
    controls = [f"`{key}` ({control.description})" for key, control in explorer.controls.items()]
    return "; ".join(controls if explorer.seed is None else [*controls, "`seed`"])


def _names(names: Iterable[str]) -> str:
    return ", ".join(f"`{name}`" for name in names)


def _table(heads: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    head, *body = (f"| {' | '.join(map(str, row))} |" for row in [heads, *rows])
    return "\n".join([head, "|" + "---|" * len(heads), *body])


if __name__ == "__main__":
    for page, text in outdated().items():
        page.write_text(text, encoding="utf-8", newline="\n")
        print(f"{page.relative_to(ROOT)}: written")
