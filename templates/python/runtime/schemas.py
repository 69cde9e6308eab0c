"""Reading and rewriting pydantic's core schemas."""

from collections.abc import Callable, Iterator
from math import inf
from typing import Any, TypeAlias

from pydantic_core import SchemaValidator

Schema: TypeAlias = Any
"""A core schema. Its exact type is a union of some fifty TypedDicts."""
Change: TypeAlias = Callable[[Schema], Schema]

_NOTES = "schemaloom"
_CONTAINERS = ("model", "list", "dict", "tuple")
_PLACES = frozenset(
    "schema json_schema python_schema lax_schema strict_schema steps choices fields"
    " items_schema keys_schema values_schema extras_schema definitions".split()
)


def noted(schema: Schema, **notes: Any) -> Schema:
    """The schema with notes for this runtime, which pydantic carries along."""
    metadata = schema.get("metadata", {})
    return schema | {"metadata": metadata | {_NOTES: notes_of(schema) | notes}}


def notes_of(schema: Schema) -> dict[str, Any]:
    notes: dict[str, Any] = schema.get("metadata", {}).get(_NOTES, {})
    return notes


def without(schema: Schema, *keys: str) -> Schema:
    return {key: value for key, value in schema.items() if key not in keys}


def origin_of(ref: str) -> tuple[str, str]:
    """The module and the name of the definition that has this reference."""
    module, _, name = ref.partition(":")[0].rpartition(".")
    return module, name


def with_children(schema: Schema, change: Change) -> Schema:
    """A copy in which each schema directly inside has been changed."""

    def changed(part: Any) -> Any:
        if isinstance(part, list):
            return [changed(each) for each in part]
        if isinstance(part, tuple):  # A union's choice, and its label.
            return change(part[0]), part[1]
        if isinstance(part.get("type"), str):
            return change(part)
        return {name: change(each) for name, each in part.items()}

    inner = {key: changed(schema[key]) for key in _PLACES.intersection(schema)}
    return schema | inner


def children(schema: Schema) -> list[Schema]:
    found: list[Schema] = []
    with_children(schema, found.append)
    return found


def rewritten(schema: Schema, change: Change) -> Schema:
    """A copy with every part changed, the innermost first."""
    copy = with_children(schema, lambda part: rewritten(part, change))
    if "serialization" in copy:
        copy["serialization"] = rewritten(copy["serialization"], change)
    return change(copy)


def described(schema: Schema) -> Schema:
    """The schema in the plain form from which pydantic writes JSON Schema."""

    def undo(part: Schema) -> Schema:
        if not (plain := notes_of(part).get("plain")):
            return part
        outer = {key: part[key] for key in ("ref", "metadata") if key in part}
        return noted(plain(part) | outer, plain=None)

    return rewritten(schema, undo)


class Whole:
    """A finished schema, whose parts may refer to its definitions."""

    def __init__(self, schema: Schema) -> None:
        self.schema = schema
        self._definitions = {
            each["ref"]: each for each in schema.get("definitions", ())
        }

    def resolve(self, part: Schema) -> Schema:
        while part["type"] in ("definitions", "definition-ref"):
            part = part.get("schema") or self._definitions[part["schema_ref"]]
        return part

    def validator(self, part: Schema) -> SchemaValidator:
        definitions = list(self._definitions.values())
        whole: Schema = {"type": "definitions", "definitions": definitions}
        config: Any = {"hide_input_in_errors": True}
        return SchemaValidator(whole | {"schema": without(part, "ref")}, config)

    def has_note(self, name: str) -> bool:
        pending = [self.schema]
        while pending:
            if name in notes_of(part := pending.pop()):
                return True
            pending += children(part)
        return False

    def nesting(self) -> float:
        """How deep its objects and arrays can be, free-form JSON aside."""
        known: dict[int, float] = {}

        def measure(part: Schema) -> float:
            part = self.resolve(part)
            if id(part) not in known:
                known[id(part)] = inf  # This is what a cycle finds.
                deepest = max(map(measure, children(part)), default=0)
                known[id(part)] = (
                    deepest + 1 if part["type"] in _CONTAINERS else deepest
                )
            return known[id(part)]

        return measure(self.schema)


def layers(schema: Schema) -> Iterator[Schema]:
    """A schema, and all that it wraps, as a default or a validator wraps a type."""
    while schema:
        yield schema
        schema = schema.get("schema") or schema.get("json_schema")
