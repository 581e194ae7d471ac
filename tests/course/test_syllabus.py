"""The syllabus is the one list of weeks: the folders, the notebooks and the docs' tables follow it."""

import runpy
from pathlib import Path

import nbformat

from labkit.course.explorers import SHOWS
from labkit.practice.course import Course

ROOT = Path(__file__).parents[2]
COURSE = Course.built_in()


def test_the_tables_in_the_docs_are_up_to_date():
    assert list(runpy.run_path(str(ROOT / "docs/tables.py"))["outdated"]()) == [], (
        "Type: python docs/tables.py"
    )


def test_every_lesson_is_listed_under_its_own_title():
    titles = {
        path.stem: nbformat.read(path, as_version=4).cells[0].source.partition("\n")[0]
        for path in ROOT.glob("notebooks/*.ipynb")
    }
    for extra in COURSE.extras:
        assert titles.pop(extra.notebook) == f"# {extra.title}"
    assert {int(name[:2]): title for name, title in titles.items()} == {
        number: f"# Week {number}: {week.title}" for number, week in COURSE.weeks.items()
    }


def test_every_week_has_one_block_and_a_folder_with_its_checks_and_plan():
    assert [week for block in COURSE.blocks for week in block.weeks] == list(COURSE.weeks)
    assert {int(path.parent.name[4:]) for path in COURSE.folder.glob("week*/checks.py")} == set(COURSE.weeks)
    assert all(COURSE.files(week, "plan.md") for week in COURSE.weeks)


def test_every_explorer_is_listed():
    assert {path.stem for path in COURSE.folder.glob("explorers/[!_]*.py")} == set(SHOWS)
