"""JSON and YAML files as plain data that can say where each value was written."""

import json
import math
import re
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import Any

from ..base import limits
from ..base.findings import Finding, InputError, Location
from ..ir.values import DataPath
from .text import duplicate_key, location_at, read_text, syntax_error, too_deep

SUFFIXES = (".json", ".yaml", ".yml")

_GAP = re.compile(r"[\s,:]*")
_TOKEN = re.compile(r'("(?:[^"\\]|\\.)*+")\s*(:)?|[\[\]{}]')
_SURROGATE = re.compile("[\ud800-\udfff]")


class Document:
    """Parses `text` as YAML if the label ends so, and else as JSON. Raises InputError."""

    def __init__(self, label: str, text: str) -> None:
        self.label, self.text = label, text
        self._yaml_marks: dict[DataPath, Location] | None = None
        self._offsets: dict[int, dict[str | int, tuple[int, int]]] = {}
        self.data: Any
        if label.lower().endswith((".yaml", ".yml")):
            from .yaml import parse_yaml  # Only a project with YAML pays for its parser.

            self.data, self._yaml_marks = parse_yaml(label, text)
        else:
            self.data = self._parse_json()
        self._refuse_what_json_lacks()

    @classmethod
    def read(cls, path: Path, label: str) -> "Document":
        return cls(label, read_text(path, label))

    def error(self, path: DataPath, rule: str, message: str, fix: str = "") -> Finding:
        return Finding(self.locate(path), rule, message, fix)

    def locate(self, path: DataPath) -> Location:
        """Where the key or item at `path` starts, or the deepest part of that path which exists."""
        if self._yaml_marks is not None:
            while path and path not in self._yaml_marks:
                path = path[:-1]
            return self._yaml_marks.get(path, Location(self.label))
        shown = start = len(self.text) - len(self.text.lstrip())
        for step in path:
            if step not in (members := self._members(start)):
                break
            shown, start = members[step]
        return location_at(self.label, self.text, shown)

    @cached_property
    def paths(self) -> dict[int, DataPath]:
        """The path of each object in `data`, by identity."""
        return {id(value): path for path, value in _containers(self.data)}

    def _members(self, start: int) -> dict[str | int, tuple[int, int]]:
        """For the container at an offset: where each member, and its value, starts."""
        if start not in self._offsets:
            found = self._offsets[start] = {}
            text, skip = self.text, json.JSONDecoder().raw_decode
            at = _past_gap(text, start + 1)
            while text[start] in "{[" and text[at] not in "}]":
                key, value_at = len(found), at
                if text[start] == "{":
                    key, end = skip(text, at)
                    value_at = _past_gap(text, end)
                found[key] = (at, value_at)
                at = _past_gap(text, skip(text, value_at)[1])
        return self._offsets[start]

    def _parse_json(self) -> Any:
        def unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
            if len(members := dict(pairs)) < len(pairs):
                raise InputError(*self._duplicate_keys())
            return members

        try:
            return json.loads(self.text, object_pairs_hook=unique)
        except json.JSONDecodeError as error:
            where = Location(self.label, error.lineno, error.colno)
            message, fix = error.msg, "JSON has no comments, single quotes or trailing commas."
            if not self.text.strip():
                message, fix = "the file is empty", ""
            raise syntax_error(self.text, Finding(where, "invalid-json", message, fix)) from None
        except RecursionError:
            raise InputError(too_deep(Location(self.label))) from None
        except ValueError:
            message = "a number has too many digits"
            raise InputError(Finding(Location(self.label), "limit-exceeded", message)) from None

    def _duplicate_keys(self) -> Iterator[Finding]:
        open_containers: list[set[str]] = []
        for token in _TOKEN.finditer(self.text):
            if token[0] in "{[":
                open_containers.append(set())
            elif token[0] in "}]":
                open_containers = open_containers[:-1]
            elif token[2] and open_containers:
                if (key := json.loads(token[1])) in open_containers[-1]:
                    yield duplicate_key(location_at(self.label, self.text, token.start()), key)
                open_containers[-1].add(key)

    def _refuse_what_json_lacks(self) -> None:
        has_escapes = re.search(r"\\(u|U0000)[dD][89a-fA-F]", self.text) is not None
        count = 0
        for path, value in _containers(self.data):
            if (count := count + len(value)) > limits.FILE_VALUES:
                message = f"the file has more than {limits.FILE_VALUES:,} values"
                raise InputError(Finding(Location(self.label), "limit-exceeded", message))
            if len(path) >= limits.FILE_DEPTH:
                raise InputError(too_deep(self.locate(path[:8])))
            for key, item in value.items() if isinstance(value, dict) else enumerate(value):
                if isinstance(item, float) and not math.isfinite(item):
                    message = "this is not a finite number"
                    raise InputError(self.error((*path, key), "invalid-json", message))
                if has_escapes and _SURROGATE.search(
                    f"{key}{item if isinstance(item, str) else ''}"
                ):
                    message = "this text holds half of a surrogate pair"
                    raise InputError(self.error((*path, key), "invalid-json", message))


def _past_gap(text: str, at: int) -> int:
    gap = _GAP.match(text, at)
    return gap.end() if gap else at


def _containers(data: Any) -> Iterator[tuple[DataPath, Any]]:
    pending: list[tuple[DataPath, Any]] = [((), data)] if isinstance(data, dict | list) else []
    while pending:
        path, value = pending.pop()
        yield path, value
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            if type(item) in (dict, list):
                pending.append(((*path, key), item))
