import pytest

import labkit as lk
from labkit.explore.stage import Stage


@pytest.fixture
def stage():
    return Stage([lk.explore.f_test(tested=5, seed=3), lk.explore.coding()])


def test_a_preset_shows_the_same_whatever_came_before(stage):
    explorer = stage.explorers[0]
    first = repr(explorer)
    explorer.set(alpha=0.1)
    explorer.new_sample.click()
    stage.presets[0]["Tiny effect, huge sample"].click()
    assert repr(explorer) == repr(lk.explore.f_test(n=1000, f2=0.02))
    stage.presets[0]["Start"].click()
    assert repr(explorer) == first


def test_a_sweep_moves_only_when_asked_and_ends_at_the_last_stop(stage):
    slider = stage.explorers[0].controls["tested"]
    play = stage.player.buttons[slider]
    play.click()
    seen = [(slider.value, play.description)]
    for _ in range(3):
        stage.player.step()
        seen.append((slider.value, play.description))
    assert seen == [(6, "Stop"), (7, "Stop"), (8, "Play"), (8, "Play")]
    play.click()
    assert slider.value == 1


@pytest.mark.parametrize("interruption", ["stop", "another slider", "preset", "tab"])
def test_a_step_that_arrives_late_moves_nothing(stage, interruption):
    controls = stage.explorers[0].controls
    play = stage.player.buttons[controls["n"]]
    play.click()
    {
        "stop": play,
        "another slider": stage.player.buttons[controls["f2"]],
        "preset": stage.presets[0]["No effect"],
        "tab": stage.tabs[1],
    }[interruption].click()
    n = controls["n"].value
    stage.player.step()
    assert (controls["n"].value, play.description) == (n, "Play")
