"""No notebook uses a piece of Python before a cell tagged `teaches-<piece>` has explained it.

What a lesson teaches before "Going further" holds from then on. Anything else holds only in its own notebook.
"""

import ast

from nbformat.v4 import new_code_cell, new_markdown_cell

from labkit.cli.materials import read_notebook, week_of
from tests.notebooks.stored import PROJECTS, SOLUTIONS, TEACHING, code_of, for_each, tags_of

SYNTAX = {
    ast.List: "lists",
    ast.Dict: "dictionaries",
    ast.Compare: "comparisons",
    ast.Slice: "slices",
    ast.For: "loops",
    ast.While: "loops",
    ast.If: "if",
    ast.IfExp: "if",
    ast.FunctionDef: "def",
    ast.JoinedStr: "f-strings",
    ast.MatMult: "matrices",
    ast.BitAnd: "and-or",
    ast.BitOr: "and-or",
    ast.Invert: "and-or",
}
METHODS = {"loc": "loc", "iloc": "iloc", "groupby": "groupby", "array": "arrays", "lstsq": "matrices"}
NEVER = (ast.comprehension, ast.Lambda, ast.Starred, ast.NamedExpr, ast.With, ast.Try, ast.ClassDef)


def pieces_in(code):
    nodes = list(ast.walk(ast.parse(code)))
    places = [node.slice for node in nodes if isinstance(node, ast.Subscript)]
    for node in nodes:
        if type(node) in SYNTAX:
            yield SYNTAX[type(node)]
        elif isinstance(node, NEVER) or getattr(node, "id", "") in ("zip", "enumerate", "map"):
            yield f"never: {ast.unparse(node)}"
        elif isinstance(node, ast.Attribute) and node.attr in METHODS:
            yield METHODS[node.attr]
        elif isinstance(node, ast.Tuple) and node not in places:
            yield "unpacking" if isinstance(node.ctx, ast.Store) else "pairs"
        elif isinstance(node, ast.Subscript) and isinstance(node.ctx, ast.Store):
            yield "new-columns"
        elif isinstance(node, ast.Subscript) and isinstance(node.slice, ast.Compare | ast.BinOp):
            yield "filtering"


def taught_by(cell):
    return {tag.removeprefix("teaches-") for tag in tags_of(cell) if tag.startswith("teaches-")}


def taught_up_to(week):
    taught = set()
    for path in TEACHING:
        for cell in read_notebook(path).cells if week_of(path) <= week else []:
            if "## Going further" in cell.source:
                break
            taught |= taught_by(cell)
    return taught


def untaught(cells, taught):
    found = []
    for cell in cells:
        taught = taught | taught_by(cell)
        found += [(piece, code_of(cell)) for piece in sorted(set(pieces_in(code_of(cell))) - taught)]
    return found


@for_each(TEACHING)
def test_a_lesson_uses_only_python_that_has_been_taught(path):
    assert untaught(read_notebook(path).cells, taught_up_to(week_of(path) - 1)) == []


@for_each(SOLUTIONS)
def test_so_do_the_solutions(path):
    assert untaught(read_notebook(path).cells, taught_up_to(week_of(path))) == []


@for_each(PROJECTS)
def test_the_projects_need_only_the_python_of_the_first_block(path):
    assert untaught(read_notebook(path).cells, taught_up_to(5)) == []


def test_a_piece_counts_as_taught_only_from_its_own_cell_on():
    lesson, use = new_markdown_cell("Lists", metadata={"tags": ["teaches-lists"]}), new_code_cell("x = [1]")
    assert untaught([lesson, use], set()) == []
    assert untaught([use, lesson], set()) == [("lists", "x = [1]")]
