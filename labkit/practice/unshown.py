"""Leave a check's record in the notebook even when its verdict is printed, or is not the cell's last line."""

from typing import Any, TypeVar

from IPython.core.getipython import get_ipython
from IPython.display import publish_display_data

Judged = TypeVar("Judged")
_waiting: dict[str, Any] = {}  # the running cell's latest verdict on each question


def leaving_record(label: str, verdict: Judged) -> Judged:
    if shell := get_ipython():
        if _publish not in shell.events.callbacks["post_run_cell"]:
            shell.events.register("post_run_cell", _publish)
        _waiting[label] = verdict
    return verdict


def _publish(cell: Any) -> None:
    for verdict in _waiting.values():
        if verdict is not getattr(cell, "result", None):
            # With no text at all, some editors complain that they cannot draw the output.
            publish_display_data(verdict._repr_mimebundle_() | {"text/plain": ""})
    _waiting.clear()
