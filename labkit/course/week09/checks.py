"""Week 9: the bootstrap and confidence intervals, on film_mood."""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
from scipy import stats

from labkit.course.explorers.coverage import tails
from labkit.course.explorers.shared.violations import NONE
from labkit.data.shipped import load
from labkit.models.linear import lm
from labkit.practice.answers import Choice, Function, Mistake, Number
from labkit.practice.questions import question
from labkit.topics.bootstrap.bootstrap import Bootstrap, bootstrap

SAD, HORROR = "film[sad]", "film[horror]"
ENDS = [0.025, 0.975]


@cache
def resampled() -> Bootstrap:
    return bootstrap(lm("negative_post ~ film", load("film_mood")), draws=2000, seed=9)


class Simulated(Number):
    """A number that depends a little on the student's seed, as do its mistakes."""

    def is_mistake(self, given: np.ndarray, value: Any) -> bool:
        return np.allclose(given, value, rtol=0.08, atol=0.004)


@question(
    "9.1",
    "a resample",
    "A resample is as large as the sample, and is drawn from the sample alone.",
    "Count the scores in each option, and check that each score is one of the original five.",
)
def possible_resample() -> Choice:
    return Choice(
        "c",
        Mistake("smaller_resample", "a", "That has too few scores. A resample has the sample's size."),
        Mistake("new_values", "b", "Some of those scores were never observed. Resampling invents no values."),
        Mistake("larger_resample", "d", "That has too many scores. It would act like a larger study."),
    )


@question(
    "9.2",
    "mending a bootstrap",
    "Print two of the classmate's resamples, sorted. How do they differ?",
    "After a score is picked, it must go back in. Look at the arguments of `random.choice`.",
)
def standard_error_of_a_mean() -> Number:
    scores = load("film_mood").query("film == 'sad'")["negative_post"].to_numpy()
    se = scores.std() / np.sqrt(len(scores))  # where the bootstrap settles as the draws grow
    return Simulated(
        se,
        Mistake(
            "without_replacement",
            0,
            "Every resample still holds every score exactly once, so the means are all the same.",
        ),
        Mistake("sd_of_scores", scores.std(), "That is the SD of the scores. Take the SD of the means."),
        Mistake(
            "divided_by_draws",
            se / np.sqrt(2000),
            "The SD of the means is already the standard error. Do not divide it by anything.",
        ),
        Mistake(
            "divided_by_n",
            se / np.sqrt(len(scores)),
            "Each mean already averages over the people, so do not divide by √*n* again.",
        ),
        slack=0.04,
    )


@question(
    "9.3",
    "a bootstrap standard error",
    "A standard error is the spread of an estimate over many samples.",
    'The resamples stand in for those samples, and their estimates are in `result.draws["film[sad]"]`.',
)
def standard_error() -> Number:
    draws = resampled().draws[SAD]
    return Number(
        draws.std(),
        Mistake(
            "divided_by_draws",
            draws.std() / np.sqrt(len(draws)),
            "You divided by the root of the number of draws, as if each draw were a new person.",
        ),
        Mistake("variance", draws.var(), "That is the variance of the draws. Take its square root."),
        Mistake("mean_of_draws", draws.mean(), "That is the centre of the draws, not their spread."),
    )


@question(
    "9.4",
    "a 90% interval",
    "A 90% interval leaves out 10% of the draws in all, shared between the two tails.",
    "`np.quantile` takes the draws and a list of two shares, each between 0 and 1.",
)
def ninety() -> Number:
    draws, model = resampled().draws[SAD], resampled().model
    estimate, se = model.coefficients.loc[SAD, ["estimate", "se"]]
    return Number(
        np.quantile(draws, [0.05, 0.95]),
        Mistake("ninety_five", np.quantile(draws, ENDS), "That is the 95% interval."),
        Mistake(
            "ten_in_each_tail",
            np.quantile(draws, [0.1, 0.9]),
            "That leaves 10% out of each tail, and so keeps only 80%.",
        ),
        Mistake(
            "percentile_for_quantile",
            np.percentile(draws, [0.05, 0.95]),
            "`np.percentile` counts from 0 to 100. For shares from 0 to 1, use `np.quantile`.",
        ),
        Mistake(
            "t_interval",
            estimate + se * stats.t.ppf([0.05, 0.95], model.df_residual),
            "That is the *t* interval. Cut the draws themselves.",
        ),
    )


@question(
    "9.5",
    "what the 90% means",
    "What would change if the experiment were run again: the true difference, or the interval?",
    "Think of the lesson's last explorer. What was being counted there?",
)
def meaning() -> Choice:
    return Choice(
        "b",
        Mistake(
            "probability_of_this_interval",
            "a",
            "The true difference is fixed, and so are these two ends. The 90% belongs to the method.",
        ),
        Mistake(
            "share_of_people",
            "c",
            "The interval is for a difference between means. People vary far more than that.",
        ),
        Mistake(
            "share_of_replications",
            "d",
            "Repeats centre on the truth, not on our estimate, so on average fewer than that land in our interval.",
        ),
    )


