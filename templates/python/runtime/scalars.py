"""Reads the leaves of a tree, and free-form JSON, with no coercion."""

import re
from contextlib import suppress
from datetime import date, datetime
from math import isfinite
from sys import float_info
from typing import Any
from uuid import UUID

from . import times
from .errors import DecodeError
from .trees import MAX_DEPTH, TOO_DEEP, UUID_SYNTAX, limit_depth, plain

SAFE = 2**53
INT64 = range(-(2**63), 2**63)
UINT64 = range(2**64)
INFINITE = "the number is infinite, or overflows a double"
SHALLOW = 48
_HUGE = 2**63
_SURROGATE = re.compile("[\ud800-\udfff]")

deep_values = 0
"""Counts free-form values that were deeper than SHALLOW. While it stays the same, a
message of a shallow type is within the limit, and need not be measured."""


def expect(value: Any, cls: type, name: str) -> Any:
    if type(value) is not cls and type(value := plain(value)) is not cls:
        raise DecodeError("invalid", f"expected {name}")
    return value


def read_string(value: Any) -> str:
    text: str = value if type(value) is str else expect(value, str, "a string")
    if not text.isascii() and _SURROGATE.search(text):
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


def read_date_time(value: Any) -> datetime:
    if isinstance(value, datetime):
        return times.holdable(value)
    if hasattr(type(value), "to_unix_nano"):
        return times.from_timestamp(value)
    return times.parse_date_time(expect(value, str, "a date-time"))


def spell_timestamps(tree: Any) -> Any:
    """With text in place of each timestamp. A part that has none is not copied."""
    if type(tree) is dict or type(tree) is list:
        result: Any = tree
        for step in tree if type(tree) is dict else range(len(tree)):
            if (item := spell_timestamps(tree[step])) is not tree[step]:
                result = tree.copy() if result is tree else result
                result[step] = item
        return result
    if isinstance(tree, datetime) or hasattr(type(tree), "to_unix_nano"):
        with suppress(DecodeError):  # Its own reader reports that, with a pointer.
            return plain(tree)
    return tree


def read_date(value: Any) -> date:
    return times.parse_date(expect(value, str, "a date"))


def read_uuid(value: Any) -> UUID:
    if isinstance(value, UUID):
        return value
    if not re.fullmatch(UUID_SYNTAX, text := expect(value, str, "a UUID")):
        raise DecodeError("invalid", "expected a UUID")
    return UUID(text)


def read_json(value: Any) -> Any:
    """Free-form JSON. What is already plain is not copied."""
    global deep_values
    if _is_plain(value, SHALLOW):
        return value
    deep_values += 1
    limit_depth(value)
    return _made_plain(value, MAX_DEPTH)


def keep_plain(value: Any) -> Any:
    """The quick case of `read_json`, for a list or a dict. It refuses all else."""
    if not value or _is_plain(value, SHALLOW):
        return value
    raise ValueError


def _is_plain(value: Any, room: int) -> bool:
    cls = type(value)
    if cls is dict:
        for key in value:
            if type(key) is not str or not key.isascii() and _SURROGATE.search(key):
                return False
        items = value.values()
    else:
        items = value if cls is list else (value,)
    for item in items:
        cls = type(item)
        if cls is str:
            if not item.isascii() and _SURROGATE.search(item):
                return False
        elif cls is int or cls is float:
            if not -_HUGE < item < _HUGE:
                return False
        elif cls is dict or cls is list:
            if room == 1 or not _is_plain(item, room - 1):
                return False
        elif item is not None and cls is not bool:
            return False
    return True


def _made_plain(value: Any, room: int) -> Any:
    """Of several faults, that of the least key or index is reported."""
    if hasattr(type(value), "__wire__"):
        value = value.model_dump()
    cls = type(value := plain(value))
    if cls is not dict and cls is not list:
        return _read_json_leaf(value)
    if not room:
        raise DecodeError("range", TOO_DEEP)
    result: Any = dict.fromkeys(map(read_key, value)) if cls is dict else list(value)
    for step in sorted(result) if cls is dict else range(len(result)):
        try:
            result[step] = _made_plain(value[step], room - 1)
        except DecodeError as error:
            raise error.under(step) from None
    return result


def _read_json_leaf(value: Any) -> Any:
    cls = type(value)
    if cls is str:
        return read_string(value)
    if cls is bool or value is None or cls is int and INT64.start <= value < 2**64:
        return value
    if cls is int or cls is float:
        return read_number(value)
    raise DecodeError("invalid", "JSON has no such value")
