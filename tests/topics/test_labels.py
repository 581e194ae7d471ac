"""Labels reach every report and picture of a model, and formula syntax reaches none."""

import pickle
import re

import pandas as pd
import pyreadstat
import pytest
from matplotlib.text import Text

import labkit as lk
from labkit.data.shipped import catalogue

SYNTAX = re.compile(r"\w_\w|\b(?:center|scale|factor|poly|log|I)\(|\w:\w|~|\w\[|\^")
MODELS = [
    ("lm", "penguins", "body_mass ~ center(flipper_length) * species"),
    ("lm", "penguins", "log(body_mass) ~ poly(bill_depth, 2) + I(bill_length > 45) + factor(sex)"),
    ("lm", "job_search", "depression_post - depression_pre ~ I(self_efficacy * 10) + scale(log(age))"),
    ("lm", "job_search", "depression_post ~ depression_pre + self_efficacy"),
    ("lm", "film_mood", "negative_post ~ positive_pre + negative_pre + film"),
    ("logistic", "titanic", "survived ~ ticket_class * sex + I(age / 10)"),
]


def results_of(call, data, formula):
    fit, data = getattr(lk, call), lk.load(data).dropna()
    model, null = fit(formula, data), fit(formula.split("~")[0] + "~ 1", data)
    test = lk.f_test if call == "lm" else lk.lr_test
    return [model, test(null, model), lk.anova(model), lk.anova(null, model), lk.compare(null, model)]


def words_in(plot):
    return " ".join([repr(plot), plot.plain_caption, *(each.get_text() for each in plot.findobj(Text))])


@pytest.mark.parametrize("case", MODELS, ids=lambda case: case[2])
def test_reports_have_no_syntax_and_are_ticked(case):
    for result in results_of(*case):
        text = str(lk.report(result))
        assert not SYNTAX.search(text), text
        assert lk.check_report(text, result).correct, lk.check_report(text, result).problems


@pytest.mark.parametrize("case", [MODELS[2], MODELS[5]], ids=lambda case: case[2])
def test_pictures_have_no_syntax(case):
    model, *others = results_of(*case)
    for plot in [lk.plot(model, "coefficients"), lk.plot(model, "bands", "age"), *map(lk.plot, others)]:
        assert not SYNTAX.search(words_in(plot)), words_in(plot)


def test_labels_are_inherited_and_can_be_replaced_for_one_report():
    data = lk.load("big_five")
    full = lk.lm("health ~ N + exercise", data, labels={"N": "worry"})
    test = lk.f_test(*lk.same_rows(lk.lm("health ~ N", data), full))
    assert "to a model with moodiness" in str(lk.report(test, labels={"N": "moodiness"}))
    assert "Adding exercise frequency to a model with worry" in str(lk.report(test))
    assert data.attrs["labels"]["N"] == "neuroticism"
    assert "worry" not in str(full)


@pytest.mark.parametrize("labels", [{"helth": "x"}, {"health": 3}, {"health": " "}, ["health"]])
def test_bad_labels_are_refused(labels):
    with pytest.raises(lk.LabkitError, match="label"):
        lk.lm("health ~ N", lk.load("big_five"), labels=labels)


def test_a_rescaled_predictor_is_reported_in_its_own_units():
    model = lk.logistic("switched ~ I(distance / 100) + I(arsenic * 10)", lk.load("wells"))
    assert "each extra 100 units of distance to a safe well" in str(lk.report(model))
    assert "each extra 0.1 units of arsenic level" in str(lk.report(model))


def test_check_report_knows_a_variable_by_its_label():
    model = lk.lm("health ~ N + C", lk.load("big_five"))
    text = str(lk.report(model, "N"))
    assert lk.check_report(text, model).correct
    swapped = str(lk.report(model, "N", labels={"N": "conscientiousness", "C": "neuroticism"}))
    assert not lk.check_report(swapped, model).correct


def test_every_shipped_column_has_its_own_label():
    for name in catalogue():
        data = lk.load(name)
        assert list(data.attrs["labels"]) == list(data)
        assert len(set(data.attrs["labels"].values())) == data.shape[1]


def test_labelled_tables_concatenate_merge_and_pickle():
    data, other = lk.load("cooperation"), lk.load("conformity")
    assert pd.concat([data, data]).query("cooperation > 30").attrs == data.attrs
    assert data.merge(other, left_index=True, right_index=True).shape == (20, 7)
    assert b"labkit" not in pickle.dumps(data)


def test_spss_variable_labels_reach_the_report(tmp_path):
    data = pd.DataFrame({"q1": [1.0, 3, 2, 5, 4], "q2": [2.0, 3, 5, 7, 6]})
    pyreadstat.write_sav(data, tmp_path / "a.sav", column_labels=["Sleep *quality*", None])
    model = lk.lm("q1 ~ q2", lk.read(tmp_path / "a.sav", quiet=True))
    assert "with q2" in str(lk.report(model))
    assert "Sleep *quality*" in str(lk.report(model))


def test_the_default_plot_shows_groups_beside_several_covariates():
    model = lk.lm("tension_post ~ film + tension_pre + neuroticism", lk.load("film_mood"))
    assert "horror" in words_in(lk.plot(model))
    assert "Observed against fitted" in lk.plot(model, "observed").caption


def test_a_figure_for_a_report_has_a_plain_caption():
    plot = lk.plot(lk.lm("health ~ N + C", lk.load("big_five")), "coefficients")
    with plot.for_report() as caption:
        assert "need not matter" in plot.caption
        assert "need not matter" not in caption


def test_a_direction_word_in_a_label_is_not_a_direction():
    labels = {"health": "lower back pain (0-10)", "N": "hours of increased worry"}
    model = lk.lm("health ~ N + C", lk.load("big_five"), labels=labels)
    text = str(lk.report(model, "C"))
    assert lk.check_report(str(lk.report(model)), model).correct
    assert not lk.check_report(text.replace("higher", "lower"), model).correct
