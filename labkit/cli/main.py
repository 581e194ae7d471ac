"""The `labkit` command line."""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path

from labkit.cli import demo, launch, review
from labkit.cli.materials import checkout, label, select, write_whole
from labkit.cli.refresh import refresh
from labkit.cli.release import outdated_exercises, stray_exercises
from labkit.page.errors import LabkitError


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command and return its exit status."""
    own, jupyter_options = _split(list(sys.argv[1:] if argv is None else argv))
    arguments = _parser().parse_args(own)
    try:
        if arguments.command == "start":
            return _start(arguments.folder, not arguments.no_solutions, jupyter_options)
        if arguments.command == "copy":
            _copy(arguments.folder, not arguments.no_solutions)
            return 0
        if arguments.command == "demo":
            demo.open_demo(arguments.week, port=arguments.port, browser=not arguments.no_browser)
            return 0
        if arguments.command == "refresh":
            return _refresh(arguments.weeks)
        if arguments.command == "review":
            return _review(arguments.folder, arguments.csv, arguments.by_folder)
        return _release(arguments.weeks, arguments.check)
    except LabkitError as error:
        print(error, file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="labkit", description="A course on linear models, in JupyterLab.")
    commands = parser.add_subparsers(dest="command", required=True)

    def command(name: str, purpose: str) -> argparse.ArgumentParser:
        return commands.add_parser(name, help=purpose, description=purpose)

    start = command("start", "Copy the course to your own folder and open JupyterLab there.")
    start.usage = "labkit start [FOLDER] [--no-solutions] [JupyterLab's options]"
    copy = command("copy", "Copy the course to your own folder, as start does, and open nothing.")
    for copying in (start, copy):
        copying.add_argument("folder", nargs="?", type=Path, metavar="FOLDER", help="default: my_course")
        copying.add_argument("--no-solutions", action="store_true", help="leave the solutions out")

    lecture = command("demo", "Show a week's explorers on a lecture screen, with no code in sight.")
    lecture.add_argument("week", metavar="WEEK", help="a number or name")
    lecture.add_argument("--port", type=int, default=8866, help="default: 8866, or the next that is free")
    lecture.add_argument("--no-browser", action="store_true", help="only print the address")

    refresh = command("refresh", "Run the lessons and solutions, and store their outputs.")
    release = command("release", "Write the exercises from the solutions.")
    for maintenance in (refresh, release):
        maintenance.add_argument("weeks", nargs="*", metavar="WEEK", help="a number or name; default: all")
    release.add_argument("--check", action="store_true", help="write nothing; fail if any are out of date")

    lab = command("review", "Show what a class got right and wrong, from their saved notebooks.")
    lab.add_argument("folder", type=Path, metavar="FOLDER", help="its subfolders are read too")
    lab.add_argument("--csv", type=Path, metavar="FILE", help="also write every verdict to a new spreadsheet")
    lab.add_argument("--by-folder", action="store_true", help="count each folder in FOLDER as one student")
    return parser


def _split(words: list[str]) -> tuple[list[str], list[str]]:
    """Set JupyterLab's options apart, so that the 9000 of `--port 9000` is not taken for a folder."""
    if words[:1] != ["start"]:
        return words, []
    own: list[str] = []
    passed_on: list[str] = []
    for word in words:
        is_value = bool(passed_on) and launch.takes_a_value(passed_on[-1])
        if word in ("--no-solutions", "--help", "-h") or not (is_value or word.startswith("-")):
            own.append(word)
        else:
            passed_on.append(word)
    return own, passed_on


def _copy(folder: Path | None, solutions: bool) -> Path:
    folder = (folder or launch.default_folder()).expanduser().resolve()
    launch.prepare(folder, solutions=solutions)
    return folder


def _start(folder: Path | None, solutions: bool, jupyter_options: list[str]) -> int:
    launch.open_jupyterlab(_copy(folder, solutions), jupyter_options)
    return 0


def _refresh(weeks: list[str]) -> int:
    status = 0
    for path in select(checkout(), ["notebooks", "solutions"], weeks):
        try:
            print(f"{label(path)}: {'refreshed' if refresh(path) else 'unchanged'}", flush=True)
        except LabkitError as error:
            print(error, file=sys.stderr)
            status = 1
    return status


def _review(folder: Path, csv: Path | None, by_folder: bool) -> int:
    if csv:
        review.require_new_csv(csv.expanduser())
    found = review.review(folder.expanduser(), by_folder=by_folder)
    # Redirected on Windows, the output's encoding has no Greek letters.
    encoding = sys.stdout.encoding or "utf-8"
    print(review.summary(found).encode(encoding, "backslashreplace").decode(encoding))
    if not found.students:
        raise LabkitError("There is nothing to review. Name the folder that holds the students' exercises.")
    if csv:
        review.write_csv(found, csv.expanduser())
        print(f"Wrote {csv}")
    return 0


def _release(weeks: list[str], only_check: bool) -> int:
    root = checkout()
    outdated = outdated_exercises(root, weeks)
    strays = [] if weeks else stray_exercises(root)
    for path, content in outdated.items():
        if only_check:
            print(f"{label(path)} is out of date. Type: labkit release {path.stem}", file=sys.stderr)
        else:
            write_whole(path, content)
            print(f"{label(path)}: written")
    for path in strays:
        print(f"{label(path)} has no solutions of that name. Delete it, or restore them.", file=sys.stderr)
    if not outdated and not strays:
        print("The exercises are up to date.")
    return 1 if strays or (only_check and outdated) else 0
