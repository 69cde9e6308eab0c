"""What the page's template receives. Every string in it is finished Markdown."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from ...ir import ids
from ...ir.types import Definition, Enum, Field, Record, Ref, Tuple, Union
from ...markdown_text import text
from ..package import Binding, Bundle
from .wording import Wording, key_of, literal, title_of


@dataclass(frozen=True)
class Table:
    columns: Sequence[str]
    rows: Sequence[Sequence[str]]


@dataclass(frozen=True)
class Section:
    """One type, or one constraint that several places share."""

    title: str
    anchor: str
    paragraphs: Sequence[str]
    table: Table | None = None
    notes: Sequence[str] = ()


@dataclass(frozen=True)
class Page:
    protocol: str
    version: str
    versions: Sequence[str]
    tag: str | None
    messages: Table | None
    types: Sequence[Section]
    constraints: Sequence[Section]
    null_as_absent: bool


def page_of(bundle: Bundle, binding: Binding) -> Page:
    writer = _Writer(bundle, binding)
    unions = {binding.message, *binding.groups.values()}
    types = [writer.section(d) for d in binding.definitions if d.id not in unions]
    versions = [text(version) for version in bundle.versions]
    tag, messages = writer.messages()
    records = (d.body for d in binding.definitions if isinstance(d.body, Record))
    lenient = any(member.null_is_absent for record in records for member in record.fields)
    name, version = text(bundle.name), text(binding.version)
    return Page(name, version, versions, tag, messages, types, writer.shared(), lenient)


def _table(columns: Sequence[str], rows: Iterable[Sequence[str]]) -> Table | None:
    """Its columns are the same whatever the rows hold, so a new field is a diff of one line."""
    return Table(columns, listed) if (listed := list(rows)) else None


def _paragraphs(doc: str) -> list[str]:
    return [text(part) for part in re.split(r"\n\s*\n", doc) if part.strip()]


class _Writer:
    def __init__(self, bundle: Bundle, binding: Binding) -> None:
        self._versions, self._binding = bundle.versions, binding
        self._words = Wording(binding.schema)

    def _since(self, subject: str) -> str:
        return text(self._versions[self._binding.seniority(subject)])

    def _members(self, name: str | None) -> tuple[str | None, dict[str, str]]:
        """A union of messages: its tag, and the tag's value for each record."""
        body = self._binding.schema.definitions[name].body if name else None
        if not isinstance(body, Union):
            return None, {}
        return body.tag, {b.type.id: b.tags[0] for b in body.branches if isinstance(b.type, Ref)}

    def messages(self) -> tuple[str | None, Table | None]:
        tag, members = self._members(self._binding.message)
        groups = {name: self._members(union)[1] for name, union in self._binding.groups.items()}
        rows = (
            (
                key_of(value),
                self._words.link(name),
                *[", ".join(text(g) for g in groups if name in groups[g])] * bool(groups),
                self._since(name),
                "".join(_paragraphs(self._binding.schema.definitions[name].doc)[:1]),
            )
            for name, value in members.items()
        )
        columns = ("Tag", "Type", *["Groups"] * bool(groups), "Since", "Description")
        return None if tag is None else key_of(tag), _table(columns, rows)

    def section(self, definition: Definition) -> Section:
        words, name = self._words, definition.id
        table, notes = None, []
        match definition.body:
            case Record(fields, extra):
                kind = "An object"
                columns = ("Field", "Type", "Required", "Default", "Since", "Description")
                table = _table(columns, (self._field(name, member) for member in fields))
                notes = [f"Other fields: {words.type(extra) if extra else 'not allowed'}."]
            case Enum(values):
                kind = "One of these values"
                rows = ((literal(v), self._since(ids.aspect_id(name, str(v.data)))) for v in values)
                table = _table(("Value", "Since"), rows)
            case Tuple(items, required, rest):
                kind = "An array"
                table = _table(
                    ("Item", "Type", "Required"),
                    (
                        (str(at), words.type(item), "yes" if at < required else "no")
                        for at, item in enumerate(items)
                    ),
                )
                notes = [f"Further items: {words.type(rest) if rest else 'not allowed'}."]
            case Union(branches, tag):
                tagged = tag is not None
                kind = "One of these types"
                table = _table(
                    (*["Tag"] * tagged, "Type", "Since"),
                    (
                        (
                            *[", ".join(map(key_of, branch.tags))] * tagged,
                            words.type(branch.type),
                            self._since(ids.aspect_id(name, branch.label)),
                        )
                        for branch in branches
                    ),
                )
                notes = [] if tag is None else [f"The tag is the field {key_of(tag)}."]
            case alias:
                kind = f"Stands for {words.type(alias)}"
        if definition.checks:
            notes.append(f"Constraints: {words.checks(definition.checks)}.")
        summary = f"{kind}{', or null' * definition.nullable}. Since {self._since(name)}."
        paragraphs = [
            *_paragraphs(definition.doc),
            "**Deprecated.** " * definition.deprecated + summary,
        ]
        return Section(title_of(name), words.anchors[name], paragraphs, table, notes)

    def _field(self, owner: str, member: Field) -> Sequence[str]:
        return (
            key_of(member.key),
            self._words.type(member.type),
            "yes" if member.required else "no",
            literal(member.default) if member.default else "",
            self._since(ids.field_id(owner, member.key)),
            ("**Deprecated.** " * member.deprecated + text(member.doc)).strip(),
        )

    def shared(self) -> list[Section]:
        """Call it last: it lists what the other sections link to."""
        words, found = self._words, dict[str, Section]()
        while pending := [name for name in words.mentioned if name not in found]:
            for name in pending:
                rule = words.checks([self._binding.schema.validator(name)])
                found[name] = Section(title_of(name), words.anchors[name], [f"Requires: {rule}."])
        return [found[name] for name in sorted(found)]
