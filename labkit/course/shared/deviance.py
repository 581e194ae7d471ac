"""Made-up deviances, and the working of their test, which weeks 17 and 18 share."""

from math import log

from numpy.random import Generator

from labkit.course.shared.studies import decimal, left_by
from labkit.page.tables import Math
from labkit.practice.drills.layout import short, worked


def deviances(rng: Generator, n: int, slopes_added: int) -> tuple[float, float, float]:
    """For the empty, reduced and full models. The first is what a whole number of events among `n` gives."""
    yes = round(n * decimal(rng, 0.25, 0.6))
    empty = round(-2 * (yes * log(yes / n) + (n - yes) * log(1 - yes / n)), 1)
    reduced = left_by(rng, empty, 0.04, 0.15)
    return empty, reduced, round(reduced - slopes_added - decimal(rng, 0.5, 8, 1), 1)


def chi_squared_worked(reduced: float, full: float) -> Math:
    formula = r"\text{deviance}_\text{reduced} - \text{deviance}_\text{full}"
    return worked(r"\chi^2", formula, f"{short(reduced)} - {short(full)}", reduced - full)
