"""The minimal value of a type, read straight off its shape. Only checks need the solver."""

from typing import Any

from ..ir.schema import Schema
from ..ir.types import (
    Boolean,
    Const,
    Enum,
    Integer,
    Json,
    ListOf,
    MapOf,
    Nullable,
    Number,
    Record,
    Ref,
    Shape,
    String,
    Union,
)
from .scalars import Seed, usual_text
from .solver import NONE, Solver

_MOST = 100
"""Definitions in one value. The solver takes larger ones, since it looks for the shallowest."""
_SIMPLE = (String, Integer, Number, Boolean, Const, Enum, ListOf, MapOf)
"""Where null is allowed, it stands in for any other type."""
_Built = tuple[Any, int]
_GIVEN_UP: _Built = (NONE, _MOST + 1)


class Builder:
    """It takes the first branch of a union and never goes back, so it gives up on a cycle."""

    def __init__(self, schema: Schema, solver: Solver) -> None:
        self._schema, self._solver = schema, solver
        self._records: dict[str, _Built] = {}

    def build(self, shape: Shape, seed: Seed) -> Any:
        value, size = self._build(shape, seed, _MOST)
        return self._solve(shape, seed) if size > _MOST else value

    def _solve(self, shape: Shape, seed: Seed) -> Any:
        return self._solver.find(self._schema.check_of(shape), seed)

    def _build(self, shape: Shape, seed: Seed, room: int) -> _Built:
        """The value, and how many definitions it holds."""
        match shape:
            case String(name):
                return usual_text(name, seed), 0
            case Nullable(inner):
                is_simple = isinstance(self._schema.resolve(inner)[0], _SIMPLE)
                value, size = self._build(inner, seed, room) if is_simple else _GIVEN_UP
                return (None, 0) if value is NONE else (value, size)
            case Const(constant):
                return constant.data, 0
            case Integer():
                return seed.number, 0
            case Number():
                return seed.number + 0.25, 0
            case Boolean():
                return seed.turn % 2 == 0, 0
            case Json():
                return usual_text(None, seed), 0
            case ListOf() | MapOf() if not seed.turn:
                return [] if isinstance(shape, ListOf) else {}, 0
            case Enum(members):
                return members[seed.turn % len(members)].data, 0
            case Union((first, *_)):
                return self._build(first.type, seed, room)
            case Ref(name) if not (definition := self._schema.definitions[name]).checks:
                if not room:
                    return _GIVEN_UP
                if not isinstance(definition.body, Record):
                    return self._build(definition.body, seed, room - 1)
                if not seed.turn:
                    return self._records.get(name) or self._record(name, definition.body, room - 1)
        value = self._solve(shape, seed)
        return _GIVEN_UP if value is NONE else (value, 1)

    def _record(self, name: str, record: Record, room: int) -> _Built:
        self._records[name] = _GIVEN_UP
        parts = {m.key: self._build(m.type, Seed(m.key), room) for m in record.fields if m.required}
        if (size := 1 + sum(size for _, size in parts.values())) <= _MOST:
            self._records[name] = {key: value for key, (value, _) in parts.items()}, size
        return self._records[name]
