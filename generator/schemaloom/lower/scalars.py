"""Strings and numbers: which native type holds them."""

from collections.abc import Collection, Sequence

from ..ir.checks import Check, call
from ..ir.formats import CHECKED_FORMATS
from ..ir.types import Enum, Integer, Shape, String
from ..ir.values import SAFE_INTEGER, Value
from ..load.dialects import OPEN_ENUM
from .conjunction import Conjunction
from .members import enum_of, member_notes


def integer_type(formats: Collection[str], checks: Sequence[Check]) -> Integer:
    lows = [check.args[0] for check in checks if check.op.endswith("minimum")]
    highs = [check.args[0] for check in checks if check.op.endswith("maximum")]
    low, high = max(lows, default=None), min(highs, default=None)
    if low is not None and high is not None and max(abs(low), abs(high)) < SAFE_INTEGER:
        return Integer()
    past_int64 = high is not None and high >= 2**63 and low is not None and low >= 0
    unsigned = past_int64 or ("uint64" in formats and (high is None or high >= 2**63))
    large_bound = any(abs(bound) >= SAFE_INTEGER for bound in lows + highs)
    return Integer(unsigned or large_bound or "int64" in formats or "uint64" in formats, unsigned)


def open_enum(whole: Conjunction, shape: Shape) -> Enum | None:
    """A plain string or integer for which the schema lists some of the values."""
    listed = [Value.of(value) for _, values in whole.each(OPEN_ENUM) for value in values]
    if listed and shape == String():
        listed = [value for value in listed if value.kind == "string"]
    elif listed and shape == Integer():
        listed = [v for v in listed if v.kind == "integer" and abs(v.data) < SAFE_INTEGER]
    else:
        return None
    values = list(dict.fromkeys(listed))
    return enum_of(values, member_notes(whole.atoms), is_open=True) if values else None


def string_type(formats: Collection[str], checks: Sequence[Check]) -> tuple[String, list[Check]]:
    """A native type respells its text, so text that is constrained further stays a string."""
    checked = [name for name in CHECKED_FORMATS if name in formats]
    if len(checked) == 1 and not checks:
        return String(checked[0]), []
    plain = String("duration" if "duration" in formats else None)
    return plain, [call("has_format", name) for name in checked]
