"""What each check means. The generator uses this on defaults, rule values and samples."""

import operator
import sys
from collections.abc import Callable, Iterable
from fractions import Fraction
from typing import Any

from .checks import Check, Regex
from .formats import has_format
from .values import SAFE_INTEGER, Value, kind_of

COMPARISONS: dict[str, Callable[[Any, Any], bool]] = {
    "minimum": operator.ge,
    "exclusive_minimum": operator.gt,
    "maximum": operator.le,
    "exclusive_maximum": operator.lt,
}
SIZES: dict[str, type] = {
    f"{end}_{measure}": kind
    for measure, kind in (("length", str), ("items", list), ("properties", dict))
    for end in ("min", "max")
}


def search(regex: Regex, text: str) -> bool:
    from .. import patterns

    return patterns.search(regex.source, text)


def is_multiple(number: float, divisor: float) -> bool:
    """Divides the shortest decimal spellings, so that 0.15 is a multiple of 0.05."""
    return Fraction(repr(number)) % Fraction(repr(divisor)) == 0


def fits_double(number: float) -> bool:
    """Whether a decimal that is read as a double is written back with the same value.

    A writer gives a double's shortest spelling or, below 10^21, perhaps all its digits.
    """
    if abs(number) < SAFE_INTEGER:
        return True
    if abs(number) > sys.float_info.max:
        return False
    double, exact = float(number), Fraction(repr(number))
    return exact == Fraction(repr(double)) and (abs(double) >= 1e21 or exact == double)


class Evaluator:
    def __init__(self, look_up: Callable[[str], Check]) -> None:
        self._look_up = look_up

    def passes(self, check: Check, data: Any) -> bool:
        return _Run(self._look_up).passes(check, data)


class _Run:
    """One evaluation. It remembers each validator's verdict, or unions could take 2^n steps."""

    def __init__(self, look_up: Callable[[str], Check]) -> None:
        self._look_up = look_up
        self._verdicts: dict[tuple[str, int], bool] = {}

    def passes(self, check: Check, data: Any) -> bool:
        op, args = check.op, check.args
        if op == "has_kind":
            return kind_of(data) in args
        if op == "among":
            return Value.of(data) in check.members
        if op == "matches":
            key = (args[0].name, id(data))
            if key not in self._verdicts:
                self._verdicts[key] = self.passes(self._look_up(args[0].name), data)
            return self._verdicts[key]
        if op in ("all_of", "any_of", "none_of"):
            stop_at = op != "all_of"
            for part in args:
                if self.passes(part, data) == stop_at:
                    return op == "any_of"
            return op != "any_of"
        if op == "one_of":
            return sum(self.passes(part, data) for part in args) == 1
        if op == "if_else":
            return self.passes(args[1] if self.passes(args[0], data) else args[2], data)
        if op in SIZES:
            if not isinstance(data, SIZES[op]):
                return True
            size = len(data)  # type: ignore[arg-type]
            return bool(size >= args[0] if op.startswith("min") else size <= args[0])
        if isinstance(data, dict):
            return self._on_object(op, args, data)
        if isinstance(data, list):
            return self._on_array(op, args, data)
        if isinstance(data, str):
            if op == "pattern":
                return search(args[0], data)
            return op != "has_format" or has_format(args[0], data)
        if data is None or isinstance(data, bool):
            return True
        if op in COMPARISONS:
            return COMPARISONS[op](data, args[0])
        if op == "fits_double":
            return fits_double(data)
        return op != "multiple_of" or is_multiple(data, args[0])

    def _each(self, check: Check, values: Iterable[Any]) -> bool:
        return all(self.passes(check, value) for value in values)

    def _on_object(self, op: str, args: tuple[Any, ...], data: dict[str, Any]) -> bool:
        if op == "prop":
            return args[0] not in data or self.passes(args[1], data[args[0]])
        if op == "required":
            return all(key in data for key in args)
        if op == "prop_names":
            return self._each(args[0], data)
        if op == "pattern_props":
            return self._each(args[1], (data[key] for key in data if search(args[0], key)))
        if op == "other_props":
            keys, regexes, check = args
            others = (k for k in data if k not in keys and not any(search(r, k) for r in regexes))
            return self._each(check, (data[key] for key in others))
        return True

    def _on_array(self, op: str, args: tuple[Any, ...], data: list[Any]) -> bool:
        if op == "item":
            return self._each(args[1], data[args[0] : args[0] + 1])
        if op == "items_from":
            return self._each(args[1], data[args[0] :])
        if op == "contains":
            check, least, most = args
            count = sum(self.passes(check, item) for item in data)
            return bool(count >= least and (most < 0 or count <= most))
        return op != "unique_items" or len({Value.of(item) for item in data}) == len(data)
