"""From a move to its painted picture, in real JupyterLab. Run it with: python benchmarks/explorers.py [NAME ...]"""

import os
import sys
from dataclasses import replace
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from urllib.parse import urlsplit

os.environ["OPENBLAS_NUM_THREADS"] = os.environ["MKL_NUM_THREADS"] = "1"
sys.path.insert(0, str(Path(__file__).parents[1]))

import nbformat
from slow_link import slow_link
from timing import report_ratio

import labkit as lk
from tests.browser.lab import PANEL, browser_page, jupyterlab, open_notebook, run_all

MOVES = 9  # of each kind
PACE = 0.05  # seconds between moves
GLANCE = 0.7  # seconds between the first picture and the first move
ROUND_TRIP = 0.1
ONE_FRAME = 1 / 60
RECIPE = "the usual recipe"
IMPORTS = "import labkit as lk, matplotlib.pyplot, statsmodels.api\nlk.explore.f_test"


class TimedCell:
    """A cell that is run at the top of the open notebook. Moves wait for their pictures only `in_step`."""

    def __init__(self, page, source: str, in_step: bool = False) -> None:
        self.page, self.in_step = page, in_step
        page.evaluate(Path(__file__).with_name("stopwatch.js").read_text(encoding="utf-8"), source)
        [self.first_picture] = self._times()
        self.cell = page.evaluate_handle("window.stopwatch.cell").as_element()
        self.slider = self.cell.wait_for_selector("[role=slider]")
        page.wait_for_timeout(1000 * GLANCE)

    def _times(self) -> list[float]:
        self.page.wait_for_function("window.stopwatch.owed === 0", polling=20)
        return self.page.evaluate("window.stopwatch.times.splice(0)")

    def _rest(self, seconds: float) -> None:
        self.page.wait_for_timeout(1000 * seconds)
        if self.in_step:
            self.page.wait_for_function("window.stopwatch.owed === 0", polling=20)

    def _sweep(self, moves: int) -> tuple[list[int], int]:
        """Steps towards the slider's farther end, turning at each end; and how many steps long it is."""
        low, at, high = self.slider.evaluate(
            "s => [s.ariaValueMin, s.ariaValueNow, s.ariaValueMax].map(Math.round)"
        )
        step, steps = 1 if at - low < high - at else -1, []
        for _ in range(moves):
            step = step if low <= at + step <= high else -step
            at += step
            steps.append(step)
        return steps, high - low

    def press_keys(self, moves: int = MOVES, pace: float = PACE) -> list[float]:
        self.slider.focus()
        for step in self._sweep(moves)[0]:
            self.page.keyboard.press("ArrowRight" if step > 0 else "ArrowLeft")
            self._rest(pace)
        return self._times()

    def drag_slider(self, moves: int = MOVES) -> list[float]:
        steps, length = self._sweep(moves)
        stop = self.slider.evaluate("s => s.closest('.noUi-base').offsetWidth") / length
        return self._drag(self.slider, [(step * stop, 0) for step in steps])

    def drag_ring(self) -> list[float]:
        """On a slant, which moves both sliders of a ring that has two. Nothing, if the picture has no ring."""
        ring = self.cell.query_selector(".labkit-handle")
        return self._drag(ring, [(5, 5)] * MOVES) if ring else []

    def _drag(self, handle, steps: list[tuple[float, float]]) -> list[float]:
        handle.scroll_into_view_if_needed()
        box = handle.bounding_box()
        x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
        self.page.mouse.move(x, y)
        self.page.mouse.down()
        for across, down in steps:
            self.page.mouse.move(x := x + across, y := y + down)
            self._rest(PACE)
        self.page.mouse.up()
        return self._times()


def time_link(page, server, notebook: Path, names: list[str]) -> bool:
    """Print each explorer's median times, and return whether its slider's are all within one frame."""
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    nbformat.write(
        nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(IMPORTS)], metadata=kernel), notebook
    )
    open_notebook(page, server, notebook.name)
    run_all(page)
    recipe = TimedCell(
        page, Path(__file__).with_name("usual_recipe.py").read_text(encoding="utf-8"), in_step=True
    )
    theirs = median(recipe.press_keys())
    print(
        f"  {RECIPE}: first picture {1000 * recipe.first_picture:,.0f} ms, key press {1000 * theirs:,.0f} ms"
    )
    kinds: dict[str, dict[str, float]] = {
        "first picture": {},
        "key press": {},
        "slider drag": {},
        "ring drag": {},
    }
    for name in names:
        cell = TimedCell(page, f"lk.explore.{name}()")
        ring = cell.drag_ring()
        for medians, times in zip(
            kinds.values(), ([cell.first_picture], cell.press_keys(), cell.drag_slider(), ring), strict=True
        ):
            if times:
                medians[name] = median(times)
        row = (f"{kind} {1000 * medians[name]:,.0f} ms" for kind, medians in kinds.items() if name in medians)
        print(f"  {name}: {', '.join(row)}", flush=True)
    page.evaluate(f"{PANEL}.sessionContext.shutdown()")

    for kind, medians in kinds.items():
        if medians:
            peer = recipe.first_picture if kind == "first picture" else theirs
            report_ratio(
                f"{kind}, the median explorer", median(medians.values()), peer, peer=RECIPE, target=None
            )
            slowest = max(medians, key=medians.__getitem__)
            print(f"  the slowest is {slowest}, at {1000 * medians[slowest]:,.1f} ms")
    late = [name for name in names if max(kinds["key press"][name], kinds["slider drag"][name]) > ONE_FRAME]
    print(f"Above the target of one 60 Hz frame, by key or slider: {', '.join(late) or 'none'}")
    return not late


def main(names: list[str]) -> bool:
    with TemporaryDirectory() as folder, jupyterlab(folder) as server, browser_page() as page:
        print("On one machine")
        near = time_link(page, server, Path(folder, "near.ipynb"), names)
        print(f"With {1000 * ROUND_TRIP:.0f} ms added to each round trip")
        with slow_link(urlsplit(server.url).port, ROUND_TRIP) as url:
            far = time_link(page, replace(server, url=url), Path(folder, "far.ipynb"), names)
    return near and far


if __name__ == "__main__":
    sys.exit(0 if main(sys.argv[1:] or lk.explore.__all__) else 1)
