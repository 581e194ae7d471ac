"""Week 8: assumptions, influence and collinearity, on film_mood and anscombe."""

from collections.abc import Callable

import numpy as np
import pandas as pd
from scipy import stats

from labkit.course.explorers.assumptions import SIZES, false_positive_rates
from labkit.course.explorers.shared.violations import CLUSTERS, NONE, SPREAD
from labkit.data.shipped import load
from labkit.models.linear import LinearModel, lm
from labkit.practice.answers import Choice, Function, Mistake, Number
from labkit.practice.questions import question
from labkit.topics.diagnostics.vif import vif
from labkit.topics.influence.influence import influence

FORMULA = "negative_post ~ film + trait_anxiety"
EXTREME_ROW = 95


def fit(formula: str = FORMULA) -> LinearModel:
    return lm(formula, load("film_mood"))


def third_set() -> pd.DataFrame:
    return load("anscombe").query("dataset == 'III'")


@question(
    "8.1",
    "one line, four data sets",
    'Fit the line to set II alone, and look at `lk.plot(line, "residuals_fitted")`.',
    "Do the residuals form a level band? If not, is the fault in a row or two, or in the model's shape?",
)
def remedy_for_set_two() -> Choice:
    return Choice(
        "b",
        Mistake("delete_for_curve", "a", "Without those rows, the rest would still lie on the same arch."),
        Mistake(
            "more_data_for_curve",
            "c",
            "More rows would trace the same pattern more clearly. They cannot change the model's shape.",
        ),
        Mistake(
            "trusted_p", "d", "All four sets have nearly the same *p*, so it cannot show that a line fits."
        ),
    )


@question(
    "8.2",
    "leverage by hand",
    "Leverage uses only the predictor: the row's distance from the mean, against everyone's.",
    "Square that distance, and divide by the sum of all the squared distances. One more term depends on *n*.",
)
def leverage_by_hand() -> Number:
    data = third_set()
    dx, dy, n = data["x"] - data["x"].mean(), data["y"] - data["y"].mean(), len(data)
    row = data.index[data["x"] == 12][0]
    share = dx[row] ** 2 / np.sum(dx**2)
    return Number(
        1 / n + share,
        Mistake("no_one_over_n", share, "A term is missing. Even a row at the mean has some leverage."),
        Mistake("not_squared", 1 / n + dx[row] / np.sum(dx**2), "Square the row's distance from the mean."),
        Mistake(
            "outcome_for_predictor",
            1 / n + dy[row] ** 2 / np.sum(dy**2),
            "That uses `y`. Leverage depends only on the predictor.",
        ),
        Mistake(
            "all_sets_n", 1 / (4 * n) + share, "Your *n* counts all four sets. Only set III is in this fit."
        ),
        places=3,
    )


@question(
    "8.3",
    "the most influential row",
    "Influence is how far the fit moves when a row is left out. Which column of `lk.influence` measures that?",
    "Fit the line to `third`, and find the label of the largest value in that column.",
)
def most_influential() -> Number:
    data = third_set()
    cooks_d = influence(lm("y ~ x", data)).table["cooks_d"]
    message = "That row ties for the highest leverage, but it lies fairly near the other rows' line."
    return Number(
        cooks_d.idxmax(),
        Mistake("leverage_for_influence", data["x"].idxmax(), message),
        Mistake("leverage_for_influence", data["x"].idxmin(), message),
        Mistake(
            "position_for_label",
            cooks_d.argmax(),
            "That is the row's position within set III. Give its label, printed on the left of the table.",
        ),
        places=0,
    )


@question(
    "8.4",
    "what should be normal",
    "The assumption is about the errors. What stands in for them in a sample?",
    "A fitted model keeps what it leaves unexplained for each person. Pass that to `stats.skew`.",
)
def skewness() -> Number:
    model = fit()
    return Number(
        stats.skew(model.residuals),
        Mistake(
            "normality_of_outcome",
            stats.skew(model.y),
            "That is the outcome's skewness. The model does not assume that the outcome is normal.",
        ),
        Mistake(
            "normality_of_predictor",
            stats.skew(load("film_mood")["trait_anxiety"]),
            "That is a predictor's skewness. A predictor may have any shape.",
        ),
        Mistake(
            "normality_of_fitted",
            stats.skew(model.fitted),
            "Those are the fitted values. The assumption is about what the model leaves over.",
        ),
        also=[model.residuals.skew()],
    )


