"""The F-test explorer in a real JupyterLab, on a 1366 × 768 high-resolution screen."""

import nbformat
import pytest
from playwright.sync_api import expect

from tests.browser.lab import browser_page, jupyterlab, open_notebook, run_all

AWKWARD = """data = lk.load("anscombe").rename(columns={"x": "$ per $", "y": "<b>"})
lk.explain(lk.f_test(lk.lm("`<b>` ~ `$ per $`", data)))"""


@pytest.fixture(scope="module")
def page(chromium, tmp_path_factory):
    folder = tmp_path_factory.mktemp("lab")
    cells = [
        nbformat.v4.new_code_cell(source) for source in ("import labkit as lk\nlk.explore.f_test()", AWKWARD)
    ]
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata=kernel), folder / "try.ipynb")
    with jupyterlab(folder) as server, browser_page(scale=2) as page:
        open_notebook(page, server, "try.ipynb")
        run_all(page)
        yield page


def shown(page):
    f, p = page.locator(".labkit-numbers b").all_inner_texts()[:2]
    return f, p, page.locator(".labkit-picture").screenshot()


def wait_for_new_numbers(page, f):
    expect(page.locator(".labkit-numbers b").first).not_to_have_text(f, timeout=60_000)
    page.wait_for_function("document.querySelector('.labkit-picture').complete")


def test_the_keyboard_moves_f_p_and_the_picture_but_not_the_height(page):
    before, box = shown(page), page.locator(".labkit-explorer").bounding_box()
    slider = page.get_by_role("slider", name="Sample size")
    slider.press("ArrowRight")
    wait_for_new_numbers(page, before[0])
    assert all(old != new for old, new in zip(before, shown(page), strict=True))
    assert page.locator(".labkit-explorer").bounding_box()["height"] == box["height"]
    expect(slider).to_have_attribute("aria-valuetext", "70")


def test_it_updates_while_the_mouse_is_still_down(page):
    before = shown(page)
    page.get_by_role("slider", name="Effect size").hover()
    box = page.get_by_role("slider", name="Effect size").bounding_box()
    page.mouse.down()
    page.mouse.move(box["x"] - 90, box["y"] + 5, steps=4)
    wait_for_new_numbers(page, before[0])
    page.mouse.up()
    assert shown(page)[2] != before[2]


def test_it_is_sharp_and_fits_a_laptop(page):
    picture = page.locator(".labkit-picture")
    assert picture.evaluate("image => image.naturalWidth >= 2 * image.clientWidth")
    box = page.locator(".labkit-explorer").bounding_box()
    assert (
        box["height"] <= 520 and box["x"] + box["width"] <= 1366
    )  # 520 leaves room for the browser's own bars
    assert page.locator(".labkit-read-out").evaluate("words => words.scrollHeight <= words.clientHeight")


def test_formulas_are_typeset_and_a_students_names_are_not(page):
    explanation = page.locator("div.labkit")
    expect(explanation.locator("mjx-container")).to_have_count(2, timeout=60_000)
    expect(explanation.locator("code").first).to_have_text("`<b>` ~ `$ per $`")
