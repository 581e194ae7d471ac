"""The bootstrap and its intervals."""

from math import sqrt

from numpy.random import Generator
from scipy import stats

from labkit.course.shared.studies import decimal, one_of, shuffled, survey, whole
from labkit.practice.answers import Mistake
from labkit.practice.drills.kinds import Task, kind
from labkit.practice.drills.layout import over, short, table, worked
from labkit.practice.drills.marking import calculated, lettered


@kind("drawing a resample")
def resample(rng: Generator) -> Task | None:
    study, n = survey(rng), whole(rng, 5, 7)
    *scores, stranger = shuffled(rng, range(35, 65))[: n + 1]
    drawn, other = ([one_of(rng, scores) for _ in range(n)] for _ in range(2))
    if len(set(drawn)) == n:
        return None

    def row(values: list[int]) -> str:
        return ", ".join(map(str, values))

    options, answer = lettered(
        rng,
        row(drawn),
        Mistake(
            "without_replacement",
            row(shuffled(rng, scores)[: n - 1]),
            "That leaves one person out and repeats nobody. A resample has *n* cases, drawn with replacement.",
        ),
        Mistake("too_large", row([*other, *drawn[:2]]), "A resample is the same size as the sample."),
        Mistake(
            "new_value",
            row(shuffled(rng, [stranger, *other[1:]])),
            "One of those scores is not in the sample. A resample invents nobody.",
        ),
    )
    return Task(
        [
            f"In a made-up pilot study, {n} {study.people} have these {study.outcome} scores: {row(sorted(scores))}.",
            "**Which of these could be a bootstrap resample?**",
            *options,
        ],
        answer,
        [
            "A resample is *n* cases drawn from your *n*, with replacement, so some can appear more than once.",
            f"Only {row(drawn)} has exactly {n} scores that all come from the sample.",
        ],
    )


@kind("more draws and more people")
def draws_or_people(rng: Generator) -> Task:
    study = survey(rng)
    n, se, draws = whole(rng, 40, 120), decimal(rng, 0.12, 0.4, 3), one_of(rng, (1000, 2000))
    people, more = one_of(rng, (4, 16)), one_of(rng, (5, 10))
    return Task(
        [
            f"{study.opening(n, 1)} From {draws} bootstrap draws, the slope's standard error is {se:.3f}. A new "
            f"study will sample {n * people} {study.people} from the same population, and take {draws * more} draws.",
            "**Going by the first study, what standard error should it expect?**",
        ],
        calculated(
            lambda step: se / step(sqrt(people)),
            Mistake(
                "draws_for_data",
                se / sqrt(more),
                "More draws steady the estimate of an SE. They do not shrink it.",
            ),
            Mistake(
                "both_counted",
                se / sqrt(people * more),
                "Only one of the two changes brings new information.",
            ),
            Mistake(
                "no_root",
                se / people,
                "It shrinks more slowly than that. Four times the people only halve it.",
            ),
            Mistake("unchanged", se, "The extra draws leave it as it was, but the extra people do not."),
            places=3,
        ),
        [
            "The number of draws plays no part. Each time that *n* grows fourfold, the SE roughly halves.",
            worked(
                r"SE_\text{new}",
                r"SE \times \sqrt{" + over("n", r"n_\text{new}") + "}",
                rf"{short(se)} \times \sqrt{{{over(n, n * people)}}}",
                se / sqrt(people),
            ),
        ],
    )


@kind("reading a percentile interval")
def percentile_interval(rng: Generator) -> Task:
    study = survey(rng)
    x, shares = study.predictors[0], [0.025, 0.05, 0.5, 0.95, 0.975]
    b, se, skew = study.slope(rng, x), decimal(rng, 0.12, 0.3), decimal(rng, -0.05, 0.05)
    cuts = [round(b + se * (z + skew * z**2), 2) for z in stats.norm.ppf(shares).tolist()]
    wide, narrow = (f"[{cuts[end]:z.2f}, {cuts[-1 - end]:z.2f}]" for end in (0, 1))
    long_run = "About 95% of intervals made in this way, from new samples, would contain the true slope."
    options, answer = lettered(
        rng,
        f"{wide}. {long_run}",
        Mistake("five_each_end", f"{narrow}. {long_run}", "Cutting 5% off each end leaves only 90%."),
        Mistake(
            "this_intervals_probability",
            f"{wide}. There is a probability of 95% that the true slope lies between these two numbers.",
            "The true slope is either in this interval or not. The 95% describes the method.",
        ),
        Mistake(
            "share_of_people",
            f"{wide}. About 95% of the {study.people} have a slope of their own between these two numbers.",
            "The interval is about the population's one slope, not about individuals.",
        ),
    )
    return Task(
        [
            f"{study.opening(whole(rng, 80, 200), 1)} The slope is bootstrapped, and the draws are sorted.",
            table({"share of draws below": [f"{100 * share:g}%" for share in shares], "slope": cuts}),
            "**Which gives the 95% percentile interval, and reads it correctly?**",
            *options,
        ],
        answer,
        [
            f"The middle 95% leaves 2.5% at each end, so it runs from the 2.5% point to the 97.5% point: {wide}.",
            "The 95% is a claim about the method's long run, not about this one interval.",
        ],
    )
