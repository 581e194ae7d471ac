"""A Word document in APA style, built from the same HTML and pictures that a notebook shows."""

import re
from collections.abc import Callable
from datetime import UTC, datetime
from io import BytesIO

import docx
from bs4 import PageElement, Tag
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.image.exceptions import InvalidImageStreamError, UnexpectedEndOfFileError, UnrecognizedImageError
from docx.shared import Inches, Mm, Pt, RGBColor
from docx.text.paragraph import Paragraph

from labkit.page.word.ruled_table import add_table
from labkit.page.word.text import CODE_FONT, parsed, storable, write

FONT = "Times New Roman"
PAGE, MARGIN = (Mm(210), Mm(297)), Inches(1)  # A4
WIDTH, TALLEST = PAGE[0].inches - 2 * MARGIN.inches, 7.5
_HEADINGS = {f"h{level}": f"Heading {min(level, 4)}" for level in range(1, 7)}
_BLOCKS = ["p", "div", "table", "ul", "ol", "pre", "img", "blockquote", "details", "summary", *_HEADINGS]


class Manuscript:
    """`find_picture` gives the bytes that an <img>'s source stands for, if it can."""

    def __init__(self, find_picture: Callable[[str], bytes] = lambda source: b"") -> None:
        self.document = docx.Document()
        self.find_picture = find_picture
        self.figures, self.table_numbers = 0, set[int]()
        self.pictures_left_out = 0
        self._set_styles()

    def content(self) -> bytes:
        self.document.save(buffer := BytesIO())
        return buffer.getvalue()

    def add_text(self, text: str) -> None:
        for paragraph in re.split(r"\n\s*\n", storable(text).strip()):
            self.document.add_paragraph(" ".join(paragraph.split()))

    def add_printed(self, text: str) -> None:
        self.document.add_paragraph(storable(text).strip("\n"), "Printed")

    def add_html(self, html: str) -> None:
        self._add_children(parsed(html))

    def add_figure(self, image: bytes, width: float | None, caption: str, alt: str = "") -> None:
        """`width` is in inches. The caption is HTML: its first sentence is the title, and the rest the note."""
        alt = storable(alt) or parsed(caption).get_text()
        holder = self.document.add_paragraph(style="Table Text")
        try:
            picture = holder.add_run().add_picture(BytesIO(image), Inches(width) if width else None)
        except (InvalidImageStreamError, UnexpectedEndOfFileError, UnrecognizedImageError):
            holder.text = f"[Picture left out: {alt or 'no description'}]"
            self.pictures_left_out += 1
            return
        shrink = min(1, WIDTH / picture.width.inches, TALLEST / picture.height.inches)
        picture.width, picture.height = (Inches(shrink * x.inches) for x in (picture.width, picture.height))
        self.figures += 1
        picture._inline.docPr.set("descr", alt or f"Figure {self.figures}")
        title, *rest = re.split(r"(?<=[\w)>]{2})(?<!\bvs)\.(?:\s+(?=[A-Z<])|$)", caption.strip(), maxsplit=1)
        self._label(holder.insert_paragraph_before(), f"Figure {self.figures}")
        if title:
            write(holder.insert_paragraph_before(style="Caption"), parsed(title), ("italic",))
        if any(rest):
            holder.paragraph_format.keep_with_next = True
            write(self.document.add_paragraph(style="Note"), parsed(f"<i>Note.</i> {rest[0]}"))
        else:
            holder.paragraph_format.space_after = Pt(14)

    def _add_children(self, parent: Tag, style: str = "Normal", marker: str = "") -> None:
        paragraph = None
        for child in parent.children:
            if isinstance(child, Tag) and (child.name in _BLOCKS or child.find(_BLOCKS)):
                self._add_block(child, style, marker)
                paragraph, marker = None, ""
            elif paragraph or _has_words(child):
                paragraph = paragraph or self.document.add_paragraph(marker, style)
                write(paragraph, child)
                if parent.name == "p" and parent.b and parent.b.get_text() == parent.get_text():  # a title
                    paragraph.paragraph_format.keep_with_next = True
                marker = ""

    def _add_block(self, block: Tag, style: str, marker: str) -> None:
        if "labkit-apa" in block.get_attribute_list("class"):
            self._add_apa_table(block)
        elif block.name == "table":
            add_table(self.document, block, Inches(WIDTH).pt, has_note=False)
            self.document.add_paragraph(style="Table Text")  # or Word would join it to the next table
        elif block.name == "img":
            alt = str(block.get("alt", ""))
            self.add_figure(self.find_picture(str(block.get("src"))), None, "", alt)
        elif block.name == "pre":
            self.add_printed(block.get_text())
        elif block.name in ("ul", "ol"):
            # Word's own numbering would run on from one list to the next.
            start = str(block.get("start"))
            items = block.find_all("li", recursive=False)
            for place, item in enumerate(items, int(start) if start.isdecimal() else 1):
                its_style, marker = ("List", f"{place}.\t") if block.name == "ol" else ("List Bullet", "")
                self._add_children(item, its_style, marker)
        else:
            self._add_children(block, _HEADINGS.get(block.name, style), marker)

    def _add_apa_table(self, block: Tag) -> None:
        label, title, note = block.find_all("p")
        words = label.get_text()
        if match := re.fullmatch(r"Table (\d+)", words):  # each is Table 1, unless its maker said otherwise
            number = max(self.table_numbers) + 1 if int(match[1]) in self.table_numbers else int(match[1])
            self.table_numbers.add(number)
            words = f"Table {number}"
        self._label(self.document.add_paragraph(), words)
        write(self.document.add_paragraph(style="Caption"), title)
        add_table(self.document, block.find_all("table")[0], Inches(WIDTH).pt, has_note=True)
        write(self.document.add_paragraph(style="Note"), note)

    def _label(self, paragraph: Paragraph, words: str) -> None:
        paragraph.style = "Caption"
        paragraph.paragraph_format.space_before = Pt(12)
        paragraph.add_run(words).bold = True

    def _set_styles(self) -> None:
        section, about, styles = (
            self.document.sections[0],
            self.document.core_properties,
            self.document.styles,
        )
        section.page_width, section.page_height = PAGE
        section.left_margin = section.right_margin = section.top_margin = section.bottom_margin = MARGIN
        about.author = about.comments = ""  # the library's template names itself
        about.created = about.modified = datetime.now(UTC)
        for name in ("Table Text", "Note", "Printed"):
            styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH).base_style = styles["Normal"]
        # Size, line spacing, and the space before and after.
        settings = {"Normal": (12, 1.5, 0, 8), "Caption": (12, 1, 0, 6), "Table Text": (10, 1, 2, 2)}
        settings |= {"Note": (10, 1, 6, 16), "Printed": (9, 1, 0, 10)}
        settings |= dict.fromkeys(_HEADINGS.values(), (12, 1.5, 12, 4))
        for name, (size, spacing, before, after) in settings.items():
            style, layout = styles[name], styles[name].paragraph_format
            style.element.remove_all("w:rPr")  # the template's theme fonts would overrule ours
            style.font.name, style.font.size = CODE_FONT if name == "Printed" else FONT, Pt(size)
            style.font.color.rgb, style.font.bold = RGBColor(0, 0, 0), name in _HEADINGS.values()
            layout.line_spacing, layout.space_before, layout.space_after = spacing, Pt(before), Pt(after)
        styles["Caption"].paragraph_format.keep_with_next = True
        styles["Heading 1"].paragraph_format.alignment = WD_ALIGN_PARAGRAPH.CENTER
        styles["Heading 3"].font.italic = True


def _has_words(node: PageElement) -> bool:
    return bool(node.get_text().strip())
