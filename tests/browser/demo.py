"""Drive `labkit demo` in Chromium."""

import re
import signal
import subprocess
import sys
import time
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.browser.lab import PATIENCE, Server, free_port, isolated


@dataclass(frozen=True)
class Demo(Server):
    process: subprocess.Popen


def _hear_ctrl_c():
    """A test run that was started in the background would pass on its deafness to Ctrl+C."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)


@contextmanager
def demo_server(week, cwd, *options):
    with TemporaryDirectory(ignore_cleanup_errors=True) as home:
        log = Path(home) / "log"
        command = [sys.executable, "-m", "labkit", "demo", week, "--no-browser", f"--port={free_port()}"]
        command += options
        with log.open("wb") as file:
            process = subprocess.Popen(
                command,
                cwd=cwd,
                env=isolated(home),
                stdout=file,
                stderr=file,
                preexec_fn=None if sys.platform == "win32" else _hear_ctrl_c,
            )
        try:
            deadline = time.monotonic() + PATIENCE
            while not (found := re.search(r"(http://\S+)/\?token=(\w+)\s", log.read_text(errors="replace"))):
                if process.poll() is not None or time.monotonic() > deadline:
                    raise RuntimeError(f"The demo did not start:\n{log.read_text(errors='replace')}")
                time.sleep(0.1)
            yield Demo(*found.groups(), process)
        finally:
            process.terminate()  # Voilà then ends its kernels
            process.wait(timeout=PATIENCE)


def open_demo(page, server):
    page.goto(f"{server.url}/?token={server.token}")
    wait_for_tab(page, 0)


def wait_for_tab(page, place):
    """Wait until the explorer at `place` is drawn, with its title."""
    page.wait_for_function(
        """place => {
            const tab = document.querySelectorAll(".labkit-tab")[place];
            const screen = document.querySelector(".labkit-scene:not([hidden]) .labkit-screen");
            return tab?.getAttribute("aria-current") === "true"
                && document.querySelector("h1").textContent === tab.title
                && screen?.dataset.key && !screen.dataset.stale && screen.clientHeight > 0;
        }""",
        arg=place,
    )


def clipped(page):
    """The words that are cut off, or that reach beyond the screen."""
    return page.evaluate(
        """() => [...document.querySelectorAll(`.labkit-stage :is(h1, button, label, .widget-readout,
                .labkit-read-out, .labkit-numbers div, .labkit-picture > svg)`)]
            .filter(part => {
                const box = part.getBoundingClientRect();
                return part.scrollWidth > part.clientWidth + 1 || part.scrollHeight > part.clientHeight + 2
                    || box.right > innerWidth || box.bottom > innerHeight;
            })
            .map(part => part.textContent)"""
    )
