"""F-tests, nesting, AIC and BIC."""

from math import log, log10, pi

from numpy.random import Generator
from scipy import stats

from labkit.course.shared.f_mistakes import LOWER_TAIL, incremental_f, slips_in_f
from labkit.course.shared.nested import f_in_steps, f_worked
from labkit.course.shared.studies import decimal, left_by, one_of, shuffled, survey, total_squares, whole
from labkit.page.errors import listing
from labkit.page.tables import Math
from labkit.page.wording import p_equals, proportion
from labkit.practice.answers import Mistake
from labkit.practice.drills.kinds import Task, kind
from labkit.practice.drills.layout import over, right_tail, short, table, term, worked
from labkit.practice.drills.marking import calculated, lettered

MISFIT = r"n \ln(\text{RSS} / n)"


@kind("filling in an *F* table")
def f_table(rng: Generator) -> Task:
    study = survey(rng)
    n, k = whole(rng, 25, 120), whole(rng, 2, 5)
    tss = total_squares(rng, n)
    rss = left_by(rng, tss, 0.05, 0.4)
    ss_model, df = tss - rss, n - k - 1

    def filled(top: int, bottom: int) -> tuple[int, int, float, float, float]:
        return top, bottom, ss_model / top, rss / bottom, (ss_model / top) / (rss / bottom)

    *cells, f = filled(k, df)
    return Task(
        [
            study.opening(n, k),
            table(
                {
                    "source": ["model", "residual", "total"],
                    "sum of squares": [ss_model, rss, tss],
                    "df": ["A", "B", ""],
                    "mean square": ["C", "D", ""],
                    "F": ["E", "", ""],
                },
                places=1,
            ),
            "**What are A, B, C, D and E?**",
        ],
        calculated(
            lambda step: (*cells, step(ss_model / k) / step(rss / df)),
            Mistake("swapped_df", filled(df, k), "The df are swapped. The model has one for each slope."),
            Mistake("intercept_not_counted", filled(k, df + 1), "The intercept uses up a residual df too."),
            Mistake(
                "intercept_as_slope", filled(k + 1, df), "The model's df count the slopes, not the intercept."
            ),
            Mistake("total_df", filled(k, n - 1), "B is the total df. Each slope takes one more from it."),
            Mistake(
                "sums_not_divided", (*cells, ss_model / rss), "*F* compares the mean squares, not the sums."
            ),
            Mistake(
                "upside_down", (*cells, 1 / f), "*F* is upside down. The model's mean square goes on top."
            ),
        ),
        [
            f"A is the number of slopes, *k* = {k}.",
            worked(r"\text{B}", "n - k - 1", f"{n} - {k} - 1", df),
            worked(r"\text{C}", over(r"\text{SS}_\text{model}", "k"), over(ss_model, k), ss_model / k),
            worked(r"\text{D}", over(r"\text{RSS}", "n - k - 1"), over(rss, df), rss / df),
            worked(r"\text{E}", over(r"\text{C}", r"\text{D}"), over(ss_model / k, rss / df), f),
        ],
    )


@kind("an incremental *F*")
def incremental(rng: Generator) -> Task:
    study = survey(rng)
    n, k, extra = whole(rng, 30, 120), whole(rng, 1, 3), whole(rng, 2, 3)
    tss = total_squares(rng, n)
    reduced = left_by(rng, tss, 0.08, 0.3)
    full = left_by(rng, reduced, 0.02, 0.25)
    df_reduced, df_full = n - k - 1, n - k - extra - 1
    pair = (reduced, df_reduced, full, df_full)
    overall = [round(incremental_f(tss, n - 1, *model), 2) for model in (pair[:2], pair[2:])]
    p = float(stats.f.sf(incremental_f(*pair), extra, df_full))
    return Task(
        [
            f"{study.opening(n, k)} A full model adds {listing(study.predictors[k : k + extra])}.",
            table({"model": ["reduced", "full"], "RSS": [reduced, full], "overall F": overall}),
            "**What is *F* for the added predictors?**",
        ],
        calculated(
            lambda step: f_in_steps(step, *pair),
            *slips_in_f(*pair),
            Mistake(
                "difference_of_fs",
                overall[1] - overall[0],
                "That is one overall *F* minus the other. The incremental *F* comes from the fall in RSS.",
            ),
            Mistake(
                "overall_f",
                overall[1],
                "That compares the full model with the null model, not the reduced model.",
            ),
        ),
        [
            f"The full model adds {extra} slopes, which makes *k* = {k + extra}. The overall *F*s play no part.",
            worked(r"\text{df}_\text{full}", "n - k - 1", f"{n} - {k + extra} - 1", df_full),
            f_worked(*pair),
            f"On {extra} and {df_full} df, {p_equals(p)}.",
        ],
    )


