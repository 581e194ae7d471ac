"""Solves every kind of drill from its printed text alone, as a student would, with none of labkit's code.

A solver has its kind's name. It passes each step that a student might round through `r`, and asserts whatever
else must hold for the printed numbers to have come from one data set.
"""

import re
from itertools import combinations
from math import exp, floor, log, log10, sqrt

import numpy as np
import pytest
from scipy import stats
from statsmodels.stats.multitest import multipletests

import labkit as lk
from labkit.practice.course import Course
from labkit.practice.drills.kinds import kinds_for


def numbers_in(text):
    return [float(each) for each in re.findall(r"-?\d*\.?\d+", text)]


def names_in(text):
    return re.split(", | and | or ", text)


class Printed:
    def __init__(self, problem):
        lines = str(problem).split("\nTo answer, copy")[0].splitlines()[1:]
        self.options = {line[1]: line[4:] for line in lines if re.match(r"\(\w\) ", line)}
        self.rows = [re.split("  +", line.strip()) for line in lines if "  " in line][1:]
        self.text = " ".join(line for line in lines if "  " not in line and not re.match(r"\(|stats\.", line))
        self.numbers = numbers_in(self.text)

    def find(self, pattern):
        return re.search(pattern, self.text)[1]

    def column(self, place):
        return np.array([float(row[place]) for row in self.rows])

    def count(self, opening):
        """How many names are listed after these words."""
        return len(names_in(self.find(opening + r" ([a-z, ]+?)(\.| raises)")))

    def factors(self):
        return [names_in(levels) for levels in re.findall(r"\(([a-z, ]+)\)", self.text)]

    def the_option(self, is_right):
        [letter] = [letter for letter, wording in self.options.items() if is_right(wording)]
        return letter


SOLVERS = {}


def solver(function):
    SOLVERS[function.__name__] = function
    return function


def f_ratio(r, fall, slopes, rss, df):
    assert fall > 0 and rss > 0 and df >= 15
    return r(fall / slopes) / r(rss / df)


@solver
def residual(page, r):
    _, intercept, slope, x, y = page.numbers
    return y - r(np.polyval([slope, intercept], x))


@solver
def least_squares_slope(page, r):
    return np.polyfit(page.column(0), page.column(1), 1)[0]


@solver
def extrapolation(page, r):
    least, most = page.numbers[-2:]
    return page.the_option(lambda option: not least <= numbers_in(option)[0] <= most)


@solver
def simple_or_partial(page, r):
    model, x = "second" if "same score" in page.text else "first", page.find(r"person B on (\w+)")
    [slope] = [float(row[2]) for row in page.rows if row[:2] == [model, x]]
    return slope * page.numbers[1]


@solver
def centred_intercept(page, r):
    return sum(map(r, page.column(1) * [1, *page.numbers[1:]]))


@solver
def standardised_slope(page, r):
    n, slope, sd_y, squares = page.numbers
    assert slope**2 * squares < sd_y**2 * (n - 1)  # MSS < TSS
    return slope * r(sqrt(r(squares / (n - 1)))) / sd_y


@solver
def t_test(page, r):
    n, slope, se = page.numbers
    df = n - page.count("from") - 1
    return df, stats.f.sf(r(slope / se) ** 2, 1, df)


@solver
def meaning_of_p(page, r):
    n, df, t, p = page.numbers
    assert df == n - 2 and p == pytest.approx(stats.f.sf(t**2, 1, df), abs=0.0005)
    return page.the_option(lambda option: re.match(f"If the true .* {100 * p:.1f}% .* far from zero", option))


@solver
def r_squared(page, r):
    n, tss, rss = page.numbers
    return (tss - rss) / tss, 1 - r(rss / (n - page.count("from") - 1)) / r(tss / (n - 1))


@solver
def f_table(page, r):
    (n,), k, (mss, rss, tss) = page.numbers, page.count("from"), page.column(1)
    assert mss + rss == pytest.approx(tss)
    return k, n - k - 1, mss / k, rss / (n - k - 1), f_ratio(r, mss, k, rss, n - k - 1)


