"""Reviewing a class of 300, against only opening its notebooks. Run it with: python benchmarks/review.py"""

import random
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
from timing import median_seconds, report_ratio

from labkit.cli.materials import course_root, read_notebook
from labkit.cli.review import review, summary
from labkit.practice import questions
from labkit.practice.course import Course
from labkit.practice.saved import RECORD_TYPE

STUDENTS, NOTEBOOK = 300, "04_f_tests.ipynb"


def hand_in(folder: Path) -> None:
    """The exercises with the solutions' outputs, pictures included, and a mistake in a third of the checks."""
    chance = random.Random(1)
    worked = {cell.id: cell for cell in read_notebook(course_root() / "solutions" / NOTEBOOK).cells}
    notebook = read_notebook(course_root() / "exercises" / NOTEBOOK)
    records = []
    for cell in (cell for cell in notebook.cells if cell.cell_type == "code"):
        cell.outputs = worked[cell.id].outputs
        stored = (each.data[RECORD_TYPE] for each in cell.outputs if RECORD_TYPE in each.get("data", {}))
        records += [record for record in stored if "kind" not in record]  # a write-up has no mistakes
    for student in range(STUDENTS):
        for record in records:
            names = [mistake.name for mistake in questions.find(record["question"]).answer.mistakes]
            mistake = chance.choice(names) if names and chance.random() < 1 / 3 else None
            record.update(verdict="not yet" if mistake else "correct", mistake=mistake)
        notebook.metadata["student"] = student  # identical files would count once
        nbformat.write(notebook, folder / f"{student}.ipynb")


def a_class() -> bool:
    with TemporaryDirectory() as name:
        hand_in(folder := Path(name))
        paths = list(folder.iterdir())

        def ours() -> str:
            return summary(review(folder, Course.built_in()))

        def theirs() -> None:
            for path in paths:
                nbformat.read(path, as_version=4)

        assert f"Week 4: {STUDENTS} students" in ours()
        job = f"{STUDENTS} notebooks, {sum(path.stat().st_size for path in paths) / 1e6:.0f} MB"
        return report_ratio(job, *median_seconds(ours, theirs, rounds=3), peer="nbformat.read", target=1)


if __name__ == "__main__":
    sys.exit(not a_class())
