"""A whole day in JupyterLab: work, slip, Restart and Run All, save, stop, and come back."""

from playwright.sync_api import expect

from labkit.cli.refresh import METADATA
from labkit.practice import record
from tests.browser.lab import (
    PANEL,
    browser_page,
    command,
    error_outputs,
    jupyterlab,
    open_notebook,
    run_all,
    wait_for_notebook,
)
from tests.cli.making import code, load, prose, save

WORK = "exercises/work.ipynb"
MODELS = """import labkit as lk
jobs, formula = lk.load("job_search"), "depression_post ~ depression_pre + age + sex"
test = lk.f_test(lk.lm(formula, jobs), lk.lm(formula + " + hardship + self_efficacy", jobs))"""


def test_progress_outlives_a_slip_a_restart_and_the_night(chromium, tmp_path):
    (tmp_path / record.COPIED).write_text("{}")
    cells = [
        code(MODELS),
        code('lk.check("4.4", 25.63)'),
        prose("### 4.3 Degrees of freedom"),
        code('lk.check("4.3", (893, 2))'),
        code('lk.check_report("F(2, 893) = 25.63, p < .001, ΔR² = .044", test, exercise="4.12")'),
    ]
    save(tmp_path / WORK, *cells, **METADATA)
    save(
        tmp_path / "today.ipynb",
        code("import labkit as lk\nlk.progress(4)"),
        code("lk.progress()"),
        **METADATA,
    )
    with browser_page() as page:
        with jupyterlab(tmp_path) as server:
            open_notebook(page, server, WORK)
            run_all(page)
            page.evaluate(f"""{PANEL}.model.cells.get(1).sharedModel.setSource('lk.check("4.4", 25.63')""")
            page.evaluate("void window.jupyterapp.commands.execute('notebook:restart-run-all')")
            page.get_by_role("dialog").get_by_role("button", name="Confirm Kernel Restart").click()
            expect(page.locator(".jp-OutputArea", has_text="SyntaxError")).to_be_visible()
            assert len(error_outputs(page)) == 1
            command(page, "docmanager:save")
            page.goto("about:blank")
        assert "✓" not in str([cell.get("outputs") for cell in load(tmp_path / WORK).cells])
        with jupyterlab(tmp_path) as server:
            open_notebook(page, server, "today.ipynb")
            run_all(page)
            expect(page.get_by_text("Week 4: 2 of 19 correct")).to_be_attached()
            expect(page.get_by_text("The course: 2 of")).to_be_attached()
            page.locator("p", has_text="The two are swapped").first.get_by_role("link").click()
            wait_for_notebook(page, WORK)
