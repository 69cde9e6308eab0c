"""Applies the corrections in `protocol.toml` to a copy of a snapshot's data."""

import copy
import json
from collections.abc import Mapping
from contextlib import suppress
from typing import Any
from urllib.parse import quote

from ..base.findings import InputError, suggestion
from ..ir import ids
from ..ir.values import pointer
from ..load.documents import Document
from ..load.protocols import ProtocolSettings
from .marks import ALTERNATIVES, FALLBACK, LABEL
from .places import Place, definitions_in, find_place, value_at

_Home = tuple[str, ...]
_KEPT = ("description", "default", "deprecated")
_NOT_TEXT = ("integer", "number", "boolean")
_ONLY_ADD = {"ref", "by", "cases", "default", "versions"}


def corrected(document: Document, version: str, settings: ProtocolSettings) -> Document:
    due = {k: v for k, v in settings.corrections.items() if version in v.get("versions", [version])}
    if not due:
        return document
    result = copy.copy(document)
    result.data = copy.deepcopy(document.data)
    vars(result).pop("paths", None)
    # Inner places come first, as correcting an outer one may wrap them.
    places = {s: find_corrected(result.data, s, due[s]) for s in sorted(due, reverse=True)}
    choices: dict[tuple[int, str], _Choice] = {}
    for subject, place in places.items():
        try:
            if place:
                owner = _correct(result.data, place, due[subject])
                if by := due[subject].get("by"):
                    choice = choices.setdefault((id(owner), by), _Choice(owner, by))
                    choice.add(place, due[subject]["cases"], homes_of(result.data, due[subject]))
        except _CorrectionError as error:
            raise InputError(settings.error(("corrections", subject), *error.args)) from None
    for choice in choices.values():
        choice.apply()
    return result


def find_corrected(data: Any, subject: str, correction: Mapping[str, Any]) -> Place | None:
    """The place that a correction is about, if this snapshot has it."""
    is_payload = "ref" in correction or "by" in correction
    return find_place(
        data, subject, only_adds=correction.keys() <= _ONLY_ADD, is_payload=is_payload
    )


def named_types(correction: Mapping[str, Any]) -> list[str]:
    return [*correction.get("cases", {}).values(), *filter(None, [correction.get("ref")])]


def homes_of(data: Any, correction: Mapping[str, Any]) -> dict[str, _Home]:
    """Where each type that a correction names is: a definition, or a field of one."""
    definitions, found = definitions_in(data), {}
    for name in named_types(correction):
        owner, *keys = (name,) if name in definitions else ids.split_path(name) or (name,)
        steps = [step for key in keys for step in ("properties", key)]
        if (
            owner in definitions
            and value_at(data, home := (*definitions[owner], *steps)) is not None
        ):
            found[name] = home
    return found


def chosen_by_a_field(settings: ProtocolSettings) -> set[str]:
    """The ids of the records that `by` makes into unions."""
    places = (ids.parts(s) for s, fix in settings.corrections.items() if "by" in fix)
    return {"".join(parts[:-1]) for parts in places}


class _CorrectionError(Exception):
    """Holds the message and the fix."""


def _correct(data: Any, place: Place, correction: Mapping[str, Any]) -> dict[str, Any]:
    """Applies all but `by`, and returns the schema that has the place."""
    homes = homes_of(data, correction)
    if place.key is None and correction.keys() & {"by", "default", "required", "dependencies"}:
        raise _CorrectionError("only a field takes `by`, `default`, `required` or `dependencies`")
    owner, holder, step = place.open()
    schema = holder[step]
    if "type" in correction:
        schema = _retyped(schema, correction["type"])
    # A version that lacks the definition keeps the place as the schema has it.
    if correction.get("ref") in homes:
        schema = _linked(schema, homes[correction["ref"]])
    if correction.get("nullable"):
        schema = {"anyOf": [schema, {"type": "null"}], **_notes(schema)}
    if "default" in correction:
        is_plain = isinstance(schema, dict) and "$ref" not in schema
        schema = schema if is_plain else {"allOf": [schema], **_notes(schema)}
        schema = schema | {"default": correction["default"]}
    holder[step] = schema
    if "required" in correction:
        others = [name for name in owner.pop("required", []) if name != step]
        if required := [*others, step] if correction["required"] else others:
            owner["required"] = required
    if "dependencies" in correction:
        for keyword in ("dependencies", "dependentRequired", "dependentSchemas"):
            if isinstance(owner.get(keyword), dict):
                owner[keyword].pop(step, None)
    return owner


