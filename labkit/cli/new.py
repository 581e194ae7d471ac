"""`labkit new`: a small working course for an instructor to make their own."""

import json
from argparse import ArgumentParser, Namespace
from pathlib import Path

from labkit.cli.copy import DEFAULT_FOLDER
from labkit.cli.materials import course_root
from labkit.cli.source import files_in
from labkit.page.errors import LabkitError
from labkit.page.whole_file import write_whole

EXAMPLE = "example_course"
TITLE = b'title = "My course"'  # in its syllabus
IGNORED = f"{DEFAULT_FOLDER}/\n.ipynb_checkpoints/\n"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="FOLDER", help="a new or empty folder")


def main(arguments: Namespace) -> int:
    folder = arguments.folder.expanduser().resolve()
    title = f"title = {json.dumps(folder.name, ensure_ascii=False)}".encode(errors="replace")
    try:
        # Hidden files do not count, so that a new repository or a folder with its own .venv will do.
        if folder.exists() and any(not path.name.startswith(".") for path in folder.iterdir()):
            raise LabkitError(f"{folder} has files in it, so it was left alone. Name a new or empty folder.")
        for name, path in files_in(course_root() / EXAMPLE, ".").items():
            write_whole(folder / name, path.read_bytes().replace(TITLE, title))
        if not (folder / ".gitignore").exists():
            write_whole(folder / ".gitignore", IGNORED.encode())
    except OSError as error:
        raise LabkitError(
            f"The course could not be made in {folder} ({error.strerror}). Name a folder that you can write to."
        ) from error
    print(
        f"Your course is in {folder}, with one example week. Its README.md lists the commands.\n"
        "To see it as a student would, go to that folder and type: labkit start"
    )
    return 0
