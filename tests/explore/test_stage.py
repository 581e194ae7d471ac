import labkit as lk
from labkit.explore.stage import Stage, distinct


def positions(explorer):
    return [control.index for control in explorer.controls.values()]


def test_the_browser_is_told_where_each_preset_leads_and_the_explorer_is_left_as_the_lesson_opened_it():
    explorer = lk.explore.f_test(n=100, seed=3, panels=1)
    opening, at_first = repr(explorer), positions(explorer)
    start, *presets = Stage([explorer]).tabs[0]["presets"]
    assert repr(explorer) == opening
    assert start == {"name": "Start", "positions": at_first, "seed": 3}
    assert [preset["name"] for preset in presets] == list(explorer.presets)
    huge = next(preset for preset in presets if preset["name"] == "Tiny effect, huge sample")
    values = {
        name: explorer.scene.stops[name][at]
        for name, at in zip(explorer.controls, huge["positions"], strict=True)
    }
    assert (values["n"], values["f2"]) == (1000, 0.02)


def test_two_tabs_never_share_a_title():
    assert distinct(["Power", "Coding", "Power"]) == ["Power (1 of 2)", "Coding", "Power (2 of 2)"]
    stage = Stage([lk.explore.coding(), lk.explore.coding(coding="sum")])
    assert len({tab["title"] for tab in stage.tabs}) == 2
