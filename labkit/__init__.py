"""Fit, test, explain and explore linear models. The course's notebooks use it as `import labkit as lk`."""

import inspect

from labkit import explore
from labkit.data.describe import describe
from labkit.data.read import read
from labkit.data.shipped import about, load
from labkit.inference.anova import anova
from labkit.inference.bootstrap import bootstrap
from labkit.inference.comparable import same_rows
from labkit.inference.contrast import contrast
from labkit.inference.correlations import correlations
from labkit.inference.criteria import compare
from labkit.inference.f_test import f_test
from labkit.inference.influence import influence
from labkit.inference.johnson_neyman import johnson_neyman
from labkit.inference.lr_test import lr_test
from labkit.inference.means import means
from labkit.inference.multiplicity import adjust_p
from labkit.inference.pairwise import pairwise
from labkit.inference.power import power, sample_size, simulate_f
from labkit.inference.sensitivity import sensitivity
from labkit.inference.slopes import slopes
from labkit.inference.standardised import standardise
from labkit.inference.vif import vif
from labkit.models.linear import lm
from labkit.models.logistic import logistic
from labkit.models.odds import log_odds, odds, probability
from labkit.page import calls, colours
from labkit.page.errors import LabkitError
from labkit.page.figure import figure
from labkit.page.generics import explain, plot, report
from labkit.practice.drill import drill
from labkit.practice.feedback import check, hint, progress
from labkit.practice.reports.verdict import check_report
from labkit.practice.revision.quiz import quiz
from labkit.practice.revision.terms import cards, glossary
from labkit.show.apa_table import apa_table

__all__ = [
    "LabkitError",
    "about",
    "adjust_p",
    "anova",
    "apa_table",
    "bootstrap",
    "cards",
    "check",
    "check_report",
    "colours",
    "compare",
    "contrast",
    "correlations",
    "describe",
    "drill",
    "explain",
    "explore",
    "f_test",
    "figure",
    "glossary",
    "hint",
    "influence",
    "johnson_neyman",
    "lm",
    "load",
    "log_odds",
    "logistic",
    "lr_test",
    "means",
    "odds",
    "pairwise",
    "plot",
    "power",
    "probability",
    "progress",
    "quiz",
    "read",
    "report",
    "same_rows",
    "sample_size",
    "sensitivity",
    "simulate_f",
    "slopes",
    "standardise",
    "vif",
]

for _name in __all__:
    if inspect.isfunction(_public := globals()[_name]):
        globals()[_name] = calls.called_as()(_public)
        globals()[_name].__module__ = __name__  # where pickle looks for it
