"""`lk.save` and `labkit export`, read back with python-docx."""

import base64
from pathlib import Path

import docx
import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

import labkit as lk
from labkit.cli.main import main
from labkit.page.figure import Caption

MODEL = lk.lm("body_mass ~ flipper_length", lk.load("penguins"))
ODD = r"<b>a</b> *b* $c$ \(d\) & <script>"


def paragraphs(path):
    return [each.text for each in docx.Document(path).paragraphs]


def alt_text(path):
    return [each._inline.docPr.get("descr") for each in docx.Document(path).inline_shapes]


def test_save(tmp_path):
    file, figure = tmp_path / "results.docx", lk.figure("Mass by length. Each dot is a bird.")[0]
    table = lk.apa_table(MODEL, labels={"flipper_length": ODD}, title=ODD)
    lk.save(file, ODD + "\x00", lk.report(MODEL), table, table, figure)
    document, text = docx.Document(file), paragraphs(file)
    assert text.count(ODD) == 3
    assert {"Table 1", "Table 2", "Figure 1", "Mass by length", "Note. Each dot is a bird."} <= set(text)
    assert {"F", "p"} <= {run.text for each in document.paragraphs for run in each.runs if run.italic}
    rows = document.tables[0].rows
    assert rows[2].cells[0].text == ODD
    assert ["<w:bottom" in row._tr.xml for row in rows] == [True, False, True]
    assert alt_text(file) == ["Mass by length. Each dot is a bird."]


@pytest.mark.parametrize(
    ("name", "lock"), [("results", "~$sults.docx"), ("my", "~$my.docx"), ("report", ".~lock.report.docx#")]
)
def test_nothing_is_replaced_unasked_or_while_open(tmp_path, name, lock):
    lk.save(file := tmp_path / f"{name}.docx", "first")
    with pytest.raises(lk.LabkitError, match="replace=True"):
        lk.save(file, "second")
    (tmp_path / lock).touch()
    with pytest.raises(lk.LabkitError, match="open in Word"):
        lk.save(file, "second", replace=True)
    assert paragraphs(file) == ["first"]
    (tmp_path / lock).unlink()
    lk.save(file, "second", replace=True)
    assert paragraphs(file) == ["second"]


def test_a_file_that_windows_holds_open(tmp_path, monkeypatch):
    def refuse(*paths):
        raise PermissionError(13, "Access is denied")

    lk.save(file := tmp_path / "a.docx", "first")
    monkeypatch.setattr(Path, "replace", refuse)
    with pytest.raises(lk.LabkitError, match="open in Word"):
        lk.save(file, "second", replace=True)
    assert list(tmp_path.iterdir()) == [file]


@pytest.mark.parametrize(
    ("name", "items", "words"), [("a.csv", ["x"], "end in .docx"), ("a.docx", ["x", None], "Item 2")]
)
def test_bad_input_writes_nothing(tmp_path, name, items, words):
    with pytest.raises(lk.LabkitError, match=words):
        lk.save(tmp_path / name, *items)
    assert not list(tmp_path.iterdir())


def test_export(tmp_path, capsys):
    png = base64.b64encode(lk.figure()[0]._repr_png_()[0]).decode()
    shown = [{"text/html": lk.apa_table(MODEL)._repr_html_()}, {"image/png": png}]
    shown.append({"text/html": Caption("A picture.").html()})
    cells = [
        new_markdown_cell(
            "# Results\n\n*p* < .05, $R^2$\n\n1. one\n2. two\n\n```python\nsecret\n```\n\n![a](../b.png)"
        ),
        new_code_cell("secret", outputs=[new_output("display_data", each) for each in shown]),
        new_code_cell("secret"),
    ]
    nbformat.write(new_notebook(cells=cells), notebook := tmp_path / "work.ipynb")
    command = ["export", str(notebook), str(file := tmp_path / "work.docx")]
    assert main(command) == 0
    assert paragraphs(file)[:6] == [
        "Results",
        "p < .05, R²",
        "1.\tone",
        "2.\ttwo",
        "[Picture left out: a]",
        "Table 1",
    ]
    assert not {"secret", "labkitAlt"} & set(
        docx.Document(file).element.xml.replace(">", " ").replace("<", " ").split()
    )
    assert alt_text(file) == ["A picture."]
    assert "1 not run" in capsys.readouterr().out
    assert (main(command), main([*command, "--replace"])) == (1, 0)
    notebook.write_text("[]")
    assert main([*command, "--replace"]) == 1
