"""Week 20: a mock exam, on anxiety_depression, job_search, film_mood and wells."""

from dataclasses import replace

import numpy as np
import pandas as pd
from scipy import special, stats

from labkit.course.shared.f_mistakes import slips_in_f
from labkit.data.shipped import load
from labkit.models.linear import LinearModel, lm
from labkit.models.logistic import LogisticModel, logistic
from labkit.practice.answers import Choice, Mistake, Number
from labkit.practice.questions import question
from labkit.topics.comparing.f_test import f_test
from labkit.topics.comparing.lr_test import lr_test
from labkit.topics.contrasts.contrast import contrast
from labkit.topics.contrasts.multiplicity import adjust_p
from labkit.topics.influence.influence import influence
from labkit.topics.power.power import power
from labkit.topics.slopes.slopes import slopes

DEGREE_WEIGHTS = {
    "less than high school": -1 / 3,
    "high school": -1 / 3,
    "some college": -1 / 3,
    "bachelor": 1 / 2,
    "graduate work": 1 / 2,
}


def anxiety_models() -> tuple[LinearModel, LinearModel]:
    students, reduced = load("anxiety_depression"), "state_anxiety ~ trait_anxiety"
    return lm(reduced, students), lm(f"{reduced} + neuroticism + extraversion", students)


def by_education() -> LinearModel:
    return lm("hardship ~ education", load("job_search"))


def hardship_groups() -> pd.DataFrame:
    return load("job_search").groupby("education", observed=True)["hardship"].agg(["count", "mean"])


def mood(predictors: str = "negative_pre * film") -> LinearModel:
    return lm(f"negative_post ~ {predictors}", load("film_mood"))


def switching(predictors: str = "arsenic + distance + association") -> LogisticModel:
    return logistic(f"switched ~ {predictors}", load("wells"))


@question(
    "20.1",
    "a standardised slope",
    "A standardised slope is in SDs of the outcome per SD of the predictor.",
    "Start from the slope in `full`. Multiply by one SD, and divide by the other.",
)
def standardised_slope() -> Number:
    sd = load("anxiety_depression").std()
    simple, partial = (model.coefficients["estimate"]["trait_anxiety"] for model in anxiety_models())
    ratio = sd["trait_anxiety"] / sd["state_anxiety"]
    return Number(
        partial * ratio,
        Mistake("sds_swapped", partial / ratio, "The SDs are swapped. The outcome's goes underneath."),
        Mistake(
            "simple_slope",
            simple * ratio,
            "That comes from the unadjusted slope, which ignores the other predictors. Use the slope in `full`.",
        ),
        Mistake("unstandardised", partial, "That is still in points of one scale per point of the other."),
        Mistake(
            "predictor_only",
            partial * sd["trait_anxiety"],
            "That is in points of the outcome per SD of the predictor. Put the outcome in SDs too.",
        ),
    )


@question(
    "20.2",
    "an interval by hand",
    "The interval reaches a critical value of *t* times the standard error to each side of the estimate.",
    "The df are *n* − *k* − 1, and a 95% interval leaves 2.5% in each tail.",
)
def interval_by_hand() -> Number:
    n, k, estimate, se = 18, 3, 0.44, 0.21
    df = n - k - 1

    def interval(critical: float) -> tuple[float, float]:
        return estimate - critical * se, estimate + critical * se

    wrong_df = "Your df are too many. Every slope uses one up, and so does the intercept."
    return Number(
        interval(stats.t.ppf(0.975, df)),
        Mistake(
            "normal_critical",
            interval(stats.norm.ppf(0.975)),
            "You used the normal curve's critical value. With so few people, *t* has heavier tails.",
        ),
        Mistake(
            "one_tail",
            interval(stats.t.ppf(0.95, df)),
            "That leaves 5% in each tail, which makes a 90% interval.",
        ),
        Mistake(
            "one_se", interval(1), "That is one standard error each way. Multiply it by the critical *t*."
        ),
        *(Mistake("wrong_df", interval(stats.t.ppf(0.975, df + extra)), wrong_df) for extra in (1, 2, 3)),
        places=3,
    )


