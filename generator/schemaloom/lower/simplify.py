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
    Ref,
    Shape,
    Union,
    children,
)
from ..ir.values import NULL, SAFE_INTEGER, Kind, Value
from .draft import Draft
from .keywords import has_key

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


def _holder_of(kind: Kind, values: list[Value]) -> tuple[Shape, list[Check]]:
    """The type of just these values, which are all of one kind."""
    data = [value.data for value in values]
    is_small = kind == "integer" and all(abs(number) < SAFE_INTEGER for number in data)
    if kind in ("string", "boolean") or is_small:
        if len(values) == 1:
            return Const(values[0]), []
        return Boolean() if kind == "boolean" else Enum(tuple(values)), []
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
            members = self._members_for([v for v in values if v != NULL], name)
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
        return self._one_of(definition, self._flattened(refs, name), checks, takes_null)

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
        constants: dict[Ref, tuple[Value, ...]] = {}
        pending = refs[::-1]
        while pending:
            ref = pending.pop()
            inner = self.simplified(ref.id)
            body = inner.body if self._is_inline(inner) else None
            if isinstance(body, Union):
                pending += [b.type for b in reversed(body.branches) if isinstance(b.type, Ref)]
            elif isinstance(body, Ref):
                pending.append(body)
            elif isinstance(body, Const | Enum):
                constants[ref] = body.values if isinstance(body, Enum) else (body.value,)
            elif not _is_empty(inner):
                members.setdefault(body or ref, ref)
        if len(constants) < 2:
            return [*constants, *members.values()]
        values = dict.fromkeys(value for own in constants.values() for value in own)
        return [*self._members_for(list(values), owner), *members.values()]

    def _members_for(self, values: list[Value], owner: str) -> list[Ref]:
        """One type for each kind of value in an enumeration."""
        by_kind: dict[Kind, list[Value]] = {}
        for value in values:
            by_kind.setdefault(value.kind, []).append(value)
        refs = []
        for kind, own in by_kind.items():
            ref = self._draft.add(*_holder_of(kind, own), self._draft.origins.get(owner))
            self.done[ref.id] = self._draft.definitions[ref.id]
            refs.append(ref)
        return refs

    def _one_of(
        self, definition: Definition, members: list[Ref], checks: tuple[Check, ...], nullable: bool
    ) -> Definition:
        body: Shape
        if not members:
            body, checks = (Null(), ()) if nullable else (Json(), (NEVER,))
        elif len(members) > 1:
            hint = definition.body.tag if isinstance(definition.body, Union) else None
            body = Union(tuple(map(Branch, members)), hint)
        else:
            body, only = members[0], self.done[members[0].id]
            absorbs = definition.id in self._draft.named or definition.id in self._draft.enumerated
            if absorbs and only.id not in self._draft.named:
                body, checks = only.body, only.checks + checks
        return replace(definition, body=body, checks=checks, nullable=nullable)
