import re
from datetime import date, datetime, time, timedelta
from pathlib import Path

import openpyxl
import pandas as pd
import pyreadstat
import pytest

import labkit as lk
from labkit.data.files import grid
from tests.data.test_read import values

CASES = Path(__file__).parents[1] / "cases"


def after_advice(formula, data):
    """The slope, once the one line that the refusal gives has been run."""
    with pytest.raises(lk.LabkitError) as refusal:
        lk.lm(formula, data)
    exec(re.search(r"[Rr]un: (.*)", str(refusal.value))[1], {"data": data, "pd": pd})
    return lk.lm(formula, data).coefficients["estimate"].iloc[1]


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
    path = workbook(Data=[["x"], [1.25], ["48,5"]])
    with pytest.raises(lk.LabkitError, match="decimal=','"):
        lk.read(path)
    assert values(lk.read(path, decimal=",")) == {"x": [1.25, 48.5]}


def test_a_comma_in_a_text_cell_is_not_a_decimal_mark(workbook):
    for other in (3, 3.5):
        path = workbook(Data=[["boxes", "y"], ["1,10", other], ["2", 4], ["2,4", 5]])
        assert values(lk.read(path)) == {"boxes": ["1,10", "2", "2,4"], "y": [other, 4, 5]}
    assert values(lk.read(path, decimal=","))["boxes"] == [1.1, 2, 2.4]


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


def test_a_stray_cell_far_away_is_named(tmp_path):
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD1048576"] = "x"
    book.save(tmp_path / "far.xlsx")
    with pytest.raises(lk.LabkitError, match="stray entry"):
        lk.read(tmp_path / "far.xlsx")


@pytest.mark.parametrize("suffix", ["xlsx", "xls", "ods"])
def test_merged_cells_fill_their_rows_but_a_title_or_note_stays_one(suffix):
    data = lk.read(CASES / f"workbooks/merged.{suffix}")  # saved by LibreOffice
    assert values(data.drop(columns="slept")) == {
        "group": ["control"] * 3 + ["nap"] * 2,
        "id": ["007", "008", "009", "010", "011"],
        "rt": [1.234, 2.5, None, 3, 4.25],
        "day": [datetime(2024, 2, day) for day in range(1, 6)],
    }
    assert list(pd.to_timedelta(data["slept"]).dt.total_seconds() / 3600) == [6.5, 26, 7, 8, 0.75]


@pytest.mark.parametrize("suffix", ["xlsx", "xls", "ods"])
def test_a_workbook_cut_short_is_refused(suffix, tmp_path):
    whole, path = (CASES / f"workbooks/merged.{suffix}").read_bytes(), tmp_path / f"cut.{suffix}"
    for size in range(1, len(whole) * 2 // 3, 211):
        path.write_bytes(whole[:size])
        with pytest.raises(lk.LabkitError, match="cannot be opened"):
            lk.read(path)


def test_durations_take_one_step():
    data = lk.read(CASES / "faults/12_durations.xlsx")
    assert after_advice("mood ~ sleep", data) == pytest.approx(1.086, abs=5e-4)


@pytest.mark.parametrize(
    "sleep",
    [
        ["6:00", "7:30", None, "9:00"],
        ["06:00:00", "07:30:00", None, "09:00:00"],
        [time(6), time(7, 30), None, time(9)],
        [timedelta(hours=6), timedelta(hours=7.5), None, timedelta(hours=9)],
        [timedelta(minutes=6), timedelta(minutes=7.5), None, timedelta(minutes=9)],
        [timedelta(seconds=6), timedelta(seconds=7.5), None, timedelta(seconds=9)],
    ],
)
def test_every_form_of_duration_takes_one_step(sleep):
    data = pd.DataFrame({"sleep": sleep, "mood": [1, 5, 2, 7]})
    assert after_advice("mood ~ sleep", data) == pytest.approx(2)  # (7 - 1) / (9 - 6)


def test_a_labelled_rating_as_the_outcome():
    path = CASES / "faults/13_labelled_outcome.sav"
    for formula in ("worry ~ age", "age ~ center(worry)"):
        with pytest.raises(lk.LabkitError, match="labels=False"):
            lk.lm(formula, lk.read(path).query("age > 18"))
    assert lk.lm("worry ~ age", lk.read(path, labels=False)).coefficients["estimate"]["age"] == pytest.approx(
        0.301, abs=5e-4
    )


def test_an_impossible_date_costs_only_its_cell(capsys):
    data = lk.read(CASES / "faults/14_spss_bad_date.sav")
    assert values(data)["score"] == [3, 5, 4]
    assert list(data["tested"].isna()) == [False, True, False]
    assert "tested has an impossible date or time in 1 row, first in row 2" in capsys.readouterr().out


@pytest.mark.parametrize("suffix", ["sav", "dta"])
def test_dates_in_spss_and_stata(suffix, tmp_path):
    moment = datetime(2024, 2, 29, 9, 30, 15)
    written = pd.DataFrame({"day": [date(2024, 2, 29), None], "when": [moment, None], "n": [1, 2]})
    getattr(pyreadstat, f"write_{suffix}")(written, tmp_path / f"data.{suffix}")
    assert values(lk.read(tmp_path / f"data.{suffix}")) == {
        "day": [datetime(2024, 2, 29), None],
        "when": [moment, None],
        "n": [1, 2],
    }


def test_an_spss_duration_may_pass_a_day(tmp_path):
    path = tmp_path / "data.sav"
    pyreadstat.write_sav(pd.DataFrame({"awake": [93600.0]}), path, variable_format={"awake": "TIME8"})
    assert lk.read(path)["awake"][0] == timedelta(hours=26)


@pytest.mark.parametrize("version", [114, 118])
def test_stata(version, tmp_path):
    dose = pd.Categorical(["High", None, "Low"], categories=["Low", "High"])
    written = pd.DataFrame(
        {"dose": dose, "age": pd.array([20, None, 31], "Int16"), "town": ["Ayr", "", "NA"]}
    )
    written.to_stata(tmp_path / "data.dta", write_index=False, version=version)
    data = lk.read(tmp_path / "data.dta")
    assert values(data) == {"dose": ["High", None, "Low"], "age": [20, None, 31], "town": ["Ayr", None, "NA"]}
    assert list(data["dose"].cat.categories) == ["Low", "High"]
    assert values(lk.read(tmp_path / "data.dta", labels=False))["dose"] == [1, None, 0]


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
