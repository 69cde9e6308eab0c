"""Checks replay requests, and works out the least that must be generated to answer them."""

import base64
import json
from collections.abc import Sequence
from typing import Any

from ..base.findings import CommandError, InputError, suggestion
from ..ir import ids
from ..project.hooks import hook_sources
from ..project.project import Project
from ..protocol.bindings import binding_of
from ..protocol.protocol import Protocol
from ..targets.package import Bundle

Request = dict[str, str]
Answer = dict[str, Any]

_KEYS = ("protocol", "version", "type", "json", "msgpack", "to")


def _error(kind: str, message: str) -> Answer:
    return {"error": kind, "path": "", "message": message}


class Batch:
    """`requests` are for a language's program. The other lines are answered here."""

    def __init__(self, project: Project, lines: Sequence[str]) -> None:
        self._project = project
        self._modelled: dict[str, set[str]] = {}
        self._converted: dict[str, set[int]] = {}
        self._failures: dict[tuple[str, str, str], Answer | None] = {}
        self._early: list[Answer | None] = []
        self.requests: list[Request] = []
        for number, line in enumerate(lines, 1):
            try:
                request = _parse(line)
                answer = self._admit(request)
            except (ValueError, RecursionError, CommandError) as error:
                answer = _error("invalid", f"request {number}: {error}")
            self._early.append(answer)
            if answer is None:
                self.requests.append(request)
        self.bundles = tuple(map(self._bundle, sorted(self._modelled)))

    def answers(self, from_program: Sequence[Answer]) -> list[Answer]:
        rest = iter(from_program)
        return [early or next(rest) for early in self._early]

    def _admit(self, request: Request) -> Answer | None:
        protocol = self._project.protocol(request["protocol"])
        source, target = request["version"], request.get("to", request["version"])
        key = (protocol.name, source, target)
        if key not in self._failures:
            self._failures[key] = self._prepare(protocol, source, target)
        if self._failures[key]:
            return self._failures[key]
        snapshot = protocol.snapshot(source)
        if not snapshot.messages:
            request.setdefault("type", ids.ROOT)
        if (name := request.get("type", ids.ROOT)) not in snapshot.declared:
            raise ValueError(
                f"{source} has no type {name!r}. {suggestion(name, snapshot.declared)}".strip()
            )
        self._modelled.setdefault(protocol.name, set()).update((source, target))
        if "to" in request:
            self._converted.setdefault(protocol.name, set()).update(
                map(protocol.index, (source, target))
            )
        return None

    def _prepare(self, protocol: Protocol, source: str, target: str) -> Answer | None:
        try:
            indexes = self._converted.get(protocol.name, set()) if source != target else set()
            indexes = indexes | {protocol.index(source), protocol.index(target)}
            protocol.snapshot(source)
            protocol.reports(protocol.versions[min(indexes) : max(indexes) + 1])
        except InputError as error:
            return _error("schema", str(error))
        return None

    def _bundle(self, name: str) -> Bundle:
        protocol = self._project.protocols[name]
        bindings = tuple(
            binding_of(
                protocol.snapshot(version), protocol.files.settings, lambda _: 0, with_root=True
            )
            for version in reversed(protocol.versions)
            if version in self._modelled[name]
        )
        span = self._converted.get(name)
        converter = (
            protocol.converter(protocol.versions[min(span) : max(span) + 1]) if span else None
        )
        hooks = hook_sources(protocol.files, converter)
        return Bundle(name, protocol.versions, bindings, converter, hooks=hooks)


def _parse(line: str) -> Request:
    request = json.loads(line)
    if not isinstance(request, dict) or not all(isinstance(v, str) for v in request.values()):
        raise ValueError("a request is a JSON object whose values are strings")
    for key in request.keys() - _KEYS:
        raise ValueError(f"unknown key {key!r}. {suggestion(key, _KEYS)}".strip())
    bodies = request.keys() & {"json", "msgpack"}
    if not {"protocol", "version"} <= request.keys() or len(bodies) != 1:
        raise ValueError("a request needs protocol, version, and either json or msgpack")
    base64.b64decode(request.get("msgpack", ""), validate=True)
    request.get("json", "").encode()
    return request
