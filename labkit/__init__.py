"""Fit, test, explain and explore linear models. The course's notebooks use it as `import labkit as lk`."""

from labkit import explore
from labkit.data.describe import describe
from labkit.data.read import read
from labkit.data.shipped import about, load
from labkit.errors import LabkitError
from labkit.inference.anova import anova
from labkit.inference.comparable import same_rows
from labkit.inference.contrast import contrast
from labkit.inference.correlations import correlations
from labkit.inference.criteria import compare
from labkit.inference.f_test import f_test
from labkit.inference.means import means
from labkit.inference.power import power, sample_size, simulate_f
from labkit.inference.standardised import standardise
from labkit.models.linear import lm
from labkit.practice.feedback import check, hint, progress
from labkit.show import colours
from labkit.show.apa_table import apa_table
from labkit.show.figure import figure
from labkit.show.generics import explain, plot, report

__all__ = [
    "LabkitError",
    "about",
    "anova",
    "apa_table",
    "check",
    "colours",
    "compare",
    "correlations",
    "contrast",
    "describe",
    "explain",
    "explore",
    "f_test",
    "figure",
    "plot",
    "hint",
    "lm",
    "load",
    "means",
    "power",
    "progress",
    "read",
    "report",
    "same_rows",
    "sample_size",
    "simulate_f",
    "standardise",
]
