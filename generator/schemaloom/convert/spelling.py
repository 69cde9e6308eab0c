"""Compares values by what they mean: with defaults applied, and instants and UUIDs respelled."""

from collections.abc import Iterator, Mapping
from typing import Any

from ..ir.codec import branch_for
from ..ir.schema import Schema
from ..ir.types import ListOf, MapOf, Nullable, Record, Shape, String, Tuple, Type, Union
from ..ir.values import Value, kind_of
from .context import Context
from .plan import Fill, OnField, OnItem, Respell, SkipNull, Step
from .sites import Site
from .sketch import NOTHING, Entry

Path = tuple[str | int, ...]

_DEEPEST = 8
"""A type whose default holds itself has no end."""


def spelled(
    context: Context, schema: Schema, shape: Type, value: Value, site: Site
) -> tuple[Value, str | None]:
    """A value's one spelling, and the node which gives that for all values that mean the same."""
    site = site.child("@spelling")
    steps = _Speller(context, schema).steps(shape, value.data, site)
    function = context.node(site, list(map(Entry, steps)))
    return (value, None) if function == NOTHING else (context.run(function, value)[0], function)


def means_the_same(
    context: Context, schema: Schema, shape: Type, one: Value, other: Value, site: Site
) -> bool:
    if one == other:
        return True
    wanted, function = spelled(context, schema, shape, one, site)
    return context.run(function, other)[0] == wanted


def implied_defaults(
    schema: Schema, shape: Type, data: Any, path: Path = ()
) -> Iterator[tuple[Path, Value]]:
    """The defaults that a reader adds to the data, under each branch that it fits."""
    if data is None or len(path) > _DEEPEST:
        return
    body, _ = schema.resolve(shape)
    if isinstance(body, Nullable):
        yield from implied_defaults(schema, body.inner, data, path)
    elif isinstance(body, Union):
        for branch in body.branches:
            if schema.accepts(branch.type, data):
                yield from implied_defaults(schema, branch.type, data, path)
    elif isinstance(body, Record):
        yield from (((*path, k), v) for k, v in _defaults(body).items() if k not in data)
    for key, inner, value in _parts(body, data):
        yield from implied_defaults(schema, inner, value, (*path, key))


def _defaults(record: Record) -> dict[str, Value]:
    return {m.key: m.default for m in record.fields if m.default and not m.required}


def _parts(body: Shape, data: Any) -> list[tuple[str | int, Type, Any]]:
    """The key, type and value of each typed part of the data, with defaults applied."""
    types: Mapping[Any, Type | None]
    values: dict[Any, Any]
    match body:
        case Record(fields, extra):
            types = dict.fromkeys(data, extra) | {m.key: m.type for m in fields}
            values = {key: value.data for key, value in _defaults(body).items()} | data
        case MapOf(inner):
            types, values = dict.fromkeys(data, inner), data
        case ListOf() | Tuple():
            first, rest = (body.items, body.rest) if isinstance(body, Tuple) else ((), body.item)
            values = dict(enumerate(data))
            types = dict.fromkeys(values, rest) | dict(enumerate(first))
        case _:
            return []
    return [(key, shape, value) for key, value in values.items() if (shape := types[key])]


class _Speller:
    def __init__(self, context: Context, schema: Schema) -> None:
        self._context, self._schema = context, schema

    def steps(self, shape: Shape, data: Any, site: Site, depth: int = 0) -> list[Step]:
        body, checks = self._schema.resolve(shape)
        # Under a check, two spellings may not both be valid.
        if data is None or checks or depth > _DEEPEST:
            return []
        match body:
            case Nullable(inner):
                return self.steps(inner, data, site, depth)
            case String("date-time"):
                return [Respell("date-time")]
            case String("uuid"):
                return [Respell("uuid")]
            case Union():
                return self._branch(body, data, site, depth)
            case Record(fields):
                steps: list[Step] = [SkipNull(m.key) for m in fields if m.null_is_absent]
                steps += [Fill(key, value, False) for key, value in _defaults(body).items()]
                return steps + self._inside(body, data, site, depth)
        return self._inside(body, data, site, depth)

    def _branch(self, union: Union, data: Any, site: Site, depth: int) -> list[Step]:
        branch = branch_for(self._schema, union, data)
        rivals = [b for b in union.branches if kind_of(data) in self._schema.kinds(b.type)]
        is_tagged = isinstance(data, dict) and union.tag in data
        if branch is None or (len(rivals) > 1 and not is_tagged):
            return []
        steps = self.steps(branch.type, data, site, depth)
        # Writing the tag would make another branch's value look like this one.
        return [step for step in steps if not (isinstance(step, Fill) and step.key == union.tag)]

    def _inside(self, body: Shape, data: Any, site: Site, depth: int) -> list[Step]:
        steps: list[Step] = []
        for key, shape, value in _parts(body, data):
            place = site.at_key(str(key))
            if inner := self.steps(shape, value, place, depth + 1):
                function = self._context.node(place, list(map(Entry, inner)))
                steps.append(
                    OnItem(key, function) if isinstance(key, int) else OnField(key, function)
                )
        return steps
