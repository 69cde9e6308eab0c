"""Takes away each default that a decoder would not accept in its own field."""

from dataclasses import replace

from ..base.findings import Finding
from ..ir.codec import Codec, FaultError
from ..ir.schema import Schema
from ..ir.types import Definition, Field, Record
from ..load.nodes import Node


def with_usable_defaults(schema: Schema) -> tuple[Schema, list[Finding]]:
    codec, warnings = Codec(schema), []

    def usable(member: Field) -> Field:
        try:
            if member.default is not None:
                codec.read(member.type, member.default.data)
        except FaultError as error:
            assert isinstance(member.place, Node)
            fault = "is not valid for it" if error.kind == "invalid" else "is out of range"
            message = f"the default of {member.key!r} {fault}, so it has none"
            warnings.append(member.place.warning("default", "invalid-default", message))
            return replace(member, default=None)
        return member

    def mended(definition: Definition) -> Definition:
        if not isinstance(body := definition.body, Record):
            return definition
        return replace(definition, body=replace(body, fields=tuple(map(usable, body.fields))))

    definitions = {name: mended(definition) for name, definition in schema.definitions.items()}
    return Schema(definitions, schema.unnamed_validators) if warnings else schema, warnings
