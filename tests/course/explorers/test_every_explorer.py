"""Sweeps every explorer that exists. nbval never moves a slider, so these tests do."""

import itertools
import re

import pytest

import labkit as lk

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning", "error::UserWarning")
every_explorer = pytest.mark.parametrize("name", lk.explore.__all__)
LONGEST_SENTENCE = 260  # two lines of the read-out


def stops(control):
    return [option[1] if isinstance(option, tuple) else option for option in control.options]


def picture(explorer):
    return tuple(explorer.scene.strokes(explorer.state, explorer.panels))


def assert_readable(explorer):
    words = explorer.read_out.text()
    assert not re.search(r"\b(nan|inf|None)\b|-0\.0+\b|p: \.000", words), words
    assert all(explorer.read_out.numbers.values()), words
    assert len(explorer.read_out.numbers) <= 5
    assert len(words.splitlines()[-1]) <= LONGEST_SENTENCE, words


@every_explorer
def test_every_stop_of_every_control_draws(name):
    explorer = getattr(lk.explore, name)()
    for key, control in explorer.controls.items():
        pictures = set()
        for stop in stops(control):
            control.value = stop
            assert_readable(explorer)
            pictures.add(picture(explorer))
        assert len(pictures) > 1, f"{key} does not change the picture"
        control.value = explorer.start[key]


@every_explorer
def test_every_corner_draws(name):
    explorer = getattr(lk.explore, name)()
    ends = [
        stops(control) if isinstance(control.value, str) else [stops(control)[0], stops(control)[-1]]
        for control in explorer.controls.values()
    ]
    for corner in itertools.product(*ends):
        if explorer.seed is not None:
            explorer.seed += 1
        explorer.set(**dict(zip(explorer.controls, corner, strict=True)))
        assert_readable(explorer)


@every_explorer
def test_going_back_gives_the_same_picture_and_new_sample_another(name):
    explorer = getattr(lk.explore, name)()
    first = picture(explorer), repr(explorer)
    assert len(explorer.presets) >= 2
    for preset in explorer.presets.values():
        explorer.set(**preset)
        assert_readable(explorer)
    explorer.set(**explorer.start)
    assert (picture(explorer), repr(explorer)) == first
    if explorer.seed is not None:
        explorer.new_sample.click()
        assert picture(explorer) != first[0]


@every_explorer
def test_it_keeps_a_picture_and_its_numbers_for_readers_with_no_kernel(name):
    explorer = getattr(lk.explore, name)()
    bundle, metadata = explorer._repr_mimebundle_()
    assert {"application/vnd.jupyter.widget-view+json", "image/png"} <= set(bundle)
    assert explorer.read_out.text() in bundle["text/plain"]
    assert metadata["image/png"]["width"] == 880


@every_explorer
def test_an_unknown_control_is_refused(name):
    with pytest.raises(lk.LabkitError, match="no argument called colour"):
        getattr(lk.explore, name)(colour=3)