@kind("from *F* to *p*")
def p_from_f(rng: Generator) -> Task:
    study = survey(rng)
    n, k, extra, f = whole(rng, 30, 150), whole(rng, 1, 3), whole(rng, 1, 3), decimal(rng, 1.2, 5.5)
    df = n - k - extra - 1

    def tested(top: int, bottom: int) -> tuple[int, int, float]:
        return top, bottom, float(stats.f.sf(f, top, bottom))

    p = tested(extra, df)[2]
    return Task(
        [
            f"{study.opening(n, k)} A full model adds {listing(study.predictors[k : k + extra])}. Comparing the "
            f"two models gives *F* = {f:.2f}.",
            "**What are its two degrees of freedom, and its *p*?**",
            right_tail("f", "df1, df2"),
        ],
        calculated(
            lambda step: (extra, df, p),
            Mistake("lower_tail", (extra, df, 1 - p), LOWER_TAIL),
            Mistake("doubled", (extra, df, 2 * p), "Do not double it. Slopes of either sign make *F* large."),
            Mistake("swapped_df", tested(df, extra), "The df are swapped. The added slopes come first."),
            Mistake("reduced_df", tested(extra, df + extra), "The second df belongs to the full model."),
            Mistake(
                "all_slopes", tested(k + extra, df), "The first df counts only the slopes that were added."
            ),
            places=3,
        ),
        [
            worked(r"\text{df}_1", r"k_\text{full} - k_\text{reduced}", f"{k + extra} - {k}", extra),
            worked(r"\text{df}_2", r"n - k_\text{full} - 1", f"{n} - {k + extra} - 1", df),
            f"*p* is the area to the right of *F*: `stats.f.sf({f:.2f}, {extra}, {df})` gives {short(p)}.",
        ],
    )


@kind("the size of an improvement")
def f_squared(rng: Generator) -> Task:
    study = survey(rng)
    k, reduced = whole(rng, 1, 3), decimal(rng, 0.1, 0.4, 3)
    full = round(reduced + decimal(rng, 0.02, 0.2, 3), 3)
    rise = full - reduced
    return Task(
        [
            f"{study.opening(whole(rng, 60, 300), k)} Adding {listing(study.predictors[k : k + 2])} raises *R*² "
            f"from {proportion(reduced)} to {proportion(full)}.",
            "**What is *f*² for the added predictors?**",
        ],
        calculated(
            lambda step: rise / (1 - full),
            Mistake("delta_r2", rise, "That is Δ*R*². Now divide it by the share that is still unexplained."),
            Mistake(
                "reduced_noise",
                rise / (1 - reduced),
                "Divide by what the full model leaves, not the reduced.",
            ),
            Mistake(
                "whole_model", full / (1 - full), "That is *f*² for the whole model. Put the rise on top."
            ),
            places=3,
        ),
        [
            worked(
                "f^2",
                over(r"\Delta R^2", r"1 - R^2_\text{full}"),
                over(f"{short(full)} - {short(reduced)}", f"1 - {short(full)}"),
                rise / (1 - full),
            )
        ],
    )


@kind("which models an *F*-test can compare")
def nested_pair(rng: Generator) -> Task:
    study = survey(rng)
    a, b, c, d, patchy, _ = study.predictors
    n, skipped = whole(rng, 120, 300), whole(rng, 8, 40)
    models = [[a], shuffled(rng, [a, b, c]), shuffled(rng, [b, d]), shuffled(rng, [a, patchy])]
    rows, labels = [n, n, n, n - skipped], shuffled(rng, "ABCD")
    small, large, rival, fewer = labels

    def pair(*two: str) -> str:
        return f"models {listing(sorted(two))}"

    options, answer = lettered(
        rng,
        pair(small, large),
        Mistake(
            "different_rows",
            pair(small, fewer),
            "Those are nested, but were fitted to different people, so their RSS cannot be compared.",
        ),
        Mistake(
            "not_nested",
            pair(large, rival),
            "They share a predictor, but each has one that the other lacks. That calls for AIC or BIC.",
        ),
        Mistake(
            "smaller_is_not_nested",
            pair(small, rival),
            "Having fewer predictors does not make a model nested.",
        ),
    )
    order = [labels.index(label) for label in "ABCD"]
    return Task(
        [
            f"A made-up survey of {n} {study.people} fits four models of {study.outcome}. Some people skipped the "
            f"questions on {patchy}.",
            table(
                {
                    "model": list("ABCD"),
                    "predictors": [" + ".join(models[each]) for each in order],
                    "rows used": [rows[each] for each in order],
                }
            ),
            "**Which pair can an *F*-test compare, as they stand?**",
            *options,
        ],
        answer,
        [
            "An *F*-test needs one model to be a special case of the other, with the same outcome and rows.",
            f"Setting the slopes of {b} and {c} to zero turns model {large} into model {small}, and both use all "
            f"{n} rows.",
        ],
    )


