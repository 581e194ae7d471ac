from statistics import median

from labkit.cli.materials import read_notebook, week_of
from tests.notebooks.stored import LESSONS, SOLUTIONS, bundles_of, cells_of, for_each


def test_every_week_has_one_lesson_and_its_solutions():
    assert [path.name for path in LESSONS] == [path.name for path in SOLUTIONS] != []
    assert len({week_of(path) for path in LESSONS}) == len(LESSONS)


@for_each(LESSONS)
def test_a_lesson_has_pictures(path):
    assert len(bundles_of(read_notebook(path).cells, "image/png")) >= 5


@for_each(LESSONS)
def test_a_lesson_has_short_cells(path):
    assert median(len(cell.source.splitlines()) for cell in cells_of(read_notebook(path), "code")) <= 4


@for_each(LESSONS)
def test_a_lesson_has_an_explorer_that_shows_before_it_is_run(path):
    explorers = [cell for cell in cells_of(read_notebook(path), "code") if "lk.explore." in cell.source]
    assert bundles_of(explorers, "image/png")
