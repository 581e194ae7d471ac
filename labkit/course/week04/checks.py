"""Week 4: F-tests and model comparison, on job_search."""

from collections.abc import Callable
from functools import partial

import numpy as np
from scipy import stats

from labkit.course.shared.f_mistakes import LOWER_TAIL, incremental_f, slips_in_f
from labkit.data.shipped import load
from labkit.models.linear import LinearModel, lm
from labkit.practice.answers import Choice, Fit, Function, Mistake, Number
from labkit.practice.questions import question
from labkit.topics.comparing.comparable import same_rows
from labkit.topics.comparing.f_test import f_test
from labkit.topics.power.power import power

BASELINE = "depression_post ~ depression_pre + age + sex"
FULL = f"{BASELINE} + hardship + self_efficacy"


def fit(formula: str) -> LinearModel:
    return lm(formula, load("job_search"))


@question(
    "4.1",
    "the full model",
    "The full model keeps every predictor of the baseline model.",
    "Copy the baseline formula, and join each new column to it with `+`.",
)
def full_model() -> Fit:
    return Fit(
        fit(FULL),
        Mistake(
            "dropped_covariates",
            fit("depression_post ~ hardship + self_efficacy"),
            "The baseline predictors have gone. To ask what the new ones *add*, keep the old ones in the model.",
        ),
        Mistake(
            "added_interaction",
            fit(f"{BASELINE} + hardship * self_efficacy"),
            "`*` also adds the product of the two predictors, a third new slope. Join them with `+`.",
        ),
    )


@question(
    "4.2",
    "the overall F",
    "The overall test compares the model with the empty model, whose RSS is the total sum of squares.",
    "The model sum of squares is `baseline.tss - baseline.rss`. Count the slopes for its degrees of freedom.",
)
def overall_f() -> Number:
    model = fit(BASELINE)
    k, n, noise = model.df_model, model.n, model.sigma**2
    return Number(
        f_test(model).f,
        Mistake(
            "total_for_model",
            model.tss / k / noise,
            "The top has the total sum of squares. It needs only the part that the model explains.",
        ),
        Mistake(
            "intercept_counted",
            (model.tss - model.rss) / (k + 1) / noise,
            "You counted the intercept in *k*. The empty model has an intercept too, so only the slopes count.",
        ),
        Mistake(
            "intercept_forgotten",
            (model.tss - model.rss) / k / (model.rss / (n - k)),
            "The residual degrees of freedom are one too many: estimating the intercept uses one up as well.",
        ),
        Mistake(
            "k_wrong_in_both",
            (model.tss - model.rss) / (k + 1) / (model.rss / (n - k - 2)),
            "Your *k* is one too many. It counts the slopes, and not the intercept.",
        ),
        *slips_in_f(model.tss, n - 1, model.rss, model.df_residual),
    )


@question(
    "4.3",
    "degrees of freedom",
    "The first belongs to the improvement, and the second to the noise.",
    "How many slopes were added? And which of the two models is the noise measured from?",
)
def degrees_of_freedom() -> Number:
    reduced, full = fit(BASELINE), fit(FULL)
    added = reduced.df_residual - full.df_residual
    return Number(
        (added, full.df_residual),
        Mistake(
            "swapped_df", (full.df_residual, added), "The two are swapped. The improvement's comes first."
        ),
        Mistake(
            "reduced_df",
            (added, reduced.df_residual),
            "The second is the reduced model's residual df. The noise is measured from the full model.",
        ),
        Mistake(
            "all_slopes",
            (full.df_model, full.df_residual),
            "The first counts every slope, as the overall test would. This test is about the added ones only.",
        ),
        Mistake(
            "both_residual_df",
            (reduced.df_residual, full.df_residual),
            "Those are the two models' residual df. The improvement's df is the difference between them.",
        ),
        places=0,
    )


@question(
    "4.4",
    "the incremental F",
    "Start with how far the residual sum of squares falls from `baseline` to `full`.",
    "Divide that fall by the first df from 4.3. Then divide by the full model's RSS per residual df.",
)
def incremental() -> Number:
    reduced, full = fit(BASELINE), fit(FULL)
    gap = f_test(full).f - f_test(reduced).f
    message = (
        "That is one overall *F* minus the other. Each of those compares a model with the empty model, and they "
        "do not subtract. Take the difference of the residual sums of squares."
    )
    return Number(
        f_test(reduced, full).f,
        *slips_in_f(reduced.rss, reduced.df_residual, full.rss, full.df_residual),
        Mistake("difference_of_f", gap, message),
        Mistake("difference_of_f", -gap, message),
        Mistake(
            "overall_f",
            f_test(full).f,
            "That is the full model's overall *F*, against the empty model. Compare it with `baseline` instead.",
        ),
    )


