import json
import shutil
import subprocess
import sys
import tomllib
import zipfile
from pathlib import Path

import pytest
import yaml

from tests.browser.demo import demo_server
from tests.browser.lab import isolated, serving
from tests.course.making import code, save

ROOT = Path(__file__).resolve().parents[1]
CONDA_NAMES = {"matplotlib-base": "matplotlib"}  # conda's "matplotlib" would add Qt


def files_in(folder):
    paths = [path.relative_to(folder) for path in folder.rglob("*") if path.is_file()]
    return {path for path in paths if not any(part.startswith((".", "__pycache__")) for part in path.parts)}


def test_conda_installs_what_pip_does():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    environment = yaml.safe_load((ROOT / "environment.yml").read_text())
    *packages, from_pip = environment["dependencies"]
    for conda_name, name in CONDA_NAMES.items():
        packages = [package.replace(conda_name, name) for package in packages]
    *packages, course = *packages, *from_pip["pip"]
    assert set(packages) == {*project["dependencies"], "python" + project["requires-python"], "pip"}
    assert course == "--editable ."
    assert environment["channels"] == ["conda-forge", "nodefaults"]


@pytest.fixture(scope="module")
def unpacked(tmp_path_factory):
    """A wheel's contents, built from a copy of the project that has been worked in."""
    source, target = tmp_path_factory.mktemp("source"), tmp_path_factory.mktemp("wheel")
    for name in ("labkit", "notebooks", "exercises", "solutions"):
        shutil.copytree(ROOT / name, source / name)
    for name in ("pyproject.toml", "README.md", "LICENSE", "LICENSE-TEXT", ".gitignore"):
        shutil.copy(ROOT / name, source)
    save(source / "notebooks" / ".ipynb_checkpoints" / "old.ipynb", code("1"))
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel"], cwd=source, check=True)
    [wheel] = (source / "dist").glob("*.whl")
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(target)
    return target


def test_the_wheel_carries_the_course_the_data_and_the_licences(unpacked):
    for name in ("notebooks", "exercises", "solutions"):
        assert files_in(unpacked / "labkit/course/files" / name) == files_in(ROOT / name) != set()
    assert files_in(unpacked / "labkit/data/sets") == files_in(ROOT / "labkit/data/sets")
    assert (unpacked / "labkit/data/sets/SOURCES.md").is_file()
    assert {path.name for path in unpacked.glob("*.dist-info/licenses/*")} == {"LICENSE", "LICENSE-TEXT"}
    assert not list(unpacked.rglob(".ipynb_checkpoints"))


def test_the_wheel_starts_the_course_outside_the_checkout(unpacked, tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(unpacked))
    with serving([sys.executable, "-m", "labkit", "start"], cwd=tmp_path) as server:
        listed = json.loads(server.ask("api/contents"))["content"]
    assert {entry["name"] for entry in listed} == {"notebooks", "exercises", "solutions"}
    assert files_in(tmp_path / "my_course" / "notebooks") == files_in(ROOT / "notebooks")


def test_the_wheel_does_not_rewrite_itself(unpacked, tmp_path):
    environment = {**isolated(tmp_path), "PYTHONPATH": str(unpacked)}
    command = [sys.executable, "-m", "labkit", "release"]
    result = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert result.returncode == 1
    assert "needs a clone" in result.stderr


def test_the_wheel_serves_a_demo(unpacked, tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(unpacked))
    with demo_server("1", tmp_path) as server:
        page = server.ask("")
    assert b"Least squares" in page and b"Traceback" not in page
    assert b"fontawesome-free@" not in page
