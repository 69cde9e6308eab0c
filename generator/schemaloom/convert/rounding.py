"""The check that a value loses no digit where its decimals are read as doubles."""

from collections.abc import Callable
from functools import cached_property

from ..ir.checks import ALWAYS, Check, call, matches
from ..ir.schema import Schema
from ..ir.types import (
    Checked,
    ListOf,
    MapOf,
    Nullable,
    Number,
    Record,
    Ref,
    Shape,
    Tuple,
    Union,
    walk,
)

DOUBLES = "doubles"
"""The first word in the name of such a check's validator. A definition's id follows."""


class Rounding:
    def __init__(self, source: Schema, in_source: Callable[[Check], Check]) -> None:
        self._source, self._in_source = source, in_source

    @cached_property
    def _with_decimals(self) -> set[str]:
        """The definitions that hold a decimal, at any depth."""
        users: dict[Shape, list[str]] = {}
        for name, definition in self._source.definitions.items():
            for part in walk(definition.body):
                if isinstance(part, Ref | Number):
                    users.setdefault(part, []).append(name)
        found = users.pop(Number(decimal=True), [])
        for name in found:
            found += users.pop(Ref(name), ())
        return set(found)

    def check_of(self, shape: Shape) -> Check:
        """Passes a value of the source's if a double holds each of its decimals."""
        match shape:
            case Number(decimal=True):
                return call("fits_double")
            case Ref(name) if name in self._with_decimals:
                return matches(f"{DOUBLES} {name}")
            case Nullable(inner) | Checked(inner, _):
                return self.check_of(inner)
            case ListOf(item):
                return call("items_from", 0, self.check_of(item))
            case MapOf(inner):
                return call("other_props", (), (), self.check_of(inner))
            case Tuple(items, _, rest):
                parts = [call("item", at, self.check_of(item)) for at, item in enumerate(items)]
                others = self.check_of(rest) if rest else ALWAYS
                return call("all_of", *parts, call("items_from", len(items), others))
            case Record(fields, extra):
                parts = [call("prop", m.key, self.check_of(m.type)) for m in fields]
                keys = tuple(m.key for m in fields)
                others = self.check_of(extra) if extra else ALWAYS
                return call("all_of", *parts, call("other_props", keys, (), others))
            case Union(branches, _):
                return call("all_of", *(self._of_branch(branch.type) for branch in branches))
        return ALWAYS

    def _of_branch(self, shape: Shape) -> Check:
        """Another branch may have a wide integer where this one has a decimal."""
        fits = self._in_source(self._source.check_of(shape))
        return call("if_else", fits, self.check_of(shape), ALWAYS)
