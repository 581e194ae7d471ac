from queue import SimpleQueue

import pytest
from jupyter_server.auth import IdentityProvider

from labkit.cli import demo
from labkit.cli import main as cli
from labkit.cli.lesson_explorers import explorers_of
from labkit.cli.materials import read_notebook
from labkit.cli.source import Source
from tests.cli.making import code, prose, save
from tests.notebooks.stored import cells_of


def test_it_makes_the_lessons_calls_with_the_variables_of_that_moment(tmp_path, capsys):
    lesson = save(
        tmp_path / "04_f.ipynb",
        code("import labkit as lk\nn = 20\nprint('unseen')"),
        prose("lk.explore.power()"),
        code("1 / 0", "raises-exception"),
        code("lk.explore.f_test(n=n)"),
        code("n = 40\nmine = lk.explore.f_test(n=n)\nmine"),
        code("raise RuntimeError('no explorer needs this cell')"),
        code("lk.explore.f_test(n=80)"),
    )
    assert [explorer.controls["n"].value for explorer in explorers_of(lesson)] == [20, 40, 80]
    assert capsys.readouterr().out == ""


@pytest.mark.parametrize("week", range(21))
def test_every_week_shows_what_its_lesson_stores_and_has_presets(week, tmp_path, monkeypatch):
    lesson = demo.lesson_for(Source.built_in(), str(week))
    demo.write_demo(Source.built_in(), lesson, tmp_path)
    monkeypatch.chdir(tmp_path / "notebooks")
    explorers = explorers_of(tmp_path / "notebooks" / lesson.name)
    cells = [cell for cell in cells_of(read_notebook(lesson), "code") if "lk.explore." in cell.source]
    stored = [cell.outputs[-1].data["text/plain"] for cell in cells]
    assert [repr(explorer) for explorer in explorers] == stored != []
    assert all(3 <= len(explorer.presets) <= 9 for explorer in explorers)  # each has a number key


@pytest.mark.parametrize("port", ["0", "99999"])
def test_a_port_that_does_not_exist_is_refused(port, monkeypatch, capsys):
    monkeypatch.setattr(demo.DemoServer, "launch_instance", lambda _: pytest.fail("It started a server."))
    assert cli.main(["demo", "4", "--port", port]) == 1
    assert "--port must be a whole number from 1 to 65,535" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("week", "words"), [("99", "No notebook"), ("1", "has no explorers"), ("2", "cell 1, is not Python")]
)
def test_a_week_with_nothing_to_show_is_refused(tmp_path, monkeypatch, capsys, week, words):
    save(tmp_path / "notebooks/01_plain.ipynb", code("1"))
    save(tmp_path / "notebooks/02_broken.ipynb", code("lk.explore.f_test("))
    monkeypatch.setattr("labkit.cli.source.course_root", lambda: tmp_path)
    assert cli.main(["demo", week]) == 1
    assert words in capsys.readouterr().err


def test_the_browser_is_opened_with_the_token(tmp_path, monkeypatch):
    opened = SimpleQueue()
    monkeypatch.setattr(demo.webbrowser, "open", opened.put)
    server = demo.DemoServer(auto_token=True, connection_dir=str(tmp_path))
    server.identity_provider = IdentityProvider()
    server.launch_browser()
    assert opened.get(timeout=30) == (tmp_path / "open.html").as_uri()
    assert f"?token={server.identity_provider.token}" in (tmp_path / "open.html").read_text()
