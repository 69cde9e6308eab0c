"""Stops a binding from changing a message where that could make it invalid.

A binding changes two things between reading and writing: it adds a tag that was left out, and it
respells a UUID or a date-time. This pass follows each check into the types that it applies to.
Where one could notice the change, the tag becomes `omittable` or the text a checked string:

    {"items": {"format": "uuid"}, "uniqueItems": true}
    ListOf(String("uuid"))  ->  ListOf(Checked(String(), has_format("uuid")))
"""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from itertools import permutations

from ..ir.checks import ALWAYS, Check, call, conjuncts, matches
from ..ir.codec import governs
from ..ir.formats import has_format
from ..ir.overlap import Footprints, are_disjoint, tag_of
from ..ir.schema import Schema
from ..ir.types import (
    Checked,
    Definition,
    Field,
    Json,
    ListOf,
    MapOf,
    Nullable,
    Record,
    Ref,
    Shape,
    String,
    Tuple,
    Type,
    Union,
    children,
    in_field_order,
    walk,
)
from .tag_writing import AddedTag, deciding_parts

_RESPELLED = ("uuid", "date-time")
_READS_TEXT = ("pattern", "min_length", "max_length")
_EVERYTHING = Check("compares")
"""Stands for a check that compares whole values, and so notices any change at any depth."""

_Place = tuple[str | int, ...]
"""A definition's id, then the index among `children` of each step into its body."""


def with_safe_round_trips(schema: Schema) -> Schema:
    finder = _Finder(schema)
    for name in finder.changing:
        finder.search(schema.definitions[name])
    changed = {str(place[0]) for place in (*finder.texts, *finder.tags)}
    rewritten = {name: _rewritten(schema.definitions[name], finder) for name in changed}
    if not rewritten:
        return schema
    return Schema({**schema.definitions, **rewritten}, schema.unnamed_validators)


def _is_added(member: Field) -> bool:
    return not member.required and member.tag is not None


def _is_changed(shape: Shape) -> bool:
    if isinstance(shape, Record):
        return any(map(_is_added, shape.fields))
    return isinstance(shape, String) and shape.format in _RESPELLED


def _changing(schema: Schema) -> set[str]:
    """The definitions whose values may come back changed, at any depth."""
    users: dict[str, list[str]] = {}
    pending = []
    for name, definition in schema.definitions.items():
        for part in walk(definition.body):
            if isinstance(part, Ref):
                users.setdefault(part.id, []).append(name)
            elif _is_changed(part):
                pending.append(name)
    found = set(pending)
    while pending:
        fresh = set(users.get(pending.pop(), ())) - found
        found |= fresh
        pending += fresh
    return found


