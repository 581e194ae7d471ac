"""Adds one plain sentence under Python's own error, for the slips that every beginner makes.

This is an IPython extension. It stands outside `labkit`, and imports only the standard library, because it must
be in a kernel before `import labkit` has run. Each rule stays silent when it is unsure.
"""

import ast
import json
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from difflib import get_close_matches
from html import escape
from pathlib import Path
from typing import Any

LABEL = r"\w+\.\d+|\d+[a-z]"  # an exercise, as in 4.3 or scales.1, or a lesson's task, as in 4a
RUN_ABOVE = "choose Run All Above Selected Cell from the Run menu"
UNDO = "choose Undo Cell Operation from the Edit menu"
IMPORTS = {
    "lk": "import labkit as lk",
    "np": "import numpy as np",
    "pd": "import pandas as pd",
    "stats": "from scipy import stats",
}
# Where the course's untouched notebooks are, in a clone and in an installed package.
ORIGINALS = [Path(__file__).parent, Path(__file__).parent / "labkit" / "cli" / "files"]


@dataclass(frozen=True)
class Slip:
    error: BaseException
    cell: str
    cell_id: str | None
    statement: ast.stmt  # the one in the cell that failed
    names: dict[str, Any]
    history: list[str]

    def nodes(self, kind: Any) -> list[Any]:
        return [node for node in ast.walk(self.statement) if isinstance(node, kind)]

    def used(self) -> dict[str, Any]:
        """The notebook's names that the statement reads, with their values."""
        read = [node.id for node in self.nodes(ast.Name) if isinstance(node.ctx, ast.Load)]
        return {name: self.names[name] for name in read if name in self.names}

    def columns(self) -> dict[str, list[str]]:
        """The columns of each table that the statement reads."""
        tables = {name: each for name, each in self.used().items() if type(each).__name__ == "DataFrame"}
        return {name: [each for each in tables[name].columns if isinstance(each, str)] for name in tables}


def load_ipython_extension(shell: Any) -> None:
    if _after_cell not in shell.events.callbacks["post_run_cell"]:
        shell.events.register("post_run_cell", _after_cell)


def _after_cell(result: Any) -> None:
    if result is None or result.error_in_exec is None:
        return
    from IPython.core.getipython import get_ipython
    from IPython.display import display

    with suppress(Exception):  # a second error, from a hint, would only bury the student's own
        if sentence := hint(_slip(get_ipython(), result)):
            html = re.sub("`(.+?)`", r"<code>\1</code>", escape(sentence))
            html = f'<p class="labkit-hint tex2jax_ignore mathjax_ignore"><strong>Hint:</strong> {html}</p>'
            display({"text/plain": f"Hint: {sentence}", "text/html": html}, raw=True)


def _slip(shell: Any, result: Any) -> Slip:
    error, cell = result.error_in_exec, shell.transform_cell(result.info.raw_cell)
    trace = error.__traceback__
    while trace.tb_frame.f_globals is not shell.user_global_ns:
        trace = trace.tb_next
    statement = [each for each in ast.parse(cell).body if each.lineno <= trace.tb_lineno][-1]
    history = shell.history_manager.input_hist_parsed
    return Slip(error, cell, result.info.cell_id, statement, shell.user_ns, history)


def hint(slip: Slip) -> str | None:
    if isinstance(slip.error, NameError):
        return _not_defined(slip, slip.error.name) if slip.error.name else None
    return _still_blank(slip) or _mistyped_column(slip) or _arithmetic(slip)


def _not_defined(slip: Slip, name: str) -> str | None:
    notebook = Path(os.getenv("JPY_SESSION_NAME", ""))
    saved = _cells(notebook)
    ids = [cell.get("id") for cell in saved]
    here = ids.index(slip.cell_id) if slip.cell_id and slip.cell_id in ids else len(saved)
    if place := _place(name, saved[:here]):
        return (
            f"`{name}` comes from {place}, which has not run yet, so {RUN_ABOVE} and then try again "
            f"(if that cell has gone, first {UNDO})."
        )
    if _is_a_choice(slip, name):
        return f'If {name} is the answer that you chose, put it in quotes, as in `"{name}"`.'
    if any(name in columns for columns in slip.columns().values()):
        return f'A column\'s name goes in quotes, as in `"{name}"`.'
    if _making(name, slip.cell):
        return None
    if place := _place(name, saved[here + 1 :]):
        return f"`{name}` comes from {place}, further down, so run that cell before this one."
    for folder in ORIGINALS if saved else []:
        original = _cells(folder / notebook.parent.name / notebook.name)
        if place := _place(name, [cell for cell in original if cell.get("id") not in ids]):
            return f"`{name}` comes from {place}, which seems to have been deleted, so {UNDO} and run it."
    if name in IMPORTS:
        return f"`{name}` comes from the line `{IMPORTS[name]}`, so run that line and then try again."
    return None