@question(
    "9.6",
    "more draws, or more people",
    "Which of the two changes brings new information about the population?",
    "A standard error shrinks with the square root of the sample size. Try both sliders in `lk.explore.bootstrap()`.",
)
def widths() -> Number:
    message = "More draws only steady the ends. They reuse the same people, and add no information."
    return Number(
        (1, 0.5),
        Mistake("draws_for_data", (0.5, 0.5), message),
        Mistake("draws_for_data", (0.25, 0.25), message),
        Mistake("no_square_root", (1, 0.25), "The first is right. The width falls with √*n*, not with *n*."),
        Mistake("swapped", (0.5, 1), "The two are swapped. Give the one for more draws first."),
        Mistake("inverted", (1, 2), "More people make it narrower, so that number is below 1."),
        places=1,
    )


@question(
    "9.7",
    "sad against horror",
    "Both coefficients compare a film with comedy, so their difference compares the two films.",
    "Subtract one column of `result.draws` from the other. Then cut those differences.",
)
def difference() -> Number:
    sad, horror = resampled().draws[SAD], resampled().draws[HORROR]
    sad_ends, horror_ends = np.quantile(sad, ENDS), np.quantile(horror, ENDS)
    message = "The ends of two intervals do not subtract. Subtract within each resample, and then cut."
    return Number(
        np.quantile(sad - horror, ENDS),
        Mistake("subtracted_ends", sad_ends - horror_ends, message),
        Mistake("subtracted_ends", sad_ends - horror_ends[::-1], message),
        Mistake("reversed", np.quantile(horror - sad, ENDS), "That is horror minus sad."),
        Mistake("against_comedy", sad_ends, "That compares the sad film with comedy."),
        Mistake("ninety", np.quantile(sad - horror, [0.05, 0.95]), "That is a 90% interval."),
    )


@question(
    "9.8",
    "when the two disagree",
    "`film[nature]` compares two of the four groups. Look at their SDs, and at the other two.",
    "The usual standard error uses one residual SD for everyone. Which groups is it worked out from?",
)
def why_narrower() -> Choice:
    return Choice(
        "d",
        Mistake("draws_for_data", "a", "Resamples reuse the same people, so they add no information."),
        Mistake(
            "always_narrower",
            "b",
            "In the lesson, the bootstrap's standard error for self-efficacy was the larger one.",
        ),
        Mistake("group_size", "c", "The usual standard error allows for the groups' sizes too."),
    )


@question(
    "9.9",
    "coverage, from the explorer",
    "Leave the violation at *none* and the level at 95%, and move the sample size.",
    "Read the bootstrap's coverage from the numbers under the picture, not from the 20 studies drawn.",
)
def small_sample_coverage() -> Number:
    usual, percentile = (tails(NONE, 20) > 0.025).mean(axis=1)
    return Number(
        percentile,
        Mistake(
            "claimed_level", usual, "That is about what the interval claims, and what the *t* interval gives."
        ),
        Mistake(
            "miss_rate", 1 - percentile, "That is the share that miss. Coverage is the share that catch."
        ),
        slack=0.002,
    )


@question(
    "9.11",
    "who is left out",
    "What is the chance that one pick misses a particular person?",
    "The picks are independent, and all of them must miss.",
)
def left_out() -> Number:
    n = 8
    return Number(
        (1 - 1 / n) ** n,
        Mistake("one_pick", 1 - 1 / n, "That is for one pick. A resample has as many picks as people."),
        Mistake("included", 1 - (1 - 1 / n) ** n, "That is the chance of being picked at least once."),
        Mistake(
            "large_sample", np.exp(-1), "That is the value for a large sample. Work it out for this one."
        ),
        places=3,
    )


def _interval(shares: list[float], paired: bool = True) -> Callable[..., np.ndarray]:
    def correlation_interval(x: np.ndarray, y: np.ndarray, resamples: np.ndarray) -> np.ndarray:
        return np.quantile(
            [np.corrcoef(x[rows] if paired else x, y[rows])[0, 1] for rows in resamples], shares
        )

    return correlation_interval


@question(
    "9.12",
    "your own bootstrap",
    "`for rows in resamples:` gives one resample's row numbers at a time.",
    "Pick the same `rows` from both arrays, keep each correlation in a list, and cut the list.",
)
def own_bootstrap() -> Function:
    random = np.random.default_rng(9)
    samples = [random.standard_normal((2, n)).cumsum(axis=0) for n in (15, 40)]
    return Function(
        _interval(ENDS),
        Mistake(
            "pairs_broken",
            _interval(ENDS, paired=False),
            "Only `y` was resampled, which parts each person's two scores. Pick the same rows from both.",
        ),
        Mistake("ninety", _interval([0.05, 0.95]), "That is a 90% interval. Leave 2.5% in each tail."),
        trials=[(x, y, random.integers(len(x), size=(200, len(x)))) for x, y in samples],
        returns="two numbers, the lower end and the upper end",
    )


@question(
    "9.13",
    "what to resample",
    "A resample should be made in the way that the sample was. What did the researchers recruit?",
    "Which units are independent of each other: the rows, or something larger?",
)
def what_to_resample() -> Choice:
    return Choice(
        "a",
        Mistake(
            "rows_of_clusters",
            "b",
            "Resampling rows treats them as independent, just as the *t* interval does.",
        ),
        Mistake("draws_for_independence", "c", "More draws repeat the same mistake more often."),
        Mistake(
            "within_clusters",
            "d",
            "Then every resample has the same people, so it cannot show how samples of people vary.",
        ),
    )
