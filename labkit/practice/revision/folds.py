"""Something to read, with more folded under it.

A details element needs no kernel, script or network, and the browser gives it a name and keyboard control.
JupyterLab strips style sheets and ARIA from a notebook that it does not trust, so every style is inline.
Text keeps the theme's own colour, and the greys are see-through, so one design suits light and dark.
"""

from labkit.page.wording import as_html

EDGE = "1px solid rgba(128,128,128,0.45)"
TINT = "rgba(128,128,128,0.08)"


def fold(front: str, back_html: str) -> str:
    return (
        f'<details style="margin:6px 0;border:{EDGE};border-radius:6px;background-color:{TINT}">'
        f'<summary style="padding:7px 12px;cursor:pointer">{as_html(front)}</summary>'
        f'<div style="padding:0 12px 8px 26px">{back_html}</div></details>'
    )


def column(*parts: str) -> str:
    """Narrower than a page of tables, because these are sentences."""
    inner = "\n".join(parts)
    return f'<div class="labkit" style="max-width:50em;line-height:1.5">{inner}</div>'
