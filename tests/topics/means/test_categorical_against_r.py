"""Means and contrasts against emmeans, omitted levels against lm, and term tests against anova and car."""

import pytest

import labkit as lk
from labkit import contrast, means
from tests.reference import assert_agrees, data_set, reference

R = reference("categorical")
pytestmark = pytest.mark.filterwarnings("error")


def cases(topic):
    return pytest.mark.parametrize("case", R[topic], ids=lambda case: case["formula"])


def fitted(case, **options):
    return lk.lm(case["formula"], data_set(case["set"]), **options)


@cases("means")
def test_means(case):
    table = means(fitted(case), case["factor"], by=case["by"], at=case["at"]).table
    assert [list(table.index.get_level_values(depth)) for depth in range(table.index.nlevels)] == case[
        "cells"
    ]
    assert_agrees(table, case["table"])


@cases("contrasts")
def test_contrasts(case):
    weights = {
        label: {tuple(cell.split("|")): weight for cell, weight in given.items()}
        for label, given in case["weights"].items()
    }
    result = contrast(fitted(case), case["factor"], weights, by=case["by"])
    assert_agrees(result.table, case["table"])
    if case["correlation"]:
        assert_agrees(result.largest_correlation(), abs(case["correlation"]))


@cases("omitted")
def test_coding_and_omitted_levels(case):
    model = fitted(case, coding=case["coding"], reference=case["reference"])
    assert list(model.coefficients.index) == case["own"]["names"]
    assert_agrees(model.coefficients, case["own"]["table"])
    names = case["other"]["names"]
    assert set(names) - set(model.coefficients.index) <= set(model.omitted_levels.index)
    assert_agrees(model.omitted_levels.combine_first(model.coefficients).loc[names], case["other"]["table"])


@cases("anova")
def test_terms(case):
    table = lk.anova(fitted(case), type=case["type"]).table
    if case["type"] == 1:  # R leaves out a term with no degrees of freedom
        table = table[table["df"] > 0]
    assert list(table.index) == case["terms"]
    assert_agrees(table, case["table"])
    *ss, rss = case["table"]["ss"]
    assert_agrees(table["partial_eta2"], [each and each / (each + rss) for each in ss] + [None])
