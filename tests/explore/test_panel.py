import re
from functools import partial
from xml.etree import ElementTree

import numpy as np
import pytest

from labkit.explore.axes import lay_out
from labkit.explore.panel import FINE, Panel
from labkit.explore.scene import ReadOut, Scene

pytestmark = pytest.mark.filterwarnings("ignore:Glyph 11")

INK = "#123456"
AWKWARD = '<b>$a$ & id="b_1" font-family: c</b>'


def plain(panel):
    panel.frame(AWKWARD, ("one\vtwo", 0, 10), ("y", 0, 100))


def logged(panel):
    panel.frame("", ("x", 1, 100), ("y", 0.001, 10), log="xy")


def sheet(set_up=plain):
    """A panel, and a function from shares of its axes' width and height to a place in a path."""
    [background] = lay_out((1,), set_up, 1)
    left, top, width, height = background.box

    def place(across, up):
        return pytest.approx([FINE * (left + across * width), FINE * (top + (1 - up) * height)], abs=2)

    return Panel(background, {"level": [0, 50, 100]}, True), place


def drawn(panel, tag):
    return list(ElementTree.fromstring(panel.svg()).iter(tag))


def strokes(panel):
    """The numbers that follow each lift of the pen."""
    runs = [run for path in drawn(panel, "path") for run in path.get("d").split("M")[1:]]
    return [[int(number) for number in re.findall(r"-?\d+", run)] for run in runs]


def test_a_line_lifts_the_pen_at_a_missing_value():
    panel, place = sheet()
    panel.line([0, 2, np.nan, 5, 6, 10], [0, 20, 30, np.nan, 60, 100], INK)
    first, second = strokes(panel)
    assert [first[:2], first[2:]] == [place(0, 0), place(0.2, 0.2)]
    assert [second[:2], second[2:]] == [place(0.6, 0.6), place(1, 1)]


def test_a_line_that_leaves_the_axes_is_clipped():
    panel, place = sheet()
    panel.slope(0, 20, INK)
    [clip] = drawn(panel, "svg")
    assert [int(clip.get("x")), int(clip.get("y"))] == place(0, 1)
    assert [child.tag for child in clip] == ["path"]


def test_segments_are_separate_strokes():
    panel, place = sheet()
    panel.segments([1, 2], 0, [1, 2], [50, 100], INK)
    assert [each[2:] for each in strokes(panel)] == [place(0.1, 0.5), place(0.2, 1)]


@pytest.mark.parametrize("values", [[], [np.nan]])
def test_no_values_draw_nothing(values):
    panel, _ = sheet()
    panel.line(values, values, INK)
    panel.dots(values, 5)
    panel.area(values, values, INK)
    assert strokes(panel) == []


def test_nothing_marks_a_missing_place():
    panel, _ = sheet()
    panel.text(np.nan, 1, "F")
    panel.handle(1, np.nan, INK)
    panel.highlight(np.nan, 1)
    assert len(ElementTree.fromstring(panel.svg())) == 0


def test_a_track_with_a_missing_stop_is_still_json():
    panel, _ = sheet()
    panel.handle(5, 50, INK, level=lambda stops: (5, np.where(stops, stops, np.nan)))
    assert "NaN" not in panel.svg()


@pytest.mark.parametrize(
    ("x", "y", "edge", "direction"),
    [
        (-1, 50, (0, 0.5), [-1, 0]),
        (np.inf, 50, (1, 0.5), [1, 0]),
        (5, 1e300, (0.5, 1), [0, -1]),
        (5, -1, (0.5, 0), [0, 1]),
    ],
)
def test_a_dot_off_the_scale_is_an_arrowhead_that_points_to_it(x, y, edge, direction):
    panel, place = sheet()
    panel.dots(x, y, size=10)
    [stroke] = strokes(panel)
    assert stroke[:2] == place(*edge)
    assert np.sign(stroke[2:4]).tolist() == direction


@pytest.mark.parametrize("set_up", [plain, logged])
def test_a_dot_on_the_edge_is_still_a_dot(set_up):
    panel, _ = sheet(set_up)
    panel.dots(panel.xlim, panel.ylim, size=5)
    assert drawn(panel, "path")[0].get("d").count("h0") == 2


def test_log_axes_space_ratios_evenly_and_put_zero_off_the_scale():
    panel, place = sheet(logged)
    panel.dots(10, 0.01)
    panel.dots(10, 0)
    panel.note("middle", corner="center center")
    assert [each[:2] for each in strokes(panel)] == [place(0.5, 0.25), place(0.5, 0)]
    [note] = drawn(panel, "text")
    assert [int(note.get("x")), int(note.get("y")) - 30] == place(
        0.5, 0.5
    )  # its baseline is below its middle


def test_users_text_stays_text():
    panel, _ = sheet()
    panel.text(5, 50, f"{AWKWARD}\none\vtwo")
    assert [each.text for each in drawn(panel, "text")] == [AWKWARD, "one two"]
    scene = Scene(
        dict, (1,), plain, lambda state, panel: panel.note(AWKWARD), lambda state: ReadOut({}, ""), None, {}
    )
    [background] = scene.backgrounds(1)
    fixed = ElementTree.fromstring(f'<g xmlns:xlink="x">{background.svg}</g>')
    assert {AWKWARD, "one two"} <= {each.text for each in fixed.iter("text")}
    assert scene.still(None, 1).startswith(b"\x89PNG")


def test_a_rerun_reuses_the_layout_unless_its_values_differ():
    def set_up(panel, limits):
        panel.frame("", ("x", *limits), ("y", 0, 1))

    first, again, other = (lay_out((1,), partial(set_up, limits=(0, high)), 1) for high in (2, 2, 3))
    assert again is first
    assert other[0].xlim == (0, 3)
