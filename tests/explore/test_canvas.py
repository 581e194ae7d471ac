import gc

import labkit as lk
from labkit.explore.canvas import Canvas


def test_rerunning_a_cell_keeps_few_canvases_and_old_explorers_still_draw():
    first = lk.explore.f_test()
    picture = first.picture.value
    for explorer in (
        lk.explore.criteria,
        lk.explore.fishing,
        lk.explore.power,
        lk.explore.groups,
        lk.explore.coding,
    ) * 2:
        explorer()
    gc.collect()
    assert sum(isinstance(each, Canvas) for each in gc.get_objects()) <= 5
    first.update()
    assert first.picture.value == picture


def test_a_slider_at_its_first_stop_is_written_out():
    assert "tested = 1," in repr(lk.explore.f_test(tested=1))


def test_explorers_that_take_turns_leave_nothing_in_each_others_pictures():
    one, other = lk.explore.f_test(), lk.explore.fishing()
    pictures = one.picture.value, other.picture.value
    one.update()
    other.update()
    assert (one.picture.value, other.picture.value) == pictures
    assert pictures[0] != pictures[1]
