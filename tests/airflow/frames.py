"""Airflow's framing, with none of the generated code."""

import msgpack


def send(connection, *frame):
    data = msgpack.packb(frame)
    connection.sendall(len(data).to_bytes(4) + data)


def receive(stream):
    """The next frame, or None once the peer has hung up."""
    header = stream.read(4)
    return msgpack.unpackb(stream.read(int.from_bytes(header)), timestamp=3) if header else None
