"""The schemas that an OpenAPI document has outside `components/schemas`, and their names."""

import re
from collections.abc import Callable, Iterator
from typing import Any

from ..base.findings import InputError
from .nodes import Node
from .subschemas import subschemas

METHODS = ("get", "put", "post", "delete", "options", "head", "patch", "trace", "query")
PATH_HOMES = ("paths", "webhooks", "x-webhooks")
_OWN_TYPE = {"enum", "properties", "anyOf", "oneOf"}
LookUp = Callable[[Node], Node]
"""Where a node's `$ref` leads."""


def operation_schemas(root: Node, look_up: LookUp) -> Iterator[tuple[list[str], Node]]:
    """Each schema, after the keys that it could have, the best first."""
    walk = _Walk(look_up)
    for home, word in (("requestBodies", "Request"), ("responses", "Response")):
        for key, part in _members(root, "components", home):
            for ending, schema in _contents(walk.followed(part)):
                yield [key + ending, key + word + ending], schema
    for key, part in _members(root, "components", "parameters"):
        schema = (parameter := walk.followed(part)).annotation("schema")
        # An enum or record that operations share must not be named after one of them.
        if any(inner.keys() & _OWN_TYPE for _, inner in subschemas(schema)):
            yield [f"{_joined(key)}Parameter", f"{key} parameter"], parameter.child("schema")
    for home in PATH_HOMES:
        for path, item in _members(root, home):
            yield from walk.path_item(path, item)


class _Walk:
    def __init__(self, look_up: LookUp) -> None:
        self._look_up = look_up
        self._open: set[Node] = set()

    def followed(self, node: Node) -> Node:
        trail = [node]
        while isinstance(node.annotation("$ref"), str):
            if (node := self._look_up(node)) in trail:
                raise InputError(node.error("$ref", "circular-ref", "this refers to itself"))
            trail.append(node)
        return node

    def path_item(self, path: str, item: Node) -> Iterator[tuple[list[str], Node]]:
        item = self.followed(item)
        if item in self._open:  # A callback may name the operation that it belongs to.
            return
        self._open.add(item)
        for method, operation in _members(item):
            if method not in METHODS:
                continue
            own, place = _joined(operation.annotation("operationId")), _joined(f"{method} {path}")
            names = [own, own + place] if own else [place]
            for ending, schema in self._parts(item, operation):
                # Two paths may differ only in punctuation.
                yield [*(name + ending for name in names), f"{method} {path} {ending}"], schema
            for key, callback in _members(operation, "callbacks"):
                for _, inner in _members(self.followed(callback)):
                    yield from self.path_item(f"{names[0]} {key}", inner)
        self._open.remove(item)

    def _parts(self, item: Node, operation: Node) -> Iterator[tuple[str, Node]]:
        if parameters := self._parameters(item, operation):
            yield "Parameters", parameters
        if isinstance(operation.annotation("requestBody"), dict):
            for ending, schema in _contents(self.followed(operation.child("requestBody"))):
                yield f"Request{ending}", schema
        for status, response in _members(operation, "responses"):
            # A shared error is one definition, and not one more for each operation.
            if response.annotation("$ref") and not status.startswith("2"):
                continue
            word = "" if status == "200" else _joined(status)
            for ending, schema in _contents(self.followed(response)):
                yield f"{word}Response{ending}", schema

    def _parameters(self, item: Node, operation: Node) -> Node | None:
        """One record, with a field for each parameter. The operation's own replace its path's."""
        found: dict[tuple[str, str], Node] = {}
        for owner in (item, operation):
            listed = owner.annotation("parameters")
            for at in range(len(listed) if isinstance(listed, list) else 0):
                one = self.followed(owner.child("parameters", at))
                found[str(one.annotation("in")), str(one.annotation("name"))] = one
        fields: dict[str, Node] = {}
        required = []
        for (where, name), parameter in sorted(found.items()):
            schemas = [schema for _, schema in _contents(parameter)]
            if parameter.annotation("schema") is not None:
                schemas = [parameter.child("schema")]
            if schemas:
                key = f"{where}.{name}" if name in fields else name
                fields[key] = schemas[0]
                required += [key] if parameter.annotation("required") is True else []
        if not fields:
            return None
        return operation.made("parameters", {"properties": fields, "required": required})


def _members(node: Node, *path: str) -> list[tuple[str, Node]]:
    """The objects in the table at a path, less extensions."""
    for key in path:
        if not isinstance(node.annotation(key), dict):
            return []
        node = node.child(key)
    table = node.data if isinstance(node.data, dict) else {}
    keys = (k for k in sorted(table) if isinstance(table[k], dict) and not k.startswith("x-"))
    return [(key, node.child(key)) for key in keys]


def _contents(holder: Node) -> Iterator[tuple[str, Node]]:
    """The schema of each media type, once. All but the first, JSON if any, end in that type."""
    media = [pair for pair in _members(holder, "content") if "schema" in pair[1].data]
    seen: list[Any] = []
    for name, medium in sorted(
        media, key=lambda m: (m[0] != "application/json", "json" not in m[0])
    ):
        if (schema := medium.child("schema")).data not in seen:
            yield _joined(name.removeprefix("application/")) if seen else "", schema
            seen.append(schema.data)


def _joined(text: Any) -> str:
    """`repos/list-tags` is `ReposListTags`."""
    words = re.findall(r"[^\W_]+", text) if isinstance(text, str) else []
    return "".join(word[0].upper() + word[1:] for word in words)
