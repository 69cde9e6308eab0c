"""A binding and its history as a reference page."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence

from ...base.markdown_text import text
from ...convert.describe import markdown
from ...convert.diff import Report
from ...ir import ids
from ...ir.types import Definition, Enum, Field, Record, Ref, Tuple, Union, walk
from ..package import Binding, Bundle
from .page import Chapter, Example, Page, Section, Table
from .wording import Wording, key_of, literal, title_of

_EXAMPLE = "/example: "
_FIELD_COLUMNS = ("Field", "Type", "Required", "Default", "Since", "Description")


def page_of(bundle: Bundle, binding: Binding) -> Page:
    steps = bundle.versions.index(binding.version)
    reports = bundle.history()[:steps] if bundle.history else []
    writer = _Writer(bundle.versions, binding, reports)
    records = (d.body for d in binding.definitions if isinstance(d.body, Record))
    return Page(
        text(bundle.name),
        text(binding.version),
        ", ".join(map(text, bundle.versions)),
        any(member.null_is_absent for record in records for member in record.fields),
        [c for c in (writer.messages(), writer.types(), writer.constraints()) if c.sections],
        [markdown(r).rstrip("\n") for r in reversed(reports) if binding is bundle.bindings[0]],
    )


def _table(columns: Sequence[str], rows: Iterable[Sequence[str]]) -> Table | None:
    return Table(columns, listed) if (listed := list(rows)) else None


def _paragraphs(doc: str) -> list[str]:
    return [text(part) for part in re.split(r"\n\s*\n", doc) if part.strip()]


def _marked(words: str, item: Definition | Field) -> str:
    return f"**Deprecated.** {words}".strip() if item.deprecated else words


def _examples(vectors: str) -> Iterator[tuple[str, Example]]:
    """The named messages among the test cases, each with its type's key."""
    for case in (json.loads(line) for line in vectors.split("\n") if _EXAMPLE in line):
        if "name" in case and case["name"].startswith(prefix := case["type"] + _EXAMPLE):
            # No line of JSON starts with a backtick, so none can close the fence.
            body = json.dumps(case["input"], indent=2, ensure_ascii=False)
            yield case["type"], Example(text(case["name"].removeprefix(prefix)), body)


