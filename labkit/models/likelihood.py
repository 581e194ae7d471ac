"""The logistic family's members, for callers that do not yet ask `model.family`."""

from functools import partial

from labkit.models import maximum_likelihood
from labkit.models.logistic import LOGISTIC

SETTLED = maximum_likelihood.SETTLED
deviances, spreads = LOGISTIC.deviances, LOGISTIC.spreads
maximise = partial(maximum_likelihood.maximise, LOGISTIC)
