"""Which types include which, so that converters can apply a type's rules to its heirs."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from ..ir.types import Definition, Field, Record
from ..load.nodes import Node
from .conjunction import Closures, Conjunction, dependent_schemas
from .named import is_named

CONDITIONAL = ("if", "then", "else", "anyOf", "oneOf", "dependencies", "dependentSchemas")
_TYPING = frozenset(
    "properties additionalProperties patternProperties items prefixItems contains".split()
)


def gives_a_type(closures: Closures, start: Node) -> bool:
    """Whether a schema says what a value holds, and is more than a test such as `required`."""
    pending = [start]
    seen: set[Node] = set()
    while pending:
        for node in set(closures.of(pending.pop())) - seen:
            seen.add(node)
            if is_named(node) or not _TYPING.isdisjoint(node.keywords):
                return True
            pending += [*node.each("anyOf"), *node.each("oneOf")]
            pending += [node.child(k) for k in ("then", "else") if k in node.keywords]
            pending += [schema for _, schema in dependent_schemas(node)]
    return False


class Heirs:
    """An heir includes a named definition, or is a branch or condition of the type around it."""

    def __init__(self) -> None:
        self._sources: dict[str, Conjunction] = {}
        self._owners: dict[int, str] = {}
        """The first definition that was made from each conjunction, by its identity."""
        self._refined: dict[str, str] = {}

    def made_from(self, name: str, whole: Conjunction) -> None:
        self._sources[name] = whole
        if self._owners.setdefault(id(whole), name) != name:
            self.refines(name, whole)

    def refines(self, name: str, whole: Conjunction) -> None:
        self._refined.setdefault(name, self._owners[id(whole)])

    def stands_for(self, name: str, written: Conjunction) -> None:
        """A discriminator's parent is a union, but its heirs' fields come from what was written."""
        self._sources[name] = written

    def exist(self, named: Mapping[Node, str]) -> bool:
        return any(any(self._bases(name, named)) for name in self._sources)

    def with_bases(
        self, definitions: Mapping[str, Definition], named: Mapping[Node, str]
    ) -> dict[str, Definition]:
        found = {name: tuple(dict.fromkeys(self._bases(name, named))) for name in self._sources}
        return {
            name: self._heir(definitions[name], bases) for name, bases in found.items() if bases
        }

    def _bases(self, name: str, named: Mapping[Node, str]) -> Iterator[str]:
        chain = [name]
        while (owner := self._refined.get(chain[-1])) is not None and owner not in chain:
            chain.append(owner)
        for link in chain:
            nodes = self._sources[link].nodes if link in self._sources else ()
            included = (named[node] for node in nodes if node in named)
            yield from (b for b in (link, *included) if b != name and b in self._sources)

    def _heir(self, definition: Definition, bases: tuple[str, ...]) -> Definition:
        body, whole = definition.body, self._sources[definition.id]
        atoms = {base: set(self._sources[base].atoms) for base in bases}
        bases = tuple(sorted(bases, key=lambda base: -len(atoms[base])))

        def inherited(member: Field) -> Field:
            mentions = {
                atom
                for keyword in ("properties", "required")
                for atom, keys in whole.each(keyword)
                if member.key in keys
            }
            owners = (b for b in bases if all(_is_part(node, atoms[b]) for node in mentions))
            return replace(member, inherited_from=tuple(owners))

        if isinstance(body, Record):
            body = replace(body, fields=tuple(map(inherited, body.fields)))
        return replace(definition, body=body, bases=bases)


def _is_part(node: Node, atoms: set[Node]) -> bool:
    """Whether a schema is among these, or is written under a condition of one of them."""
    return node in atoms or any(
        node.document is atom.document and node.path[: len(atom.path) + 1] == (*atom.path, keyword)
        for atom in atoms
        for keyword in ("then", "else", "dependencies", "dependentSchemas")
    )
