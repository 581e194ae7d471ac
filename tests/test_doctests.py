"""Every docstring that shows an answer is run. One with no answer only shows how a call looks."""

import doctest
import re
from importlib import import_module
from pathlib import Path

import pytest

import labkit as lk

ROOT = Path(__file__).parents[1]
PUBLIC = {name: getattr(lk, name) for name in lk.__all__}
MODULES = [
    import_module(".".join(path.relative_to(ROOT).with_suffix("").parts))
    for path in sorted((ROOT / "labkit").rglob("*.py"))
    if re.search(r"^ +>>> ", path.read_text(encoding="utf-8"), re.MULTILINE)
]
DOCTESTS = {
    test.name: test
    for module in [lk, *MODULES]
    for test in doctest.DocTestFinder().find(module, globs=PUBLIC | vars(module))
    if any(example.want for example in test.examples)
}


@pytest.mark.parametrize("name", DOCTESTS)
def test_a_docstring_gives_the_answer_that_it_shows(name):
    assert doctest.DocTestRunner().run(DOCTESTS[name]).failed == 0


def test_the_textbook_version_of_least_squares_is_among_them():
    assert "labkit.models.least_squares.solve" in DOCTESTS
