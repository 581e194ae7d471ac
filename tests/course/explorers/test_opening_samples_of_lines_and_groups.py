"""The samples that open the explorers of weeks 1 to 8 are typical, and each preset's name is true of its sample."""

import json
import re

import numpy as np
import pytest

import labkit as lk

# For each explorer: its slider for the effect, and how far its estimates are from the truth, in rough standard errors.
LUCK = {
    "sampling": ("slope", lambda s: (s.slope - s.true_slope) * 25**0.5),
    "adjustment": (
        "slope",
        lambda s: np.array([s.partial - s.true_partial, s.simple - s.true_simple]) / 0.12,
    ),
    "groups": ("f2", lambda s: (s.means - s.true_means) * 20**0.5),
    "influence": ("slope", lambda s: (s.line_without[1] - s.true_slope) * 24**0.5),
    "assumptions": ("slope", lambda s: (s.slope - s.true_slope) * 100**0.5),
    "collinearity": ("slope", lambda s: (s.estimates - s.true_slope) / (s.margins / 2)),
}

CLAIMS = {
    ("sampling", "No effect, ten people"): lambda s: s.p > 0.2 and abs(s.slope) > 0.1,
    ("sampling", "Small effect, large sample"): lambda s: s.p < 0.001 and abs(s.slope - 0.2) < 0.04,
    ("sampling", "Noisy outcome"): lambda s: s.p > 0.05 and s.slope > 0,
    ("adjustment", "Unrelated predictors"): lambda s: abs(s.simple - s.partial) < 0.04,
    ("adjustment", "All borrowed from z"): lambda s: abs(s.partial) < 0.07 and s.simple > 0.6,
    ("adjustment", "The sign reverses"): lambda s: s.partial < -0.3 and s.simple > 0.3,
    ("coding", "Sum coding, equal groups"): lambda s: np.isclose(s.coefficients[0], s.y.mean()),
    ("coding", "Sum coding, one large group"): lambda s: s.y.mean() - s.coefficients[0] > 5,
    ("groups", "No effect"): lambda s: s.p > 0.2,
    ("groups", "Small effect, large groups"): lambda s: s.p < 0.02,
    ("groups", "One coefficient misses it"): lambda s: s.p < 0.05 and s.comparison_p > 0.2,
    ("groups", "The right contrast"): lambda s: s.comparison_p < s.p < 0.05,
    ("influence", "Outlier in the middle"): lambda s: s.standardised[-1] > 3 and s.cooks_d < 1,
    ("influence", "Leverage without influence"): lambda s: s.leverage[-1] > 0.5 and s.cooks_d < 0.01,
    ("influence", "One case hides an effect"): lambda s: s.p_without < 0.05 and s.p > 0.2,
    ("influence", "One case invents an effect"): lambda s: s.p < 0.05 and s.p_without > 0.2,
    ("assumptions", "Looks bad, does little harm"): lambda s: s.standardised.max() > 3.5 and s.p > 0.2,
    ("assumptions", "More people do not help"): lambda s: s.false_positive_rate > 0.1 and s.p > 0.05,
    ("assumptions", "A curve with no slope"): lambda s: abs(s.slope) < 0.06,
    ("assumptions", "Rows counted as people"): lambda s: s.false_positive_rate > 0.25,
    ("collinearity", "Unrelated predictors"): lambda s: abs(s.r) < 0.1 and s.each_p.max() < 0.05,
    ("collinearity", "Nearly the same predictor"): lambda s: s.p < 0.001 and s.each_p[:2].min() > 0.2,
    ("collinearity", "Overlap, but many people"): lambda s: s.vif > 4 and s.each_p.max() < 0.05,
}


def f_along(explorer, control, lowest):
    values = explorer.start | {"seed": explorer.seed}
    stops = [stop for stop in explorer.scene.stops[control] if stop >= lowest]
    return np.array([explorer.scene.compute(**values | {control: stop}).f for stop in stops])


@pytest.mark.parametrize("name", LUCK)
def test_the_opening_sample_is_typical_and_f_rises_with_the_effect_and_with_n(name):
    explorer = getattr(lk.explore, name)()
    effect, luck = LUCK[name]
    assert np.abs(luck(explorer.state)).max() < 0.7
    assert (np.diff(f_along(explorer, effect, 0)) > 0).all()
    assert (np.diff(f_along(explorer, "n", explorer.start["n"])) > 0).all()


@pytest.mark.parametrize(("name", "preset"), CLAIMS)
def test_a_presets_name_is_true_of_its_sample(name, preset):
    explorer = getattr(lk.explore, name)()
    explorer.show_preset(preset)
    assert CLAIMS[name, preset](explorer.state)


def test_each_mean_in_coding_opens_near_its_truth_and_f_rises_as_c_moves_away():
    explorer = lk.explore.coding()
    assert explorer.state.means == pytest.approx([44, 50, 60], abs=1)
    assert (np.diff(f_along(explorer, "mean_c", 48)) > 0).all()


def test_showing_the_best_line_keeps_the_line_and_the_sample_of_the_class():
    explorer = lk.explore.least_squares()
    explorer.new_sample.click()
    explorer.set(intercept=4.0, slope=0.3)
    before = explorer.state
    explorer.show_preset("Show the best line")
    after = explorer.state
    assert after.is_revealed
    assert (after.intercept, after.slope, after.y.tolist()) == (4, 0.3, before.y.tolist())


@pytest.mark.parametrize(
    ("name", "sliders"),
    [
        ("least_squares", ["intercept", "slope"]),
        ("influence", ["position", "miss"]),
        ("coding", ["mean_a", "mean_b", "mean_c"]),
    ],
)
def test_each_ring_lies_on_its_track_at_its_sliders_stop(name, sliders):
    explorer = getattr(lk.explore, name)(panels=1)
    (strokes,) = explorer.scene.strokes(explorer.state, 1)
    found = []
    for left, top, tracks in re.findall(r"translate\((\d+) (\d+)\)\" data-tracks='(.*?)'", strokes):
        for slider, track in json.loads(tracks).items():
            assert track[explorer.controls[slider].index] == pytest.approx(
                [int(left) / 10, int(top) / 10], abs=0.2
            )
            found.append(slider)
    assert found == sliders
    assert set(sliders) <= set(explorer.in_use)
