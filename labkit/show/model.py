"""Explains and reports a linear model as a whole."""

from labkit.inference.f_test import f_test
from labkit.models.linear import LinearModel
from labkit.show.f_test import explain_f_test, report_f_test
from labkit.show.generics import explanation, write_up
from labkit.tables import Page


@explanation.register
def explain_model(model: LinearModel) -> Page:
    return explain_f_test(f_test(model))


@write_up.register
def report_model(model: LinearModel) -> Page:
    return report_f_test(f_test(model))
