"""A scripted student's explorer. It asks for frames as labkit/explore/screen.js does: change the two together."""

import random
from select import select
from time import perf_counter

from hub_student import Student
from local_hub import PATIENCE

EXPLORER = "lk.explore.f_test()"
SLIDERS = ("n", "f2")
MOST_FRAMES_KEPT = 600
REST = 0.25


class ScriptedScreen:
    def __init__(self, student: Student) -> None:
        self.student, self.chance = student, random.Random(student.name)
        states: dict[str, dict] = {}
        for reply in student.run(EXPLORER):
            if "comm_id" in reply:
                states.setdefault(reply["comm_id"], {}).update(reply["data"].get("state", {}))
        [(self.comm, screen)] = [(comm, state) for comm, state in states.items() if "view" in state]
        self.comms = {name: model.removeprefix("IPY_MODEL_") for name, model in screen["controls"].items()}
        self.lengths = {name: len(states[comm]["_options_labels"]) for name, comm in self.comms.items()}
        self.at = {name: states[comm]["index"] for name, comm in self.comms.items()}
        self.view, self.told = screen["view"], dict(self.at)
        self.frames = dict.fromkeys([self.view["key"]])  # oldest first
        self.is_asking, self.telling = False, {}
        self.last_moved, self.moved_at = SLIDERS[0], 0.0
        self.waiting: list[float] = []
        self.waits: list[float] = []

    def drag(self, moves: int, pace: float) -> list[float]:
        """Each move's wait for an up-to-date frame. The two sliders take turns to travel to a random stop."""
        goal = self.at[self.last_moved]
        for _ in range(moves):
            self._listen(pace * self.chance.uniform(0.5, 1.5))
            while goal == self.at[self.last_moved]:
                self.last_moved = SLIDERS[self.last_moved == SLIDERS[0]]
                goal = self.chance.randrange(self.lengths[self.last_moved])
            self.at[self.last_moved] += 1 if goal > self.at[self.last_moved] else -1
            self.moved_at = perf_counter()
            self.waiting.append(self.moved_at)
        while self.waiting:
            if perf_counter() > self.moved_at + PATIENCE:
                raise TimeoutError(f"{self.student.name} got no frame")
            self._listen(0.01)
        waits, self.waits = self.waits, []
        return waits

    def _listen(self, seconds: float) -> None:
        end = perf_counter() + seconds
        self._update()
        while (left := end - perf_counter()) > 0:
            if select([self.student.socket.sock], [], [], min(left, REST))[0]:
                self._receive(*self.student.receive())
            self._update()

    def _receive(self, answered: str | None, reply: dict) -> None:
        if reply.get("execution_state") == "idle":
            self.telling.pop(answered, None)
        elif reply.get("comm_id") == self.comm and "content" in reply["data"]:
            frames = reply["data"]["content"]["frames"]
            self.student.errors += [frame["error"] for frame in frames.values() if "error" in frame]
            self.frames = dict.fromkeys([*self.frames, *frames][-MOST_FRAMES_KEPT:])
            self.is_asking = False

    def _key(self, **moved: int) -> str:
        return " ".join(map(str, [*self.view["key"].split()[:2], *(self.at | moved).values()]))

    def _update(self) -> None:
        is_urgent = self._key() not in self.frames
        if not is_urgent:
            self.waits += [perf_counter() - start for start in self.waiting]
            self.waiting = []
        if not self.is_asking:
            names = [self.last_moved] if perf_counter() - self.moved_at < REST else self.view["in_use"]
            stops = [(name, stop) for name in names for stop in range(self.lengths[name])]
            stops.sort(key=lambda each: abs(each[1] - self.at[each[0]]))
            keys = dict.fromkeys(self._key(**{name: stop}) for name, stop in stops)
            if wanted := [key for key in keys if key not in self.frames]:
                self.is_asking = True
                self._send(self.comm, method="custom", content={"wanted": wanted, "is_urgent": is_urgent})
        # ipywidgets tells the kernel of a slider's move too, with one such message in flight at a time.
        for name in SLIDERS:
            if self.told[name] != self.at[name] and name not in self.telling.values():
                self.told[name] = self.at[name]
                sent = self._send(
                    self.comms[name], method="update", state={"index": self.at[name]}, buffer_paths=[]
                )
                self.telling[sent] = name

    def _send(self, comm: str, **data: object) -> str:
        return self.student.send("comm_msg", {"comm_id": comm, "data": data})
