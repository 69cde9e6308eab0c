"""pydantic models and unions, as `module:name`."""

import json
import math
import sys
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from ..base.findings import CommandError
from ..ir.values import pointer
from ..load.dialects import DRAFT2020
from ..load.protocols import Source
from ..programs import toolchain
from .clashes import renamed, short_names
from .incoming import Incoming, derived, leaves

_DUMP = Path(__file__).with_name("dump_models.py")
_NOTES = ("$id", "$comment", "title", "description", "api_version")


@dataclass(frozen=True)
class Models:
    label: str
    definitions: dict[str, Any]
    unions: dict[str, list[str]]
    """The keys of the classes that each source stands for."""
    tagged: set[str]
    """The keys of the sources that are discriminated unions."""

    def snapshot(self, earlier: Any, without: Collection[str] = ()) -> Incoming:
        """It keeps the title and such of `earlier`, the data of the snapshot that it follows."""
        notes = {"api_version": ""}
        if isinstance(earlier, dict):
            notes = {key: value for key, value in earlier.items() if key in _NOTES}
        kept = {key: body for key, body in sorted(self.definitions.items()) if key not in without}
        return Incoming(
            None, derived(self.label, {"$schema": DRAFT2020.uri, **notes, "$defs": kept})
        )


def name_in(source: str) -> str:
    return source.rpartition(":")[2].rpartition(".")[2]


def read_models(source: Source, start: Path) -> Models:
    """Each becomes a definition. Importing a module runs it, as `python -m` in `start` would."""
    dumped = _dump(source, start)
    for path, value in leaves(dumped["definitions"]):
        if isinstance(value, float) and not math.isfinite(value):
            raise CommandError(f"{pointer(path)[1:]} is {value}, which JSON cannot hold")
    definitions, keys = short_names(dumped["definitions"], dumped["classes"], source)
    unions, tagged = {}, set()
    for name, schema in renamed(dumped["roots"], keys).items():
        unions[name] = _members(schema, definitions)
        if list(schema) == ["$ref"]:
            continue
        if definitions.setdefault(name_in(name), schema) != schema:
            raise CommandError(f"{name} has the name of another type. Give it an alias")
        if "discriminator" in schema:
            tagged.add(name_in(name))
    return Models(source.models[0], definitions, unions, tagged)


def _dump(source: Source, start: Path) -> dict[str, Any]:
    program, *options = source.python or [sys.executable]
    if source.python and "/" in program:
        program = str(start / program)
    request = {"sources": source.models, "folders": [str(start / name) for name in source.path]}
    with TemporaryDirectory() as folder:
        answer = Path(folder, "answer.json")
        script = ["-B", "-c", _DUMP.read_text(encoding="utf-8"), json.dumps(request), str(answer)]
        toolchain.run([program, *options, *script], start)
        dumped: dict[str, Any] = json.loads(answer.read_bytes())
    if "error" in dumped:
        raise CommandError(dumped["error"])
    return dumped


def _members(schema: Mapping[str, Any], definitions: Mapping[str, Any]) -> list[str]:
    if "$ref" in schema:
        key = schema["$ref"].rpartition("/")[2]
        # An alias may name itself, as a JSON value does.
        rest = {other: body for other, body in definitions.items() if other != key}
        return _members(definitions.get(key, {}), rest) or [key]
    branches = [*schema.get("oneOf", ()), *schema.get("anyOf", ())]
    return sorted({key for branch in branches for key in _members(branch, definitions)})