@solver
def incremental(page, r):
    (n,), k, extra, rss = page.numbers, page.count("from"), page.count("adds"), page.column(1)
    slopes = np.array([k, k + extra])
    tss = rss * (1 + page.column(2) * slopes / (n - slopes - 1))
    assert tss[0] == pytest.approx(tss[1], rel=0.002)  # both overall Fs imply one TSS
    return f_ratio(r, rss[0] - rss[1], extra, rss[1], n - k - extra - 1)


@solver
def p_from_f(page, r):
    (n, f), extra = page.numbers, page.count("adds")
    df = n - page.count("from") - extra - 1
    return extra, df, stats.beta.cdf(df / (df + extra * f), df / 2, extra / 2)


@solver
def f_squared(page, r):
    _, reduced, full = page.numbers
    return (1 - reduced) / (1 - full) - 1


@solver
def nested_pair(page, r):
    models = {label: (set(terms.split(" + ")), rows) for label, terms, rows in page.rows}

    def can_be_tested(option):
        (one, rows), (other, other_rows) = (models[label] for label in re.findall("[A-D]", option))
        return rows == other_rows and (one < other or other < one)

    return page.the_option(can_be_tested)


@solver
def criteria(page, r):
    (n, rss), k = page.numbers, page.count("from")
    misfit = n * r(log(r(rss / n)), 3)
    return misfit + 2 * k, misfit + r(log(n)) * k


@solver
def choosing(page, r):
    (n,), models = page.numbers, [set(row[0].split(" + ")) for row in page.rows]
    assert not any(one <= other or other <= one for one, other in combinations(models, 2))
    minus_twice_log_likelihood = n * (np.log(2 * np.pi * page.column(1) / n) + 1)
    penalty = (2 if "AIC" in page.text else log(n)) * np.array([len(model) + 2 for model in models])
    best = models[np.argmin(minus_twice_log_likelihood + penalty)]
    return page.the_option(lambda option: set(names_in(option.removeprefix("the model with "))) == best)


@solver
def treatment_mean(page, r):
    level = page.find(r"mean of the (\w+) group")
    return page.column(1) @ [row[0] in ("intercept", level) for row in page.rows]


@solver
def one_way_f(page, r):
    (n, tss, rss), g = page.numbers, len(page.factors()[0])
    return g - 1, n - g, f_ratio(r, tss - rss, g - 1, rss, n - g)


@solver
def factor_test(page, r):
    # Rebuild a sample that has the two printed t values, and see that it gives both printed Fs.
    each, options = int(page.numbers[0]) // 3, " ".join(page.options.values())
    ts = [
        float(re.search(rf"{level} coefficient: \S+ = (\S+),", options)[1]) for level in page.factors()[0][1:]
    ]
    groups = [stats.zscore(np.arange(each), ddof=1) + t * sqrt(2 / each) for t in (0, *ts)]
    line = stats.linregress(np.repeat([1, 2, 3], each), np.concatenate(groups))
    printed = {int(df): float(f) for df, f in re.findall(r"F\((\d), \d+\) = (\S+),", options)}
    expected = {1: (line.slope / line.stderr) ** 2, 2: stats.f_oneway(*groups).statistic}
    assert printed == pytest.approx(expected, abs=0.00501)
    return page.the_option(lambda option: f"F(2, {3 * each - 3})" in option)


@solver
def sum_coefficients(page, r):
    g, levels = len(page.rows), [row[0] for row in page.rows]
    assert page.column(1).sum() == page.numbers[0]
    design = np.column_stack([np.ones(g), np.vstack([np.eye(g - 1), -np.ones(g - 1)])])
    b = np.linalg.solve(design, page.column(2))
    return b[0], b[1 + levels.index(page.find(r"coefficient for (\w+)"))]


@solver
def missing_level(page, r):
    assert page.find(r"mean of the (\w+) group") not in [row[0] for row in page.rows]
    b0, *effects = page.column(1)
    return b0 * (len(effects) + 1) - sum(b0 + effect for effect in effects)


@solver
def contrast(page, r):
    left, right = (
        np.mean([float(mean) for level, mean in page.rows if level in side])
        for side in page.find("contrast: (.*)").split("minus")
    )
    return left - right


