"""TOML files, checked against a bundled JSON Schema, with a line and column for each key."""

import json
import re
import tomllib
from collections.abc import Iterator
from functools import cached_property, reduce
from operator import getitem
from pathlib import Path
from typing import Any

from ..base.findings import Finding, InputError, Location, suggestion
from ..ir.values import DataPath
from .text import read_text, syntax_error, too_deep

SCHEMAS = Path(__file__).with_name("schemas")

_PART = r"""(?:[\w-]+|"(?:[^"\\]|\\.)*+"|'[^']*')"""
_KEY_LINE = re.compile(rf"\s*(\[{{0,2}})\s*({_PART}(?:\s*\.\s*{_PART})*)\s*[=\]]")
_KINDS = {
    "array": "a list in [ ]",
    "boolean": "true or false",
    "integer": "a whole number",
    "number": "a number",
    "object": "a table",
    "string": "text in quotes",
}


class TomlFile:
    def __init__(self, label: str, text: str) -> None:
        self.label, self.text = label, text
        try:
            self.data: dict[str, Any] = tomllib.loads(text)
        except RecursionError:
            raise InputError(too_deep(Location(label))) from None
        except ValueError as error:
            message, _, where = str(error).rpartition(" (at ")
            numbers = [*map(int, re.findall(r"\d+", where))] or [text.count("\n") + 1, 1]
            location = Location(label, *numbers[:2]) if message else Location(label)
            if message.startswith(("Cannot overwrite", "Cannot declare", "Cannot mutate")):
                message = "this key is given twice"
            raise syntax_error(text, Finding(location, "invalid-toml", message or where)) from None

    @classmethod
    def read(cls, path: Path, label: str) -> "TomlFile":
        return cls(label, read_text(path, label))

    def error(self, path: DataPath, rule: str, message: str, fix: str = "") -> Finding:
        return Finding(self.locate(path), rule, message, fix)

    def locate(self, path: DataPath) -> Location:
        """The line of the key at `path`, or of the nearest key above it that starts a line."""
        while path and path not in self._lines:
            path = path[:-1]
        return self._lines.get(path, Location(self.label))

    def validated(self, schema_name: str, rule: str, under: tuple[str, ...] = ()) -> dict[str, Any]:
        """The table at `under`, once it fits `schemas/<schema_name>.json`. Dates become text."""
        import jsonschema_rs

        table: Any = json.loads(json.dumps(self.data, default=_date_as_text))
        for key in under:
            table = table.get(key, {}) if isinstance(table, dict) else {}
        schema = json.loads((SCHEMAS / f"{schema_name}.json").read_bytes())
        errors = jsonschema_rs.validator_for(schema).iter_errors(table)
        if findings := [f for e in errors for f in self._explain(e, schema, rule, under)]:
            raise InputError(*findings)
        return dict(table)

    def _explain(self, error: Any, schema: Any, rule: str, under: DataPath) -> Iterator[Finding]:
        path = (*under, *error.instance_path)
        part = reduce(getitem, error.schema_path[:-1], schema)
        name = ".".join(step for step in path if isinstance(step, str)) or "the file"
        if error.schema_path[-1] == "additionalProperties":
            known = sorted(part.get("properties", {}))
            for key in error.kind.unexpected:
                fix = suggestion(key, known) or f"The keys here are: {', '.join(known)}."
                if key in schema.get("properties", {}):
                    fix = "Move it above this table's heading: below, TOML puts it in the table."
                yield self.error((*path, key), "unknown-key", f"unknown key {key!r}", fix)
        elif error.schema_path[-1] == "type":
            yield self.error(path, rule, f"{name} must be {_in_words(part)}")
        else:
            yield self.error(path, rule, f"{name}: {error.message}")

    @cached_property
    def _lines(self) -> dict[DataPath, Location]:
        found: dict[DataPath, Location] = {}
        counts: dict[DataPath, int] = {}
        table: DataPath = ()
        for number, line in enumerate(self.text.split("\n"), 1):
            if not (match := _KEY_LINE.match(line)) or not (keys := _keys(match[2])):
                continue
            path = keys if match[1] else (*table, *keys)
            if match[1] == "[[":
                counts[keys] = counts.get(keys, -1) + 1
                path = (*keys, counts[keys])
            table = path if match[1] else table
            for end in range(1, len(path) + 1):
                found.setdefault(path[:end], Location(self.label, number, match.start(2) + 1))
        return found


def _in_words(schema: Any) -> str:
    if schema["type"] == "array" and schema["items"].get("type") == "object":
        return "a list of tables, each under a [[heading]] or in { }"
    kinds = [schema["type"]] if isinstance(schema["type"], str) else schema["type"]
    return ", or ".join(_KINDS[kind] for kind in kinds)


def _date_as_text(value: Any) -> str:
    return str(value.isoformat())


def _keys(dotted: str) -> DataPath:
    try:
        table: Any = tomllib.loads(f"{dotted} = 0")
    except tomllib.TOMLDecodeError:
        return ()
    keys = []
    while table:
        ((key, table),) = table.items()
        keys.append(key)
    return tuple(keys)


def toml_string(text: str) -> str:
    return json.dumps(text, ensure_ascii=False).replace("\x7f", "\\u007f")
