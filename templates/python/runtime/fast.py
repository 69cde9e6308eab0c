"""Nodes as pydantic-core schemas, so that ordinary messages are handled in Rust.

A reading schema accepts only what its node accepts, and gives the same value. It may
refuse more, such as `3.0` for an integer: whatever it refuses, the node then decides.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from enum import Enum
from functools import partial
from typing import Any

from pydantic_core import CoreSchema, SchemaSerializer
from pydantic_core import core_schema as cs

from . import nodes, scalars
from .nodes import Node
from .records import ABSENT, Field, Record, settled
from .times import format_date_time
from .trees import KINDS, UUID_SYNTAX, run, to_tree, with_stack

_MAX_NODES = 3000
# Both halves together stay within the limit on a message's depth.
_MAX_NESTING = 64

_DATE = r"[1-9][0-9]{3}-[0-9]{2}-[0-9]{2}"
_TIME = (
    r"T[0-9]{2}:[0-9]{2}:[0-5][0-9](\.[0-9]{1,6})?(Z|[+-](0[0-9]|1[0-7]):[0-5][0-9])"
)

_call = cs.no_info_plain_validator_function


def _either(*choices: CoreSchema) -> CoreSchema:
    return cs.union_schema(list(choices), mode="left_to_right")


def _text(syntax: str, then: CoreSchema) -> CoreSchema:
    return cs.chain_schema([cs.str_schema(strict=True, pattern=f"^{syntax}$"), then])


def _integer(span: range) -> CoreSchema:
    return cs.int_schema(strict=True, ge=span.start, le=min(span.stop, 2**63) - 1)


# A constraint makes pydantic look at the text, and so refuse half a surrogate pair.
_STRING = cs.str_schema(strict=True, min_length=0)
_SAFE = scalars.SAFE
_READERS: dict[Node, CoreSchema] = {
    nodes.NULL: cs.none_schema(),
    nodes.BOOLEAN: cs.bool_schema(strict=True),
    nodes.INTEGER: _integer(scalars.INT64),
    nodes.UNSIGNED: _either(_integer(scalars.UINT64), _call(scalars.read_unsigned)),
    nodes.NUMBER: _either(
        _integer(range(-_SAFE, _SAFE)),
        cs.float_schema(strict=True, allow_inf_nan=False, gt=-_SAFE, lt=_SAFE),
        _call(scalars.read_number),
    ),
    nodes.STRING: _STRING,
    nodes.DATE_TIME: _either(
        _text(_DATE + _TIME, cs.datetime_schema()), _call(scalars.read_date_time)
    ),
    nodes.DATE: _text(_DATE, cs.date_schema()),
    nodes.UUID: _text(UUID_SYNTAX, cs.uuid_schema()),
    nodes.JSON: cs.nullable_schema(_either(_STRING, _call(scalars.read_shallow_json))),
}

# By default, a NaN that was put into a list would silently be written as null.
WRITING = cs.CoreConfig(serialize_by_alias=True, ser_json_inf_nan="constants")

_core_date_time = SchemaSerializer(cs.datetime_schema()).to_python


def _write_date_time(moment: datetime) -> str:
    if type(moment) is not datetime or moment.tzinfo is None:
        return format_date_time(moment)
    text: str = _core_date_time(moment, mode="json")
    if text[19] == "." and text[25] == "0":
        return text[:25].rstrip("0") + text[26:]
    return text


def _written_by(function: Any, **options: Any) -> CoreSchema:
    writer = cs.plain_serializer_function_ser_schema(function, **options)
    return cs.any_schema(serialization=writer)


_ANYTHING = _written_by(lambda value: with_stack(to_tree, settled(value)))
_WRITERS: dict[Node, CoreSchema] = {
    nodes.BOOLEAN: cs.bool_schema(),
    nodes.INTEGER: cs.int_schema(),
    nodes.STRING: cs.str_schema(),
    nodes.DATE_TIME: _written_by(
        _write_date_time, return_schema=cs.str_schema(), when_used="json"
    ),
    nodes.UUID: cs.uuid_schema(),
}


class _Builder:
    """Leaves to Python what is recursive, or too large to build quickly."""

    def __init__(self) -> None:
        self._room = _MAX_NODES
        self._open: list[Node] = []

    def _is_beyond(self, node: Node) -> bool:
        self._room -= 1
        named = isinstance(node, Record | nodes.Alias)
        too_deep = len(self._open) >= _MAX_NESTING
        return too_deep or named and (self._room < 0 or node in self._open)

    @contextmanager
    def _inside(self, node: Node) -> Iterator[None]:
        self._open.append(node)
        yield
        self._open.pop()


class Reader(_Builder):
    def schema(self, node: Node) -> CoreSchema:
        if self._is_beyond(node):
            return _call(partial(run, node.read, limit=_MAX_NESTING))
        with self._inside(node):
            return _READERS.get(node) or self._compound(node)

    def _compound(self, node: Node) -> CoreSchema:
        match node:
            case nodes.Alias():
                return self.schema(node.inner)
            case nodes.Nullable():
                return cs.nullable_schema(self.schema(node.inner))
            case nodes.Checked():
                return _checked(node.check, self.schema(node.inner))
            case nodes.ListOf():
                return cs.list_schema(self.schema(node.item), strict=True)
            case nodes.MapOf():
                return cs.dict_schema(_STRING, self.schema(node.item), strict=True)
            case nodes.Choice(members=[str() as first, *_]):
                if not isinstance(first, Enum):
                    return cs.literal_schema(list(node.members))
                members = cs.enum_schema(type(first), [*node.members], sub_type="str")
                return cs.chain_schema([_STRING, members])
            case nodes.Union():
                return self._union(node)
            case Record():
                return _checked(node.check, self._record(node))
        return _call(partial(run, node.read, limit=_MAX_NESTING))

    def _union(self, union: nodes.Union) -> CoreSchema:
        choices = [self.schema(branch.node) for branch in union.branches]
        if union.tag is not None and not any(b.kinds for b in union.branches):
            by_tag = {tag: choices[at] for tag, at in union.by_tag.items()}
            return cs.tagged_union_schema(by_tag, union.tag, from_attributes=False)
        if union.tag is not None or any(b.guard for b in union.branches):
            return cs.tagged_union_schema(dict(enumerate(choices)), union.choose)
        by_class: dict[Any, CoreSchema] = {}
        for cls, kind in KINDS.items():
            # `3.0` is an integer, so a float has more than one possible kind.
            kinds = {kind, "integer"} if cls is float else {kind}
            takers = (at for at, b in enumerate(union.branches) if kinds & {*b.kinds})
            if (at := next(takers, None)) is not None:
                exact = kinds <= {*union.branches[at].kinds}
                by_class[cls] = choices[at] if exact else _call(union.read)
        return cs.tagged_union_schema(by_class, type)

    def _record(self, record: Record) -> CoreSchema:
        fields = {name: self._field(field) for name, field in record.fields.items()}
        others = self.schema(record.others) if record.others else None
        inner = cs.model_fields_schema(
            fields,
            strict=True,
            extra_behavior="allow" if others else "forbid",
            extras_schema=others,
            extras_keys_schema=_STRING if others else None,
        )
        return cs.model_schema(record.cls, inner)

    def _field(self, field: Field) -> cs.ModelField:
        schema = self.schema(field.node)
        if field.null_is_absent:
            blank = _call({None: field.blank}.get)
            schema = _either(schema, cs.chain_schema([cs.none_schema(), blank]))
        if not field.required:
            schema = cs.with_default_schema(schema, default=field.blank)
        alias = None if field.key == field.name else field.key
        return cs.model_field(schema, validation_alias=alias)


def _checked(check: Any, schema: CoreSchema) -> CoreSchema:
    if check is None:
        return schema
    return cs.no_info_before_validator_function(partial(nodes.enforce, check), schema)


class Writer(_Builder):
    def schema(self, node: Node) -> CoreSchema:
        if self._is_beyond(node):
            return _ANYTHING
        with self._inside(node):
            return _WRITERS.get(node) or self._compound(node)

    def _compound(self, node: Node) -> CoreSchema:
        match node:
            case nodes.Alias() | nodes.Checked():
                return self.schema(node.inner)
            case nodes.Nullable():
                return cs.nullable_schema(self.schema(node.inner))
            case nodes.ListOf():
                return cs.list_schema(self.schema(node.item))
            case nodes.MapOf():
                return cs.dict_schema(cs.str_schema(), self.schema(node.item))
            case nodes.Union():
                return self._union(node)
            case nodes.TupleOf():
                return _ANYTHING
            case Record():
                return self._record(node)
        return cs.any_schema()

    def _union(self, union: nodes.Union) -> CoreSchema:
        branches = [nodes.bare(branch.node) for branch in union.branches]
        records = [branch for branch in branches if isinstance(branch, Record)]
        if len(records) == len(branches) and union.tag is not None:
            by_class = {record.cls: self.schema(record) for record in records}
            return cs.tagged_union_schema(by_class, type)
        return cs.any_schema() if all(map(_is_inferred, branches)) else _ANYTHING

    def _record(self, record: Record) -> CoreSchema:
        fields = {
            name: cs.model_field(
                _ANYTHING if field.lends else self.schema(field.node),
                serialization_alias=None if field.key == name else field.key,
                serialization_exclude_if=_is_unset if field.lends else None,
            )
            for name, field in record.fields.items()
        }
        others = self.schema(record.others) if record.others else None
        behavior: cs.ExtraBehavior = "allow" if others else "forbid"
        inner = cs.model_fields_schema(
            fields, extra_behavior=behavior, extras_schema=others
        )
        config = WRITING | {"extra_fields_behavior": behavior}
        return cs.model_schema(record.cls, inner, config=config)


def _is_inferred(node: Node) -> bool:
    """Whether pydantic writes its values rightly with no schema to go by."""
    if isinstance(node, nodes.ListOf | nodes.MapOf):
        return _is_inferred(nodes.bare(node.item))
    simple = isinstance(node, nodes.Leaf | nodes.Json | nodes.Choice)
    return simple and node is not nodes.DATE_TIME


def _is_unset(stored: Any) -> bool:
    return settled(stored) is ABSENT
