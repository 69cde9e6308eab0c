"""What a record's fields are called, and which of them its unions declare."""

from typing import TYPE_CHECKING

from ...base.findings import Finding, InputError, Location
from ...ir import ids
from ...ir import types as ir
from .. import naming
from ..backend.unions import common_fields
from .escapes import constant_name, function_name, property_name

if TYPE_CHECKING:
    from .types import Types

MOST_FIELDS = 3000
"""A class has 65,535 constants, and a field takes up to about twenty."""
_ORDINALS = ("first", "second", "third", "fourth", "fifth")


def _as_record(body: ir.Shape) -> ir.Record:
    if isinstance(body, ir.Record):
        return body
    assert isinstance(body, ir.Tuple)
    keys = [*_ORDINALS, *(f"item {at + 1}" for at in range(len(_ORDINALS), len(body.items)))]
    fields = (ir.Field(keys[at], item, at < body.required) for at, item in enumerate(body.items))
    return ir.Record(tuple(fields), body.rest)


def _has_default(member: ir.Field) -> bool:
    """A null default needs no getter, since `orNull()` gives the same."""
    return bool(member.default and member.default.data is not None and not member.required)


class Properties:
    """Those of a record or a tuple, by the id of each field."""

    def __init__(self, spelling: "Types", definition: ir.Definition) -> None:
        self.is_tuple = isinstance(definition.body, ir.Tuple)
        self.record = _as_record(definition.body)
        if len(self.record.fields) > MOST_FIELDS:
            where = definition.place.locate() if definition.place else Location("schema")
            message = f"{definition.id} has more than {MOST_FIELDS} fields: no JVM class holds them"
            fix = "Split it, or make it a map."
            raise InputError(Finding(where, "limit-exceeded", message, fix))
        self.fields = {ids.field_id(definition.id, f.key): f for f in self.record.fields}
        self.rest = "extraItems" if self.is_tuple else "extraFields"
        tags = {own: f for own, f in self.fields.items() if f.tag and not self.is_tuple}
        self._fixed = {own for own, f in tags.items() if f.fixed}
        self.constants = spelling.assign(
            (naming.Claim(own, f.key, constant_name) for own, f in tags.items()), ["FIELDS"]
        )
        self.hidden = {*self.constants.values(), "FIELDS"}
        self.names = self._names(spelling)

    def _names(self, spelling: "Types") -> dict[str, str]:
        claims = []
        for own, member in self.fields.items():
            spell = function_name if own in self._fixed else property_name
            claims.append(naming.Claim(own, member.key, spell, 0, (f"{member.key} value",)))
        reserved = ("class", "byName", "Codec", self.rest, *spelling.qualifiers(self.hidden))
        first = naming.assign(claims, reserved, spelling.binding.first_version, spelling.overrides)
        effective = [
            naming.Claim(f"{own} default", f"{first[own]} or default", function_name, 1, (), own)
            for own, member in self.fields.items()
            if _has_default(member) and own not in self._fixed
        ]
        if not effective:
            return first
        claims += effective
        return naming.assign(claims, reserved, spelling.binding.first_version, spelling.overrides)


class SharedProperties:
    """The properties that one binding's unions declare."""

    def __init__(self, spelling: "Types") -> None:
        self._spelling = spelling
        self.declared: dict[str, dict[str, ir.Type]] = {}
        """By a union's id, the name and type of each property of its interface."""
        self.overriding: set[str] = set()
        """The ids of the fields behind those."""
        for definition in spelling.definitions.values():
            if isinstance(definition.body, ir.Union):
                self.declared[definition.id] = self._share(definition.body)

    def _share(self, union: ir.Union) -> dict[str, ir.Type]:
        shared, properties = {}, self._spelling.properties
        for member in common_fields(self._spelling.binding.schema, union):
            owners = filter(None, (self._spelling.nominal(b.type) for b in union.branches))
            names = {
                (own := ids.field_id(owner.id, member.key)): properties(owner.id).names[own]
                for owner in owners
            }
            name, *others = set(names.values())
            if not others:
                shared[name] = member.type
                self.overriding.update(names)
        return shared
