"""What `Respell`, `Cast` and `Scale` make of a value. Each gives None where it is not exact."""

import re
from datetime import UTC, datetime, timedelta
from fractions import Fraction
from typing import Any

from ..ir.formats import has_format
from ..ir.values import SAFE_INTEGER

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_INTEGERS = range(-(2**63), 2**64)
_SECONDS = range(-62135596800, 253402300800)
"""The years 1 to 9999."""


def respelled(format: str, value: Any) -> str | None:
    if format == "uuid":
        return value.lower() if isinstance(value, str) and has_format("uuid", value) else None
    instant = _instant(value)
    return _date_time(*instant) if instant else None


def cast(to: str, per_second: int, value: Any) -> Any:
    if to == "integer":
        # Only the one spelling that would come back.
        plain = isinstance(value, str) and re.fullmatch(r"0|-?[1-9][0-9]{0,19}", value)
        return int(value) if plain and int(value) in _INTEGERS else None
    digits = len(str(per_second)) - 1
    if to == "epoch":
        if (instant := _instant(value)) is None or len(instant[1]) > digits:
            return None
        return instant[0] * per_second + int(instant[1].ljust(digits, "0") or 0)
    if (number := _integer(value)) is None:
        return None
    if to == "string":
        return str(number)
    seconds, rest = divmod(number, per_second)
    return _date_time(seconds, str(rest).zfill(digits).rstrip("0")) if seconds in _SECONDS else None


def scaled(times: int, over: int, value: Any) -> int | float | None:
    """A double counts as its shortest spelling. The result is an integer of 64 bits, or else a
    double whose shortest spelling it is."""
    if isinstance(value, bool) or not isinstance(value, int | float):
        return None
    exact = Fraction(repr(value)) * times / over
    if exact.denominator == 1 and exact.numerator in _INTEGERS:
        return exact.numerator
    try:
        return float(exact) if Fraction(repr(float(exact))) == exact else None
    except OverflowError:
        return None


def _integer(value: Any) -> int | None:
    if isinstance(value, float) and value.is_integer() and abs(value) < SAFE_INTEGER:
        return int(value)
    return value if type(value) is int and value in _INTEGERS else None


def _instant(value: Any) -> tuple[int, str] | None:
    """The seconds since 1970, and the digits of their fraction."""
    if not isinstance(value, str) or not has_format("date-time", value):
        return None
    fraction = re.search(r"\.([0-9]+)", value)
    try:
        moment = datetime.fromisoformat(re.sub(r"\.[0-9]+", "", value).upper())
    except ValueError:
        return None  # a leap second, or the year 0
    seconds = (moment - _EPOCH) // timedelta(seconds=1)
    return (seconds, fraction[1].rstrip("0") if fraction else "") if seconds in _SECONDS else None


def _date_time(seconds: int, fraction: str) -> str:
    text = (_EPOCH + timedelta(seconds=seconds)).isoformat().removesuffix("+00:00")
    return f"{text}.{fraction}Z" if fraction else f"{text}Z"