class _Finder:
    def __init__(self, schema: Schema) -> None:
        self.schema, self._footprints = schema, Footprints(schema)
        self.changing = _changing(schema)
        self.texts: set[_Place] = set()
        self.tags: set[_Place] = set()
        self._followed: set[tuple[_Place, Check, bool]] = set()
        self._inside: dict[_Place, dict[int, Shape]] = {}
        self._compared: set[tuple[_Place, Shape]] = set()

    def search(self, definition: Definition) -> None:
        for check in definition.checks:
            self._follow(definition.body, (definition.id,), check, True)
        places: list[tuple[Shape, _Place]] = [(definition.body, (definition.id,))]
        for shape, place in places:
            places += [(inner, (*place, at)) for at, inner in enumerate(children(shape))]
            if isinstance(shape, Checked):
                for check in shape.checks:
                    self._follow(shape.inner, (*place, 0), check, True)
            elif isinstance(shape, Union):
                self._compare_branches(shape, place)

    def _format(self, shape: Shape) -> str | None:
        body, _ = self.schema.resolve(shape)
        return body.format if isinstance(body, String) and body.format in _RESPELLED else None

    def _may_change(self, shape: Shape) -> bool:
        return shape.id in self.changing if isinstance(shape, Ref) else bool(children(shape))

    def _wrapped(self, shape: Shape, place: _Place) -> list[tuple[Shape, _Place]]:
        """The shapes that stand for the same value as this one, one step further in."""
        if isinstance(shape, Ref):
            return [(self.schema.definitions[shape.id].body, (shape.id,))]
        if isinstance(shape, Nullable | Checked | Union):
            return [(inner, (*place, at)) for at, inner in enumerate(children(shape))]
        return []

    def _follow(self, shape: Shape, place: _Place, check: Check, verdict: bool) -> None:
        """Finds what must stay as it was read, for `check` to keep this verdict on a value."""
        if (place, check, verdict) in self._followed:
            return
        self._followed.add((place, check, verdict))
        if name := self._format(shape):
            leaves = self._leaves(check, verdict, ALWAYS)
            if any(_notices_spelling(leaf, name) for leaf, _ in leaves):
                self.texts.add(place)
        elif not self._may_change(shape):
            return
        elif wrapped := self._wrapped(shape, place):
            for inner, inner_place in wrapped:
                self._follow(inner, inner_place, check, verdict)
        else:
            self._follow_into(shape, place, check, verdict)

    def _follow_into(self, shape: Shape, place: _Place, check: Check, verdict: bool) -> None:
        # The value stays one of its own type, so that type's validator passes before and after.
        own = matches(str(place[0])) if len(place) == 1 else ALWAYS
        for member in filter(_is_added, self.schema.fields(shape)):
            added = AddedTag(self.schema, member, own)
            if check == _EVERYTHING or not added.keeps(check, verdict):
                self.tags.add((*place, member.key))
        if not (inside := self._changing_children(shape, place)):
            return
        fields = shape.fields if isinstance(shape, Record) else ()
        indexes = {member.key: at for at, member in enumerate(fields)}
        for leaf, kept in self._leaves(check, verdict, own):
            for at, inner_check, inner_verdict in _applied(shape, indexes, inside, leaf, kept):
                if at in inside:
                    self._follow(inside[at], (*place, at), inner_check, inner_verdict)

    def _changing_children(self, shape: Shape, place: _Place) -> dict[int, Shape]:
        """By index. A wide `oneOf` brings thousands of checks, and most concern other children."""
        if place not in self._inside:
            self._inside[place] = {
                at: child
                for at, child in enumerate(children(shape))
                if any(
                    part.id in self.changing if isinstance(part, Ref) else _is_changed(part)
                    for part in walk(child)
                )
            }
        return self._inside[place]

    def _leaves(self, check: Check, verdict: bool, own: Check) -> list[tuple[Check, bool]]:
        """The plain checks within a compound one, each with the verdict that it has to keep."""
        found, pending = {(check, verdict)}, [(check, verdict)]
        for part, kept in pending:
            fresh = set(deciding_parts(self.schema, part, kept, own) or ()) - found
            found |= fresh
            pending += fresh
        return pending

    def _compare_branches(self, union: Union, place: _Place) -> None:
        prints = [self._footprints.of(branch.type) for branch in union.branches]
        if tag_of(union, self._footprints):
            prints = [replace(p, kinds=p.kinds - {"object"}) for p in prints]
        indexes = [at for at, own in enumerate(prints) if own.kinds]
        for at, other in permutations(indexes, 2):
            own = union.branches[at].type
            if (self._format(own) or self._may_change(own)) and not are_disjoint(
                prints[at], prints[other]
            ):
                self._compare(own, (*place, at), union.branches[other].type)

    def _compare(self, shape: Shape, place: _Place, rival: Shape) -> None:
        """Finds the texts that another branch would have kept as a plain string."""
        if shape == rival or (place, rival) in self._compared:
            return
        self._compared.add((place, rival))
        other, checks = self.schema.resolve(rival)
        if isinstance(other, Nullable | Union):
            for option in children(other):
                self._compare(shape, place, option)
        elif name := self._format(shape):
            if self._is_plain(other, checks, name):
                self.texts.add(place)
        elif self._may_change(shape):
            for inner, inner_place in self._wrapped(shape, place):
                self._compare(inner, inner_place, rival)
            for at, counterpart in _counterparts(shape, other):
                self._compare(children(shape)[at], (*place, at), counterpart)

    def _is_plain(self, shape: Shape, checks: tuple[Check, ...], name: str) -> bool:
        """Whether a type may hold, as mere text, a string that has this format."""
        if (values := self._footprints.values(shape)) is not None:
            return _notices_spelling(Check("among", values), name)
        has_own = isinstance(shape, String) and shape.format is not None
        has_own = has_own or any(check.op == "has_format" for check in checks)
        return "string" in self.schema.kinds(shape) and not has_own