@question(
    "20.3",
    "F from R²",
    "1 − *R*² is a model's RSS as a share of TSS, and both models have the same TSS.",
    "Find *f*² first. The formula sheet turns it into *F*.",
)
def f_from_r2() -> Number:
    reduced, full = anxiety_models()
    slips = slips_in_f(1 - reduced.r2, reduced.df_residual, 1 - full.r2, full.df_residual)
    in_shares = {
        "sums_not_divided": "That is *f*². Multiply it by the full model's df, and divide by the slopes added.",
        "top_not_divided": "You used the whole rise in *R*². Divide it by the number of slopes added.",
        "reduced_noise": "The bottom uses the reduced model's *R*² and df. Measure the noise from the full model.",
        "reduced_rss": "The bottom needs 1 − *R*² of the full model, not of the reduced one.",
        "reduced_df": "The bottom divides by the reduced model's residual df. Use the full model's.",
    }
    test = f_test(reduced, full)
    return Number(
        test.f,
        *(replace(slip, message=in_shares.get(slip.name, slip.message)) for slip in slips),
        Mistake("all_slopes", test.f * test.df_num / full.df_model, "Count only the slopes that were added."),
        Mistake(
            "overall_f",
            f_test(full).f,
            "That is the overall *F* of `full`, against the empty model. The top needs the *rise* in *R*².",
        ),
    )


@question(
    "20.4",
    "a difference in BIC",
    "Work out each model's BIC in the short form, then subtract.",
    "Each slope costs ln *n*, and ln is `np.log`.",
)
def bic_difference() -> Number:
    reduced, full = anxiety_models()
    added, misfit = full.df_model - reduced.df_model, full.n * np.log(full.rss / reduced.rss)
    return Number(
        full.bic - reduced.bic,
        Mistake("aic_penalty", full.aic - reduced.aic, "That is AIC. BIC charges ln *n* a slope, not 2."),
        Mistake("no_penalty", misfit, "That is the change in misfit alone. Add each model's penalty."),
        Mistake(
            "log_base_10",
            (full.bic - reduced.bic) / np.log(10),
            "You used logarithms to base 10. BIC uses the natural logarithm, `np.log`.",
        ),
        Mistake(
            "all_slopes",
            misfit + np.log(full.n) * (added + reduced.df_model),
            "You charged only the full model. The reduced model pays for its slope too.",
        ),
    )


@question(
    "20.5",
    "missing an effect",
    "Set all four controls: sample size, effect size, tested predictors and α.",
    "The read-out gives the share of studies that detect the effect. You are asked about the others.",
)
def miss_rate() -> Number:
    planned = power(f2=0.02, n=500, tested=2, alpha=0.01)
    return Number(
        1 - planned,
        Mistake(
            "power_for_miss", planned, "That is the power: the share of studies that *detect* the effect."
        ),
        Mistake(
            "alpha_unchanged",
            1 - power(f2=0.02, n=500, tested=2),
            "That is the answer at α = .05. The replication uses a stricter α.",
        ),
        Mistake(
            "wrong_tested",
            1 - power(f2=0.02, n=500, tested=3, alpha=0.01),
            "That is with three tested predictors. Count only those being added.",
        ),
        slack=0.015,  # the share of the simulated repeats is as good an answer
    )


@question(
    "20.6",
    "testing a factor",
    "The question is about any difference between five means. How many slopes does that take?",
    "A formula treats a column of numbers as one straight line, unless you wrap it in `factor()`.",
)
def factor_f() -> Number:
    jobs = load("job_search")
    jobs["level"] = jobs["education"].cat.codes
    model = by_education()
    return Number(
        f_test(model).f,
        Mistake(
            "codes_as_numbers",
            f_test(lm("hardship ~ level", jobs)).f,
            "You fitted the codes as numbers, which tests only for a straight-line trend. Let each level have "
            "its own mean.",
        ),
        Mistake(
            "one_df",
            (model.tss - model.rss) / model.sigma**2,
            "The top is the whole fall in RSS. One factor takes several slopes, so divide by their number.",
        ),
    )


@question(
    "20.7",
    "the level with no column",
    "Under sum coding, the effects of all five levels add up to zero.",
    "Find the missing effect. A group's mean is the intercept plus its effect.",
)
def missing_level() -> Number:
    summed = lm("age ~ education", load("job_search"), coding={"education": "sum"})
    estimates = summed.coefficients["estimate"]
    intercept, others = estimates.iloc[0], estimates.iloc[1:].sum()
    return Number(
        intercept - others,
        Mistake(
            "read_as_reference",
            intercept,
            "That is the intercept. Under sum coding it is the mean of the group means, and no level's own mean.",
        ),
        Mistake(
            "effect_for_mean", -others, "That is the level's effect. Its mean is that far from the intercept."
        ),
        Mistake(
            "last_row",
            intercept + estimates.iloc[-1],
            "That is the mean for the table's last row. Graduate work has no row.",
        ),
        Mistake(
            "minus_forgotten", intercept + others, "The missing effect is *minus* the sum of the other four."
        ),
        slack=0.001,  # the question shows rounded coefficients
    )


