"""The reference decoder and encoder: what every binding makes of a plain tree."""

import math
import re
from collections.abc import Iterator
from itertools import chain, repeat
from typing import Any

from ..base import limits
from .checks import Check
from .evaluate import search
from .formats import CHECKED_FORMATS, canonical, has_format
from .schema import Schema
from .types import (
    Branch,
    Checked,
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
    Tuple,
    Type,
    Union,
)
from .values import SAFE_INTEGER, DataPath, Value, in_order, kind_of, pointer

_EXAMPLES = {
    "date-time": "2024-03-01T08:00:00Z",
    "date": "2024-03-01",
    "uuid": "01234567-89ab-4def-8123-456789abcdef",
}
_BEYOND_NATIVE_TIME = re.compile(r"^0000|T..:..:60|\.\d{10}|[+-](?:18:(?!00)..|19:..|2.:..)$")


class FaultError(Exception):
    """The first fault in a message. `kind` is "invalid" or "range"."""

    def __init__(self, path: DataPath, problem: str, kind: str = "invalid") -> None:
        self.kind, self.path, self.pointer = kind, path, pointer(path)
        super().__init__(f"{self.pointer or 'the message'} {problem}")


def branch_for(schema: Schema, union: Union, data: Any) -> Branch | None:
    if isinstance(data, dict) and union.tag in data:
        tagged = next((b for b in union.branches if data[union.tag] in b.tags), None)
        return tagged or union.fallback
    kind = kind_of(data)
    fitting = (b for b in union.branches if kind in b.kinds)
    return next((b for b in fitting if not b.guard or schema.passes(b.guard, data)), None)


class Codec:
    """An integer that TypeScript cannot hold is out of range here, as all share the cases."""

    def __init__(self, schema: Schema) -> None:
        self._schema = schema
        # By the identity of each body, so that a case costs its own size and not its type's.
        bodies = [definition.body for definition in schema.definitions.values()]
        self._members = {id(b): frozenset(b.values) for b in bodies if isinstance(b, Enum)}
        self._layouts = {id(b): _layout(b) for b in bodies if isinstance(b, Record)}

    def read(self, shape: Shape, data: Any, path: DataPath = ()) -> Any:
        """What decoding and then encoding gives. Raises FaultError."""
        checks: tuple[Check, ...] = ()
        if isinstance(shape, Nullable):
            if data is None:
                return None
            shape = shape.inner
        if isinstance(shape, Ref | Checked):
            shape, checks = self._schema.resolve(shape)
        if len(path) >= limits.MESSAGE_DEPTH and isinstance(data, dict | list):
            raise FaultError((), f"is nested over {limits.MESSAGE_DEPTH} deep", "range")
        result = self._body(shape, data, path)
        for check in checks:
            if not self._schema.passes(check, data):
                raise self._blame(check, data, path)
        return result

    def _body(self, shape: Shape, data: Any, path: DataPath) -> Any:
        if isinstance(shape, Union):
            return self._union(shape, data, path)
        kind = kind_of(data)
        if kind not in (kinds := self._schema.kinds(shape)):
            raise FaultError(path, f"must be {' or '.join(in_order(kinds))}, not {kind}")
        if kind == "object":
            return self._object(shape, data, path)
        if kind == "array":
            return self._array(shape, data, path)
        if not self._is_allowed(shape, data):
            raise FaultError(path, "is not one of the allowed values")
        if kind in ("integer", "fraction"):
            return _number(shape, data, path)
        if isinstance(shape, String) and shape.format in CHECKED_FORMATS:
            return _formatted(shape.format, data, path)
        return data

    def _is_allowed(self, shape: Shape, scalar: Any) -> bool:
        if isinstance(shape, Const):
            return Value.of(scalar) == shape.value
        if isinstance(shape, Enum) and not shape.open:
            return Value.of(scalar) in self._members[id(shape)]
        return True

    def _union(self, union: Union, data: Any, path: DataPath) -> Any:
        if branch := branch_for(self._schema, union, data):
            return self.read(branch.type, data, path)
        if union.tag is not None and isinstance(data, dict):
            tags = ", ".join(name for branch in union.branches for name in branch.tags)
            raise FaultError((*path, union.tag), f"must be one of: {tags}")
        raise FaultError(path, "fits no branch of its union")

    def _array(self, shape: Shape, data: list[Any], path: DataPath) -> list[Any]:
        first: tuple[Type, ...] = ()
        rest = shape.item if isinstance(shape, ListOf) else Json()
        if isinstance(shape, Tuple):
            if len(data) < shape.required or len(data) > len(shape.items) and not shape.rest:
                raise FaultError(path, "has the wrong number of items")
            first, rest = shape.items, shape.rest or Json()
        types = chain(first, repeat(rest))
        return [self.read(next(types), value, (*path, at)) for at, value in enumerate(data)]

    def _object(self, shape: Shape, data: dict[str, Any], path: DataPath) -> dict[str, Any]:
        if isinstance(shape, Record):
            return self._record(shape, data, path)
        inner = shape.value if isinstance(shape, MapOf) else Json()
        return data | {key: self.read(inner, data[key], (*path, key)) for key in sorted(data)}

    def _record(self, record: Record, data: dict[str, Any], path: DataPath) -> dict[str, Any]:
        result: dict[str, Any] = {}
        places, always = self._layouts[id(record)]
        for at in sorted(always.union(places[key] for key in data if key in places)):
            member = record.fields[at]
            key = member.key
            if key in data and not (member.null_is_absent and data[key] is None):
                result[key] = self.read(member.type, data[key], (*path, key))
            elif member.required:
                raise FaultError((*path, key), "is missing")
            elif member.fixed is not None:
                result[key] = member.fixed.data
        for key in sorted(key for key in data if key not in places):
            if record.extra is None:
                raise FaultError((*path, key), "is not a declared field")
            result[key] = self.read(record.extra, data[key], (*path, key))
        return result

    def _blame(self, check: Check, data: Any, path: DataPath) -> FaultError:
        """How a check that fails is reported."""
        if check.op == "required":
            return FaultError((*path, next(k for k in check.args if k not in data)), "is missing")
        if check.op == "prop_names":
            key = min(k for k in data if not self._schema.passes(check.args[0], k))
            return FaultError((*path, key), "is not an allowed key")
        for part, value, steps in self._parts(check, data):
            if not self._schema.passes(part, value):
                return self._blame(part, value, path + steps)
        return FaultError(path, f"breaks the schema's {check.op.replace('_', ' ')} check")

    def _parts(self, check: Check, data: Any) -> Iterator[tuple[Check, Any, DataPath]]:
        op, args = check.op, check.args
        if op == "all_of":
            yield from ((part, data, ()) for part in args)
        elif op == "matches":
            yield self._schema.validator(args[0].name), data, ()
        elif op == "if_else":
            yield args[1] if self._schema.passes(args[0], data) else args[2], data, ()
        elif op in ("prop", "item"):
            yield args[1], data[args[0]], args[:1]
        elif op == "items_from":
            yield from ((args[1], data[at], (at,)) for at in range(args[0], len(data)))
        elif op in ("pattern_props", "other_props"):
            yield from ((args[-1], data[k], (k,)) for k in sorted(data) if governs(check, k))


