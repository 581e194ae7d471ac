"""Which rows are people. The slopes are R's, and the other expected values are those that were written."""

import csv
import io
import random
import statistics

import numpy as np
import pandas as pd
import pytest

import labkit as lk
from labkit.data.files import text
from tests.data.test_read import ROOT, read, values  # noqa: F401

# ruff: noqa: F811
FAULTS = ROOT / "tests/cases/faults"


def test_labelled_summaries_are_skipped(capsys):
    data = lk.read(FAULTS / "01_summary_rows.csv")
    assert len(data) == 8
    assert lk.lm("score ~ hours", data).coefficients.loc["hours", "estimate"] == pytest.approx(
        0.976, abs=5e-4
    )
    assert "keep=[10, 11, 12, 13]" in capsys.readouterr().out


def test_an_autosum_is_skipped_unless_kept():
    data = lk.read(FAULTS / "16_autosum.csv")
    slope = lk.lm("y ~ x", data).coefficients.loc["x"]
    assert (len(data), slope["estimate"], slope["p"]) == pytest.approx((30, -0.578, 0.072), abs=5e-4)
    assert len(lk.read(FAULTS / "16_autosum.csv", keep=33)) == 31


def test_initials_are_a_person():
    assert list(lk.read(FAULTS / "05_last_row_dropped.csv")["initials"]) == ["AB", "KL", "MN", "RT", "SD"]


def test_people_with_no_numbers_are_not_the_header():
    data = lk.read(FAULTS / "02_header_lost.csv")
    assert (list(data), len(data)) == (["id", "group", "score"], 6)


def test_a_second_header():
    with pytest.raises(lk.LabkitError, match=r"skip=\[2\].*keep=\[2\]"):
        lk.read(FAULTS / "03_second_header.csv")
    assert list(lk.read(FAULTS / "03_second_header.csv", skip=[2])["Your age"]) == [19, 22, 21, 24]
    assert len(lk.read(FAULTS / "03_second_header.csv", keep=[2])) == 5


def test_quoted_na():
    assert lk.read(FAULTS / "04_quoted_na.csv")["cue"].isna().sum() == 4


@pytest.mark.parametrize("skip", [None, [2, 3]])
def test_ticked_boxes(skip):
    assert list(lk.read(FAULTS / "06_ticked_boxes.csv", skip=skip)["Q1"]) == ["1,3", "2", "2,4", "1"]


@pytest.mark.parametrize(
    ("content", "options", "expected"),
    [
        ('q,y\n"1,3",1\n2,2\n"1,10",3\n', {}, ["1,3", "2", "1,10"]),
        ('q,y\n"1,3",1.5\n"3,1",2\n', {}, ["1,3", "3,1"]),
        ('q,y\n"1,3",1\n2,2\n', {"decimal": ","}, [1.3, 2]),
        ('q,y\n"1,3","48,5"\n2,"1,05"\n', {}, [1.3, 2]),
        ("q;y\n1,3;1\n2;2\n2,4;3\n", {}, ["1,3", "2", "2,4"]),
        ("q\ty\n1,3\t1.5\n2\t2\n", {}, ["1,3", "2"]),
        ("q;y\n1,3;1\n4,2;2\n", {}, [1.3, 4.2]),
        ("q;y\n1,5;1\n3,5;2\n", {}, [1.5, 3.5]),
    ],
)
def test_a_quoted_comma_is_a_decimal_only_if_the_file_says_so(read, content, options, expected):
    assert list(read(content, **options)["q"]) == expected


def written(rows, delimiter=","):
    csv.writer(out := io.StringIO(), delimiter=delimiter).writerows(rows)
    return out.getvalue()


WAYS = {
    sum: ["", "Total", "Sum:", "Gesamt"],
    statistics.mean: ["", "M", "AVG", "Averages", "Group mean", "Mittelwert"],
    statistics.stdev: ["", "SD", "Std. Deviation"],
    statistics.variance: ["Variance"],
}


def sample(rng):
    rows, (low, high, places) = rng.randint(8, 40), rng.choice([(1, 7, None), (20, 90, None), (0, 50, 1)])
    ids = rng.choice([[f"P{row}" for row in range(1, rows + 1)], list(range(1, rows + 1))])
    return [ids, *([round(rng.uniform(low, high), places) for _ in ids] for _ in range(rng.randint(1, 5)))]


