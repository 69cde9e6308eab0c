"""Compares values by what they mean: with defaults applied, and instants and UUIDs respelled."""

from collections.abc import Mapping
from typing import Any

from ..ir.codec import branch_for
from ..ir.schema import Schema
from ..ir.types import ListOf, MapOf, Nullable, Record, Shape, String, Tuple, Type, Union
from ..ir.values import Value, kind_of
from .context import Context
from .plan import Fill, OnField, OnItem, Respell, SkipNull, Step
from .sites import Site
from .sketch import NOTHING, Entry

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
            case Record(fields, extra):
                steps: list[Step] = [SkipNull(m.key) for m in fields if m.null_is_absent]
                defaults = {m.key: m.default for m in fields if m.default and not m.required}
                steps += [Fill(key, value, False) for key, value in defaults.items()]
                types = dict.fromkeys(data, extra) | {m.key: m.type for m in fields}
                filled = {key: value.data for key, value in defaults.items()} | data
                return steps + self._inside(types, filled, site, depth)
            case MapOf(inner):
                return self._inside(dict.fromkeys(data, inner), data, site, depth)
            case ListOf() | Tuple():
                first, rest = (
                    (body.items, body.rest) if isinstance(body, Tuple) else ((), body.item)
                )
                at = dict.fromkeys(range(len(data)), rest) | dict(enumerate(first))
                return self._inside(at, dict(enumerate(data)), site, depth)
        return []

    def _branch(self, union: Union, data: Any, site: Site, depth: int) -> list[Step]:
        branch = branch_for(self._schema, union, data)
        rivals = [b for b in union.branches if kind_of(data) in self._schema.kinds(b.type)]
        is_tagged = isinstance(data, dict) and union.tag in data
        if branch is None or (len(rivals) > 1 and not is_tagged):
            return []
        steps = self.steps(branch.type, data, site, depth)
        # Writing the tag would make another branch's value look like this one.
        return [step for step in steps if not (isinstance(step, Fill) and step.key == union.tag)]

    def _inside(
        self, types: Mapping[Any, Type | None], values: dict[Any, Any], site: Site, depth: int
    ) -> list[Step]:
        steps: list[Step] = []
        for key, value in values.items():
            place = site.at_key(str(key))
            inner = self.steps(shape, value, place, depth + 1) if (shape := types[key]) else []
            if inner:
                function = self._context.node(place, list(map(Entry, inner)))
                steps.append(
                    OnItem(key, function) if isinstance(key, int) else OnField(key, function)
                )
        return steps
