"""Writes cases as JSON Lines, with each large object that they repeat written once.

A line `{"shared": "NAME", "value": {MEMBERS}}` comes before the lines that use it. In those, the
text `"$shared": "NAME"` stands for MEMBERS, so a reader puts them in before it parses the line.
"""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from hashlib import sha256
from typing import Any

_LARGE = 256
"""Characters. A smaller object is easier to read in its place."""
_REFERENCE = 32
_encode = json.JSONEncoder(ensure_ascii=False).encode
_UNSEEN = re.compile("[\x7f-\x9f\u2028-\u202e\ufeff]")
"""Some readers end a line at these, and editors hide them."""
_KEYWORDS = {None: "null", True: "true", False: "false"}
_NOT_IN_NAMES = re.compile(r"[^\w /#.,:()\[\]-]", re.ASCII)


@dataclass(eq=False)
class Node:
    """An object or an array. Equal ones are one node."""

    is_object: bool
    members: tuple[tuple[str, "Node | str"], ...]
    """Each has the text of its key and colon, or none in an array, and its node or text."""
    size: int
    """Characters, where each large object inside counts as a reference."""
    uses: int = 0
    name: str = ""
    start: "Node | None" = None
    """A large object whose members are the first of this one."""


@dataclass(frozen=True)
class Case:
    data: dict[str, Any]
    minimal: Any
    """The minimal value of its type, with which many of the type's cases start."""
    is_example: bool = False


class Values:
    """Nobody may change a value that this has seen."""

    def __init__(self) -> None:
        self._seen: dict[int, tuple[Any, Node]] = {}
        self._nodes: dict[object, Node] = {}
        self._strings: dict[str, str] = {}

    def node(self, value: Any) -> Node | str:
        """The same result for equal values. A scalar gives its text."""
        if isinstance(value, str):
            return self._string(value)
        if not isinstance(value, dict | list):
            return repr(value) if type(value) in (int, float) else _KEYWORDS[value]
        if seen := self._seen.get(id(value)):
            return seen[1]
        if is_object := isinstance(value, dict):
            members = tuple((f"{self._string(k)}: ", self.node(v)) for k, v in value.items())
        else:
            members = tuple(("", self.node(item)) for item in value)
        if (node := self._nodes.get((is_object, members))) is None:
            size = sum(len(key) + _size_in_place(part) + 2 for key, part in members)
            node = self._nodes[is_object, members] = Node(is_object, members, size)
        self._seen[id(value)] = value, node
        return node

    def _string(self, text: str) -> str:
        if (written := self._strings.get(text)) is None:
            written = _encode(text).replace("$shared", "\\u0024shared")
            written = _UNSEEN.sub(lambda found: f"\\u{ord(found[0]):04x}", written)
            self._strings[text] = written
        return written


def json_lines(cases: Sequence[Case], values: Values) -> str:
    """With a blank line between lines, so that changes to neighbouring cases merge."""
    writer = _Writer(values)
    for case in cases:
        writer.count(case)
    lines = [writer.line(case) for case in cases]
    return "\n".join(f"{line}\n" for line in (*writer.shared.values(), *lines))


class _Writer:
    def __init__(self, values: Values) -> None:
        self._values = values
        self._names: set[str] = set()
        self.shared: dict[Node, str] = {}
        """The line of each shared object, after the lines of those that it uses."""

    def count(self, case: Case) -> None:
        """A message is named after its first case, so that its name outlives a change to it."""
        minimal = self._values.node(case.minimal)
        for name, message in _messages(case):
            if isinstance(node := self._values.node(message), Node):
                if not node.uses and isinstance(minimal, Node) and _starts_with(node, minimal):
                    node.start = minimal
                if not node.name and _is_large(node):
                    node.name = self._new_name(name)
                self._use(node)

    def _use(self, node: Node) -> None:
        node.uses += 1
        if node.uses == 1 or not _is_large(node):
            for part in (node.start, *(part for _, part in _own_members(node))):
                if isinstance(part, Node):
                    self._use(part)

    def _new_name(self, wanted: str) -> str:
        name = _NOT_IN_NAMES.sub("_", wanted)
        while name in self._names:
            name += " again"
        self._names.add(name)
        return name

    def line(self, case: Case) -> str:
        """An example stays whole, for people and for the reference pages to read."""
        node = self._values.node(case.data)
        return _in_full(node) if case.is_example else self._text(node, "")

    def _text(self, node: Node | str, key: str) -> str:
        if isinstance(node, str):
            return node
        members = self._members(node, key)
        return f"{{{members}}}" if node.is_object else f"[{members}]"

    def _members(self, node: Node, key: str) -> str:
        if node not in self.shared:
            texts = [self._members(node.start, key)] if node.start else []
            texts += (own + self._text(part, own or key) for own, part in _own_members(node))
            members = ", ".join(texts)
            if node.uses < 2 or not _is_large(node):
                return members
            if not node.name:
                mark = sha256(members.encode(errors="replace")).hexdigest()[:6]
                node.name = self._new_name(f"{key[1:-3]} {mark}")
            self.shared[node] = f'{{"shared": "{node.name}", "value": {{{members}}}}}'
        return f'"$shared": "{node.name}"'


def _messages(case: Case) -> Iterator[tuple[str, Any]]:
    if case.is_example:
        return
    data = case.data
    yield data["name"], data["input"]
    yield f"{data['name']} as written", data.get("output")
    for entry in data.get("older", ()):
        yield f"{data['name']} in {entry['to']}", entry.get("output")


def _is_large(node: Node) -> bool:
    return node.is_object and node.size >= _LARGE


def _size_in_place(part: Node | str) -> int:
    if isinstance(part, str):
        return len(part)
    return _REFERENCE if _is_large(part) else part.size


def _starts_with(node: Node, start: Node) -> bool:
    if start is node or not _is_large(start):
        return False
    return node.members[: len(start.members)] == start.members


def _own_members(node: Node) -> Sequence[tuple[str, Node | str]]:
    return node.members[len(node.start.members) :] if node.start else node.members


def _in_full(node: Node | str) -> str:
    if isinstance(node, str):
        return node
    members = ", ".join(key + _in_full(part) for key, part in node.members)
    return f"{{{members}}}" if node.is_object else f"[{members}]"