@pytest.mark.parametrize("seed", range(40))
def test_a_summary_is_never_kept_and_a_person_never_dropped(read, seed):
    rng = random.Random(seed)
    columns = sample(rng)
    rows = [["id", *"abcde"][: len(columns)], *zip(*columns, strict=True)]
    assert list(read(written(rows))["id"]) == columns[0]
    rows += [[]] * rng.randint(0, 1)
    for way in rng.sample(list(WAYS), rng.randint(1, 3)):
        rows.append([rng.choice(WAYS[way]), *(round(way(column), 4) for column in columns[1:])])
    assert list(read(written(rows))["id"]) == columns[0]


def ratings(rng, people, items):
    trait = rng.normal(size=(people, 1))
    return (rng.uniform(2, 6, items) + 0.8 * trait + rng.normal(size=(people, items))).round().clip(1, 7)


def anonymous(*blocks):
    rows = np.vstack(blocks)
    return written([[f"q{item}" for item in range(rows.shape[1])], *rows.tolist()])


@pytest.mark.parametrize("seed", range(10))
def test_a_clean_file_is_never_refused(read, seed):
    rng = np.random.default_rng(seed)
    people, items = rng.choice([6, 12, 40]), rng.choice([2, 5, 30])
    answers = ratings(rng, people, items)
    same_throughout = np.vstack([answers[1:], np.full(items, rng.choice([1, 4, 7]))])
    for table in answers, same_throughout, (answers > 3) * 1, rng.lognormal(3, 1, answers.shape).round(1):
        assert len(read(anonymous(table))) == people


FEET = {
    "rounded means": lambda table: table.mean(0).round(),
    "rounded means and SDs": lambda table: np.round([table.mean(0), table.std(0, ddof=1)]),
    "sums that miss a late row": lambda table: table[:-1].sum(0),
    "means cut short": lambda table: np.floor(table.mean(0) * 100) / 100,
    "extremes": lambda table: [table.min(0), table.max(0)],
}


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("foot", FEET)
def test_an_unlabelled_summary_is_skipped_or_refused(read, foot, seed):
    rng = np.random.default_rng(seed)
    for table in ratings(rng, 37, 20), rng.normal(50, 10, (37, 6)).round():
        try:
            assert len(read(anonymous(table, FEET[foot](table)))) == 37
        except lk.LabkitError as error:
            assert "skip=[39" in str(error) or "skip=[40]" in str(error)


@pytest.mark.parametrize("units", ["-,-,-", "–,–,–", ",(1-7),(1-7)"])
def test_a_row_of_signs_under_the_header(read, units):
    with pytest.raises(lk.LabkitError, match=r"skip=\[2\]"):
        read(f"id,x,y\n{units}\nP1,1,2\nP2,3,5\n")
    assert len(read("id,x,y\nP0,-,-\nP1,1,2\nP2,3,5\n")) == 3


PEOPLE = "id,g,x,y\nP1,a,2,11\nP2,a,4,15\nP3,a,3,17\n{}P4,b,7,19\nP5,b,5,12\nP6,b,6,18\n{}"


@pytest.mark.parametrize(
    ("between", "under", "rows"),
    [
        (",Subtotal,9,43\n", ",Subtotal,18,49\nTotal,,27,92\n", 6),
        ("Mean,a,3,14.33\n\n", "Mean,b,6,16.33\n", 6),
        ("", "\nDescriptives\nN,,6,6\nMin,,2,11\nMax,,7,19\n", 6),
        ("", "P7,average,4,15\n", 7),
        ("", "Total,,,\n", 6),
        ("", "P7,M,4,15\n", 7),
        ("", ",b,4,15\n", 7),
        ("\n", "\nP7,b,4,15\n", 7),
    ],
)
def test_summaries_of_groups_and_people_who_look_like_them(read, between, under, rows):
    assert len(read(PEOPLE.format(between, under))) == rows


@pytest.mark.parametrize(
    "under", ["Total,,31,99\n", "P7,b,27,92\n", "Skewness,,0.1,-0.4\n", "M (SD),,4.5 (1.9),15.3 (3.3)\n"]
)
def test_a_doubtful_row_is_refused_until_it_is_settled(read, under):
    content = PEOPLE.format("", under)
    with pytest.raises(lk.LabkitError, match=r"Row 8 .*skip=\[8\].*keep=\[8\]"):
        read(content)
    assert (len(read(content, skip=8)), len(read(content, keep=8))) == (6, 7)