@question(
    "8.5",
    "reading the plots",
    "Two assumptions are visibly broken. Name one from each plot.",
    "In the lesson's explorer, which of those two raised the false-positive rate in a large sample?",
)
def main_worry() -> Choice:
    return Choice(
        "c",
        Mistake(
            "skew_biases",
            "a",
            "Skew does not bias the estimates, and with this many people it does little to their tests.",
        ),
        Mistake(
            "independence_from_plot",
            "b",
            "These plots cannot show dependence. That comes from the design, and each row here is a different person.",
        ),
        Mistake("large_n_cures_all", "d", "A large sample protects against non-normal errors, and no more."),
    )


@question(
    "8.6",
    "Cook's distance by hand",
    "Cook's distance multiplies a part that comes from the residual by a part that comes from the leverage.",
    "Use the `standardized` column. For *k*, count slopes: how many does a factor with four levels need?",
)
def cooks_by_hand() -> Number:
    model = fit()
    row = influence(model).table.loc[EXTREME_ROW]
    r, h, k = row["standardized"], row["leverage"], model.df_model
    pull = h / (1 - h)
    return Number(
        row["cooks_d"],
        Mistake("intercept_forgotten", r**2 / k * pull, "Divide by *k* + 1: the intercept can move too."),
        Mistake("variables_for_slopes", r**2 / 3 * pull, "*k* counts slopes, and `film` has more than one."),
        Mistake(
            "studentised",
            row["studentized"] ** 2 / (k + 1) * pull,
            "That uses the studentised residual. The formula takes the standardised one.",
        ),
        Mistake("one_slope", r**2 / 2 * pull, "The lesson's model had one slope. Count this model's."),
        Mistake("not_squared", r / (k + 1) * pull, "Square the standardised residual."),
        Mistake("leverage_undivided", r**2 / (k + 1) * h, "The leverage enters as *h* / (1 − *h*)."),
        places=3,
        slack=0.001,
    )


@question(
    "8.7",
    "with and without",
    "`lk.sensitivity` takes the model, and the labels to leave out in `without=`.",
    "In its `.table`, find the row for `trait_anxiety` and the column for the second fit's estimate.",
)
def slope_without() -> Number:
    def slope(without: list[int]) -> float:
        return lm(FORMULA, load("film_mood").drop(without)).coefficients.at["trait_anxiety", "estimate"]

    return Number(
        slope([EXTREME_ROW]),
        Mistake(
            "still_included",
            slope([]),
            "That person is still in. `drop` returns a new table, and leaves the old one as it was.",
        ),
        Mistake(
            "change_for_estimate",
            slope([EXTREME_ROW]) - slope([]),
            "That is the change in the slope. Give the new slope itself.",
        ),
        Mistake(
            "dropped_all_flagged",
            slope(list(influence(fit()).flagged.index)),
            "That leaves out every flagged row. Leave out only the one person.",
        ),
        places=3,
    )


@question(
    "8.8",
    "what to do about one person",
    "Compare this person's scores with each other. Does anything suggest a slip in recording?",
    "The lesson gave two reasons that justify removing a row. Does either hold here?",
)
def what_to_do() -> Choice:
    return Choice(
        "a",
        Mistake(
            "deleted_legitimate_case",
            "b",
            "A rule of thumb is a prompt to look. These scores agree with each other, and nothing suggests an error.",
        ),
        Mistake(
            "chose_by_p", "c", "Choosing the analysis by its result makes the reported *p* too flattering."
        ),
        Mistake("invented_value", "d", "That replaces a real answer with one that nobody gave."),
    )


@question(
    "8.9",
    "a VIF by hand",
    "A VIF asks how well the other predictors can predict this one. The outcome plays no part.",
    "Fit a model with `trait_anxiety` on the left of the `~`, and put its `.r2` into the formula.",
)
def vif_by_hand() -> Number:
    model = fit(f"{FORMULA} + neuroticism + extraversion")
    right = vif(model).table.at["trait_anxiety", "gvif"]
    return Number(
        right,
        Mistake(
            "outcome_r2",
            1 / (1 - model.r2),
            "That uses the *R*² for predicting mood. It needs the *R*² for predicting `trait_anxiety`.",
        ),
        Mistake("r2_for_vif", 1 - 1 / right, "That is the right *R*². Now turn it into a VIF."),
        Mistake("tolerance", 1 / right, "That is 1 − *R*², called the tolerance. One step is left."),
        Mistake("root_of_vif", np.sqrt(right), "That is the inflation of the SE, the VIF's square root."),
        Mistake(
            "factor_left_out",
            1 / (1 - fit("trait_anxiety ~ neuroticism + extraversion").r2),
            "`film` is one of the other predictors too.",
        ),
        Mistake(
            "one_other_predictor",
            1 / (1 - fit("trait_anxiety ~ neuroticism").r2),
            "That uses only `neuroticism`. Predict from all the other predictors together.",
        ),
    )


