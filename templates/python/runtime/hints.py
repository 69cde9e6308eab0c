"""Turns the generated annotations into nodes, one definition at a time."""

import sys
import typing
from collections.abc import Mapping
from datetime import date, datetime
from enum import EnumType
from functools import cache, partial
from types import NoneType, UnionType
from typing import Annotated, Any, ForwardRef, Literal, get_args, get_origin
from uuid import UUID

from pydantic import JsonValue
from pydantic_core import PydanticUndefined
from typing_extensions import TypeAliasType

from . import nodes
from .marks import NULLABLE, OPTIONAL, Items, Key, Mark, Preset, Tagged, When
from .nodes import Branch, Node
from .records import Field, Record
from .trees import to_tree

Scope = dict[str, Any]

_LEAVES: Mapping[Any, Node] = {
    None: nodes.NULL,
    NoneType: nodes.NULL,
    bool: nodes.BOOLEAN,
    int: nodes.INTEGER,
    float: nodes.NUMBER,
    str: nodes.STRING,
    datetime: nodes.DATE_TIME,
    date: nodes.DATE,
    UUID: nodes.UUID,
    JsonValue: nodes.JSON,
}


def node_of(hint: Any, scope: Scope) -> Node:
    hint = _evaluated(hint, scope)
    origin, args = get_origin(hint), get_args(hint)
    if origin is None:
        return _LEAVES.get(hint) or _named(hint)
    if origin is Annotated:
        return _marked(args[0], args[1:], scope)
    if origin is Literal:
        return nodes.Choice(args)
    if origin is list:
        return nodes.ListOf(node_of(args[0], scope))
    if origin is dict:
        return nodes.MapOf(node_of(args[1], scope))
    if origin is tuple:
        return nodes.TupleOf([node_of(arg, scope) for arg in args], len(args), None)
    if origin is not UnionType and origin is not typing.Union:
        raise TypeError(f"{hint!r} is not a type of a generated binding")
    members = [arg for arg in args if arg is not NoneType]
    inner = node_of(members[0], scope) if len(members) == 1 else _union(members, scope)
    return nodes.Nullable(inner) if NoneType in args else inner


def _evaluated(hint: Any, scope: Scope) -> Any:
    if isinstance(hint, ForwardRef):
        hint = hint.__forward_arg__
    return eval(hint, scope) if isinstance(hint, str) else hint


def _scope_of(definition: Any) -> Scope:
    return vars(sys.modules[definition.__module__])


@cache
def _named(hint: Any) -> Node:
    if isinstance(hint, TypeAliasType):
        return nodes.Alias(lambda: node_of(hint.__value__, _scope_of(hint)))
    if isinstance(hint, EnumType):
        return nodes.Choice(list(hint))
    if not hasattr(hint, "__wire__"):
        raise TypeError(f"{hint!r} is not a type of a generated binding")
    return Record(hint, partial(_fields, hint), hint.__check__)


def _marked(hint: Any, marks: tuple[Any, ...], scope: Scope) -> Node:
    if not marks:
        return node_of(hint, scope)
    mark, rest = marks[-1], marks[:-1]
    if isinstance(mark, Items):
        items = [node_of(item, scope) for item in mark.items]
        tail = None if mark.rest is ... else node_of(mark.rest, scope)
        return nodes.TupleOf(items, mark.required, tail)
    if isinstance(mark, Tagged):
        if rest:
            return _union([Annotated[hint, *rest]], scope, mark.key)
        is_union = get_origin(hint) in (UnionType, typing.Union)
        return _union(get_args(hint) if is_union else [hint], scope, mark.key)
    if isinstance(mark, When):
        return _union([Annotated[hint, *marks]], scope)
    if mark is Mark.UNSIGNED:
        return nodes.UNSIGNED
    inner = _marked(hint, rest, scope)
    if isinstance(mark, Key):
        return inner
    if not callable(mark):
        raise TypeError(f"a generated model cannot honour {mark!r}")
    return nodes.Checked(inner, mark)


def _union(members: Any, scope: Scope, tag: str | None = None) -> Node:
    return nodes.Union([_branch(member, scope, tag) for member in members], tag)


def _branch(hint: Any, scope: Scope, tag: str | None) -> Branch:
    args = get_args(hint)
    if args and isinstance(when := args[-1], When):
        node = _marked(args[0], args[1:-1], scope)
        return Branch(node, when.kinds, when.tags, when.guard)
    node = node_of(hint, scope)
    if tag is not None and isinstance(node, Record):
        return Branch(node, tags=[node.by_key[tag].blank])
    return Branch(node, nodes.bare(node).kinds)


def _fields(cls: Any) -> tuple[list[Field], Node | None]:
    hints = {
        name: _evaluated(hint, _scope_of(base))
        for base in reversed(cls.__mro__)
        for name, hint in getattr(base, "__annotations__", {}).items()
        if name in cls.__pydantic_fields__ or name == "__undeclared__"
    }
    scope, others = _scope_of(cls), hints.pop("__undeclared__", None)
    fields = [_field(cls, name, hint, scope) for name, hint in hints.items()]
    if cls.model_config["extra"] == "forbid":
        return fields, None
    return fields, node_of(get_args(others)[0], scope) if others else nodes.JSON


def _field(cls: Any, name: str, hint: Any, scope: Scope) -> Field:
    marks = getattr(hint, "__metadata__", ())
    key = next((mark.key for mark in marks if isinstance(mark, Key)), name)
    field = Field(name, key, node := node_of(hint, scope))
    given = cls.__pydantic_fields__[name].default
    if given is PydanticUndefined:
        field.required = True
    elif given is OPTIONAL:
        field.node = node.inner if isinstance(node, nodes.Nullable) else node
        field.none_is_absent = True
    elif isinstance(given, Preset):
        field.default, field.required = given.tree, given.required
    elif given is not NULLABLE:
        field.default = to_tree(given)
    is_constant = get_origin(get_args(hint)[0] if marks else hint) is Literal
    if is_constant and (field.required or not isinstance(given, Preset)):
        field.blank = field.default
    if cls.__null_as_absent__ and not field.required:
        nullable = isinstance(field.node, nodes.Nullable)
        field.null_is_absent = not nullable and node not in (nodes.JSON, nodes.NULL)
    return field