@kind("working out AIC and BIC")
def criteria(rng: Generator) -> Task:
    study = survey(rng)
    n, k = whole(rng, 40, 150), whole(rng, 2, 5)
    rss = left_by(rng, total_squares(rng, n), 0.1, 0.4)

    def scores(misfit: float, counted: int = k, log_n: float = log(n)) -> tuple[float, float]:
        return misfit + 2 * counted, misfit + log_n * counted

    misfit = n * log(rss / n)
    aic, bic = scores(misfit)
    return Task(
        [
            f"{study.opening(n, k)} RSS is {rss}.",
            "**What are the model's AIC and BIC?** Use the lesson's formulas, which start from *n* ln(RSS / *n*).",
        ],
        calculated(
            lambda step: scores(n * step(log(step(rss / n)), 3), k, step(log(n))),
            Mistake(
                "base_10",
                scores(n * log10(rss / n), k, log10(n)),
                "Those are logarithms to base 10. Use the natural logarithm, `np.log`.",
            ),
            Mistake("swapped", (bic, aic), "Give AIC first. BIC has the heavier penalty here."),
            Mistake("penalty_subtracted", scores(misfit, -k), "Lower is better, so a penalty is added."),
            Mistake(
                "rss_not_divided", scores(n * log(rss)), "Divide RSS by *n* before you take the logarithm."
            ),
            places=1,
            # Counting the intercept, or using the likelihood form, shifts every model by the same amount.
            also=[scores(misfit, k + 1), scores(misfit + n * (1 + log(2 * pi)), k + 2)],
        ),
        [
            worked(r"\text{misfit}", MISFIT, rf"{n} \times \ln({short(rss)} / {n})", misfit),
            worked(r"\text{AIC}", r"\text{misfit} + 2k", rf"{term(misfit)} + 2 \times {k}", aic),
            worked(
                r"\text{BIC}", r"\text{misfit} + \ln(n)\,k", rf"{term(misfit)} + \ln({n}) \times {k}", bic
            ),
            "Neither means anything alone. Compare it with another model's, on the same outcome and rows.",
        ],
    )


@kind("choosing by AIC or BIC")
def choosing(rng: Generator) -> Task | None:
    study = survey(rng)
    n, criterion = whole(rng, 60, 200), one_of(rng, ("AIC", "BIC"))
    a, b, c, d, e, f = study.predictors
    # No model is nested in another, so the three RSS may come in any order.
    models = shuffled(rng, [[a], [b, c], shuffled(rng, [c, d, e, f])])
    base = left_by(rng, total_squares(rng, n), 0.1, 0.3)
    rss = [left_by(rng, base, 0, 4.5 * len(model) / n) for model in models]
    weight, symbol, numbers = (2, "2k", "2") if criterion == "AIC" else (log(n), r"\ln(n)\,k", rf"\ln({n})")
    scores = [n * log(left / n) + weight * len(model) for left, model in zip(rss, models, strict=True)]
    best, middle, worst = sorted(range(3), key=scores.__getitem__)
    if scores[middle] - scores[best] < 2 or scores[worst] - scores[middle] < 1:
        return None

    def wrong(which: int) -> Mistake:
        option = f"the model with {listing(models[which])}"
        if rss[which] == min(rss):
            return Mistake(
                "penalty_ignored",
                option,
                f"It has the lowest RSS, but {criterion} adds a penalty for each slope.",
            )
        if which == worst:
            return Mistake(
                "larger_chosen", option, f"That model has the largest {criterion}, and lower is better."
            )
        return Mistake("runner_up", option, f"Another model has a lower {criterion}. Work out all three.")

    options, answer = lettered(rng, f"the model with {listing(models[best])}", wrong(middle), wrong(worst))
    lines = (
        rf"k = {len(model)}: \qquad &{n} \times \ln({short(left)} / {n}) + {numbers} \times {len(model)} = {score:.2f}"
        for left, model, score in zip(rss, models, scores, strict=True)
    )
    return Task(
        [
            f"A made-up survey fits three models of {study.outcome} to the same {n} {study.people}.",
            table({"predictors": [" + ".join(model) for model in models], "RSS": rss}, places=1),
            f"**Which model does {criterion} prefer?**",
            *options,
        ],
        answer,
        [
            Math(rf"\text{{{criterion}}} &= {MISFIT} + {symbol}"),
            Math(*lines),
            f"Lower is better, so {criterion} prefers the model with {listing(models[best])}, by "
            f"{round(scores[middle], 2) - round(scores[best], 2):.2f} over the next.",
        ],
    )
