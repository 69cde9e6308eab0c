"""A small supervisor, for what no released Airflow sends."""

import socket
import subprocess
from contextlib import ExitStack, contextmanager

from tests.airflow import frames

PATIENCE_SECONDS = 60


class Driver:
    def __init__(self, process, comm, stream):
        self.process, self._comm, self._stream, self._id = process, comm, stream, 0

    def send(self, body=None, error=None):
        """Opens the conversation, or answers the last request."""
        frames.send(self._comm, self._id, body, error)

    def receive(self):
        """The next request, or None once the runtime has hung up."""
        self._id, body = frames.receive(self._stream) or (None, None)
        return body

    def finish(self):
        """The runtime's exit status, and what it wrote to standard error."""
        _, errors = self.process.communicate(timeout=PATIENCE_SECONDS)
        return self.process.returncode, errors


@contextmanager
def drive(command):
    with ExitStack() as stack:
        servers = [stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(2)]
        comm_port, logs_port = (server.getsockname()[1] for server in servers)
        command = [*command, f"--comm=127.0.0.1:{comm_port}", f"--logs=127.0.0.1:{logs_port}"]
        process = subprocess.Popen(command, stderr=subprocess.PIPE, encoding="utf-8")
        stack.enter_context(process)
        stack.callback(process.kill)
        for server in servers:
            server.settimeout(PATIENCE_SECONDS)
        comm, _ = (stack.enter_context(server.accept()[0]) for server in servers)
        comm.settimeout(PATIENCE_SECONDS)
        yield Driver(process, comm, stack.enter_context(comm.makefile("rb")))
