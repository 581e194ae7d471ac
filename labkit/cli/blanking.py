"""Turn the code of a worked answer into the blank that a student fills in."""

import ast
import io
import re
import symtable
import tokenize

from IPython.core.inputtransformer2 import TransformerManager

from labkit.page.errors import LabkitError, listing

EMPTY_CELL = "# Your code here"
WRITE_UP = "write_up"
WRITE_UP_SPACE = (
    "# Click on the dots between the triple quotes, and type your write-up in their place.\n"
    f'{WRITE_UP} = """\n...\n"""\n'
)
CHECK = re.compile(r"(lk\.|labkit\.)?check(_report)?")


class Blanker:
    """Reads a solution's code cells in order, and remembers which names the student will not have."""

    def __init__(self) -> None:
        self.hidden: set[str] = set()  # made by an answer
        self.blanks: set[str] = set()  # those that the student sees as `...`
        self.given: set[str] = set()

    def give(self, source: str) -> str:
        """The cell unchanged, once it is known to run without the answers."""
        tree = ast.parse(_plain_python(source))
        if any(_is_check(node) for node in ast.walk(tree)):
            raise LabkitError("A given cell cannot hold a check. Move the check to the answer's cell.")
        for statement in tree.body:
            made, used = _names(statement)
            # A loop or a `with` makes a name and then uses it; `x = x + 1` needs the earlier x.
            needed = used - made if isinstance(statement, ast.For | ast.With) else used
            if missing := sorted(needed & self.hidden):
                raise LabkitError(
                    f"This given cell uses {listing(missing)}, which the student's copy leaves blank. "
                    "Make what it needs in a given cell, or remove its given tag."
                )
            self.given |= made
            self.hidden -= made
            self.blanks -= made
        return source

    def blank(self, source: str) -> str:
        """Only the checked names, each function's signature and docstring, and the checks."""
        code = _plain_python(source)
        tree = ast.parse(code)
        checks = [node.value for node in tree.body if isinstance(node, ast.Expr) and _is_check(node.value)]
        if len(checks) != sum(_is_check(node) for node in ast.walk(tree)):
            raise LabkitError("A check must stand alone on its line, outside any loop or function.")
        functions = [node for node in tree.body if isinstance(node, ast.FunctionDef)]
        made, _ = _names(tree)
        self.hidden |= made
        self.blanks = (self.blanks - made) | {function.name for function in functions}

        lines = []
        for check in checks:
            for name in _answer_names(check):
                if name in self.blanks:
                    continue
                if _is_of_a_write_up(check) and name in self.given - self.hidden:
                    continue
                if name not in made:
                    raise LabkitError(f"The check uses {name}, so {name} must be made in the same cell.")
                self.blanks.add(name)
                lines.append(WRITE_UP_SPACE if name == WRITE_UP else f"{name} = ...")
            lines.append(_text(code, check))
        parts = [*(_stub(code, function) for function in functions), "\n".join(lines)]
        return "\n\n\n".join(part for part in parts if part) or EMPTY_CELL


def _plain_python(source: str) -> str:
    """The cell with its magics translated and its comments, which could give the method away, removed."""
    code = TransformerManager().transform_cell(source)
    try:
        ast.parse(code)
    except SyntaxError as error:
        raise LabkitError(f"This is not valid Python: {error.msg}.") from error
    lines = code.split("\n")
    for token in tokenize.generate_tokens(io.StringIO(code).readline):
        if token.type == tokenize.COMMENT:
            row, column = token.start
            lines[row - 1] = lines[row - 1][:column].rstrip()
    return "\n".join(lines)


def _names(node: ast.AST) -> tuple[set[str], set[str]]:
    """The notebook-wide names that some code makes, and those that it uses."""
    # As a generator, a comprehension has a scope of its own in every version of Python.
    top = symtable.symtable(ast.unparse(_AsGenerators().visit(ast.parse(ast.unparse(node)))), "cell", "exec")
    made = {name.get_name() for name in top.get_symbols() if name.is_assigned() or name.is_imported()}
    used: set[str] = set()
    scopes = [top]
    for scope in scopes:
        scopes.extend(scope.get_children())
        used |= {name.get_name() for name in scope.get_symbols() if name.is_referenced() and name.is_global()}
    if isinstance(node, ast.AugAssign):
        used |= made
    return made, used


class _AsGenerators(ast.NodeTransformer):
    def visit(self, node: ast.AST) -> ast.AST:
        node = self.generic_visit(node)
        if isinstance(node, ast.DictComp):
            return ast.GeneratorExp(ast.Tuple([node.key, node.value], ast.Load()), node.generators)
        if isinstance(node, ast.ListComp | ast.SetComp):
            return ast.GeneratorExp(node.elt, node.generators)
        return node


def _is_check(node: ast.AST) -> bool:
    return isinstance(node, ast.Call) and bool(CHECK.fullmatch(ast.unparse(node.func)))


def _is_of_a_write_up(check: ast.expr) -> bool:
    return isinstance(check, ast.Call) and ast.unparse(check.func).endswith("check_report")


def _answer_names(check: ast.expr) -> list[str]:
    assert isinstance(check, ast.Call)
    names = []
    has_label = not _is_of_a_write_up(check)
    named = [keyword.value for keyword in check.keywords if keyword.arg != "exercise"]
    for answer in [*check.args[has_label:], *named]:
        for part in answer.elts if isinstance(answer, ast.Tuple) else [answer]:
            if not isinstance(part, ast.Name):
                raise LabkitError(
                    f"The check would show the student {ast.unparse(part)}. Give that a name on an "
                    "earlier line, and pass only names (or a tuple of names) to the check."
                )
            names.append(part.id)
    return names


def _stub(code: str, function: ast.FunctionDef) -> str:
    first = function.body[0]
    header = ast.Pass(
        lineno=function.lineno, col_offset=0, end_lineno=first.lineno, end_col_offset=first.col_offset
    )
    signature = _text(code, header).rstrip()
    if ast.get_docstring(function) is None:
        return f"{signature} ..."
    return f"{signature}\n    {_text(code, first)}\n    ..."


def _text(code: str, node: ast.AST) -> str:
    return ast.get_source_segment(code, node) or ""
