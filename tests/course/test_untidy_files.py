"""Week 19's files are the shipped sets with faults added, and its checks know those faults."""

import pandas as pd
import pytest

import labkit as lk
from labkit.cli.materials import course_root
from labkit.course.shared.untidy_employment import COLUMNS, table

NOTEBOOKS = course_root() / "notebooks"


def assert_same_values(ours, theirs):
    pd.testing.assert_frame_equal(ours.reset_index(drop=True).astype(object), theirs.astype(object))


def test_the_employment_file_is_the_table_that_the_checks_use():
    file = lk.read(NOTEBOOKS / "untidy_employment.csv", quiet=True)
    assert_same_values(file, table(repeats=True, codes=True, impossible=True, labels=True))


def test_every_value_left_after_cleaning_is_the_shipped_one():
    cleaned, shipped = table()[COLUMNS], lk.load("job_search")[COLUMNS].astype(object)
    assert ((cleaned == shipped) | cleaned.isna()).all(axis=None)


def test_the_titanic_file_cleans_to_the_shipped_set():
    people = lk.read(NOTEBOOKS / "untidy_titanic.csv", quiet=True).drop_duplicates().drop(columns="id")
    people["sex"] = people["sex"].str.lower().replace({"f": "female", "m": "male"})
    people["ticket_class"] = people["ticket_class"].replace({"3rd": "third"})
    people["age"] = people["age"].where(people["age"].between(0, 100))
    assert_same_values(people, lk.load("titanic"))


@pytest.mark.parametrize(("name", "package"), [("titanic", "carData"), ("employment", "mediation")])
def test_each_file_says_what_it_is_and_keeps_its_credit(name, package):
    text = (NOTEBOOKS / f"untidy_{name}.csv").read_text(encoding="utf-8")
    assert "deliberately untidy copy" in text.splitlines()[0]
    assert package in text and "GPL" in text
