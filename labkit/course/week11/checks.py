"""Week 11: interactions between a number and a factor, on penguins."""

from labkit.course.explorers.interaction import people_needed
from labkit.course.shared.model_mistakes import centring_slips
from labkit.data.shipped import load
from labkit.models.linear import LinearModel, lm
from labkit.practice.answers import Choice, Fit, Mistake, Number
from labkit.practice.questions import question
from labkit.topics.comparing.f_test import f_test
from labkit.topics.power.power import sample_size
from labkit.topics.slopes.slopes import slopes

FULL = "flipper_length * species"
ADDITIVE = "flipper_length + species"
NO_SPECIES = "flipper_length + flipper_length:species"
GENTOO_PRODUCT = "flipper_length:species[Gentoo]"
LENGTH = 205


def fit(predictors: str) -> LinearModel:
    return lm(f"body_mass ~ {predictors}", load("penguins"))


def gentoo_coefficients() -> list[float]:
    """b₀ to b₃, for Gentoo against Adelie."""
    rows = ["Intercept", "flipper_length", "species[Gentoo]", GENTOO_PRODUCT]
    return list(fit(FULL).coefficients.loc[rows, "estimate"])


@question(
    "11.1",
    "a line for each species",
    "Each species needs its own intercept and its own slope.",
    "One symbol between two predictors adds both of them and their product.",
)
def own_lines() -> Fit:
    return Fit(
        fit(FULL),
        Mistake(
            "additive", fit(ADDITIVE), "Those lines are parallel. Nothing lets the slope depend on species."
        ),
        Mistake(
            "dropped_lower_order",
            fit(NO_SPECIES),
            "A lower-order term is missing, so the three lines must meet at a flipper length of zero. "
            "`:` gives the product alone.",
        ),
        *centring_slips(fit, "{} * species", "flipper_length"),
        *(
            Mistake(
                "other_reference",
                lm(f"body_mass ~ {FULL}", load("penguins"), reference={"species": species}),
                "The lines are right, but the next exercises compare each species with Adelie. Leave out `reference=`.",
            )
            for species in ("Chinstrap", "Gentoo")
        ),
        Mistake(
            "sum_coded",
            lm(f"body_mass ~ {FULL}", load("penguins"), coding={"species": "sum"}),
            "The lines are right, but the next exercises compare each species with Adelie. Leave out `coding=`.",
        ),
        Mistake(
            "separate_slopes",
            fit("species + flipper_length:species"),
            "The lines are right, but without `flipper_length` as a term of its own, the table gives "
            "three slopes and not their differences. `*` keeps every term.",
        ),
        same_coefficients=True,
    )


@question(
    "11.2",
    "one group's slope",
    "The row for `flipper_length` is the slope of the reference species only.",
    "A product's row says how much steeper that species' line is than the reference's.",
)
def gentoo_slope() -> Number:
    _, b1, b2, b3 = gentoo_coefficients()
    chinstrap = fit(FULL).coefficients.loc["flipper_length:species[Chinstrap]", "estimate"]
    return Number(
        b1 + b3,
        Mistake("difference_as_slope", b3, "That is how far the Gentoo slope is from the reference's slope."),
        Mistake(
            "lower_order_as_main",
            b1,
            "That is the slope where both dummies are zero, which is for Adelie penguins only.",
        ),
        Mistake(
            "added_dummy", b1 + b2, "`species[Gentoo]` changes the intercept. The product changes the slope."
        ),
        Mistake(
            "both_products",
            b1 + b3 + chinstrap,
            "A Gentoo's Chinstrap dummy is 0, so the Chinstrap product adds nothing.",
        ),
        places=1,
        slip_slack=0.05,
    )


@question(
    "11.3",
    "a lower-order coefficient",
    "Write out the model's prediction for a Gentoo and for an Adelie, and subtract.",
    "Two terms are left. When does the second one vanish?",
)
def lower_order() -> Choice:
    return Choice(
        "b",
        Mistake(
            "lower_order_as_main",
            "a",
            "That reads it as a main effect. Look at the plot: are Gentoos the lighter birds?",
        ),
        Mistake(
            "constant_gap",
            "c",
            "That would be its meaning if the lines were parallel. Here the gap changes along the lines.",
        ),
        Mistake("assumed_centred", "d", "That would be its meaning if flipper length had been centred."),
    )


