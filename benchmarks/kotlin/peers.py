"""Java classes for Jackson and dsl-json, as a user would write them for speed. They check nothing.

jsonschema2pojo cannot stand in: it makes `Object` of every union, so most of a message stays maps.
"""

import json
import re
from collections.abc import Iterator

from schemaloom.ir import types as ir
from schemaloom.ir.schema import Schema

_SCALARS = {ir.Boolean: "Boolean", ir.Integer: "Long", ir.Number: "Double"}
_FORMATS = {
    "date-time": "java.time.OffsetDateTime",
    "date": "java.time.LocalDate",
    "uuid": "java.util.UUID",
}
_IMPORTS = """\
import com.dslplatform.json.CompiledJson;
import com.dslplatform.json.JsonAttribute;
import com.fasterxml.jackson.annotation.*;
import java.util.*;
"""
_OTHERS = """
private Map<String, Object> others;
@JsonAnyGetter Map<String, Object> others() { return others; }
@JsonAnySetter void other(String key, Object value) {
    if (others == null) others = new LinkedHashMap<>();
    others.put(key, value);
}"""


def class_name(definition: str) -> str:
    return "T" + re.sub(r"\W", "_", definition)


class Peers:
    """The classes that one type needs, nested in one class."""

    def __init__(self, schema: Schema, root: str, *, keeps_others: bool) -> None:
        """Keeping undeclared fields costs time, so a peer does it only for messages with some."""
        self._schema, self._needed, self._keeps_others = schema, [root], keeps_others
        self._unions: dict[str, tuple[str, str | None, str]] = {}
        """By a record's id: its interface, the key of its tag, and the tag."""

    def source(self, outer: str) -> str:
        # A union is met before its branches, and `_needed` grows meanwhile.
        classes = [line for name in self._needed for line in self._declaration(name)]
        return "\n".join([_IMPORTS, f"public final class {outer} {{", *classes, "}"])

    def _type(self, shape: ir.Shape) -> str:
        match shape:
            case ir.Nullable(inner) | ir.Checked(inner, _):
                return self._type(inner)
            case ir.Ref(name):
                return self._named(name, self._schema.definitions[name].body)
            case ir.ListOf(item):
                return f"List<{self._type(item)}>"
            case ir.MapOf(value):
                return f"Map<String, {self._type(value)}>"
            case ir.String(name):
                return _FORMATS.get(name or "", "String")
        return _SCALARS.get(type(shape), "Object")

    def _named(self, name: str, body: ir.Shape) -> str:
        is_tagged = isinstance(body, ir.Union) and all(branch.tags for branch in body.branches)
        if not is_tagged and not isinstance(body, ir.Record | ir.Enum):
            return self._type(body)
        if name not in self._needed:
            self._needed.append(name)
        return class_name(name)

    def _declaration(self, name: str) -> Iterator[str]:
        match body := self._schema.definitions[name].body:
            case ir.Enum(values):
                yield f"public enum {class_name(name)} {{ {', '.join(v.data for v in values)} }}"
            case ir.Union(branches, tag):
                members = [(self._type(branch.type), branch.tags[0]) for branch in branches]
                self._unions |= {each: (class_name(name), tag, value) for each, value in members}
                types = (f'@JsonSubTypes.Type(value = {c}.class, name = "{v}")' for c, v in members)
                yield f'@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "{tag}")'
                yield f"@JsonSubTypes({{{', '.join(types)}}})"
                yield f'@CompiledJson(discriminator = "{tag}")'
                yield f"public interface {class_name(name)} {{}}"
            case ir.Record():
                yield from self._record(class_name(name), body)

    def _record(self, name: str, record: ir.Record) -> Iterator[str]:
        union, tag, value = self._unions.get(name, ("", None, ""))
        yield f'@CompiledJson(name = "{value}") @JsonInclude(JsonInclude.Include.NON_NULL)'
        yield f"public static final class {name} {f'implements {union}' if union else ''} {{"
        for at, field in enumerate(record.fields):
            if field.key == tag:
                continue
            held, key = self._type(field.type), json.dumps(field.key)
            if field.required and held in _SCALARS.values() and not self._is_nullable(field):
                held = held.lower()
            yield f"private {held} f{at};"
            yield f"@JsonProperty({key}) @JsonAttribute(name = {key})"
            yield f"public {held} getF{at}() {{ return f{at}; }}"
            yield f"@JsonProperty({key}) public void setF{at}({held} value) {{ f{at} = value; }}"
        if record.extra and self._keeps_others:
            yield _OTHERS
        yield "}"

    def _is_nullable(self, field: ir.Field) -> bool:
        return "null" in self._schema.kinds(field.type)
