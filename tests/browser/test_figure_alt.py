"""A stored figure's caption is its alt text in JupyterLab, before any cell is run."""

import nbformat
from playwright.sync_api import expect

from tests.browser.lab import browser_page, command, jupyterlab, open_notebook, run_all

CAPTION = 'Health <b> against "age".'
SOURCE = f"""import labkit as lk
display(lk.figure()[0])
lk.figure({CAPTION!r})[0]"""


def test_a_caption_describes_its_own_figure_and_no_other(chromium, tmp_path):
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(SOURCE)], metadata=kernel)
    nbformat.write(notebook, tmp_path / "try.ipynb")
    with jupyterlab(tmp_path) as server, browser_page() as page:
        open_notebook(page, server, "try.ipynb")
        run_all(page)
        command(page, "docmanager:save")
        open_notebook(page, server, "try.ipynb")  # a new page, with only what was stored
        figures = page.locator(".jp-RenderedImage img")
        expect(figures.last).to_have_attribute("alt", CAPTION, timeout=60_000)
        assert figures.first.get_attribute("alt") is None
