"""Whatever the style in which a table is saved, `read` gives it back; and whatever the bytes, it never crashes."""

import contextlib
import csv
import random
from datetime import datetime, timedelta

import openpyxl
import pytest

import labkit as lk
from tests.data.test_read import FORMS, values

LABELS = ["None", "Café", "low dose", "a, b", "x; y", 'the "best"', "two\nlines", "<b>", "Büro", "null group"]


def made_up(rng):
    rows = rng.randint(3, 25)
    columns = {
        "id": [f"{row:03}" for row in range(rows)],
        "group name": rng.choices(LABELS, k=rows),
        "score, total": [0.5, *(rng.choice([None, round(rng.gauss(0, 3000), 3)]) for _ in range(rows - 1))],
        "âge": [rng.randint(18, 80) for _ in range(rows)],
        "day": [datetime(2024, 1, 25) + timedelta(rng.randrange(400) * bool(row)) for row in range(rows)],
    }
    return {column: columns[column] for column in rng.sample(list(columns), rng.randint(3, 5))}


def surrounded(rng, rows):
    margin, width = [""] * rng.randint(0, 1), len(rows[0])
    above = rng.choice([[], [["My study"]], [["My study, wave 2"], []], [[], ["Saved:", "today"], []]])
    below = rng.choice(
        [[], [[]], [[], ["Note: scores are made up"]], [[], ["These data were all collected in May"]]]
    )
    return [margin + row + [""] * (width - len(row)) for row in above + rows + below]


@pytest.mark.parametrize("seed", range(150))
def test_text_comes_back(tmp_path, seed):
    rng = random.Random(seed)
    table, decimal, pad = made_up(rng), rng.choice(".,"), rng.choice(["", " ", "\u00a0"])
    number = rng.choice([".3f", ",.3f"])
    day = rng.choice(["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%d %b %Y"])
    gap = rng.choice(["", " ", "NA", "#N/A", "-99999"])

    def written(cell):
        if isinstance(cell, float):
            return format(cell, number).translate(str.maketrans(".,", ".," if decimal == "." else ",."))
        return gap if cell is None else format(cell, day) if isinstance(cell, datetime) else f"{cell}{pad}"

    rows = [list(table), *([*map(written, row)] for row in zip(*table.values(), strict=True))]
    path = tmp_path / rng.choice(["a.csv", "a.TXT", "a.tsv"])
    with path.open("w", encoding=rng.choice(["utf-8", "utf-8-sig", "utf-16", "cp1252"]), newline="") as file:
        quoting = rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
        writer = csv.writer(
            file, delimiter=rng.choice(",;\t"), lineterminator=rng.choice(["\n", "\r\n"]), quoting=quoting
        )
        writer.writerows(surrounded(rng, rows))
    assert values(lk.read(path, missing=[-99999])) == table


@pytest.mark.parametrize("seed", range(15))
def test_a_sheet_comes_back(tmp_path, seed):
    rng, book = random.Random(seed), openpyxl.Workbook()
    table = made_up(rng)
    for row in surrounded(rng, [list(table), *map(list, zip(*table.values(), strict=True))]):
        book.active.append(row)
    book.save(tmp_path / "a.xlsx")
    assert values(lk.read(tmp_path / "a.xlsx")) == table


@pytest.mark.parametrize("seed", range(10))
def test_a_damaged_file_is_read_or_refused(tmp_path, seed):
    rng, path = random.Random(seed), tmp_path / "a.csv"
    for form in FORMS.values():
        pieces = list(form[: rng.randint(1, 2 * len(form))])
        for _ in range(rng.randint(1, 6)):
            pieces[rng.randrange(len(pieces))] = rng.choice(
                [*'",;\t\n\r .-%0é', "", "NA", "1/2/2024", "1e999"]
            )
        path.write_bytes("".join(pieces).encode())
        with contextlib.suppress(lk.LabkitError):
            data = lk.read(path)
            assert len(data) and data.columns.is_unique
