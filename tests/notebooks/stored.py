"""The course's stored notebooks, found by looking, so that a new week is tested as soon as it exists."""

import html
import re

import pytest

from labkit.cli.materials import FOLDERS, course_root, label, select, week_of

ROOT = course_root()
CHECK = "application/vnd.labkit.check+json"

EVERY = select(ROOT, FOLDERS)
WITH_OUTPUTS = [path for path in select(ROOT, ["notebooks", "solutions"]) if path.stem != "glossary"]
LESSONS = [path for path in select(ROOT, ["notebooks"]) if week_of(path)]
TEACHING = [ROOT / "notebooks" / "00_start_here.ipynb", *LESSONS]
PROJECTS = [*sorted(ROOT.glob("notebooks/project_*.ipynb")), ROOT / "notebooks" / "your_own_data.ipynb"]
SOLUTIONS = select(ROOT, ["solutions"])


def for_each(paths):
    """Run a test on each notebook, under an id that `-k 04` can pick."""
    return pytest.mark.parametrize("path", paths, ids=label)


def cells_of(notebook, kind):
    return [cell for cell in notebook.cells if cell.cell_type == kind]


def outputs_of(cells):
    return [output for cell in cells for output in cell.get("outputs", [])]


def bundles_of(cells, mime_type):
    return [output.data[mime_type] for output in outputs_of(cells) if mime_type in output.get("data", {})]


def shown_text(cells):
    """Every word and number that these cells' outputs show."""
    parts = [output.get("text", "") + output.get("evalue", "") for output in outputs_of(cells)]
    for mime_type in ("text/plain", "text/markdown", "text/latex", "text/html"):
        for text in bundles_of(cells, mime_type):
            parts.append(text if mime_type == "text/plain" else html.unescape(without_tags(text)))
    return "\n".join(parts)


def without_tags(text):
    return re.sub(r"(?s)<style.*?</style>|<!--.*?-->|</?[a-z][a-z0-9]*(?:\s+[\w-]+=[^<>]*)?\s*/?>", " ", text)


def without_fenced_code(markdown):
    return re.sub(r"(?ms)^[ \t>]*(```|~~~).*?^[ \t>]*\1", "", markdown)


def tags_of(cell):
    return set(cell.metadata.get("tags", []))


def code_of(cell):
    """A code cell's source, or the Python in a folded answer."""
    if cell.cell_type == "code":
        return cell.source
    return "\n".join(re.findall(r"(?s)```python\n(.*?)```", cell.source)) if "answer" in tags_of(cell) else ""
