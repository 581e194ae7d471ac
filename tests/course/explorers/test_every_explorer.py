"""Sweeps every explorer that exists. nbval never moves a slider, so these tests do."""

import itertools
import re

import pytest

import labkit as lk

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning", "error::UserWarning")
LONGEST_SENTENCE = 260  # two lines of the read-out


@pytest.fixture(scope="module", params=lk.explore.__all__)
def name(request):
    return request.param


@pytest.fixture(scope="module")
def explorer(name):
    """One for all the tests, since laying out the axes is the slow part."""
    return getattr(lk.explore, name)()


def pictures(scene, state):
    """With the first panel alone and with every panel, once the words of each have been checked."""
    for shown in (1, len(scene.widths)):
        read_out = scene.words(state, shown)
        words = read_out.text()
        assert not re.search(r"\b(nan|inf|None)\b|-0\.0+\b|p: \.000", words), words
        assert all(read_out.numbers.values()), words
        assert len(read_out.numbers) <= (4 if shown == 1 and scene.first_panel else 5), words
        assert len(words.splitlines()[-1]) <= LONGEST_SENTENCE, words
    return [tuple(scene.strokes(state, shown)) for shown in (1, len(scene.widths))]


def test_every_stop_of_every_control_draws(explorer):
    scene = explorer.scene
    start = {key: control.index for key, control in explorer.controls.items()}
    for key, stops in scene.stops.items():
        states = (scene.state([*(start | {key: at}).values()], explorer.seed) for at in range(len(stops)))
        alone, together = zip(*(pictures(scene, state) for state in states), strict=True)
        assert len(set(together)) > 1, f"{key} does not change the picture"
        if scene.first_panel and key in scene.first_panel.controls:
            assert len(set(alone)) > 1, f"{key} does not change the first panel"


def test_every_corner_draws(explorer):
    scene = explorer.scene
    ends = [
        range(len(stops)) if isinstance(stops[0], str) else [0, len(stops) - 1]
        for stops in scene.stops.values()
    ]
    for seed, corner in enumerate(itertools.product(*ends)):
        pictures(scene, scene.state(corner, seed if scene.is_random else None))


def test_no_two_stops_are_written_alike(explorer):
    for control in explorer.controls.values():
        labels = [option if isinstance(option, str) else option[0] for option in control.options]
        assert len(set(labels)) == len(labels), labels


def test_going_back_gives_the_same_picture_and_new_sample_another(explorer):
    first = pictures(explorer.scene, explorer.state), repr(explorer)
    assert len(explorer.presets) >= 2
    for preset in explorer.presets:
        explorer.show_preset(preset)
        pictures(explorer.scene, explorer.state)
    if explorer.seed is not None:
        explorer.restart()
        explorer.new_sample.click()
        assert pictures(explorer.scene, explorer.state) != first[0]
    explorer.restart()
    assert (pictures(explorer.scene, explorer.state), repr(explorer)) == first


def test_it_keeps_a_picture_and_its_numbers_for_readers_with_no_kernel(explorer):
    bundle, metadata = explorer._repr_mimebundle_()
    assert {"application/vnd.jupyter.widget-view+json", "image/png"} <= set(bundle)
    assert explorer.read_out.text() in bundle["text/plain"]
    assert metadata["image/png"]["width"] == 880


def test_an_unknown_control_is_refused(name):
    with pytest.raises(lk.LabkitError, match="no argument called colour"):
        getattr(lk.explore, name)(colour=3)


def test_it_has_a_first_panel_that_stands_alone(explorer):
    assert explorer.scene.first_panel
    assert set(explorer.scene.first_panel.controls) <= set(explorer.controls)
