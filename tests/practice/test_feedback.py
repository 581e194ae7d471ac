import numpy as np
import pandas as pd
import pytest
from scipy import stats

import labkit as lk
from labkit.practice import feedback, questions


def test_week_4_diagnoses_every_usual_mistake():
    names = {mistake.name for each in questions.of_week(4).values() for mistake in each.answer.mistakes}
    assert names >= {
        *("swapped_df", "reduced_df", "reduced_rss", "sums_not_divided", "difference_of_f", "lower_tail"),
        *("different_rows", "f_for_non_nested", "larger_aic", "log_base_10"),
    }


@pytest.mark.parametrize("given", [25.63, 25.634, "25.63", np.float32(25.63), pd.Series([25.63]), [25.63]])
def test_a_number_passes_in_any_form(given):  # R gives F(2, 893) = 25.63
    assert lk.check("4.4", given).correct


@pytest.mark.parametrize(
    ("given", "advice"), [(25.6, "Close"), (26, "Close"), ((25, 63), "point, not a comma"), (-25.63, "sign")]
)
def test_a_near_miss_is_explained(given, advice):
    verdict = lk.check("4.4", given)
    assert not verdict.correct and advice in verdict.message


def test_any_equivalent_model_passes():
    jobs = lk.load("job_search").sample(frac=1, random_state=1)
    formula = "depression_post ~ scale(self_efficacy) + hardship + sex + I(age * 12) + depression_pre"
    assert lk.check("4.1", lk.lm(formula, jobs, reference={"sex": "male"})).correct
    assert "899" not in lk.check("4.1", lk.lm(formula, jobs.head(500))).message


def test_a_students_function_is_run_on_unseen_data():
    def by_normal_equations(a, b, y):
        rss = [y @ y - y @ x @ np.linalg.solve(x.T @ x, x.T @ y) for x in (a, b)]
        df = b.shape[1] - a.shape[1], len(y) - b.shape[1]
        f = (rss[0] / rss[1] - 1) * df[1] / df[0]
        return f, stats.f.sf(f, *df)

    def blank(a, b, y):
        """Not written yet."""

    def no_return(a, b, y):
        by_normal_equations(a, b, y)

    assert lk.check("4.13", by_normal_equations).correct
    assert lk.check("4.13", blank).verdict == "not attempted"
    assert "return" in lk.check("4.13", no_return).message
    assert "other values" in lk.check("4.13", lambda a, b, y: (25.63, 0.0)).message
    assert "ZeroDivisionError" in str(lk.check("4.13", lambda a, b, y: 1 / 0))


def test_the_output_records_the_verdict():
    record = lk.check("4.3", (893, 2))._repr_mimebundle_()["application/vnd.labkit.check+json"]
    assert record == {"format": 1, "question": "4.3", "verdict": "not yet", "mistake": "swapped_df"}


def test_hints_come_one_at_a_time(monkeypatch):
    monkeypatch.setattr(feedback, "_hints_given", feedback.Counter())
    assert "Hint 2" not in str(lk.hint("4.4"))
    assert "Hint 2" in str(lk.hint("4.4"))
    assert "Hint 3" not in str(lk.hint("4.4"))


def test_progress_shows_the_latest_verdicts(monkeypatch):
    monkeypatch.setattr(feedback, "_latest", {})
    lk.check("4.3", (2, 893))
    lk.check("4.6", "c")
    lk.check("4.6", "a")
    assert "1 of 14 correct" in str(lk.progress(4))


@pytest.mark.parametrize(("label", "advice"), [(4.1, "in quotes"), ("4.99", "no check"), ("77.1", "no week")])
def test_an_unknown_question_is_refused(label, advice):
    with pytest.raises(lk.LabkitError, match=advice):
        lk.check(label, 1)
