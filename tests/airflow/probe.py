"""A runtime that sends the given requests, and saves each `[body, error]` that reaches it."""

import json
import socket
import sys
from pathlib import Path

import frames

record, requests, *addresses = sys.argv[1:]
comm, logs = (socket.create_connection(("127.0.0.1", a.split(":")[1]), 30) for a in addresses)
stream = comm.makefile("rb")
received = [frames.receive(stream)[1:]]
for number, request in enumerate(json.loads(requests), 1):
    frames.send(comm, number, request)
    received.append(frames.receive(stream)[1:])
Path(record).write_text(json.dumps(received, default=lambda time: time.isoformat()), "utf-8")
