"""The review as one page to project. It holds counts and the course's own words, and nothing that a student typed."""

from html import escape

from labkit.cli.reviewing.counts import BLANK, RIGHT, UNSAVED, WRONG, Count, Week
from labkit.page.errors import counted
from labkit.page.wording import as_html

SLIPS_SHOWN = 4
_KEY = {RIGHT: "right", WRONG: "wrong", UNSAVED: "answered, but no verdict saved", BLANK: "blank"}
_FILLS = {
    RIGHT: "background:#0072B2;color:#fff",
    WRONG: "background:#E69F00",
    UNSAVED: "background:repeating-linear-gradient(45deg,#c3cad2 0 .3em,#eef0f3 .3em .6em)",
    BLANK: "background:#eef0f3",
}
_STYLE = """
body{font:clamp(16px,1.4vw,30px)/1.3 system-ui,sans-serif;color:#1f2933;background:#fff;margin:1em 2em;
print-color-adjust:exact}
h1{font-size:1.6em;margin:0 0 .3em}h2{font-size:1.15em;margin:0 0 .4em}p{margin:0 0 .7em}
section{display:flex;flex-wrap:wrap;gap:1em 2.5em;margin-bottom:2em}
section>div{flex:3 1 28em}aside{flex:2 1 18em}
table{width:100%;border-collapse:collapse}td{width:50%}th{font-weight:400;text-align:left;padding-right:.6em}
.bar{display:flex;margin:.1em 0}.bar span{min-width:max-content;text-align:center}
.key span{padding:.1em .5em;white-space:nowrap}ol{margin:0 0 1em;padding:0;list-style:none}
"""


def page(weeks: list[Week]) -> str:
    return (
        '<!doctype html><html lang="en"><head><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width,initial-scale=1">'
        f"<title>How the class did</title><style>{_STYLE}</style></head>"
        f"<body>{''.join(map(_week, weeks))}</body></html>\n"
    )


def _week(week: Week) -> str:
    heading = f"<h1>{escape(week.heading)}</h1>"
    if week.is_blank:
        return f"{heading}<p>Every question is blank.</p>"
    key = " ".join(f'<span style="{_FILLS[column]}">{words}</span>' for column, words in _KEY.items())
    bars = f'<p class="key">{key}</p><table>{"".join(map(_bar, week.questions))}</table>'
    # A name that the course does not know has no message, and could be anything that a student typed.
    slips = "".join(
        f"<p><b>{escape(slip.label)}, {escape(slip.topic)}: {counted(slip.students, 'student')}.</b> "
        f"{as_html(slip.message)}</p>"
        for slip in [each for each in week.slips if each.message][:SLIPS_SHOWN]
    )
    hardest = "".join(f"<li><b>{escape(each.label)}</b>: {each.how_wrong}</li>" for each in week.hardest)
    aside = (
        f"<h2>Most often wrong</h2><ol>{hardest}</ol>" if hardest else "<p>No checked answer is wrong.</p>"
    )
    if slips:
        aside += f"<h2>Mistakes to go over</h2>{slips}"
    return f"{heading}<section><div>{bars}</div><aside>{aside}</aside></section>"


def _bar(question: Count) -> str:
    parts = "".join(
        f'<span style="flex:{count};{_FILLS[column]}" title="{words}">{count}</span>'
        for column, words in _KEY.items()
        if (count := question.counts[column])
    )
    name = f"<b>{escape(question.label)}</b> {escape(question.topic)}"
    return f'<tr><th scope="row">{name}</th><td><div class="bar">{parts}</div></td></tr>'
