"""Objects become records or maps, and arrays become lists or tuples."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Protocol

from ..ir.checks import Check, Regex, call
from ..ir.evaluate import search
from ..ir.types import Field, ListOf, MapOf, Record, Ref, Shape, Tuple
from ..ir.values import Value
from ..load.nodes import Node
from ..load.protocols import ProtocolSettings
from .conjunction import Closures, Conjunction
from .keywords import Subschemas, pattern_schemas
from .unevaluated import Unevaluated, item_keywords


class Drafter(Subschemas, Protocol):
    closures: Closures
    settings: ProtocolSettings
    for_converters: bool

    def ref(self, parts: Sequence[Node]) -> Ref: ...
    def either(self, options: Sequence[Ref], origin: Node) -> Ref: ...
    def doc(self, parts: Iterable[Node]) -> str: ...


@dataclass(frozen=True)
class _Undeclared:
    """What one schema says of the keys that it does not declare."""

    declared: frozenset[str]
    by_pattern: Sequence[tuple[Regex, Node | None]]
    otherwise: Node | None

    def schemas_for(self, key: str) -> list[Node]:
        matched = [schema for regex, schema in self.by_pattern if search(regex, key)]
        if not matched and key not in self.declared:
            matched = [self.otherwise]
        return [schema for schema in matched if schema]


def _forbids_all(parts: Iterable[Node]) -> bool:
    return any(part.data is False for part in parts)


def _travels_one_way(node: Node) -> bool:
    """OpenAPI requires such a field in requests or in responses, and one model serves both."""
    marks = (node.annotation("readOnly"), node.annotation("writeOnly"))
    return node.dialect.in_openapi and any(mark is True for mark in marks)


def object_shape(whole: Conjunction, drafter: Drafter) -> tuple[Shape, list[Check]]:
    policies, checks = _undeclared_policies(whole, drafter)
    required = dict.fromkeys(key for _, keys in reversed(whole.each("required")) for key in keys)
    declared: dict[str, list[Node]] = {}
    for atom, properties in whole.each("properties"):
        for key in properties:
            declared.setdefault(key, []).append(atom.child("properties", key))
    keys = [*required, *sorted(declared.keys() - required.keys())]
    # An operation's parameters travel one way only, so `readOnly` excuses none.
    are_parameters = any(atom.is_declared and atom.is_made for atom in whole.atoms)

    fields = []
    for key in keys:
        own = declared.get(key, [])
        parts = own + [schema for policy in policies for schema in policy.schemas_for(key)]
        included = drafter.closures.of_all(own)
        default = next(
            (n for n in included if isinstance(n.data, dict) and "default" in n.data), None
        )
        is_const = any("const" in node.keywords for node in included)
        is_required = key in required and (
            are_parameters or not any(map(_travels_one_way, included))
        )
        fields.append(
            Field(
                key,
                drafter.ref(parts),
                required=is_required,
                default=Value.of(default.data["default"]) if default else None,
                null_is_absent=drafter.settings.null_as_absent and not is_required,
                may_be_tag=default is not None and (is_const or key == drafter.settings.tag),
                doc=drafter.doc(own),
                deprecated=any(node.annotation("deprecated") is True for node in own),
                place=own[0] if own else whole.each("required")[0][0],
            )
        )
    extra, more = _extra(policies, tuple(keys), drafter)
    if extra and not fields:
        return MapOf(extra), checks + more
    return Record(tuple(fields), extra, invites_extra=bool(extra and policies)), checks + more


def _undeclared_policies(
    whole: Conjunction, drafter: Drafter
) -> tuple[list[_Undeclared], list[Check]]:
    policies, checks = [], []
    for atom in whole.atoms:
        keywords = atom.keywords
        if "additionalProperties" in keywords or "patternProperties" in keywords:
            otherwise = (
                atom.child("additionalProperties") if "additionalProperties" in keywords else None
            )
            declared = frozenset(keywords.get("properties", ()))
            policies.append(_Undeclared(declared, pattern_schemas(atom), otherwise))
        if "unevaluatedProperties" in keywords:
            left = Unevaluated(atom, "unevaluatedProperties", drafter.closures, drafter)
            if not left.is_static:
                checks.append(left.check())
            elif not left.certain.everything:
                exempt = [(regex, None) for regex in left.certain.regexes]
                policies.append(_Undeclared(left.certain.keys, exempt, left.schema))
    return policies, checks


def _extra(
    policies: list[_Undeclared], keys: tuple[str, ...], drafter: Drafter
) -> tuple[Ref | None, list[Check]]:
    """The type of undeclared fields, and the checks that tie it to key patterns."""
    common = [p.otherwise for p in policies if p.otherwise and not p.by_pattern]
    if _forbids_all(common):
        return None, []
    patterned = [policy for policy in policies if policy.by_pattern]
    if not patterned:
        return drafter.ref(common), []

    def allowed(policy: _Undeclared) -> list[Node | None]:
        options = [*(schema for _, schema in policy.by_pattern), policy.otherwise]
        return [schema for schema in options if not (schema and schema.data is False)]

    lead = patterned[0]
    options = [drafter.ref([schema, *common] if schema else common) for schema in allowed(lead)]
    checks = []
    for policy in patterned:
        is_typed = policy is lead and len(set(options)) == 1 and not drafter.for_converters
        typed = allowed(policy) if is_typed else []
        regexes = tuple(regex for regex, _ in policy.by_pattern)
        for regex, schema in policy.by_pattern:
            if schema and schema not in typed:
                checks.append(call("pattern_props", regex, drafter.check_inside(schema, "pattern")))
        if policy.otherwise and policy.otherwise not in typed:
            others = drafter.check_inside(policy.otherwise, "other")
            checks.append(call("other_props", keys, regexes, others))
    if not options:
        return None, []
    if drafter.for_converters:
        # A union of the options would pick a type by the value, where the key must.
        return drafter.ref(common), checks
    anything = drafter.ref([])
    origin = next(filter(None, allowed(lead)), None)
    extra = drafter.either(options, origin) if origin and anything not in options else anything
    return extra, checks


def array_shape(whole: Conjunction, drafter: Drafter) -> tuple[Shape, list[Check]]:
    layouts: list[tuple[Sequence[Node | None], Node | None]] = [
        item_keywords(a) for a in whole.atoms
    ]
    checks = []
    for atom, _ in whole.each("unevaluatedItems"):
        left = Unevaluated(atom, "unevaluatedItems", drafter.closures, drafter)
        if not left.is_static:
            checks.append(left.check())
        elif not left.certain.everything:
            layouts.append(([None] * left.certain.prefix, left.schema))

    def schemas_at(index: int) -> list[Node]:
        found = (first[index] if index < len(first) else rest for first, rest in layouts)
        return [schema for schema in found if schema]

    most = min((int(limit) for _, limit in whole.each("maxItems")), default=None)
    length = max((len(first) for first, _ in layouts), default=0)
    for index in range(length + 1):
        if index == most or _forbids_all(schemas_at(index)):
            length = most = index
            break
    if length == 0:
        if most == 0:
            return ListOf(drafter.ref([])), [*checks, call("max_items", 0)]
        return ListOf(drafter.ref(schemas_at(0))), checks
    least = max((int(limit) for _, limit in whole.each("minItems")), default=0)
    items = tuple(drafter.ref(schemas_at(index)) for index in range(length))
    rest = None if most == length else drafter.ref(schemas_at(length))
    return Tuple(items, min(least, length), rest), checks


def said_by_shape(shape: Shape, check: Check) -> bool:
    """Whether a tuple's own layout already enforces a limit on its length."""
    if not isinstance(shape, Tuple):
        return False
    if check.op == "min_items":
        return bool(check.args[0] <= shape.required)
    return check.op == "max_items" and shape.rest is None and check.args[0] >= len(shape.items)
