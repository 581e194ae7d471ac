from datetime import datetime

import openpyxl
import pandas as pd
import pyreadstat
import pytest

import labkit as lk
from labkit.data.files import grid
from tests.data.test_read import values


@pytest.fixture
def workbook(tmp_path):
    def save(**sheets):
        book = openpyxl.Workbook(write_only=True)
        for title, rows in sheets.items():
            sheet = book.create_sheet(title)
            for row in rows:
                sheet.append(row)
        book.save(tmp_path / "data.XLSX")
        return tmp_path / "data.XLSX"

    return save


def test_cells_keep_their_kind(workbook, capsys):
    day = datetime(2024, 2, 1, 9, 30)
    rows = [
        ["Pilot"],
        [],
        [None, "id", "rt", "day", "ok", "g"],
        [None, "007", 1.234, day, True, "None"],
        [None, "010", "#DIV/0!", None, False, "#N/A"],
        [None, "011", 2.345, day, True, " NA"],
    ]
    assert values(lk.read(workbook(Notes=[["Read this"]], Data=rows, Empty=[]))) == {
        "id": ["007", "010", "011"],
        "rt": [1.234, None, 2.345],
        "day": [day, None, day],
        "ok": [True, False, True],
        "g": ["None", None, "NA"],
    }
    said = capsys.readouterr().out
    assert all(
        part in said for part in ("sheet Data", "Passed over Notes", "#DIV/0! was read as missing in rt")
    )


def test_numbers_stored_as_text_join_real_ones(workbook):
    path = workbook(Data=[["x"], [1.25], ["2,5"]])
    with pytest.raises(lk.LabkitError, match="decimal=','"):
        lk.read(path)
    assert values(lk.read(path, decimal=",")) == {"x": [1.25, 2.5]}


def test_several_sheets_need_a_choice(workbook):
    path = workbook(Pilot=[["x", "y"], [1, 2]], Main=[["x", "y"], [3, 4]])
    with pytest.raises(lk.LabkitError, match="'Pilot' and 'Main'.*sheet="):
        lk.read(path)
    with pytest.raises(lk.LabkitError, match="Did you mean 'Main'"):
        lk.read(path, sheet="main")
    assert values(lk.read(path, sheet="Main")) == {"x": [3], "y": [4]}


def test_qualtrics_has_one_extra_header_in_excel(workbook):
    rows = [
        ["ResponseId", "Q1", "Q2"],
        ["Response ID", "Your age?", "Tick any"],
        ["R_a", "19", "1,3"],
        ["R_b", "20", "2"],
    ]
    assert values(lk.read(workbook(Sheet0=rows))) == {
        "ResponseId": ["R_a", "R_b"],
        "Q1": [19, 20],
        "Q2": ["1,3", "2"],
    }


def test_the_limit_is_on_the_unpacked_workbook(workbook, monkeypatch):
    path = workbook(Data=[["x"], *[[1]] * 3000])
    monkeypatch.setattr(grid, "MOST_BYTES", 2 * path.stat().st_size)
    with pytest.raises(lk.LabkitError, match="Unpacked"):
        lk.read(path)


@pytest.fixture
def sav(tmp_path):
    data = {
        "dose": [3.0, 1, 2, 9],
        "mood": [1.0, 4, 7, 2],
        "age": [20.0, 999, 31, -1],
        "twin": [1.0, 2, 1, 2],
        "town": ["Büro", "", "NA", "x"],
    }
    labels = {
        "dose": {1: "None", 2: "Low", 3: "High", 9: "Refused"},
        "mood": {1: "Not at all", 7: "Very"},
        "age": {999: "Refused"},
        "twin": {1: "Other", 2: "Other"},
    }
    declared = {"dose": [9], "age": [{"lo": 900, "hi": 999}], "town": ["x"]}
    path = tmp_path / "data.sav"
    pyreadstat.write_sav(pd.DataFrame(data), path, variable_value_labels=labels, missing_ranges=declared)
    return path


def test_spss_labels_and_missing_values(sav, capsys):
    data = lk.read(sav, missing=[-1])
    assert values(data) == {
        "dose": ["High", "None", "Low", None],
        "mood": [1, 4, 7, 2],
        "age": [20, None, 31, None],
        "twin": ["Other (1)", "Other (2)"] * 2,
        "town": ["Büro", None, "NA", None],
    }
    assert list(data["dose"].cat.categories) == ["None", "Low", "High"]
    assert "mood (1 = Not at all and 7 = Very)" in capsys.readouterr().out


def test_spss_codes_on_request(sav):
    assert values(lk.read(sav, labels=False))["dose"] == [3, 1, 2, None]


def test_spss_limit(sav, monkeypatch):
    monkeypatch.setattr(grid, "MOST_CELLS", 10)
    with pytest.raises(lk.LabkitError, match="4 rows by 5 columns"):
        lk.read(sav)