@solver
def cooks_distance(page, r):
    (n,), k, h, residuals = page.numbers, page.count("from"), page.column(1), page.column(2)
    assert (h > 1 / n).all() and h.sum() < k + 1 and (residuals**2).sum() < n - k - 1
    return max(r(r(e**2) / (k + 1)) * r(hat / (1 - hat)) for hat, e in zip(h, residuals, strict=True))


@solver
def variance_inflation(page, r):
    vif = 1 / (1 - page.numbers[-1])
    return vif, sqrt(r(vif))


@solver
def next_step(page, r):
    advice = {"skewed": "plot of the residuals", "Cook's": "report both", "times": "one row a person"}
    [words] = [words for sign, words in advice.items() if sign in page.text]
    return page.the_option(lambda option: words in option)


@solver
def resample(page, r):
    n, *scores = page.numbers
    assert len(scores) == n
    return page.the_option(
        lambda option: len(numbers_in(option)) == n and set(numbers_in(option)) <= set(scores)
    )


@solver
def draws_or_people(page, r):
    n, _, se, new_n, _ = page.numbers
    return se / r(sqrt(new_n / n))


@solver
def percentile_interval(page, r):
    cuts = dict(page.rows)
    assert (np.diff(page.column(1)) > 0).all()
    return page.the_option(
        lambda option: option.startswith(f"[{cuts['2.5%']}, {cuts['97.5%']}]") and "of intervals" in option
    )


def predicted(page, x, z):
    return page.column(1) @ [1, x, z, x * z]


@solver
def group_slope(page, r):
    group = page.find(r"in the (\w+) group\?")
    z = int(page.find(group + r" \(coded (\d)"))
    return predicted(page, 1, z) - predicted(page, 0, z)


@solver
def gap_at_a_score(page, r):
    mean, raw = page.numbers[-2:]
    one, other = (
        int(page.find(group + r" \(coded (\d)")) for group in page.find(r"(\w+ minus \w+)").split(" minus ")
    )
    return predicted(page, raw - mean, one) - predicted(page, raw - mean, other)


@solver
def slopes_differ(page, r):
    slopes, ses = page.column(1), page.column(2)
    assert (2 * stats.t.sf(abs(slopes / ses), page.numbers[0] - 4) < 0.05).sum() == 1
    assert f"{page.rows[1][0]} minus {page.rows[0][0]}" in page.text
    return (slopes[1] - slopes[0]) / r(sqrt(sum(map(r, ses**2))))


@solver
def simple_slope(page, r):
    mean, sd = page.numbers[-2:]
    z = mean + sd if "above" in page.text else mean - sd
    return predicted(page, 1, z) - predicted(page, 0, z)


@solver
def after_centring(page, r):
    _, mean_x, mean_z = page.numbers
    corners = [(0, 0), (1, 0), (0, 1), (1, 1)]
    y = [predicted(page, mean_x + x, mean_z + z) for x, z in corners]
    return np.linalg.solve([[1, x, z, x * z] for x, z in corners], y)[[1, 3]]


@solver
def johnson_neyman(page, r):
    _, low, high, least, most = page.numbers
    return page.the_option(lambda score: least <= int(score) <= most and not low <= int(score) <= high)


@solver
def cell_mean(page, r):
    cell = names_in(page.find(r"cell with (.*)\?"))
    return predicted(page, page.rows[1][0] in cell, page.rows[2][0] in cell)


@solver
def interaction_f(page, r):
    (n, additive, full), (a, b) = page.numbers, map(len, page.factors())
    extra = a * b - (a + b - 1)
    return extra, n - a * b, f_ratio(r, additive - full, extra, full, n - a * b)


@solver
def type_one(page, r):
    rss = {predictors: float(value) for predictors, value in page.rows}
    assert rss["none"] == max(rss.values()) and rss["both"] == min(rss.values())
    return -np.diff([rss["none"], rss[page.find("With (.*) entered first")], rss["both"]])


