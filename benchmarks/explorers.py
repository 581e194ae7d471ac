"""Key press to new picture, in real JupyterLab. Run it with: python benchmarks/explorers.py [NAME ...]

`f_test` is timed against the usual recipe drawing the same panels, and every other explorer against `f_test`.
"""

import os
import sys
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

os.environ["OPENBLAS_NUM_THREADS"] = os.environ["MKL_NUM_THREADS"] = "1"
sys.path.insert(0, str(Path(__file__).parents[1]))

import nbformat
from timing import report_ratio

import labkit as lk
from tests.browser.lab import browser_page, jupyterlab, open_notebook, run_all

ROUNDS = 24

# Starts a clock at the key press, and stops it when the new image has been decoded.
WATCH = """output => {
    window.timed = new Promise(resolve => {
        const old = output.querySelector("img").src;
        let start;
        document.addEventListener("keydown", () => start = performance.now(), {once: true, capture: true});
        const watcher = new MutationObserver(async () => {
            const image = output.querySelector("img");
            if (!image || image.src === old) return;
            watcher.disconnect();
            await image.decode();
            resolve((performance.now() - start) / 1000);
        });
        watcher.observe(output, {subtree: true, childList: true, attributes: true});
    });
}"""


def time_cells(page, server, folder: Path, sources: list[str]) -> list[float]:
    """The median update time of each cell's first slider. The cells take turns."""
    name = f"timed_{len(list(folder.iterdir()))}.ipynb"
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    cells = [nbformat.v4.new_code_cell(source) for source in sources]
    nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata=kernel), folder / name)
    open_notebook(page, server, name)
    run_all(page)
    times: list[list[float]] = [[] for _ in sources]
    for turn in range(ROUNDS):
        for position, its_times in enumerate(times):
            output = page.locator(".jp-Cell-outputArea:visible").nth(position)
            slider = output.get_by_role("slider").first
            slider.focus()
            output.locator("img").scroll_into_view_if_needed()
            page.wait_for_timeout(120)  # let the scroll, and the last update, settle
            at_end = slider.get_attribute("aria-valuenow") == slider.get_attribute("aria-valuemax")
            at_start = slider.get_attribute("aria-valuenow") == slider.get_attribute("aria-valuemin")
            output.evaluate(WATCH)
            page.keyboard.press("ArrowLeft" if at_end or (turn % 4 > 1 and not at_start) else "ArrowRight")
            its_times.append(page.evaluate("window.timed"))
    page.evaluate("window.jupyterapp.shell.currentWidget.sessionContext.shutdown()")
    return [median(its_times[2:]) for its_times in times]


def main(names: list[str]) -> bool:
    def explorer(name: str) -> str:
        return f"import labkit as lk\nlk.explore.{name}()"

    recipe = Path(__file__).with_name("usual_recipe.py").read_text(encoding="utf-8")
    others = [name for name in names if name != "f_test"]
    met = []
    with TemporaryDirectory() as temporary, jupyterlab(temporary) as server, browser_page() as page:
        folder = Path(temporary)
        if "f_test" in names:
            ours, theirs = time_cells(page, server, folder, [explorer("f_test"), recipe])
            met.append(report_ratio("f_test", ours, theirs, peer="the usual recipe", target=0.35))
        for first in range(0, len(others), 4):  # a kernel keeps five canvases
            batch = others[first : first + 4]
            f_test, *times = time_cells(page, server, folder, [explorer(name) for name in ("f_test", *batch)])
            for name, seconds in zip(batch, times, strict=True):
                met.append(report_ratio(name, seconds, f_test, peer="f_test", target=1.25))
    return all(met)


if __name__ == "__main__":
    sys.exit(0 if main(sys.argv[1:] or lk.explore.__all__) else 1)
