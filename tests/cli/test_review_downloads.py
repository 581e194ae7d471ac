"""`labkit review` on work as it really arrives: cleared, printed, refused, zipped and downloaded twice."""

import io
import zipfile

import nbformat
import pytest
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.capture import capture_output
from nbformat.v4 import new_notebook, new_output

import labkit as lk
from labkit.cli.review import review
from labkit.cli.reviewing import files as review_files
from labkit.cli.reviewing.counts import column_of
from labkit.practice.course import Course
from labkit.practice.saved import RECORD_TYPE
from tests.cli.making import code, prose, save
from tests.cli.test_review import ROOT, checked, printed


def with_output(source, kind, **fields):
    cell = code(source)
    cell.outputs = [new_output(kind, **fields)]
    return cell


def stands(folder, label, *cells):
    save(folder / "a.ipynb", code('lk.check("4.1", ...)'), *cells)
    (weeks,) = review(folder, Course.built_in()).students.values()
    return column_of(weeks[4][label]), weeks[4][label].mistake


def work(verdict="correct", mistake=None):
    """Each call gives different bytes, since cells get random ids."""
    return nbformat.writes(new_notebook(cells=[checked("4.3", verdict, mistake)])).encode()


def zipped(files):
    with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return content.getvalue()


def download(folder, files, name="class.zip"):
    (folder / name).write_bytes(zipped(files))
    return folder / name


def students(place, **options):
    return [each.as_posix() for each in review(place, Course.built_in(), **options).students]


def test_every_untouched_notebook_is_blank():
    weeks = review(ROOT / "exercises", Course.built_in()).weeks()
    assert len(weeks) >= 20
    assert [each.label for week in weeks for each in week.questions if set(each.counts) != {"blank"}] == []
    assert sum(week.questions[-1].label == "write-up" for week in weeks) >= 20


@pytest.mark.parametrize(
    ("source", "column"),
    [
        ("df = ...", "blank"),
        ("df = (2, ...)  # later", "blank"),
        ("def df():\n    ...", "blank"),
        ("df = (2, 893)  # was ...", "no verdict"),
        ("df = ...\ndf = (2, 893)", "no verdict"),
        ("df = (2, 893", "no verdict"),
    ],
)
def test_an_answer_with_no_output_is_not_blank(tmp_path, capsys, source, column):
    assert stands(tmp_path, "4.3", code(f'{source}\nlk.check("4.3", df)')) == (column, None)
    assert ("a.ipynb: 4.3" in printed(capsys, tmp_path)) == (column != "blank")


def test_a_printed_verdict_keeps_its_mistake(tmp_path):
    text = f"before\n{lk.check('4.3', (893, 2))}\nafter\n"
    cell = with_output('print(lk.check("4.3", df))', "stream", text=text)
    assert stands(tmp_path, "4.3", cell) == ("wrong", "swapped_df")


@pytest.mark.parametrize("line", ["{};", "print({})", "{}\n1 / 0"])
def test_a_check_that_is_not_shown_leaves_its_record(line):
    shell = InteractiveShell.instance()
    try:
        with capture_output() as captured:
            shell.run_cell(
                "import labkit as lk\n" + line.format('lk.check("4.3", (893, 2))'), store_history=True
            )
    finally:
        InteractiveShell.clear_instance()
    left = [each.data for each in captured.outputs if RECORD_TYPE in each.data]
    assert [each[RECORD_TYPE]["mistake"] for each in left] == ["swapped_df"]


def test_a_refusal_counts_as_its_mistake(tmp_path):
    gappy = lk.load("job_search")
    gappy.loc[::10, "self_efficacy"] = None
    with pytest.raises(lk.LabkitError) as refusal:
        lk.f_test(
            lk.lm("depression_post ~ age", gappy), lk.lm("depression_post ~ age + self_efficacy", gappy)
        )
    error = {"ename": "LabkitError", "evalue": str(refusal.value), "traceback": []}
    source = 'f = lk.f_test(a, b).f\nlk.check("4.7", f)'
    rough = [prose("### 4.7 Missing values"), with_output("lk.f_test(a, b)", "error", **error)]
    for cells, expected in [
        ([with_output(source, "error", **error)], ("wrong", "different_rows")),
        ([with_output(source, "error", **error | {"evalue": "No such column."})], ("wrong", "refused")),
        ([with_output(source, "error", **error | {"ename": "NameError"})], ("no verdict", None)),
        (rough, ("wrong", "different_rows")),
        ([*rough, checked("4.7", "correct")], ("right", None)),
    ]:
        assert stands(tmp_path, "4.7", *cells) == expected


