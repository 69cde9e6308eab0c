"""The closed set of checks: what types cannot express, as predicates on plain value trees.

As in JSON Schema, a check about one kind of value passes every other kind.

    has_kind(*kinds)                      among(*values)
    minimum(n)   exclusive_minimum(n)     maximum(n)   exclusive_maximum(n)   multiple_of(n)
    fits_double()                         only in converters
    min_length(n)   max_length(n)         pattern(regex)   has_format(name)
    min_items(n)   max_items(n)           unique_items()
    item(index, check)                    items_from(index, check)
    contains(check, least, most)          `most` is -1 for no limit
    min_properties(n)   max_properties(n) required(*keys)
    prop(key, check)                      prop_names(check)
    pattern_props(regex, check)           other_props(keys, regexes, check)
    all_of(*checks)   any_of(*checks)     one_of(*checks)   none_of(*checks)
    if_else(condition, then, otherwise)   matches(validator)

`evaluate.py` defines what each one means.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from .values import ALL_KINDS, Kind, in_order


@dataclass(frozen=True)
class Regex:
    """An ECMA-262 pattern."""

    source: str


@dataclass(frozen=True)
class Validator:
    """The name of a check in a table, which is how checks recurse and are shared."""

    name: str


@dataclass(frozen=True)
class Check:
    """An argument is a str, int, float, Value, Regex, Validator, Check, or a tuple of those."""

    op: str
    args: tuple[Any, ...] = ()

    def __hash__(self) -> int:
        return self._hash

    @cached_property
    def _hash(self) -> int:
        return hash((self.op, self.args))

    @cached_property
    def members(self) -> frozenset[Any]:
        """The arguments as a set, since `among` can have thousands."""
        return frozenset(self.args)

    def walk(self) -> Iterator["Check"]:
        yield self
        for arg in self.args:
            if isinstance(arg, Check):
                yield from arg.walk()

    def substitute(self, replace: Callable[[str], "Check"]) -> "Check":
        """This check with `replace(name)` in the place of each `matches(name)`."""
        if self.op == "matches":
            return replace(self.args[0].name)
        args = [arg.substitute(replace) if isinstance(arg, Check) else arg for arg in self.args]
        return call(self.op, *args)


ALWAYS = Check("all_of")
NEVER = Check("any_of")
_APPLICATORS = {"item", "items_from", "prop", "prop_names", "pattern_props", "other_props"}


def call(op: str, *args: Any) -> Check:
    """Build a check, leaving out the parts that decide nothing."""
    if op in ("all_of", "any_of"):
        decisive = NEVER if op == "all_of" else ALWAYS
        flat = dict.fromkeys(part for arg in args for part in (arg.args if arg.op == op else [arg]))
        if decisive in flat:
            return decisive
        return next(iter(flat)) if len(flat) == 1 else Check(op, tuple(flat))
    if op in _APPLICATORS and args[-1] == ALWAYS or op == "required" and not args:
        return ALWAYS
    if op == "if_else" and args[1] == args[2]:
        return call("all_of", args[1])
    return Check(op, args)


def has_kind(kinds: Iterable[Kind]) -> Check:
    ordered = in_order(kinds)
    if not ordered:
        return NEVER
    return ALWAYS if len(ordered) == len(ALL_KINDS) else Check("has_kind", ordered)


def matches(name: str) -> Check:
    return Check("matches", (Validator(name),))


def conjuncts(checks: Iterable[Check]) -> tuple[Check, ...]:
    """The same checks as a flat list with no repeats."""
    whole = call("all_of", *checks)
    return whole.args if whole.op == "all_of" else (whole,)


def reachable(roots: Iterable[Check], look_up: Callable[[str], Check]) -> dict[str, Check]:
    """The validators that these checks need, by name."""
    found: dict[str, Check] = {}
    pending = list(roots)
    while pending:
        for part in pending.pop().walk():
            if part.op == "matches" and (name := part.args[0].name) not in found:
                found[name] = look_up(name)
                pending.append(found[name])
    return dict(sorted(found.items()))