def _is_a_choice(slip: Slip, name: str) -> bool:
    """Whether a letter stands alone as the answer that a check is given."""
    if not re.fullmatch("[a-fA-F]", name):
        return False
    checked = [answer for _, answers in _checks(slip.cell) for answer in answers]
    if isinstance(slip.statement, ast.Assign):
        value = slip.statement.value
        parts = value.elts if isinstance(value, ast.Tuple | ast.List) else [value]
        return name in map(ast.unparse, parts) and ast.unparse(slip.statement.targets[0]) in checked
    return name in checked


def _still_blank(slip: Slip) -> str | None:
    for name in [name for name, value in slip.used().items() if value is ...]:
        if _making(name, slip.cell):
            return f"`{name}` is still `...`, so put your answer in place of the dots and run the cell again."
        source = next((each for each in reversed(slip.history) if _making(name, each)), "")
        if label := _label(name, source):
            return (
                f"`{name}` is still `...`, so do {label} first, run its cell, and then come back to this one."
            )
        return (
            f"`{name}` is still `...`, so fill it in and run its cell first, and then come back to this one."
        )
    return None


def _mistyped_column(slip: Slip) -> str | None:
    if isinstance(slip.error, KeyError):
        typed = [node.value for node in slip.nodes(ast.Constant) if isinstance(node.value, str)]
        missing = [each for each in typed if re.search(rf"['\s]{re.escape(each)}'", str(slip.error))]
    elif isinstance(slip.error, AttributeError) and type(slip.error.obj).__name__ == "DataFrame":
        is_a_method = any(getattr(call.func, "attr", "") == slip.error.name for call in slip.nodes(ast.Call))
        missing = [] if is_a_method else [str(slip.error.name)]
    else:
        return None
    tables = slip.columns()
    for word in missing:
        if any(word in columns for columns in tables.values()):
            continue
        for table, columns in tables.items():
            folded = {column.casefold(): column for column in columns}
            if close := get_close_matches(word.casefold(), folded, n=1):
                return f"`{table}` has no column called `{word}`, so perhaps you meant `{folded[close[0]]}`."
        for node in slip.nodes(ast.Subscript):
            if (table := ast.unparse(node.value)) in tables and getattr(node.slice, "value", None) == word:
                return (
                    f"`{table}` has no column called `{word}`, but `{table}.columns` will show you the names."
                )
    return None


def _arithmetic(slip: Slip) -> str | None:
    if not isinstance(slip.error, TypeError):
        return None
    message = str(slip.error)
    if re.search(r"for \^=?:|'(bitwise_|r)?xor_?'", message):
        return "Python writes a power with `**` and not with `^`, so x squared is `x ** 2`."
    if re.search(r"for \*\* or pow\(\): 'list'|non-int of type 'list'", message):
        return (
            "A plain list cannot be squared or multiplied number by number, so make it an array first, "
            "as in `np.array([1, 2, 3]) ** 2`."
        )
    return None


def _cells(notebook: Path) -> list[dict[str, Any]]:
    try:
        return json.loads(notebook.read_bytes())["cells"]
    except (OSError, ValueError):
        return []


def _place(name: str, cells: list[dict[str, Any]]) -> str | None:
    """The first of these cells that makes `name`, in words by which a student can find it."""
    for cell in cells:
        source = "".join(cell["source"])
        if cell["cell_type"] == "code" and _making(name, source):
            if label := _label(name, source):
                return f"your answer to {label}"
            first = source.strip().splitlines()[0]
            return f"the cell that begins `{first if len(first) <= 60 else first[:57] + '...'}`"
    return None


def _statements(source: str) -> list[ast.stmt]:
    try:
        return ast.parse(re.sub(r"(?m)^[%!].*", "", source)).body
    except SyntaxError:
        return []


def _making(name: str, source: str) -> bool:
    """Whether a cell gives the notebook this name. A loop's or a function's own names do not count."""
    for statement in _statements(source):
        made = []
        if isinstance(statement, ast.Import | ast.ImportFrom):
            made = [each.asname or each.name for each in statement.names]
        elif isinstance(statement, ast.FunctionDef):
            made = [statement.name]
        elif isinstance(statement, ast.Assign):
            parts = [node for target in statement.targets for node in ast.walk(target)]
            made = [
                each.id for each in parts if isinstance(each, ast.Name) and isinstance(each.ctx, ast.Store)
            ]
        if name in made:
            return True
    return False


def _checks(source: str) -> Iterator[tuple[str, list[str]]]:
    """The label of each check in a cell, and the names that it is given."""
    for node in (node for statement in _statements(source) for node in ast.walk(statement)):
        if isinstance(node, ast.Call) and re.fullmatch(r"(\w+\.)?check(_report)?", ast.unparse(node.func)):
            given = [*node.args, *(each.value for each in node.keywords)]
            texts = [str(each.value) for each in given if isinstance(each, ast.Constant)]
            if labels := [each for each in texts if re.fullmatch(LABEL, each)]:
                names = [each.id for part in given for each in ast.walk(part) if isinstance(each, ast.Name)]
                yield labels[0], names


def _label(name: str, source: str) -> str | None:
    """The exercise that a cell's `name` belongs to."""
    checks = list(_checks(source))
    return next((label for label, names in checks if name in names), checks[0][0] if checks else None)
