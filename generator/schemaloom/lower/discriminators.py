"""Restates each OpenAPI discriminator in plain JSON Schema, before anything is drafted.

    Pet:  {properties: {kind: string}, discriminator: {propertyName: kind}}
    Cat:  {allOf: [Pet, {…}]}
becomes
    Pet:  {anyOf: [Cat, {allOf: [<Pet as written>, {kind: "Pet"}]}]}
    Cat:  {allOf: [<Pet as written>, {…}, {kind: "Cat"}]}

Beside a `oneOf` or `anyOf` whose branches do not include their parent, each branch gets its tags.
"""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from pathlib import PurePosixPath

from ..base.findings import Finding, InputError
from ..ir import ids
from ..ir.values import Value
from ..load.graph import SchemaGraph
from ..load.nodes import Node
from ..load.references import discriminator_of, mapped_references
from .conjunction import declared_kinds
from .fields import FieldFacts, field_facts, included
from .marks import FALLBACK, LABEL

_UNIONS = ("oneOf", "anyOf")


def restate_discriminators(graph: SchemaGraph, opened: Collection[str]) -> list[Finding]:
    """Changes the graph's nodes, and returns warnings."""
    roots = (graph.root, *graph.files.values())
    if not any(root.dialect.in_openapi and "discriminator" in root.document.text for root in roots):
        return []
    return _Restater(graph, opened).run()


def _tag_of(node: Node) -> str | None:
    return discriminator_of(node) if node.dialect.in_openapi else None


def _union_keyword(node: Node) -> str | None:
    return next((keyword for keyword in _UNIONS if node.keywords.get(keyword)), None)


def _restriction(owner: Node, key: str, facts: FieldFacts, tags: Collection[Value]) -> Node:
    """Where a schema declares its tag as optional, a value without one goes by its shape."""
    tagged = {key: {"enum": [tag.data for tag in sorted(tags)]}}
    return owner.made("allOf", {"properties": tagged, "required": [] if facts.is_known else [key]})


def _narrow(node: Node, key: str, facts: FieldFacts, tags: Collection[Value]) -> None:
    restriction = _restriction(node, key, facts, tags)
    node.restate({**node.keywords, "allOf": [restriction, *node.each("allOf")]})


def _all_of(owner: Node, *parts: Node) -> Node:
    return owner.made("allOf", {"allOf": list(parts)})