class _Choice:
    """The fields of one record whose types the same field chooses."""

    def __init__(self, owner: dict[str, Any], by: str) -> None:
        self._owner, self._by = owner, by
        self._values: dict[str, Any] = {}
        self._homes: dict[str, dict[str, _Home]] = {}
        """For each field: where the definition of each case is."""

    def add(self, place: Place, cases: Mapping[str, str], homes: Mapping[str, _Home]) -> None:
        if self._by not in place.beside or self._by == place.key:
            message = f"there is no field {self._by!r} beside {place.key!r}"
            raise _CorrectionError(message, suggestion(self._by, place.beside.keys() - {place.key}))
        known = {tag: homes[key] for tag, key in cases.items() if key in homes}
        self._homes[str(place.key)] = known
        self._values |= {tag: _as_value(tag, place.beside[self._by]) for tag in known}

    def apply(self) -> None:
        """Makes the record a union, with a branch for each case and one for any other value."""
        if not self._values:
            return
        by, fields = self._by, self._owner["properties"]
        written = {key: fields[key] for key in self._homes}
        branches: list[Any] = []
        for tag, value in sorted(self._values.items()):
            typed = {
                k: _linked(written[k], own[tag]) for k, own in self._homes.items() if tag in own
            }
            own = {**written, **typed, by: {"enum": [value]}}
            branches.append({LABEL: tag, "type": "object", "required": [by], "properties": own})
        label = "any other" if "other" in self._values else "other"
        others = {**written, by: {"not": {"enum": list(self._values.values())}}}
        branches.append({LABEL: label, FALLBACK: True, "properties": others})
        fields |= {key: {} for key in written}
        union = {"anyOf": branches, "discriminator": {"propertyName": by}, ALTERNATIVES: True}
        self._owner["allOf"] = [*self._owner.get("allOf", []), union]


def _as_value(tag: str, schemas: list[Any]) -> Any:
    """A table's key is text, also where the field that it stands for is not."""
    listed = [value for s in schemas for value in s.get("enum", ())]
    is_text = tag in listed or not listed and all(s.get("type") not in _NOT_TEXT for s in schemas)
    with suppress(ValueError):
        if not is_text and isinstance(value := json.loads(tag), int):
            return value
    return tag


def _notes(schema: Any) -> dict[str, Any]:
    return {key: schema[key] for key in _KEPT if key in schema} if isinstance(schema, dict) else {}


def _takes_null(schema: Any) -> bool:
    """Whether it says so, which free-form JSON does not."""
    if not isinstance(schema, dict):
        return False
    is_marked = schema.get("nullable") is True or schema.get("x-nullable") is True
    options = [*schema.get("anyOf", []), *schema.get("oneOf", [])]
    return is_marked or "null" in schema.get("type", ()) or any(map(_takes_null, options))


def _linked(schema: Any, home: _Home) -> dict[str, Any]:
    """The same place, holding a definition. It still takes null if it said so."""
    link = {"$ref": "#" + quote(pointer(home), safe="/$~")}
    if _takes_null(schema):
        return {"anyOf": [link, {"type": "null"}], **_notes(schema)}
    return {"allOf": [link], **_notes(schema)}


def _retyped(schema: Any, name: str) -> dict[str, Any]:
    """The same field with another type. Its limits stay, and so does null if it took that."""
    schema = schema if isinstance(schema, dict) else {}
    kept = {k: v for k, v in schema.items() if k not in ("$ref", "allOf", "anyOf", "oneOf")}
    if _takes_null(schema) and "nullable" not in schema:
        return kept | {"type": [name, "null"]}
    return kept | {"type": name}
