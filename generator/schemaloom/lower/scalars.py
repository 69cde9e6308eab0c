"""Strings and numbers: which native type holds them."""

from collections.abc import Collection, Sequence

from ..ir.checks import Check, call
from ..ir.formats import CHECKED_FORMATS
from ..ir.types import Integer, String
from ..ir.values import SAFE_INTEGER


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


def string_type(formats: Collection[str], checks: Sequence[Check]) -> tuple[String, list[Check]]:
    """A native type respells its text, so text that is constrained further stays a string."""
    checked = [name for name in CHECKED_FORMATS if name in formats]
    if len(checked) == 1 and not checks:
        return String(checked[0]), []
    plain = String("duration" if "duration" in formats else None)
    return plain, [call("has_format", name) for name in checked]
