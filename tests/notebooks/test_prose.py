import pytest
from nbformat.v4 import new_notebook, new_output

from labkit.cli.materials import read_notebook
from tests.cli.making import code, prose
from tests.notebooks.prose import unsupported
from tests.notebooks.stored import WITH_OUTPUTS, for_each


@for_each(WITH_OUTPUTS)
def test_every_statistic_in_the_prose_is_in_an_output(path):
    found = unsupported(read_notebook(path))
    if found:
        lines = [f"  {number}  in: {sentence}" for number, sentence in found]
        pytest.fail("\n".join([f"No output or code of {path.name} gives:", *lines]), pytrace=False)


def made_up(text):
    cell = code("simulate(draws=10_000)")
    shown = {
        "text/plain": "F(5, 3498) = 140.7575, b = -0.2149, rejected 0.4013, p = 1.23e-07, power 56%",
        "text/html": '<style>td {width: 77px}</style><td style="width: 88px">9,785.433</td>',
        "image/png": "99",
    }
    cell.outputs = [new_output("display_data", shown), new_output("stream", text="120 rows")]
    return new_notebook(cells=[cell, prose(text)])


@pytest.mark.parametrize(
    "text",
    [
        "F(5, 3,498) = 140.76, or about 141, and F(5,120).",
        r"$F_{5,3498} \approx140.8$ on $3{,}498$ df, with $p = 1.2 \times 10^{-7}$ and $40\%$.",
        "The slope is −.21, AIC is 9785.4, and 40.1% of 10,000 were rejected. Power is .56.",
        "At α = .05, a 95% interval, with 30 people.",
        "### 4.7 The 500 club\n\nSee exercise 4.9, sections 2.1 and 2.2, and [this](a_55.ipynb#3.3).",
        "```python\nx = 12.34\n```\nAllow 45 minutes, or 60–90 min.",
        "Raftery (1995) and others (Cohen, 1988, p. 413; Simmons et al., 2011).",
        "- Raftery, A. E. (1995). Bayesian model selection. *Sociological Methodology, 25*, 111–163.",
    ],
)
def test_the_checker_accepts_what_is_supported_or_no_statistic(text):
    assert unsupported(made_up(text)) == []


@pytest.mark.parametrize(
    ("text", "wrong"),
    [
        ("F is 140.75.", "140.75"),
        ("F is 140.70.", "140.70"),
        ("There are 3,499 df.", "3,499"),
        ("The slope is −.22.", ".22"),
        ("It happens 4% of the time.", "4%"),
        (r"$\frac{1}{31}$", "31"),
        (r"$p = 1.2 \times 10^{-6}$", "1.2e-6"),
        ("If p < .05 and F > 3.1 then p > .01.", "3.1"),
        ("We drew 2000 samples.", "2000"),
        ("In exercise 4.2, 61.5 was the mean.", "61.5"),
        ("Not the style: 77.", "77"),
        ("Nor an attribute: 88.", "88"),
        ("Nor the picture: 99.", "99"),
    ],
)
def test_the_checker_finds_a_wrong_number(text, wrong):
    assert [number for number, _ in unsupported(made_up(text))] == [wrong]


def test_the_checker_quotes_each_wrong_numbers_sentence():
    text = "F is 140.76. The slope\nis .22, in fact. There are 121 rows."
    assert unsupported(made_up(text)) == [
        (".22", "The slope is .22, in fact."),
        ("121", "There are 121 rows."),
    ]