@question(
    "4.5",
    "from F to p",
    "*p* is the area under the *F* distribution to the right of the observed value.",
    "`stats.f.sf` takes the *F* value, then the improvement's df, then the noise's df.",
)
def p_from_f() -> Number:
    test = f_test(fit(FULL), fit(f"{FULL} + education"))
    f = round(test.f, 2)
    return Number(
        test.p,
        Mistake("lower_tail", 1 - test.p, LOWER_TAIL),
        Mistake(
            "swapped_df",
            stats.f.sf(f, test.df_den, test.df_num),
            "The degrees of freedom are swapped. The number of added slopes comes first.",
        ),
        Mistake(
            "doubled",
            2 * test.p,
            "You doubled the tail, as for *t*. An effect in either direction makes *F* large, so one tail has both.",
        ),
        Mistake(
            "density",
            stats.f.pdf(f, test.df_num, test.df_den),
            "That is the height of the curve at this *F*. *p* is the area beyond it.",
        ),
        places=3,
        also=[stats.f.sf(f, test.df_num, test.df_den)],  # the question gives F to two decimals
        slip_slack=0.002,
    )


@question(
    "4.6",
    "reading a large p",
    "*p* is worked out by supposing that the null hypothesis is true.",
    "In the `f_test` explorer, did a real effect always give a small *p*?",
)
def large_p() -> Choice:
    return Choice(
        "c",
        Mistake(
            "null_accepted",
            "a",
            "A large *p* does not show that there is no effect. A small effect would often give a result like this.",
        ),
        Mistake(
            "p_as_chance_of_null",
            "b",
            "*p* is a chance about the data, supposing that the null hypothesis is true. It is not the chance "
            "that the null hypothesis is true.",
        ),
        Mistake(
            "r2_rose",
            "d",
            "*R*² rises even when pure noise is added. The test asks whether it rose by more than that.",
        ),
    )


@question(
    "4.7",
    "missing values",
    "Fit both models to `gappy`, and look at each one's `n`.",
    "Both models must describe the same people. Section 5 of the lesson has the call, and a test's *F* is its `.f`.",
)
def missing_values() -> Number:
    gappy = load("job_search")
    gappy.loc[::10, "self_efficacy"] = np.nan
    reduced, full = lm(BASELINE, gappy), lm(FULL, gappy)
    message = (
        "Your two models describe different people. Part of the fall in RSS is just the residuals of those who "
        "were dropped. Fit both models to the rows that they share."
    )
    added = full.df_model - reduced.df_model
    return Number(
        f_test(*same_rows(reduced, full)).f,
        Mistake(
            "different_rows",
            incremental_f(reduced.rss, reduced.df_residual, full.rss, full.df_residual),
            message,
        ),
        Mistake("different_rows", (reduced.rss - full.rss) / added / full.sigma**2, message),
        Mistake(
            "complete_data", f_test(fit(BASELINE), fit(FULL)).f, "That is the answer for `jobs`. Use `gappy`."
        ),
    )


@question(
    "4.8",
    "two rival models",
    "Could you turn either model into the other by fixing some of its slopes?",
    "What happens to *R*², and to the overall *F*, when a model gains a weak predictor?",
)
def rival_models() -> Choice:
    return Choice(
        "d",
        Mistake(
            "f_for_non_nested",
            "a",
            "The *F*-test needs one model to be a special case of the other. One has more slopes, but it lacks "
            "`hardship`, so these are not nested.",
        ),
        Mistake(
            "larger_overall_f",
            "b",
            "A larger overall *F* is not a better model. Each overall *F* is a comparison with the empty model.",
        ),
        Mistake(
            "larger_r2",
            "c",
            "*R*² charges nothing for extra slopes, so it favours the model with more of them.",
        ),
    )


@question(
    "4.9",
    "AIC by hand",
    "The short form needs *n*, the RSS and the number of slopes.",
    "The logarithm is the natural one, `np.log`, and it is taken of RSS / *n*.",
)
def aic_by_hand() -> Number:
    model = fit(f"{BASELINE} + hardship")
    n, k, variance = model.n, model.df_model, model.rss / model.n
    misfit = n * np.log(variance)
    return Number(
        misfit + 2 * k,
        Mistake(
            "log_base_10",
            n * np.log10(variance) + 2 * k,
            "That is the logarithm to base 10. AIC uses the natural logarithm, ln, which is `np.log`.",
        ),
        Mistake("bic_penalty", misfit + np.log(n) * k, "That is BIC. AIC charges 2 a slope, not ln *n*."),
        Mistake("no_penalty", misfit, "That is the misfit alone. Add the penalty for the slopes."),
        Mistake(
            "rss_not_divided", n * np.log(model.rss) + 2 * k, "Divide RSS by *n* before taking the logarithm."
        ),
        Mistake(
            "added_slopes_only", misfit + 2, "*k* counts all the model's slopes, not just the added one."
        ),
        Mistake(
            "intercept_counted",
            misfit + 2 * (k + 1),
            "You counted the intercept too. Some books do, and differences in AIC come out the same, but in the "
            "lesson's short form *k* counts only slopes.",
        ),
        also=(model.aic,),
    )


