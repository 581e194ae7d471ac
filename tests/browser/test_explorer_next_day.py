"""Run an explorer in Notebook 7, save it and stop the server. Then open it with `labkit start`, and in Firefox."""

import sys

import nbformat
import pytest
from playwright.sync_api import expect

from labkit.cli.refresh import METADATA
from labkit_server import SET_ASIDE, STILL, WIDGET_VIEW
from tests.browser.firefox import firefox_tab
from tests.browser.lab import PANEL, browser_page, command, open_notebook, run_all, serving, wait_for_notebook
from tests.cli.making import code, save

CELLS = ["import labkit as lk\nprint(6 * 7)", "lk.explore.least_squares(panels=1)"]


@pytest.fixture(scope="module")
def page(chromium):
    with browser_page() as page:
        yield page


@pytest.fixture(scope="module")
def yesterday(page, tmp_path_factory):
    """A folder whose notebook was run, moved and saved. The server is stopped with the page still open."""
    folder = tmp_path_factory.mktemp("course")
    save(folder / "mine.ipynb", *map(code, CELLS), **METADATA)
    notebook_7 = [
        sys.executable,
        "-m",
        "notebook",
        "--ip=127.0.0.1",
        "--JupyterNotebookApp.expose_app_in_browser=True",
    ]
    with serving(
        [*notebook_7, "--ServerApp.contents_manager_class=labkit_server.Contents"], cwd=folder
    ) as server:
        page.goto(f"{server.url}/notebooks/mine.ipynb?token={server.token}")
        wait_for_notebook(page, "mine.ipynb")
        run_all(page)
        numbers = page.locator(".labkit-numbers")
        before = numbers.text_content()
        page.get_by_role("slider", name="Slope").press("End")
        expect(numbers).not_to_have_text(before)
        command(page, "docmanager:save")
    return folder


@pytest.fixture(scope="module")
def today(yesterday):
    # As the first release saved it, and unsigned.
    old = nbformat.read(yesterday / "mine.ipynb", 4)
    (output,) = old.cells[1].outputs
    output.data[WIDGET_VIEW] = output.metadata.pop(SET_ASIDE)
    del output.data[WIDGET_VIEW]["kernel"]
    nbformat.write(old, yesterday / "old.ipynb")
    with serving([sys.executable, "-m", "labkit", "start", str(yesterday)]) as server:
        yield server


def test_it_works_in_notebook_7_and_says_when_the_server_has_gone(yesterday, page):
    expect(page.locator(".labkit-notice")).to_contain_text("This explorer has")
    expect(page.locator(".labkit-numbers")).to_be_hidden()


def expect_still(page, is_trusted):
    assert page.evaluate(f"{PANEL}.model.cells.get(1).trusted") == is_trusted
    outputs = page.locator(".jp-OutputArea-output")
    expect(outputs).to_have_text(["42", STILL])
    picture = outputs.locator("img")
    expect(picture).to_have_js_property("complete", True)
    assert picture.evaluate("image => image.naturalWidth") > 600 and "slope = " in picture.get_attribute(
        "alt"
    )


@pytest.mark.parametrize("name", ["old.ipynb", "mine.ipynb"])
def test_the_still_shows_and_says_what_to_do(page, today, name):
    open_notebook(page, today, name)
    expect_still(page, is_trusted=False)  # each test server has its own signatures


def test_the_still_shows_in_a_trusted_notebook(page, today):
    page.evaluate(f"() => {{ for (const cell of {PANEL}.model.cells) cell.trusted = true }}")
    command(page, "docmanager:save")
    open_notebook(page, today, "mine.ipynb")
    expect_still(page, is_trusted=True)


def test_firefox_runs_drags_and_stops_it(firefox, today):
    def found(selector):
        return f"document.querySelector('{selector}')"

    kernel, numbers = f"{PANEL}.sessionContext.session.kernel", f"{found('.labkit-numbers')}?.textContent"
    with firefox_tab(firefox) as tab:
        tab.goto(f"{today.url}/lab/workspaces/firefox/tree/old.ipynb?token={today.token}")
        tab.wait_for(f"{found('.jp-OutputArea-output img')}?.naturalWidth && !{found('#jupyterlab-splash')}")
        tab.wait_for(f"{PANEL}.sessionContext.session?.kernel?.status === 'idle'")
        tab.evaluate("window.jupyterapp.commands.execute('notebook:run-all-cells')")
        before = tab.wait_for(numbers)
        slider = found("[role=slider][aria-label=Intercept]")
        intercept = float(tab.wait_for(f"{slider}?.ariaValueText"))
        tab.evaluate(f"{found('.labkit-picture')}.scrollIntoView({{ block: 'center' }})")
        box = tab.evaluate(f"{found('.labkit-handle')}.getBoundingClientRect()")
        x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
        tab.drag((x, y), (x, y - 40))
        tab.wait_for(f"{numbers} !== {before!r} && {slider}.ariaValueText > {intercept}")
        tab.evaluate(f"{kernel}.restart()")
        tab.wait_for(f"{found('.labkit-notice')}.textContent.includes('has stopped')")
