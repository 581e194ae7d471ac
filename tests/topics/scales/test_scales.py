import numpy as np
import pandas as pd
import pytest

import labkit as lk
from tests.reference import assert_agrees, reference

AGREEABLE = ["A1", "A2", "A3", "A4", "A5"]
WORDS = ["Never", "Now and then", "Often"]
ANSWERS = lk.load("personality_items")


@pytest.mark.parametrize("case", reference("scales")["scales"])
def test_scores_and_alpha_agree_with_psych(case):
    key = {"items": case["items"], "reverse": case["reverse"], "scale": (1, 6)}
    result = lk.reliability(ANSWERS, **key)
    assert_agrees(
        [result.n, result.alpha, result.ci_low, result.ci_high], [case["n"], case["alpha"], *case["ci"]]
    )
    assert_agrees(result.table, case["table"])
    assert_agrees(lk.score(ANSWERS, **key)[:80], case["all_needed"])
    assert_agrees(lk.score(ANSWERS, **key, at_least=3)[:80], case["three_needed"])


@pytest.mark.parametrize("method", ["pearson", "spearman"])
def test_correlations_agree_with_psych(method):
    result = lk.correlations(lk.load("big_five")[:120][["health", "age", "N", "E"]], method=method)
    assert_agrees(result.tests, reference("scales")["correlations"][method])


def test_words_are_read_whatever_their_capitals_and_padding():
    data = pd.DataFrame(
        {"a": ["never", " OFTEN\xa0", "now  and then", " "], "b": pd.Categorical(["Often"] * 4)}
    )
    assert_agrees(lk.score(data, ["a", "b"], reverse="b", scale=WORDS), [1, 2, 1.5, np.nan])


@pytest.mark.parametrize(
    ("answer", "scale", "said"),
    [
        (7, (1, 6), "b holds 7 in 1 row, first in row 1"),
        ("Oftn", WORDS, "Did you mean 'often'"),
        (2, WORDS, "b holds 2"),
    ],
)
def test_an_answer_off_the_scale_is_refused_by_name(answer, scale, said):
    data = pd.DataFrame({"a": [scale[0]] * 2, "b": [scale[1], answer]})
    with pytest.raises(lk.LabkitError, match=said) as refusal:
        lk.score(data, ["a", "b"], scale=scale)
    exec(str(refusal.value).partition("run: ")[2], {"data": data})
    assert lk.score(data, ["a", "b"], scale=scale).isna().tolist() == [False, True]


@pytest.mark.parametrize(
    ("trait", "reverse", "against"),
    [
        ("A", [], ["A1"]),
        ("A", ["A1"], []),
        ("C", [], ["C4", "C5"]),
        ("E", [], ["E1", "E2"]),
        ("N", ["N3"], ["N3"]),
    ],
)
def test_the_published_key_s_reversed_items_are_pointed_out(trait, reverse, against, capsys):
    items = [f"{trait}{each}" for each in range(1, 6)]
    assert lk.reliability(ANSWERS, items, reverse=reverse, scale=(1, 6)).against_the_rest == against
    lk.score(ANSWERS, items, reverse=reverse, scale=(1, 6))
    assert ("against the other items" in capsys.readouterr().out) == bool(against)


@pytest.mark.parametrize(
    ("result", "slips"),
    [
        (
            lk.reliability(ANSWERS, AGREEABLE, reverse=["A1"], scale=(1, 6)),
            [("α = .70", "α = .75"), ("[.69", "[.59")],
        ),
        (lk.correlations(ANSWERS[["A1", "A2", "N1"]]), [("= -.34", "= .34"), ("negatively", "positively")]),
        (lk.correlations(ANSWERS[["A1", "A2"]], method="spearman"), [("= -.", "= -.1")]),
    ],
)
def test_every_verb_works_and_only_a_true_report_is_ticked(result, slips):
    assert "=" in str(lk.explain(result)) and "N = " in str(lk.apa_table(result)) and lk.plot(result).caption
    text = str(lk.report(result))
    assert lk.check_report(text, result).correct
    for right, wrong in slips:
        assert right in text and not lk.check_report(text.replace(right, wrong, 1), result).correct


def test_exclusions_are_counted_in_order_and_nobody_twice(capsys):
    data = pd.DataFrame({"age": [15, 16, 30, 40, np.nan], "done": [0, 1, 0, 1, 1]}, index=[9, 8, 7, 6, 5])
    kept = lk.exclude(
        data, {"under 18": data["age"] < 18, "did not finish": (data["done"] == 0).sort_index()}
    )
    assert list(kept.index) == [6, 5]
    assert (
        "we excluded 3: under 18 (n = 2) and did not finish (n = 1). This left 2." in capsys.readouterr().out
    )


@pytest.mark.parametrize(
    "test", [pd.Series([True]), pd.Series([1, 0]), "age < 18", [True], pd.Series([True, True])]
)
def test_a_test_that_does_not_mark_some_of_these_rows_is_refused(test):
    with pytest.raises(lk.LabkitError, match="'why'"):
        lk.exclude(pd.DataFrame({"age": [15, 30]}), {"why": test})
