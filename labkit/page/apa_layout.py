"""How a table in APA style is set out: as HTML that survives copying into Word, and as text with tabs."""

from dataclasses import dataclass

from labkit.page.tables import Shown
from labkit.page.wording import as_html, as_text

# Word reads only the styles written on each element, and JupyterLab's own must be overridden.
_FONT = "font-family:'Times New Roman',Times,serif;font-size:12pt;color:#000;background:#fff"
_RULE = "1px solid #000"

INDENT = "\u2003"  # starts a row that belongs under the one above

Row = tuple[str, ...]


@dataclass(frozen=True, repr=False)
class ApaTable(Shown):
    """Every cell is in the markup of `labkit.page.wording`. `spanners` head equal groups of columns."""

    number: str
    title: str
    spanners: Row
    head: Row
    body: tuple[Row, ...]
    note: str
    advice: str = ""  # for the student, under the table and no part of it

    @property
    def _span(self) -> int:
        return (len(self.head) - 1) // max(len(self.spanners), 1)

    def __repr__(self) -> str:
        above = [("", *(cell for each in self.spanners for cell in [each] + [""] * (self._span - 1)))]
        rows = [
            (self.number,),
            (self.title,),
            *(above if self.spanners else []),
            self.head,
            *self.body,
            (self.note,),
        ]
        return "\n".join("\t".join(map(as_text, row)) for row in rows)

    def _repr_html_(self) -> str:
        rows = [_row("th", self.head, top=not self.spanners, bottom=True)]
        if self.spanners:
            cells = [_cell("th", each, "center", True, True, self._span) for each in self.spanners]
            rows.insert(0, f"<tr>{_cell('th', '', 'left', True, False)}{''.join(cells)}</tr>")
        body = [_row("td", row, bottom=place == len(self.body)) for place, row in enumerate(self.body, 1)]
        paragraph = f'<p style="{_FONT};margin:6pt 0;text-align:left">'
        advice = f'<p class="labkit-advice">{as_html(self.advice)}</p>' if self.advice else ""
        return (
            '<div class="labkit labkit-apa" style="background:#fff;padding:6pt 10pt;max-width:62em">'
            f"{paragraph}<b>{as_html(self.number)}</b></p>{paragraph}<i>{as_html(self.title)}</i></p>\n"
            f'<table style="{_FONT};border-collapse:collapse;border:none;margin:0;table-layout:auto">'
            f"<thead>{''.join(rows)}</thead><tbody>\n" + "\n".join(body) + "</tbody></table>\n"
            f"{paragraph}{as_html(self.note)}</p></div>{advice}"
        )


def _row(tag: str, cells: Row, top: bool = False, bottom: bool = False) -> str:
    aligns = ["left"] + ["center" if tag == "th" else "right"] * (len(cells) - 1)
    inner = (_cell(tag, cell, align, top, bottom) for cell, align in zip(cells, aligns, strict=True))
    return f"<tr>{''.join(inner)}</tr>"


def _cell(tag: str, text: str, align: str, top: bool, bottom: bool, span: int = 1) -> str:
    style = f"{_FONT};font-weight:normal;padding:3pt 7pt;text-align:{align};border:none"
    if top:
        style += f";border-top:{_RULE}"
    if bottom:
        style += f";border-bottom:{_RULE}"
    if align == "right":
        style += ";white-space:nowrap"
    return f'<{tag} colspan="{span}" style="{style}">{as_html(text)}</{tag}>'
