"""What types cannot express, as functions of plain values.

A check returns None, or a reason followed by the path to the fault. As in JSON Schema,
a check about one kind of value passes every other kind.
"""

import operator
import re
from collections.abc import Callable, Iterable
from functools import cache
from importlib import import_module
from math import isfinite
from typing import TYPE_CHECKING, Any, TypeAlias

from .errors import DecodeError
from .times import parse_date, parse_date_time
from .trees import UUID_SYNTAX, is_decimal, kind_of, plain, run, verdicts

if TYPE_CHECKING:
    from decimal import Decimal

Fault: TypeAlias = tuple[Any, ...] | None
Check: TypeAlias = Callable[[Any], Fault]
Search: TypeAlias = Callable[[str], object]

_NUMBER = (int, float)


def regex(source: str, engine: str = "re") -> Search:
    """A search that is compiled when it is first used."""
    compiled = cache(lambda: import_module(engine).compile(source))
    return lambda text: compiled().search(text)


def _rule(classes: tuple[type, ...], holds: Callable[[Any], Any], reason: str) -> Check:
    fault = (reason,)
    return lambda value: fault if type(value) in classes and not holds(value) else None


def _each(check: Check, holder: Any, steps: Iterable[Any]) -> Fault:
    for step in steps:
        if fault := check(plain(holder[step])):
            return fault[0], step, *fault[1:]
    return None


def _keys(value: Any) -> list[str]:
    return sorted(k for k in value if isinstance(k, str)) if type(value) is dict else []


def has_kind(*kinds: str) -> Check:
    fault = (f"expected {' or '.join(kinds)}",)
    return lambda value: None if kind_of(value) in kinds else fault


def among(*values: Any) -> Check:
    kinds, keys = set(map(kind_of, values)), set(map(_spelling, values))
    fault = ("not one of the allowed values",)
    return lambda v: None if kind_of(v) in kinds and _spelling(v) in keys else fault


def _bound(compare: Callable[[Any, Any], Any], words: str) -> Callable[[float], Check]:
    def bound(limit: float) -> Check:
        fault = (f"must be {words} {limit}",)

        def check(value: Any) -> Fault:
            if type(value) in _NUMBER:
                return None if compare(value, limit) else fault
            # Beside a decimal, a double stands for its shortest spelling.
            if is_decimal(value) and not compare(value, type(value)(repr(limit))):
                return fault
            return None

        return check

    return bound


minimum = _bound(operator.ge, "at least")
maximum = _bound(operator.le, "at most")
exclusive_minimum = _bound(operator.gt, "more than")
exclusive_maximum = _bound(operator.lt, "less than")


def _sizes(cls: type, unit: str) -> tuple[Callable[[int], Check], ...]:
    return (
        lambda n: _rule((cls,), lambda v: len(v) >= n, f"needs at least {n} {unit}"),
        lambda n: _rule((cls,), lambda v: len(v) <= n, f"allows at most {n} {unit}"),
    )


min_length, max_length = _sizes(str, "characters")
min_items, max_items = _sizes(list, "items")
min_properties, max_properties = _sizes(dict, "fields")


def multiple_of(divisor: float) -> Check:
    """Divides the shortest decimal spellings, so that 0.15 is a multiple of 0.05."""
    from decimal import Decimal
    from fractions import Fraction

    def exact(number: float) -> Fraction:
        return Fraction(number if isinstance(number, int) else repr(number))

    def holds(value: float | Decimal) -> bool:
        if isinstance(value, Decimal):
            from .decimals import is_multiple

            return value.is_finite() and is_multiple(value, divisor)
        finite = isinstance(value, int) or isfinite(value)
        return finite and exact(value) % exact(divisor) == 0

    return _rule((*_NUMBER, Decimal), holds, f"must be a multiple of {divisor}")


def fits_double() -> Check:
    """Passes a decimal that is written back with its value once it is read as a double.

    A writer gives a double's shortest spelling or, below 10^21, perhaps all its digits.
    """
    from decimal import Decimal

    def holds(value: float | Decimal) -> bool:
        exact = Decimal(repr(value) if isinstance(value, float) else value)
        if not exact.is_finite():
            return True
        double = float(exact)
        is_whole = 2**53 <= abs(double) < 1e21
        return exact == Decimal(repr(double)) and (not is_whole or exact == int(double))

    return _rule((*_NUMBER, Decimal), holds, "would be rounded as a double")


def pattern(search: Search) -> Check:
    return _rule((str,), search, "does not match the pattern")


