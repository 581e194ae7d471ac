"""Other programs' names for the parts of a model, each answered with what to type instead."""

from collections.abc import Mapping

from labkit.page.errors import LabkitError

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