@solver
def simple_effect(page, r):
    n, each, s = page.numbers
    assert n == 4 * each and s == pytest.approx(
        sqrt((each - 1) * sum(page.column(3) ** 2) / (n - 4)), abs=0.005
    )
    means = {row[1]: float(row[2]) for row in page.rows if row[0] == page.find(r"in the (\w+) condition")}
    one, other = page.find(r"(\w+ minus \w+)").split(" minus ")
    return (means[one] - means[other]) / r(s * r(sqrt(2 * r(1 / each))))


@solver
def bonferroni(page, r):
    levels, others = page.factors()
    family = [
        pair for _ in (others if "one family" in page.text else [0]) for pair in combinations(levels, 2)
    ]
    return multipletests([page.numbers[-1]] * len(family), method="bonferroni")[1][0]


@solver
def holm(page, r):
    is_rejected, adjusted, *_ = multipletests(page.column(1), method="holm")
    return adjusted[[row[0] for row in page.rows].index(page.find(r"p for (\w+)"))], is_rejected.sum()


@solver
def odds_from_counts(page, r):
    n, yes = page.numbers
    odds = r(yes / n) / r((n - yes) / n)
    return odds, log(r(odds))


@solver
def odds_ratio(page, r):
    odds = {group: r(int(yes) / int(no)) for group, yes, no in page.rows}
    return odds[page.find(r"comparing the (\w+)")] / odds[page.find(r"with the (\w+)")]


@solver
def applied_odds_ratio(page, r):
    p, ratio = page.numbers
    return 1 - 1 / (1 + r(r(p / (1 - p)) * ratio))


@solver
def predicted_probability(page, r):
    return 1 - 1 / (1 + r(exp(page.column(1) @ [1, page.numbers[-1]])))


@solver
def slope_as_odds_ratio(page, r):
    return r(exp(page.column(1)[1]), 3) ** page.numbers[-1]


def fall_in_deviance(page):
    n, (empty, reduced, full) = page.numbers[0], page.column(1)
    share = np.arange(1, n) / n
    assert np.abs(2 * n * stats.bernoulli.entropy(share) - empty).min() <= 0.0501  # a whole number of events
    assert empty > reduced > full > 0
    return reduced - full


@solver
def likelihood_ratio(page, r):
    chi2, df = fall_in_deviance(page), page.count("adds")
    return chi2, df, stats.gamma.sf(chi2 / 2, df / 2)


@solver
def ratio_of_odds_ratios(page, r):
    assert page.column(2).sum() + page.column(3).sum() == page.numbers[0]
    references = names_in(page.find(r"references are (.*?)\."))
    dummies = [[level not in references for level in row[:2]] for row in page.rows]
    log_odds = np.log([r(odds) for odds in page.column(2) / page.column(3)])
    return exp(np.linalg.solve([[1, x, z, x * z] for x, z in dummies], log_odds)[3])


@solver
def interaction_test(page, r):
    return fall_in_deviance(page), page.numbers[1] - 1


@solver
def separation(page, r):
    cells = [f"{age}, {group}" for age, group, *counts in page.rows if "0" in counts]
    return page.the_option(lambda option: option in cells)


def unrounded(value, places=None):
    return value


def rounded(value, places=None):
    """Three significant figures, and at least two decimals."""
    return round(value, places or max(2, 2 - floor(log10(abs(value)))))


@pytest.mark.parametrize(
    "place",
    range(len(kinds_for(20, Course.built_in()))),
    ids=[kind.name for kind in kinds_for(20, Course.built_in())],
)
def test_the_printed_text_gives_the_answer_with_or_without_rounding(place):
    for lap in range(40):
        problem = lk.drill(20, seed=place + lap * len(kinds_for(20, Course.built_in())))
        page, solve, right = Printed(problem), SOLVERS[problem.kind.name], problem.task.answer.right
        exact, by_hand = solve(page, unrounded), solve(page, rounded)
        if page.options:
            assert exact == right, problem
        else:
            assert np.ravel(exact) == pytest.approx(np.ravel(right), rel=1e-9), problem
            assert problem.check(np.round(by_hand, problem.task.answer.places)).correct, problem
