"""A quiz and its cards work by keyboard, both sanitised in a saved notebook and freshly run."""

from nbformat.v4 import new_output
from playwright.sync_api import expect

import labkit as lk
from labkit.cli.refresh import METADATA
from tests.browser.lab import PANEL, browser_page, error_outputs, jupyterlab, open_notebook, run_all
from tests.cli.making import code, save


def saved_cell(source, shown):
    cell = code(source)
    cell.outputs = [new_output("display_data", {"text/html": shown._repr_html_()})]
    return cell


def tab_to(page, target):
    """From wherever the focus is, with no mouse."""
    for _ in range(30):
        if target.evaluate("element => element === document.activeElement"):
            return
        page.keyboard.press("Tab")
    raise AssertionError(f"Tab did not reach {target.inner_text()!r}")


def work_through(page):
    page.locator(".jp-Cell").first.focus()
    card = page.locator("details", has_text="focal predictor").first
    definition = card.get_by_text("whose slope we are asking about")
    expect(definition).to_be_hidden()
    tab_to(page, card.locator("summary"))
    page.keyboard.press("Space")
    expect(definition).to_be_visible()

    verdicts = page.get_by_text("✓ Right.").or_(page.get_by_text("✗ Not this one."))
    expect(verdicts.locator("visible=true")).to_have_count(0)
    for choice, verdict in [
        ("They average about 1, and range widely.", "✓ Right. Both mean squares"),
        ("The true intercept is not zero.", "✗ Not this one. The empty model keeps its intercept."),
    ]:
        option = page.locator("details", has_text=choice)
        tab_to(page, option.locator("summary"))
        page.keyboard.press("Enter")
        expect(option.get_by_text(verdict)).to_be_visible()
        expect(option).to_have_css("border-top-style", "solid")
    expect(verdicts.locator("visible=true")).to_have_count(2)

    tree = page.context.new_cdp_session(page).send("Accessibility.getFullAXTree")["nodes"]
    names = [node["name"]["value"] for node in tree if "Disclosure" in node.get("role", {}).get("value", "")]
    assert "focal predictor" in names
    assert any(name.endswith(". The true intercept is not zero.") for name in names)
    assert all(names)


def test_a_quiz_and_cards_work_by_keyboard_before_and_after_running(chromium, tmp_path):
    cells = [
        saved_cell("import labkit as lk\nlk.cards(12)", lk.cards(12)),
        saved_cell("lk.quiz(4)", lk.quiz(4)),
    ]
    save(tmp_path / "mine.ipynb", *cells, **METADATA)
    with jupyterlab(tmp_path) as server, browser_page() as page:
        open_notebook(page, server, "mine.ipynb")
        assert not page.evaluate(f"{PANEL}.model.cells.get(1).trusted")
        work_through(page)
        run_all(page)
        assert error_outputs(page) == []
        work_through(page)
