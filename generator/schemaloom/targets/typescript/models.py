"""The views of `models.ts` and `tables.ts`: types, their codecs, and field tables."""

from collections.abc import Sequence
from dataclasses import dataclass

from ...ir import types as ir
from ..layout import Doc
from ..package import Binding
from . import escapes
from .code import array, call, declaration, literal, members
from .decoders import reader_name
from .types import JSON, Spelling, Types, union

_INHERITED = Spelling("rt.Inherited")
_UNDEFINED = Spelling("undefined")


@dataclass(frozen=True)
class Member:
    doc: str
    line: str


@dataclass(frozen=True)
class Model:
    name: str
    doc: str
    members: Sequence[Member]
    """Those of an interface. Any other type has an `alias`."""
    alias: str
    codec: str
    deprecated: bool


def models(binding: Binding, types: Types) -> list[Model]:
    return [_model(d, types) for d in binding.definitions if not types.in_place(d.id)]


def _model(definition: ir.Definition, types: Types) -> Model:
    name, body = types.names[definition.id], definition.body
    doc = escapes.doc_comment(definition.doc, ["@deprecated"] * definition.deprecated)
    codec = _codec(definition, f"decoders.{reader_name(name)}")
    declared = declaration(f"export const {name}", codec) if codec else ""
    if isinstance(body, ir.Record):
        return Model(name, doc, _members(body, types), "", declared, definition.deprecated)
    alias = types.spell(body, in_alias=True).as_alias(name)
    return Model(name, doc, (), alias, declared, definition.deprecated)


def _codec(definition: ir.Definition, reader: str) -> Doc | None:
    key = escapes.string(definition.id if definition.key is None else definition.key)
    if isinstance(definition.body, ir.Record):
        fields = definition.body.fields
        tags = [(f.key, literal(f.fixed.data)) for f in fields if f.fixed]
        defaults = [(f.key, literal(f.default.data)) for f in fields if f.default and not f.fixed]
        parts: list[tuple[str, Doc]] = [("key", key), ("read", reader)]
        parts += [("tags", members(tags))] if tags else []
        parts += [("defaults", members(defaults))] if defaults else []
        is_nullable = definition.nullable and definition.key is not None
        return call(
            "rt.nullableRecord" if is_nullable else "rt.record", members(parts, broken=True)
        )
    if definition.key is not None:
        return call("rt.codec", key, call("rt.nullable", reader) if definition.nullable else reader)
    return call("rt.messages", reader) if definition.id.startswith("@") else None


def _members(record: ir.Record, types: Types) -> list[Member]:
    found, held = [], []
    for member in record.fields:
        spelling = types.spell(member.type)
        is_optional = not member.required and member.fixed is None
        if is_optional and member.key in escapes.INHERITED:
            spelling = union([spelling, _INHERITED])
        held += [spelling, *[_UNDEFINED] * is_optional]
        tags = [f"@default {member.default.text}"] if member.default and not member.fixed else []
        tags += ["@deprecated"] * member.deprecated
        head = f"{escapes.key(member.key)}{'?' * is_optional}: "
        found.append(Member(escapes.doc_comment(member.doc, tags, 1), spelling.after(head, ";", 1)))
    # An index signature turns off the compiler's check for misspelled keys, so a record that is
    # open only by default gets none.
    if record.invites_extra or not found:
        others = union([types.spell(record.extra), *held] if record.extra else [])
        found.append(Member("", others.as_index(1)))
    return found


def tables(binding: Binding, types: Types) -> list[str]:
    found = []
    for record, fields in binding.tables.items():
        rows = [members(_row(member, types), broken=True) for member in fields]
        left = f"export const {types.names[record]}: readonly FieldRow[]"
        found.append(declaration(left, array(rows, broken=True)))
    return found


def _row(member: ir.Field, types: Types) -> list[tuple[str, Doc]]:
    spelled = types.spell(member.type).line.replace(JSON.line, "Json")
    row = {"key": member.key, "name": member.key, "type": spelled, "required": member.required}
    default = {"default": member.default.data} if member.default else {}
    return [(key, literal(value)) for key, value in (row | default).items()]
