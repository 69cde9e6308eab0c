"""Framed messages to and from the supervisor."""

import argparse
import socket
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TypeVar

from .supervisor import codec
from .supervisor.models import ErrorResponse, ToRuntimeMessage, ToSupervisorMessage
from .supervisor.msgpack import pack, unpack

T = TypeVar("T")


class SupervisorError(Exception):
    def __init__(self, response: ErrorResponse) -> None:
        super().__init__(f"the supervisor answered {response.error}")
        self.response = response


class Channel:
    def __init__(self, comm: socket.socket) -> None:
        self._comm, self._input, self._id = comm, comm.makefile("rb"), 0

    def ask(self, request: ToSupervisorMessage, expected: type[T]) -> T:
        self._id += 1
        frame = pack([self._id, codec.encode(request)])
        self._comm.sendall(len(frame).to_bytes(4) + frame)
        return self.receive(expected)

    def tell(self, request: ToSupervisorMessage) -> None:
        """Waits for the acknowledgement."""
        self.ask(request, object)

    def receive(self, expected: type[T]) -> T:
        frame_id, body, error = unpack(self._read(int.from_bytes(self._read(4))))
        if frame_id != self._id:
            raise ConnectionError("the supervisor answered another request")
        tree = body if error is None else error
        message = None if tree is None else codec.decode(ToRuntimeMessage, tree)
        if isinstance(message, ErrorResponse):
            raise SupervisorError(message)
        if not isinstance(message, expected):
            raise ConnectionError(f"expected {expected.__name__}, not {type(message).__name__}")
        return message

    def _read(self, size: int) -> bytes:
        if len(data := self._input.read(size)) < size:
            raise ConnectionError("the supervisor hung up")
        return data


@contextmanager
def connect() -> Iterator[Channel]:
    """The supervisor starts only once both of its sockets are connected."""
    parser = argparse.ArgumentParser()
    parser.add_argument("--comm", required=True)
    parser.add_argument("--logs", required=True)
    parser.add_argument("--timeout", type=int, default=30, help="seconds to wait for a reply")
    options = parser.parse_args()

    def dial(address: str) -> socket.socket:
        host, _, port = address.rpartition(":")
        return socket.create_connection((host, int(port)), options.timeout)

    with dial(options.comm) as comm, dial(options.logs):
        yield Channel(comm)
