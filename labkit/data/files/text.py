"""CSV, TSV and other text: from bytes to cells."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import charset_normalizer

from labkit.data.files.grid import Grid, gather, require_few_cells
from labkit.errors import LabkitError
from labkit.wording import literal

ENCODINGS = {"utf_8": "UTF-8", "utf_16": "UTF-16", "cp1252": "Windows-1252"}
# In order of precedence, since commas also occur inside the numbers of the others.
SEPARATORS = {"\t": "tabs", ";": "semicolons", "|": "bars", ",": "commas", " ": "spaces"}
_SAMPLE_CHARACTERS, _SAMPLE_ROWS = 1_000_000, 200


def read_text(path: Path, encoding: str | None, separator: str | None) -> Grid:
    text, encoding = _decode(path, encoding)
    if stated := re.match(r'"?sep=(.)"?[,;\t]*(?=[\r\n])', text, re.IGNORECASE):  # Excel's own hint
        text, separator = text[stated.end() :], separator or stated[1]
    separator = separator or _separator(text[:_SAMPLE_CHARACTERS])
    between = re.escape(separator)
    if separator != " " and '" ' in text:
        text = re.sub(rf'" +(?=[{between}\r\n]|\Z)', '"', text)
    quotes_text = bool(re.match(rf'"[^"]*"({between}"[^"]*")*[\r\n]', text))
    na = "missing" if quotes_text else None
    if quotes_text and '"NA"' in text:
        # The parser forgets which cells were quoted, so R's bare NA is emptied first.
        bare = rf'"[^"]*"|(?<![^{between}\r\n])(NA)(?![^{between}\r\n])'
        text = re.sub(bare, lambda match: '""' if match[1] else match[0], text)
        na = "group"
    if separator != " ":
        lines = max(text.count("\n"), text.count("\r"))
        require_few_cells(lines, 1 + text.count(separator) // max(lines, 1))
    stream = io.TextIOWrapper(io.BytesIO(text.encode()), encoding="utf-8", newline="")
    del text
    cells, widths = gather(_rows(stream, separator))
    source = f"{literal(encoding)} text"
    if cells.shape[1] > 1:
        source += f", separated by {SEPARATORS.get(separator) or literal(repr(separator))}"
    return Grid(cells, widths, source, separator, na)


def _decode(path: Path, encoding: str | None) -> tuple[str, str]:
    # A free guess garbles short files, and so does scoring how natural the text looks. With a sample of one
    # byte there is nothing to score, so the first of these encodings that fits the whole file is taken.
    allowed = [encoding] if encoding else list(ENCODINGS)
    match = charset_normalizer.from_bytes(
        path.read_bytes(), cp_isolation=allowed, steps=1, chunk_size=1, preemptive_behaviour=False
    ).best()
    if match is None or "\0" in str(match):
        raise LabkitError(
            f"{path.name!r} is not text in {encoding or 'UTF-8, UTF-16 or Windows-1252'}. Save it again as "
            "'CSV UTF-8', or name its encoding, as in encoding='utf-16-le' or encoding='shift_jis'. "
            "If it is really an Excel or SPSS file, its name must end in .xlsx or .sav."
        )
    return str(match).lstrip("\ufeff"), encoding or ENCODINGS[match.encoding]


def _separator(sample: str) -> str:
    """The character that cuts the most rows into the same number of cells."""
    if re.match(r'"[^"\n]*" "', sample):  # R's write.table
        return " "
    if re.fullmatch(r"[^,;\t|\r\n]+([\r\n]+(-?\d+(,\d+)?|NA))+\s*", sample[:2000].rstrip("-,NA")):
        return ";"  # one column, whose commas are decimal marks
    widths = {mark: _widths(sample, mark) for mark in SEPARATORS}
    agreeing = {
        mark: max(Counter(width for width in found if width > 1).values(), default=0)
        for mark, found in widths.items()
    }
    best = max(list(SEPARATORS)[:-1], key=lambda mark: agreeing[mark])
    spaced = widths[" "]
    if 2 * agreeing[best] < len(spaced) and min(spaced) > 1 and agreeing[" "] >= len(spaced) - 2:
        return " "
    return best


def _widths(sample: str, separator: str) -> list[int]:
    lines = (line.strip(" \r\n")[: csv.field_size_limit()] for line in io.StringIO(sample, newline=""))
    rows = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    try:
        return [len(row) for row in islice(rows, _SAMPLE_ROWS) if row] or [1]
    except csv.Error:  # with the wrong separator, a quotation may never end
        return [1]


def _rows(stream: io.TextIOWrapper, separator: str) -> Iterator[list[str]]:
    done = 0
    try:
        for row in csv.reader(stream, delimiter=separator, skipinitialspace=True, strict=True):
            yield row
            done += 1
    except csv.Error as error:
        raise LabkitError(
            f'Row {done + 1:,} of the file has a quotation mark (") that does not close where its cell ends, '
            f"or a cell of over {csv.field_size_limit():,} characters. Mend that row in a text editor or, "
            f"if the columns are not separated by {separator!r}, say what separates them, as in separator=';'."
        ) from error
