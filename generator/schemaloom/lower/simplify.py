"""The second pass: set null apart, flatten unions, and turn lists of values into enums."""

from dataclasses import replace

from ..ir.checks import ALWAYS, NEVER, Check, call
from ..ir.overlap import Footprints, all_disjoint, find_tag
from ..ir.schema import Schema
from ..ir.types import (
    Boolean,
    Branch,
    Const,
    Definition,
    Enum,
    Integer,
    Json,
    ListOf,
    MapOf,
    Null,
    Number,
    Record,
    Ref,
    Shape,
    String,
    Union,
    children,
)
from ..ir.values import NULL, SAFE_INTEGER, Kind, Value
from .draft import Draft
from .keywords import has_key
from .marks import FALLBACK
from .members import Notes, branch_notes, enum_of, notes_of

_HOLDERS: dict[Kind, Shape] = {
    "integer": Integer(wide=True),
    "fraction": Number(),
    "array": ListOf(Json()),
    "object": MapOf(Json()),
}


def simplify(draft: Draft) -> dict[str, Definition]:
    """Each definition without null, which `nullable` records. Free-form JSON keeps its null."""
    simplifier = _Simplifier(draft)
    for name in list(draft.definitions):
        simplifier.simplified(name)
    return simplifier.done


def _is_empty(definition: Definition) -> bool:
    return definition.body == Null() or NEVER in definition.checks


def _holder_of(kind: Kind, values: list[Value], notes: Notes) -> tuple[Shape, list[Check]]:
    """The type of just these values, which are all of one kind."""
    data = [value.data for value in values]
    is_small = kind == "integer" and all(abs(number) < SAFE_INTEGER for number in data)
    if kind in ("string", "boolean") or is_small:
        if len(values) == 1:
            return Const(values[0]), []
        return Boolean() if kind == "boolean" else enum_of(values, notes), []
    shape = _HOLDERS[kind]
    if kind == "integer" and any(isinstance(number, float) for number in data):
        shape = Number()
    elif kind == "integer" and min(data) >= 0:
        shape = Integer(wide=True, unsigned=max(data) >= 2**63)
    return shape, [Check("among", tuple(values))]


