"""Imports run down the list of layers, never up, and each file keeps to its own job."""

import ast
from collections import Counter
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
    if layer == "course":
        allowed.append("")  # a week's files are run by path, so they may `import labkit` as a notebook does
    wrong = [
        f"{path} imports {'.'.join([package, *inside])}"
        for path in MODULES
        if Path(path.parts[1]).stem == layer
        for package, *inside in imports_of(path)
        if package in banned or (package == "labkit" and [*inside, ""][0] not in allowed)
    ]
    assert not wrong


def test_every_module_has_a_layer():
    assert {Path(path.parts[1]).stem for path in MODULES} == {*LAYERS, "__init__", "__main__"}


ENGINE = [path for path in MODULES if path.parts[1] != "course" and path.stem != "__init__"]
MOST_FILES = 15


def is_for_numbers(path):
    return path.parts[1] in ("topics", "models", "formula") and not path.stem.endswith(("_words", "_plots"))


def test_a_file_of_numbers_draws_nothing_and_lays_out_no_page():
    blocks = {"Block", "Math", "Note", "Page", "Table", "Text", "Title", "page_of"}
    wrong = [
        f"{path} imports {'.'.join(parts)}"
        for path in filter(is_for_numbers, ENGINE)
        for parts in imports_of(path)
        if parts[0] == "matplotlib"
        or parts[1:3] == ["page", "figure"]
        or (parts[1:3] == ["page", "tables"] and parts[-1] in blocks)
    ]
    assert not wrong


def test_no_folder_of_the_engine_is_crowded():
    sizes = Counter(str(path.parent) for path in ENGINE)
    assert not {folder: size for folder, size in sizes.items() if size > MOST_FILES}


def is_text(node):
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add):
        return is_text(node.left) or is_text(node.right)
    if isinstance(node, ast.List):
        return any(map(is_text, node.elts))
    return isinstance(node, ast.JoinedStr) or (isinstance(node, ast.Constant) and isinstance(node.value, str))


def is_ruler(node):
    """What a count may repeat: one character, as in a progress bar, or a list of cells."""
    return isinstance(node, ast.List) or (isinstance(node, ast.Constant) and len(node.value) == 1)


def is_condition(node):
    if isinstance(node, ast.Call):
        return ast.unparse(node.func) in ("bool", "isinstance", "any", "all")
    if isinstance(node, ast.Name | ast.Attribute):
        return ast.unparse(node).rpartition(".")[2].startswith(("is_", "has_", "are_", "can_"))
    return isinstance(node, ast.Compare | ast.BoolOp) or (
        isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not)
    )


def test_no_sentence_is_multiplied_by_a_condition():
    wrong = [
        f"{path}:{node.lineno}"
        for path in MODULES
        for node in ast.walk(ast.parse((ROOT / path).read_text(encoding="utf-8")))
        if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Mult)
        for text, times in ((node.left, node.right), (node.right, node.left))
        if is_text(text)
        and (is_condition(times) or not (is_ruler(text) or ast.unparse(times).startswith("len(")))
    ]
    assert not wrong
