"""explain, report and plot for week 4's results. The figures are R's."""

import nbformat
import pytest
from matplotlib.figure import Figure
from nbclient import NotebookClient

import labkit as lk

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning", "error::UserWarning")


@pytest.fixture(scope="module")
def models():
    people = lk.load("big_five")
    return [lk.lm(f"health ~ age + sex{more}", people) for more in ("", " + N", " + O + C + E + A + N")]


def test_the_f_test_is_explained_with_its_own_numbers(models):
    text = str(lk.explain(lk.f_test(models[0], models[2])))
    assert "((3337.99 - 2778.89) / (3503 - 3498)) / (2778.89 / 3498)" in text
    assert "= 140.76" in text and "\\" not in text


def test_the_report_is_an_apa_sentence_with_an_effect_size(models):
    assert str(lk.report(lk.f_test(models[0], models[2]))) == (
        "Adding openness, conscientiousness, extraversion, agreeableness and neuroticism to a model with age and "
        "sex significantly improved the prediction of self-rated health, "
        "F(5, 3498) = 140.76, p < .001, ΔR² = .167, f² = 0.20."
    )


def test_a_large_p_is_not_read_as_no_effect():
    jobs = lk.load("job_search")
    test = lk.f_test(lk.lm("age ~ group", jobs))
    assert test.p > 0.05
    assert "does not show that it is true" in str(lk.explain(test))
    assert "did not" in str(lk.report(test))


def test_both_forms_of_aic_are_shown_and_agree(models):
    text = str(lk.explain(lk.compare(models[0], models[2])))
    assert all(value in text for value in ("9785.43", "9152.72", "9810.08", "9208.18"))
    assert ["1", "632.72", "632.72", "601.90", "601.90"] in [line.split() for line in text.splitlines()]


def test_every_result_explains_reports_and_plots(models):
    for result in (
        models[0],
        lk.f_test(models[2]),
        lk.f_test(*models[:2]),
        lk.anova(*models),
        lk.compare(*models),
    ):
        for page in (result, lk.explain(result), lk.report(result)):
            assert "nan" not in str(page).split() and "\ue000" not in str(page) + page._repr_html_()
        plot = lk.plot(result)
        assert isinstance(plot, Figure) and plot.caption
        assert plot._repr_png_()[0].startswith(b"\x89PNG")
    assert "1,000 simulated" in lk.plot(lk.simulate_f(f2=0.1, n=30, draws=1000, seed=1)).caption


def test_other_things_are_refused(models):
    for verb in (lk.explain, lk.report, lk.plot):
        with pytest.raises(lk.LabkitError, match="nothing to show"):
            verb(3.2)
        with pytest.raises(lk.LabkitError, match="not a formula"):
            verb("y ~ x")
        with pytest.raises(lk.LabkitError, match="one result at a time"):
            verb(lk.f_test(models[0]), models[1])


def test_a_plot_shows_exactly_once_with_or_without_pyplot():
    plot = 'lk.plot(lk.f_test(lk.lm("y ~ x", lk.load("anscombe"))))'
    sources = ["import labkit as lk", plot, "import matplotlib.pyplot as plt\nplt.plot([1, 2]);", plot]
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(source) for source in sources])
    NotebookClient(notebook, kernel_name="python3").execute()
    images = [
        sum("image/png" in output.get("data", {}) for output in cell.outputs) for cell in notebook.cells
    ]
    assert images == [0, 1, 1, 1]
