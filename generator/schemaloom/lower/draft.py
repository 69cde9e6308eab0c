"""The first pass: every conjunction of schemas becomes a numbered definition.

A draft accepts exactly what the snapshot does, but nothing in it is tidy yet: null is a branch
like any other, enums are checks, and each nested type is a reference.
"""

from collections import deque
from collections.abc import Collection, Hashable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from math import prod

from ..base import limits
from ..base.findings import Finding, InputError
from ..ir import ids
from ..ir.checks import ALWAYS, NEVER, Check, call, conjuncts, matches
from ..ir.types import Boolean, Branch, Definition, Json, Null, Number, Ref, Shape, Union
from ..ir.values import KINDS, Kind, Value, kind_of
from ..load.dialects import OPEN_ENUM
from ..load.graph import SchemaGraph
from ..load.nodes import Node
from ..load.protocols import ProtocolSettings
from ..load.references import discriminator_of
from .conjunction import Closures, Conjunction, Spent, live_keywords
from .containers import array_shape, object_shape, said_by_shape
from .heirs import CONDITIONAL, Heirs, gives_a_type
from .keywords import FORMAT_RANGES, kinds_check, logic_checks, value_checks
from .marks import ALTERNATIVES
from .members import Notes, member_notes
from .named import is_named, nearest_named, possible_names, same_as_named, short_title
from .scalars import integer_type, open_enum, string_type

_STRUCTURE: dict[Kind, set[str]] = {
    "object": {"properties", "additionalProperties", "patternProperties", "unevaluatedProperties"},
    "array": {"items", "prefixItems", "unevaluatedItems"},
}
_TYPING = {
    "type",
    "const",
    "enum",
    "anyOf",
    "oneOf",
    "properties",
    "items",
    "prefixItems",
    OPEN_ENUM,
}
_UNIONS = ("oneOf", "anyOf")
_LARGEST_PRODUCT = 32
"""Unions that apply together multiply into this many types at most. Past it, one gives the types
and the others stay checks, which `_BRANCHING` marks among the spent keywords."""
_BRANCHING = "branching"
_TYPES_PER_SCHEMA = 4
_SCALARS: dict[Kind, Shape] = {"null": Null(), "boolean": Boolean(), "fraction": Number()}


@dataclass
class Draft:
    definitions: dict[str, Definition] = field(default_factory=dict)
    origins: dict[str, Node] = field(default_factory=dict)
    named: dict[str, str] = field(default_factory=dict)
    """The final id of each definition that has a name of its own."""
    exclusive: set[str] = field(default_factory=set)
    """The unions whose first check says that only one branch may match."""
    enumerated: set[str] = field(default_factory=set)
    """The definitions whose first check lists their values."""
    decimal: set[str] = field(default_factory=set)
    """Those of `enumerated` whose numbers are decimals."""
    hints: dict[str, str] = field(default_factory=dict)
    """For a branch: the key of the definition that it refines, or its title."""
    visited: Iterable[Node] = ()
    applied: dict[str, str] = field(default_factory=dict)
    """For converters: the types that checks apply, each with a word for its id."""
    converters_see_more: bool = False
    notes: dict[str, Notes] = field(default_factory=dict)
    """For the definitions that are `enumerated`: what is said of their values."""
    opened: Collection[str] = ()
    """The final ids that the protocol lists under `open`."""

    def add(self, body: Shape, checks: Iterable[Check] = (), origin: Node | None = None) -> Ref:
        name = str(len(self.definitions))
        self.definitions[name] = Definition(name, body, tuple(checks), place=origin)
        if origin:
            self.origins[name] = origin
        return Ref(name)


def draft_of(
    graph: SchemaGraph, protocol: str, settings: ProtocolSettings, *, for_converters: bool
) -> Draft:
    return _Drafter(graph, settings, for_converters).run(protocol)


