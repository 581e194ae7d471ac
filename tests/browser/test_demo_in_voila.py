"""`labkit demo 4` in a real browser, by keyboard alone."""

import json
import re
import signal
import sys
from contextlib import closing

import psutil
import pytest
import websocket
from playwright.sync_api import expect

from tests.browser.demo import clipped, demo_server, open_demo, wait_for_tab
from tests.browser.lab import PATIENCE, browser_page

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


def request(kind, **content):
    header = {"msg_id": kind, "msg_type": kind, "session": "test", "username": "", "version": "5.3"}
    return json.dumps(
        {"header": header, "parent_header": {}, "metadata": {}, "channel": "shell", "content": content}
    )


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot send Ctrl+C to one process")
def test_it_is_private_runs_no_other_code_and_ends_with_its_kernel_on_ctrl_c(tmp_path):
    with demo_server("0", tmp_path) as server:
        process = psutil.Process(server.process.pid)
        assert b'name="password"' in server.ask("", signed_in=False)
        assert process.children() == []

        kernel_id = re.search(r'"kernelId": "([^"]+)', server.ask("").decode())[1]
        kernels = process.children(recursive=True)
        sockets = [each for owner in (process, *kernels) for each in owner.net_connections()]
        assert kernels and {each.laddr.ip for each in sockets if each.status == "LISTEN"} == {"127.0.0.1"}

        address = f"{server.url.replace('http', 'ws')}/api/kernels/{kernel_id}/channels"
        direct = {"timeout": PATIENCE, "http_no_proxy": ["127.0.0.1"]}
        with pytest.raises(websocket.WebSocketBadStatusException, match="403"):
            websocket.create_connection(address, **direct)
        with closing(websocket.create_connection(f"{address}?token={server.token}", **direct)) as channel:
            channel.send(
                request("execute_request", code=f"open({str(tmp_path / 'ran')!r}, 'w')", silent=True)
            )
            channel.send(request("comm_info_request"))  # a kernel answers in order
            while json.loads(channel.recv())["msg_type"] != "comm_info_reply":
                pass
        assert list(tmp_path.iterdir()) == []

        process.send_signal(signal.SIGINT)
        assert server.process.wait(PATIENCE) == 0
        assert psutil.wait_procs(kernels, PATIENCE)[1] == []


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
