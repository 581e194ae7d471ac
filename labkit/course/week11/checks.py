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
    "Look again at section 2 of the lesson, where we fit the real data.",
    "Each species needs its own slope. One symbol between two predictors adds both of them and their product.",
    '`model = lk.lm("body_mass ~ ___ * ___", penguins)`',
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
    "Look again at section 2 of the lesson, where we add the two differences.",
    "The row for `flipper_length` is the Adelie slope. The Gentoo product says how much steeper the Gentoo "
    "line is.",
    "`gentoo_slope = ___ + ___`, with the estimates for `flipper_length` and "
    "`flipper_length:species[Gentoo]`.",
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
    "Look again at section 4 of the lesson, on conditional effects.",
    "The gap between two lines changes as we move along them. This coefficient is the gap at one place only.",
    "The gap is *b*₂ + *b*₃ × flipper length. That equals *b*₂ when the flipper length is ___.",
)
def lower_order() -> Choice:
    return Choice(
        "b",
        Mistake(
            "lower_order_as_main",
            "a",
            "That reads it as an average effect. Look at the plot: are Gentoos the lighter birds?",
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
    "Look again at section 4 of the lesson, on the gap between the groups.",
    "You need the two rows that mention Gentoo. One is the gap at zero. The other is how much the gap grows "
    "with each millimetre.",
    "`gap = ___ + ___ * 205`",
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
    "Look again at section 3 of the lesson, on testing the interaction.",
    "Compare your model with the additive model, which keeps both predictors but has parallel lines.",
    '`additive = lk.lm("body_mass ~ ___ + ___", penguins)`, then `test = lk.f_test(___, ___)`, then `slopes_f'
    " = test.f`.",
)
def interaction_f() -> Number:
    full = fit(FULL)
    t = full.coefficients.loc[GENTOO_PRODUCT, "statistic"]
    one_row = "That tests one row, Gentoo against Adelie. The question is about all three slopes."
    return Number(
        f_test(fit(ADDITIVE), full).f,
        Mistake("one_coefficient", t, one_row),
        Mistake("one_coefficient", t**2, one_row),
        Mistake("overall_f", f_test(full).f, "That is the overall *F*, against the null model."),
        Mistake(
            "species_dropped_too",
            f_test(fit("flipper_length"), full).f,
            "Your reduced model has one line for all species, so this tests the intercepts as well as the slopes.",
        ),
    )


@question(
    "11.6",
    "moving zero",
    "Look again at section 5 of the lesson, where we put zero at a score of 6.",
    "Make a new column in which a flipper of 205 mm scores 0. Use it in place of `flipper_length`.",
    '`penguins["flipper_205"] = penguins["flipper_length"] - ___`, then `moved = lk.lm("body_mass ~ ___ * '
    'species", penguins)`.',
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
    "Look again at section 5 of the lesson, on the principle of marginality.",
    "Removing a column fixes its coefficient at zero. Think about what this coefficient measures.",
    "This coefficient is the gap between two lines at ___ mm. If the gap is zero there, the lines must ___.",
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
    "Look again at section 6 of the lesson, on simple slopes.",
    "Each *p* in that table compares one slope with zero. The product's row in the model compares the two "
    "slopes.",
    'Display `bills` to see the names of its rows. Then `difference_p = bills.coefficients.loc["___", "p"]`.',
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
    "Look again at section 6 of the lesson, at its common mistake.",
    "Only the test of the difference compares the two slopes. A large *p* does not show that they are equal.",
    "The males' slope has *p* = ___. The difference has *p* = ___. Which statement claims no more than those "
    "two tests show?",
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
    "Look again at the lesson's Going further, on planning a study.",
    "Set the difference between the two slopes on its slider. The sentence under the pictures then gives the "
    "people needed.",
    "Set *Effect size: slope B − A* to 0.375 − ___. Read the number of people that the interaction needs.",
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
    "Look again at section 4 of the lesson, on the gap between the groups.",
    "Where two lines cross, the gap is zero. The gap starts below zero, and gains the same amount with each "
    "millimetre.",
    "`crossing = ___ / ___`: how far below zero the gap starts, divided by what it gains with each "
    "millimetre.",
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
    "Look again at the lesson's Going further, on dropping a term.",
    "Write out the two remaining terms, with a colon for the product. A star would bring `species` back.",
    '`fan = lk.lm("body_mass ~ ___ + ___:___", penguins)`, then read `fan.estimates`.',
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
    "Look again at the lesson's Going further, on moving zero.",
    "With sum coding, the intercept is the mean of the groups' intercepts. The same goes for the slopes.",
    "`average_slope = (___ + ___ + ___) / 3`, with each species' own slope.",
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


@question(
    "11.15",
    "a difference between slopes",
    "Look again at section 1 of the lesson, on the size of an interaction.",
    "With two groups, the interaction is one slope minus the other slope.",
    "`extra_slope = ___ - ___`, with the second species first.",
)
def first_step() -> Number:
    first, second = 30, 50
    return Number(
        second - first,
        Mistake("reversed", first - second, "The size is right. Start from the second species' slope."),
        Mistake("added", first + second, "That is the two slopes added together. Subtract them."),
    )


@question(
    "11.16",
    "reading the plot",
    "Look again at section 6 of the lesson, where we draw the lines.",
    "The steepest line is the one that rises most for each millimetre.",
    "Run `lk.plot(___)`, with the name of your model. Compare how quickly the three lines rise.",
)
def steepest_line() -> Choice:
    return Choice(
        "c",
        Mistake("reference_line", "a", "The Adelie line rises, but another line rises more quickly."),
        Mistake(
            "parallel_line",
            "b",
            "The Chinstrap line is almost parallel to the Adelie line. Look at the third line.",
        ),
    )


@question(
    "11.17",
    "reading R's output",
    "Look again at the lesson's Writing it up, at the table from R.",
    "The row for `stress` is the slope in the reference group. The row with a colon is the difference between"
    " the slopes.",
    "`therapy_slope = ___ + ___`. Keep the minus sign.",
)
def from_r() -> Number:
    b1, b2, b3 = 0.9, 1.5, -0.6
    return Number(
        b1 + b3,
        Mistake(
            "difference_as_slope",
            b3,
            "That is the difference between the slopes. Add it to the control group's slope.",
        ),
        Mistake("lower_order_as_main", b1, "That is the control group's slope. Add the row with a colon."),
        Mistake(
            "added_dummy",
            b1 + b2,
            "`grouptherapy` changes the intercept. The row with a colon changes the slope.",
        ),
        Mistake("minus_dropped", b1 - b3, "The product's estimate is negative. Keep its minus sign."),
    )


@question(
    "11.18",
    "the faulty sentence",
    "Look again at section 4 of the lesson, at its common mistake.",
    "One sentence reads a conditional effect as though it applied to everyone.",
    "The row `grouptherapy` is the gap between the groups where stress is ___.",
)
def faulty_sentence() -> Choice:
    return Choice(
        "c",
        Mistake(
            "doubted_interaction",
            "a",
            "That sentence is sound. The row with a colon is negative and significant.",
        ),
        Mistake(
            "doubted_simple_slope",
            "b",
            "That sentence is sound. The row for `stress` is the reference group's slope.",
        ),
    )