class _Writer:
    def __init__(self, versions: Sequence[str], binding: Binding, reports: Sequence[Report]):
        self._versions, self._binding = [text(version) for version in versions], binding
        self._words = Wording(binding.schema)
        self._added = {
            change.id: index
            for index, report in enumerate(reports, 1)
            for change in report.changes
            if change.kind.endswith("-added")
        }
        self._tag, self._tags = self._members(binding.message)
        self._groups = {text(g): self._members(union)[1] for g, union in binding.groups.items()}
        unions = {binding.message, *binding.groups.values()}
        self._types = [d for d in binding.definitions if d.id not in unions]
        self._users: dict[str, dict[str, None]] = {}
        for definition in self._types:
            for part in walk(definition.body):
                if isinstance(part, Ref):
                    self._users.setdefault(part.id, {})[definition.id] = None
        self._examples: dict[str | None, list[Example]] = {}
        for key, example in _examples(binding.vectors or ""):
            self._examples.setdefault(key, []).append(example)

    def _since(self, owner: str, part: str | None = None) -> str:
        """What was removed and came back counts from its return."""
        part = part or owner
        returns = self._added.get(owner, 0), self._added.get(part, 0)
        return self._versions[max(self._binding.first_version(part), *returns)]

    def _members(self, name: str | None) -> tuple[str | None, dict[str, str]]:
        """A union of messages: its tag, and the tag's value for each record."""
        body = self._binding.schema.definitions[name].body if name else None
        if not isinstance(body, Union):
            return None, {}
        return body.tag, {b.type.id: b.tags[0] for b in body.branches if isinstance(b.type, Ref)}

    def messages(self) -> Chapter:
        groups = self._groups
        rest = {n: tag for n, tag in self._tags.items() if all(n not in g for g in groups.values())}
        parts = [*groups.items(), ("Other messages" if groups else "All messages", rest)]
        sections = [
            Section(title, table=table)
            for title, members in parts
            if (table := _table(("Tag", "Type", "Since", "Description"), self._listed(members)))
        ]
        introduction = f"The field {key_of(self._tag or '')} tells them apart, so always send it."
        return Chapter("Messages", introduction, sections)

    def _listed(self, members: dict[str, str]) -> Iterator[Sequence[str]]:
        for name, tag in members.items():
            summary = "".join(_paragraphs(self._binding.schema.definitions[name].doc)[:1])
            yield key_of(tag), self._words.link(name), self._since(name), summary

    def types(self) -> Chapter:
        named = (d.id for d in self._types if d.key is not None)
        index = ",\n".join(map(self._words.link, named))
        return Chapter("Types", index, [self._section(definition) for definition in self._types])

    def constraints(self) -> Chapter:
        """Call it last: it lists what the other chapters link to."""
        words, found = self._words, dict[str, Section]()
        while pending := [name for name in words.mentioned if name not in found]:
            for name in pending:
                rule = words.checks([self._binding.schema.validator(name)])
                found[name] = Section(title_of(name), words.anchors[name], [f"Requires: {rule}."])
        sections = [found[name] for name in sorted(found)]
        return Chapter("Shared constraints", "The types above refer to these.", sections)

    def _section(self, definition: Definition) -> Section:
        words, name = self._words, definition.id
        kind, table, notes = self._body(definition)
        if name in self._tags:
            groups = [group for group, members in self._groups.items() if name in members]
            kind = f"A message in {' and '.join(groups)}" if groups else "A message"
        if definition.nullable:
            kind += ", or null"
        summary = f"{kind}. Since {self._since(name)}."
        if definition.checks:
            notes.append(f"Constraints: {words.checks(definition.checks)}.")
        if users := self._users.get(name):
            notes.append("Used in " + ",\n".join(map(words.link, users)) + ".")
        paragraphs = [*_paragraphs(definition.doc), _marked(summary, definition)]
        examples = self._examples.get(definition.key, ())
        return Section(title_of(name), words.anchors[name], paragraphs, table, notes, examples)

    def _body(self, definition: Definition) -> tuple[str, Table | None, list[str]]:
        """What kind of type it is, its parts, and notes on them."""
        words, name = self._words, definition.id
        match body := definition.body:
            case Record(fields, extra):
                table = _table(_FIELD_COLUMNS, (self._field(name, member) for member in fields))
                return "An object", table, [words.others("Other fields", extra)]
            case Enum():
                return self._enum(name, body)
            case Tuple(items, required, rest):
                rows = (
                    (str(at), words.type(item), "yes" if at < required else "no")
                    for at, item in enumerate(items)
                )
                table = _table(("Item", "Type", "Required"), rows)
                return "An array", table, [words.others("Further items", rest)]
            case Union():
                return self._union(name, body)
        return f"Stands for {words.type(body)}", None, []

    def _enum(self, name: str, enum: Enum) -> tuple[str, Table | None, list[str]]:
        rows = (
            (literal(v), self._since(name, ids.aspect_id(name, str(v.data))), text(enum.doc_of(v)))
            for v in enum.values
        )
        notes = [f"Any other {enum.values[0].kind} is kept too."] if enum.open else []
        return "One of these values", _table(("Value", "Since", "Description"), rows), notes

    def _union(self, name: str, union: Union) -> tuple[str, Table | None, list[str]]:
        rows = [
            (
                "any other" if branch.fallback else ", ".join(map(key_of, branch.tags)),
                self._words.type(branch.type),
                self._since(name, ids.aspect_id(name, branch.label)),
            )
            for branch in union.branches
        ]
        if union.tag is None:
            return "One of these types", _table(("Type", "Since"), (row[1:] for row in rows)), []
        kind = f"One of these types, told apart by {key_of(union.tag)}"
        return kind, _table(("Tag", "Type", "Since"), rows), []

    def _field(self, owner: str, member: Field) -> Sequence[str]:
        is_tag = member.key == self._tag and owner in self._tags
        return (
            key_of(member.key),
            self._words.type(member.type),
            "yes" if member.required else "as the tag" if is_tag else "no",
            literal(member.default) if member.default else "",
            self._since(owner, ids.field_id(owner, member.key)),
            _marked(text(member.doc), member),
        )
