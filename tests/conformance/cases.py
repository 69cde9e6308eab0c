"""A request to `replay`, with the answer that every language must give."""

import base64
import json
from dataclasses import dataclass

from schemaloom.replay.agreement import essence

SAME = object()


@dataclass(frozen=True)
class Case:
    request: dict
    answer: dict
    reason: str = ""
    """Words that the error's message must hold."""
    secret: str = ""
    """Words that it must not."""
    out_of_range_in: tuple[str, ...] = ()
    """The languages that may answer `range` instead, since they cannot hold the value."""

    def fault(self, answer, language=None):
        """What is wrong with an answer, if anything. An expected path of None allows any."""
        if language in self.out_of_range_in and answer.get("error") == "range":
            return None
        expected = dict(self.answer)
        if "error" in expected and expected["path"] is None:
            expected["path"] = answer.get("path")
        brief = answer | {"losses": [[x["path"], x["kind"]] for x in answer.get("losses", [])]}
        message = answer.get("message", "")
        if essence(brief) != essence(expected):
            return (
                f"{self.request!s:.600}\n  expected {expected!s:.600}\n  got      {answer!s:.600}"
            )
        if self.reason not in message or (self.secret and self.secret in message):
            return f"{self.request!s:.600}\n  has the wrong message: {message}"
        return None


class Text(str):
    """JSON text to send as it is."""


def _text(value):
    return value if isinstance(value, Text) else json.dumps(value)


class Ask:
    """Makes the cases of one type. Bytes are sent as MessagePack."""

    def __init__(self, protocol, version="1", type=None, to=None):
        given = {"protocol": protocol, "version": version, "type": type, "to": to}
        self._base = {key: value for key, value in given.items() if value is not None}

    def _request(self, value):
        if isinstance(value, bytes):
            return self._base | {"msgpack": base64.b64encode(value).decode()}
        return self._base | {"json": str(_text(value))}

    def gives(self, value, result=SAME, losses=()):
        text = _text(value if result is SAME else result)
        return Case(self._request(value), {"json": text, "losses": [list(x) for x in losses]})

    def fails(self, value, path, kind="invalid", **words):
        return Case(self._request(value), {"error": kind, "path": path}, **words)

    def refuses(self, value, path, reason=""):
        return self.fails(value, path, "refused", reason=reason)
