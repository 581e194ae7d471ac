"""What a student first sees in the explorers of weeks 16 to 19."""

import json
import re

import numpy as np
import pytest
from scipy.special import expit

import labkit as lk
from labkit.course.explorers import likelihood, lr_test
from labkit.explore.panel import Panel


def chi2_along(explorer, control, low, high):
    stops = [stop for stop in explorer.scene.stops[control] if low <= stop <= high]
    assert len(stops) > 5
    values = []
    for stop in stops:
        explorer.set(**{control: stop})
        values.append(explorer.state.chi2)
    return np.array(values)


def preset(name, title):
    explorer = getattr(lk.explore, name)()
    explorer.show_preset(title)
    return explorer.state


@pytest.mark.parametrize(
    ("name", "effect"),
    [("two_proportions", "odds_ratio"), ("lr_test", "odds_ratio"), ("logistic_interaction", "ratio")],
)
def test_each_step_up_from_no_effect_raises_chi2(name, effect):
    chi2 = chi2_along(getattr(lk.explore, name)(), effect, 1, 5)
    assert chi2[0] < 1 and (np.diff(chi2) > 0).all()


@pytest.mark.parametrize("name", ["two_proportions", "lr_test"])
def test_more_people_raise_chi2(name):
    assert (np.diff(chi2_along(getattr(lk.explore, name)(), "n", 80, 300)) > 0).all()


def test_more_people_find_no_interaction_where_there_is_none():
    assert chi2_along(lk.explore.logistic_interaction(), "n", 1000, 10_000).max() < 3.84


@pytest.mark.parametrize(
    ("name", "title", "is_significant"),
    [
        ("two_proportions", "No effect, small groups", False),
        ("lr_test", "No effect", False),
        ("lr_test", "Small effect, huge sample", True),
        ("lr_test", "Large effect, tiny sample", True),
        ("lr_test", "A rare event", False),
        ("logistic_interaction", "Parallel in log-odds", False),
        ("logistic_interaction", "Parallel in probability", True),
        ("logistic_interaction", "Opposite effects", True),
    ],
)
def test_a_preset_gives_its_usual_verdict(name, title, is_significant):
    state = preset(name, title)
    assert (state.p < 0.05) == is_significant == (state.power > 0.5)


def test_opposite_effects_are_opposite_in_the_sample():
    a_control, a_treated, b_control, b_treated = preset("logistic_interaction", "Opposite effects").shares
    assert a_treated > a_control and b_treated < b_control


def test_nobody_is_drawn_across_the_cut_of_a_separated_sample(monkeypatch):
    drawn, with_ties = [], 0
    monkeypatch.setattr(Panel, "dots", lambda panel, x, *rest: drawn.append(x))
    scene = lk.explore.lr_test().scene
    for seed in range(40):
        state = lr_test.compute(12, 5, 0.5, 0.05, seed)
        if state.is_separated:
            lr_test.draw_sample(state, Panel(scene.backgrounds(3)[1], {}, False))
            assert drawn[-1][state.y].min() >= drawn[-1][~state.y].max()
            with_ties += state.x[state.y].min() == state.x[~state.y].max()
    assert with_ties


def test_each_ring_follows_the_curve_at_every_stop_of_its_slider():
    explorer = lk.explore.likelihood(intercept=-1, slope=0.5, panels=1)
    (picture,) = explorer.scene.strokes(explorer.state, 1)
    from_points = explorer.scene.backgrounds(1)[0].to_points.inverted()
    tracks = [json.loads(each) for each in re.findall("data-tracks='(.*?)'", picture)]
    x, y = from_points.transform(tracks[0]["intercept"]).T
    assert y == pytest.approx(expit(np.array(likelihood.INTERCEPTS) + 0.5 * x), abs=0.002)
    x, y = from_points.transform(tracks[1]["slope"]).T
    assert y == pytest.approx(expit(-1 + np.array(likelihood.SLOPES) * x), abs=0.002)


def test_a_hill_is_spoken_of_only_when_its_dot_is_on_the_scale():
    assert "hill" in lk.explore.likelihood().read_out.sentence
    sentence = lk.explore.likelihood(slope=-1.5).read_out.sentence
    assert "below the scale" in sentence and "hill" not in sentence
