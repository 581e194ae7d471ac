"""`labkit demo 4` in a real browser, by keyboard alone."""

from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from tests.browser.demo import clipped, demo_server, open_demo, wait_for_tab
from tests.browser.lab import browser_page

SOON = {"timeout": 60_000}
F_TEST = 1  # its place among week 4's explorers


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("lectern")


@pytest.fixture(scope="module")
def server(folder):
    with demo_server("4", folder) as server:
        yield server


@pytest.fixture(scope="module")
def requested():
    return []


@pytest.fixture(scope="module")
def opened(chromium, server, requested):
    with browser_page(1280, 720) as page:
        page.on("request", lambda request: requested.append(request.url))
        open_demo(page, server)
        yield page


def choose(page, place):
    tab = page.locator(".labkit-tab").nth(place)
    if tab.get_attribute("aria-current") != "true":
        tab.press("Enter")
        wait_for_tab(page, place)


@pytest.fixture
def page(opened):
    choose(opened, F_TEST)
    opened.keyboard.press("0")
    expect(slider(opened)).to_have_attribute("aria-valuetext", "60", **SOON)
    expect(degrees_of_freedom(opened)).to_have_text("F(3, 56)", **SOON)
    return opened


def slider(page, name="Sample size"):
    return page.get_by_role("slider", name=name)


def degrees_of_freedom(page):
    return page.locator(".labkit-numbers span").first


def test_it_is_on_loopback_and_asks_for_its_token(server):
    assert urlsplit(server.url).hostname == "127.0.0.1"
    answer = server.ask("", signed_in=False)
    assert b'name="password"' in answer and b"labkit-stage" not in answer


@pytest.mark.parametrize(("width", "height"), [(1920, 1080), (1280, 720)])
def test_every_explorer_fills_the_screen_sharply_in_large_type(opened, width, height):
    opened.set_viewport_size({"width": width, "height": height})
    assert opened.locator(".labkit-tab").count() > F_TEST
    for place in range(opened.locator(".labkit-tab").count()):
        choose(opened, place)
        assert clipped(opened) == []
        assert opened.evaluate("document.documentElement.scrollHeight") <= height
        picture = opened.locator(".labkit-picture")
        box = picture.bounding_box()
        assert 0.95 * width <= box["width"] <= picture.evaluate("image => image.naturalWidth")
        assert box["height"] >= 0.5 * height
        size = opened.locator(".labkit-read-out p").evaluate("words => getComputedStyle(words).fontSize")
        assert float(size.removesuffix("px")) >= height / 40


def test_a_preset_puts_the_other_controls_back(page):
    slider(page, "Predictors tested").press("ArrowRight")
    expect(degrees_of_freedom(page)).to_have_text("F(4, 55)", **SOON)
    page.get_by_role("button", name="Tiny effect, huge sample").press("Enter")
    expect(degrees_of_freedom(page)).to_have_text("F(3, 996)", **SOON)


def test_the_result_hides_in_place_while_the_sliders_still_move(page):
    parts = [page.locator(part) for part in (".labkit-picture", ".labkit-read-out", ".labkit-controls")]

    def places():
        return [part.evaluate("part => part.getBoundingClientRect().toJSON()") for part in parts]

    before = places()
    page.keyboard.press("h")
    expect(parts[0]).to_be_hidden(**SOON)
    slider(page).press("ArrowRight")
    expect(degrees_of_freedom(page)).to_have_text("F(3, 66)", **SOON)
    expect(degrees_of_freedom(page)).to_be_hidden()
    assert places() == before
    page.get_by_role("button", name="Show result").press("Space")
    expect(parts[0]).to_be_visible(**SOON)


def test_play_sweeps_the_chosen_slider_and_stops_at_once(page):
    page.get_by_role("button", name="Play: Sample size").press("Enter")
    page.wait_for_function("Number(document.querySelector('.widget-readout').textContent) >= 90")
    page.keyboard.press("p")
    expect(page.get_by_role("button", name="Play: Sample size")).to_be_focused(**SOON)
    stopped_at = slider(page).get_attribute("aria-valuetext")
    page.wait_for_timeout(1000)
    assert slider(page).get_attribute("aria-valuetext") == stopped_at != "1,000"
    expect(degrees_of_freedom(page)).to_have_text(f"F(3, {int(stopped_at) - 4})")


def test_a_clickers_keys_change_the_explorer_and_not_the_slider(page):
    slider(page).press("PageDown")
    wait_for_tab(page, F_TEST + 1)
    page.keyboard.press("PageUp")
    wait_for_tab(page, F_TEST)
    expect(slider(page)).to_have_attribute("aria-valuetext", "60")


def test_it_shows_no_code_fetches_nothing_and_leaves_no_files(page, server, requested, folder):
    assert "import" not in page.inner_text("body")
    assert [url for url in requested if not url.startswith((server.url, "blob:", "data:"))] == []
    assert list(folder.iterdir()) == []
