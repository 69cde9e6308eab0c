"""Value trees: their kinds, and the limit on their depth."""

import sys
from _thread import RLock
from collections.abc import Callable, Hashable
from contextvars import ContextVar
from datetime import date, datetime
from enum import Enum
from typing import TYPE_CHECKING, Any, Self, TypeGuard, TypeVar

from .errors import DecodeError
from .times import format_date_time, from_timestamp

if TYPE_CHECKING:
    from decimal import Decimal

T = TypeVar("T")

MAX_DEPTH = 128
TOO_DEEP = f"more than {MAX_DEPTH} objects and arrays are inside one another"
UUID_SYNTAX = r"[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}"
KINDS: dict[type, str] = {
    type(None): "null",
    bool: "boolean",
    int: "integer",
    float: "fraction",
    str: "string",
    list: "array",
    dict: "object",
}

verdicts: ContextVar[dict[Hashable, Any] | None] = ContextVar("verdicts", default=None)
"""What validators said in this run. Without it, nested unions take exponential time."""

_CONTAINERS = (dict, list, tuple)
_SAME_BRACKETS = bytes.maketrans(b"{}", b"[]")
_NOT_MARKS = bytes(set(range(256)) - set(b'[]{}"'))
_EXTRA_FRAMES = 64 * MAX_DEPTH
_stack_lock = RLock()


class Spelled(float):
    """A fraction of JSON text. It is a double unless it has been read as a decimal."""

    text: str
    decimal: "Decimal | None" = None

    def __new__(cls, text: str) -> Self:
        number = super().__new__(cls, text)
        number.text = text
        return number


def is_decimal(value: Any) -> "TypeGuard[Decimal]":
    module = sys.modules.get("decimal")
    return bool(module and isinstance(value, module.Decimal) and value.is_finite())


def _plain_decimal(value: "Decimal") -> "float | Decimal":
    """The integer or the double that is written with its value, if there is one."""
    if 2**53 <= value.copy_abs() < 2**64 and value == int(value):
        return int(value)
    return float(value) if type(value)(repr(float(value))) == value else value


def plain(value: Any) -> Any:
    """A native value as JSON has it, one level deep. What JSON lacks stays as it is."""
    cls = type(value)
    if cls in KINDS:
        return value
    if isinstance(value, Enum):
        return value.value
    if isinstance(value, datetime):
        return format_date_time(value)
    if isinstance(value, date):
        return value.isoformat()
    if cls is tuple:
        return list(value)
    if hasattr(cls, "__wire__"):
        return value.__wire__()
    if hasattr(cls, "to_unix_nano"):
        return format_date_time(from_timestamp(value))
    if (uuid := sys.modules.get("uuid")) and isinstance(value, uuid.UUID):
        return str(value)
    if cls is Spelled and value.decimal is not None:
        return _plain_decimal(value.decimal)
    if is_decimal(value):
        return _plain_decimal(value)
    return next((base(value) for base in KINDS if isinstance(value, base)), value)


def kind_of(value: Any) -> str | None:
    """A plain value's kind. `3.0` is an integer, as is a number that overflowed."""
    if type(value) is float and (value.is_integer() or abs(value) == float("inf")):
        return "integer"
    if (kind := KINDS.get(type(value))) is None and is_decimal(value):
        return "integer" if value == value.to_integral_value() else "fraction"
    return kind


def limit_depth(tree: Any, limit: int = MAX_DEPTH) -> None:
    level = [tree] if isinstance(tree, _CONTAINERS) else []
    for _ in range(limit):
        if not level:
            return
        # By id, so that a tree which holds itself does not double at each level.
        inner = {
            id(item): item
            for holder in level
            for item in (holder.values() if isinstance(holder, dict) else holder)
            if isinstance(item, _CONTAINERS)
        }
        level = list(inner.values())
    if level:
        raise DecodeError("range", TOO_DEEP)


def limit_text_depth(text: str | bytes | bytearray) -> None:
    """As `limit_depth`, for text that is known to be JSON."""
    data = text.encode() if isinstance(text, str) else text
    if len(data) < 8192:
        # `replace` finds a rare byte sooner than `count` does.
        opened = len(data) - len(data.replace(b"{", b"").replace(b"[", b""))
        if opened <= MAX_DEPTH:
            return
    if data.find(b"\\") >= 0:
        data = data.replace(b"\\\\", b"").replace(b'\\"', b"")
    marks = data.translate(_SAME_BRACKETS, _NOT_MARKS)
    brackets = marks.translate(None, b'"')
    if 2 * marks.count(b'""') != len(marks) - len(brackets):  # Some are inside strings.
        brackets = b"".join(marks.replace(b'""', b"").split(b'"')[::2])
    for _ in range(MAX_DEPTH):
        if not brackets:
            return
        brackets = brackets.replace(b"[]", b"")  # The innermost level.
    if brackets:
        raise DecodeError("range", TOO_DEEP)


def run(work: Callable[[Any], T], tree: Any, limit: int = MAX_DEPTH) -> T:
    """Does recursive work on a tree, once its depth is known to be within the limit."""
    limit_depth(tree, limit)
    token = verdicts.set({})
    try:
        return with_stack(work, tree)
    finally:
        verdicts.reset(token)


def with_stack(work: Callable[[Any], T], tree: Any) -> T:
    """A tree near the depth limit can need more frames than Python's default."""
    try:
        return work(tree)
    except RecursionError:
        pass
    with _stack_lock:
        frames = sys.getrecursionlimit()
        sys.setrecursionlimit(frames + _EXTRA_FRAMES)
        try:
            return work(tree)
        except RecursionError:
            raise DecodeError("range", TOO_DEEP) from None
        finally:
            sys.setrecursionlimit(frames)
