"""The drafts of JSON Schema, and OpenAPI's two dialects: their keywords and metaschemas."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import Any

from ..base.findings import Finding, InputError
from ..ir.values import DataPath, pointer
from .documents import Document

_DRAFT4 = frozenset(
    "$ref allOf anyOf oneOf not type enum format minimum maximum exclusiveMinimum exclusiveMaximum"
    " multipleOf minLength maxLength pattern items additionalItems minItems maxItems uniqueItems"
    " properties patternProperties additionalProperties required minProperties maxProperties"
    " dependencies".split()
)
_DRAFT6 = _DRAFT4 | {"const", "contains", "propertyNames"}
_DRAFT7 = _DRAFT6 | {"if", "then", "else"}
_MODERN = _DRAFT7 - {"dependencies"} | frozenset(
    "dependentRequired dependentSchemas minContains maxContains unevaluatedItems"
    " unevaluatedProperties".split()
)
_DRAFT2019 = _MODERN | {"$recursiveRef"}
_DRAFT2020 = _MODERN - {"additionalItems"} | {"prefixItems", "$dynamicRef"}
ALL_KEYWORDS = _DRAFT7 | _DRAFT2019 | _DRAFT2020
_UNREAD = frozenset(["examples", "$comment", "readOnly", "writeOnly"])
"""Annotations that nothing here reads, so that a slip in one changes no output."""


@dataclass(frozen=True)
class Dialect:
    name: str
    uri: str
    keywords: frozenset[str]
    """Those that affect what is accepted."""
    ref_stands_alone: bool = False
    id_keyword: str = "$id"


DRAFT4 = Dialect("draft 4", "http://json-schema.org/draft-04/schema#", _DRAFT4, True, "id")
DRAFT6 = Dialect("draft 6", "http://json-schema.org/draft-06/schema#", _DRAFT6, True)
DRAFT7 = Dialect("draft 7", "http://json-schema.org/draft-07/schema#", _DRAFT7, True)
DRAFT2019 = Dialect("draft 2019-09", "https://json-schema.org/draft/2019-09/schema", _DRAFT2019)
DRAFT2020 = Dialect("draft 2020-12", "https://json-schema.org/draft/2020-12/schema", _DRAFT2020)
OPENAPI30 = Dialect("OpenAPI 3.0", DRAFT4.uri, _DRAFT4 | {"nullable"}, True, "id")
_DRAFTS = (DRAFT4, DRAFT6, DRAFT7, DRAFT2019, DRAFT2020)


def _address(uri: str) -> str:
    return uri.partition("://")[2].rstrip("#")


def is_openapi(data: Any) -> bool:
    return isinstance(data, dict) and "openapi" in data


def dialect_named(uri: str) -> Dialect | None:
    if _address(uri).startswith("spec.openapis.org/oas/3.1/"):
        return DRAFT2020
    return next((draft for draft in _DRAFTS if _address(draft.uri) == _address(uri)), None)


def dialect_of(document: Document, inherited: Dialect | None = None) -> Dialect:
    """The dialect that a file names. With none: the newest draft that it is valid in."""
    data = document.data
    if is_openapi(data):
        return OPENAPI30 if str(data["openapi"]).startswith("3.0") else DRAFT2020
    if isinstance(data, dict) and "swagger" in data:
        fix = "Convert it to OpenAPI 3 first."
        raise InputError(
            document.error(("swagger",), "unknown-draft", "Swagger 2 is not read", fix)
        )
    uri = data.get("$schema") if isinstance(data, dict) else None
    if not isinstance(uri, str) or _address(uri) == "json-schema.org/schema":
        # Only older drafts have `dependencies`, and reading it as a newer one would ignore it.
        older = '"dependencies"' in document.text and _uses_dependencies(data)
        usual = (DRAFT7, DRAFT4, DRAFT2020) if older else (DRAFT2020, DRAFT7, DRAFT4)
        options = (inherited, *usual) if inherited else usual
        return next((d for d in options if _metaschema(d.uri).is_valid(data)), options[0])
    if dialect := dialect_named(uri):
        return dialect
    fix = f"Use one of: {', '.join(draft.uri for draft in _DRAFTS)}"
    raise InputError(document.error(("$schema",), "unknown-draft", f"unknown $schema {uri!r}", fix))


def _uses_dependencies(data: Any) -> bool:
    if isinstance(data, list):
        return any(map(_uses_dependencies, data))
    if not isinstance(data, dict):
        return False
    if "dependencies" in data:
        return True
    for key, value in data.items():
        if key in ("properties", "$defs", "definitions") and isinstance(value, dict):
            value = list(value.values())
        if key not in ("default", "const", "enum", "examples") and _uses_dependencies(value):
            return True
    return False


@cache
def _metaschema(uri: str) -> Any:
    import jsonschema_rs

    return jsonschema_rs.validator_for({"$schema": uri, "$ref": uri}, validate_formats=False)


def schema_faults(
    document: Document, path: DataPath, data: Any, dialect: Dialect
) -> Iterator[Finding]:
    """Where the schema at `path` breaks its dialect's metaschema."""
    if isinstance(data, bool):
        return
    for error in _metaschema(dialect.uri).iter_errors(data):
        while options := getattr(error.kind, "context", None):
            error = max(
                (e for option in options for e in option), key=lambda e: len(e.instance_path)
            )
        if not _UNREAD.isdisjoint(error.schema_path[-2:-1]):
            continue
        where = (*path, *error.instance_path)
        message = error.message if len(error.message) < 200 else f"…{error.message[-120:]}"
        message = f"{pointer(where) or 'the root'} is not valid in {dialect.name}: {message}"
        yield document.error(where, "invalid-schema", message)
