"""What a saved notebook's cells say about each question. Their code is parsed, and never run."""

import ast
import re
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from labkit.practice.answers import CORRECT, MISTAKE_NAME, NOT_ATTEMPTED, NOT_YET
from labkit.practice.questions import EXERCISE, YOUR_TURN

# Students' saved notebooks hold this record. Every later release must read this format.
RECORD_TYPE = "application/vnd.labkit.check+json"
RECORD_FORMAT = 1

WRITE_UP = "write-up"  # stands for the label, which the first notebooks' write-ups did not have
REFUSED = "refused"
# The mistakes that labkit stops before a check can see them: words of the refusal, and what they mean.
REFUSALS = {
    "different_rows": ("fitted to different rows", "The two models were fitted to different people."),
    "not_nested": ("not nested", "The two models are not nested, so no test can compare them."),
    REFUSED: ("", "labkit refused something in the cell, and said why, before the answer could be checked."),
}

_LABEL = f"{EXERCISE}|{YOUR_TURN}"
_CALL = re.compile(rf"""\bcheck\(\s*["']({_LABEL})["']|\bcheck_report\(""")
_HEADING = re.compile(rf"^#+ +({EXERCISE})?", re.MULTILINE)
_PRINTED = re.compile(rf"[✓✗○] ({_LABEL}): (correct|not yet|not attempted)\.([^✓✗○]*)")
_PRINTED_WRITE_UP = re.compile(r"([✓✗○]) Write-up\b")
_SIGNS = {"✓": CORRECT, "✗": NOT_YET, "○": NOT_ATTEMPTED}
# The text cells that the first notebooks had between a write-up's heading and its check.
_HANDED_OUT = re.compile(
    r"(Double-click here and write your answer\.)?\Z|Check your numbers|Now have your numbers checked"
)
_LONGEST_CELL = 50_000  # characters worth parsing


@dataclass(frozen=True)
class Trace:
    """One sign of an attempt at a question."""

    label: str
    verdict: str = NOT_ATTEMPTED
    mistake: str | None = None
    run: int = 0
    said: str = ""  # a printed verdict has its message, but not the mistake's name
    is_answered: bool = False


def traces(cells: list[dict[str, Any]]) -> tuple[list[Trace], int]:
    """Every check, run or not, in the page's order, and the number of records that make no sense."""
    found: list[Any] = []
    invalid, section, has_prose = 0, "", False
    for cell in cells:
        source = "".join(cell.get("source", ""))
        if cell["cell_type"] != "code":
            headings = _HEADING.findall(source)
            if headings:
                section, has_prose = headings[-1], False
            elif not _HANDED_OUT.match(source.strip(" *\n")):
                has_prose = True
            continue
        run = cell["execution_count"] if isinstance(cell.get("execution_count"), int) else 0
        outputs = cell.get("outputs", [])
        asked = _asked(source)
        # A record is surer than the text beside it, so it comes second.
        judged = {each.label: each for each in _printed(outputs, run)}
        for record in (each["data"][RECORD_TYPE] for each in outputs if RECORD_TYPE in each.get("data", {})):
            if not _is_valid(record):
                invalid += 1
                continue
            label, verdict = record["question"], record["verdict"]
            if record.get("kind") == WRITE_UP:
                label = WRITE_UP
            judged[label] = Trace(label, verdict, record.get("mistake") if verdict == NOT_YET else None, run)
        found += judged.values()
        refusal = _refusal(outputs)
        for label, is_answered in asked.items():
            if refusal and is_answered and label not in judged and label != WRITE_UP:
                found.append(Trace(label, NOT_YET, refusal, run))
                refusal = None  # the cell never reached its later checks
            # The first notebooks had a text cell for the write-up, above a check with no label.
            is_written = label == WRITE_UP and has_prose and "exercise=" not in source
            found.append(Trace(label, is_answered=is_answered or is_written))
        if section and not asked and refusal and refusal != REFUSED:
            found.append(Trace(section, NOT_YET, refusal, run=-1))  # rough work, which any verdict outranks
        has_prose = False
    return found, invalid


def _printed(outputs: list[dict[str, Any]], run: int) -> Iterator[Trace]:
    text = "".join(
        "".join(each.get("text") or each.get("data", {}).get("text/plain", "")) for each in outputs
    )
    for label, verdict, said in _PRINTED.findall(text):
        yield Trace(label, verdict, run=run, said=said if verdict == NOT_YET else "")
    for sign in _PRINTED_WRITE_UP.findall(text):
        yield Trace(WRITE_UP, _SIGNS[sign], run=run)


def _refusal(outputs: list[dict[str, Any]]) -> str | None:
    for output in outputs:
        if output.get("ename") == "LabkitError":
            return next(name for name, (words, _) in REFUSALS.items() if words in str(output.get("evalue")))
    return None


@lru_cache(maxsize=2048)  # most cells are the same for a whole class
def _asked(source: str) -> dict[str, bool]:
    """The labels that a cell checks, and whether each has an answer typed in."""
    labels = [label or WRITE_UP for label in _CALL.findall(source)]
    if not labels or len(source) > _LONGEST_CELL:
        return dict.fromkeys(labels, True)
    try:
        with warnings.catch_warnings(action="ignore"):
            statements = ast.parse(source).body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return dict.fromkeys(labels, True)  # the cell was whole when it was handed out
    asked, blanks = dict.fromkeys(labels, False), set[str]()

    def is_blank(part: ast.AST) -> bool:
        return any(
            _is_placeholder(each) or (_is_name(each, ast.Load) and getattr(each, "id", "") in blanks)
            for each in ast.walk(part)
        )

    for statement in statements:
        parts = list(ast.walk(statement))
        for call in (each for each in parts if isinstance(each, ast.Call)):
            function = getattr(call.func, "attr", getattr(call.func, "id", ""))
            given = [*call.args, *(keyword.value for keyword in call.keywords)]
            if function == "check_report" and given:
                asked[WRITE_UP] = not is_blank(given[0])
            elif function == "check" and given[1:] and (label := getattr(given[0], "value", None)) in labels:
                asked[str(label)] = not is_blank(given[1])
        names = {getattr(each, "id", "") for each in parts if _is_name(each, ast.Store)}
        if isinstance(statement, ast.FunctionDef):
            names = {statement.name}
        if is_blank(statement):
            blanks |= names
        else:
            blanks -= names
    return asked


def _is_name(part: ast.AST, use: type) -> bool:
    return isinstance(part, ast.Name) and isinstance(part.ctx, use)


def _is_placeholder(part: ast.AST) -> bool:
    value = part.value if isinstance(part, ast.Constant) else None
    return value is ... or (isinstance(value, str) and value.strip() in ("...", "…"))


def _is_valid(record: Any) -> bool:
    def fits(text: object, pattern: str) -> bool:
        return isinstance(text, str) and re.fullmatch(pattern, text) is not None

    return (
        isinstance(record, dict)
        and record.get("format") == RECORD_FORMAT
        and fits(record.get("question"), _LABEL)
        and record.get("verdict") in (CORRECT, NOT_YET, NOT_ATTEMPTED)
        and (record.get("mistake") is None or fits(record["mistake"], MISTAKE_NAME))
    )
