"""Week 1's write-up comes before any test. R gives this model a slope of 0.6358, and F(1, 64) = 30.15."""

import pytest

import labkit as lk

MODEL = lk.lm("post1 ~ pre1", lk.load("reading"))


@pytest.mark.parametrize(
    ("text", "is_correct"),
    [
        ("Higher scores went with higher scores, b = 0.64.", True),
        ("Each extra point went with 0.64 more points.", True),
        ("b = 0.64, F(1, 64) = 30.15, p < .001.", True),
        ("b = 0.64, F(1, 64) = 31.15, p < .001.", False),
        ("b = 0.46.", False),
        ("The intercept was 1.85.", False),
        ("Scores rose in 66 pupils.", False),
    ],
)
def test_the_right_slope_is_enough(text, is_correct):
    verdict = lk.check_report(text, MODEL, exercise="1.11")
    assert verdict.correct == is_correct
    assert "interval" not in str(verdict) and "significant" not in str(verdict)


def test_later_weeks_still_need_more():
    assert not lk.check_report("b = 0.64.", MODEL, exercise="4.12").correct