@question(
    "11.4",
    "the gap at one length",
    "The gap between two lines is itself a line, with an intercept and a slope.",
    "You need the two rows that mention Gentoo. One of them is multiplied by the flipper length.",
)
def gap() -> Number:
    b0, b1, b2, b3 = gentoo_coefficients()
    return Number(
        b2 + b3 * LENGTH,
        Mistake(
            "lower_order_as_main", b2, "That is the gap at another flipper length. The gap is not constant."
        ),
        Mistake("product_alone", b3 * LENGTH, "That is how much the gap has grown. Add where it started."),
        Mistake(
            "whole_slope",
            b2 + (b1 + b3) * LENGTH,
            "You used the whole Gentoo slope. The gap grows only by the difference between the slopes.",
        ),
        Mistake(
            "one_prediction",
            b0 + b2 + (b1 + b3) * LENGTH,
            "That is the Gentoo's predicted mass. Subtract the Adelie's.",
        ),
        places=0,
        slack=2.5,
    )


@question(
    "11.5",
    "testing the interaction",
    "Three species need two products, and the test must cover both at once.",
    "Compare your model with one that keeps both predictors, but has parallel lines.",
)
def interaction_f() -> Number:
    full = fit(FULL)
    t = full.coefficients.loc[GENTOO_PRODUCT, "statistic"]
    one_row = "That tests one row, Gentoo against Adelie. The question is about all three slopes."
    return Number(
        f_test(fit(ADDITIVE), full).f,
        Mistake("one_coefficient", t, one_row),
        Mistake("one_coefficient", t**2, one_row),
        Mistake("overall_f", f_test(full).f, "That is the overall *F*, against the empty model."),
        Mistake(
            "species_dropped_too",
            f_test(fit("flipper_length"), full).f,
            "Your reduced model has one line for all species, so this tests the intercepts as well as the slopes.",
        ),
    )


@question(
    "11.6",
    "moving zero",
    "Make a new column in which a flipper of 205 mm scores 0.",
    "Subtract, and use the new column in place of `flipper_length` everywhere in the formula.",
)
def moved_zero() -> Fit:
    shifted = f"I(flipper_length - {LENGTH})"
    return Fit(
        fit(f"{shifted} * species"),
        Mistake("not_shifted", fit(FULL), "The lines are right, but zero is still at a flipper of 0 mm."),
        Mistake(
            "mean_centred",
            fit("center(flipper_length) * species"),
            "That puts zero at the mean, which is shorter than any Gentoo's flipper.",
        ),
        Mistake(
            "added_not_subtracted",
            fit(f"I(flipper_length + {LENGTH}) * species"),
            "Adding moves zero further from the data. What must a flipper of 205 mm score?",
        ),
        Mistake(
            "additive",
            fit(f"{shifted} + species"),
            "The interaction has gone, so those lines are parallel.",
        ),
        same_coefficients=True,
    )


@question(
    "11.7",
    "a non-significant lower-order term",
    "What would the model have to believe, if that coefficient were fixed at zero?",
    "Would the classmate have given the same advice with zero at another flipper length?",
)
def keep_it() -> Choice:
    return Choice(
        "d",
        Mistake(
            "dropped_lower_order",
            "a",
            "That would force two lines to meet at 205 mm, a length that we picked for convenience.",
        ),
        Mistake(
            "null_accepted",
            "b",
            "That row compares the species at one length only, and a large *p* does not show that they are equal.",
        ),
        Mistake(
            "wrong_row",
            "c",
            "That row is about the heights of two lines. The products are about their slopes.",
        ),
    )


@question(
    "11.8",
    "comparing two slopes",
    "Neither *p* in that table compares the sexes. Each compares one slope with zero.",
    "Display `bills` itself. Which row is a difference between slopes?",
)
def difference_p() -> Number:
    penguins = load("penguins")
    model = lm("body_mass ~ bill_length * sex", penguins[penguins["species"] == "Adelie"])
    female, male = slopes(model, "bill_length", by="sex").table["p"]
    against_zero = "That tests one sex's slope against zero, and not against the other's."
    return Number(
        model.coefficients.loc["bill_length:sex[male]", "p"],
        Mistake("simple_slope_p", female, against_zero),
        Mistake("simple_slope_p", male, against_zero),
        Mistake("subtracted_p", female - male, "Slopes can be subtracted, but their *p*-values cannot."),
        Mistake(
            "dummy_p",
            model.coefficients.loc["sex[male]", "p"],
            "That tests the gap between the sexes at a bill length of zero.",
        ),
        places=3,
        slip_slack=0.0005,
    )


