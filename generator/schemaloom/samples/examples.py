"""The named messages in `examples/<version>/<Type>__<name>.json`."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from ..base.findings import Finding, InputError, Location, suggestion
from ..convert.run import HookError, RefusedError, convert
from ..ir import ids
from ..ir.codec import Codec, FaultError
from ..ir.schema import Snapshot
from ..load.documents import Document
from ..load.protocols import data_files
from ..protocol.protocol import Protocol, gather


@dataclass(frozen=True)
class Example:
    version: str
    key: str
    name: str
    data: Any


def examples_for(protocol: Protocol, version: str) -> Iterator[Example]:
    """Those of this version, and the older ones that upgrade to it. Raises InputError."""
    known = protocol.versions[: protocol.index(version) + 1]
    paths = data_files(protocol.files.folder / "examples", "**/*")
    examples = gather(partial(_read, protocol), paths)
    yield from (example for example in examples if example.version == version)
    if older := [example for example in examples if example.version in known[:-1]]:
        converter = protocol.converter(known)
        for example in older:
            try:
                key, data, _ = convert(
                    converter, example.key, example.data, example.version, version
                )
            except (RefusedError, HookError):
                continue
            yield Example(version, key, f"{example.name} (from {example.version})", data)


def _read(protocol: Protocol, path: Path) -> Example:
    label = protocol.files.label_of(path)
    version, *rest = path.relative_to(protocol.files.folder / "examples").parts
    if len(rest) != 1 or version not in protocol.versions:
        message = f"this is not directly in the folder of a version of {protocol.name}"
        fix = f"Move it to examples/<version>/. The versions are: {', '.join(protocol.versions)}"
        raise InputError(Finding(Location(label), "unknown-example-version", message, fix))
    snapshot, document = protocol.snapshot(version), protocol.files.read(path)
    key, name = _type_of(snapshot, path.stem, document)
    try:
        Codec(snapshot.schema).read(snapshot.declared[key].type, document.data)
    except FaultError as fault:
        message = f"{fault}, for {key} in version {version}"
        fix = "Mend the example, or move it to the version that it is valid in."
        raise InputError(document.error(fault.path, "invalid-example", message, fix)) from None
    return Example(version, key, name, document.data)


def _type_of(snapshot: Snapshot, stem: str, document: Document) -> tuple[str, str]:
    """The type's key and the example's name."""
    for at in reversed(range(len(stem))):
        if stem.startswith("__", at) and stem[:at] in snapshot.declared:
            return stem[:at], stem[at + 2 :]
    data, tag = document.data, snapshot.tag
    value = data.get(tag) if isinstance(data, dict) else None
    fix = "Name the file <Type>__<name>.json."
    if "__" in stem:
        key = stem.partition("__")[0]
        message = f"version {snapshot.version} has no type {key!r}"
        fix = suggestion(key, snapshot.declared) or fix
    elif isinstance(value, str) and value in snapshot.messages:
        return str(snapshot.schema.definitions[snapshot.messages[value]].key), stem
    elif snapshot.has_root:
        return ids.ROOT, stem
    else:
        message = "no known tag says which type this is, and the root is not a type"
    raise InputError(Finding(Location(document.label), "unknown-example-type", message, fix))
