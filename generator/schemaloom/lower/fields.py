"""What a schema says of one field, asked before any type is made."""

import json
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

from ..ir.values import ALL_KINDS, NULL, Kind, Value
from ..load.graph import SchemaGraph
from ..load.nodes import Node
from .conjunction import declared_kinds


@dataclass(frozen=True)
class FieldFacts:
    values: frozenset[Value] | None
    """Every value that it may have, if they are listed."""
    kinds: frozenset[Kind]
    is_known: bool
    """The schema has a say in whether it is there: it declares it, or is closed."""

    def value_for(self, text: str) -> Value:
        """A tag that was written as a table's key, which is text whatever the field holds."""
        is_listed = self.values is None or Value.of(text) in self.values
        if "string" not in self.kinds or not is_listed:
            with suppress(ValueError):
                if isinstance(data := json.loads(text), int):
                    return Value.of(data)
        return Value.of(text)


def included(graph: SchemaGraph, node: Node) -> list[Node]:
    """A schema, and all that it includes through `allOf` and `$ref`."""
    found = [node]
    for part in found:
        targets = [graph.target(part, "$ref")] if "$ref" in part.keywords else []
        found += [inner for inner in (*part.each("allOf"), *targets) if inner not in found]
    return found


def field_facts(
    graph: SchemaGraph, owner: Node, key: str, seen: tuple[Node, ...] = ()
) -> FieldFacts:
    parts = [part for part in included(graph, owner) if part not in seen]
    declaring = [part for part in parts if key in part.keywords.get("properties", ())]
    own = [n for part in declaring for n in included(graph, part.child("properties", key))]
    lists = [frozenset(map(Value.of, values)) - {NULL} for n in own for values in _lists(n)]
    for options in (part.each(keyword) for part in parts for keyword in ("oneOf", "anyOf")):
        inner = [field_facts(graph, option, key, (*seen, *parts)) for option in options]
        if inner and all(facts.values is not None for facts in inner):
            lists.append(frozenset().union(*(facts.values or () for facts in inner)))
    kinds = ALL_KINDS.intersection(*map(declared_kinds, own))
    is_closed = any(part.keywords.get("additionalProperties") is False for part in parts)
    return FieldFacts(
        frozenset.intersection(*lists) if lists else None, kinds, bool(declaring) or is_closed
    )


def _lists(node: Node) -> Iterator[list[object]]:
    if "enum" in node.keywords:
        yield node.keywords["enum"]
    if "const" in node.keywords:
        yield [node.keywords["const"]]
