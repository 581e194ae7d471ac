"""Column names and levels stay text, whatever HTML, LaTeX or matplotlib would make of them."""

import re
from html.parser import HTMLParser

import pytest
from matplotlib.text import Text

import labkit as lk
from tests.reference import data_set

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning", "error::UserWarning")
NAMES = ["<b>", "a_b & 50%", "$ per $", "*x*", "_x", r"\(a\)", "$^$", "&lt;", "{0}", "**a** -1"]
PLAIN = "qqq"


class Read(HTMLParser):
    """A page as a browser takes it: its tags, and its runs of text."""

    def __init__(self, html):
        super().__init__()
        self.tags, self.runs = [], []
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        if tag != "span" or attributes:  # a bare span only keeps MathJax away
            self.tags.append(tag)

    def handle_data(self, text):
        self.runs.append(text)

    @property
    def maths(self):
        return [run for run in self.runs if re.search(r"\$.*\$|\\\(.*\\\)", run, re.DOTALL)]


def fits(text):
    """Nested models whose outcome, predictors and levels are all named after `text`."""
    data = data_set("awkward")
    levels = data["g"].map({"ctl": f"{text} a", "low": f"{text} b", "top": f"{text} c"})
    data = {text: data["y"], f"{text}x": data["x"], f"{text}2": data["x2"], f"{text}g": levels}
    data[f"{text}w"] = data_set("awkward")["wna"]
    terms = [f"`{text}{suffix}`" for suffix in "wxg2"]
    return [lk.lm(f"`{text}` ~ {' + '.join(terms[:count])}", data) for count in (1, 2, 4)]


def results(text):
    models = fits(text)
    return [models[0], models[2], lk.f_test(*models[1:]), lk.anova(*models), lk.compare(*models)]


def pages(text):
    return [page for result in results(text) for page in (result, lk.explain(result), lk.report(result))]


def words(text):
    return "".join(text.replace("`", "").split())


def assert_only_the_name_differs(html, plain_html, text):
    page, plain = Read(html), Read(plain_html)
    assert (page.tags, page.maths) == (plain.tags, plain.maths)
    assert words("".join(page.runs)) == words("".join(plain.runs).replace(PLAIN, text))


def drawn(figure):
    """The labels on a figure, none of which may be typeset as maths."""
    labels = figure.findobj(Text)
    assert not any("$" in label.get_text() and label.get_parse_math() for label in labels)
    return words("".join(label.get_text() for label in labels))


@pytest.mark.parametrize("text", NAMES)
def test_tables_explanations_and_reports(text):
    for page, plain in zip(pages(text), pages(PLAIN), strict=True):
        assert_only_the_name_differs(page._repr_html_(), plain._repr_html_(), text)
        assert words(str(page)) == words(str(plain).replace(PLAIN, text))


@pytest.mark.parametrize("text", [*NAMES[:5], "$^$"])
def test_plots(text):
    simple, _, _, sequence, comparison = results(text)
    for plot in (lk.plot(simple), lk.plot(simple, "squares"), lk.plot(sequence), lk.plot(comparison)):
        plot.draw_without_rendering()
        assert words(text) in drawn(plot)
    assert repr(lk.plot(simple)).startswith(f"Figure: {text} against {text}w,")


@pytest.mark.parametrize("text", [*NAMES[:5], "$^$"])
def test_the_explorer_on_a_students_own_models(text):
    explorer, plain = (lk.explore.f_test(*fits(each)[1:]) for each in (text, PLAIN))
    assert_only_the_name_differs(explorer.read_out.html(), plain.read_out.html(), text)
    sample = explorer.scene.backgrounds(explorer.panels)[1]
    assert words(text) in words("".join(Read(sample.svg).runs))
