"""A loopback proxy that delays everything, as the link to a distant hub does."""

import socket
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from queue import SimpleQueue
from socketserver import BaseRequestHandler, ThreadingTCPServer
from threading import Thread


def _carry(source: socket.socket, sink: socket.socket, delay: float) -> None:
    """Reading goes on while earlier bytes wait, so that delays do not add up."""
    in_flight: SimpleQueue[tuple[float, bytes]] = SimpleQueue()

    def read() -> None:
        with suppress(OSError):
            while data := source.recv(1 << 20):
                in_flight.put((time.monotonic() + delay, data))
        in_flight.put((0, b""))

    Thread(target=read, daemon=True).start()
    with suppress(OSError):
        sink.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        for due, data in iter(in_flight.get, (0, b"")):
            time.sleep(max(due - time.monotonic(), 0))
            sink.sendall(data)
        sink.shutdown(socket.SHUT_WR)


@contextmanager
def slow_link(port: int, round_trip: float) -> Iterator[str]:
    """An address that reaches `port` on loopback, with `round_trip` seconds added."""

    class Link(BaseRequestHandler):
        def handle(self) -> None:
            with socket.create_connection(("127.0.0.1", port)) as server:
                Thread(target=_carry, args=(self.request, server, round_trip / 2), daemon=True).start()
                _carry(server, self.request, round_trip / 2)

    with ThreadingTCPServer(("127.0.0.1", 0), Link) as proxy:
        proxy.daemon_threads = True
        Thread(target=proxy.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{proxy.server_address[1]}"
        finally:
            proxy.shutdown()
