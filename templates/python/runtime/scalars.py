"""Reads the leaves of a tree, and free-form JSON, with no coercion."""

import re
from datetime import date, datetime
from math import isfinite
from sys import float_info
from typing import Any
from uuid import UUID

from . import times
from .errors import DecodeError
from .trees import TOO_DEEP, UUID_SYNTAX, plain

SAFE = 2**53
INT64 = range(-(2**63), 2**63)
UINT64 = range(2**64)
INFINITE = "the number is infinite, or overflows a double"


def expect(value: Any, cls: type, name: str) -> Any:
    if type(value) is not cls and type(value := plain(value)) is not cls:
        raise DecodeError("invalid", f"expected {name}")
    return value


def read_null(value: Any) -> Any:
    return expect(value, type(None), "null")


def read_boolean(value: Any) -> Any:
    return expect(value, bool, "a boolean")


def read_string(value: Any) -> str:
    text: str = value if type(value) is str else expect(value, str, "a string")
    if not text.isascii() and re.search("[\ud800-\udfff]", text):
        raise DecodeError("invalid", "the text is not Unicode")
    return text


def read_key(key: Any) -> str:
    if not isinstance(key, str):
        raise DecodeError("invalid", "a key is not a string")
    return read_string(key)


def read_number(value: Any) -> float:
    if type(value := plain(value)) is float:
        if not isfinite(value):
            raise DecodeError("invalid", INFINITE if value == value else "not a number")
        return value
    whole: int = expect(value, int, "a number")
    if abs(whole) > float_info.max or float(whole) != whole:
        raise DecodeError("range", "no double holds this integer exactly")
    return whole


def read_integer(value: Any, span: range = INT64) -> int:
    if isinstance(value, float) and read_number(value).is_integer():
        if abs(value) >= SAFE:  # The parser may have rounded it.
            raise DecodeError("range", "from 2^53, an integer must be spelled as one")
        value = int(value)
    whole: int = expect(value, int, "an integer")
    if whole not in span:
        raise DecodeError("range", "the integer does not fit its 64-bit type")
    return whole


def read_unsigned(value: Any) -> int:
    return read_integer(value, UINT64)


def read_date_time(value: Any) -> datetime:
    if isinstance(value, datetime):
        return times.holdable(value)
    if hasattr(type(value), "to_unix_nano"):
        return times.from_timestamp(value)
    return times.parse_date_time(expect(value, str, "a date-time"))


def read_date(value: Any) -> date:
    return times.parse_date(expect(value, str, "a date"))


def read_uuid(value: Any) -> UUID:
    if isinstance(value, UUID):
        return value
    if not re.fullmatch(UUID_SYNTAX, text := expect(value, str, "a UUID")):
        raise DecodeError("invalid", "expected a UUID")
    return UUID(text)


def read_shallow_json(value: Any, room: int = 48) -> Any:
    """Gives back plain JSON that is well within the depth limit, or raises."""
    cls = type(value)
    if cls is dict:
        for key in value:
            if type(key) is not str or not key.isascii():
                read_key(key)
        items = value.values()
    elif cls is list:
        items = value
    else:
        return read_json_leaf(value)
    if not room:
        raise DecodeError("range", TOO_DEEP)
    for item in items:
        cls = type(item)
        if cls is str and item.isascii() or cls is int and -SAFE < item < SAFE:
            continue
        if item is not None and read_shallow_json(item, room - 1) is not item:
            raise DecodeError("invalid", "expected plain JSON")
    return value


def read_json_leaf(value: Any) -> Any:
    cls = type(value)
    if cls is str:
        return read_string(value)
    if cls is bool or value is None or cls is int and INT64.start <= value < 2**64:
        return value
    if cls is int or cls is float:
        return read_number(value)
    raise DecodeError("invalid", "JSON has no such value")
