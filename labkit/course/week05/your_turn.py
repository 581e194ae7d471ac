"""The tasks within week 5's lesson."""

import labkit as lk
from labkit.practice.answers import Choice, Mistake, Number
from labkit.practice.questions import question


@question("5a", "from a question to a model", 'The covariates come after the words "over and above".')
def reduced_model() -> Choice:
    return Choice(
        "b",
        Mistake(
            "tested_predictor",
            "a",
            "Sleep is the predictor that we want to test, so only the full model has it.",
        ),
        Mistake(
            "full_model", "c", "That is the full model. The reduced model leaves out the tested predictor."
        ),
    )


@question(
    "5b", "Type II errors", "Power is the share that detect the effect. All of the other studies miss it."
)
def misses() -> Number:
    studies, power = 200, 0.7
    return Number(
        round(studies * (1 - power)),
        Mistake(
            "detections",
            round(studies * power),
            "That is how many studies detect the effect. How many are left?",
        ),
        Mistake(
            "used_alpha", studies * 0.05, "You used α, which is for studies with *no* effect. Use the power."
        ),
        Mistake(
            "percentage",
            round(100 * (1 - power)),
            "That is the number in every 100 studies. There are 200 here.",
        ),
        places=0,
    )


@question(
    "5c",
    "a sample size",
    "`tested` counts the added slopes. `predictors` counts all of the full model's slopes.",
)
def people_needed() -> Number:
    def needed(power: float = 0.9, tested: int = 3) -> int:
        return lk.sample_size(f2=0.05, power=power, tested=tested, predictors=5)

    return Number(
        needed(),
        Mistake("default_power", needed(power=0.8), "That gives 80% power. This study wants 90%."),
        Mistake(
            "covariates_tested", needed(tested=2), "You tested two slopes. This study adds three predictors."
        ),
        Mistake("all_tested", needed(tested=5), "The covariates are in the model, but they are not tested."),
        places=0,
    )


@question("5d", "keeping some rows", '"5 or less" is written `<= 5`.')
def introverts() -> Number:
    extraversion = lk.load("film_mood")["extraversion"]
    return Number(
        (extraversion <= 5).sum(),
        Mistake(
            "end_left_out",
            (extraversion < 5).sum(),
            "That leaves out the people who scored exactly 5. Use `<=`.",
        ),
        Mistake(
            "wrong_way", (extraversion >= 5).sum(), "Those people scored 5 or *more*. Turn the sign round."
        ),
        Mistake(
            "everyone", len(extraversion), "That is everyone. Keep only the True rows, and then count them."
        ),
        places=0,
    )


@question(
    "5e",
    "the size of a slope",
    "The slope is for one point of anxiety. How many points apart are these people?",
)
def size_of_slope() -> Number:
    model = lk.lm("negative_pre ~ neuroticism + extraversion + trait_anxiety", lk.load("film_mood"))
    slope = model.tests["estimate"]["trait_anxiety"]
    return Number(
        (55 - 30) * slope,
        Mistake(
            "one_point",
            slope,
            "That is for one point of anxiety. Multiply it by the gap between the two people.",
        ),
        Mistake(
            "score_for_gap",
            55 * slope,
            "You multiplied by one person's score. Use the gap between the two scores.",
        ),
        Mistake(
            "ten_points", 10 * slope, "That is for 10 points of anxiety. These two people are further apart."
        ),
        places=1,
    )


@question(
    "5f",
    "reading a residual plot",
    "Sketch the dots on paper. Then compare your sketch with plots A, B and C.",
)
def residual_pattern() -> Choice:
    return Choice(
        "c",
        Mistake("level_band", "a", "In a level band, the dots lie on both sides of zero all the way along."),
        Mistake("funnel", "b", "In a funnel, the spread changes. Here the whole cloud rises and then falls."),
    )
