"""Dates, date-times and durations, to and from their text."""

import re
from datetime import UTC, date, datetime, timedelta, tzinfo
from functools import cache
from typing import Any, Self, SupportsIndex

from .errors import DecodeError

_DATE = r"([0-9]{4})-([0-9]{2}-[0-9]{2})"
_CLOCK = r"(?:[01][0-9]|2[0-3]):[0-5][0-9]"
_DATE_TIME = rf"{_DATE}[Tt]({_CLOCK}):([0-5][0-9]|60)(?:\.([0-9]+))?([Zz]|[+-]{_CLOCK})"
_AMOUNT = r"([0-9]+(?:[.,][0-9]+)?)"
_DURATION = (
    rf"([+-]?)P(?=.)(?:{_AMOUNT}W)?(?:{_AMOUNT}D)?"
    rf"(?:T(?=.)(?:{_AMOUNT}H)?(?:{_AMOUNT}M)?(?:{_AMOUNT}S)?)?"
)
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MAX_OFFSET = timedelta(hours=18)
_compiled = cache(re.compile)


class NanoDateTime(datetime):
    """A datetime that is finer than a microsecond. Arithmetic drops the excess."""

    nanosecond = 0
    """From 0 to 999, on top of `microsecond`."""

    @classmethod
    def of(cls, moment: datetime, nanosecond: int) -> Self:
        if not 0 <= nanosecond <= 999:
            raise ValueError("nanosecond must be in 0..999")
        exact = cls.combine(moment, moment.timetz())
        exact.nanosecond = nanosecond
        return exact

    def astimezone(self, tz: tzinfo | None = None) -> Self:
        return self.of(super().astimezone(tz), self.nanosecond)

    def __eq__(self, other: object) -> bool:
        same_excess = self.nanosecond == getattr(other, "nanosecond", 0)
        return same_excess and super().__eq__(other) is True

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __hash__(self) -> int:
        return super().__hash__()

    def __reduce_ex__(self, protocol: SupportsIndex) -> tuple[Any, ...]:
        return (*super().__reduce_ex__(protocol), vars(self))


def parse_date(text: str) -> date:
    if match := _compiled(_DATE).fullmatch(text):
        try:
            # Year 0000 has the calendar of 2000.
            day = date.fromisoformat(f"2000-{match[2]}" if match[1] == "0000" else text)
        except ValueError:
            pass
        else:
            if match[1] == "0000":
                raise DecodeError("range", "year 0000 cannot be held")
            return day
    raise DecodeError("invalid", "expected a date, as YYYY-MM-DD")


def parse_date_time(text: str) -> datetime:
    if not (match := _compiled(_DATE_TIME).fullmatch(text)):
        raise DecodeError("invalid", "expected an RFC 3339 date-time with an offset")
    parse_date(text[:10])
    fraction = (match[5] or "").rstrip("0")
    if match[4] == "60" or len(fraction) > 9:
        raise DecodeError("range", "a leap second, or finer than a nanosecond")
    moment = holdable(datetime.fromisoformat(text.upper()))
    if len(fraction) > 6:
        return NanoDateTime.of(moment, int(fraction[6:].ljust(3, "0")))
    return moment


def holdable(moment: datetime) -> datetime:
    """The same instant, if RFC 3339 can spell it and every binding can read it."""
    offset = moment.utcoffset()
    if offset is None:
        raise DecodeError("invalid", "expected a date-time with an offset")
    if abs(offset) > _MAX_OFFSET:
        raise DecodeError("range", "the offset is more than 18 hours")
    return moment.astimezone(UTC) if offset.seconds % 60 else moment


def from_timestamp(timestamp: Any) -> datetime:
    """Reads a `msgpack.Timestamp` as UTC."""
    microseconds, excess = divmod(timestamp.nanoseconds, 1000)
    try:
        moment = _EPOCH + timedelta(0, timestamp.seconds, microseconds)
    except OverflowError:
        raise DecodeError("range", "the year is outside 1 to 9999") from None
    return NanoDateTime.of(moment, excess) if excess else moment


def format_date_time(moment: datetime) -> str:
    text = datetime.isoformat(holdable(moment), "T", "microseconds")
    digits = f"{text[19:26]}{getattr(moment, 'nanosecond', 0):03}".rstrip("0")
    return text[:19] + digits.rstrip(".") + text[26:].replace("+00:00", "Z")


def parse_duration(text: str) -> timedelta:
    """Reads ISO 8601, such as `P400DT90.5S` or `-PT90S`, to the nearest microsecond."""
    from decimal import Decimal

    if not (match := _compiled(_DURATION).fullmatch(text)):
        reason = "expected an ISO 8601 duration with no years or months"
        raise DecodeError("invalid", reason)
    amounts = (Decimal(part.replace(",", ".")) for part in match.groups("0")[1:])
    units = (604800, 86400, 3600, 60, 1)
    try:
        seconds = sum(n * unit for n, unit in zip(amounts, units, strict=True))
        span = timedelta(microseconds=round(seconds * 1_000_000))
        return -span if match[1] == "-" else span
    except ArithmeticError:
        raise DecodeError("range", "the duration is too long") from None


def format_duration(span: timedelta) -> str:
    sign, span = ("-", -span) if span.days < 0 else ("", span)
    days = f"{span.days}D" if span.days else ""
    seconds = f"{span.seconds}.{span.microseconds:06}".rstrip("0").rstrip(".")
    return f"{sign}P{days}T{seconds}S"