class _Restater:
    def __init__(self, graph: SchemaGraph, opened: Collection[str]) -> None:
        self._graph, self._opened = graph, opened
        self._warnings: list[Finding] = []
        self._nodes = list(graph.schemas())
        self._names = {node: key for key, node in graph.declared.items()}
        owners = self._with_owners([node for node in self._nodes if _tag_of(node) is not None])
        self._owners = {owner: str(_tag_of(node)) for node, owner in owners.items()}
        self._mappings = {owner: self._mapping(node) for node, owner in owners.items()}
        self._mapped: dict[tuple[Node, str], list[str]] = {}
        for owner, mapping in self._mappings.items():
            for member, tags in mapping.items():
                self._mapped.setdefault((member, self._owners[owner]), []).extend(tags)
        self._members = {owner: self._listed(owner) for owner in self._owners}
        self._heirs: dict[Node, list[tuple[Node, Node]]] = {}
        """For a parent: each schema that includes it, and the `$ref` by which it does."""
        listed = (member for members in self._members.values() for member in members)
        for heir in dict.fromkeys([*self._names, *listed]):
            for link in _includes(heir):
                self._heirs.setdefault(self._included(link), []).append((heir, link))
        self._in_family: set[tuple[Node, str]] = set()

    def run(self) -> list[Finding]:
        families = {owner: self._family(owner) for owner in self._owners}
        for owner in sorted(families, key=lambda owner: -len(self._descendants(owner))):
            if families[owner] and (owner, self._owners[owner]) not in self._in_family:
                self._restate_family(owner, families[owner])
        unions = [o for o, key in self._owners.items() if (o, key) not in self._in_family]
        # A union that is a branch of another gets its tags first.
        for owner in sorted(unions, key=lambda owner: self._height(owner, ())):
            if self._members[owner]:
                self._restate_union(owner)
        return self._warnings

    def _target(self, node: Node) -> Node:
        """The definition that a schema is no more than a reference to, or else itself."""
        trail = [node]
        while node.keywords.keys() - {"nullable"} == {"$ref"}:
            if (node := self._graph.target(node, "$ref")) in trail:
                break
            trail.append(node)
        return node

    def _included(self, link: Node) -> Node:
        return self._target(self._graph.target(link, "$ref"))

    def _with_owners(self, nodes: Sequence[Node]) -> dict[Node, Node]:
        """A discriminator in one part of a parent's `allOf` is that parent's."""
        owners = {node: node for node in nodes}
        parents = {self._included(link) for heir in self._names for link in _includes(heir)}
        for parent in parents - owners.keys():
            for part in [part for part in parent.each("allOf") if part in owners][:1]:
                owners[part] = parent
                if (keyword := _union_keyword(part)) and not _union_keyword(parent):
                    parent.restate({**parent.keywords, keyword: part.each(keyword)})
                    part.restate({k: v for k, v in part.keywords.items() if k != keyword})
        return owners

    def _mapping(self, owner: Node) -> dict[Node, list[str]]:
        found: dict[Node, list[str]] = {}
        for tag, ref in sorted(mapped_references(owner.data).items()):
            try:
                target = self._graph.declared.get(ref) or self._graph.target(
                    owner, "discriminator", ref
                )
                found.setdefault(self._target(target), []).append(tag)
            except InputError as error:
                if error.findings[0].rule not in ("dangling-ref", "missing-ref-file"):
                    raise
                self._warn(owner, f"the tag {tag!r} is mapped to {ref!r}, which leads nowhere")
        return found

    def _listed(self, owner: Node) -> list[Node]:
        """The branches beside a discriminator, then whatever else its mapping names."""
        options = map(self._target, owner.each(_union_keyword(owner) or "oneOf"))
        return list(dict.fromkeys([*options, *self._mappings[owner]]))

    def _height(self, owner: Node, trail: tuple[Node, ...]) -> int:
        inner = [m for m in self._members.get(owner, ()) if m not in trail and m in self._members]
        return 1 + max((self._height(member, (*trail, owner)) for member in inner), default=0)

    def _descendants(self, parent: Node, key: str | None = None) -> list[Node]:
        """With a key: not those below an heir that has a discriminator on another."""
        found = {parent: None}
        pending = [parent]
        for node in pending:
            if key is None or self._owners.get(node, key) == key:
                fresh = [heir for heir, _ in self._heirs.get(node, ()) if heir not in found]
                found |= dict.fromkeys(fresh)
                pending += dict.fromkeys(fresh)
        return pending[1:]

    def _family(self, owner: Node) -> list[Node]:
        """The descendants among which a parent's tag chooses, and those between."""
        key, listed = self._owners[owner], set(self._members[owner])
        descendants = self._descendants(owner, key)
        if not _union_keyword(owner):
            return [node for node in descendants if node not in self._graph.operations]
        below = listed.union(*(self._descendants(node, key) for node in listed - {owner}))
        chosen = below.intersection(descendants)
        return [n for n in descendants if n in chosen or chosen.intersection(self._descendants(n))]

    def _restate_family(self, owner: Node, heirs: Sequence[Node]) -> None:
        key, family = self._owners[owner], [owner, *heirs]
        self._in_family.update((node, key) for node in family)
        below = {node: [n for n in self._descendants(node, key) if n in heirs] for node in family}
        bases = {node: self._split(node, key, family) for node in family if below[node]}
        concrete: dict[Node, Node] = {}
        facts = {node: field_facts(self._graph, bases.get(node, node), key) for node in family}
        for node in family:
            tags = self._tags(node, key, facts[node], self._mapped.get((node, key), []))
            inherited = node is not owner and facts[node].values == facts[owner].values
            is_abstract = _union_keyword(node) and node in bases or inherited or node is owner
            if not tags and not is_abstract:
                tags = facts[node].values or frozenset()
            if node in bases and _union_keyword(node) and (node, key) not in self._mapped:
                continue
            if not tags:
                if node not in bases:
                    self._warn(node, f"no value of {key!r} chooses {self._name(node)}")
            elif node in bases:
                concrete[node] = _all_of(
                    node, bases[node], _restriction(node, key, facts[node], tags)
                )
            else:
                concrete[node] = node
                if tags != facts[node].values:
                    _narrow(node, key, facts[node], tags)
        for node, base in bases.items():
            branches = [concrete[n] for n in (node, *below[node]) if n in concrete]
            for stranger in self._members.get(node, ()):
                if stranger not in family:
                    branches.append(self._adopted(node, base, stranger, key))
            if ids.quoted(self._name(node)) in self._opened:
                branches.append(self._unknown(node, base, branches, key))
            nullable = {"nullable": True} if base.keywords.get("nullable") is True else {}
            node.restate({"anyOf": branches, **nullable} if branches else base.keywords)

    def _unknown(self, parent: Node, base: Node, branches: Sequence[Node], key: str) -> Node:
        """The branch for a tag from a later version, which still has its parent's fields."""
        facts = (field_facts(self._graph, branch, key) for branch in branches)
        known = [tag.data for own in facts for tag in sorted(own.values or ())]
        other = {"required": [key], "properties": {key: {"not": {"enum": known}}}}
        return parent.made("allOf", {"allOf": [base, other], FALLBACK: True, LABEL: "unknown"})

    def _split(self, parent: Node, key: str, family: Collection[Node]) -> Node:
        """Gives the heirs a copy of their parent as it was written, less its list of them."""
        base = self._graph.as_written[parent] = parent.twin()
        if self._owners.get(parent) == key:
            base.restate({k: v for k, v in base.keywords.items() if k != _union_keyword(parent)})
        for heir, link in self._heirs[parent]:
            if heir in family:
                kept = {k: v for k, v in link.keywords.items() if k != "$ref"}
                link.restate({**kept, "allOf": [base, *link.each("allOf")]})
        return base

    def _adopted(self, parent: Node, base: Node, stranger: Node, key: str) -> Node:
        """The branch of one that its parent lists, but that does not include the parent."""
        if "object" not in declared_kinds(stranger):
            return stranger
        facts = field_facts(self._graph, stranger, key)
        tags = self._tags(stranger, key, facts, self._mappings[parent].get(stranger, []))
        return _all_of(
            parent, base, stranger, _restriction(parent, key, facts, tags or facts.values or ())
        )

    def _restate_union(self, owner: Node) -> None:
        key, keyword = self._owners[owner], _union_keyword(owner) or "anyOf"
        options = {self._target(option): option for option in owner.each(keyword)}
        members = [member for member in self._members[owner] if member is not owner]
        objects = [member for member in members if self._takes_objects(member)]
        facts = {member: field_facts(self._graph, member, key) for member in objects}
        tags = {
            member: self._tags(member, key, own, self._mappings[owner].get(member, []))
            or own.values
            or frozenset()
            for member, own in facts.items()
        }
        takers = Counter(tag for own in tags.values() for tag in own)
        if not members or not all(tags.values()) or any(count > 1 for count in takers.values()):
            if members:
                fix = f"Give each branch its own value of {key!r}, in a mapping or as a constant."
                self._warn(owner, f"{key!r} does not tell these branches apart", fix)
            return
        branches = {member: options.get(member, member) for member in members}
        for member, own in facts.items():
            if own.values is not None and takers.keys() & own.values <= tags[member]:
                continue
            if key in owner.keywords.get("properties", ()):
                own = replace(own, is_known=True)
            # Such branches are merged with what is around them, and so get a type in any case.
            is_merged = "properties" in owner.keywords or _union_keyword(member)
            if not is_merged and self._is_only_a_branch(member):
                _narrow(member, key, own, tags[member])
            else:
                restriction = _restriction(owner, key, own, tags[member])
                branches[member] = _all_of(owner, restriction, branches[member])
        owner.restate({**owner.keywords, keyword: list(branches.values())})

    def _takes_objects(self, member: Node) -> bool:
        return all("object" in declared_kinds(part) for part in included(self._graph, member))

    def _tags(
        self, member: Node, key: str, facts: FieldFacts, mapped: list[str]
    ) -> frozenset[Value]:
        """Those that are mapped to it, or else its name, as far as its own schema allows them."""
        name = self._name(member)
        wanted = frozenset(map(facts.value_for, mapped or ([name] if name else [])))
        tags = frozenset(tag for tag in wanted if tag.kind in facts.kinds)
        if facts.values is not None:
            tags &= facts.values
        if mapped and tags != wanted:
            message = f"the tag {min(wanted - tags).text} is mapped to {name or 'this schema'}"
            self._warn(member, f"{message}, whose own {key!r} does not allow it")
        return tags

    def _name(self, node: Node) -> str:
        if node in self._names:
            return self._names[node]
        if not node.path:
            return PurePosixPath(node.document.label).name.partition(".")[0]
        return node.path[-1] if isinstance(node.path[-1], str) else ""

    def _is_only_a_branch(self, member: Node) -> bool:
        """If so, the definition itself can take its tags, and needs no second type."""
        choosers = [owner for owner, members in self._members.items() if member in members]
        views = {(self._owners[o], *self._mappings[o].get(member, ())) for o in choosers}
        return len(views) == 1 and member not in self._used_alone

    @cached_property
    def _used_alone(self) -> set[Node]:
        """What is referred to other than as a branch beside a discriminator."""
        in_unions = {(*o.path, keyword) for o in self._owners for keyword in _UNIONS}
        found = set()
        for node in self._nodes:
            if "$ref" in node.keywords and node.path[:-1] not in in_unions:
                # A path or a response may have a `$ref` too, which leads to no schema.
                with suppress(InputError):
                    found.add(self._graph.target(node, "$ref"))
        return found

    def _warn(self, node: Node, message: str, fix: str = "") -> None:
        fix = fix or "Mend the discriminator's mapping."
        self._warnings.append(node.warning("discriminator", "unclear-discriminator", message, fix))


def _includes(heir: Node) -> Iterator[Node]:
    """The schemas whose `$ref` makes this one include another. An alias includes nothing."""
    if "$ref" in heir.keywords and heir.keywords.keys() - {"$ref", "nullable"}:
        yield heir
    for part in heir.each("allOf"):
        if part.keywords.keys() - {"nullable"} == {"$ref"}:
            yield part
        yield from _includes(part)
