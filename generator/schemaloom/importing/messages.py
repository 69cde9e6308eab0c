"""A schema inferred from sample messages."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from ..base.findings import CommandError, InputError
from ..ir.values import SAFE_INTEGER
from ..load.dialects import DRAFT2020
from ..load.documents import Document
from ..load.protocols import data_files
from ..load.text import read_text
from .extras import optional
from .incoming import Incoming, derived, leaves
from .links import SourceFiles

_ONE_A_LINE = (".jsonl", ".ndjson")


def from_samples(sources: SourceFiles, paths: Sequence[Path]) -> Incoming:
    """datamodel-code-generator reads one sample with genson. Called directly, it takes many."""
    builder = optional("genson").SchemaBuilder(schema_uri=DRAFT2020.uri)
    files = [file for path in paths for file in (_files_in(path) if path.is_dir() else [path])]
    messages = [message for file in files for message in _messages(file, sources.label_of(file))]
    if not messages:
        raise CommandError(f"{sources.label_of(paths[0])} holds no JSON or YAML message")
    for message in messages:
        builder.add_object(message)
    schema = builder.to_schema()
    for message in messages:
        _widen(schema, message)
    return Incoming(None, derived(sources.label_of(paths[0]), schema))


def _files_in(folder: Path) -> list[Path]:
    logs = (path for path in folder.glob("[!.]*") if path.suffix.lower() in _ONE_A_LINE)
    return sorted([*data_files(folder), *logs])


def _messages(path: Path, label: str) -> Iterator[Any]:
    if path.suffix.lower() not in _ONE_A_LINE:
        yield Document.read(path, label).data
        return
    for number, line in enumerate(read_text(path, label).split("\n"), 1):
        try:
            if line.strip():
                yield Document(label, line).data
        except InputError as error:
            moved = (replace(f, location=replace(f.location, line=number)) for f in error.findings)
            raise InputError(*moved) from None


def _widen(schema: dict[str, Any], message: Any) -> None:
    """Gives a format to each integer past 2^53, without which TypeScript would refuse it."""
    for path, value in leaves(message):
        if type(value) is int and abs(value) > SAFE_INTEGER:
            place = schema
            for step in path:
                holder = _option(place, "properties" if isinstance(step, str) else "items")
                place = holder[step] if isinstance(step, str) else holder
            if "anyOf" not in place and place.get("format") != "uint64":
                place["format"] = "uint64" if value >= 2**63 else "int64"


def _option(schema: dict[str, Any], keyword: str) -> Any:
    return next(option[keyword] for option in schema.get("anyOf", [schema]) if keyword in option)
