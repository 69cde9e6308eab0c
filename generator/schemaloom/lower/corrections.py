"""Applies the corrections in `protocol.toml` to a copy of a snapshot's data."""

import copy
from collections.abc import Mapping
from typing import Any

from ..ir import ids
from ..load.documents import Document
from ..load.protocols import ProtocolSettings

_KEPT = ("description", "default", "deprecated")


def corrected(document: Document, version: str, settings: ProtocolSettings) -> Document:
    due = {k: v for k, v in settings.corrections.items() if version in v.get("versions", [version])}
    if not due:
        return document
    result = copy.copy(document)
    result.data = copy.deepcopy(document.data)
    vars(result).pop("paths", None)
    for subject in sorted(due, reverse=True):
        if found := find_field(result.data, subject):
            _correct(*found, due[subject])
    return result


def find_field(data: Any, subject: str) -> tuple[dict[str, Any], str] | None:
    """The schema that declares the field `Type.field`, and the field's key."""
    name, *keys = ids.split_path(subject) or ("",)
    if not keys or not isinstance(data, dict):
        return None
    homes = (data.get("$defs"), data.get("definitions"), data.get("components", {}).get("schemas"))
    owners = (
        [data] if name == ids.ROOT else [home.get(name) for home in homes if isinstance(home, dict)]
    )
    for key in keys[:-1]:
        owners = [owner["properties"][key] for owner in _declaring(owners, key)]
    return next(((owner, keys[-1]) for owner in _declaring(owners, keys[-1])), None)


def _declaring(schemas: Any, key: str) -> list[dict[str, Any]]:
    found = []
    for schema in schemas if isinstance(schemas, list) else ():
        if isinstance(schema, dict):
            if isinstance(schema.get("properties"), dict) and key in schema["properties"]:
                found.append(schema)
            for keyword in ("allOf", "anyOf", "oneOf"):
                found += _declaring(schema.get(keyword), key)
    return found


def _correct(owner: dict[str, Any], key: str, correction: Mapping[str, Any]) -> None:
    schema = owner["properties"][key]
    notes = {k: schema[k] for k in _KEPT if k in schema} if isinstance(schema, dict) else {}
    if "type" in correction:
        schema = _retyped(schema, correction["type"])
    if correction.get("nullable"):
        schema = {"anyOf": [schema, {"type": "null"}], **notes}
    owner["properties"][key] = schema
    if "required" in correction:
        others = [name for name in owner.pop("required", []) if name != key]
        if required := others + [key] * correction["required"]:
            owner["required"] = required
    if "dependencies" in correction:
        for keyword in ("dependencies", "dependentRequired", "dependentSchemas"):
            if isinstance(owner.get(keyword), dict):
                owner[keyword].pop(key, None)


def _retyped(schema: Any, name: str) -> dict[str, Any]:
    """The same field with another type. Its limits stay, and so does null if it took that."""
    schema = schema if isinstance(schema, dict) else {}
    spellings = [schema, *schema.get("anyOf", []), *schema.get("oneOf", [])]
    nullable = any(isinstance(s, dict) and "null" in s.get("type", ()) for s in spellings)
    kept = {k: v for k, v in schema.items() if k not in ("$ref", "allOf", "anyOf", "oneOf")}
    return kept | {"type": [name, "null"] if nullable else name}
