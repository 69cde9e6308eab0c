"""Cheap proofs that two types share no value, and the tag that tells records apart."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations

from .checks import Check, call
from .schema import Schema
from .types import Const, Enum, Null, Nullable, Record, Shape, Union
from .values import NULL, Kind, Value

_USUAL_TAGS = ("type", "kind")


@dataclass(frozen=True, eq=False)
class Outline:
    """What can be seen of a record without looking inside its fields."""

    required: tuple[str, ...]
    allowed: frozenset[str] | None
    """None when it is open."""
    choices: Mapping[str, tuple[Value, ...]]
    """The values of each field that has only a few."""


_ANY_OBJECT = Outline((), None, {})


@dataclass(frozen=True, eq=False)
class Footprint:
    kinds: frozenset[Kind]
    values: tuple[Value, ...] | None
    outlines: tuple[Outline, ...]
    """Every object that the type accepts fits one of these."""

    def tags(self, key: str) -> tuple[str, ...]:
        """The strings that its objects may hold at `key`, or nothing if they are not few."""
        if any(key not in outline.choices for outline in self.outlines):
            return ()
        found = [v.data for outline in self.outlines for v in outline.choices[key] if v != NULL]
        return tuple(dict.fromkeys(found)) if all(isinstance(v, str) for v in found) else ()

    def requires(self, key: str) -> bool:
        return all(key in outline.required for outline in self.outlines)


class Footprints:
    def __init__(self, schema: Schema) -> None:
        self._schema = schema
        self._known: dict[Shape, Footprint] = {}
        self._values: dict[int, tuple[Value, ...] | None] = {}

    def of(self, shape: Shape) -> Footprint:
        if shape not in self._known:
            kinds = self._schema.kinds(shape)
            outlines = self._outlines(shape) if "object" in kinds else ()
            self._known[shape] = Footprint(kinds, self.values(shape), outlines)
        return self._known[shape]

    def values(self, shape: Shape) -> tuple[Value, ...] | None:
        """A list that holds every value of the type, if there is a short one."""
        body, checks = self._schema.resolve(shape)
        for check in checks:
            if check.op == "among":
                return check.args
        match body:
            case Null():
                return (NULL,)
            case Const(value):
                return (value,)
            case Enum(values, open=False):
                return values
            case Nullable(inner):
                return _joined([self.values(inner), (NULL,)])
            case Union(branches, _):
                if id(body) not in self._values:
                    self._values[id(body)] = _joined(self.values(b.type) for b in branches)
                return self._values[id(body)]
        return None

    def _outlines(self, shape: Shape) -> tuple[Outline, ...]:
        body, _ = self._schema.resolve(shape)
        if isinstance(body, Nullable):
            return self.of(body.inner).outlines
        if isinstance(body, Union):
            return tuple(dict.fromkeys(o for b in body.branches for o in self.of(b.type).outlines))
        if not isinstance(body, Record):
            return (_ANY_OBJECT,)
        choices = {
            member.key: (*values, NULL) if member.null_is_absent else values
            for member in body.fields
            if (values := self.values(member.type)) is not None
        }
        allowed = None if body.extra else frozenset(member.key for member in body.fields)
        return (Outline(tuple(m.key for m in body.fields if m.required), allowed, choices),)


def _joined(lists: Iterable[tuple[Value, ...] | None]) -> tuple[Value, ...] | None:
    found: dict[Value, None] = {}
    for values in lists:
        if values is None:
            return None
        found |= dict.fromkeys(values)
    return tuple(found)


def witness(own: Outline, other: Outline) -> Check | None:
    """A shallow check that every object of `own` passes, and no object of `other`."""
    for key, values in own.choices.items():
        if key in other.choices and set(values).isdisjoint(other.choices[key]):
            among = call("prop", key, Check("among", values))
            if key in own.required:
                return call("all_of", call("required", key), among)
            if key in other.required:
                return among
    for key in own.required:
        if other.allowed is not None and key not in other.allowed:
            return call("required", key)
    for key in other.required:
        if own.allowed is not None and key not in own.allowed:
            return call("none_of", call("required", key))
    return None


def are_disjoint(a: Footprint, b: Footprint) -> bool:
    shared = a.kinds & b.kinds
    if a.values is not None and b.values is not None:
        return set(a.values).isdisjoint(b.values)
    if shared == {"object"}:
        return all(witness(own, other) for own in a.outlines for other in b.outlines)
    return not shared


def all_disjoint(prints: Sequence[Footprint]) -> bool:
    """Whether no value fits two. Lists of constants and tagged records take linear time."""
    finite = [p for p in prints if p.values is not None]
    values = [value for p in finite for value in p.values or ()]
    if len(set(values)) < len(values):
        return False
    rest = [p for p in prints if p.values is None]
    tag = find_tag(rest)
    tagged = [p for p in rest if tag and p.kinds == {"object"} and p.requires(tag)]
    loose = [p for p in rest if p not in set(tagged)] if len(tagged) < len(rest) else []
    return (
        all(are_disjoint(a, b) for a, b in combinations(loose, 2))
        and all(are_disjoint(a, b) for a in loose for b in finite + tagged)
        and all(are_disjoint(a, b) for a in finite if "object" in a.kinds for b in tagged)
    )


def preferred_keys(keys: Iterable[str], hint: str | None = None) -> list[str]:
    return sorted(keys, key=lambda key: (key != hint, key not in _USUAL_TAGS, key))


def tag_of(union: Union, footprints: Footprints) -> str | None:
    """The key that tells a union's branches apart. Its own `tag` is a preference."""
    prints = [footprints.of(branch.type) for branch in union.branches]
    if tag := find_tag(prints, union.tag):
        return tag
    if union.tag is None:
        return None
    pairs = zip(prints, union.branches, strict=True)
    known = [own for own, branch in pairs if not branch.fallback or own.tags(union.tag)]
    if len(known) != len(prints) - 1:
        return None
    return union.tag if _tells_apart(union.tag, [own for own in known if own.outlines]) else None


def _tells_apart(key: str, objects: Sequence[Footprint]) -> bool:
    tags = [own.tags(key) for own in objects]
    return all(tags) and sum(map(len, tags)) == len(set().union(*tags))


def find_tag(prints: Sequence[Footprint], hint: str | None = None) -> str | None:
    """A key whose string value tells every type with objects from the others."""
    objects = [p for p in prints if p.outlines]
    if len(objects) < 2:
        return None
    keys = preferred_keys(objects[0].outlines[0].choices, hint)
    for key in sorted(keys, key=lambda k: k != hint and not all(p.requires(k) for p in objects)):
        if _tells_apart(key, objects):
            return key
    return None
