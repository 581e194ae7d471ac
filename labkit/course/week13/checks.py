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
    "Look again at section 2 of the lesson, on the difference of differences.",
    "Find high status minus low status in each of the two groups. Then subtract one answer from the other.",
    "`(11.86 - ___) - (___ - 8.90)`",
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
    "Look again at section 4 of the lesson, where a formula gets its interaction.",
    "Which symbol in a formula gives two predictors and their interaction?",
    '`lk.lm("conformity ~ ___ * ___", people)`',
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
            "That model uses the score itself. This week's question is about the three groups.",
        ),
        *lower_order_slips(fit, "partner_status", "auth_group"),
        same_terms=True,
    )


@question(
    "13.3",
    "reading a coefficient",
    "Look again at section 4 of the lesson, at the table of what each coefficient is.",
    "With dummy coding, a row without a colon is a simple effect at the other factor's reference level.",
    "The reference level of `auth_group` is ___, so this is the status difference in the ___ group.",
)
def lower_order_term() -> Choice:
    return Choice(
        "d",
        Mistake(
            "main_effect",
            "a",
            "That is a main effect. With dummy coding, a term that is also in a product is not one.",
        ),
        Mistake("cell_mean", "b", "Only the intercept is a mean. Every other coefficient is a difference."),
        Mistake(
            "wrong_level", "c", "The word in brackets is a level of `partner_status`, not of `auth_group`."
        ),
    )


@question(
    "13.4",
    "from coefficients to a cell mean",
    "Look again at section 4 of the lesson, at the picture of the four cells.",
    "A product of two dummies is 1 when both are 1. Add every coefficient whose column holds a 1.",
    "`20 + ___ + ___ + ___`, keeping each coefficient's sign.",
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
    "Look again at section 5 of the lesson, at steps 1 and 2.",
    "Multiply the two factors' numbers of dummies. Then count the people, and take off one for each cell mean.",
    "`((2 - 1) * (___ - 1), 45 - ___)`",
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
    "Look again at section 5 of the lesson, at step 3.",
    "Divide the fall in RSS by the number of added coefficients, then by the full model's residual mean square.",
    "Fit `additive` with `+`. Then work out `((additive.rss - model.rss) / ___) / (model.rss / ___)`.",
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
    "Look again at section 1 of the lesson, on marginal means.",
    "Three cells have a high-status partner. Average their three means.",
    "`(17.40 + ___ + ___) / 3`",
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
    "order in Type I",
    "Look at “Going further” in the lesson, on unequal cells.",
    "Type I takes the terms in the order of the formula, so you need two formulas.",
    'Read the `auth_group` row of `lk.anova(lk.lm("conformity ~ ___ * ___", people), type=1)`, in each order.',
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
    "Look at “Going further” in the lesson, on unequal cells.",
    "An equal say for each group means that every cell counts equally.",
    "Type ___ compares marginal means in which every cell counts equally.",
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
            "Type II adjusts for the group, but gives most say to the groups that estimate the difference best.",
        ),
        Mistake("smallest_p", "d", "The types test different hypotheses. Choosing by the result is fishing."),
    )


@question(
    "13.10",
    "people for an interaction",
    "Look again at section 6 of the lesson, on how many people an interaction needs.",
    "The explorer measures effects in SDs, so divide the effect by the SD first.",
    "Set *Interaction, in SDs* to 4 ÷ ___. Press *Show more*, and read the sentence under the picture.",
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
    "Look again at section 5 of the lesson, at the picture of the additive model.",
    "Start from the mean of all the cells. Add how far the row's mean is from it, and how far the column's is.",
    "With the row means in `rows` and the column means in `columns`, return `means - (___ + ___ - means.mean())`.",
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
    "Look again at section 1 of the lesson, on main effects, and at week 7's contrasts.",
    "Divide each squared weight by its cell's size and add up. The root of that, times the residual SD, is the SE.",
    "With the six cells' sizes in `sizes`, the SE is `model.sigma * (___ ** 2 / sizes).sum() ** 0.5`.",
)
def main_effect_t() -> Number:
    def t(kind: int) -> float:
        return float(np.sqrt(row(CROSSED, "partner_status", kind)["f"]))

    return Number(
        t(3),
        Mistake("type_2", t(2), "That goes with the Type II test, in which the cells do not count equally."),
        Mistake("f_for_t", t(3) ** 2, "That is *F*. The question asks for *t*."),
        Mistake(
            "weights_not_shared",
            t(3) / 3,
            "The estimate and its standard error must use the same weights: a third for each cell.",
        ),
        slack=0.003,
    )


@question(
    "13.14",
    "a simple effect",
    "Look again at section 2 of the lesson, on simple effects.",
    "You need only the two means in the `medium` row.",
    "`14.27 - ___`",
)
def simple_effect() -> Number:
    means = cell_means()
    return Number(
        means["high"]["medium"] - means["low"]["medium"],
        Mistake(
            "cell_mean",
            means["high"]["medium"],
            "That is one cell's mean. Subtract the other mean in its row.",
        ),
        Mistake(
            "main_effect",
            (means["high"] - means["low"]).mean(),
            "That is the main effect. Use only the `medium` row.",
        ),
        slack=0.01,
    )


@question(
    "13.15",
    "an interaction plot",
    "Look again at section 2 of the lesson, at the interaction plot.",
    "The gap between the lines is the simple effect of status. Look for the smallest gap.",
    'Run `lk.plot(___, "interaction", "auth_group", by="partner_status")` in a cell of its own.',
)
def smallest_gap() -> Choice:
    return Choice(
        "high",
        Mistake(
            "widest_gap", "low", "The gap is widest in the low group. Look for where the lines almost meet."
        ),
        Mistake("middle_gap", "medium", "There is still a wide gap in the medium group. Look further along."),
    )


@question(
    "13.16",
    "reading SPSS output",
    "Look again at “Writing it up” in the lesson, at the SPSS table.",
    "An *F* has the df of its own row, and then the residual df.",
    "`(___, ___)`: the row with a star, and then the row called Error.",
)
def spss_df() -> Number:
    return Number(
        (4, 81),
        Mistake("total_df", (4, 89), "The second is the total df. Use the row called Error."),
        Mistake(
            "main_effect", (2, 81), "The first belongs to a main effect. The interaction's row has a star."
        ),
        Mistake("swapped_df", (81, 4), "The two are swapped. The interaction's df come first."),
        places=0,
    )


@question(
    "13.17",
    "the faulty sentence",
    "Look again at section 3 of the lesson, at picture 6.",
    "Simple effects in opposite directions can cancel out in a main effect.",
    "Sentence ___ claims more than a non-significant main effect can show.",
)
def faulty_sentence() -> Choice:
    return Choice(
        "c",
        Mistake("interaction", "a", "That sentence is sound. It is what a significant interaction means."),
        Mistake("main_effect", "b", "That sentence is sound. The *p*-value for therapy is above .05."),
    )
