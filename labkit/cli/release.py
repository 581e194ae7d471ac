"""`labkit release`: write each week's exercises from its solutions.

Everything is blanked unless it is tagged `given`, so a slip hides too much and never leaks an answer.
"""

import copy
import re
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from pathlib import Path

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_notebook, new_raw_cell

from labkit.cli.blanking import Blanker
from labkit.cli.materials import label, notebook_bytes, read_notebook, select
from labkit.cli.refresh import METADATA
from labkit.cli.source import Source, add_course_option
from labkit.page.errors import LabkitError, did_you_mean, listing
from labkit.page.whole_file import write_whole

TAGS = ("given", "raises-exception", "why")
ANSWER_SPACE = "Click here, and type your answer in place of this sentence."
TITLE = re.compile(r"\A(\s*#.*): solutions[ \t]*$", re.MULTILINE)


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("weeks", nargs="*", metavar="WEEK", help="a number or name; default: all")
    parser.add_argument("--check", action="store_true", help="write nothing; fail if any are out of date")
    add_course_option(parser)


def main(arguments: Namespace) -> int:
    root = Source.chosen(arguments.course).to_change()
    outdated = outdated_exercises(root, arguments.weeks)
    strays = [] if arguments.weeks else stray_exercises(root)
    for path, content in outdated.items():
        if arguments.check:
            print(f"{label(path)} is out of date. Type: labkit release {path.stem}", file=sys.stderr)
        else:
            write_whole(path, content)
            print(f"{label(path)}: written")
    for path in strays:
        print(f"{label(path)} has no solutions of that name. Delete it, or restore them.", file=sys.stderr)
    if not outdated and not strays:
        print("The exercises are up to date.")
    return 1 if strays or (arguments.check and outdated) else 0


def outdated_exercises(root: Path, weeks: Sequence[str] = ()) -> dict[Path, bytes]:
    """Each exercise file that differs from what its solutions give, with what it should hold."""
    outdated = {}
    for solutions in select(root, ["solutions"], weeks):
        path = root / "exercises" / solutions.name
        content = notebook_bytes(exercises_from(solutions))
        if not path.exists() or path.read_bytes() != content:
            outdated[path] = content
    return outdated


def stray_exercises(root: Path) -> list[Path]:
    """Exercise files whose solutions have been renamed or removed."""
    return [path for path in select(root, ["exercises"]) if not (root / "solutions" / path.name).exists()]


def exercises_from(solutions: Path) -> NotebookNode:
    """The student's copy of a solutions notebook."""
    blanker = Blanker()
    cells = []
    for number, cell in enumerate(read_notebook(solutions).cells, start=1):
        try:
            tags = _tags(cell)
            if "why" not in tags:
                cells.append(_given(cell, blanker) if "given" in tags else _blank(cell, blanker))
        except LabkitError as error:
            raise LabkitError(f"{label(solutions)}, cell {number}: {error}\n\n{cell.source}") from error
    if not cells or cells[0].cell_type != "markdown" or not TITLE.match(cells[0].source):
        raise LabkitError(
            f"{label(solutions)} must open with a Markdown cell, tagged given, "
            "whose heading ends in ': solutions'."
        )
    cells[0].source = TITLE.sub(r"\1: exercises", cells[0].source)
    return new_notebook(cells=cells, metadata=METADATA)


def _tags(cell: NotebookNode) -> list[str]:
    tags = cell.metadata.get("tags", [])
    for tag in tags:
        if tag not in TAGS and not tag.startswith("teaches-"):
            raise LabkitError(f"The tag {tag!r} is not one of {listing(TAGS)}.{did_you_mean(tag, TAGS)}")
    if "why" in tags and (cell.cell_type != "markdown" or "given" in tags):
        raise LabkitError("The tag 'why' is for a Markdown cell that is not also tagged 'given'.")
    return tags


def _given(cell: NotebookNode, blanker: Blanker) -> NotebookNode:
    if cell.cell_type == "code":
        raises = "raises-exception" in cell.metadata.tags
        metadata = {"deletable": False, **({"tags": ["raises-exception"]} if raises else {})}
        return new_code_cell(blanker.give(cell.source), id=cell.id, metadata=metadata)
    prose = copy.deepcopy(cell)
    prose.metadata = {"deletable": False}
    return prose


def _blank(cell: NotebookNode, blanker: Blanker) -> NotebookNode:
    if cell.cell_type == "code":
        return new_code_cell(blanker.blank(cell.source), id=cell.id)
    # A click on a Markdown cell opens no editor, so what the student typed would run as shortcuts.
    return new_raw_cell(ANSWER_SPACE, id=cell.id)
