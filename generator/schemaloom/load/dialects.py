"""The drafts of JSON Schema, and OpenAPI's two dialects: their keywords and metaschemas."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any

from ..base.findings import Finding, InputError
from ..ir.values import DataPath, pointer
from .documents import Document
from .slips import without_slips
from .subschemas import subschemas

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
"""Annotations in which a slip changes no output."""
OPEN_ENUM = "x-extensible-enum"
"""Among a schema's keywords: values to give names to, which are not the only ones allowed."""


@dataclass(frozen=True)
class Dialect:
    name: str
    uri: str
    keywords: frozenset[str]
    """Those that affect what is accepted."""
    ref_stands_alone: bool = False
    id_keyword: str = "$id"
    in_openapi: bool = field(default=False, compare=False)
    """The schema is a part of an OpenAPI document, and means what its tools take it to mean."""

    @property
    def is_draft4(self) -> bool:
        return self.uri == DRAFT4.uri

    def keywords_of(self, schema: dict[str, Any]) -> dict[str, Any]:
        """What affects validation, with each vendor's extension in one spelling."""
        alone = self.ref_stands_alone and isinstance(schema.get("$ref"), str)
        known = ("$ref", "nullable") if alone else schema
        found = {key: schema[key] for key in known if key in self.keywords and key in schema}
        if schema.get("x-nullable") is True:
            found["nullable"] = True
        azure = schema.get("x-ms-enum")
        is_open = isinstance(azure, dict) and azure.get("modelAsString") is True
        if "enum" in found and (is_open or schema.get(OPEN_ENUM) is True):
            found[OPEN_ENUM] = found.pop("enum")
        elif isinstance(schema.get(OPEN_ENUM), list) and not alone:
            members = (m.get("value") if isinstance(m, dict) else m for m in schema[OPEN_ENUM])
            found[OPEN_ENUM] = [*found.pop("enum", ()), *members]
        return found


DRAFT4 = Dialect("draft 4", "http://json-schema.org/draft-04/schema#", _DRAFT4, True, "id")
DRAFT6 = Dialect("draft 6", "http://json-schema.org/draft-06/schema#", _DRAFT6, True)
DRAFT7 = Dialect("draft 7", "http://json-schema.org/draft-07/schema#", _DRAFT7, True)
DRAFT2019 = Dialect("draft 2019-09", "https://json-schema.org/draft/2019-09/schema", _DRAFT2019)
DRAFT2020 = Dialect("draft 2020-12", "https://json-schema.org/draft/2020-12/schema", _DRAFT2020)
OPENAPI30 = Dialect("OpenAPI 3.0", DRAFT4.uri, _DRAFT4 | {"nullable"}, True, "id", True)
_DRAFTS = (DRAFT4, DRAFT6, DRAFT7, DRAFT2019, DRAFT2020)


def _address(uri: str) -> str:
    return uri.partition("://")[2].rstrip("#")


def is_openapi(data: Any) -> bool:
    return isinstance(data, dict) and "openapi" in data


def dialect_named(uri: str) -> Dialect | None:
    if _address(uri).startswith("spec.openapis.org/oas/3."):
        return replace(DRAFT2020, in_openapi=True)
    return next((draft for draft in _DRAFTS if _address(draft.uri) == _address(uri)), None)


def dialect_of(document: Document, inherited: Dialect | None = None) -> Dialect:
    """The dialect that a file names. With none: the newest draft that it is valid in."""
    data = document.data if isinstance(document.data, dict) else {}
    if is_openapi(data):
        if str(data["openapi"]).startswith("3.0"):
            return OPENAPI30
        return replace(_stated(document, "jsonSchemaDialect") or DRAFT2020, in_openapi=True)
    if "swagger" in data:
        fix = "Convert it to OpenAPI 3 first."
        raise InputError(
            document.error(("swagger",), "unknown-draft", "Swagger 2 is not read", fix)
        )
    if stated := _stated(document, "$schema"):
        return stated
    # Only older drafts have `dependencies`, and reading it as a newer one would ignore it.
    older = "dependencies" in document.text and any(
        "dependencies" in schema for _, schema in subschemas(data)
    )
    usual = (DRAFT7, DRAFT4, DRAFT2020) if older else (DRAFT2020, DRAFT7, DRAFT4)
    options = (inherited, *usual) if inherited else usual
    valid = (d for d in options if _metaschema(d.uri).is_valid(document.data))
    readable = (d for d in options if not any(schema_faults(document, (), document.data, d)))
    if inherited and inherited.in_openapi:
        return replace(next(readable, inherited), in_openapi=True)
    return next(valid, None) or next(readable, options[0])


def _stated(document: Document, key: str) -> Dialect | None:
    uri = document.data.get(key) if isinstance(document.data, dict) else None
    if not isinstance(uri, str) or _address(uri) == "json-schema.org/schema":
        return None
    if dialect := dialect_named(uri):
        return dialect
    fix = f"Use one of: {', '.join(draft.uri for draft in _DRAFTS)}"
    raise InputError(document.error((key,), "unknown-draft", f"unknown {key} {uri!r}", fix))


@cache
def _metaschema(uri: str) -> Any:
    import jsonschema_rs

    return jsonschema_rs.validator_for({"$schema": uri, "$ref": uri}, validate_formats=False)


def schema_faults(
    document: Document, path: DataPath, data: Any, dialect: Dialect
) -> Iterator[Finding]:
    """Where the schema at `path` breaks its dialect's metaschema."""
    metaschema = _metaschema(dialect.uri)
    if isinstance(data, bool) or metaschema.is_valid(data):
        return
    for error in metaschema.iter_errors(without_slips(data, is_draft4=dialect.is_draft4)):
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