@question(
    "20.8",
    "a contrast by hand",
    "One side's weights add up to 1 and the other's to −1. Within a side, they are equal.",
    "Square each weight and divide it by that group's own size. Add these up, take the root, and multiply by *s*.",
)
def contrast_t() -> Number:
    model, groups, weights = by_education(), hardship_groups(), pd.Series(DEGREE_WEIGHTS)

    def t(w: pd.Series, sizes: pd.Series | float = groups["count"], s: float = model.sigma) -> float:
        return float((w * groups["mean"]).sum() / (s * np.sqrt((w**2 / sizes).sum())))

    side = np.sign(weights)
    return Number(
        contrast(model, "education", DEGREE_WEIGHTS).table["statistic"].iloc[0],
        Mistake(
            "estimate_for_t",
            (weights * groups["mean"]).sum(),
            "That is the contrast itself, *L*. Divide it by its standard error.",
        ),
        Mistake(
            "total_n",
            t(weights, model.n),
            "You divided by the whole sample's size. Each squared weight goes over its own group's size.",
        ),
        Mistake(
            "equal_groups",
            t(weights, model.n / len(groups)),
            "You took the groups to be equal in size. A small group's mean is less certain, so use each count.",
        ),
        Mistake(
            "weighted_by_size",
            t(side * groups["count"] / groups["count"].groupby(side).transform("sum")),
            "You pooled the people on each side, so larger groups count for more. Weight the means equally.",
        ),
        Mistake("not_averaged", t(side), "Your weights do not add up to zero. Each side must be an average."),
        Mistake(
            "thirds_rounded",
            t(weights.round(2)),
            "Your weights do not quite add up to zero. Type 1/3, not 0.33.",
        ),
        Mistake(
            "variance_for_sd",
            t(weights, s=model.sigma**2),
            "You multiplied by the residual variance. The standard error uses the residual SD, *s*.",
        ),
        slack=0.002,  # the question shows rounded means
    )


@question(
    "20.9",
    "Cook's distance",
    "Standardise the residual first: that needs *s* and the leverage.",
    "Cook's distance divides by the number of coefficients, which is the slopes and the intercept.",
)
def cooks_distance() -> Number:
    model = by_education()
    case = influence(model).table.nlargest(1, "cooks_d").iloc[0]
    d, h, coefficients = case["cooks_d"], case["leverage"], model.df_model + 1
    return Number(
        d,
        Mistake("leverage_for_influence", h, "That is the leverage. Influence also depends on the residual."),
        Mistake(
            "variables_for_slopes",
            d * coefficients / 2,
            "You took *k* to be 1. It counts slopes, not variables, and this factor has five levels.",
        ),
        Mistake(
            "intercept_forgotten",
            d * coefficients / model.df_model,
            "You divided by *k*. Divide by *k* + 1, which counts the intercept too.",
        ),
        Mistake(
            "levels_for_slopes", d * coefficients / (coefficients + 1), "Five levels take only four slopes."
        ),
        Mistake(
            "leverage_left_out_of_r",
            d * (1 - h),
            "A factor of 1 − *h* is missing. It appears twice: in the standardised residual, and under *h*.",
        ),
        Mistake(
            "raw_residual",
            d * (1 - h) * model.sigma**2,
            "You squared the raw residual. Standardise it first.",
        ),
        places=4,
    )


@question(
    "20.10",
    "what the bootstrap does",
    "Which assumptions does resampling whole cases drop, and which does it keep?",
    "Think what stays the same in every resample: its size, and the people whom it is drawn from.",
)
def bootstrap_claims() -> Choice:
    return Choice(
        "b",
        Mistake(
            "draws_for_data",
            "a",
            "More draws steady the interval's ends. Only more people narrow it.",
        ),
        Mistake(
            "cures_clustering",
            "c",
            "Resampling rows one at a time treats them as independent, so it repeats the very same mistake.",
        ),
        Mistake(
            "without_replacement",
            "d",
            "Drawing everyone exactly once gives back the same sample, and so the same estimate every time.",
        ),
    )


