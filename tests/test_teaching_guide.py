"""The teaching guide and the explorers' reference say only what is true of the notebooks and the package."""

import ast
import re
from collections import defaultdict
from functools import cache
from pathlib import Path

import pytest

import labkit as lk
from labkit.cli.lesson_explorers import explorer_call, explorers_of, statements_of
from labkit.cli.materials import read_notebook, week_of
from labkit.practice import questions

ROOT = Path(__file__).parents[1]
GUIDE = ROOT / "docs" / "teaching.md"
BLOCKS = sorted((ROOT / "docs" / "teaching").glob("block-*.md"))
REFERENCE = ROOT / "docs" / "reference" / "explorers.md"
LESSONS = {week: path for path in sorted((ROOT / "notebooks").glob("*.ipynb")) if (week := week_of(path))}
LAB_MINUTES = 120
SERIES = r"(\d+(?:\.\d+)?(?:(?:, | and | to )\d+(?:\.\d+)?)*)"  # such as "1 to 3 and 5"

every_week = pytest.mark.parametrize("week", LESSONS)
every_page = pytest.mark.parametrize("page", [GUIDE, *BLOCKS], ids=lambda page: page.name)


def read(page):
    return page.read_text(encoding="utf-8")


def plan_of(week):
    (plan,) = re.findall(rf"(?ms)^## Week {week}: .*?(?=^## |\Z)", read(BLOCKS[(week - 1) // 5]))
    return plan


def rows_of(text, heading):
    """The cells of the table whose first column has this heading."""
    (body,) = re.findall(rf"(?m)^\| {heading} \|.*\n\|[-|]+\n((?:\|.*\n)+)", text)
    return [line[2:-2].split(" | ") for line in body.splitlines()]


def members(series):
    """'4.1 to 4.3 and 4.5' is 4.1, 4.2, 4.3 and 4.5."""
    found = []
    for part in re.split(", | and ", series):
        first, _, last = part.partition(" to ")
        prefix, dot, start = first.rpartition(".")
        end = (last or first).removeprefix(prefix + dot)
        found += [f"{prefix}{dot}{number}" for number in range(int(start), int(end) + 1)]
    return found


def cited(noun, text):
    return [each for series in re.findall(rf"(?i)\b{noun}s?\s{SERIES}", text) for each in members(series)]


@cache
def prose_of(folder, week):
    cells = read_notebook(ROOT / folder / LESSONS[week].name).cells
    return "\n".join(cell.source for cell in cells if cell.cell_type == "markdown")


def sections_of(week):
    return re.findall(r"(?m)^## (\d+)\. ", prose_of("notebooks", week))


def exercises_in(prose):
    return re.findall(r"(?m)^### (\d+\.\d+) ", prose)


def explorer_names(week):
    calls = filter(None, map(explorer_call, statements_of(LESSONS[week])))
    return [ast.unparse(call.func).removeprefix("lk.explore.") for call in calls]


def numbers_in(text):
    return set(re.findall(r"-?(?:\d[\d,]*)?\.?\d+%?", text.replace("−", "-")))


def test_a_series_is_read_in_full():
    assert members("4.9 to 4.11, 4.1 and 4.3") == ["4.9", "4.10", "4.11", "4.1", "4.3"]
    assert cited("section", "Sections 1 to 3 and 5, then section 7.") == ["1", "2", "3", "5", "7"]


def test_there_are_four_blocks_of_five_weeks():
    weeks = [re.findall(r"(?m)^## Week (\d+): ", read(block)) for block in BLOCKS]
    assert weeks == [members(f"{first} to {first + 4}") for first in (1, 6, 11, 16)]
    assert list(LESSONS) == list(range(1, 21))


@every_week
def test_the_plan_fills_the_lab(week):
    assert sum(int(minutes) for minutes, _ in rows_of(plan_of(week), "Minutes")) == LAB_MINUTES


@every_week
def test_the_plan_covers_the_lesson_in_the_time_that_it_states(week):
    plan = plan_of(week)
    (reading,) = re.findall(r"(?m)^Beforehand: .*", plan)
    before, whole = re.search(r"(?:about (\d+) of its|all) (\d+) minutes", reading).groups()
    in_lab = [row for row in rows_of(plan, "Minutes") if row[1].startswith("Lesson section")]
    assert f"**Time:** about {whole} minutes" in prose_of("notebooks", week)
    assert int(before or whole) + sum(int(minutes) for minutes, _ in in_lab) == int(whole)
    assert cited("section", " ".join([reading, *(task for _, task in in_lab)])) == sections_of(week)


@every_week
def test_the_plan_gives_the_core_exercises_the_time_that_they_state(week):
    core = prose_of("exercises", week).partition("\n## Stretch")[0]
    rows = [row for row in rows_of(plan_of(week), "Minutes") if row[1].startswith("Exercise")]
    assert [label for _, task in rows for label in members(re.search(SERIES, task)[0])] == exercises_in(core)
    assert sum(int(minutes) for minutes, _ in rows) >= int(re.search(r"(\d+) minutes", core)[1])


@every_week
def test_the_demo_shows_what_the_plan_says(week, monkeypatch):
    monkeypatch.chdir(LESSONS[week].parent)
    names, explorers = explorer_names(week), explorers_of(LESSONS[week])
    assert f"`labkit demo {week}`" in plan_of(week)
    for tab, press, _, seen in rows_of(plan_of(week), "Tab"):
        number, name = re.fullmatch(r"(\d), `(\w+)`", tab).groups()
        assert names[int(number) - 1] == name
        explorer = explorers[int(number) - 1]
        preset, label, stop = re.fullmatch(r'"(.+)"(?:, then \*(.+)\* to (.+))?', press).groups()
        if preset == "Start":
            explorer.restart()
        else:
            explorer.show_preset(preset)
        if label:
            {control.description: control for control in explorer.controls.values()}[label].label = stop
        assert set() < numbers_in(seen) <= numbers_in(explorer.read_out.text()), press


@every_week
def test_the_plan_names_mistakes_that_the_checks_diagnose(week):
    expected = re.findall(r"(?m)^- (.*?): ", plan_of(week))
    diagnosed = {
        f"`{label}, {mistake.name}`"
        for label, question in questions.of_week(week).items()
        for mistake in question.answer.mistakes
    }
    assert len(expected) >= 3
    assert set(expected) <= diagnosed


@every_page
def test_cited_exercises_exist(page):
    labels = cited("exercise", read(page))
    assert labels
    for label in labels:
        assert label in exercises_in(prose_of("exercises", int(label.partition(".")[0])))


def test_the_guide_cites_real_sections_and_mistakes():
    text = " ".join(read(GUIDE).split())
    needs = re.findall(rf"(?i)week (\d+), sections? {SERIES}", text)
    mistakes = re.findall(r"`(\d+\.\d+), (\w+)`", text)
    assert needs and mistakes
    for week, series in needs:
        assert set(members(series)) <= set(sections_of(int(week)))
    for label, name in mistakes:
        assert name in [mistake.name for mistake in questions.find(label).answer.mistakes]


@pytest.mark.parametrize("page", [GUIDE, *BLOCKS, REFERENCE], ids=lambda page: page.name)
def test_links_and_functions_exist(page):
    for target in re.findall(r"\]\(([^)#]+)", read(page)):
        assert (page.parent / target).exists(), target
    for name in re.findall(r"\blk\.(\w+)", read(page)):
        assert hasattr(lk, name), name


def test_the_reference_lists_every_explorer_with_its_weeks():
    weeks = defaultdict(list)
    for week in LESSONS:
        for name in set(explorer_names(week)):
            weeks[name].append(str(week))
    listed = {name.strip("`"): members(series) for name, series, *_ in rows_of(read(REFERENCE), "Explorer")}
    assert listed == {name: weeks[name] for name in lk.explore.__all__}


@pytest.mark.parametrize("name", lk.explore.__all__)
def test_the_reference_gives_an_explorers_controls(name):
    explorer = getattr(lk.explore, name)()
    (controls,) = [row[-1] for row in rows_of(read(REFERENCE), "Explorer") if row[0] == f"`{name}`"]
    assert re.findall(r"`(\w+)`", controls) == list(explorer.controls)
    (about_samples,) = re.findall(r"(?ms)^## New sample.*?^## ", read(REFERENCE))
    assert (f"`{name}`" in about_samples) == (explorer.seed is None)


def test_the_references_examples_run(capsys):
    exec("\n".join(re.findall(r"(?s)```python\n(.*?)```", read(REFERENCE))), {})
    assert "false-positive rate: 5.0%" in capsys.readouterr().out
