"""What a real JupyterLab saves is what `labkit review` and `lk.progress()` read."""

from labkit.cli.refresh import METADATA
from labkit.practice.course import Course
from labkit.practice.saved import read_folder
from tests.browser.lab import browser_page, command, jupyterlab, open_notebook, run_all
from tests.cli.making import code, save


def test_jupyterlab_saves_the_record_of_each_check(chromium, tmp_path):
    sources = [
        "import labkit as lk",
        'lk.check("4.3", (893, 2))',
        'lk.check("4.4", 25.63)',
        'lk.check("4.5", ...)',
    ]
    save(tmp_path / "mine.ipynb", *map(code, sources), **METADATA)
    with jupyterlab(tmp_path) as server, browser_page() as page:
        open_notebook(page, server, "mine.ipynb")
        run_all(page)
        command(page, "docmanager:save")
    (attempts,) = read_folder(tmp_path, Course.built_in()).work.values()
    assert {label: (each.verdict, each.mistake) for label, each in attempts.items()} == {
        "4.3": ("not yet", "swapped_df"),
        "4.4": ("correct", None),
        "4.5": ("not attempted", None),
    }