@question(
    "4.10",
    "choosing by AIC",
    "`lk.compare` takes any number of models.",
    "AIC is misfit plus a penalty. Do you want much of that, or little?",
)
def choosing_by_aic() -> Fit:
    candidates = [fit(f"{BASELINE} + {extra}") for extra in ("hardship", "education", "self_efficacy")]
    lowest, middle, highest = sorted(candidates, key=lambda model: model.aic)
    return Fit(
        lowest,
        Mistake(
            "larger_aic", highest, "That model has the largest AIC. AIC measures misfit, so lower is better."
        ),
        Mistake("overlooked_model", middle, "One of the three has a lower AIC. Put them all in one table."),
    )


@question(
    "4.11",
    "power, from the explorer",
    "Three sliders need moving. Leave α at .05.",
    "You want a share of many studies, not a number from the one sample shown. Divide the percentage by 100.",
)
def power_from_explorer() -> Number:
    right = power(f2=0.05, n=60, tested=2)
    return Number(
        right,
        Mistake(
            "miss_rate", 1 - right, "That is the share of studies that miss the effect. Power is the rest."
        ),
        Mistake(
            "wrong_tested",
            power(f2=0.05, n=60, tested=3),
            "That is the power with three tested predictors. Set that slider to the number being added.",
        ),
        Mistake("alpha_for_power", 0.05, "α is how often a test is significant when there is *no* effect."),
        slack=0.01,  # the share of the simulated repeats is as good an answer
    )


def _nested_f(
    x_reduced: np.ndarray, x_full: np.ndarray, y: np.ndarray, slip: str = ""
) -> tuple[float, float]:
    rss = [np.linalg.lstsq(x, y)[1][0] for x in (x_reduced, x_full)]
    df = [len(y) - x.shape[1] - (slip == "intercept_counted_twice") for x in (x_reduced, x_full)]
    pieces = rss[0], df[0], rss[1], df[1]
    f = {each.name: each.value for each in slips_in_f(*pieces)}.get(slip, incremental_f(*pieces))
    tail: Callable[..., float] = stats.f.cdf if slip == "lower_tail" else stats.f.sf
    both_df = (df[1], df[0] - df[1]) if slip in ("swapped_df", "swapped_df_in_p") else (df[0] - df[1], df[1])
    return f, tail(f, *both_df)


@question(
    "4.13",
    "your own F-test",
    "`np.linalg.lstsq(x, y)[0]` gives the coefficients, and `x @ coefficients` the fitted values.",
    "A design matrix has a column for every coefficient, the intercept too. `x.shape` gives its rows and columns.",
)
def own_f_test() -> Function:
    random, trials = np.random.default_rng(413), []
    for n, small, large in ((25, 2, 4), (40, 1, 2), (90, 3, 7)):
        x = np.column_stack([np.ones(n), random.standard_normal((n, large - 1))])
        trials.append((x[:, :small], x, x @ np.full(large, 0.2) + random.standard_normal(n)))
    messages = {each.name: each.message for each in slips_in_f(2, 4, 1, 3)} | {
        "lower_tail": f"Your *F* is right. {LOWER_TAIL}",
        "swapped_df_in_p": "Your *F* is right, but the degrees of freedom are swapped in working out *p*.",
        "intercept_counted_twice": "Your residual df are one too few. The intercept is already among the columns.",
    }
    return Function(
        _nested_f,
        *(Mistake(slip, partial(_nested_f, slip=slip), message) for slip, message in messages.items()),
        trials=trials,
        returns="two numbers, *F* and then *p*",
    )


@question(
    "4.14",
    "equal and opposite slopes",
    "If the slopes are *b* and −*b*, the two terms can be written as *b* times a single new predictor.",
    "Arithmetic in a formula goes inside `I()`. Test the model with that one predictor against `full`.",
)
def opposite_slopes() -> Number:
    full = fit(FULL)
    difference = fit(f"{BASELINE} + I(hardship - self_efficacy)")
    return Number(
        f_test(difference, full).f,
        Mistake(
            "same_sign",
            f_test(fit(f"{BASELINE} + I(hardship + self_efficacy)"), full).f,
            "The sum gives both predictors the same slope. The claim is that their slopes have opposite signs.",
        ),
        Mistake(
            "against_baseline",
            f_test(fit(BASELINE), difference).f,
            "That tests whether the single predictor helps at all. Compare it with separate slopes instead.",
        ),
    )


@question(
    "4.15",
    "the price of searching",
    "It is easier to find the chance that *none* of them is significant.",
    "Each is non-significant with probability .95, and independent chances multiply.",
)
def price_of_searching() -> Number:
    alpha, tried = 0.05, 18
    return Number(
        1 - (1 - alpha) ** tried,
        Mistake(
            "chances_added",
            alpha * tried,
            "Adding the chances counts a search twice when it finds two. With enough tests the sum would pass 1.",
        ),
        Mistake("none_significant", (1 - alpha) ** tried, "That is the chance that none is significant."),
        Mistake(
            "alpha_unchanged",
            alpha,
            "That is the chance for one test chosen in advance, not for the best of many.",
        ),
    )
