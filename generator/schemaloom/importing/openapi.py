"""The schemas of an OpenAPI document and the operations that name them, without the rest."""

from collections.abc import Sequence
from typing import Any
from urllib.parse import unquote

from ..base.findings import Finding, InputError
from ..ir.values import keys_in
from ..load.documents import Document
from ..load.operations import METHODS, PATH_HOMES
from ..load.subschemas import subschemas
from .incoming import derived
from .names import stated_version

_KEPT: dict[str, dict[str, str]] = {
    "document": dict.fromkeys(PATH_HOMES, "* path") | {"components": "components"},
    "components": {"schemas": "", "requestBodies": "* body", "responses": "* body"},
    "path": dict.fromkeys(METHODS, "operation") | {"parameters": "* parameter"},
    "operation": {
        "operationId": "",
        "parameters": "* parameter",
        "requestBody": "body",
        "responses": "* body",
        "callbacks": "* * path",
    },
    "parameter": {"name": "", "in": "", "required": "", "schema": "", "content": "* medium"},
    "body": {"content": "* medium"},
    "medium": {"schema": ""},
}
"""For each kind of part: the keys that stay, and what they hold. `*` is each member of a table or
list, and "" is kept whole."""


def schemas_only(document: Document) -> Document:
    """It stays an OpenAPI document, since those read some keywords in their own way."""
    data = document.data
    kept = {key: data[key] for key in ("openapi", "jsonSchemaDialect") if key in data}
    if isinstance(info := data.get("info"), dict):
        about = {"title": info.get("title"), "version": stated_version(document)}
        kept["info"] = {key: value for key, value in about.items() if value is not None}
    parts = _pruned(data, "document")
    has_components = isinstance(components := parts.get("components"), dict)
    if not (has_components and components.get("schemas")) and not any(
        "schema" in part or "$ref" in part for _, part in subschemas(parts)
    ):
        message = "there is no schema under components, paths or webhooks"
        raise InputError(document.error(("components",), "no-schemas", message))
    kept |= parts
    pending: list[Any] = [parts]
    while pending:
        refs = [part.get("$ref") for _, part in subschemas(pending.pop())]
        local = (ref for ref in refs if isinstance(ref, str) and ref.startswith("#/"))
        pending += [_keep(data, kept, keys_in(unquote(ref))) for ref in local]
    return derived(document.label, kept)


def left_out(documents: Sequence[Document]) -> tuple[Finding, ...]:
    """A warning if an OpenAPI document's files have schemas that become no definition."""
    places = [
        (document, path)
        for document in documents
        for path, part in subschemas(document.data)
        if _is_header(path) and "schema" in part
    ]
    if not places:
        return ()
    message = f"the schemas of response headers are left out ({len(places)} in all)"
    return (Finding(places[-1][0].locate(places[-1][1]), "left-out", message, "", "warning"),)


def _is_header(path: tuple[str | int, ...]) -> bool:
    return path[-2:-1] == ("headers",) and "schemas" not in path


def _pruned(part: Any, kind: str) -> Any:
    if not kind or not isinstance(part, dict | list):
        return part
    if isinstance(part, dict) and isinstance(part.get("$ref"), str):
        return {"$ref": part["$ref"]}
    inner = kind.removeprefix("* ")
    if isinstance(part, list):
        return [_pruned(item, inner) for item in part]
    if inner != kind:
        return {key: _pruned(part[key], inner) for key in part if not key.startswith("x-")}
    return {key: _pruned(part[key], _KEPT[kind][key]) for key in part if key in _KEPT[kind]}


def _keep(source: Any, kept: Any, keys: list[str]) -> Any:
    """Copies what is at a path and is not there yet. Returns what that added."""
    key, *rest = keys
    if not isinstance(source, dict) or not isinstance(kept, dict) or key not in source:
        return None
    if rest and isinstance(source[key], dict):
        return _keep(source[key], kept.setdefault(key, {}), rest)
    if key in kept:
        return None
    is_parameter = isinstance(source[key], dict) and "in" in source[key]
    kept[key] = _pruned(source[key], "parameter" if is_parameter else "")
    return kept[key]
