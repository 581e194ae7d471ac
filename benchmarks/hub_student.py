"""A student on the hub, played by a script that sends a browser's messages over the kernel's websocket."""

import json
import time
from typing import Any

import psutil
import websocket
from jupyter_client.session import Session
from jupyter_server.services.kernels.connection.base import deserialize_msg_from_ws_v1, serialize_msg_to_ws_v1
from local_hub import PATIENCE, Hub, session_with

LESSON = "notebooks/04_f_tests.ipynb"
EXPLORER = "lk.explore.f_test()"
SLIDERS = ("Sample size, n", "Effect size, f²")


class Student:
    def __init__(self, hub: Hub, name: str) -> None:
        self.hub, self.name, self.token = hub, name, hub.start_server(name)
        self.errors: list[str] = []
        self.messages, self.moves = Session(), 0
        self.ask("PUT", f"contents/work_of_{name}.txt", type="file", format="text", content="mine")

    def request(self, owner: str, method: str, path: str, body: Any = None) -> Any:
        address = f"{self.hub.url}/user/{owner}/api/{path}"
        return session_with(self.token).request(
            method, address, json=body, timeout=PATIENCE, allow_redirects=False
        )

    def ask(self, method: str, path: str, /, **body: Any) -> Any:
        answer = self.request(self.name, method, path, body or None)
        answer.raise_for_status()
        return answer.json()

    def listed(self, folder: str = "") -> list[str]:
        """Every file that the student's file browser can reach."""
        entries = self.ask("GET", f"contents/{folder}")["content"]
        return [
            path
            for entry in entries
            for path in (self.listed(entry["path"]) if entry["type"] == "directory" else [entry["path"]])
        ]

    def run_lesson(self) -> None:
        cells = self.ask("GET", f"contents/{LESSON}")["content"]["cells"]
        opened = self.ask("POST", "sessions", path=LESSON, type="notebook", kernel={"name": "python3"})
        address = f"{self.hub.url}/user/{self.name}/api/kernels/{opened['kernel']['id']}/channels"
        self.socket = websocket.create_connection(
            f"{address.replace('http', 'ws', 1)}?session_id={self.messages.session}",
            header={"Authorization": f"token {self.token}"},
            subprotocols=["v1.kernel.websocket.jupyter.org"],
            http_no_proxy=["127.0.0.1"],
            timeout=PATIENCE,
        )
        for cell in cells:
            if cell["cell_type"] == "code":
                self.run(cell["source"], may_fail="raises-exception" in cell["metadata"].get("tags", []))
        printed = self.run("import os; print(os.getpid())")
        self.kernel = psutil.Process(int("".join(each.get("text", "") for each in printed)))
        self.server = self.kernel.parent()

    def run(self, code: str, may_fail: bool = False) -> list[dict]:
        replies = self._send(
            "execute_request", {"code": code, "silent": False, "allow_stdin": False}, may_fail
        )
        if code == EXPLORER:
            made = [(each["comm_id"], each["data"]["state"]) for each in replies if "target_name" in each]
            self.sliders = [(comm, state) for comm, state in made if state.get("description") in SLIDERS]
            [self.picture] = [comm for comm, state in made if state["_model_name"] == "ImageModel"]
        return replies

    def move(self) -> float:
        """Move one slider by one stop, and return the seconds until the new picture and numbers are back."""
        self.moves += 1
        comm, state = self.sliders[self.moves // 10 % len(self.sliders)]
        state["index"] = (state["index"] + 1) % len(state["_options_labels"])
        update = {"method": "update", "state": {"index": state["index"]}, "buffer_paths": []}
        start = time.perf_counter()
        replies = self._send("comm_msg", {"comm_id": comm, "data": update})
        if not any(each.get("comm_id") == self.picture for each in replies):
            self.errors.append(f"{self.name}: no new picture after move {self.moves}")
        return time.perf_counter() - start

    def _send(self, kind: str, content: dict, may_fail: bool = False) -> list[dict]:
        """The content of every reply, until the kernel is idle again."""
        message = self.messages.msg(kind, {"stop_on_error": False, **content})
        self.socket.send_binary(serialize_msg_to_ws_v1(message, "shell", self.messages.pack))
        replies = []
        while True:
            channel, parts = deserialize_msg_from_ws_v1(self.socket.recv())
            header, parent, _, reply = map(json.loads, parts[:4])
            if channel != "iopub" or parent.get("msg_id") != message["msg_id"]:
                continue
            if reply.get("execution_state") == "idle":
                return replies
            if (header["msg_type"] == "error" or reply.get("name") == "stderr") and not may_fail:
                self.errors.append(f"{self.name}: {reply.get('evalue') or reply.get('text')}")
            replies.append(reply)

    def processor_seconds(self) -> float:
        return sum(sum(process.cpu_times()[:2]) for process in (self.server, self.kernel))
