"""Avro schemas and MCP tool lists, which datamodel-code-generator turns into JSON Schema."""

from pathlib import Path
from typing import Any

from ..base.findings import Finding, InputError, Location
from ..ir.values import pointer
from ..load.documents import Document
from .extras import optional
from .incoming import Incoming, derived, leaves
from .links import SourceFiles
from .names import split_version

CONVERTERS = {
    "avro": ("datamodel_code_generator.parser.avro", "convert_avro_schema_data"),
    "mcp-tools": ("datamodel_code_generator.parser.mcp", "convert_mcp_tools_to_jsonschema"),
}


def converted(sources: SourceFiles, path: Path, kind: str) -> Incoming:
    module, function = CONVERTERS[kind]
    convert = getattr(optional(module), function)
    document = Document.read(path, sources.label_of(path))
    try:
        data = convert(document.data)
    except Exception as error:
        message = f"this cannot be read as {kind}: {error}"
        raise InputError(Finding(Location(document.label), "invalid-source", message)) from None
    if kind == "avro":
        _refuse_binary_types(document.label, data)
    return Incoming(split_version(path)[1], derived(document.label, data))


def _refuse_binary_types(label: str, schema: Any) -> None:
    """Avro's writers spell these in JSON in several ways, so any schema would be a guess."""
    for (*path, key), value in leaves(schema):
        is_bytes = (key, value) == ("format", "binary")
        if is_bytes or key == "x-avro-logicalType" and value != "uuid":
            kind = "bytes" if is_bytes else value
            message = f"{pointer(path) or 'the root'} is of the type {kind}, which JSON lacks"
            fix = "Give it the type that your JSON messages have, such as string or long."
            raise InputError(Finding(Location(label), "invalid-source", message, fix))
