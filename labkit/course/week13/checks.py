"""Week 13: factorial designs, on conformity."""

import numpy as np
import pandas as pd

from labkit.course.shared.f_mistakes import slips_in_f
from labkit.course.shared.model_mistakes import lower_order_slips
from labkit.data.shipped import load
from labkit.models.linear import LinearModel, lm
from labkit.practice.answers import Choice, Fit, Function, Mistake, Number
from labkit.practice.questions import question
from labkit.topics.anova.term_tests import term_tests
from labkit.topics.comparing.f_test import f_test
from labkit.topics.power.power import sample_size

CROSSED, ADDITIVE = "partner_status * auth_group", "partner_status + auth_group"


def fit(terms: str) -> LinearModel:
    return lm(f"conformity ~ {terms}", load("conformity"))


def cell_means() -> pd.DataFrame:
    return load("conformity").pivot_table("conformity", "auth_group", "partner_status", observed=True)


def row(terms: str, term: str, kind: int) -> pd.Series:
    return term_tests(fit(terms), kind).table.loc[term]


@question(
    "13.1",
    "a difference of differences",
    "It takes four of the six cell means. The medium group plays no part.",
    "Find high status minus low status in each of the two groups. Then subtract one answer from the other.",
)
def difference_of_differences() -> Number:
    means = cell_means()
    gaps = means["high"] - means["low"]
    return Number(
        gaps["high"] - gaps["low"],
        Mistake("cell_mean", means["high"]["high"], "That is one cell's mean. An interaction compares four."),
        Mistake(
            "one_difference",
            gaps["high"],
            "That is the status difference in one group. Compare it with the other's.",
        ),
        Mistake(
            "corner_to_corner",
            means["high"]["high"] - means["low"]["low"],
            "That compares two cells, which differ in both factors. Find a status difference within each group.",
        ),
        Mistake(
            "added",
            gaps["high"] + gaps["low"],
            "You added the two differences. Check the signs as you subtract.",
        ),
        slack=0.015,
    )


@question(
    "13.2",
    "the factorial model",
    "The model should be able to give each of the six cells a mean of its own.",
    "Which symbol in a formula gives two predictors and their interaction?",
)
def factorial_model() -> Fit:
    return Fit(
        fit(CROSSED),
        Mistake(
            "additive",
            fit(ADDITIVE),
            "That model forces the status difference to be the same in every group.",
        ),
        Mistake(
            "score_for_group",
            fit("partner_status * authoritarianism"),
            "That is week 11's model, with the score itself. This week's question is about the three groups.",
        ),
        *lower_order_slips(fit, "partner_status", "auth_group"),
        same_terms=True,
    )


@question(
    "13.3",
    "reading a coefficient",
    "The model also has products of this dummy with the groups' dummies.",
    "For whom are all those products zero, whatever the partner's status?",
)
def lower_order_term() -> Choice:
    return Choice(
        "d",
        Mistake(
            "main_effect",
            "a",
            "That is a main effect. Under treatment coding, a term that is also in a product is not one.",
        ),
        Mistake("cell_mean", "b", "Only the intercept is a mean. Every other coefficient is a difference."),
        Mistake(
            "wrong_level", "c", "The word in brackets is a level of `partner_status`, not of `auth_group`."
        ),
    )


@question(
    "13.4",
    "from coefficients to a cell mean",
    "Write down the 0 or 1 that each of the four columns holds for this cell.",
    "A product of two dummies is 1 when both are 1. Add every coefficient whose column holds a 1.",
)
def rebuilt_mean() -> Number:
    intercept, therapy, online, product = 20, -6, 1, 4
    return Number(
        intercept + therapy + online + product,
        Mistake(
            "interaction_as_mean",
            product,
            "That is the interaction's coefficient: a difference of differences, not a mean.",
        ),
        Mistake(
            "interaction_from_intercept",
            intercept + product,
            "This cell has a 1 in both dummies as well as in their product.",
        ),
        Mistake(
            "no_product",
            intercept + therapy + online,
            "That is what the cell's mean would be with no interaction.",
        ),
        Mistake(
            "no_intercept",
            therapy + online + product,
            "That is the distance from the reference cell. Add its mean.",
        ),
        places=0,
    )


@question(
    "13.5",
    "the interaction's degrees of freedom",
    "The first counts the product columns, and the second belongs to the residuals.",
    "Multiply the two factors' numbers of dummies. Then count the people, and take off one for each cell mean.",
)
def degrees_of_freedom() -> Number:
    test = f_test(fit(ADDITIVE), fit(CROSSED))
    added, left = test.df_num, test.df_den
    return Number(
        (added, left),
        Mistake(
            "one_coefficient",
            (1, left),
            "This interaction has more than one coefficient, and the test covers them all.",
        ),
        Mistake(
            "cells",
            (cell_means().size, left),
            "The first counts the cells. Multiply the numbers of dummies, not of levels.",
        ),
        Mistake(
            "all_slopes", (test.full.df_model, left), "The first counts every slope. Count only the products."
        ),
        Mistake(
            "reduced_df",
            (added, left + added),
            "The second is the additive model's. The noise comes from the full model.",
        ),
        *(
            Mistake(
                "too_few_means",
                (added, test.full.n - taken),
                "The first is right. For the second, take off one for each cell mean.",
            )
            for taken in (1, 2, 3)
        ),
        Mistake("swapped_df", (left, added), "The two are swapped. The interaction's comes first."),
        places=0,
    )


