"""Treatment coding and the one-way F."""

import numpy as np
from numpy.random import Generator
from scipy import stats

from labkit.course.shared.f_mistakes import incremental_f
from labkit.course.shared.nested import f_in_steps
from labkit.course.shared.studies import decimal, either_sign, experiment, left_by, total_squares, whole
from labkit.page.wording import p_equals
from labkit.practice.answers import Mistake
from labkit.practice.drills.kinds import Task, kind
from labkit.practice.drills.layout import added, coefficients, over, short, term, worked
from labkit.practice.drills.marking import calculated, lettered


@kind("a group's mean from its coefficient")
def treatment_mean(rng: Generator) -> Task:
    g = whole(rng, 3, 4)
    study = experiment(rng, g)
    reference, *others = study.levels
    b0, slopes = decimal(rng, 30, 60), {level: either_sign(rng, 1, 8) for level in others}
    position = whole(rng, 2, g - 1)
    level = study.levels[position]
    b = slopes[level]
    return Task(
        [
            f"{study.opening(g * whole(rng, 12, 30))} The model uses dummy coding, with {reference} as the "
            "reference.",
            coefficients(b0, slopes),
            f"**What is the mean of the {level} group?**",
        ],
        calculated(
            lambda step: b0 + b,
            Mistake(
                "difference_as_mean", b, "That is the group's difference from the reference, not its mean."
            ),
            Mistake("reference_mean", b0, f"The intercept is the mean of the {reference} group."),
            Mistake(
                "all_added",
                b0 + sum(slopes.values()),
                "A person is in one group, so the other dummies are 0.",
            ),
            Mistake(
                "code_as_number",
                b0 + position * b,
                "That multiplies the slope by the group's place in the list. A dummy is only ever 0 or 1.",
            ),
        ),
        [
            f"In the {level} group, its own dummy is 1 and every other is 0.",
            worked(r"\text{mean}", f"b_0 + b_{position}", added([b0, b]), b0 + b),
        ],
    )


@kind("a one-way *F*")
def one_way_f(rng: Generator) -> Task:
    g = whole(rng, 3, 4)
    study, n = experiment(rng, g), g * whole(rng, 8, 30)
    tss = total_squares(rng, n)
    rss = left_by(rng, tss, 0.03, 0.3)
    between = tss - rss

    def tested(top: int, bottom: int) -> tuple[int, int, float]:
        return top, bottom, (between / top) / (rss / bottom)

    return Task(
        [
            f"{study.opening(n)} With {study.factor} as the only predictor, TSS is {tss} and RSS is {rss}.",
            "**What are the two degrees of freedom, and *F*?**",
        ],
        calculated(
            lambda step: (g - 1, n - g, f_in_steps(step, tss, n - 1, rss, n - g)),
            Mistake(
                "codes_as_numbers",
                tested(1, n - 2),
                "One slope would treat the groups as numbers on a line. Count the dummies.",
            ),
            Mistake("a_dummy_each", tested(g, n - g - 1), "The reference group needs no dummy of its own."),
            Mistake("groups_for_df", tested(g, n - g), "The first df counts the dummies, not the groups."),
            Mistake("swapped_df", tested(n - g, g - 1), "The df are swapped. The dummies come first."),
            Mistake(
                "sums_not_divided",
                (g - 1, n - g, between / rss),
                "Divide each sum of squares by its df first.",
            ),
        ),
        [
            f"With *g* = {g} groups, the df are *g* − 1 = {g - 1} and *n* − *g* = {n - g}.",
            worked(
                r"\text{SS}_\text{between}",
                r"\text{TSS} - \text{RSS}",
                f"{short(tss)} - {term(rss)}",
                between,
            ),
            worked(
                "F",
                over(r"\text{SS}_\text{between} / (g - 1)", r"\text{RSS} / (n - g)"),
                over(f"{short(between)} / {g - 1}", f"{short(rss)} / {n - g}"),
                incremental_f(tss, n - 1, rss, n - g),
            ),
        ],
    )


@kind("the test of a factor")
def factor_test(rng: Generator) -> Task:
    study, each = experiment(rng, 3), whole(rng, 12, 30)
    reference, second, third = study.levels
    df = 3 * each - 3
    # Group means in units of a difference's standard error, from which every test below follows.
    t = np.array([0, either_sign(rng, 0.3, 3), either_sign(rng, 0.3, 3)])
    between, along_line = 2 * np.sum((t - t.mean()) ** 2), t[2] ** 2
    f, f_line = round(between / 2, 2), round(along_line / ((df + between - along_line) / (df + 1)), 2)

    def t_test(level: str, t: float) -> str:
        return f"the {level} coefficient: *t*({df}) = {t:.2f}, {p_equals(2 * stats.t.sf(abs(t), df))}"

    overall = f"*F*(2, {df}) = {f:.2f}, {p_equals(stats.f.sf(f, 2, df))}"
    options, answer = lettered(
        rng,
        f"the model against the null model: {overall}",
        Mistake("one_coefficient", t_test(second, t[1]), f"That compares only {second} with {reference}."),
        Mistake("last_coefficient", t_test(third, t[2]), f"That compares only {third} with {reference}."),
        Mistake(
            "codes_as_numbers",
            f"a model with the groups entered as the numbers 1, 2 and 3: *F*(1, {df + 1}) = {f_line:.2f}, "
            f"{p_equals(stats.f.sf(f_line, 1, df + 1))}",
            "That forces the means on to a straight line, in an order that is only alphabetical.",
        ),
    )
    return Task(
        [
            f"{study.opening(3 * each)} The groups are equal in size, and {reference} is the reference.",
            "**Which result tests whether the three population means are all equal?**",
            *options,
        ],
        answer,
        [
            "The means are all equal only if both dummies have a slope of zero, so test the two together.",
            f"Dropping both leaves the null model, and that comparison has 2 df on top: {overall}.",
        ],
    )
