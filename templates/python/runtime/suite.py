"""The cases of the generated tests."""

import json
import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

from .codec import decode, decode_json, encode, encode_json
from .errors import DecodeError, RefusedError


def as_text(tree: Any) -> str:
    """Equal JSON has equal text: `3.0` is written as `3`, and `true` is not `1`."""

    def number(text: str) -> float:
        return int(float(text)) if float(text).is_integer() else float(text)

    tree = json.loads(json.dumps(tree), parse_float=number)
    return json.dumps(tree, indent=2, sort_keys=True)


class Case:
    def __init__(self, row: dict[str, Any]) -> None:
        self._row = row
        self.type: str = row["type"]
        self._output = row.get("output", row["input"])
        self.decoded = {"output": self._output}
        if "error" in row:
            self.decoded = {"error": row["error"], "path": row["path"]}

    def __str__(self) -> str:
        return str(self._row["name"])

    def round_trips(self, hint: Any) -> Iterator[dict[str, Any]]:
        """Through a tree, and through JSON."""
        tree = self._row["input"]
        ways: list[Callable[[], Any]] = [
            lambda: encode(decode(hint, tree)),
            lambda: json.loads(encode_json(decode_json(hint, json.dumps(tree)))),
        ]
        for way in ways:
            try:
                yield {"output": way()}
            except DecodeError as error:
                yield {"error": error.kind, "path": error.path}

    def conversions(self, older: Sequence[str]) -> Iterator[tuple[str, Any]]:
        """Each older version, newest first, and what converting to it should give."""
        listed = {entry["to"]: entry for entry in self._row.get("older", [])}
        output, losses = self._output, []
        for version in reversed(older) if "error" not in self._row else ():
            entry = listed.get(version, {})
            if "unknown" in entry:
                return
            if "refused" in entry:
                yield version, {"refused": entry["refused"]}
                return
            output = entry.get("output", output)
            losses += entry.get("losses", [])
            yield version, {"output": output, "losses": losses}

    def convert(self, convert: Callable[..., Any], source: str, target: str) -> Any:
        try:
            result = convert(self._output, source, target, self.type)
        except RefusedError as error:
            return {"refused": error.path}
        losses = [{"path": loss.path, "kind": loss.kind} for loss in result.losses]
        return {"output": result.message, "losses": losses}


def read_cases(path: Path) -> list[Case]:
    """A line may name an object's members, and later lines may use that name."""
    shared: dict[bytes, bytes] = {}
    cases = []
    for line in path.read_bytes().splitlines():
        line = re.sub(rb'"\$shared": "([^"]*)"', lambda use: shared[use[1]], line)
        if found := re.fullmatch(rb'\{"shared": "([^"]*)", "value": \{(.*)\}\}', line):
            shared[found[1]] = found[2]
        elif line.strip():
            cases.append(Case(json.loads(line)))
    return cases
