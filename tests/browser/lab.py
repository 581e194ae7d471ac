"""Drive a real JupyterLab in Chromium, for tests, benchmarks and screenshots.

with jupyterlab(folder) as server, browser_page() as page:
    open_notebook(page, server, "04_f_tests.ipynb")
    run_all(page)
"""

import json
import os
import secrets
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import quote
from urllib.request import ProxyHandler, Request, build_opener

from playwright.sync_api import expect, sync_playwright

PATIENCE = 180  # seconds; only a failure waits this long
QUIET_BROWSER = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-gpu",
    "--disable-quic",
    "--disable-sync",
    "--no-first-run",
]
PANEL = "window.jupyterapp.shell.currentWidget"
expect.set_options(timeout=60_000)


@dataclass(frozen=True)
class Server:
    url: str
    token: str

    def ask(self, path, method="GET", signed_in=True):
        """The body of the server's answer."""
        headers = {"Authorization": f"token {self.token}"} if signed_in else {}
        request = Request(f"{self.url}/{path}", method=method, headers=headers)
        with build_opener(ProxyHandler({})).open(request, timeout=PATIENCE) as response:
            return response.read()


def isolated(home):
    """An environment in which Jupyter reads and writes its own files only under `home`."""
    names = ["JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR"]
    names += ["JUPYTERLAB_SETTINGS_DIR", "JUPYTERLAB_WORKSPACES_DIR"]
    return {**os.environ, **{name: str(Path(home) / name.lower()) for name in names}}


@contextmanager
def jupyterlab(folder, *, dark=False, windowing=False):
    """A JupyterLab server for `folder`. Without `windowing`, cells out of view are drawn too."""
    command = [sys.executable, "-m", "jupyterlab", f"--ServerApp.root_dir={folder}"]
    command += [f"--IdentityProvider.token={secrets.token_hex(24)}x", "--ip=127.0.0.1"]
    command += ["--ServerApp.contents_manager_class=labkit_server.Contents"]  # as `labkit start` does
    with serving(command, dark=dark, windowing=windowing) as server:
        yield server


@contextmanager
def serving(command, *, cwd=None, dark=False, windowing=False):
    """The server that `command` starts. The command must accept JupyterLab's options."""
    with TemporaryDirectory(ignore_cleanup_errors=True) as home:
        environment = isolated(home)
        _write_settings(Path(environment["JUPYTERLAB_SETTINGS_DIR"]), dark, windowing)
        options = [
            "--no-browser",
            "--allow-root",
            f"--port={free_port()}",
            "--expose-app-in-browser",
            "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
            "--LabApp.extension_manager=readonly",
        ]
        log = Path(home) / "log"
        with log.open("wb") as file:
            process = subprocess.Popen(
                [*command, *options],
                cwd=cwd,
                env=environment,
                stdin=subprocess.DEVNULL,
                stdout=file,
                stderr=subprocess.STDOUT,
            )
        server = None
        try:
            server = _wait_for_server(process, Path(environment["JUPYTER_RUNTIME_DIR"]), log)
            yield server
        finally:
            _stop(process, server)


def _write_settings(folder, dark, windowing):
    settings = {
        "apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
        "apputils-extension/themes": {"theme": "JupyterLab Dark" if dark else "JupyterLab Light"},
        "docmanager-extension/plugin": {"autosave": False},
        "notebook-extension/tracker": {} if windowing else {"windowingMode": "none"},
    }
    for name, values in settings.items():
        path = folder / "@jupyterlab" / f"{name}.jupyterlab-settings"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(values))


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def _wait_for_server(process, runtime, log):
    deadline = time.monotonic() + PATIENCE
    while process.poll() is None and time.monotonic() < deadline:
        for path in runtime.glob("jpserver-*.json"):
            with suppress(OSError, ValueError):  # not listening yet, or the file is half written
                details = json.loads(path.read_text())
                server = Server(details["url"].rstrip("/"), details["token"])
                server.ask("api/status")
                return server
        time.sleep(0.1)
    raise RuntimeError(f"JupyterLab did not start:\n{log.read_text(errors='replace')}")


def _stop(process, server):
    try:
        if server is None:
            process.terminate()
        else:
            server.ask("api/shutdown", method="POST")  # this ends its kernels too
        process.wait(timeout=30)
    except (OSError, subprocess.TimeoutExpired):
        process.kill()
        process.wait()


def find_chromium():
    """The Chromium on PATH, or else Playwright's own, or else None."""
    for name in ("chromium", "chromium-browser", "google-chrome"):
        if path := shutil.which(name):
            return path
    with sync_playwright() as playwright:
        path = playwright.chromium.executable_path
    return path if Path(path).exists() else None


@contextmanager
def browser_page(width=1366, height=768, scale=1):
    """A Playwright page in a headless Chromium. `scale=2` is a high-resolution screen."""
    chromium = find_chromium()
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=QUIET_BROWSER)
        try:
            page = browser.new_page(viewport={"width": width, "height": height}, device_scale_factor=scale)
            page.set_default_timeout(PATIENCE * 1000)
            yield page
        finally:
            browser.close()


def open_notebook(page, server, path):
    """Open the notebook at `path`, relative to the server's folder, and wait for an idle kernel."""
    path = Path(path).as_posix()
    page.goto(f"{server.url}/lab/tree/{quote(path)}?reset&token={server.token}")
    wait_for_notebook(page, path)


def wait_for_notebook(page, path):
    """Wait until the notebook at `path` is in front, with an idle kernel."""
    page.wait_for_function(
        """path => {
            const panel = window.jupyterapp?.shell.currentWidget;
            const kernel = panel?.sessionContext?.session?.kernel;
            return panel?.context?.path === path && panel.context.isReady
                && kernel?.connectionStatus === "connected" && kernel.status === "idle"
                && !document.getElementById("jupyterlab-splash");
        }""",
        arg=path,
    )


def run_all(page):
    """Run every cell, as the menu's Run All does, and wait until the outputs are drawn."""
    command(page, "notebook:run-all-cells")
    page.wait_for_function(
        f"""() => {PANEL}.sessionContext.session.kernel.status === "idle"
            && !{PANEL}.node.innerText.includes("Loading widget...")
            && [...{PANEL}.node.querySelectorAll("img")].every(image => image.complete)"""
    )


def command(page, name):
    """Carry out one of JupyterLab's commands, such as "docmanager:save", and wait for it to end."""
    page.evaluate(
        """async ([name, seconds]) => {
            const late = new Promise((_, fail) => setTimeout(fail, seconds * 1000, `${name} did not end`));
            await Promise.race([window.jupyterapp.commands.execute(name), late]);
        }""",
        [name, PATIENCE],
    )


def error_outputs(page):
    """'Name: message' for each error in the notebook that is in front."""
    return page.evaluate(
        f"""() => {PANEL}.model.toJSON().cells.flatMap(cell => cell.outputs ?? [])
            .filter(output => output.output_type === "error")
            .map(output => `${{output.ename}}: ${{output.evalue}}`)"""
    )