def has_format(name: str) -> Check:
    def holds(text: str) -> bool:
        if name == "uuid":
            return re.fullmatch(UUID_SYNTAX, text) is not None
        try:
            (parse_date if name == "date" else parse_date_time)(text)
        except DecodeError as error:
            return error.kind == "range"
        return True

    return _rule((str,), holds, f"expected a {name}")


def _spelling(value: Any) -> str:
    """Equal for equal JSON. Only the hash of a string cannot be made to collide."""
    cls = type(value := plain(value))
    if cls is dict:
        entries = [f"{plain(key)!r}:{_spelling(item)}" for key, item in value.items()]
        return f"{{{','.join(sorted(entries))}}}"
    if cls is list:
        return f"[{','.join([_spelling(item) for item in value])}]"
    if cls is int or cls is float and value.is_integer():
        return hex(int(value))
    if cls is not str and is_decimal(value):
        return _decimal_spelling(value)
    return repr(value)


def _decimal_spelling(value: "Decimal") -> str:
    # Far past any double, an exponent alone would make a huge integer.
    if kind_of(value) == "integer" and value.adjusted() < 400:
        return hex(int(value))
    sign, digits, _ = value.as_tuple()
    significant = "".join(map(str, digits)).rstrip("0")
    return f"Decimal({sign},{significant},{value.adjusted()})"


def unique_items() -> Check:
    def holds(items: list[Any]) -> bool:
        return len(set(map(_spelling, items))) == len(items)

    return _rule((list,), holds, "the items must all differ")


def item(index: int, check: Check) -> Check:
    return lambda v: _each(check, v, [index] if _length(v) > index else [])


def items_from(index: int, check: Check) -> Check:
    return lambda value: _each(check, value, range(index, _length(value)))


def _length(value: Any) -> int:
    return len(value) if type(value) is list else 0


def contains(check: Check, least: int, most: int) -> Check:
    def holds(items: list[Any]) -> bool:
        count = len([1 for each in items if not check(plain(each))])
        return count >= least and (most < 0 or count <= most)

    return _rule((list,), holds, "has the wrong number of matching items")


def required(*keys: str) -> Check:
    def check(value: Any) -> Fault:
        for key in keys if type(value) is dict else ():
            if key not in value:
                return "a required field is missing", key
        return None

    return check


def prop(key: str, check: Check) -> Check:
    return lambda v: _each(check, v, [key]) if type(v) is dict and key in v else None


def prop_names(check: Check) -> Check:
    def names(value: Any) -> Fault:
        faulty = (key for key in _keys(value) if check(key))
        return next((("this key is not allowed", key) for key in faulty), None)

    return names


def pattern_props(search: Search, check: Check) -> Check:
    return lambda value: _each(check, value, filter(search, _keys(value)))


def other_props(keys: Iterable[str], searches: list[Search], check: Check) -> Check:
    declared = frozenset(keys)

    def is_other(key: str) -> bool:
        return key not in declared and not any(search(key) for search in searches)

    return lambda value: _each(check, value, filter(is_other, _keys(value)))


def all_of(*checks: Check) -> Check:
    def check(value: Any) -> Fault:
        for part in checks:
            if fault := part(value):
                return fault
        return None

    return check


def _counting(checks: Iterable[Check], stop: int, wanted: int, reason: str) -> Check:
    def check(value: Any) -> Fault:
        passed = 0
        for part in checks:
            passed += not part(value)
            if passed == stop:
                break
        return None if passed == wanted else (reason,)

    return check


def any_of(*checks: Check) -> Check:
    return _counting(checks, 1, 1, "matches no allowed form")


def one_of(*checks: Check) -> Check:
    return _counting(checks, 2, 1, "must match exactly one form")


def none_of(*checks: Check) -> Check:
    return _counting(checks, 1, 0, "matches a forbidden form")


def if_else(condition: Check, then: Check, otherwise: Check) -> Check:
    return lambda value: otherwise(value) if condition(value) else then(value)


def matches(validator: Callable[[], Check]) -> Check:
    """Refers to a named check, which may be defined later or refer to itself."""

    def check(value: Any) -> Fault:
        named = validator()
        if type(value) is not dict and type(value) is not list:
            return named(value)
        if (known := verdicts.get()) is None:
            return run(check, value)
        if (key := (named, id(value))) not in known:
            # Holding the value keeps its id from being used again.
            known[key] = named(value), value
        fault: Fault = known[key][0]
        return fault

    return check
