"""Imports run down the list of layers, never up."""

import ast
from importlib.util import resolve_name
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
LAYERS = ["cli", "course", "practice", "explore", "topics", "models", "formula", "data", "page"]
MODULES = [path.relative_to(ROOT) for path in sorted((ROOT / "labkit").rglob("*.py"))]


def imports_of(path):
    for node in ast.walk(ast.parse((ROOT / path).read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), ".".join(path.parent.parts))
            yield from ([*module.split("."), alias.name] for alias in node.names)


@pytest.mark.parametrize("layer", LAYERS)
def test_a_layer_imports_only_from_below(layer):
    allowed = LAYERS[LAYERS.index(layer) :]
    banned = {"statsmodels", "tests"}
    wrong = [
        f"{path} imports {'.'.join([package, *inside])}"
        for path in MODULES
        if Path(path.parts[1]).stem == layer
        for package, *inside in imports_of(path)
        if package in banned or (package == "labkit" and (not inside or inside[0] not in allowed))
    ]
    assert not wrong


def test_every_module_has_a_layer():
    assert {Path(path.parts[1]).stem for path in MODULES} == {*LAYERS, "__init__", "__main__"}
