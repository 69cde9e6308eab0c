"""A schema in the forms that the Go peers take: OpenAPI for ogen, and plain structs."""

import json
import re
from typing import Any

Schema = dict[str, Any]
ROOT = "Root"
_NULL = {"type": "null"}
_KEPT = (
    *("type", "enum", "format", "required", "pattern", "minimum", "maximum"),
    *("minLength", "maxLength", "minItems", "maxItems", "uniqueItems"),
)
_WITH_FRACTION = "2006-01-02T15:04:05.999999999Z07:00"
"""Without this layout, ogen drops the fraction of a second."""
_SCALARS = {"string": "string", "integer": "int64", "number": "float64", "boolean": "bool"}


class Components:
    """What one type reaches, as OpenAPI 3.0 schemas. Keywords that ogen lacks are left out."""

    def __init__(self, document: Schema, key: str) -> None:
        self._document = document
        self.schemas: dict[str, Schema] = {}
        root = document if key == "#" else document["$defs"][key]
        self.schemas[ROOT] = self._convert(root)

    def _resolve(self, schema: Schema) -> Schema:
        found = self._document
        for part in schema["$ref"].split("/")[1:]:
            found = found[part]
        return found

    def _convert(self, schema: Schema) -> Schema:
        if "$ref" in schema:
            name = _exported(schema["$ref"].rpartition("/")[2])
            if name not in self.schemas:
                self.schemas[name] = {}
                self.schemas[name] = self._convert(self._resolve(schema))
            return {"$ref": f"#/components/schemas/{name}"}
        if branches := schema.get("oneOf") or schema.get("anyOf"):
            return self._union(branches)
        result = {key: schema[key] for key in _KEPT if key in schema}
        if schema.get("format") == "date-time":
            result["x-ogen-time-format"] = _WITH_FRACTION
        if "const" in schema:
            result["enum"] = [schema["const"]]
        if "enum" in result and all(isinstance(value, str) for value in result["enum"]):
            result.setdefault("type", "string")
        if isinstance(kinds := result.get("type"), list) and kinds[1:] == ["null"]:
            result |= {"type": kinds[0], "nullable": True}
        if not isinstance(result.get("type"), str):
            return {}
        if result["type"] == "array":
            result["items"] = self._convert(schema.get("items", {}))
        if "properties" in schema:
            result["properties"] = {k: self._convert(v) for k, v in schema["properties"].items()}
        others = schema.get("additionalProperties")
        if isinstance(others, dict):
            result["additionalProperties"] = self._convert(others)
        elif others is not None or result["type"] == "object" and "properties" not in schema:
            result["additionalProperties"] = others is not False
        return result

    def _union(self, branches: list[Schema]) -> Schema:
        converted = [self._convert(branch) for branch in branches if branch != _NULL]
        if {} in converted:
            return {}
        result: Schema = converted[0] if len(converted) == 1 else {"oneOf": converted}
        if len(converted) > 1 and all("$ref" in branch for branch in branches if branch != _NULL):
            tags = [_tag(self._resolve(branch)) for branch in branches if branch != _NULL]
            mapping = {tag[1]: ref["$ref"] for tag, ref in zip(tags, converted, strict=True)}
            result["discriminator"] = {"propertyName": tags[0][0], "mapping": mapping}
        if _NULL not in branches:
            return result
        return (
            {"allOf": [result], "nullable": True}
            if "$ref" in result
            else result | {"nullable": True}
        )

    def openapi(self) -> Schema:
        body = {
            "content": {"application/json": {"schema": {"$ref": f"#/components/schemas/{ROOT}"}}}
        }
        post = {"requestBody": body | {"required": True}, "responses": {"204": {"description": ""}}}
        return {
            "openapi": "3.0.3",
            "info": {"title": ROOT, "version": "1"},
            "paths": {"/": {"post": post}},
            "components": {"schemas": self.schemas},
        }


def _tag(record: Schema) -> tuple[str, str]:
    for key, field in record["properties"].items():
        if len(values := field.get("enum", [field["const"]] if "const" in field else [])) == 1:
            return key, values[0]
    raise ValueError("a union of records has no tag")


def _exported(text: str) -> str:
    return "".join(word[0].upper() + word[1:] for word in re.findall("[A-Za-z0-9]+", text))


class Structs:
    """Structs as people write them for libraries that check nothing.

    A tagged union is one struct with the fields of all its members, and a date-time is a string.
    """

    def __init__(self, schemas: dict[str, Schema]) -> None:
        self._schemas = schemas
        self._structs: dict[str, str] = {}
        self._type(schemas[ROOT], ROOT)

    def source(self, package: str) -> str:
        return "\n".join([f"package {package}\n", *self._structs.values()])

    def _type(self, schema: Schema, name: str) -> str:
        schema = schema.get("allOf", [schema])[0]
        if "$ref" in schema:
            name = schema["$ref"].rpartition("/")[2]
            return self._type(self._schemas[name], name)
        if "discriminator" in schema:
            members = [self._schemas[each["$ref"].rpartition("/")[2]] for each in schema["oneOf"]]
            fields = {k: v for member in members for k, v in member["properties"].items()}
            return self._struct(name, fields, [schema["discriminator"]["propertyName"]])
        if schema.get("properties"):
            return self._struct(name, schema["properties"], schema.get("required", []))
        if schema.get("type") == "array":
            return "[]" + self._type(schema["items"], f"{name}Item")
        if schema.get("type") == "object":
            return "map[string]any"
        return _SCALARS.get(schema.get("type", ""), "any")

    def _struct(self, name: str, fields: dict[str, Schema], required: list[str]) -> str:
        if name not in self._structs:
            self._structs[name] = ""
            lines = [f"type {name} struct {{"]
            for key, field in fields.items():
                held = self._type(field, name + _exported(key))
                may_be_nil = key not in required or field.get("nullable")
                if may_be_nil and not held.startswith(("[]", "map[", "any")):
                    held = f"*{held}"
                tag = json.dumps(key if key in required else f"{key},omitempty")
                lines.append(f"\t{_exported(key)} {held} `json:{tag} msgpack:{tag} msg:{tag}`")
            self._structs[name] = "\n".join([*lines, "}\n"])
        return name
