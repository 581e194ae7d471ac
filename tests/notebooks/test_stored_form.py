import re
from urllib.parse import unquote, urlsplit

import nbformat

from labkit.cli.materials import FOLDERS, read_notebook
from labkit.cli.refresh import METADATA
from tests.notebooks.stored import (
    EVERY,
    ROOT,
    WITH_OUTPUTS,
    cells_of,
    for_each,
    outputs_of,
    shown_text,
    without_fenced_code,
)

MACHINE_PATH = re.compile(
    r"(?<![\w.~])/(?:home|Users|root|tmp|var|opt|usr|work)/|site-packages|ipykernel_\d| at 0x[0-9a-f]{6}"
    r"|\b[A-Z]:\\Users\\"
)


@for_each(EVERY)
def test_nothing_is_left_of_one_machine_or_one_run(path):
    notebook = read_notebook(path)
    nbformat.validate(notebook)
    assert notebook.metadata == METADATA, "Type: labkit refresh"
    assert "application/vnd.jupyter.widget" not in path.read_text(encoding="utf-8")
    assert not any("execution" in cell.metadata for cell in notebook.cells)
    tracebacks = [line for output in outputs_of(notebook.cells) for line in output.get("traceback", [])]
    text = "\n".join([shown_text(notebook.cells), *tracebacks])
    assert MACHINE_PATH.findall(text) == []
    assert str(ROOT) not in text


@for_each(WITH_OUTPUTS)
def test_it_was_run_once_from_top_to_bottom_without_warnings(path):
    cells = cells_of(read_notebook(path), "code")
    counts = [cell.execution_count for cell in cells if cell.source.strip()]
    assert counts == list(range(1, len(counts) + 1)), "Type: labkit refresh"
    assert [output.text for output in outputs_of(cells) if output.get("name") == "stderr"] == []


@for_each(EVERY)
def test_relative_links_lead_to_files_that_the_student_has(path):
    text = "\n".join(without_fenced_code(cell.source) for cell in cells_of(read_notebook(path), "markdown"))
    text = re.sub(r"(?s)`[^`]*`|\$\$.*?\$\$|\$[^$\n]*\$", "", text)
    links = [urlsplit(target) for target in re.findall(r"\]\(([^)\s]+)", text)]
    files = [(path.parent / unquote(link.path)).resolve() for link in links if link.path and not link.scheme]
    copied = [ROOT / folder for folder in FOLDERS]
    assert [file for file in files if not file.exists() or not any(map(file.is_relative_to, copied))] == []
