import asyncio
import json
import runpy
import sys
from urllib.error import HTTPError
from urllib.parse import urlsplit

import pytest
from jupyter_server.services.kernels.kernelmanager import AsyncMappingKernelManager

from labkit.cli import main as cli
from labkit.cli import start
from labkit.cli.materials import PACKAGE
from tests.browser.lab import browser_page, serving, wait_for_notebook
from tests.cli.making import code, save

FIRST_NOTEBOOK = "notebooks/00_start_here.ipynb"


@pytest.fixture
def opened(tmp_path, monkeypatch):
    """The arguments that JupyterLab would be opened with, for a made-up course."""
    for part in ("notebooks", "exercises", "solutions"):
        save(tmp_path / part / "04_f.ipynb", code("1"))
    calls = []
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("JUPYTER_DATA_DIR", str(tmp_path / "jupyter"))
    monkeypatch.setattr("labkit.cli.source.course_root", lambda: tmp_path)
    monkeypatch.setattr(start, "open_jupyterlab", lambda *arguments: calls.append(arguments))
    return calls


@pytest.mark.parametrize(
    ("words", "folder", "options", "solutions"),
    [
        ([], "my_course", [], True),
        (["--port", "9000"], "my_course", ["--port", "9000"], True),
        (["--no-browser", "mine"], "mine", ["--no-browser"], True),
        (["--no-solutions", "año 2", "--no-browser"], "año 2", ["--no-browser"], False),
        (["mine", "--port", "9000", "--no-solutions"], "mine", ["--port", "9000"], False),
    ],
)
def test_the_command_line(opened, tmp_path, words, folder, options, solutions):
    assert cli.main(["start", *words]) == 0
    assert opened == [(tmp_path / folder, options)]
    assert (tmp_path / folder / "exercises" / "04_f.ipynb").exists()
    assert (tmp_path / folder / "solutions").exists() == solutions


def test_it_says_what_it_did(opened, tmp_path, capsys):
    cli.main(["start"])
    assert "Copied 3 files" in capsys.readouterr().out
    cli.main(["start"])
    assert "up to date" in capsys.readouterr().out

    (tmp_path / "my_course/solutions/04_f.ipynb").unlink()
    (tmp_path / "my_course/exercises/04_f.ipynb").write_text("work")
    for part in ("notebooks", "exercises"):
        save(tmp_path / part / "04_f.ipynb", code("2"))
    cli.main(["start"])
    said = capsys.readouterr().out
    assert "Restored 1 file that had been deleted: solutions/04_f.ipynb" in said
    assert "Updated 1 file that you had not changed: notebooks/04_f.ipynb" in said
    assert "newer version: exercises/04_f.ipynb" in said


def test_a_file_in_place_of_the_folder_is_refused(opened, tmp_path, capsys):
    (tmp_path / "mine").write_text("essay")
    assert cli.main(["start", "mine"]) == 1
    assert "could not be copied" in capsys.readouterr().err
    assert opened == []


@pytest.mark.parametrize(
    "obstacle", ["jupyter", "jupyter/notebook_secret/file", "notebooks/05_unfinished_merge.ipynb"]
)
def test_failing_to_trust_does_not_stop_the_start(opened, tmp_path, capsys, obstacle):
    (tmp_path / obstacle).parent.mkdir(parents=True, exist_ok=True)
    (tmp_path / obstacle).write_text("in the way")
    assert cli.main(["start"]) == 0
    assert "could not mark every notebook as trusted" in capsys.readouterr().out
    assert len(opened) == 1


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with serving([sys.executable, "-m", "labkit", "start", str(tmp_path_factory.mktemp("mine"))]) as server:
        yield server


def test_the_server_is_on_loopback_and_asks_for_its_token(server):
    assert urlsplit(server.url).hostname in ("localhost", "127.0.0.1")
    with pytest.raises(HTTPError, match="403"):
        server.ask("api/contents", signed_in=False)


def test_the_copied_notebooks_are_trusted(server):
    cells = json.loads(server.ask(f"api/contents/{FIRST_NOTEBOOK}"))["content"]["cells"]
    assert {cell["metadata"]["trusted"] for cell in cells if cell["cell_type"] == "code"} == {True}


def test_it_opens_on_the_first_notebook(chromium, server):
    with browser_page() as page:
        page.goto(f"{server.url}/?token={server.token}")
        wait_for_notebook(page, FIRST_NOTEBOOK)
        assert page.locator(".lm-DockPanel-tabBar .lm-mod-current").inner_text() == "00_start_here.ipynb"


def test_copy_opens_nothing_and_keeps_work(opened, tmp_path):
    assert cli.main(["copy", "mine", "--no-solutions"]) == 0
    (tmp_path / "mine/exercises/04_f.ipynb").write_text("work")
    assert cli.main(["copy", "mine", "--no-solutions"]) == 0
    assert (tmp_path / "mine/exercises/04_f.ipynb").read_text() == "work"
    assert not (tmp_path / "mine/solutions").exists()
    assert opened == []


def test_kernels_can_be_encrypted_as_the_hub_example_requires(tmp_path, monkeypatch):
    monkeypatch.setenv("JUPYTER_PREFER_ENV_PATH", "1")

    async def connection():
        kernels = AsyncMappingKernelManager(transport_encryption="required", connection_dir=str(tmp_path))
        try:
            return kernels.get_connection_info(await kernels.start_kernel())
        finally:
            await kernels.shutdown_all(now=True)

    assert asyncio.run(connection())["curve_publickey"]


@pytest.mark.parametrize("command", cli.COMMANDS)
def test_every_command_has_help_and_is_known_to_start_py(command, capsys):
    with pytest.raises(SystemExit, match="0"):
        cli.main([command, "--help"])
    assert f"usage: labkit {command}" in capsys.readouterr().out
    assert command in runpy.run_path(str(PACKAGE.parent / "start.py"))["COMMANDS"]