@question(
    "8.10",
    "two rows a person",
    "How many independent people are there, and how many rows does the classmate's model count?",
    'Group `stacked` by `"person"`, take the means, and fit the same formula to those.',
)
def one_row_a_person() -> Number:
    def t(data: pd.DataFrame) -> float:
        return lm("tension ~ neuroticism", data).coefficients.at["neuroticism", "statistic"]

    mood = load("film_mood")
    before, after = (mood.assign(tension=mood[f"tension_{time}"]) for time in ("pre", "post"))
    half = "That uses only one of each person's two scores. Use their mean."
    return Number(
        t(mood.assign(tension=(before["tension"] + after["tension"]) / 2)),
        Mistake(
            "clustered_rows",
            t(pd.concat([before, after], ignore_index=True)),
            "That still counts every person twice. The model needs one row for each.",
        ),
        Mistake("one_score_only", t(before), half),
        Mistake("one_score_only", t(after), half),
    )


@question(
    "8.11",
    "false positives, from the explorer",
    "Choose the violation from the menu, then move the sample size.",
    "Read *false positives (long run)*, not this sample's *p*, and turn the percentage into a proportion.",
)
def real_rate() -> Number:
    rates = {kind: each[SIZES.index(400)] for kind, each in false_positive_rates(SIZES).items()}
    return Number(
        rates[SPREAD],
        Mistake("claimed_rate", rates[NONE], "That is about the rate that the test claims. Check the menu."),
        Mistake("other_violation", rates[CLUSTERS], "That is the rate for clustered rows. Check the menu."),
        slack=0.002,
    )


def _by_deletion(extra: int = 0, own_noise: bool = False) -> Callable[[np.ndarray, np.ndarray, int], float]:
    def cooks_distance(x: np.ndarray, y: np.ndarray, row: int) -> float:
        keep = np.arange(len(y)) != row
        fitted, refitted = x @ np.linalg.lstsq(x, y)[0], x @ np.linalg.lstsq(x[keep], y[keep])[0]
        left_over = (y - refitted)[keep] if own_noise else y - fitted
        noise = np.sum(left_over**2) / (len(left_over) - x.shape[1])
        return float(np.sum((fitted - refitted) ** 2) / ((x.shape[1] + extra) * noise))

    return cooks_distance


@question(
    "8.13",
    "Cook's distance by deletion",
    "Find the coefficients twice: from all the rows, and from all but one. Predict *every* row from each.",
    "`x @ coefficients` gives fitted values. `x.shape[1]` is *k* + 1, and *s*² is RSS over the residual df.",
)
def cooks_by_deletion() -> Function:
    random = np.random.default_rng(8)
    trials = [
        (np.column_stack([np.ones(n), random.standard_normal((n, k))]), random.standard_normal(n), row)
        for n, k, row in ((12, 1, 0), (30, 3, 7), (20, 2, 19))
    ]
    return Function(
        _by_deletion(),
        Mistake(
            "intercept_twice", _by_deletion(1), "The columns already include the intercept, so do not add 1."
        ),
        Mistake("intercept_forgotten", _by_deletion(-1), "Divide by *k* + 1, the number of columns."),
        Mistake("noise_without_row", _by_deletion(own_noise=True), "Take *s*² from the fit to all the rows."),
        trials=trials,
        returns="one number, the row's Cook's distance",
    )


@question(
    "8.14",
    "a residual of zero",
    "Plot set IV. What would be left of the predictor without the lone row?",
    "Change that row's `y` to anything you like, refit, and look at its residual again.",
)
def leverage_of_one() -> Choice:
    return Choice(
        "d",
        Mistake(
            "small_residual_is_safe",
            "a",
            "Its residual would be zero whatever its outcome, so that says nothing in the line's favour.",
        ),
        Mistake("residual_for_influence", "b", "Move its `y` and refit: the whole line swings with it."),
        Mistake("delete_and_refit", "c", "The other rows all have the same `x`, so they give no slope."),
    )
