"""A beginner's slips, in the JupyterLab that `labkit start` opens."""

import json
import sys

from playwright.sync_api import expect

from tests.browser import lab


def test_slips_get_hints_and_a_write_up_can_be_typed(tmp_path, monkeypatch):
    # The usual test settings would turn the news off, whatever `labkit start` did.
    def only_draw_every_cell(folder, *_):
        path = folder / "@jupyterlab/notebook-extension/tracker.jupyterlab-settings"
        path.parent.mkdir(parents=True)
        path.write_text(json.dumps({"windowingMode": "none"}))

    monkeypatch.setattr(lab, "_write_settings", only_draw_every_cell)
    start = [sys.executable, "-m", "labkit", "start", str(tmp_path / "mine")]
    with lab.serving(start) as server, lab.browser_page() as page:
        lab.open_notebook(page, server, "exercises/01_the_line.ipynb")
        cells = page.locator(".jp-Notebook .jp-Cell")
        count = cells.count()

        def cell_with(text):
            return page.locator(".jp-CodeCell", has=page.locator(".cm-content", has_text=text)).first

        def run(cell):
            cell.locator(".cm-content").click()
            page.keyboard.press("Control+Enter")

        def replace_text(cell, text):
            cell.locator(".cm-content").click()
            page.keyboard.press("Control+a")
            page.keyboard.insert_text(text)

        answer, imports = cell_with('lk.check("1.4"'), cell_with("import labkit as lk")
        run(answer)
        expect(answer).to_contain_text("NameError")
        expect(answer.locator(".labkit-hint")).to_contain_text("lk comes from the cell that begins")

        imports.locator(".cm-content").click()
        for key in ("Escape", "d", "d"):
            page.keyboard.press(key)
        run(imports)
        expect(imports.locator(".jp-InputPrompt")).to_have_text("[2]:")
        assert cells.count() == count

        later = cells.nth(cell_with('lk.check("1.7"').evaluate("cell => +cell.dataset.windowedListIndex"))
        replace_text(later, "model.rss")
        lab.command(page, "notebook:run-all-cells")
        expect(later.locator(".labkit-hint")).to_have_count(1)
        expect(later).to_contain_text("do 1.4 first")
        write_up = cell_with("write_up =")
        expect(write_up).not_to_contain_text("Write-up:")  # Run All stopped at the error

        replace_text(answer, 'model = lk.lm("post1 ~ pre1", pupils)\nlk.check("1.4", model)')
        run(answer)
        write_up.locator(".cm-line", has_text="...").click()
        page.keyboard.press("Shift+Home")
        page.keyboard.type("Pupils did better, b = 0.64, F(1, 64) = 30.15, p < .001.")
        page.keyboard.press("Control+Enter")
        expect(write_up).to_contain_text("✓ Write-up")
        expect(write_up.locator(".cm-lineWrapping")).to_have_count(1)
        assert cells.count() == count

        expect(page.get_by_text("Jupyter news")).to_have_count(0)
