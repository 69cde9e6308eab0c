"""One value in another form. Each function gives None where that would not be exact."""

import re
from datetime import UTC, datetime, timedelta
from typing import Any

from .errors import DecodeError
from .trees import UUID_SYNTAX, plain

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_INTEGERS = range(-(2**63), 2**64)
_SECONDS = range(-62135596800, 253402300800)
"""The years 1 to 9999."""
_CLOCK = r"(?:[01][0-9]|2[0-3]):[0-5][0-9]"
_DAY = r"[0-9]{4}-[0-9]{2}-[0-9]{2}"
_DATE_TIME = rf"({_DAY}[Tt]{_CLOCK}:[0-5][0-9])(?:\.([0-9]+))?([Zz]|[+-]{_CLOCK})"


def lower_uuid(value: Any) -> str | None:
    text = plain(value)
    is_uuid = isinstance(text, str) and re.fullmatch(UUID_SYNTAX, text)
    return text.lower() if is_uuid else None


def in_utc(value: Any) -> str | None:
    instant = _instant(value)
    return _date_time(*instant) if instant else None


def to_text(value: Any) -> str | None:
    number = _integer(value)
    return None if number is None else str(number)


def to_integer(value: Any) -> int | None:
    """Takes only the one spelling that would come back."""
    text = plain(value)
    is_plain = isinstance(text, str) and re.fullmatch(r"0|-?[1-9][0-9]{0,19}", text)
    return int(text) if is_plain and int(text) in _INTEGERS else None


def to_date_time(value: Any, per_second: int) -> str | None:
    if (number := _integer(value)) is None:
        return None
    seconds, rest = divmod(number, per_second)
    fraction = str(per_second + rest)[1:].rstrip("0")
    return _date_time(seconds, fraction) if seconds in _SECONDS else None


def to_epoch(value: Any, per_second: int) -> int | None:
    digits = len(str(per_second)) - 1
    if (instant := _instant(value)) is None or len(instant[1]) > digits:
        return None
    return instant[0] * per_second + int(instant[1].ljust(digits, "0") or 0)


def scaled(value: Any, times: int, over: int) -> int | float | None:
    """A float counts as its shortest spelling, both going in and coming out."""
    from decimal import Decimal
    from fractions import Fraction

    number = value if isinstance(value, Decimal) else plain(value)
    if type(number) not in (int, float, Decimal):
        return None
    number = Decimal(repr(number) if type(number) is float else number)
    # Far past any double, an exponent alone would make a huge fraction.
    if not number.is_finite() or (number and abs(number.adjusted()) > 400):
        return None
    exact = Fraction(number) * times / over
    if exact.denominator == 1 and exact.numerator in _INTEGERS:
        return exact.numerator
    try:
        return float(exact) if Fraction(repr(float(exact))) == exact else None
    except OverflowError:
        return None


def _integer(value: Any) -> int | None:
    number = plain(value)
    if type(number) is float and number.is_integer() and abs(number) < 2**53:
        return int(number)
    return number if type(number) is int and number in _INTEGERS else None


def _instant(value: Any) -> tuple[int, str] | None:
    """The seconds since 1970, and the digits of their fraction."""
    try:
        text = plain(value)
        if not isinstance(text, str) or not (match := re.fullmatch(_DATE_TIME, text)):
            return None
        moment = datetime.fromisoformat(f"{match[1]}{match[3]}".upper())
    except (DecodeError, ValueError):
        return None
    seconds = (moment - _EPOCH) // timedelta(seconds=1)
    return (seconds, (match[2] or "").rstrip("0")) if seconds in _SECONDS else None


def _date_time(seconds: int, fraction: str) -> str:
    text = (_EPOCH + timedelta(seconds=seconds)).isoformat().removesuffix("+00:00")
    return f"{text}.{fraction}Z" if fraction else f"{text}Z"
