import numpy as np
import pandas as pd
import pytest

import labkit as lk
from labkit.topics.bootstrap.bootstrap import bootstrap
from labkit.topics.diagnostics.case_plots import MOST_DOTS
from labkit.topics.diagnostics.vif import vif
from labkit.topics.influence.influence import influence
from labkit.topics.influence.sensitivity import sensitivity
from tests.reference import assert_agrees, reference

R = reference("diagnostics")
MARKUP = "<img src=x>$\\bad{$"


def dots(axes):
    return next(line for line in axes.lines if line.get_linestyle() == "None").get_xydata()


def people(n):
    data = pd.DataFrame(np.random.default_rng(1).standard_normal((n, 3)), columns=["y", "x", "z"])
    return data.assign(g=np.resize(["a", "b"], n))


def test_every_panel_names_the_outlier_by_its_label():
    data = lk.load("self_report").rename(index=lambda row: f"P{row}").iloc[::-1]
    plot = lk.plot(lk.lm("reported_weight ~ weight", data), "diagnostics")
    assert len(plot.axes) == 4
    for axes in plot.axes:
        texts = [text.get_text() for text in axes.texts]
        assert texts[0].startswith("Look for")
        assert "P11" in texts
    assert "P11" in plot.caption and len(plot.caption.split()) < 60


def test_the_qq_plot_has_rs_dots_and_the_same_band_every_time():
    model = lk.lm("post1 ~ pre1", lk.load("reading"))
    first, second = (lk.plot(model, "qq").axes[0] for _ in range(2))
    assert_agrees(dots(first).T, [R["qq"]["x"], R["qq"]["y"]], atol=1e-13)
    np.testing.assert_array_equal(*(axes.collections[0].get_paths()[0].vertices for axes in (first, second)))


def test_components_are_rs_partial_residuals():
    model = lk.lm("conformity ~ poly(authoritarianism, 2) + partner_status", lk.load("conformity"))
    for axes, expected in zip(lk.plot(model, "components").axes, R["partial"], strict=True):
        assert_agrees(dots(axes)[:, 1], expected)


def test_components_leave_out_what_interacts():
    plot = lk.plot(lk.lm("y ~ x * g + z", people(30)), "components")
    assert [axes.get_title("left") for axes in plot.axes] == ["z"]
    assert "Left out for being in an interaction: x and g" in repr(plot)
    with pytest.raises(lk.LabkitError, match="no single relationship"):
        lk.plot(lk.lm("y ~ x * g", people(30)), "components")


def test_a_large_sample_is_thinned_but_keeps_its_outlier():
    data = people(30_000)
    data.loc[12_345, "y"] = 40
    for axes in lk.plot(lk.lm("y ~ x", data), "diagnostics").axes:
        assert len(dots(axes)) <= MOST_DOTS + 40
        assert "12345" in [text.get_text() for text in axes.texts]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("formula", "n"), [("y ~ 1", 2), ("y ~ x", 3), ("y ~ g", 3), ("y ~ 0 + x", 8), ("y ~ g", 10)]
)
def test_tiny_and_bare_models_show_no_missing_numbers(formula, n):
    model = lk.lm(formula, people(n))
    shown = [lk.plot(model, "diagnostics")]
    for result in (influence(model), bootstrap(model, 60, 1, "bca")):
        shown += [result, lk.explain(result), lk.report(result), lk.plot(result)] if n > 3 else [result]
    shown += [lk.explain(influence(model)), lk.report(influence(model))]
    assert not {"nan", "inf"} & {word.strip("().,") for each in shown for word in repr(each).split()}


def test_users_text_stays_text():
    data = people(12).rename(index=lambda row: f"{MARKUP}{row}").replace({"g": {"b": MARKUP}})
    model = lk.lm("y ~ g + x", data)
    for result in (influence(model), vif(model), sensitivity(model, data.index[0]), bootstrap(model, 50, 1)):
        for page in (result, lk.explain(result), lk.report(result)):
            assert "<img" not in page._repr_html_()
        lk.plot(result).draw_without_rendering()
    lk.plot(model, "components").draw_without_rendering()


def test_the_write_ups_carry_rs_figures():
    model = lk.lm("reported_weight ~ weight", lk.load("self_report"))
    assert "25.8" in str(lk.report(influence(model)))
    assert "row 20." in str(lk.explain(influence(model), row=20))
    report = str(lk.report(sensitivity(model, without=11)))
    assert "b = 0.75" in report
    assert "b = 1.01" in report
