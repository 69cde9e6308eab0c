"""The schemas that all apply to one value, once `allOf` and `$ref` are flattened."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from ..base import limits
from ..base.findings import InputError
from ..ir.values import ALL_KINDS, Kind, kind_of
from ..load.dialects import OPEN_ENUM
from ..load.graph import SchemaGraph
from ..load.nodes import REFERENCES, Node

_LINKS = frozenset(["allOf", "nullable", *REFERENCES])
_IN_PLACE = _LINKS | {"anyOf", "oneOf", "not", "if", "dependencies", "dependentSchemas"}
_TYPES: dict[str, tuple[Kind, ...]] = {"number": ("integer", "fraction")}
_IMPLYING: dict[str, Kind] = {"properties": "object", "items": "array", "prefixItems": "array"}

Spent = frozenset[tuple[Node, str]]


@dataclass(frozen=True)
class Conjunction:
    atoms: tuple[Node, ...]
    """Those with keywords of their own, the most specific first."""
    spent: Spent = frozenset()
    """Keywords that an enclosing type already stands for, such as the `oneOf` of a branch."""
    nodes: tuple[Node, ...] = ()
    """The atoms, and the schemas that only link to them."""

    def each(self, keyword: str) -> list[tuple[Node, Any]]:
        return [
            (atom, atom.keywords[keyword])
            for atom in self.atoms
            if keyword in atom.keywords and (atom, keyword) not in self.spent
        ]

    def keywords(self) -> set[str]:
        return {k for atom in self.atoms for k in live_keywords(atom, self.spent)}

    def kinds(self) -> frozenset[Kind]:
        if any("type" in atom.keywords for atom in self.atoms):
            return ALL_KINDS.intersection(*(declared_kinds(atom) for atom in self.atoms))
        return frozenset(kind for atom in self.atoms for kind in _implied_kinds(atom)) or ALL_KINDS


def _implied_kinds(node: Node) -> list[Kind]:
    """What an author means where no `type` is given, if the dialect lets that count."""
    keywords = node.keywords
    kinds = [kind_of(value) for value in keywords.get(OPEN_ENUM, ())]
    if node.dialect.in_openapi:
        kinds += [kind for keyword, kind in _IMPLYING.items() if keyword in keywords]
    return [*kinds, "null"] if kinds and keywords.get("nullable") is True else kinds


def live_keywords(node: Node, spent: Spent) -> list[str]:
    return [k for k in node.keywords if k not in _LINKS and (not spent or (node, k) not in spent)]


def declared_kinds(node: Node) -> frozenset[Kind]:
    names = node.keywords.get("type")
    if names is None:
        return ALL_KINDS
    names = [names] if isinstance(names, str) else list(names)
    names += ["null"] if node.keywords.get("nullable") is True else []
    return frozenset(kind for name in names for kind in _TYPES.get(name, (name,)))


def dependent_schemas(node: Node) -> Iterator[tuple[str, Node]]:
    for keyword in ("dependencies", "dependentSchemas"):
        for key, value in sorted(node.keywords.get(keyword, {}).items()):
            if not isinstance(value, list):
                yield key, node.child(keyword, key)


class Closures:
    def __init__(self, graph: SchemaGraph) -> None:
        self._graph = graph
        self._closures: dict[Node, tuple[Node, ...]] = {}
        self._heights: dict[Node, int] = {}
        self.visited: dict[Node, None] = {}

    def links(self, node: Node) -> list[Node]:
        """What `node` includes whole. A later `allOf` member refines an earlier, so it leads."""
        if _LINKS.isdisjoint(node.keywords):
            return []
        targets = [self._graph.target(node, k) for k in REFERENCES if k in node.keywords]
        return [*reversed(node.each("allOf")), *targets]

    def of(self, node: Node) -> tuple[Node, ...]:
        """`node` and everything that it includes."""
        if node not in self._closures:
            self.visited[node] = None
            if _IN_PLACE.isdisjoint(node.keywords):
                self._closures[node] = (node,)
            else:
                self._height(node, [])
                self._closures[node] = (node, *self.of_all(self.links(node)))
        return self._closures[node]

    def of_all(self, nodes: Iterable[Node]) -> tuple[Node, ...]:
        return tuple(dict.fromkeys(inner for node in nodes for inner in self.of(node)))

    def conjunction(self, parts: Iterable[Node], spent: Spent = frozenset()) -> Conjunction:
        nodes = self.of_all(parts)
        atoms = tuple(node for node in nodes if live_keywords(node, spent))
        # An atom's own `$ref` would bring back a union that is spent, so that mark must stay.
        included = set(self.of_all(atoms)) if spent else set()
        return Conjunction(atoms, frozenset(pair for pair in spent if pair[0] in included), nodes)

    def _height(self, node: Node, trail: list[Node]) -> int:
        """Refuses a schema that applies itself to the same value, which would never end."""
        if _IN_PLACE.isdisjoint(node.keywords):
            return 0
        if node not in self._heights:
            if node in trail:
                fix = "A cycle must pass through a property or an item."
                message = "this schema is defined in terms of itself"
                raise InputError(node.error(None, "circular-ref", message, fix))
            inner = [*self.links(node), *node.each("anyOf"), *node.each("oneOf")]
            inner += [node.child(k) for k in ("not", "if", "then", "else") if k in node.keywords]
            inner += [schema for _, schema in dependent_schemas(node)]
            if len(trail) > limits.REFERENCE_CHAIN:
                raise _too_long(trail[0])
            heights = [self._height(child, [*trail, node]) for child in inner]
            self._heights[node] = 1 + max(heights, default=0)
        if self._heights[node] > limits.REFERENCE_CHAIN:
            raise _too_long(node)
        return self._heights[node]


def _too_long(node: Node) -> InputError:
    message = f"more than {limits.REFERENCE_CHAIN} schemas include one another here"
    return InputError(node.error(None, "limit-exceeded", message))
