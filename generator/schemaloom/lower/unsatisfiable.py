"""Warnings about the types and fields that no value fits, where their author did not say so."""

from collections.abc import Iterator

from ..base.findings import Finding
from ..ir import ids
from ..ir.emptiness import empty_types, may_accept
from ..ir.schema import Schema
from ..ir.types import Definition, Field, Record, Ref
from ..load.graph import SchemaGraph
from ..load.nodes import Node
from .fields import included

_CONTRADICTION = "Its keywords contradict one another, or those of a schema that it includes."
_CLOSED = (
    "`additionalProperties: false` sees only the `properties` beside it, and none in an allOf.\n"
    "Remove it, or close the whole type with `unevaluatedProperties: false`."
)


def unsatisfiable(graph: SchemaGraph, schema: Schema) -> Iterator[Finding]:
    """Only the causes: not a type that is empty because it requires one that is."""
    causes = set()
    for name, definition in schema.definitions.items():
        for subject, part in _empty_parts(schema, definition):
            causes.add(name)
            node = part.place
            # Merging a branch with what is around it rules out fields as a matter of course.
            if isinstance(node, Node) and not name.endswith(")") and not _is_meant(graph, node):
                is_closed = isinstance(part, Field) and _has_closed_part(graph, definition)
                fix = _CLOSED if is_closed else _CONTRADICTION
                yield node.warning(None, "unsatisfiable", f"no value fits {subject}", fix)
    for name in empty_types(schema):
        definition = schema.definitions[name]
        is_endless = definition.key and causes.isdisjoint(schema.closure([name]))
        if is_endless and not definition.nullable and isinstance(node := definition.place, Node):
            message = f"no value fits {name}, since it requires a field that never ends"
            yield node.warning(None, "unsatisfiable", message, "Make one such field optional.")


def _empty_parts(schema: Schema, owner: Definition) -> list[tuple[str, Definition | Field]]:
    fields = owner.body.fields if isinstance(owner.body, Record) else ()
    if empty := [member for member in fields if not may_accept(schema, set(), member.type)]:
        return [(ids.field_id(owner.id, member.key), member) for member in empty]
    fits = schema.kinds(Ref(owner.id)) and may_accept(schema, set(), owner.body, owner.checks)
    return [] if fits else [(owner.id, owner)]


def _is_meant(graph: SchemaGraph, node: Node) -> bool:
    return any(
        part.keywords.get("enum") == [] or part.keywords.get("not") in ({}, True)
        for part in included(graph, node)
    )


def _has_closed_part(graph: SchemaGraph, definition: Definition) -> bool:
    parts = included(graph, definition.place) if isinstance(definition.place, Node) else []
    return any(part.keywords.get("additionalProperties") is False for part in parts)
