"""The schemas of an OpenAPI document, without its paths and the rest."""

from typing import Any
from urllib.parse import unquote

from ..base.findings import InputError
from ..ir.values import keys_in
from ..load.documents import Document
from .incoming import derived
from .names import stated_version


def schemas_only(document: Document) -> Document:
    """It stays an OpenAPI document, since 3.0 reads `nullable` and `$ref` in its own way."""
    data = document.data
    components, info = data.get("components"), data.get("info")
    if not isinstance(components, dict) or not components.get("schemas"):
        fix = "Move the schemas there. Those written inside paths are not imported."
        message = "there is nothing under components/schemas"
        raise InputError(document.error(("components",), "no-schemas", message, fix))
    kept = {key: data[key] for key in ("openapi", "jsonSchemaDialect") if key in data}
    if isinstance(info, dict):
        about = {"title": info.get("title"), "version": stated_version(document)}
        kept["info"] = {key: value for key, value in about.items() if value is not None}
    pending: list[Any] = [{"$ref": "#/components/schemas"}]
    seen: set[str] = set()
    while pending:
        value = pending.pop()
        ref = value.get("$ref") if isinstance(value, dict) else None
        if isinstance(ref, str) and ref.startswith("#/") and ref not in seen:
            seen.add(ref)
            pending.append(_keep(data, kept, keys_in(unquote(ref))))
        if isinstance(value, dict | list):
            pending += value.values() if isinstance(value, dict) else value
    return derived(document.label, kept)


def _keep(source: dict[str, Any], kept: dict[str, Any], keys: list[str]) -> Any:
    """Copies what is at a path, and a list on the way to it whole. Returns what that added."""
    key, *rest = keys
    if key not in source or key in kept and kept[key] is source[key]:
        return None
    if rest and isinstance(source[key], dict):
        return _keep(source[key], kept.setdefault(key, {}), rest)
    kept[key] = source[key]
    return kept[key]
