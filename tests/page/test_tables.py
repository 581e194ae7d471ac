import pandas as pd

from labkit.page.tables import MOST_ROWS_SHOWN, Math, Note, Page, Table, Title


def test_text_aligns_words_left_and_numbers_right():
    frame = pd.DataFrame({"n": [5, 120], "b": [1.5, None], "p": [0.0001, 0.25]}, index=["age", "sex[male]"])
    assert Table(frame, {"b": "{:.1f}".format}).text().splitlines() == [
        "             n    b       p",
        "age          5  1.5  < .001",
        "sex[male]  120         .250",
    ]


def test_every_level_of_the_index_is_shown_unless_hidden():
    frame = pd.DataFrame({"x": [7]}, pd.MultiIndex.from_tuples([("a", "b")]))
    assert Table(frame).text().split() == ["x", "a", "b", "7"]
    assert Table(frame, index=False).text().split() == ["x", "7"]


def test_a_users_text_stays_text():
    nasty = "<u>$x$</u>"
    page = Table(pd.DataFrame({nasty: [nasty]}, pd.Index([nasty], name=nasty))).html()
    assert "<u>" not in page and "$x$" not in page and page.count("&lt;u&gt;") == 4


def test_a_long_table_says_how_much_it_hides():
    table = Table(pd.DataFrame({"x": range(MOST_ROWS_SHOWN + 1500)}))
    assert table.html().count("<tr>") == MOST_ROWS_SHOWN + 1
    assert "1,500 more rows" in table.html() and table.text().endswith("1,500 more rows")


def test_maths_reads_as_text():
    math = Math(r"F &= \frac{\frac{\text{RSS}_{0} - 2}{k}}{\sqrt{3}}", r"\Delta R^2 &= 5\%")
    assert [line.strip() for line in math.text().splitlines()] == [
        "F = ((RSS_0 - 2) / k) / (sqrt(3))",
        "ΔR² = 5%",
    ]


def test_maths_in_html_is_escaped_and_writes_powers_of_ten():
    assert r"p &amp;&lt; 2.9 \times 10^{-8}" in Math("p &< 2.9e-08").html()


def test_a_page_shows_its_blocks_in_order_and_skips_empty_ones():
    page = Page(Title("*F*-test"), "", "It fits.", Note("Small print."))
    assert repr(page) == "F-test\nIt fits.\nSmall print."
    assert page._repr_html_().count("<p ") == 3 and "<b><i>F</i>-test</b>" in page._repr_html_()