@question(
    "20.11",
    "testing an interaction",
    "Write the model in which the answer is no: the films may differ, but their lines are parallel.",
    "The full model adds the products and nothing else. Give both models to `lk.f_test`.",
)
def interaction_f() -> Number:
    full, parallel = mood(), mood("negative_pre + film")
    return Number(
        f_test(parallel, full).f,
        Mistake(
            "overall_f", f_test(full).f, "That is the overall *F*, which tests all seven slopes at once."
        ),
        Mistake(
            "film_dropped",
            f_test(mood("negative_pre"), full).f,
            "Your reduced model lacks `film`, so the test mixes differences in height with differences in slope.",
        ),
        Mistake(
            "ancova_f",
            f_test(mood("negative_pre"), parallel).f,
            "That is the ANCOVA. It asks whether parallel lines differ in height, not whether they are parallel.",
        ),
        Mistake(
            "one_coefficient",
            full.coefficients["statistic"]["negative_pre:film[horror]"] ** 2,
            "That tests one product, for horror against comedy. The interaction has three.",
        ),
    )


@question(
    "20.12",
    "a gap that depends",
    "`film[horror]` is the gap between horror and comedy only where `negative_pre` is zero.",
    "The product's coefficient says how much that gap changes with each point of `negative_pre`.",
)
def gap_at_eight() -> Number:
    b, score = mood().coefficients["estimate"], 8
    at_zero, growth = b["film[horror]"], b["negative_pre:film[horror]"]
    return Number(
        at_zero + growth * score,
        Mistake(
            "lower_order_as_main",
            at_zero,
            "That is the gap for people who began at zero. With an interaction, it is not the gap for everyone.",
        ),
        Mistake("product_only", growth * score, "That is how much the gap has grown. Add the gap at zero."),
        Mistake(
            "product_once", at_zero + growth, "That is the gap at a score of 1. It grows with every point."
        ),
        Mistake(
            "shared_slope_added",
            at_zero + (growth + b["negative_pre"]) * score,
            "You used horror's whole slope. Comedy's line rises too, so only the *difference* in slopes counts.",
        ),
        Mistake(
            "prediction_for_gap",
            b["Intercept"] + at_zero + (growth + b["negative_pre"]) * score,
            "That is the prediction after horror. Subtract the prediction after comedy.",
        ),
        slack=0.005,  # the question shows rounded coefficients
    )


@question(
    "20.13",
    "Holm's correction",
    "Put the six *p*-values in order. Where does this one come?",
    "The smallest is multiplied by the number of tests, and each later one by one fewer.",
)
def holm_p() -> Number:
    p = slopes(mood(), "negative_pre", by="film", adjust="none").differences["p"]
    pair = "horror - nature"
    return Number(
        adjust_p(p, "holm")[pair],
        Mistake("unadjusted", p[pair], "That is the *p*-value before any correction."),
        Mistake(
            "bonferroni",
            p[pair] * len(p),
            "That is Bonferroni's correction. Holm's multiplies only the smallest *p* by the full number of tests.",
        ),
        Mistake(
            "not_sorted",
            p[pair] * (len(p) - list(p.index).index(pair)),
            "You went by its place in the table. Sort the *p*-values first.",
        ),
        Mistake(
            "largest_first",
            p[pair] * p.rank()[pair],
            "The multipliers run the wrong way. The smallest *p* gets the largest.",
        ),
        Mistake(
            "tukey",
            slopes(mood(), "negative_pre", by="film").differences["p"][pair],
            "That is Tukey's correction, labkit's default. The question asks for Holm's.",
        ),
        places=3,
        slack=0.0003,  # the question shows rounded p-values
    )


@question(
    "20.15",
    "choosing the analysis",
    "Start with the kind of outcome. Then write the model in which the answer is no.",
    "If the answer is no, can the two kinds of household still differ in how often they switch?",
)
def choosing_the_analysis() -> Choice:
    return Choice(
        "d",
        Mistake(
            "f_for_deviance",
            "a",
            "The formulas are right, but a logistic model has a deviance and no RSS, so there is no *F*-test.",
        ),
        Mistake(
            "significant_here_not_there",
            "b",
            "One slope can be significant and the other not, although they hardly differ. Test their difference.",
        ),
        Mistake(
            "lower_order_dropped",
            "c",
            "That adds two slopes, so it could be significant merely because members switch more or less often.",
        ),
    )


