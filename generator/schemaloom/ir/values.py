"""JSON values, their kinds, and equality as JSON Schema defines it."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Literal

Kind = Literal["null", "boolean", "integer", "fraction", "string", "array", "object"]
"""`3.0` is an integer. A JSON Schema `number` is an integer or a fraction."""

DataPath = tuple[str | int, ...]

KINDS: tuple[Kind, ...] = ("null", "boolean", "integer", "fraction", "string", "array", "object")
ALL_KINDS = frozenset(KINDS)
SAFE_INTEGER = 2**53

_KIND_OF_CLASS: dict[type, Kind] = {
    type(None): "null",
    bool: "boolean",
    int: "integer",
    str: "string",
    list: "array",
    dict: "object",
}


def kind_of(data: Any) -> Kind:
    if isinstance(data, float):
        return "integer" if data.is_integer() else "fraction"
    return _KIND_OF_CLASS[type(data)]


def in_order(kinds: Iterable[Kind]) -> tuple[Kind, ...]:
    return tuple(sorted(kinds, key=KINDS.index))


def normalized(data: Any) -> Any:
    """A copy with sorted keys, and `3` for `3.0`."""
    if isinstance(data, dict):
        return {key: normalized(data[key]) for key in sorted(data)}
    if isinstance(data, list):
        return [normalized(item) for item in data]
    if isinstance(data, float) and data.is_integer() and abs(data) <= SAFE_INTEGER:
        return int(data)
    return data


@dataclass(frozen=True, order=True)
class Value:
    """A hashable JSON value. Equal values have equal text, and `true` differs from `1`."""

    text: str

    @classmethod
    def of(cls, data: Any) -> "Value":
        return cls(_encode(normalized(data)))

    @property
    def data(self) -> Any:
        return json.loads(self.text)

    @property
    def kind(self) -> Kind:
        return kind_of(self.data)


_encode = json.JSONEncoder(ensure_ascii=False).encode
NULL = Value("null")


def pointer(path: Iterable[str | int]) -> str:
    return "".join("/" + str(step).replace("~", "~0").replace("/", "~1") for step in path)


def keys_in(pointer: str) -> list[str]:
    return [token.replace("~1", "/").replace("~0", "~") for token in pointer.split("/")[1:]]
