"""Small notebooks for the tests to work on."""

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook


def code(source, *tags):
    return new_code_cell(source, metadata={"tags": list(tags)} if tags else {})


def prose(source, *tags):
    return new_markdown_cell(source, metadata={"tags": list(tags)} if tags else {})


def save(path, *cells, **metadata):
    path.parent.mkdir(parents=True, exist_ok=True)
    nbformat.write(new_notebook(cells=list(cells), metadata=metadata), path)
    return path


def load(path):
    return nbformat.read(path, as_version=4)
