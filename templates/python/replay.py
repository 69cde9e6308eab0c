"""Answers replay requests with the generated package beside this file."""

import base64
import json
import sys
from importlib import import_module
from pathlib import Path
from typing import Any

INDEX = json.loads(Path(__file__).with_name("index.json").read_bytes())


def answer(request: dict[str, str]) -> dict[str, Any]:
    protocol, source = INDEX[request["protocol"]], request["version"]
    target, key = request.get("to", source), request.get("type")
    package = import_module(protocol["package"])
    codec = import_module(f"{protocol['versions'][source]}.codec")

    def type_in(version: str, key: str | None) -> Any:
        models = import_module(f"{protocol['versions'][version]}.models")
        if key is None:
            return codec.decode_message.__annotations__["return"]
        return models.TYPES[key]

    try:
        if "json" in request:
            value = codec.decode_json(type_in(source, key), request["json"])
        else:
            msgpack = import_module(f"{protocol['package']}.msgpack")
            data = base64.b64decode(request["msgpack"])
            value = msgpack.decode_msgpack(type_in(source, key), data)
        losses = []
        if target != source:
            convert = import_module(f"{protocol['package']}.convert").convert
            result = convert(codec.encode(value), source, target, key)
            value = codec.decode(type_in(target, result.type), result.message)
            names = ("path", "from", "to", "kind")
            losses = [dict(zip(names, loss, strict=True)) for loss in result.losses]
        return {"json": codec.encode_json(value).decode(), "losses": losses}
    except package.DecodeError as error:
        return {"error": error.kind, "path": error.path, "message": error.reason}
    except package.RefusedError as error:
        step = {"from": error.source, "to": error.target}
        return {"error": "refused", "path": error.path, "message": error.reason, **step}


if __name__ == "__main__":
    for line in sys.stdin.buffer:
        sys.stdout.buffer.write(json.dumps(answer(json.loads(line))).encode() + b"\n")
