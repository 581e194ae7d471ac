import base64
import io
import json
import sys

import nbformat
import pytest
from PIL import Image

from labkit.cli import main as cli
from labkit.cli.materials import select
from labkit.cli.refresh import refresh
from labkit.page.errors import LabkitError
from tests.cli.making import code, load, save

EXPLORER = """
import ipywidgets
from PIL import Image
bundle = ipywidgets.IntSlider()._repr_mimebundle_()
display({**bundle, "image/png": png("red"), "text/plain": "F = 2"}, raw=True)
"""
PNG = """
import base64, io
def png(colour):
    file = io.BytesIO()
    Image.new("RGB", (9, 9), colour).save(file, "png")
    return base64.b64encode(file.getvalue()).decode()
"""


def uncompressed(colour):
    file = io.BytesIO()
    Image.new("RGB", (9, 9), colour).save(file, "png", compress_level=0)
    return base64.b64encode(file.getvalue()).decode()


def test_the_stored_form_is_clean_and_stable(tmp_path):
    timed = code("print('a', flush=True)\nprint('b', flush=True)")
    timed.metadata.execution = {"shell.execute_reply": "2020-01-01T00:00:00Z"}
    cells = [code(PNG), code(EXPLORER), timed, code("raise ValueError('no')", "raises-exception")]
    path = save(tmp_path / "01_a.ipynb", *cells, widgets={"state": {}})

    assert refresh(path)
    stored = load(path)
    assert set(stored.cells[1].outputs[0].data) == {"image/png", "text/plain"}
    assert [output.text for output in stored.cells[2].outputs] == ["a\nb\n"]
    assert stored.cells[2].metadata == {}
    assert stored.cells[3].outputs[0].ename == "ValueError"
    assert set(stored.metadata) == {"kernelspec", "language_info"}
    assert stored.metadata.language_info == {"name": "python"}

    stored.cells[1].outputs[0].data["image/png"] = uncompressed("red")
    nbformat.write(stored, path)
    written = path.stat().st_mtime_ns
    assert not refresh(path)
    assert path.stat().st_mtime_ns == written

    stored.cells[1].outputs[0].data["image/png"] = uncompressed("blue")
    nbformat.write(stored, path)
    assert refresh(path)


def test_it_runs_in_the_notebooks_folder_with_this_python(tmp_path, monkeypatch):
    other = tmp_path / "jupyter" / "kernels" / "python3"
    other.mkdir(parents=True)
    (other / "kernel.json").write_text(json.dumps({"argv": ["no-such-python"], "display_name": "Other"}))
    monkeypatch.setenv("JUPYTER_PATH", str(tmp_path / "jupyter"))
    (tmp_path / "beside.txt").write_text("found")
    path = save(tmp_path / "01_a.ipynb", code("import sys\nprint(open('beside.txt').read(), sys.prefix)"))
    refresh(path)
    assert load(path).cells[0].outputs[0].text == f"found {sys.prefix}\n"


def test_a_failure_leaves_its_file_alone_and_the_others_are_still_run(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr("labkit.cli.source.course_root", lambda: tmp_path)
    broken = save(tmp_path / "notebooks" / "01_a.ipynb", code("1 / 0"))
    sound = save(tmp_path / "solutions" / "01_a.ipynb", code("1 + 1"))
    (tmp_path / "notebooks" / "01_b.ipynb").write_text("<<<<<<< HEAD")
    before = broken.read_bytes()
    assert cli.main(["refresh", "1"]) == 1
    assert broken.read_bytes() == before
    assert load(sound).cells[0].outputs[0].data["text/plain"] == "2"
    errors = capsys.readouterr().err
    assert "ZeroDivisionError" in errors
    assert "01_b.ipynb cannot be read" in errors


def test_a_refusal_that_no_longer_happens_is_reported(tmp_path):
    with pytest.raises(LabkitError, match="raised nothing"):
        refresh(save(tmp_path / "01_a.ipynb", code("1", "raises-exception")))


def test_an_edit_made_during_the_run_survives(tmp_path):
    path = save(tmp_path / "01_a.ipynb", code("import pathlib\npathlib.Path('01_a.ipynb').write_text('new')"))
    with pytest.raises(LabkitError, match="edited while it ran"):
        refresh(path)
    assert path.read_text() == "new"


@pytest.mark.parametrize(
    ("word", "expected"),
    [
        ("4", ["notebooks/04_f", "solutions/04_f"]),
        ("04_f", ["notebooks/04_f", "solutions/04_f"]),
        ("solutions/04_f.ipynb", ["solutions/04_f"]),
        ("own.ipynb", ["notebooks/own"]),
    ],
)
def test_notebooks_are_chosen_by_week_name_or_path(tmp_path, word, expected):
    for name in ["notebooks/04_f", "notebooks/14_g", "notebooks/own", "solutions/04_f"]:
        save(tmp_path / f"{name}.ipynb")
    chosen = select(tmp_path, ["notebooks", "solutions"], [word])
    assert chosen == [tmp_path / f"{name}.ipynb" for name in expected]
