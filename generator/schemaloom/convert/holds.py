"""The fourth pass: what each part of a merge must keep from the edits of the other parts.

A value can be of two types at once. If only one of them renames a field that both declare, the
merged result would have lost it as the other. So that type holds the field, and the merge refuses.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from ..ir.checks import ALWAYS, Check, call
from ..ir.schema import Schema
from ..ir.types import Field, Json, ListOf, MapOf, Nullable, Record, Shape, Type, Union
from ..ir.values import Value
from .context import Context
from .edits import Edit, Edits
from .plan import Merge
from .sketch import Entry

_DEEPEST = 3
"""Below this many keys, a field is held whole."""

ByKey = dict[str | None, set[Edit]]
Typed = tuple[Schema, Type]


def add_holds(context: Context, edits: Edits) -> None:
    for node in context.nodes.values():
        for entry in node.entries:
            if isinstance(entry.step, Merge):
                _settle(context, edits, entry, entry.step)


def _settle(context: Context, edits: Edits, entry: Entry, step: Merge) -> None:
    owns = [edits.of(part.function) for part in step.parts]
    everyone = _by_key(frozenset().union(*owns))
    parts = list(step.parts)
    for at, (source, target) in enumerate(entry.parts if everyone else ()):
        tests: dict[tuple[tuple[str, ...], ...], list[Check]] = {}
        for test, types in _by_tag(context, source, target):
            holds = _held(edits, types, owns[at], everyone, 0 if entry.rough else _DEEPEST)
            tests.setdefault(tuple(sorted(set(holds))), []).append(test)
        if len(tests) == 1:
            parts[at] = replace(parts[at], holds=next(iter(tests)))
            continue
        for held in filter(None, tests):
            check = call("all_of", call("any_of", *tests[held]), parts[at].check)
            parts.append(replace(parts[at], check=check, holds=held))
    entry.step = replace(step, parts=tuple(parts))
    can_clash = not entry.parts and len(set(filter(None, owns))) > 1
    if not can_clash and not any(part.holds for part in parts):
        entry.effects = ()


def _by_tag(
    context: Context, source: Type, target: Type | None
) -> Iterator[tuple[Check, list[Typed]]]:
    """A part that is a tagged union holds only what the branch with the value's tag declares."""
    own, checks = context.source.resolve(source)
    other = context.target.resolve(target)[0] if target else None
    if checks or not (
        isinstance(own, Union) and isinstance(other, Union) and own.tag == other.tag and own.tag
    ):
        yield ALWAYS, [(context.source, source), *([(context.target, target)] if target else [])]
        return
    known = [Value.of(tag) for branch in own.branches for tag in branch.tags]
    for branch in own.branches:
        tags = Check("among", tuple(map(Value.of, branch.tags)) or tuple(known))
        alike = (
            b for b in other.branches if set(b.tags) & set(branch.tags) or b.tags == branch.tags
        )
        types = [(context.source, branch.type), *((context.target, b.type) for b in alike)]
        yield call("prop", own.tag, tags if branch.tags else call("none_of", tags)), types


def _by_key(edits: frozenset[Edit]) -> ByKey:
    found: ByKey = {}
    for edit in edits:
        found.setdefault(edit.key, set()).add(edit)
    return found


def _held(
    edits: Edits, types: Sequence[Typed], own: frozenset[Edit], everyone: ByKey, depth: int
) -> Iterator[tuple[str, ...]]:
    fields: dict[str, list[tuple[Schema, Field]]] = {}
    is_strict = False
    for schema, shape in types:
        for body, has_checks in _bodies(schema, shape):
            is_strict |= has_checks or not _is_loose(body)
            for member in body.fields if isinstance(body, Record) else ():
                fields.setdefault(member.key, []).append((schema, member))
    if is_strict and any(not found <= own for found in everyone.values()):
        yield ()
        return
    for key, members in fields.items():
        foreign = (everyone.get(key, set()) | everyone.get(None, set())) - own
        if not any(member.required for _, member in members):
            foreign = {edit for edit in foreign if edit.kind != "drop"}
        if foreign and depth and all(edit.kind == "change" for edit in foreign):
            inner = frozenset().union(*(edits.of(edit.inner) for edit in foreign))
            mine = frozenset().union(*(edits.of(e.inner) for e in own if e.key == key))
            inside = [(schema, member.type) for schema, member in members]
            paths = _held(edits, inside, mine, _by_key(inner), depth - 1)
            yield from ((key, *path) for path in paths)
        elif foreign:
            yield (key,)


def _bodies(schema: Schema, shape: Type) -> Iterator[tuple[Shape, bool]]:
    """What a type can be, through unions, and whether that has checks on more than its kind."""
    body, checks = schema.resolve(shape.inner if isinstance(shape, Nullable) else shape)
    has_checks = any(check.op != "has_kind" for check in checks)
    if not isinstance(body, Union):
        yield body, has_checks
        return
    for branch in body.branches:
        yield from ((inner, has_checks or own) for inner, own in _bodies(schema, branch.type))


def _is_loose(body: Shape) -> bool:
    """Whether it stays valid, and means the same, whatever is done beside its fields."""
    if isinstance(body, Record):
        return body.extra == Json()
    return body in (Json(), MapOf(Json()), ListOf(Json()))
