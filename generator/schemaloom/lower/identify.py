"""Which definitions of a draft survive, and the id and name that each gets from its owner."""

from collections import deque
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any
from zlib import crc32

from ..ir import ids
from ..ir.overlap import Footprints, find_tag, preferred_keys
from ..ir.schema import Schema
from ..ir.types import (
    Branch,
    Const,
    Definition,
    Enum,
    Json,
    ListOf,
    MapOf,
    Nominal,
    Number,
    Record,
    Ref,
    String,
    Tuple,
    Type,
    Union,
    children,
)
from .draft import Draft


@dataclass(frozen=True)
class Identity:
    id: str
    name: str

    def child(self, suffix: str, word: str) -> "Identity":
        return Identity(self.id + suffix, f"{self.name} {word}")


def break_alias_cycles(draft: Draft, definitions: dict[str, Definition]) -> None:
    """Go and Kotlin cannot alias a list of itself, so such a list becomes a one-branch union."""
    state: dict[str, bool] = {}

    def visit(name: str) -> None:
        body = definitions[name].body
        if name in state or isinstance(body, Nominal):
            if state.get(name) and not isinstance(body, Nominal):
                cyclic.append(name)
            return
        state[name] = True
        for inner in (body, *children(body)):
            if isinstance(inner, Ref):
                visit(inner.id)
        state[name] = False

    cyclic: list[str] = []
    for name in list(definitions):
        visit(name)
    for name in dict.fromkeys(cyclic):
        inner = draft.add(definitions[name].body, origin=draft.origins.get(name))
        definitions[inner.id] = draft.definitions[inner.id]
        definitions[name] = replace(definitions[name], body=Union((Branch(inner),)))