def test_write_ups_count_in_both_forms(tmp_path):
    old = "sentence = ...\nreported = ...\nlk.check_report(sentence, reported)"
    new = 'write_up = """{}"""\nreported = ...\nlk.check_report(write_up, reported, exercise="4.12")'
    wrong = lk.check_report("F(1, 2) = 3.00", lk.lm("depression_post ~ age", lk.load("job_search")))
    ask = prose("Check your numbers.")
    for cells, column in [
        ([prose("*Double-click here and write your answer.*"), ask, code(old)], "blank"),
        ([prose("Hardship mattered."), ask, code(old)], "no verdict"),
        ([with_output(old, "execute_result", data={"text/plain": str(wrong)})], "wrong"),
        ([code(new.format("\n...\n"))], "blank"),
        ([code(new.format("Hardship mattered..."))], "no verdict"),
        ([checked("4.12", "correct", kind="write-up")], "right"),
    ]:
        assert stands(tmp_path, "write-up", *cells) == (column, None)


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        (
            [
                "Zoë Li_1_assignsubmission_file/a",
                "Zoë Li_1_assignsubmission_file/old/b",
                "Bo_2_assignsubmission_file_/a",
            ],
            ["Bo_2", "Zoë Li_1"],
        ),
        (["Lab/Bo_2_assignsubmission_file_a", "Lab/Bo_2_assignsubmission_file_b"], ["Bo_2"]),
        (["li_LATE_4567_89101_04_f", "li_4567_89102_04_f-1", "li_4568_89103_04_f"], ["li_4567", "li_4568"]),
        (["psy_201_2026_ann", "psy_201_2026_bo"], ["psy_201_2026_ann.ipynb", "psy_201_2026_bo.ipynb"]),
        (
            ["all/ann/a", "all/ann/final", "all/bo/a", "all/bo/a-Copy1", "all/cy/a"],
            ["all/ann", "all/bo", "all/cy"],
        ),
        (["monday/ann", "monday/bo"], ["monday/ann.ipynb", "monday/bo.ipynb"]),
        (["../../ann", "/bo", "..\\cy"], ["ann.ipynb", "bo.ipynb", "cy.ipynb"]),
    ],
)
def test_students_are_found_in_a_zip_and_nothing_is_written(tmp_path, names, expected):
    place = download(tmp_path, {f"{name}.ipynb": work() for name in names})
    assert students(place) == expected and list(tmp_path.iterdir()) == [place]


def test_inner_zips_are_read_and_the_rest_is_named(tmp_path, capsys):
    deep = zipped({"a.ipynb": work()})
    for _ in range(4):
        deep = zipped({"deep.zip": deep})
    others = {f"essay{number}.pdf": b"" for number in range(20)}
    files = {"bo_4567_89101_work.ZIP": zipped({"x/a.ipynb": work()}), "torn.zip": b"PK", "deep.zip": deep}
    text = printed(capsys, download(tmp_path, files | others))
    assert "Week 4: 1 student " in text and "torn.zip: skipped" in text and "inside 4 others" in text
    assert all(name in text for name in others)


def test_identical_downloads_count_once_but_identical_students_twice(tmp_path, capsys):
    same = work()
    for name in ("class.zip", "class (1).zip"):
        download(tmp_path, {"ann/a.ipynb": same, "bo/a.ipynb": same}, name)
    assert students(tmp_path) == ["class.zip/ann", "class.zip/bo"]
    text = printed(capsys, download(tmp_path, {"ann.ipynb": same, "ann (1).ipynb": same}))
    assert "1 student " in text and "ann (1).ipynb: not counted again" in text


def test_a_zip_past_the_limit_or_damaged_is_refused(tmp_path, capsys, monkeypatch):
    monkeypatch.setattr(review_files, "MOST_UNPACKED_MEGABYTES", 1)
    place = download(tmp_path, {"inner.zip": zipped({"a.ipynb": b" " * 2 * 10**6})})
    assert "limit of 1 MB" in printed(capsys, place, status=1)
    place.write_bytes(b"PK")
    assert "damaged" in printed(capsys, place, status=1)


def test_the_page_names_nobody_and_replaces_nothing(tmp_path, capsys):
    mistakes = {"Quentin": "swapped_df", "Rosalind": "Rosalind_was_here", "Siobhan": None}
    place = download(tmp_path, {f"{name}.ipynb": work("not yet", each) for name, each in mistakes.items()})
    target = tmp_path / "out.html"
    assert "3 wrong of 3 checked, 1 with no named mistake" in printed(capsys, place, "--html", target)
    page = target.read_text(encoding="utf-8")
    assert "The two are swapped" in page and page.count('class="bar"') == 18
    assert not any(word in page for word in (*mistakes, "class.zip", "ipynb", "http", "<script"))
    assert "already exists" in printed(capsys, place, "--html", target, status=1)
    assert target.read_text(encoding="utf-8") == page
