"""The names and descriptions that a schema gives to the members of an enum."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from ..ir.types import Enum
from ..ir.values import Value
from ..load.dialects import OPEN_ENUM
from ..load.nodes import Node
from .named import short_title

Notes = Mapping[Value, tuple[str, str]]
"""The label and the description of some values."""


def member_notes(atoms: Iterable[Node]) -> Notes:
    """Where several schemas speak of a value, the first one counts."""
    notes: dict[Value, tuple[str, str]] = {}
    for atom in atoms:
        for value, label, doc in _notes_in(atom):
            if any(texts := (_text(label), _text(doc))):
                notes.setdefault(Value.of(value), texts)
    return notes


def _notes_in(atom: Node) -> Iterable[tuple[Any, Any, Any]]:
    keywords = atom.keywords
    values = keywords.get("enum", keywords.get(OPEN_ENUM, []))
    values = [keywords["const"]] if "const" in keywords else values
    labels = _one_each(atom.annotation("x-enum-varnames") or atom.annotation("x-enumNames"), values)
    docs = _one_each(atom.annotation("x-enum-descriptions"), values)
    yield from zip(values, labels, docs, strict=True)
    azure = atom.annotation("x-ms-enum")
    for listed in (isinstance(azure, dict) and azure.get("values"), atom.annotation(OPEN_ENUM)):
        for member in listed if isinstance(listed, list) else ():
            if isinstance(member, dict):
                yield member.get("value"), member.get("name"), member.get("description")


def branch_notes(branch: Node | None, value: Value) -> Notes:
    """Those of a constant that is one branch of a union. A long title is a description."""
    if branch is None:
        return {value: ("", "")}
    doc = branch.annotation("description") or not short_title(branch) and branch.annotation("title")
    return {value: (short_title(branch), _text(doc))}


def _one_each(listed: Any, values: Sequence[Any]) -> Sequence[Any]:
    return listed if isinstance(listed, list) and len(listed) == len(values) else [""] * len(values)


def _text(note: Any) -> str:
    return note.replace("\r\n", "\n").strip() if isinstance(note, str) else ""


def enum_of(values: Sequence[Value], notes: Notes, *, is_open: bool = False) -> Enum:
    labels, docs = zip(*(notes.get(value, ("", "")) for value in values), strict=True)
    return Enum(tuple(values), is_open, labels if any(labels) else (), docs if any(docs) else ())


def notes_of(enum: Enum) -> Notes:
    blank = ("",) * len(enum.values)
    notes = zip(enum.labels or blank, enum.docs or blank, strict=True)
    return dict(zip(enum.values, notes, strict=True))