OLD = "ResponseID ResponseSet Name ExternalDataReference EmailAddress IPAddress Status StartDate EndDate Finished"
NEW = (
    "StartDate EndDate Status IPAddress Progress Duration Finished RecordedDate ResponseId RecipientLastName "
    "RecipientFirstName RecipientEmail ExternalReference LocationLatitude LocationLongitude DistributionChannel"
)


@pytest.mark.parametrize("codes", [False, True])
@pytest.mark.parametrize("old", [False, True])
def test_a_whole_qualtrics_export(read, old, codes):
    when = "2025-01-10 10:00:00"
    if old:
        names, wording = [f"V{number}" for number in range(1, 11)], OLD.split()
        about = ["R_1x", "Default Response Set", "Anonymous", "", "", "", 0, when, when, 1]
    else:
        names, wording = NEW.split(), ["Start Date", *NEW.split()[1:]]
        about = [
            when,
            when,
            "IP Address",
            "",
            100,
            63,
            True,
            when,
            "R_1x",
            *[""] * 4,
            51.5,
            -0.12,
            "anonymous",
        ]
    rows = [[*names, "Q1", "Q2", "Q3", ""], [*wording, "Which, of\nthese?", "2024", "Total sleep", ""]]
    rows += [[*['{"ImportId":"QID"}'] * (len(names) + 3), ""]] * codes
    rows += [[*about, boxes, mood, "", ""] for boxes, mood in [("1,3", 4), ("2", 5), ("2,41", 3)]]
    data = read(written(rows))
    assert (list(data["Q1"]), list(data["Q2"])) == (["1,3", "2", "2,41"], [4, 5, 3])


@pytest.mark.parametrize(
    "pair",
    ["7:30:00|26:00:05", "7h 30m|26 h 5 s", "450 min|26 hours 0 minutes 5 seconds", "450:00.0|1560:05.0"],
)
def test_durations(read, pair):
    data = read("d,x\n{},1\nNA,2\n{},3\n".format(*pair.split("|")))
    assert values(data)["d"] == [pd.Timedelta(hours=7.5), None, pd.Timedelta(hours=26, seconds=5)]


def test_an_ambiguous_duration_takes_one_advised_step(read, capsys):
    data = read("d,x\n7:30,1\n,2\n6:45,3\n")
    exec(capsys.readouterr().out.split("use ")[1].rstrip(".\n"), {"data": data, "pd": pd})
    assert values(data)["d"] == [7.5, None, 6.75]


CHANGES = {
    "none": {},
    "a stray": {60: "60;a;?;1\n"},
    "a stray at the end": {118: "118;a;?;1\n"},
    "an empty row": {60: ";;;\n"},
    "a short row": {60: "60;a;1\n"},
    "a long row": {60: "60;a;1;2;3\n"},
    "a second header": {60: "id;g;x;y\n"},
    "two lines": {60: '60;"a;\nb";1;\n'},
    "NA": {10: "10;NA;NA;1\n", 60: "60;a;NA;-99\n"},
    "leading zeros": {60: "060;a;60,5;1\n"},
    "totals": {120: "\n;;7200,0;360\n"},
    "a subtotal": {60: ";Total;1800,0;174\n"},
}


@pytest.mark.parametrize("options", [{}, {"skip": [62]}, {"text": "y"}, {"missing": -99}, {"decimal": "."}])
@pytest.mark.parametrize("change", CHANGES)
def test_a_long_file_is_read_as_a_short_one_is(read, capsys, monkeypatch, change, options):
    lines = {row: f"{row};{'ab'[row % 2]};{row},5;{row % 7}\n" for row in range(120)} | CHANGES[change]

    def outcome():
        try:
            data = read("id;g;x;y\n" + "".join(lines.values()), **options)
        except lk.LabkitError as error:
            return str(error)
        return values(data), list(data.dtypes), capsys.readouterr().out

    expected = outcome()
    monkeypatch.setattr(text, "_EDGE", 20)
    assert outcome() == expected
