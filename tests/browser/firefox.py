"""Drive Debian's Firefox over WebDriver BiDi. Playwright can drive only a Firefox of its own making."""

import json
import subprocess
import time
from contextlib import closing, contextmanager, suppress
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

import websocket

from tests.browser.lab import PATIENCE

# With no names looked up, it can reach only the address that a test gives it.
QUIET = {
    "network.dns.disabled": True,
    "network.trr.mode": 5,
    "network.proxy.type": 0,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "datareporting.policy.dataSubmissionEnabled": False,
}


class Tab:
    def __init__(self, socket):
        self._socket, self._ids = socket, count()
        self._send("session.new", capabilities={})
        self._tab = self._send("browsingContext.create", type="tab")["context"]

    def _send(self, method, **params):
        self._socket.send(json.dumps({"id": next(self._ids), "method": method, "params": params}))
        reply = json.loads(self._socket.recv())  # no events are subscribed to
        assert reply["type"] == "success", reply
        return reply["result"]

    def goto(self, url):
        self._send("browsingContext.navigate", context=self._tab, url=url, wait="complete")

    def evaluate(self, expression):
        script = f"(async () => JSON.stringify(await ({expression}) ?? null))()"
        reply = self._send(
            "script.evaluate", expression=script, target={"context": self._tab}, awaitPromise=True
        )
        assert reply["type"] == "success", reply
        return json.loads(reply["result"]["value"])

    def wait_for(self, expression):
        return _eventually(lambda: self.evaluate(expression), expression)

    def drag(self, start, end):
        to_start, to_end = ({"type": "pointerMove", "x": round(x), "y": round(y)} for x, y in (start, end))
        steps = [to_start, {"type": "pointerDown", "button": 0}, to_end, {"type": "pointerUp", "button": 0}]
        mouse = {"type": "pointer", "id": "mouse", "actions": steps}
        self._send("input.performActions", context=self._tab, actions=[mouse])


def _eventually(attempt, what):
    deadline = time.monotonic() + PATIENCE
    while time.monotonic() < deadline:
        with suppress(FileNotFoundError, json.JSONDecodeError):
            if result := attempt():
                return result
        time.sleep(0.2)
    raise TimeoutError(what)


@contextmanager
def firefox_tab(program):
    with TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        settings = "".join(f'user_pref("{name}", {json.dumps(value)});\n' for name, value in QUIET.items())
        Path(profile, "user.js").write_text(settings)
        command = [program, "--headless", "--no-remote", "--profile", profile, "--remote-debugging-port=0"]
        process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        try:
            details = Path(profile, "WebDriverBiDiServer.json")
            port = _eventually(lambda: json.loads(details.read_text())["ws_port"], "Firefox did not start")
            url = f"ws://127.0.0.1:{port}/session"
            options = {"suppress_origin": True, "http_no_proxy": ["127.0.0.1"]}
            with closing(websocket.create_connection(url, PATIENCE, **options)) as socket:
                yield Tab(socket)
        finally:
            process.terminate()
            process.wait()