@question(
    "13.6",
    "the interaction's F",
    "Compare your model with one that has both factors and no interaction.",
    "Divide the fall in RSS by the number of added coefficients, then by the full model's residual mean square.",
)
def interaction_f() -> Number:
    additive, full = fit(ADDITIVE), fit(CROSSED)
    t = full.coefficients["statistic"].iloc[-1]
    return Number(
        f_test(additive, full).f,
        Mistake(
            "one_coefficient",
            t**2,
            "That is one coefficient's *t*, squared. It leaves out the medium group's difference.",
        ),
        Mistake(
            "overall_f", f_test(full).f, "That is the overall *F*, which tests the main effects as well."
        ),
        *slips_in_f(additive.rss, additive.df_residual, full.rss, full.df_residual),
    )


@question(
    "13.7",
    "a marginal mean",
    "Three cells have a high-status partner. Their sizes do not come into it.",
    "Average those cells' means by hand, or use `lk.means` on the model with the interaction.",
)
def marginal_mean() -> Number:
    data, means = load("conformity"), cell_means()
    return Number(
        means["high"].mean(),
        Mistake(
            "mean_of_cases",
            data.loc[data["partner_status"] == "high", "conformity"].mean(),
            "That counts each person once, so the largest cell has the most say. Count each cell once.",
        ),
        Mistake(
            "other_factor",
            means.loc["high"].mean(),
            "That is for high authoritarianism, not for a high-status partner.",
        ),
        slack=0.005,
    )


@question(
    "13.8",
    "order in type 1",
    "Type 1 takes the terms in the order of the formula, so you need two formulas.",
    "Fit each, and read the `auth_group` row of `lk.anova(..., type=1)`.",
)
def order_matters() -> Number:
    first, second = (row(terms, "auth_group", 1) for terms in ("auth_group * partner_status", CROSSED))
    return Number(
        (first["ss"], second["ss"]),
        Mistake(
            "order_ignored",
            (second["ss"], second["ss"]),
            "Both are adjusted for status. Ask for `type=1`, with the factors in each order in turn.",
        ),
        Mistake(
            "swapped",
            (second["ss"], first["ss"]),
            "Those are the wrong way round. Start with `auth_group` entered first.",
        ),
        Mistake("f_for_ss", (first["f"], second["f"]), "Those are the *F*-ratios. Give the sums of squares."),
    )


@question(
    "13.9",
    "choosing a type",
    "Which types change if you write the formula in another order?",
    "Which type compares marginal means in which every cell counts the same?",
)
def choosing_a_type() -> Choice:
    return Choice(
        "b",
        Mistake(
            "first_in_type_1",
            "a",
            "Entered first, status is adjusted for nothing, and each person counts once.",
        ),
        Mistake(
            "type_2",
            "c",
            "Type 2 adjusts for the group, but gives most say to the groups that estimate the difference best.",
        ),
        Mistake("smallest_p", "d", "The types test different hypotheses. Choosing by the result is fishing."),
    )


@question(
    "13.10",
    "people for an interaction",
    "The explorer counts effects in SDs, so convert the effect first.",
    "Divide the effect by the SD, set *Interaction* to that, and read the sentence under the picture.",
)
def people_per_cell() -> Number:
    def per_cell(f2: float) -> int:
        return int(np.ceil(sample_size(f2=f2, power=0.8, tested=1, predictors=3) / 4))

    effect = 4 / 5
    needed = per_cell(effect**2 / 16)
    return Number(
        needed,
        Mistake(
            "main_effect",
            per_cell(effect**2 / 4),
            "That is enough for a main effect of this size. The interaction needs more.",
        ),
        Mistake("total", 4 * needed, "That is the whole study. Give the number in each cell."),
        places=0,
        advice="Check the size of the interaction in SDs. The sentence under the picture gives the exact number.",
    )


@question(
    "13.12",
    "what the interaction adds",
    "Start from the mean of all the cells. Add how far the row's mean is from it, and how far the column's is.",
    "`means.mean(axis=1, keepdims=True)` keeps the row means as a column, so that they subtract row by row.",
)
def leftovers() -> Function:
    def without_margins(means: np.ndarray) -> np.ndarray:
        return means - means.mean(axis=1, keepdims=True) - means.mean(axis=0)

    random = np.random.default_rng(13)
    return Function(
        lambda means: without_margins(means) + means.mean(),
        Mistake(
            "middle_taken_twice",
            without_margins,
            "The row and column means each hold the overall mean, so it has gone twice.",
        ),
        Mistake(
            "middle_subtracted",
            lambda means: without_margins(means) - means.mean(),
            "The row and column means each hold the overall mean already, so you have taken it out too often.",
        ),
        Mistake(
            "only_centred", lambda means: means - means.mean(), "Both main effects are still in your table."
        ),
        trials=[(random.normal(10, 3, shape),) for shape in ((2, 3), (3, 3), (4, 2))],
        returns="an array of the same shape as `means`",
    )


@question(
    "13.13",
    "a main effect as a contrast",
    "The contrast is the average of three means minus the average of the other three. What is each cell's weight?",
    "Divide each squared weight by its cell's size and add up. The root of that, times the residual SD, is the SE.",
)
def main_effect_t() -> Number:
    def t(kind: int) -> float:
        return float(np.sqrt(row(CROSSED, "partner_status", kind)["f"]))

    return Number(
        t(3),
        Mistake("type_2", t(2), "That goes with the type 2 test, in which the cells do not count equally."),
        Mistake("f_for_t", t(3) ** 2, "That is *F*. The question asks for *t*."),
        Mistake(
            "weights_not_shared",
            t(3) / 3,
            "The estimate and its standard error must use the same weights: a third for each cell.",
        ),
        slack=0.003,
    )