class _Simplifier:
    def __init__(self, draft: Draft) -> None:
        self._draft = draft
        self._schema = Schema(draft.definitions)
        self._footprints = Footprints(self._schema)
        self.done: dict[str, Definition] = {}

    def simplified(self, name: str) -> Definition:
        if name not in self.done:
            self.done[name] = self._simplify(self._draft.definitions[name])
        return self.done[name]

    def _simplify(self, definition: Definition) -> Definition:
        name, body, checks = definition.id, definition.body, definition.checks
        if name in self._draft.enumerated:
            values = [
                v for v in checks[0].args if all(self._schema.passes(c, v.data) for c in checks[1:])
            ]
            notes = self._draft.notes[name]
            members = self._members_for([v for v in values if v != NULL], name, notes)
            return self._one_of(definition, members, (), NULL in values)
        if not isinstance(body, Union | Ref | Json | Null):
            return definition
        takes_null = isinstance(body, Json | Null)
        refs = [part for part in (body, *children(body)) if isinstance(part, Ref)]
        takes_null |= any(self.simplified(ref.id).nullable for ref in refs)
        takes_null = takes_null and all(self._schema.passes(check, None) for check in checks)
        if isinstance(body, Json | Ref):
            return replace(definition, nullable=takes_null)
        if name in self._draft.exclusive:
            checks = (*self._exclusivity(checks[0], refs), *checks[1:])
        members = self._flattened(refs, name)
        if isinstance(body, Union) and any(map(self._is_fallback, members)):
            members = [member for member in members if not self._lacks(member, body.tag)]
        if name not in self._draft.exclusive:
            members = self._with_open_enum(members, name)
        return self._one_of(definition, members, checks, takes_null)

    def _is_fallback(self, ref: Ref) -> bool:
        origin = self._draft.origins.get(ref.id)
        is_marked = origin is not None and origin.annotation(FALLBACK) is True
        return is_marked and isinstance(self.done[ref.id].body, Record)

    def _lacks(self, ref: Ref, tag: str | None) -> bool:
        """Whether a record requires a tag for which no value is left."""
        tags = (m.type for m in self._schema.fields(ref) if m.key == tag and m.required)
        return any(_is_empty(self.simplified(t.id)) for t in tags if isinstance(t, Ref))

    def _with_open_enum(self, members: list[Ref], owner: str) -> list[Ref]:
        """Some strings beside any string are one enum, which is open."""
        inline = {
            ref: self.done[ref.id].body for ref in members if self._is_inline(self.done[ref.id])
        }
        plain = [ref for ref, body in inline.items() if body == String()]
        for ref, body in inline.items() if plain else ():
            if isinstance(body, Const | Enum) and self._schema.kinds(body) == {"string"}:
                enum = enum_of(list(notes := self._notes(ref)), notes, is_open=True)
                opened = self._added(enum, [], owner)
                return [opened if m == ref else m for m in members if m not in plain]
        return members

    def _notes(self, ref: Ref) -> Notes:
        """Every value of a constant or an enum, with what is said of it."""
        body = self.done[ref.id].body
        if isinstance(body, Enum):
            return notes_of(body)
        assert isinstance(body, Const)
        own = self._draft.notes.get(ref.id, {})
        if body.value in own or ref.id not in self._draft.enumerated:
            return {body.value: own.get(body.value, ("", ""))}
        return branch_notes(self._draft.origins.get(ref.id), body.value)

    def _exclusivity(self, one_of: Check, refs: list[Ref]) -> list[Check]:
        """What is left to check of `oneOf`, given that the decoder has found one branch."""
        prints = [self._footprints.of(ref) for ref in refs]
        if all_disjoint(prints):
            return []
        if (tag := find_tag(prints)) is not None:
            return [call("if_else", has_key(tag), ALWAYS, one_of)]
        return [one_of]

    def _is_inline(self, definition: Definition) -> bool:
        return definition.id not in self._draft.named and not definition.checks

    def _flattened(self, refs: list[Ref], owner: str) -> list[Ref]:
        members: dict[object, Ref] = {}
        constants: dict[Ref, Notes] = {}
        pending = refs[::-1]
        while pending:
            ref = pending.pop()
            inner = self.simplified(ref.id)
            body = inner.body if self._is_inline(inner) else None
            if isinstance(body, Union):
                pending += [b.type for b in reversed(body.branches) if isinstance(b.type, Ref)]
            elif isinstance(body, Ref):
                pending.append(body)
            elif isinstance(body, Const) or isinstance(body, Enum) and not body.open:
                constants[ref] = self._notes(ref)
            elif not _is_empty(inner):
                members.setdefault(body or ref, ref)
        if len(constants) < 2:
            return [*constants, *members.values()]
        notes = {value: note for own in constants.values() for value, note in own.items()}
        return [*self._members_for(list(notes), owner, notes), *members.values()]

    def _members_for(self, values: list[Value], owner: str, notes: Notes) -> list[Ref]:
        """One type for each kind of value in an enumeration, and one for all its decimals."""
        by_kind: dict[Kind, list[Value]] = {}
        decimals = []
        for value in values:
            if owner in self._draft.decimal and value.kind in ("integer", "fraction"):
                decimals.append(value)
            else:
                by_kind.setdefault(value.kind, []).append(value)
        holders = [_holder_of(kind, own, notes) for kind, own in by_kind.items()]
        if decimals:
            holders.append((Number(decimal=True), [Check("among", tuple(decimals))]))
        return [self._added(*holder, owner) for holder in holders]

    def _added(self, body: Shape, checks: list[Check], owner: str) -> Ref:
        ref = self._draft.add(body, checks, self._draft.origins.get(owner))
        self.done[ref.id] = self._draft.definitions[ref.id]
        return ref

    def _one_of(
        self, definition: Definition, members: list[Ref], checks: tuple[Check, ...], nullable: bool
    ) -> Definition:
        body: Shape
        if not members:
            body, checks = (Null(), ()) if nullable else (Json(), (NEVER,))
        elif len(members) > 1:
            hint = definition.body.tag if isinstance(definition.body, Union) else None
            body = Union(tuple(Branch(m, fallback=self._is_fallback(m)) for m in members), hint)
        else:
            body, only = members[0], self.done[members[0].id]
            absorbs = definition.id in self._draft.named or definition.id in self._draft.enumerated
            if absorbs and only.id not in self._draft.named:
                body, checks = only.body, only.checks + checks
        is_opened = self._draft.named.get(definition.id) in self._draft.opened
        if is_opened and isinstance(body, Const) and body.value.kind != "boolean":
            body = enum_of([body.value], self._draft.notes.get(definition.id, {}), is_open=True)
        return replace(definition, body=body, checks=checks, nullable=nullable)
