"""`labkit demo`: a week's explorers on a lecture screen, served by Voilà from a temporary folder."""

import os
import webbrowser
from argparse import ArgumentParser, Namespace
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Thread
from typing import Any

from nbformat.v4 import new_code_cell, new_notebook
from tornado.web import RequestHandler
from voila.app import Voila

from labkit.cli.lesson_explorers import explorer_call, statements_of
from labkit.cli.materials import among, label, notebook_bytes
from labkit.cli.refresh import METADATA
from labkit.cli.source import CONTENT, Source, add_course_option
from labkit.page.errors import LabkitError, require_whole
from labkit.page.whole_file import write_whole

# Holds voila/templates/demo, which is Voilà's page without the icon font that it fetches from the internet.
TEMPLATES = Path(__file__).with_name("demo_page")
KEYS = (
    "Keys: Page Down and Page Up change the explorer, 1 to 9 choose a preset, 0 starts again,\n"
    "H hides the result, M shows more panels, P plays a slider and N draws a new sample."
)
SOURCE = """from pathlib import Path

from labkit.cli.lesson_explorers import explorers_of
from labkit.explore.stage import Stage

Stage(explorers_of(Path({name!r})))"""


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("week", metavar="WEEK", help="a number or name")
    parser.add_argument("--port", type=int, default=8866, help="default: 8866, or the next that is free")
    parser.add_argument("--no-browser", action="store_true", help="only print the address")
    add_course_option(parser)


def main(arguments: Namespace) -> int:
    open_demo(
        Source.chosen(arguments.course), arguments.week, port=arguments.port, browser=not arguments.no_browser
    )
    return 0


def lesson_for(source: Source, week: str) -> Path:
    """The first of the week's lessons that has an explorer."""
    found = [path for name, path in source.files().items() if Path(name).match("notebooks/*.ipynb")]
    lessons = among(found, ["notebooks"], [week])
    for lesson in lessons:
        if any(map(explorer_call, statements_of(lesson))):
            return lesson
    raise LabkitError(f"{label(lessons[0])} has no explorers to show. Choose another week.")


def write_demo(source: Source, lesson: Path, folder: Path) -> Path:
    """A notebook of one cell, among copies of the lesson and of the files that it may read."""
    for name, path in source.files().items():
        if path == lesson or (name.startswith(("notebooks/", f"{CONTENT}/")) and path.suffix != ".ipynb"):
            write_whole(folder / name, path.read_bytes())
    cell = new_code_cell(SOURCE.format(name=lesson.name))
    notebook = new_notebook(cells=[cell], metadata={**METADATA, "title": f"Demo: {lesson.stem}"})
    path = folder / "notebooks" / f"{lesson.stem}.demo.ipynb"
    path.write_bytes(notebook_bytes(notebook))
    return path


def _set_xsrf_cookie(request: RequestHandler, **notebook: Any) -> None:
    """A page that closes asks for its kernel to be ended, and is refused without this cookie. Voilà sets none."""
    request.xsrf_token  # noqa: B018 (reading it sets the cookie)


class DemoServer(Voila):
    def init_settings(self) -> Any:
        self.voila_configuration.prelaunch_hook = _set_xsrf_cookie
        return super().init_settings()

    def launch_browser(self) -> None:
        """Voilà would leave the token out. It goes by a private file, since others can read a command line."""
        page = Path(self.connection_dir) / "open.html"
        page.write_text(f'<meta http-equiv="refresh" content="0; url={self.display_url}">', encoding="utf-8")
        Thread(target=webbrowser.open, args=[page.as_uri()], daemon=True).start()


def open_demo(source: Source, week: str, *, port: int, browser: bool) -> None:
    """Serve the demo, to this computer only and behind a token, until Ctrl+C."""
    require_whole("--port", port, 1, 65535)  # a larger one would wrap round, and the printed address be wrong
    lesson = lesson_for(source, week)
    # This environment's Python must win over a "python3" kernel that was installed earlier.
    os.environ["JUPYTER_PREFER_ENV_PATH"] = "1"
    os.environ["JUPYTER_PATH"] = str(TEMPLATES)
    print(f"Showing the explorers of {label(lesson)}. To stop, press Ctrl+C here.\n{KEYS}", flush=True)
    with TemporaryDirectory(prefix="labkit-demo-", ignore_cleanup_errors=True) as folder:
        options = {
            "Voila.ip": "127.0.0.1",
            "Voila.port": port,
            "Voila.auto_token": True,
            "Voila.open_browser": browser,
            "Voila.config_file_paths": folder,  # so no voila.json elsewhere can change these
            "VoilaConfiguration.template": "demo",
            "VoilaConfiguration.show_tracebacks": True,
            "KernelManager.transport_encryption": "auto",
            # A page that is left while it loads cannot end its kernel. One that is still open is never culled.
            "MappingKernelManager.cull_idle_timeout": 300,
            "MappingKernelManager.cull_interval": 60,
        }
        notebook = write_demo(source, lesson, Path(folder))
        DemoServer.launch_instance([str(notebook), *(f"--{name}={value}" for name, value in options.items())])
