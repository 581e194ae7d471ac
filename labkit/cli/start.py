"""`labkit start`: update the student's folder, and open JupyterLab there."""

import os
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import quote

from jupyter_server import serverapp
from jupyterlab.labapp import LabApp

from labkit.cli import copy

OWN_OPTIONS = ("--no-solutions", "--course", "--help", "-h")
SETTINGS = Path(__file__).parent / "jupyter"  # no news pop-up, and long lines wrap; a user's own settings win


def add_arguments(parser: ArgumentParser) -> None:
    copy.add_arguments(parser)
    parser.usage = "labkit start [FOLDER] [--no-solutions] [--course FOLDER] [JupyterLab's options]"


def parse(parser: ArgumentParser, words: list[str]) -> Namespace:
    """Set JupyterLab's options apart, so that the 9000 of `--port 9000` is not taken for a folder."""
    own: list[str] = []
    passed_on: list[str] = []
    for word in words:
        is_value = bool(passed_on) and _takes_a_value(passed_on[-1])
        if word.partition("=")[0] in OWN_OPTIONS or not (is_value or word.startswith("-")):
            own.append(word)
        else:
            passed_on.append(word)
    return parser.parse_args(own, Namespace(jupyter_options=passed_on))


def main(arguments: Namespace) -> int:
    folder = copy.prepare(arguments)
    open_jupyterlab(folder, arguments.jupyter_options)
    return 0


def open_jupyterlab(folder: Path, options: Sequence[str]) -> None:
    """Run JupyterLab until it is shut down. Its token and its loopback address are left as they are."""
    # This environment's Python must win over a "python3" kernel that the student installed earlier.
    os.environ["JUPYTER_PREFER_ENV_PATH"] = "1"
    config = [os.getenv("JUPYTER_CONFIG_PATH"), str(SETTINGS)]
    os.environ["JUPYTER_CONFIG_PATH"] = os.pathsep.join(filter(None, config))
    os.chdir(folder)
    first = min((path.name for path in folder.glob("notebooks/[0-9]*_*.ipynb")), default=None)
    defaults = {
        "--ServerApp.root_dir": str(folder),
        "--ServerApp.contents_manager_class": "labkit_server.Contents",
        "--MappingKernelManager.kernel_manager_class": "labkit_server.Kernel",
        "--LabApp.default_url": f"/lab/tree/notebooks/{quote(first)}" if first else "/lab",
        "--LabApp.check_for_updates_class": "jupyterlab.NeverCheckForUpdate",
    }
    chosen = {option.partition("=")[0] for option in options}
    print("Leave this window open while you work. To stop, press Ctrl+C here twice.", flush=True)
    LabApp.launch_instance([*(f"{key}={defaults[key]}" for key in defaults if key not in chosen), *options])


def _takes_a_value(option: str) -> bool:
    """Whether the word after one of JupyterLab's options belongs to it: true of --port, not --debug."""
    is_flag = option.lstrip("-") in LabApp.flags | serverapp.flags
    return option.startswith("-") and "=" not in option and not is_flag
