"""Slips in calling labkit, each answered with the call to type instead of Python's own error."""

import inspect
from collections.abc import Callable, Mapping
from functools import wraps
from typing import ParamSpec, TypeVar

from labkit.errors import LabkitError, closest

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

_ARGUMENT_ADVICE = {
    "subset": "Filter the data first, as in data[data['age'] > 18].",
    "weights": "Weighted models are beyond this course.",
    "family": "There are no families: lk.lm is for a score, and lk.logistic for an outcome with two values.",
    "contrasts": "Write coding={'group': 'sum'}.",
    "na_action": "Rows with missing values are always left out.",
    "missing": "Rows with missing values are always left out.",
}

# What statsmodels and R call the parts of a fitted model.
_ATTRIBUTE_ADVICE = {
    "fit": "It is already fitted: leave out .fit().",
    "summary": "To see its summary, type the model's name alone on the last line of a cell.",
    **dict.fromkeys(["params", "coef", "coef_"], "Write model.coefficients['estimate']."),
    "bse": "Write model.coefficients['se'].",
    "tvalues": "Write model.coefficients['statistic'].",
    "pvalues": "Write model.coefficients['p'].",
    **dict.fromkeys(["conf_int", "confint"], "Write model.coefficients[['ci_low', 'ci_high']]."),
    **dict.fromkeys(["rsquared", "r_squared"], "Write model.r2."),
    "rsquared_adj": "Write model.adj_r2.",
    "resid": "Write model.residuals.",
    "fittedvalues": "Write model.fitted.",
    "nobs": "Write model.n.",
    "df_resid": "Write model.df_residual.",
    "ssr": "Write model.rss.",
    "fvalue": "Write lk.f_test(model).f.",
    "f_pvalue": "Write lk.f_test(model).p.",
    **{verb: f"Write lk.{verb}(model)." for verb in ("explain", "report", "plot", "f_test", "lr_test")},
}

LINEAR_ONLY = {
    **dict.fromkeys(
        ["r2", "adj_r2", "rsquared", "r_squared", "rsquared_adj", "prsquared", "rss", "ssr", "tss", "sigma"],
        "A logistic model is not fitted by sums of squares. Its misfit is model.deviance: set that beside "
        "model.null_deviance, or write lk.lr_test(model).",
    ),
    **dict.fromkeys(["fvalue", "f_pvalue", "f_test", "llr", "llr_pvalue"], "Write lk.lr_test(model)."),
    "odds_ratio": "Write model.odds_ratios.",
    "predict_proba": "Write model.predict(new), which gives probabilities.",
}
LOGISTIC_ONLY = dict.fromkeys(
    ["odds_ratios", "deviance", "null_deviance", "event"],
    "That belongs to a logistic model, from lk.logistic, and this one is linear.",
)


class NoSuchAttribute(LabkitError, AttributeError):
    """Also an AttributeError, so that `hasattr` and `copy` still work."""


def refuse_foreign_attribute(attribute: str, of_other_kinds: Mapping[str, str]) -> None:
    if attribute in of_other_kinds:
        raise NoSuchAttribute(f"This model has no .{attribute}. {of_other_kinds[attribute]}")
    if attribute in _ATTRIBUTE_ADVICE:
        raise NoSuchAttribute(f"A labkit model has no .{attribute}. {_ATTRIBUTE_ADVICE[attribute]}")


def called_as(
    example: str, too_many: str = ""
) -> Callable[[Callable[Arguments, Result]], Callable[Arguments, Result]]:
    """Answer arguments that do not fit a function with `example`, a call that does.

    `too_many` replaces the usual sentence about surplus unnamed arguments.
    """

    def decorate(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
        signature = inspect.signature(function)

        @wraps(function)
        def checked(*unnamed: Arguments.args, **named: Arguments.kwargs) -> Result:
            try:
                signature.bind(*unnamed, **named)
            except TypeError:
                fault = _fault(function.__name__, signature, len(unnamed), list(named), too_many)
                raise LabkitError(f"{fault} The call looks like this: {example}.") from None
            return function(*unnamed, **named)

        return checked

    return decorate


def _fault(call: str, signature: inspect.Signature, unnamed: int, named: list[str], too_many: str) -> str:
    parameters = [each for each in signature.parameters.values() if each.kind != each.VAR_POSITIONAL]
    known = [each.name for each in parameters]
    in_order = [each.name for each in parameters if each.kind == each.POSITIONAL_OR_KEYWORD]
    for argument in named:
        if argument not in known:
            match = closest(argument, known)
            advice = _ARGUMENT_ADVICE.get(argument, f"Did you mean {match}=?" if match else "")
            return f"{call} has no argument called {argument}. {advice}".strip()
        if argument in in_order[:unnamed]:
            return f"{call} was given {argument} twice: once by its position and once by name."
    if unnamed > len(in_order):
        return too_many or f"{call} was given too many arguments without names."
    absent = [each.name for each in parameters[unnamed:] if each.default is each.empty]
    return f"{call} needs a value for {next(argument for argument in absent if argument not in named)}."
