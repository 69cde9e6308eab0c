"""What each branch of a union is called, in ids and in code."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any
from zlib import crc32

from ..ir.overlap import Footprints, preferred_keys, tag_of
from ..ir.schema import Schema
from ..ir.types import (
    Const,
    Definition,
    Enum,
    Json,
    ListOf,
    MapOf,
    Number,
    Record,
    Ref,
    String,
    Type,
    Union,
)
from .draft import Draft
from .marks import LABEL
from .named import short_title


@dataclass(frozen=True)
class Label:
    id: str
    """Rules name a branch by this, so it must stay as it is."""
    name: str


class Labeller:
    def __init__(self, draft: Draft, definitions: Mapping[str, Definition]) -> None:
        self._draft, self._definitions = draft, definitions
        self._schema = Schema(definitions)
        self._footprints = Footprints(self._schema)
        self._labels: dict[str, list[Label]] = {}

    def labels(self, name: str) -> list[Label]:
        if name not in self._labels:
            union = self._definitions[name].body
            assert isinstance(union, Union)
            self._labels[name] = list(self._of_union(union))
        return self._labels[name]

    def _of_union(self, union: Union) -> Iterator[Label]:
        tag = tag_of(union, self._footprints)
        namesakes: dict[str, list[Ref]] = {}
        labels: set[str] = set()
        names: set[str] = set()
        records = [branch.type for branch in union.branches if self._schema.fields(branch.type)]
        for branch in union.branches:
            assert isinstance(member := branch.type, Ref)
            origin = self._draft.origins.get(member.id)
            label = plain = self._label(member, tag)
            while label in labels:
                label += f" {crc32(_fingerprint(origin.data if origin else None)) % 0xFFFF:04x}"
            earlier = namesakes.setdefault(plain, [])
            differences = self._differences(member, earlier) if earlier else ()
            options = [plain, *(f"{plain} {word}" for word in differences if word != plain)]
            title = short_title(origin) if origin else ""
            if earlier and title:
                options.insert(0, title)
            elif title == plain and records == [member] and member.id not in self._draft.named:
                # Its title is its name, so this short word counts only where that is taken.
                options.insert(0, "object")
            name = next((option for option in options if option not in names), label)
            earlier.append(member)
            labels.add(label)
            names.add(name)
            yield Label(label, name)

    def _differences(self, member: Ref, earlier: list[Ref]) -> Iterator[str]:
        """Words for what a branch has, and earlier ones with the same label lack."""
        theirs = {word for other in earlier for word in self._traits(other)}
        traits = list(self._traits(member))
        yield from (word for word in traits if word not in theirs)
        yield from traits
        yield from (f"without {word}" for word in self._traits(earlier[0]) if word not in traits)

    def _traits(self, member: Type) -> Iterator[str]:
        if isinstance(member, Ref) and member.id in self._draft.hints:
            yield self._draft.hints[member.id]
        body, checks = self._schema.resolve(member)
        if isinstance(body, Record):
            footprint = self._footprints.of(member)
            yield from (tags[0] for m in body.fields if len(tags := footprint.tags(m.key)) == 1)
            yield from (m.key for m in body.fields)
            yield from (f"required {m.key}" for m in body.fields if m.required)
        elif isinstance(body, ListOf | MapOf):
            inner, _ = self._schema.resolve(body.item if isinstance(body, ListOf) else body.value)
            yield from (m.key for m in self._schema.fields(inner))
        yield from (check.op for check in checks)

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
                return self._record_label(member, body)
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

    def _record_label(self, member: Ref, record: Record) -> str:
        origin = self._draft.origins.get(member.id)
        if origin and (label := origin.annotation(LABEL)):
            return str(label)
        footprint = self._footprints.of(member)
        keys = preferred_keys(footprint.outlines[0].choices) if footprint.outlines else []
        if marks := [tags[0] for key in keys if len(tags := footprint.tags(key)) == 1]:
            return marks[0]
        first_required = next((f.key for f in record.fields if f.required), "object")
        return self._draft.hints.get(member.id, first_required)


def _fingerprint(data: Any) -> bytes:
    """What a schema says, without its prose."""
    if isinstance(data, dict):
        kept = sorted(key for key in data if key not in ("description", "title", "$comment"))
        return b"{%s}" % b",".join(key.encode() + _fingerprint(data[key]) for key in kept)
    if isinstance(data, list):
        return b"[%s]" % b",".join(map(_fingerprint, data))
    return repr(data).encode()
