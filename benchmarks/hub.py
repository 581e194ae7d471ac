"""A class on a real JupyterHub, on Linux. Run it with: python benchmarks/hub.py [--students 20]

It needs `pip install jupyterhub`, and npm's configurable-http-proxy on PATH. Everyone opens week 4 at once, runs
it and moves the F-test explorer's sliders. One student uses Chromium, and the others a script.
"""

import argparse
import sys
import time
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from statistics import median, quantiles
from tempfile import TemporaryDirectory

sys.path.insert(0, str(Path(__file__).parents[1]))

import psutil
from explorers import PACE, TimedCell
from hub_screen import EXPLORER, ScriptedScreen
from hub_student import LESSON, Student
from local_hub import PATIENCE, Hub, local_hub

from tests.browser.lab import browser_page, error_outputs, run_all, wait_for_notebook

PACES = {
    "moving a slider once a second": (20, 1.0),
    "dragging without a pause": (300, PACE),
}  # moves, and seconds between
LONG_MOVES, RERUNS = 1000, 50
MOST_KERNEL_MB = 250
LONGEST_MEDIAN_WAIT = 0.05


def together(jobs: Iterable[Callable], meanwhile: Callable = lambda: None) -> tuple[list, object]:
    """The results of `jobs`, all started at once, and of `meanwhile`. A browser must stay on this thread."""
    jobs = list(jobs)
    with ThreadPoolExecutor(len(jobs)) as pool:
        running = [pool.submit(job) for job in jobs]
        own = meanwhile()
        return [each.result() for each in running], own


def run_in_browser(page, hub: Hub, name: str) -> None:
    page.set_default_timeout(PATIENCE * 1000)
    page.goto(f"{hub.url}/user/{name}/lab/tree/{LESSON}")
    page.get_by_label("Username").fill(name)
    page.get_by_label("Password").fill(hub.password)
    page.get_by_label("Password").press("Enter")
    wait_for_notebook(page, LESSON)
    run_all(page)


def errors_on_purpose(student: Student) -> list[str]:
    """The refusals that the stored lesson shows."""
    cells = student.ask("GET", f"contents/{LESSON}")["content"]["cells"]
    outputs = [output for cell in cells for output in cell.get("outputs", [])]
    return [f"{output['ename']}: {output['evalue']}" for output in outputs if "ename" in output]


def report_waits(what: str, waits: list[float]) -> None:
    slow = quantiles(waits, n=20)[-1]
    print(f"  {what}: median {1000 * median(waits):,.0f} ms, 95th percentile {1000 * slow:,.0f} ms")


def time_waits(scripted: list[Student], page) -> float:
    """The scripted students' median wait at the worse pace. Each pace starts with a new explorer and no frames."""
    medians = []
    print("One student alone, dragging without a pause")
    report_waits("wait for a frame", ScriptedScreen(scripted[0]).drag(100, PACE))
    for doing, (moves, pace) in PACES.items():
        screens, cell = together(
            (partial(ScriptedScreen, each) for each in scripted), partial(TimedCell, page, EXPLORER)
        )
        before = sum(each.processor_seconds() for each in scripted)
        jobs = (partial(screen.drag, moves, pace) for screen in screens)
        by_student, in_browser = together(jobs, partial(cell.press_keys, moves, pace))
        waits = [wait for its_waits in by_student for wait in its_waits]
        cost = (sum(each.processor_seconds() for each in scripted) - before) / len(waits)
        print(f"Everyone {doing}")
        report_waits("scripts, wait for a frame", waits)
        report_waits("Chromium, key press to painted picture", in_browser)
        print(f"  processor time a move, server and kernel: {1000 * cost:.0f} ms")
        medians.append(median(waits))
    verdict = "within" if max(medians) <= LONGEST_MEDIAN_WAIT else "ABOVE"
    print(f"The median wait is {verdict} the target of {1000 * LONGEST_MEDIAN_WAIT:.0f} ms")
    return max(medians)


def privacy_failures(students: list[Student]) -> list[str]:
    failures = []
    for student in students:
        work = [path for path in student.listed() if "work_of_" in path]
        if work != [f"work_of_{student.name}.txt"]:
            failures.append(f"{student.name} sees {work}")
        for other in students:
            status = student.request(other.name, "GET", "contents").status_code
            if status != (200 if other is student else 403):
                failures.append(f"{student.name} got {status} from the server of {other.name}")
    print(
        f"Folders listed: {len(students)}. Requests to a classmate's server: {len(students) * (len(students) - 1)}."
    )
    print(f"  another's work seen, or a request not refused: {len(failures)}")
    return failures


def megabytes(process: psutil.Process, measure: str = "rss") -> float:
    return getattr(process.memory_full_info(), measure) / 1e6


def report_memory(scripted: list[Student], hub: Hub) -> None:
    print(
        "Memory a student, median MB (resident counts shared libraries in full; proportional shares them out)"
    )
    for part in ("server", "kernel"):
        rss, pss = (
            median(megabytes(getattr(each, part), kind) for each in scripted) for kind in ("rss", "pss")
        )
        print(f"  {part}: {rss:.0f} resident, {pss:.0f} proportional")
    print(f"  the hub itself: {megabytes(psutil.Process(hub.pid)):.0f} resident")


def long_use(student: Student) -> float:
    """A kernel's resident megabytes after a long lab."""
    ScriptedScreen(student).drag(LONG_MOVES, 0.01)
    print(f"A kernel after {LONG_MOVES:,} more moves: {megabytes(student.kernel):.0f} MB resident")
    for _ in range(RERUNS):
        student.run(EXPLORER)
    last = megabytes(student.kernel)
    verdict = "within" if last <= MOST_KERNEL_MB else "ABOVE"
    print(
        f"  and {RERUNS} reruns of the explorer's cell: {last:.0f} MB ({verdict} the target of {MOST_KERNEL_MB})"
    )
    return last


def main(count: int) -> bool:
    names = [f"student{number:02}" for number in range(1, count + 1)]
    print(f"{count} students, {psutil.cpu_count()} cores, {psutil.virtual_memory().total / 1e9:.0f} GB")
    with TemporaryDirectory() as folder, local_hub(Path(folder), names) as hub:
        start = time.perf_counter()
        students, _ = together(partial(Student, hub, name) for name in names)
        print(
            f"Every server had started, with its copy of the course, after {time.perf_counter() - start:.0f} s"
        )
        watched, *scripted = students
        with browser_page() as page:
            start = time.perf_counter()
            together((each.run_lesson for each in scripted), partial(run_in_browser, page, hub, watched.name))
            print(f"Everyone had run week 4 after a further {time.perf_counter() - start:.0f} s")
            cost = median(each.processor_seconds() for each in scripted)
            print(f"  processor time a student so far, server and kernel: {cost:.0f} s")
            wait = time_waits(scripted, page)
            errors = [error for error in error_outputs(page) if error not in errors_on_purpose(scripted[0])]
        report_memory(scripted, hub)
        failures = privacy_failures(students)
        kernel = long_use(scripted[0])
        errors += [error for student in scripted for error in student.errors]
        errors += [line for line in hub.log.read_text().splitlines() if line.startswith(("[E ", "[C "))]
    print(
        f"Errors in notebooks, updates and the servers' logs: {len(errors)}", *errors, *failures, sep="\n  "
    )
    return not errors and not failures and kernel <= MOST_KERNEL_MB and wait <= LONGEST_MEDIAN_WAIT


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=20, choices=range(2, 101), metavar="2 to 100")
    sys.exit(0 if main(parser.parse_args().students) else 1)
