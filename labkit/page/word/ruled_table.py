"""An HTML table as a real Word table, with APA's rules and columns that fit the page."""

from dataclasses import dataclass
from typing import Any

from bs4 import Tag
from docx.document import Document
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from docx.shared import Pt
from docx.table import _Cell

from labkit.page.apa_layout import INDENT
from labkit.page.errors import LabkitError
from labkit.page.word.text import write

MOST_COLUMNS, MOST_CELLS = 63, 20_000  # the first is Word's own limit
SIZES = (12, 11, 10, 9, 8)  # the largest that fits is used
PADDING = 4  # points on either side of a cell
LETTER = 0.55  # the width of a usual character, in ems
LONGEST_LINE = 20  # characters; longer words in a cell wrap before the type shrinks
ON_ONE_PAGE = 36  # rows


@dataclass(frozen=True)
class Cell:
    tag: Tag
    row: int
    column: int
    span: int


def add_table(document: Document, source: Tag, width: float, has_note: bool) -> None:
    """`width` is the room on the page, in points."""
    rows = source.find_all("tr")
    if not (cells := _placed(rows)):
        return
    columns, heads = max(each.column + each.span for each in cells), len(source.select("thead tr"))
    if columns > MOST_COLUMNS or columns * len(rows) > MOST_CELLS:
        raise LabkitError(
            f"A table of {len(rows):,} rows and {columns:,} columns is too large for a Word document. Show only "
            "the part that a reader needs, or keep the whole for a spreadsheet with data.to_csv('name.csv')."
        )
    size, widths = _fitted(cells, columns, heads, width)
    table = document.add_table(len(rows), columns)
    margins = "".join(f'<w:{side} w:w="{20 * PADDING}" w:type="dxa"/>' for side in ("left", "right"))
    table._tbl.tblPr.insert_element_before(_element("tblCellMar", margins), "w:tblLook")
    for column, its_width in zip(table.columns, widths, strict=True):
        column.width = Pt(its_width)
    grid = []
    for place, row in enumerate(table.rows):
        row._tr.get_or_add_trPr().append(_element("cantSplit"))
        if place < heads:
            row._tr.get_or_add_trPr().append(_element("tblHeader"))
        grid.append(row.cells)
        is_last = place == len(rows) - 1
        for cell, its_width in zip(grid[-1], widths, strict=True):
            cell.width = Pt(its_width)
            cell.paragraphs[0]._p.style = "TableText"  # by id, since looking a name up is slow
            is_held = has_note if is_last else len(rows) <= ON_ONE_PAGE
            cell.paragraphs[0].paragraph_format.keep_with_next = is_held
            _rule(cell, top=place == 0, bottom=is_last or place == heads - 1)
    for each in cells:
        cell = grid[each.row][each.column]
        if each.span > 1:
            cell = cell.merge(grid[each.row][each.column + each.span - 1])
            if each.row < heads - 1 and each.tag.get_text():
                _rule(cell, top=each.row == 0, bottom=True)
        _fill(cell, each, size, is_head=each.row < heads)


def _placed(rows: list[Tag]) -> list[Cell]:
    cells, covered_until = [], dict[int, int]()
    for place, row in enumerate(rows):
        column = 0
        for tag in row.find_all(["td", "th"], recursive=False):
            while covered_until.get(column, 0) > place:
                column += 1
            cells.append(Cell(tag, place, column, _span(tag, "colspan")))
            covered_until[column] = place + _span(tag, "rowspan")
            column += cells[-1].span
    return cells


def _span(tag: Tag, which: str) -> int:
    span = str(tag.get(which))
    return max(1, int(span)) if span.isdecimal() else 1


def _fitted(cells: list[Cell], columns: int, heads: int, width: float) -> tuple[float, list[float]]:
    """The size of type, and each column's width. Headings may wrap between their words."""
    letters, wrapping = [2] * columns, set()
    for each in cells:
        text = each.tag.get_text().strip(" \n")
        longest_word = max(map(len, text.split(" ")))
        needed = longest_word + 1 if each.row < heads else len(text)
        if each.span == 1:
            letters[each.column] = max(letters[each.column], min(needed, LONGEST_LINE))
            if needed > LONGEST_LINE:
                wrapping.add(each.column)
    room = max(width - 2 * PADDING * columns, width / 2)
    size = next((size for size in SIZES if size * LETTER * sum(letters) <= room), SIZES[-1])
    widths = [min(size * LETTER, room / sum(letters)) * each + (width - room) / columns for each in letters]
    spare, takers = width - sum(widths), wrapping or range(columns)
    return size, [each + (spare / len(takers) if place in takers else 0) for place, each in enumerate(widths)]


def _fill(cell: _Cell, source: Cell, size: float, is_head: bool) -> None:
    paragraph = cell.paragraphs[0]
    write(paragraph, source.tag, size=size)
    if paragraph.runs and paragraph.runs[0].text.startswith(INDENT):
        paragraph.runs[0].text = paragraph.runs[0].text.removeprefix(INDENT)
        paragraph.paragraph_format.left_indent = Pt(size)
    is_words = "text-align:left" in str(source.tag.get("style")) or (source.tag.name == "th" and not is_head)
    if source.column and not is_words:
        paragraph.alignment = WD_ALIGN_PARAGRAPH.CENTER if source.span > 1 else WD_ALIGN_PARAGRAPH.RIGHT


def _rule(cell: _Cell, top: bool, bottom: bool) -> None:
    sides = [side for side, is_ruled in (("top", top), ("bottom", bottom)) if is_ruled]
    if sides:
        lines = "".join(f'<w:{side} w:val="single" w:sz="6" w:color="000000"/>' for side in sides)
        properties = cell._tc.get_or_add_tcPr()
        properties.remove_all("w:tcBorders")
        properties.append(_element("tcBorders", lines))


def _element(tag: str, inner: str = "") -> Any:
    """python-docx has no calls for rules, cell margins or repeated headings."""
    return parse_xml(f"<w:{tag} {nsdecls('w')}>{inner}</w:{tag}>")
