import html
import random
import re

import pytest

from labkit.page import wording
from labkit.page.wording import as_html, as_text, literal, name


@pytest.mark.parametrize(
    ("function", "arguments", "written"),
    [
        ("number", [-0.001], "0.00"),
        ("number", [-1234.567, 1], "-1234.6"),
        ("number", [float("nan")], ""),
        ("number", [2.5e15], "2.50e+15"),
        ("precise", [12.34567], "12.346"),
        ("precise", [-0.000503], "-0.00050"),
        ("precise", [3.2e-15], "3.2e-15"),
        ("precise", [0], "0.000"),
        ("proportion", [-0.25], "-.250"),
        ("proportion", [1], "1.000"),
        ("percent", [0.056, 1], "5.6%"),
        ("level", [0.1], ".10"),
        ("level", [0.005], ".005"),
        ("p_value", [0], "< .001"),
        ("p_value", [0.00096], "< .001"),
        ("p_value", [0.001], ".001"),
        ("p_value", [0.0234], ".023"),
        ("p_value", [0.0496], ".0496"),
        ("p_value", [0.05004], ".05004"),
        ("p_value", [1], "> .999"),
        ("p_equals", [0.5], "*p* = .500"),
        ("f_equals", [140.7575, 5, 3498, 1e-135], "*F*(5, 3498) = 140.76, *p* < .001"),
    ],
)
def test_numbers(function, arguments, written):
    assert getattr(wording, function)(*arguments) == written


def test_a_nonzero_number_keeps_two_digits():
    for exponent in range(-20, 20):
        value = -1.234 * 10.0**exponent
        assert float(wording.precise(value)) == pytest.approx(value, rel=0.05, abs=0)


def test_markup():
    sentence = "**A *b* c**, *p* < -.5, 1-2 and `y ~ a*b*c`"
    assert as_html(sentence) == "<b>A <i>b</i> c</b>, <i>p</i> &lt; −.5, 1-2 and <code>y ~ a*b*c</code>"
    assert as_text(sentence) == "A b c, p < -.5, 1-2 and y ~ a*b*c"


@pytest.mark.parametrize("fence", [name, literal])
def test_a_users_text_stays_text(fence):
    choose = random.Random(1)
    pieces = ["*", "**", "`", "<u>", "&amp;", "$", "\\(", "\\1", "-1", " ", "é", "\n"]
    for _ in range(300):
        text = "".join(choose.choices(pieces, k=choose.randrange(8)))
        sentence = f"*F* for {fence(text)} and {fence(text)}."
        page = as_html(sentence)
        assert as_text(sentence) == f"F for {text} and {text}."
        assert html.unescape(re.sub("</?(i|code|span)>", "", page)) == as_text(sentence)
        assert page.count("<i>") == 1 and "<u>" not in page
        assert not re.search(r"(?<!<span>)[$\\]", page)
