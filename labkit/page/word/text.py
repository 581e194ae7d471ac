"""A run of HTML's words, set into a Word paragraph with their italics."""

import re
from html import unescape

from bs4 import BeautifulSoup, NavigableString, PageElement, Tag
from docx.shared import Pt
from docx.text.paragraph import Paragraph

from labkit.page.tables import Math

CODE_FONT = "Courier New"
UNSEEN = "script, style, template, head, svg, button, input, pre:has(> code.language-python), .labkit-advice"
_FONT_OF = {"b": "bold", "strong": "bold", "i": "italic", "em": "italic", "del": "strike", "u": "underline"}
_FONT_OF |= {"sub": "subscript", "sup": "superscript"}
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
# A user's own \( is split across elements by `escape`, so only real formulas match.
_FORMULA = re.compile(r"\s*(?:\\\((.+)\\\)|\$\$(.+)\$\$)\s*", re.DOTALL)


def storable(text: str) -> str:
    """Without the control characters that a Word file cannot hold."""
    return _NOT_IN_XML.sub("", text)


def parsed(html: str) -> BeautifulSoup:
    page = BeautifulSoup(f"<div>{storable(html)}</div>", "html.parser")
    for each in page.select(UNSEEN):
        each.extract()
    return page


def write(paragraph: Paragraph, node: PageElement, fonts: tuple[str, ...] = (), size: float = 0) -> None:
    if isinstance(node, Tag):
        if node.name == "br":
            paragraph.add_run().add_break()
        if node.name in _FONT_OF:
            fonts = (*fonts, _FONT_OF[node.name])
        for child in node.children:
            write(paragraph, child, fonts, size)
    elif type(node) is NavigableString:  # and not a comment
        text = re.sub(r"[ \t\r\n]+", " ", storable(node))
        if formula := _FORMULA.fullmatch(text):
            text = _in_one_line_each(formula[1] or formula[2])
        run = paragraph.add_run(text if paragraph.runs else text.lstrip(" "))
        for font in fonts:
            setattr(run.font, font, True)
        if size:
            run.font.size = Pt(size)


def _in_one_line_each(latex: str) -> str:
    lines = re.split(r"\\\\(?:\[\w+\])?", re.sub(r"\\(begin|end)\{\w+\*?\}", "", unescape(latex)))
    return "\n".join(Math(line).text().strip() for line in lines)
