"""Sources that are not JSON Schema: sample messages, Avro schemas and MCP tool lists."""

from collections.abc import Sequence
from pathlib import Path

from ..findings import CommandError, Finding, InputError, Location
from ..load.dialects import DRAFT2020
from ..load.documents import Document
from ..load.protocols import data_files
from .extras import optional
from .incoming import Incoming, derived
from .links import Shelf
from .names import split_version

CONVERTERS = {
    "avro": ("datamodel_code_generator.parser.avro", "convert_avro_schema_data"),
    "mcp-tools": ("datamodel_code_generator.parser.mcp", "convert_mcp_tools_to_jsonschema"),
}


def from_samples(shelf: Shelf, paths: Sequence[Path]) -> Incoming:
    """datamodel-code-generator reads one sample with genson. Called directly, it takes many."""
    builder = optional("genson").SchemaBuilder(schema_uri=DRAFT2020.uri)
    files = [file for path in paths for file in (data_files(path) if path.is_dir() else [path])]
    if not files:
        raise CommandError(f"{shelf.label_of(paths[0])} holds no JSON or YAML file")
    for file in files:
        builder.add_object(Document.read(file, shelf.label_of(file)).data)
    return Incoming(None, derived(shelf.label_of(paths[0]), builder.to_schema()))


def converted(shelf: Shelf, path: Path, kind: str) -> Incoming:
    module, function = CONVERTERS[kind]
    convert = getattr(optional(module), function)
    document = Document.read(path, shelf.label_of(path))
    try:
        data = convert(document.data)
    except Exception as error:
        message = f"this cannot be read as {kind}: {error}"
        raise InputError(Finding(Location(document.label), "invalid-source", message)) from None
    return Incoming(split_version(path)[1], derived(document.label, data))