class Identifier:
    """An inline type is named after the definition in which it was written, whoever inherits it."""

    def __init__(self, draft: Draft, definitions: Mapping[str, Definition]) -> None:
        self._draft, self._definitions = draft, definitions
        self._footprints = Footprints(Schema(definitions))
        self._labels: dict[str, list[str]] = {}
        self.identities: dict[str, Identity] = {}
        self.models: set[str] = set()
        """Those reached through types, as opposed to checks alone."""
        for name, final_id in draft.named.items():
            self.identities[name] = Identity(final_id, definitions[name].name)
        declared = [name for name in draft.named if definitions[name].key is not None]
        borrowed: deque[tuple[str, Identity]] = deque()
        for name in declared:
            self._claim(name, self.identities[name], name, borrowed)
        while borrowed:
            name, identity = borrowed.popleft()
            self._claim(name, self.identities.get(name, identity), name, borrowed)

    def _claim(
        self, name: str, identity: Identity, home: str, borrowed: deque[tuple[str, Identity]]
    ) -> None:
        body = self._definitions[name].body
        if name in self._draft.named or isinstance(body, Nominal) or self._converters_need(name):
            if name in self.models:
                return
            self.models.add(name)
            self.identities[name] = identity
        for inner, place in (*self._parts(name, identity), *self._applied(name, identity)):
            if not isinstance(inner, Ref):
                continue
            if inner.id not in self._draft.named and self._is_written_in(inner.id, home):
                self._claim(inner.id, place, home, borrowed)
            else:
                borrowed.append((inner.id, place))

    def _converters_need(self, name: str) -> bool:
        definition = self._definitions[name]
        return name in self._draft.applied or (
            bool(definition.bases) and not isinstance(definition.body, Ref | Json | Const)
        )

    def _applied(self, name: str, owner: Identity) -> Iterator[tuple[Type, Identity]]:
        """An id with `@` is no place of its own: its rules are those of where it applies."""
        checks = self._definitions[name].checks if self._draft.applied else ()
        names = (c.args[0].name for check in checks for c in check.walk() if c.op == "matches")
        applied = (inner for inner in dict.fromkeys(names) if inner in self._draft.applied)
        for count, inner in enumerate(applied):
            word = f"{self._draft.applied[inner]} {count}" if count else self._draft.applied[inner]
            yield Ref(inner), owner.child(f"@{word}", word)

    def _is_written_in(self, name: str, home: str) -> bool:
        origin, owner = self._draft.origins.get(name), self._draft.origins.get(home)
        if origin is None or owner is None:
            return True
        inside = origin.document is owner.document and origin.path[: len(owner.path)] == owner.path
        return inside and (
            bool(owner.path) or origin.path[:1] not in [("$defs",), ("definitions",)]
        )

    def _parts(self, name: str, owner: Identity) -> Iterator[tuple[Type | None, Identity]]:
        match body := self._definitions[name].body:
            case Ref():
                yield body, owner if name not in self.models else owner.child("(value)", "value")
            case ListOf(item):
                yield item, owner.child(ids.ITEM, "item")
            case MapOf(value):
                yield value, owner.child(ids.ENTRY, "value")
            case Record(fields, extra):
                for member in fields:
                    yield member.type, owner.child(ids.field_id("", member.key), member.key)
                yield extra, owner.child(ids.ENTRY, "value")
            case Tuple(items, _, rest):
                for index, item in enumerate(items):
                    yield item, owner.child(f"[{index}]", f"item {index}")
                yield rest, owner.child(ids.ITEM, "item")
            case Union(branches, _):
                for branch, label in zip(branches, self.labels(name), strict=True):
                    yield branch.type, owner.child(ids.aspect_id("", label), label)

    def labels(self, name: str) -> list[str]:
        if name not in self._labels:
            union = self._definitions[name].body
            assert isinstance(union, Union)
            members = [b.type for b in union.branches if isinstance(b.type, Ref)]
            tag = find_tag([self._footprints.of(member) for member in members], union.tag)
            labels: dict[str, None] = {}
            for member in members:
                label = self._label(member, tag)
                while label in labels:
                    origin = self._draft.origins.get(member.id)
                    label += f" {crc32(_fingerprint(origin.data if origin else None)) % 0xFFFF:04x}"
                labels[label] = None
            self._labels[name] = list(labels)
        return self._labels[name]

    def _label(self, member: Type, tag: str | None = None) -> str:
        if not isinstance(member, Ref):
            return "value"
        definition, footprint = self._definitions[member.id], self._footprints.of(member)
        body = definition.body
        if tag and isinstance(body, Record) and len(tags := footprint.tags(tag)) == 1:
            return tags[0]
        if member.id in self._draft.named:
            return definition.name
        match body:
            case Ref():
                return self._label(body, tag)
            case Record():
                (outline,) = footprint.outlines or [None]
                marks = (
                    [k for k in preferred_keys(outline.choices) if len(footprint.tags(k)) == 1]
                    if outline
                    else []
                )
                if marks:
                    return footprint.tags(marks[0])[0]
                first_required = next((f.key for f in body.fields if f.required), "object")
                return self._draft.hints.get(member.id, first_required)
            case ListOf(inner) | MapOf(inner):
                return f"{self._label(inner)} {'list' if isinstance(body, ListOf) else 'map'}"
            case Const(value):
                return str(value.data) if value.kind == "string" else value.text
            case Enum((first, *_)):
                return "choice" if first.kind == "string" else "integer choice"
            case String(name) if name:
                return name
            case Json() | Union():
                return "value"
            case Number():
                return "number"
        return type(body).__name__.lower()


def _fingerprint(data: Any) -> bytes:
    """What a schema says, without its prose."""
    if isinstance(data, dict):
        kept = sorted(key for key in data if key not in ("description", "title", "$comment"))
        return b"{%s}" % b",".join(key.encode() + _fingerprint(data[key]) for key in kept)
    if isinstance(data, list):
        return b"[%s]" % b",".join(map(_fingerprint, data))
    return repr(data).encode()
