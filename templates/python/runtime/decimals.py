"""`format: decimal`: a number keeps its value, or is a `range` error.

pydantic reads and writes JSON's fractions as doubles, which hold 15 digits for certain.
A longer one keeps its text on the way in, and is a marked string on the way out.
"""

import json
import os
import re
from collections.abc import Callable
from contextvars import ContextVar
from decimal import Decimal, InvalidOperation
from fractions import Fraction
from typing import Any

from .errors import DecodeError
from .scalars import expect, read_number
from .trees import Spelled

_exact_floats: ContextVar[bool] = ContextVar("exact_floats", default=False)
"""Whether each float means its shortest spelling. Else it may be rounded."""
_unwritten: ContextVar[list[Decimal] | None] = ContextVar("unwritten", default=None)
"""The decimals that the tree being written cannot hold."""

_ONLY_AS_TEXT = "only JSON text holds this decimal exactly"
_SURE_DIGITS = 15
_LONG = re.compile(rb"[0-9.]{16}|[0-9][eE][+-]?[0-9]{3}")
_MARK = os.urandom(16).hex()
_MARKED = re.compile(f'"{_MARK}([^"]*)"'.encode())


def may_be_rounded(text: str | bytes | bytearray) -> bool:
    data = text.encode(errors="replace") if isinstance(text, str) else text
    return isinstance(data, bytes | bytearray) and _LONG.search(data) is not None


def parse(text: str | bytes | bytearray) -> Any:
    return json.loads(text, parse_float=Spelled)


def with_exact_floats(read: Callable[..., Any], tree: Any, **options: Any) -> Any:
    token = _exact_floats.set(True)
    try:
        return read(tree, **options)
    finally:
        _exact_floats.reset(token)


def read_decimal(value: Any) -> Decimal:
    if isinstance(value, Spelled):
        try:
            # The checks around it look at the input, and must see these digits too.
            value.decimal = Decimal(value.text)
        except InvalidOperation:
            raise DecodeError("range", "the exponent is too large") from None
        return value.decimal
    if isinstance(value, Decimal):
        if not value.is_finite():
            raise DecodeError("invalid", "not a number")
        return value
    if not isinstance(value, float):
        return Decimal(expect(value, int, "a number"))
    number = Decimal(repr(read_number(value)))
    digits = "".join(map(str, number.as_tuple().digits)).rstrip("0")
    if len(digits) > _SURE_DIGITS and not _exact_floats.get():
        raise DecodeError(
            "range", "the number was read as a double, and may be rounded"
        )
    return number


def is_multiple(value: Decimal, divisor: float) -> bool:
    """The exponent is bounded first, so that `1e999999999` is never worked out."""
    sign, digits, exponent = value.as_tuple()
    bounded = max(min(int(exponent), 2000), -2000 - len(digits))
    return Fraction(Decimal((sign, digits, bounded))) % Fraction(repr(divisor)) == 0


def _as_number(value: Decimal) -> float | None:
    read_decimal(value)
    if -(2**63) <= value < 2**64 and value == int(value):
        return int(value)
    return float(value) if Decimal(repr(float(value))) == value else None


def to_tree(dump: Callable[..., Any], value: Any, **options: Any) -> Any:
    """Fails only afterwards: a union would catch the error, and write a string."""
    unwritten: list[Decimal] = []
    token = _unwritten.set(unwritten)
    try:
        tree = dump(value, **options)
    finally:
        _unwritten.reset(token)
    if unwritten:
        raise DecodeError("range", _ONLY_AS_TEXT)
    return tree


def write(value: Decimal) -> float:
    if (number := _as_number(value)) is not None:
        return number
    # A union also tries this on the values of its other branches.
    if (unwritten := _unwritten.get()) is None or not isinstance(value, Decimal):
        raise DecodeError("range", _ONLY_AS_TEXT)
    unwritten.append(value)
    return 0


def write_marked(value: Decimal) -> float | str:
    return f"{_MARK}{value}" if (number := _as_number(value)) is None else number


def unmark(text: bytes) -> bytes:
    return _MARKED.sub(rb"\1", text)
