"""t-tests and R²."""

from numpy.random import Generator
from scipy import stats

from labkit.course.shared.studies import decimal, left_by, survey, total_squares, whole
from labkit.page.wording import percent, proportion
from labkit.practice.answers import Mistake
from labkit.practice.drills.kinds import Task, kind
from labkit.practice.drills.layout import over, right_tail, short, worked
from labkit.practice.drills.marking import calculated, lettered


def two_tails(t: float, df: int) -> float:
    return float(2 * stats.t.sf(abs(t), df))


@kind("testing a slope")
def t_test(rng: Generator) -> Task:
    study = survey(rng)
    n, k, x = whole(rng, 20, 80), whole(rng, 3, 5), study.predictors[0]
    b = study.slope(rng, x, 0.3)
    se = round(abs(b) / decimal(rng, 1.2, 2.8), 2)
    t, df = b / se, n - k - 1
    p = two_tails(t, df)
    return Task(
        [
            f"{study.opening(n, k)} The slope of {x} is {b:.2f}, with a standard error of {se:.2f}.",
            "**Test whether the true slope is zero. What are the degrees of freedom and the two-tailed *p*?**",
            right_tail("t", "df"),
        ],
        calculated(
            lambda step: (df, two_tails(step(t), df)),
            Mistake(
                "one_tail", (df, p / 2), "That is one tail. A *t* as far out on the other side counts too."
            ),
            Mistake(
                "wrong_side",
                (df, 2 - p),
                "A *p* cannot exceed 1. Drop any minus sign, and take the right tail.",
            ),
            Mistake(
                "n_minus_one", (n - 1, two_tails(t, n - 1)), "Each slope uses up a degree of freedom too."
            ),
            Mistake(
                "intercept_not_counted", (df + 1, two_tails(t, df + 1)), "The intercept uses up a df too."
            ),
            Mistake(
                "one_slope", (n - 2, two_tails(t, n - 2)), "Count all the slopes, not just the one tested."
            ),
            places=3,
        ),
        [
            worked(r"\text{df}", "n - k - 1", f"{n} - {k} - 1", df),
            worked("t", over("b", "SE"), over(b, se), t),
            worked("p", r"2 \times \text{area beyond }|t|", rf"2 \times {short(p / 2)}", p),
        ],
    )


@kind("what *p* means")
def meaning_of_p(rng: Generator) -> Task:
    study = survey(rng)
    n, x, t = whole(rng, 40, 200), study.predictors[0], decimal(rng, 1.1, 2.8)
    t *= 1 if x in study.rising else -1
    p = round(two_tails(t, n - 2), 3)
    share, rest = percent(p, 1), percent(1 - p, 1)
    options, answer = lettered(
        rng,
        f"If the true slope were zero, {share} of such samples would give a *t* at least this far from zero.",
        Mistake(
            "chance_of_null",
            f"Given these data, there is a chance of {share} that the true slope is zero.",
            "*p* is worked out by assuming that the true slope is zero, so it cannot be the chance of that.",
        ),
        Mistake(
            "chance_of_replication",
            f"If the study were run again, {rest} of such samples would give a significant slope.",
            "That depends on the true slope and the sample size. It is not 1 − *p*.",
        ),
        Mistake(
            "one_tail",
            f"If the true slope were zero, {share} of such samples would give a *t* of {t:.2f} or "
            f"{'higher' if t > 0 else 'lower'}.",
            "That describes one tail, which holds only half of a two-tailed *p*.",
        ),
    )
    return Task(
        [
            f"{study.opening(n, 1)} For the slope, *t*({n - 2}) = {t:.2f}, and the two-tailed *p* is "
            f"{proportion(p)}.",
            "**If the model's assumptions hold, which statement is right?**",
            *options,
        ],
        answer,
        [
            "*p* supposes that the true slope is zero, and asks how often *t* would then be this extreme.",
            f"Here that means {-abs(t):.2f} or lower, or {abs(t):.2f} or higher. The two tails together hold "
            f"{share} of samples.",
        ],
    )


@kind("*R*² and adjusted *R*²")
def r_squared(rng: Generator) -> Task:
    study = survey(rng)
    n, k = whole(rng, 18, 50), whole(rng, 2, 5)
    tss = total_squares(rng, n)
    rss = left_by(rng, tss, 0.2, 0.6)
    left, df = rss / tss, n - k - 1
    r2, adjusted = 1 - left, 1 - left * (n - 1) / df
    return Task(
        [f"{study.opening(n, k)} TSS is {tss} and RSS is {rss}.", "**What are *R*² and adjusted *R*²?**"],
        calculated(
            lambda step: (1 - step(left), 1 - step(left) * step((n - 1) / df, 3)),
            Mistake(
                "share_left", (left, 1 - r2 * (n - 1) / df), "RSS over TSS is the share left unexplained."
            ),
            Mistake(
                "intercept_not_counted",
                (r2, 1 - left * (n - 1) / (n - k)),
                "*R*² is right. In the residual df, the intercept uses up one as well as each slope.",
            ),
            Mistake(
                "upside_down",
                (r2, 1 - left * df / (n - 1)),
                "Adjusting should lower *R*². Your two degrees of freedom are the wrong way up.",
            ),
            places=3,
        ),
        [
            worked("R^2", "1 - " + over(r"\text{RSS}", r"\text{TSS}"), f"1 - {over(rss, tss)}", r2),
            worked(
                r"R^2_\text{adj}",
                r"1 - (1 - R^2) \times " + over("n - 1", "n - k - 1"),
                rf"1 - {short(left)} \times {over(n - 1, df)}",
                adjusted,
            ),
        ],
    )