@question(
    "11.9",
    "significant here, but not there",
    "Which test is about the claim that the sexes differ?",
    "Look at the interval for the difference. Which values does it leave open?",
)
def here_not_there() -> Choice:
    return Choice(
        "c",
        Mistake(
            "significant_here_not_there",
            "a",
            "That compares two verdicts. The females' interval includes the males' slope, as well as zero.",
        ),
        Mistake("null_accepted", "b", "The interval for the difference also includes large values."),
        Mistake(
            "compared_p", "d", "A smaller *p* is no test of a steeper slope. Use the test of the difference."
        ),
    )


@question(
    "11.10",
    "people for an interaction",
    "Work out the difference between the two slopes, and set that slider. The sample size does not matter here.",
    "The sentence under the picture gives two sample sizes. You want the one for the difference.",
)
def people() -> Number:
    main, needed = people_needed(0.25**2) or 0, people_needed(0.125**2) or 0
    return Number(
        needed,
        Mistake("main_effect_n", main, "That is enough for the main effect. The interaction needs more."),
        Mistake("per_group", needed / 2, "That is one group. Give the number in all."),
        Mistake(
            "rule_of_four",
            4 * main,
            "Four times is a good approximation. The explorer gives the exact number.",
        ),
        Mistake(
            "sliders_unmoved", people_needed(0.15**2), "That is for the starting values. Move the sliders."
        ),
        places=0,
        also=[sample_size(f2=0.125**2, tested=1, predictors=3)],
    )


@question(
    "11.12",
    "where the lines cross",
    "Where two lines cross, the gap between them is zero.",
    "Take your formula for the gap from 11.4, set it to zero, and solve for the flipper length.",
)
def crossing() -> Number:
    _, b1, b2, b3 = gentoo_coefficients()
    return Number(
        -b2 / b3,
        Mistake(
            "whole_slope",
            -b2 / (b1 + b3),
            "Divide by the difference between the slopes, not by the Gentoo slope.",
        ),
        Mistake(
            "shifted_scale", -b2 / b3 - LENGTH, "That is on the shifted scale. Turn it back into millimetres."
        ),
        places=1,
        slack=0.1,
    )


@question(
    "11.13",
    "dropping a lower-order term",
    "Write the terms out one by one, with `:` for the product.",
    "Two terms are left. Using `*` would bring back the third.",
)
def dropped() -> Number:
    return Number(
        fit(NO_SPECIES).coefficients.loc[GENTOO_PRODUCT, "estimate"],
        Mistake(
            "not_dropped",
            gentoo_coefficients()[3],
            "That is from the full model. `*` puts `species` back in.",
        ),
        Mistake(
            "product_alone",
            fit("flipper_length:species").coefficients.loc[GENTOO_PRODUCT, "estimate"],
            "Those are the right lines, but that row is now the whole Gentoo slope. Keep `flipper_length` too.",
        ),
    )


@question(
    "11.14",
    "the slope under sum coding",
    "Under sum coding, where is the zero of `species`?",
    "A sum-coded intercept is the mean of the groups' intercepts. The same goes for slopes.",
)
def sum_coded() -> Number:
    model = fit(FULL)
    each = slopes(model, "flipper_length", by="species").table["estimate"].to_numpy()
    sizes = model.design_info.rows["species"].value_counts(sort=False).to_numpy()
    return Number(
        each.mean(),
        Mistake("reference_slope", each[0], "That is the Adelie slope. Sum coding has no reference group."),
        Mistake(
            "weighted_by_size",
            each @ sizes / sizes.sum(),
            "That weights each species by its number of birds. Sum coding weights them equally.",
        ),
        Mistake(
            "species_ignored",
            fit("flipper_length").coefficients.loc["flipper_length", "estimate"],
            "That is one line through all the birds, which also reflects the gaps between species.",
        ),
        Mistake(
            "additive",
            fit(ADDITIVE).coefficients.loc["flipper_length", "estimate"],
            "That is the shared slope of parallel lines. Keep the interaction, and each species' own slope.",
        ),
        slack=0.005,
    )
