"""The keywords that become checks."""

from collections.abc import Iterator
from typing import Any, Protocol

from ..base.findings import InputError
from ..ir.checks import ALWAYS, Check, Regex, call, has_kind
from ..ir.values import ALL_KINDS, Kind, normalized
from ..load.nodes import Node
from .conjunction import Conjunction, dependent_schemas


class Subschemas(Protocol):
    def check_of(self, node: Node) -> Check:
        """For a schema that is only a test, such as an `if` or a `not`."""

    def check_inside(self, node: Node, keyword: str) -> Check:
        """For a schema that gives some fields or items a type."""

    def check_beside(self, node: Node, keyword: str, whole: Conjunction) -> Check:
        """For a schema that adds to the type of some values of `whole`."""


_LIMITS: dict[str, tuple[Kind, str]] = {
    "minimum": ("integer", "minimum"),
    "exclusiveMinimum": ("integer", "exclusive_minimum"),
    "maximum": ("integer", "maximum"),
    "exclusiveMaximum": ("integer", "exclusive_maximum"),
    "multipleOf": ("integer", "multiple_of"),
    "minLength": ("string", "min_length"),
    "maxLength": ("string", "max_length"),
    "minItems": ("array", "min_items"),
    "maxItems": ("array", "max_items"),
    "minProperties": ("object", "min_properties"),
    "maxProperties": ("object", "max_properties"),
}
_LARGEST_SIZE = 2**31 - 1
_FLOAT32 = 3.4028234663852886e38
FORMAT_RANGES: dict[str, tuple[float, float]] = {
    **{f"int{bits}": (-(2 ** (bits - 1)), 2 ** (bits - 1) - 1) for bits in (8, 16, 32, 64)},
    **{f"uint{bits}": (0, 2**bits - 1) for bits in (8, 16, 32, 64)},
    "float": (-_FLOAT32, _FLOAT32),
}


def regex(node: Node, keyword: str, source: str) -> Regex:
    from .. import patterns

    try:
        patterns.validate(source)
        for name in () if node.dialect.in_openapi else ("Alpha", "Lower", "Upper"):
            if own := name in source and patterns.foreign_spellings(source).get(f"\\p{{{name}}}"):
                problem = (
                    f"`{name}` is ASCII in Java but not in ECMA-262; write {own} or a category"
                )
                raise patterns.PatternError(problem)
    except patterns.PatternError as error:
        message = f"{keyword} {source!r} cannot be used: {error}"
        raise InputError(node.error(keyword, "unsupported-pattern", message)) from None
    return Regex(source)


def pattern_schemas(node: Node) -> list[tuple[Regex, Node]]:
    sources = sorted(node.keywords.get("patternProperties", ()))
    return [
        (regex(node, "patternProperties", s), node.child("patternProperties", s)) for s in sources
    ]


def value_checks(whole: Conjunction, kinds: frozenset[Kind], sub: Subschemas) -> Iterator[Check]:
    """The checks that each concern one kind of value, for the kinds given."""
    for atom in whole.atoms:
        keywords = atom.keywords
        for keyword in keywords.keys() & _LIMITS.keys():
            if _LIMITS[keyword][0] in kinds:
                yield from _limit(atom, keyword)
        if "string" in kinds and "pattern" in keywords:
            yield call("pattern", regex(atom, "pattern", keywords["pattern"]))
        if "array" in kinds:
            if keywords.get("uniqueItems"):
                yield call("unique_items")
            if "contains" in keywords:
                least, most = keywords.get("minContains", 1), keywords.get("maxContains", -1)
                counts = (min(int(count), _LARGEST_SIZE) for count in (least, most))
                yield call(
                    "contains", sub.check_inside(atom.child("contains"), "contains"), *counts
                )
        if "object" in kinds:
            yield from _object_checks(atom, whole, sub)


def _limit(atom: Node, keyword: str) -> Iterator[Check]:
    kind, op = _LIMITS[keyword]
    limit: Any = normalized(atom.keywords[keyword])
    if isinstance(limit, bool):
        return
    if kind != "integer":
        if limit or op.startswith("max"):
            yield call(op, min(int(limit), _LARGEST_SIZE))
        return
    if isinstance(limit, int) and not -(2**63) <= limit < 2**64:
        if abs(limit) > 10**308:
            raise InputError(atom.error(keyword, "unsupported-keyword", f"{keyword} is too large"))
        limit = float(limit)
    # In draft 4, exclusiveMinimum is a flag on minimum.
    exclusive = atom.keywords.get(f"exclusive{keyword.title()}") is True
    yield call(f"exclusive_{op}" if exclusive else op, limit)


def _object_checks(atom: Node, whole: Conjunction, sub: Subschemas) -> Iterator[Check]:
    if "propertyNames" in atom.keywords:
        names = atom.child("propertyNames")
        if dict(names.keywords) != {"type": "string"}:
            yield call("prop_names", sub.check_of(names))
    if (atom, "dependentSchemas") in whole.spent:
        return
    for keyword in ("dependencies", "dependentRequired"):
        for key, needs in sorted(atom.keywords.get(keyword, {}).items()):
            if isinstance(needs, list):
                yield call("if_else", call("required", key), call("required", *needs), ALWAYS)
    for key, schema in dependent_schemas(atom):
        yield call("if_else", has_key(key), sub.check_beside(schema, key, whole), ALWAYS)


def has_key(key: str) -> Check:
    return call("all_of", has_kind(["object"]), call("required", key))


def logic_checks(whole: Conjunction, sub: Subschemas) -> Iterator[Check]:
    """The checks that concern any value: `not`, `if`, and unions that do not become types."""
    for keyword, op in (("anyOf", "any_of"), ("oneOf", "one_of")):
        for atom, _ in whole.each(keyword):
            yield call(op, *(sub.check_beside(node, keyword, whole) for node in atom.each(keyword)))
    for atom, _ in whole.each("not"):
        yield call("none_of", sub.check_of(atom.child("not")))
    for atom, _ in whole.each("if"):
        outcomes = [
            sub.check_beside(atom.child(k), k, whole) if k in atom.keywords else ALWAYS
            for k in ("then", "else")
        ]
        yield call("if_else", sub.check_of(atom.child("if")), *outcomes)


def kinds_check(kinds: frozenset[Kind]) -> list[Check]:
    return [] if kinds == ALL_KINDS else [has_kind(kinds)]
