"""`save`, and the rules for writing a Word file that `labkit export` shares."""

import html
import os
from io import BytesIO
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from labkit.page.calls import called_as
from labkit.page.errors import LabkitError, counted
from labkit.page.figure import Plot
from labkit.page.tables import Page, Shown
from labkit.page.whole_file import write_whole
from labkit.page.wording import as_html, name, precise

if TYPE_CHECKING:
    from labkit.page.word.manuscript import Manuscript

EXAMPLE = 'lk.save("results.docx", lk.report(model), lk.apa_table(model), lk.plot(model))'
PRINT_DPI = 300
MOST_ROWS = 500


@called_as(EXAMPLE)
def save(path: str | os.PathLike[str], *items: Any, replace: bool = False) -> Page:
    """Put reports, tables, figures and paragraphs of your own into a Word document, in the order given.

    Parameters
    ----------
    path
        The file's name, ending in ``.docx``.
    items
        What `report`, `apa_table` and `plot` give, any other result, a small DataFrame, or text.
    replace
        A file that exists is left alone, unless this is True.
    """
    from labkit.page.word.manuscript import Manuscript

    if not isinstance(path, str | os.PathLike):
        raise LabkitError(f"lk.save takes the file's name first, as in {EXAMPLE}.")
    if not isinstance(replace, bool):
        raise LabkitError(f"replace= can be True or False, without quotes, and not {replace!r}.")
    file = writable(path, replace, "add replace=True")
    items = tuple(each for item in items for each in (item if isinstance(item, list | tuple) else [item]))
    if not items:
        raise LabkitError(f"lk.save needs something to put in the document, as in {EXAMPLE}.")
    manuscript = Manuscript()
    for place, item in enumerate(items, 1):
        _add(manuscript, item.figure if isinstance(item, Axes) else item, place)
    write_document(file, manuscript)
    return Page(f"Saved {counted(len(items), 'item')} in {name(path)}.")


def _add(manuscript: "Manuscript", item: Any, place: int) -> None:
    if isinstance(item, str):
        manuscript.add_text(item)
    elif isinstance(item, Shown):
        manuscript.add_html(item._repr_html_())
    elif isinstance(item, Figure):
        item.savefig(png := BytesIO(), format="png", dpi=PRINT_DPI)
        caption = as_html(item.caption) if isinstance(item, Plot) else ""
        manuscript.add_figure(png.getvalue(), item.get_figwidth(), caption or html.escape(_own_title(item)))
    elif isinstance(item, pd.DataFrame | pd.Series):
        if len(item) > MOST_ROWS:
            raise LabkitError(
                f"Item {place} has {len(item):,} rows, and a table in Word can have {MOST_ROWS}. To summarise the "
                "data, save lk.apa_table(data) in its place. To keep every row, use data.to_csv('name.csv')."
            )
        manuscript.add_html(pd.DataFrame(item).to_html(na_rep="", float_format=precise))
    else:
        raise LabkitError(
            f"Item {place} is a value of type {type(item).__name__}, which lk.save cannot put in a document. It "
            f"takes reports, tables, figures and text in quotes, as in {EXAMPLE}."
        )


def _own_title(figure: Figure) -> str:
    """For a figure with no caption: its title, or else what its axes show."""
    titles = [figure.get_suptitle()]
    for axes in figure.axes[:1]:
        titles += [axes.get_title(), axes.get_title("left")]
        titles.append(" against ".join(filter(None, [axes.get_ylabel(), axes.get_xlabel()])))
    return next(filter(None, titles), "")


def writable(path: str | os.PathLike[str], replace: bool, how_to_replace: str) -> Path:
    file = Path(os.path.expanduser(path))  # noqa: PTH111 (Path.expanduser raises on "~$name.docx")
    if file.suffix.lower() != ".docx":
        raise LabkitError(
            f"A Word file's name must end in .docx, as results.docx does. This one is {str(path)!r}."
        )
    if not os.path.lexists(file):
        return file
    if not replace:
        raise LabkitError(
            f"{file} already exists, and was left alone. Choose another name, or {how_to_replace} to write over "
            "it. Writing over it loses any changes that you have made to it in Word."
        )
    # Only Windows stops us writing over an open file. Elsewhere, the editor's hidden lock file is the sign.
    locks = [f".~lock.{file.name}#", *(f"~${file.name[cut:]}" for cut in range(3))]  # Word cuts a long name
    if any(os.path.lexists(file.with_name(lock)) for lock in locks):
        raise LabkitError(
            f"{file} seems to be open in Word or LibreOffice, so it was left alone. Close it there and try "
            "again, or choose another name."
        )
    return file


def write_document(file: Path, manuscript: "Manuscript") -> None:
    try:
        write_whole(file, manuscript.content())
    except OSError as error:
        advice = "Choose another name, in a folder that you can write to."
        if isinstance(error, PermissionError) and os.path.lexists(file):
            advice = "If it is open in Word, close it there and try again. Otherwise, choose another name."
        raise LabkitError(f"{file} could not be written ({error.strerror}). {advice}") from None