@question(
    "20.16",
    "a predicted probability",
    "Add up the log-odds first. For a member, the dummy is 1.",
    "Turn the log-odds into odds with `np.exp`, and then the odds into a probability.",
)
def predicted_probability() -> Number:
    b = switching().coefficients["estimate"]
    log_odds = b["Intercept"] + b["arsenic"] * 3 + b["distance"] * 40 + b["association[yes]"]
    return Number(
        special.expit(log_odds),
        Mistake("log_odds_for_probability", log_odds, "Those are the log-odds. Two steps remain."),
        Mistake("odds_for_probability", np.exp(log_odds), "Those are the odds. A probability cannot pass 1."),
        Mistake("wrong_event", special.expit(-log_odds), "That is the probability of *not* switching."),
        Mistake(
            "dummy_forgotten",
            special.expit(log_odds - b["association[yes]"]),
            "That is for a household that is not a member. Add the dummy's coefficient.",
        ),
        Mistake(
            "intercept_forgotten",
            special.expit(log_odds - b["Intercept"]),
            "The intercept is missing from your log-odds.",
        ),
        places=3,
    )


@question(
    "20.17",
    "an odds ratio for 50 metres",
    "The slope is in log-odds per metre. Log-odds add up, and odds multiply.",
    "Find the change in log-odds over the whole distance, and only then take `np.exp`.",
)
def odds_ratio_for_fifty() -> Number:
    slope, metres = switching().coefficients["estimate"]["distance"], 50
    return Number(
        np.exp(slope * metres),
        Mistake("one_unit", np.exp(slope), "That is the odds ratio for one metre."),
        Mistake("log_odds_ratio", slope * metres, "That is the change in log-odds. Take its exp."),
        Mistake(
            "ratio_multiplied",
            np.exp(slope) * metres,
            "You multiplied the odds ratio by the distance. Multiply the slope, before taking exp.",
        ),
        Mistake(
            "percentages_added",
            1 + (np.exp(slope) - 1) * metres,
            "You added up each metre's percentage fall. Each metre multiplies the odds that the last one left.",
        ),
        Mistake("wrong_way_round", np.exp(-slope * metres), "That is for a safe well that is *nearer*."),
        Mistake(
            "slope_to_probability",
            special.expit(slope * metres),
            "You turned a slope into a probability. Only a prediction can be converted like that.",
        ),
    )


@question(
    "20.18",
    "a likelihood-ratio test",
    "χ² is the fall in deviance from the reduced model to the full one.",
    "`stats.chi2.sf` takes χ² and the number of added slopes.",
)
def likelihood_ratio_p() -> Number:
    full = switching()
    test = lr_test(switching("arsenic + distance"), full)
    return Number(
        test.p,
        Mistake("chi2_for_p", test.chi2, "That is χ². Now find the area to the right of it."),
        Mistake(
            "lower_tail", 1 - test.p, "That is the area to the left. Only a large χ² counts against the null."
        ),
        Mistake("doubled", 2 * test.p, "You doubled the tail. A slope of either sign makes χ² large."),
        Mistake(
            "levels_for_slopes",
            stats.chi2.sf(test.chi2, 2),
            "You used 2 df. A factor with two levels adds one slope.",
        ),
        Mistake(
            "all_slopes",
            stats.chi2.sf(test.chi2, full.df_model),
            "Your df count every slope of the full model. Count only the added ones.",
        ),
        places=3,
    )


@question(
    "20.19",
    "reading an odds ratio",
    "Is this number a ratio of probabilities or of odds? And what does its interval include?",
    "Nobody was assigned to join an organisation.",
)
def reading_the_result() -> Choice:
    return Choice(
        "c",
        Mistake(
            "odds_ratio_as_risk_ratio",
            "a",
            "“As likely” describes a risk ratio. Switching is common, so the risk ratio is much nearer 1 than this is.",
        ),
        Mistake(
            "null_accepted",
            "b",
            "The interval includes 1, but it also includes clearly lower odds. No effect has not been shown.",
        ),
        Mistake(
            "causal_claim",
            "d",
            "Membership was recorded, not assigned. Members may differ in other ways that matter.",
        ),
    )
