"""A quiz and its cards work by keyboard, when saved, when run, and when opened again with no kernel."""

from nbformat.v4 import new_output
from playwright.sync_api import expect

import labkit as lk
from labkit.cli.refresh import METADATA
from tests.browser.lab import PANEL, browser_page, command, error_outputs, jupyterlab, open_notebook, run_all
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
        ("The true intercept is not zero.", "✗ Not this one. The null model keeps its intercept."),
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


def answer_by_keyboard(page):
    forms = page.locator(".labkit-quiz form")
    questions = lk.quiz(4).questions
    expect(forms).to_have_count(len(questions))
    assert "Both mean squares" not in page.locator(".labkit-quiz").inner_html()
    forms.first.get_by_role("button", name="Check").press("Enter")
    expect(forms.first).to_contain_text("Choose an option first.")
    page.locator(".jp-Cell").nth(1).focus()
    for number, question in enumerate(questions):
        form, is_right = forms.nth(number), number != 1
        tab_to(page, form.get_by_role("radio").first)
        page.keyboard.press("Space")
        for _ in range([option.correct for option in question.options].index(is_right)):
            page.keyboard.press("ArrowDown")
        page.keyboard.press("Enter")
        expect(form).to_contain_text("✓ Right." if is_right else "✗ Not this one.")
    expect(forms.last).to_contain_text(f"Your score: {len(questions) - 1} out of {len(questions)}.")


def test_a_quiz_is_answered_revised_and_still_there_without_its_kernel(chromium, tmp_path):
    cells = [
        saved_cell("import labkit as lk\nlk.cards(12)", lk.cards(12)),
        saved_cell("lk.quiz(4)", lk.quiz(4)),
        code("lk.revise()"),
    ]
    save(tmp_path / "mine.ipynb", *cells, **METADATA)
    with jupyterlab(tmp_path) as server, browser_page() as page:
        open_notebook(page, server, "mine.ipynb")
        assert not page.evaluate(f"{PANEL}.model.cells.get(1).trusted")
        work_through(page)
        run_all(page)
        assert error_outputs(page) == []
        expect(page.get_by_text("There is nothing to revise yet")).to_be_visible()
        answer_by_keyboard(page)
        page.evaluate(f"{PANEL}.content.activeCellIndex = 2")
        command(page, "notebook:run-cell")
        expect(page.get_by_text("another chance at one that you missed")).to_be_visible()
        again = page.locator(".labkit-quiz").nth(1).locator("form").first
        expect(again).to_contain_text("Every true slope is zero.")
        again.get_by_role("radio").first.check()
        again.get_by_role("button", name="Check").click()
        expect(again).to_contain_text("See week 4")
        page.screenshot(path=tmp_path / "revising.png")
        command(page, "docmanager:save")
        (tmp_path / "copy.ipynb").write_bytes((tmp_path / "mine.ipynb").read_bytes())
        open_notebook(page, server, "copy.ipynb")
        expect(page.get_by_text("This saved copy keeps no score")).to_have_count(2)
