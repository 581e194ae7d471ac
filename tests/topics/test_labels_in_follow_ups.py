"""Labels reach what follows a model, and a family of comparisons is a paragraph, with Cohen's d."""

import re

import pandas as pd
import pytest
from matplotlib.text import Text

import labkit as lk
from tests.reference import assert_agrees, reference
from tests.topics.test_labels import SYNTAX, words_in

PENGUINS = lk.load("penguins").dropna()
GROUPS = lk.lm("body_mass ~ species * factor(sex) + center(flipper_length)", PENGUINS)
CURVED = lk.lm("log(body_mass) ~ center(flipper_length) * scale(bill_depth)", PENGUINS)
EVENTS = lk.logistic("survived ~ ticket_class * sex", lk.load("titanic"))
RESULTS = {
    "means": lambda: lk.means(GROUPS, "species", by="sex"),
    "contrast": lambda: lk.contrast(GROUPS, "species", {"Adelie": 1, "Gentoo": -1}, by="sex"),
    "pairs": lambda: lk.pairwise(GROUPS, "species", by="sex", adjust="holm"),
    "cells": lambda: lk.pairwise(GROUPS, ["species", "sex"], adjust="holm"),
    "odds": lambda: lk.pairwise(EVENTS, "ticket_class", by="sex", scale="odds", adjust="holm"),
    "probabilities": lambda: lk.pairwise(EVENTS, "ticket_class", scale="probability", adjust="holm"),
    "slopes": lambda: lk.slopes(CURVED, "flipper_length", by="bill_depth"),
    "johnson_neyman": lambda: lk.johnson_neyman(CURVED, "flipper_length", by="bill_depth"),
    "bootstrap": lambda: lk.bootstrap(CURVED, draws=200, seed=1),
    "vif": lambda: lk.vif(GROUPS),
    "influence": lambda: lk.influence(CURVED),
    "sensitivity": lambda: lk.sensitivity(CURVED, [PENGUINS.index[0]]),
}


@pytest.mark.parametrize("kind", RESULTS)
def test_reports_are_ticked_and_nothing_has_syntax(kind):
    result = RESULTS[kind]()
    text = str(lk.report(result))
    assert not SYNTAX.search(text), text
    if kind not in ("vif", "influence", "sensitivity"):
        verdict = lk.check_report(text, result)
        assert verdict.correct, (text, verdict.problems)
    assert not SYNTAX.search(words := words_in(lk.plot(result))), words


@pytest.mark.parametrize("symbol", ["M", "d", "difference"])
def test_a_changed_number_in_a_family_is_not_ticked(symbol):
    result = RESULTS["pairs"]()
    text = re.sub(rf"\b{symbol} = -?[\d.,]*\d", f"{symbol} = 7.77", str(lk.report(result)), count=1)
    assert not lk.check_report(text, result).correct


@pytest.mark.parametrize("kind", ["residuals_fitted", "components", "binned"])
def test_checks_for_a_report_have_no_syntax_and_do_not_teach(kind):
    plot = lk.plot(EVENTS if kind == "binned" else GROUPS, kind)
    assert not SYNTAX.search(words := words_in(plot)), words
    with plot.for_report() as caption:
        shown = " ".join(each.get_text() for each in plot.findobj(Text) if each.get_visible())
    assert "Look for" in words
    assert not re.search("Look for|should|may have|If the model", shown + caption)


def test_cohens_d_agrees_with_emmeans():
    r = reference("cohens_d")
    for each in r["sizes"]:
        model = lk.lm(each["formula"], pd.DataFrame(r["cases"]))
        assert_agrees(lk.pairwise(model, "a", by=each["by"], adjust="none").table["d"], each["d"])
    assert "d" not in RESULTS["odds"]().table
