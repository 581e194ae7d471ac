"""A third family, for counts, which labkit does not ship. It is all that a new family has to write."""

import numpy as np
from scipy.special import gammaln, xlogy

from labkit.models.family import Units
from labkit.models.likelihood_model import LikelihoodModel
from labkit.models.maximum_likelihood import LikelihoodFamily


class Poisson(LikelihoodFamily):
    name, call = "Poisson", "poisson"
    link_scale = Units("log_count", "log count", "log counts")
    mean_scale = Units("count", "count", "counts", convert=np.exp, slope=np.exp, bend=np.ones_like)

    def link(self, mean):
        return np.log(mean)

    def deviances(self, y, linear):
        with np.errstate(over="ignore"):
            return 2 * (xlogy(y, y) - y * linear - y + np.exp(linear))

    def log_likelihood(self, y, linear):
        return float((y * linear - np.exp(linear) - gammaln(y + 1)).sum())


class PoissonModel(LikelihoodModel):
    family = Poisson()


poisson = PoissonModel.from_formula
