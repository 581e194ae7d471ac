"""The opening samples of these weeks' explorers show their point, and a cell's mean can be dragged."""

import json
import re

import numpy as np
import pytest

import labkit as lk
from labkit.course.explorers import coverage
from labkit.course.explorers.shared import violations


def f_of(state):
    return state.fit.t[3] ** 2 if hasattr(state, "fit") else state.f


def after(explorer, preset):
    explorer.show_preset(preset)
    return explorer.state


@pytest.mark.parametrize(
    ("name", "effect"),
    [
        ("bootstrap", "slope"),
        ("coverage", "slope"),
        ("interaction", "difference"),
        ("moderation", "interaction"),
        ("cell_means", "interaction"),
        ("familywise", "gap"),
    ],
)
def test_a_larger_effect_or_more_people_raise_f_step_by_step(name, effect):
    explorer = getattr(lk.explore, name)(panels=1)
    assert {"n", effect} <= set(explorer.in_use)
    for control, lowest, steps in ((effect, 0, 12), ("n", explorer.start["n"], 5)):
        explorer.restart()
        statistics = []
        for stop in [stop for stop in explorer.scene.stops[control] if stop >= lowest][:steps]:
            explorer.set(**{control: stop})
            statistics.append(f_of(explorer.state))
        assert (np.diff(statistics) > 0).all(), control


def test_the_bootstrap_opens_beside_the_truth_and_agrees_with_the_usual_test():
    state = lk.explore.bootstrap().state
    assert 0.3 < (state.slope - state.true_slope) / state.repeats.std() < 1
    assert state.p < 0.05
    assert state.intervals[500][0] > 0
    many = after(lk.explore.bootstrap(), "Fewer draws, many people")
    assert many.slopes.std() == pytest.approx(many.repeats.std(), rel=0.15)


def test_coverage_draws_the_misses_that_its_presets_speak_of():
    explorer = lk.explore.coverage()
    assert list(explorer.state.misses.sum(axis=1)) == [1, 1]
    assert np.diff(after(explorer, "Too few to resample").misses.sum(axis=1)) > 0
    assert np.diff(after(explorer, "The bootstrap helps").misses.sum(axis=1)) < 0
    assert after(explorer, "Neither works").misses.sum(axis=1).min() >= 5


def test_the_first_panel_of_coverage_waits_for_no_long_run_of_the_bootstrap():
    coverage.tails.cache_clear()
    lk.explore.coverage(panels=1, violation=violations.SPREAD)
    assert coverage.tails.cache_info().misses == 0


def test_the_presets_of_moderation_are_true_of_their_samples():
    explorer = lk.explore.moderation()
    (bound,) = explorer.state.regions[0].bounds
    assert -1.2 < after(explorer, "The same, with 1,000 people").regions[0].bounds[-1] < bound
    flat = after(explorer, "Bounds with no interaction")
    assert flat.regions[0].bounds
    assert flat.fit.p[3] > 0.05
    assert len(after(explorer, "A slope that reverses").regions[0].significant) == 2


def test_more_groups_bring_a_false_positive_and_tukey_removes_it():
    explorer = lk.explore.familywise(gap=0)
    assert not explorer.state.is_significant.any()
    state = after(explorer, "Nothing to find")
    ((first, second),) = state.pairs[state.is_significant]
    means = state.y.mean(axis=1)
    assert {first, second} == {means.argmin(), means.argmax()}
    assert not after(explorer, "Tukey holds 5%").is_significant.any()


@pytest.mark.parametrize("rise", [-0.7, 0.1, 1.0])
@pytest.mark.parametrize("handle", range(4))
def test_dragging_one_cell_mean_leaves_the_other_three(handle, rise):
    explorer = lk.explore.cell_means(panels=1)
    before, cell = explorer.state.cells.means, (0, 2, 1, 3)[handle]
    (strokes,) = explorer.scene.strokes(explorer.state, 1)
    pointer = explorer.scene.backgrounds(1)[0].to_points.transform((0, before[cell] + rise))[1]
    for name, track in json.loads(re.findall("data-tracks='(.*?)'", strokes)[handle]).items():
        explorer.controls[name].index = int(np.abs(np.array(track)[:, 1] - pointer).argmin())
    assert explorer.state.cells.means - before == pytest.approx(rise * np.eye(4)[cell])