def _layout(record: Record) -> tuple[dict[str, int], frozenset[int]]:
    """The index of each key, and the indexes of the fields that matter even when absent."""
    fields = list(enumerate(record.fields))
    always = frozenset(at for at, member in fields if member.required or member.fixed)
    return {member.key: at for at, member in fields}, always


def governs(check: Check, key: str) -> bool:
    """Whether a check applies its last argument to the value at this key."""
    op, args = check.op, check.args
    if op == "other_props":
        return key not in args[0] and not any(search(regex, key) for regex in args[1])
    return op == "prop" and args[0] == key or op == "pattern_props" and search(args[0], key)


def _formatted(name: str, text: str, path: DataPath) -> str:
    if not has_format(name, text):
        raise FaultError(path, f"is not a {name} such as {_EXAMPLES[name]}")
    text = canonical(name, text)
    if name != "uuid" and _BEYOND_NATIVE_TIME.search(text):
        raise FaultError(path, f"is a {name} that some bindings cannot hold", "range")
    return text


def _number(shape: Shape, number: float, path: DataPath) -> float:
    if isinstance(shape, Integer | Enum):
        return _integer(shape if isinstance(shape, Integer) else Integer(), number, path)
    if isinstance(shape, Json) and -(2**63) <= number < 2**64:
        return number
    if not _is_double(number):
        raise FaultError(path, "would be rounded as a double", "range")
    # TypeScript writes a double's shortest spelling, which past 2^53 may be another integer.
    if shape == Number(decimal=True) and isinstance(number, int) and abs(number) > SAFE_INTEGER:
        raise FaultError(path, "has too many digits for some bindings", "range")
    return number


def _integer(shape: Integer, number: float, path: DataPath) -> int:
    # From 2^53 on, the text of another integer would have given the same double.
    if isinstance(number, float) and abs(number) >= SAFE_INTEGER:
        raise FaultError(path, "is too large to be spelled with a fraction or exponent", "range")
    least, end = (0, 2**64) if shape.unsigned else (-(2**63), 2**63)
    if not least <= number < end or not shape.wide and abs(number) > SAFE_INTEGER:
        hint = "" if shape.wide else " without `format: int64`"
        raise FaultError(path, f"is too large for some bindings{hint}", "range")
    return int(number)


def _is_double(number: float) -> bool:
    try:
        return math.isfinite(number) and float(number) == number
    except OverflowError:
        return False