def _notices_spelling(check: Check, name: str) -> bool:
    if check.op == "among":
        return any(v.kind == "string" and has_format(name, v.data) for v in check.args)
    return check == _EVERYTHING or check.op in _READS_TEXT


def _applied(
    shape: Shape, keys: Mapping[str, int], everyone: Collection[int], check: Check, verdict: bool
) -> Iterator[tuple[int, Check, bool]]:
    """What a plain check asks of these children of a container, and perhaps others, by index."""
    op, args = check.op, check.args
    is_array = isinstance(shape, ListOf | Tuple)
    compares = op == "among" and any(v.kind in ("array", "object") for v in args)
    if compares or check == _EVERYTHING or op == "unique_items" and is_array:
        yield from ((at, _EVERYTHING, True) for at in everyone)
    elif is_array and op == "contains":
        yield from ((at, args[0], kept) for at in everyone for kept in (True, False))
    elif is_array and op == "item":
        leading = len(shape.items) if isinstance(shape, Tuple) else 0
        yield from ((at, args[1], verdict) for at in everyone if at == min(args[0], leading))
    elif is_array and op == "items_from":
        first = min(args[0], len(children(shape)) - 1)
        yield from ((at, args[1], verdict) for at in everyone if at >= first)
    elif not is_array and op == "prop":
        # The child for undeclared keys comes after the fields.
        yield keys.get(args[0], len(keys)), args[-1], verdict
    elif not is_array and op in ("pattern_props", "other_props"):
        yield from (
            (at, args[-1], verdict)
            for key, at in keys.items()
            if at in everyone and governs(check, key)
        )
        yield len(keys), args[-1], verdict


def _counterparts(shape: Shape, other: Shape) -> Iterator[tuple[int, Type]]:
    """For each child of a container, by index: the types that another has in the same place."""
    everyone = range(len(children(shape)))
    if isinstance(shape, ListOf | Tuple) and isinstance(other, ListOf | Tuple):
        yield from ((at, inner) for at in everyone for inner in children(other))
    elif isinstance(shape, Record) and isinstance(other, Record):
        declared = {member.key: member.type for member in other.fields}
        yield from ((at, declared[m.key]) for at, m in enumerate(shape.fields) if m.key in declared)
    elif isinstance(shape, Record | MapOf) and isinstance(other, Record | MapOf):
        typed = [inner for inner in children(other) if inner != Json()]
        yield from ((at, inner) for at in everyone for inner in typed)


def _rewritten(definition: Definition, finder: _Finder) -> Definition:
    def rewrite(shape: Shape, place: _Place) -> Shape:
        if place in finder.texts:
            body, checks = finder.schema.resolve(shape)
            assert isinstance(body, String)
            return Checked(String(), conjuncts([*checks, call("has_format", body.format)]))
        parts = [rewrite(inner, (*place, at)) for at, inner in enumerate(children(shape))]
        shape = _with_children(shape, [part for part in parts if isinstance(part, Type)])
        if isinstance(shape, Record):
            fields = (replace(m, omittable=(*place, m.key) in finder.tags) for m in shape.fields)
            return replace(shape, fields=in_field_order(fields))
        return shape

    body = rewrite(definition.body, (definition.id,))
    if isinstance(body, Checked):
        return replace(definition, body=body.inner, checks=body.checks + definition.checks)
    return replace(definition, body=body)


def _with_children(shape: Shape, parts: list[Type]) -> Shape:
    match shape:
        case ListOf() | MapOf() | Nullable():
            return type(shape)(parts[0])
        case Checked(_, checks) if isinstance(inner := parts[0], Checked):
            return Checked(inner.inner, conjuncts(inner.checks + checks))
        case Checked(_, checks):
            return Checked(parts[0], checks)
        case Record(fields, extra):
            typed = (replace(m, type=part) for m, part in zip(fields, parts, strict=False))
            return replace(shape, fields=tuple(typed), extra=parts[-1] if extra else None)
        case Tuple(items, required, rest):
            return Tuple(tuple(parts[: len(items)]), required, parts[-1] if rest else None)
        case Union(branches):
            retyped = (replace(b, type=part) for b, part in zip(branches, parts, strict=True))
            return replace(shape, branches=tuple(retyped))
    return shape
