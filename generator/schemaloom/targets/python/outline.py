"""A binding's types as a plain JSON Schema under their Python names, with no checks."""

from dataclasses import dataclass
from typing import Any

from ...ir import ids
from ...ir import types as ir
from ...ir.formats import CHECKED_FORMATS
from ...ir.values import Value
from ..backend.names import Names
from .defaults import enum_of, is_literal
from .escapes import printable

Node = dict[str, Any]

_SIMPLE = {ir.Null: "null", ir.Boolean: "boolean", ir.Integer: "integer", ir.Number: "number"}


@dataclass(frozen=True)
class Form:
    """What a style can hold."""

    native: bool
    """Whether values are decoded. If not, they are trees as on the wire."""
    wire_keys: bool
    """Whether fields know their keys. If not, they have only their Python names."""
    field_docs: bool


class Outline:
    def __init__(self, names: Names, form: Form) -> None:
        self._binding, self._names, self._form = names.binding, names, form
        bodies = (definition.body for definition in names.binding.definitions)
        self._tags = {body.tag for body in bodies if isinstance(body, ir.Union)}

    def schema(self) -> Node:
        types = {
            self._names.types[d.id]: self._definition(d) | _description(d)
            for d in self._binding.definitions
        }
        return {"$schema": "https://json-schema.org/draft/2020-12/schema", "$defs": types}

    def aliases(self) -> dict[str, str]:
        """The Python name of each decoded field that goes by another key, by `Type.key`."""
        return {
            f"{self._names.types[owner.id]}.{key}": name
            for owner in self._binding.definitions
            if isinstance(owner.body, ir.Record) and self._form.native and self._form.wire_keys
            for key in (field.key for field in owner.body.fields)
            if key != (name := self._names.fields[ids.field_id(owner.id, key)])
        }

    def _definition(self, definition: ir.Definition) -> Node:
        match definition.body:
            case ir.Record() as record:
                return self._record(definition.id, record)
            case ir.Enum(values):
                data = [value.data for value in values]
                names = [self._names.members[ids.aspect_id(definition.id, str(v))] for v in data]
                return {"type": values[0].kind, "enum": data, "x-enum-varnames": names}
            case ir.Tuple() as body:
                return self._tuple(body)
            case ir.Union(branches, tag):
                options = [self._type(branch.type) for branch in branches]
                decodes = self._form.native and self._form.wire_keys
                if decodes and tag and all(len(branch.tags) == 1 for branch in branches):
                    return {"oneOf": options, "discriminator": {"propertyName": tag}}
                return {"anyOf": options}
        return self._type(definition.body)

    def _record(self, owner: str, record: ir.Record) -> Node:
        properties, required = {}, []
        for member in record.fields:
            name = self._names.fields[ids.field_id(owner, member.key)]
            key = member.key if self._form.wire_keys else name
            properties[key] = self._type(member.type)
            if self._form.field_docs:
                properties[key] |= _description(member)
            if not self._form.native:
                if member.required or member.fixed and member.key in self._tags:
                    required.append(key)
            elif default := member.fixed or self._default(member):
                properties[key]["default"] = default.data
            elif member.required:
                required.append(key)
        closed = {"additionalProperties": False} if record.extra is None else {}
        return {"type": "object", "properties": properties, "required": required} | closed

    def _default(self, member: ir.Field) -> Value | None:
        """The tool would leave any other default undecoded."""
        schema, default = self._binding.schema, member.default
        if default is None or member.required:
            return None
        is_plain = is_literal(schema, member.type, default.data)
        return default if is_plain or enum_of(schema, member.type, default) else None

    def _tuple(self, body: ir.Tuple) -> Node:
        items = [self._type(item) for item in ir.children(body)]
        if self._form.native and body.required == len(items) and not body.rest:
            size = {"minItems": len(items), "maxItems": len(items)}
            return {"type": "array", "prefixItems": items} | size
        return {"type": "array", "items": {"anyOf": items} if items else {}}

    def _type(self, shape: ir.Shape) -> Node:
        match shape:
            case ir.Json():
                return {}
            case ir.Ref(name):
                return {"$ref": f"#/$defs/{self._names.types[name]}"}
            case ir.Checked(inner):
                return self._type(inner)
            case ir.Nullable(inner):
                return {"anyOf": [self._type(inner), {"type": "null"}]}
            case ir.ListOf(item):
                return {"type": "array", "items": self._type(item)}
            case ir.MapOf(item):
                return {"type": "object", "additionalProperties": self._type(item)}
            case ir.Const(value):
                return {"type": value.kind, "const": value.data}
            case ir.String(name):
                parsed = self._form.native and name in CHECKED_FORMATS
                return {"type": "string"} | ({"format": name} if parsed else {})
        return {"type": _SIMPLE[type(shape)]}


def _description(item: ir.Definition | ir.Field) -> Node:
    return {"description": printable(item.doc)} if item.doc else {}