class _Drafter:
    def __init__(
        self, graph: SchemaGraph, settings: ProtocolSettings, for_converters: bool
    ) -> None:
        self.closures = Closures(graph)
        self.settings, self._graph, self.for_converters = settings, graph, for_converters
        self._draft = Draft(visited=self.closures.visited, opened=settings.open)
        self._refs: dict[Hashable, Ref] = {}
        self._ids: set[str] = set()
        self._heirs = Heirs()
        self._pending: deque[tuple[Ref, Conjunction | Node]] = deque()

    def run(self, protocol: str) -> Draft:
        root = self._graph.root
        self._name(root, ids.ROOT, short_title(root) or protocol, ids.ROOT)
        for key, node in self._graph.declared.items():
            self._name(node, ids.quoted(key), key, key if key != ids.ROOT else None)
        findings: list[Finding] = []
        while self._pending:
            ref, source = self._pending.popleft()
            try:
                self._define(ref, source)
            except InputError as error:
                findings += error.findings
                if findings[-1].rule == "limit-exceeded":
                    break
            spelled = len(self.closures.visited) + len(self._graph.declared)
            if len(self._draft.definitions) > limits.EXPANSION + _TYPES_PER_SCHEMA * spelled:
                message = f"merging allOf, anyOf and oneOf adds over {limits.EXPANSION} types"
                origin = self._draft.origins.get(ref.id, root)
                raise InputError(*findings, origin.error(None, "limit-exceeded", message))
        if findings:
            raise InputError(*findings)
        named = {self._draft.origins[name]: name for name in self._draft.named}
        for parent, written in self._graph.as_written.items():
            if parent in named:
                named[written] = named[parent]
                self._heirs.stands_for(named[parent], self.closures.conjunction([written]))
        if self.for_converters:
            self._draft.definitions |= self._heirs.with_bases(self._draft.definitions, named)
        elif self._heirs.exist(named):
            self._draft.converters_see_more = True
        return self._draft

    def ref(self, parts: Sequence[Node], spent: Spent = frozenset()) -> Ref:
        """The type of a value to which all of `parts` apply."""
        if parts and not spent and all(map(_only_adds_null, parts)):
            return self.either([self._plain_ref(parts, spent), self._draft.add(Null())], parts[0])
        return self._plain_ref(parts, spent)

    def check_of(self, node: Node) -> Check:
        if not self.closures.conjunction([node]).atoms:
            return ALWAYS
        return NEVER if node.data is False else matches(self.ref([node]).id)

    def check_inside(self, node: Node, keyword: str) -> Check:
        check = self.check_of(node)
        self._draft.converters_see_more = True
        if self.for_converters and check.op == "matches":
            self._draft.applied.setdefault(check.args[0].name, keyword)
        return check

    def check_beside(self, node: Node, keyword: str, whole: Conjunction) -> Check:
        """For converters, the type is merged with `whole`, whose fields it may refine."""
        if not gives_a_type(self.closures, node):
            return self.check_of(node)
        self._draft.converters_see_more = True
        if not self.for_converters:
            return self.check_of(node)
        spent = whole.spent | {(atom, k) for atom in whole.atoms for k in CONDITIONAL}
        merged = self._refined(node, whole, spent)
        self._draft.applied.setdefault(merged.id, keyword)
        return matches(merged.id)

    def _refined(self, node: Node, whole: Conjunction, spent: Spent) -> Ref:
        """The type of the values of `whole` to which `node` applies too."""
        around = [atom for atom in whole.atoms if live_keywords(atom, spent)]
        ref = self.ref([node, *around], spent) if around else self.ref([node])
        if around and ref.id not in self._draft.named:
            self._heirs.refines(ref.id, whole)
        return ref

    def either(self, options: Sequence[Ref], origin: Node) -> Ref:
        if len(set(options)) == 1:
            return options[0]
        return self._draft.add(Union(tuple(map(Branch, options))), origin=origin)

    def doc(self, parts: Iterable[Node]) -> str:
        """The first description that is not some named definition's own."""
        for part in parts:
            if isinstance(text := part.annotation("description"), str):
                return text.replace("\r\n", "\n").strip()
            if found := self.doc(n for n in self.closures.links(part) if not is_named(n)):
                return found
        return ""

    def _plain_ref(self, parts: Sequence[Node], spent: Spent) -> Ref:
        whole = self.closures.conjunction(parts, spent)
        if named := self._same_as_named(parts, whole):
            return named
        key: Hashable = (frozenset(whole.atoms), whole.spent)
        if len(whole.atoms) == 1:
            keywords = whole.atoms[0].keywords
            if keywords.keys() <= {"type", "format"} and isinstance(keywords.get("type"), str):
                key = (keywords["type"], keywords.get("format"))
        if key not in self._refs:
            ref = self._refs[key] = self._draft.add(Json(), origin=parts[0] if parts else None)
            self._pending.append((ref, whole))
        return self._refs[key]

    def _same_as_named(self, parts: Sequence[Node], whole: Conjunction) -> Ref | None:
        if (node := same_as_named(self.closures, parts, whole)) is None or node in self._refs:
            return self._refs.get(node)
        options = possible_names(node, in_snapshot=node.document is self._graph.root.document)
        words = next(o for o in options if ids.quoted("/".join(o)) not in self._ids)
        return self._name(node, ids.quoted("/".join(words)), " ".join(words), None)

    def _name(self, node: Node, final_id: str, name: str, key: str | None) -> Ref:
        ref = self._refs[node] = self._draft.add(Json(), origin=node)
        self._ids.add(final_id)
        self._draft.named[ref.id] = final_id
        self._draft.definitions[ref.id] = Definition(ref.id, Json(), key=key, name=name, place=node)
        self._pending.append((ref, node))
        return ref

    def _define(self, ref: Ref, source: Conjunction | Node) -> None:
        whole = source if isinstance(source, Conjunction) else self.closures.conjunction([source])
        alias = (
            self._same_as_named(self.closures.links(source), whole)
            if isinstance(source, Node)
            else None
        )
        if not alias:
            self._heirs.made_from(ref.id, whole)
        body, checks = (alias, []) if alias else self._shape(ref, whole)
        origin = self._draft.origins.get(ref.id)
        if isinstance(source, Node) and _only_adds_null(source):
            inner = self._draft.add(body, checks, source)
            self._draft.notes[inner.id] = self._draft.notes.get(ref.id, {})
            for marked in (self._draft.exclusive, self._draft.enumerated, self._draft.decimal):
                if ref.id in marked:
                    marked ^= {ref.id, inner.id}
            body, checks = Union((Branch(inner), Branch(self._draft.add(Null())))), []
        self._draft.definitions[ref.id] = replace(
            self._draft.definitions[ref.id],
            body=body,
            checks=tuple(checks),
            doc=self.doc([origin]) if origin else "",
            deprecated=origin is not None and origin.annotation("deprecated") is True,
        )

    def _shape(self, ref: Ref, whole: Conjunction) -> tuple[Shape, list[Check]]:
        keywords = whole.keywords()
        if "enum" in keywords or "const" in keywords:
            self._draft.enumerated.add(ref.id)
            self._draft.notes[ref.id] = member_notes(whole.atoms)
            if "fraction" in whole.kinds() and "decimal" in self._formats(whole):
                self._draft.decimal.add(ref.id)
            return Json(), self._enumeration(whole, keywords)
        for keyword in _UNIONS:
            for atom, _ in whole.each(keyword) if keyword in keywords else ():
                if self._offers_types(whole, atom, keyword):
                    return self._union(ref, whole, atom, keyword)
        kinds, logic = whole.kinds(), list(logic_checks(whole, self))
        structured = {kind for kind, own in _STRUCTURE.items() if own & keywords} & kinds
        free_form = kinds - structured if len(kinds) >= len(KINDS) - 1 else frozenset()
        typed = [
            k
            for k in KINDS
            if k in kinds - free_form and (k != "integer" or "fraction" not in kinds)
        ]
        parts = [self._of_kind(whole, kind) for kind in typed]
        if free_form or not parts:
            parts.append(self._free_form(whole, free_form))
        if len(parts) == 1:
            return parts[0][0], [*parts[0][1], *logic]
        origin = self._draft.origins.get(ref.id)
        refs = [self._draft.add(*part, origin) for part in parts]
        for part in refs:
            self._heirs.made_from(part.id, whole)
        return Union(tuple(map(Branch, refs))), logic

    def _enumeration(self, whole: Conjunction, keywords: set[str]) -> list[Check]:
        listed = whole.each("enum") + [(atom, [value]) for atom, value in whole.each("const")]
        lists = [
            [*vs, None] if atom.keywords.get("nullable") is True else vs for atom, vs in listed
        ]
        first, *others = [
            dict.fromkeys(Value.of(v) for v in vs if kind_of(v) in whole.kinds()) for vs in lists
        ]
        checks = [Check("among", tuple(v for v in first if all(v in other for other in others)))]
        if keywords - {"enum", "const", "type"}:
            spent = whole.spent | {(atom, k) for atom in whole.atoms for k in ("enum", "const")}
            checks.append(matches(self.ref(whole.atoms, spent).id))
        return checks

    def _offers_types(self, whole: Conjunction, owner: Node, keyword: str) -> bool:
        """Whether the branches are alternative types, and not conditions on one type."""
        if (owner, _BRANCHING) in whole.spent:
            return False
        if owner.annotation(ALTERNATIVES) or owner.dialect.in_openapi and discriminator_of(owner):
            return True
        branches = [self.closures.conjunction([branch]) for branch in owner.each(keyword)]
        shared = {key for _, properties in whole.each("properties") for key in properties}
        if not shared:
            return any(branch.keywords() & _TYPING for branch in branches)
        fields = [
            [(k, v) for _, table in b.each("properties") for k, v in table.items()]
            for b in branches
        ]
        return any(key not in shared for own in fields for key, _ in own) or all(
            any(isinstance(schema, dict) and "const" in schema for _, schema in own)
            for own in fields
        )

    def _union(
        self, ref: Ref, whole: Conjunction, owner: Node, keyword: str
    ) -> tuple[Shape, list[Check]]:
        spent = whole.spent | {(owner, keyword)}
        unions = [(atom, options) for k in _UNIONS for atom, options in whole.each(k)]
        if prod(len(options) for _, options in unions) > _LARGEST_PRODUCT:
            spent |= {(atom, _BRANCHING) for atom, _ in unions}
        branches = []
        for node in owner.each(keyword):
            branch = self._refined(node, whole, spent)
            named = next(nearest_named(self.closures, [node]), None)
            hint = str(named.path[-1]) if named and named.path else node.annotation("title")
            if isinstance(hint, str):
                self._draft.hints.setdefault(branch.id, hint)
            branches.append(Branch(branch))
        checks = []
        if keyword == "oneOf":
            self._draft.exclusive.add(ref.id)
            checks.append(Check("one_of", tuple(map(self.check_of, owner.each(keyword)))))
        return Union(tuple(branches), discriminator_of(owner)), checks

    def _formats(self, whole: Conjunction) -> set[str]:
        return {name for _, name in whole.each("format")}.difference(self.settings.plain_formats)

    def _of_kind(self, whole: Conjunction, kind: Kind) -> tuple[Shape, list[Check]]:
        about: frozenset[Kind] = frozenset(["integer" if kind == "fraction" else kind])
        checks = list(value_checks(whole, about, self))
        formats = self._formats(whole)
        shape: Shape
        more: list[Check] = []
        if kind == "object":
            shape, more = object_shape(whole, self)
        elif kind == "array":
            shape, more = array_shape(whole, self)
        elif kind == "string":
            shape, more = string_type(formats, checks)
        else:
            shape = integer_type(formats, checks) if kind == "integer" else _SCALARS[kind]
            if kind == "fraction" and "decimal" in formats:
                shape = Number(decimal=True)
            for name in formats & FORMAT_RANGES.keys() if "integer" in about else ():
                self._draft.converters_see_more = True
                if self.for_converters:
                    more += map(call, ("minimum", "maximum"), FORMAT_RANGES[name])
        shape = open_enum(whole, shape) or shape
        return shape, [c for c in _ordered(checks + more) if not said_by_shape(shape, c)]

    def _free_form(self, whole: Conjunction, kinds: frozenset[Kind]) -> tuple[Shape, list[Check]]:
        checks = list(value_checks(whole, kinds, self))
        if "string" in kinds:
            checks += string_type(self._formats(whole), [ALWAYS])[1]
        if "object" in kinds:
            checks += [call("required", *keys) for _, keys in whole.each("required")]
        return Json(), [*kinds_check(kinds), *_ordered(checks)]


def _only_adds_null(node: Node) -> bool:
    """OpenAPI 3.0's `nullable` beside a reference or a union, with no `type` to widen."""
    keywords = node.keywords
    return keywords.get("nullable") is True and not keywords.keys().isdisjoint(
        {"$ref", "allOf", "anyOf", "oneOf"}
    )


def _ordered(checks: Iterable[Check]) -> list[Check]:
    """Lower limits, upper limits, then the rest: never in the order of a file's keys."""
    return sorted(conjuncts(checks), key=lambda c: ("min" not in c.op, "max" not in c.op, c.op))
