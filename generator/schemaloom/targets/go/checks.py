"""Checks as calls on the runtime, and the package-level variables that hold them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from ...ir.checks import Check, call
from ...ir.evaluate import SIZES
from ..layout import Doc, width_of
from ..naming import pascal
from ..syntax import CheckSyntax
from . import escapes
from .escapes import literal, slice_of, string
from .names import Helpers

_FUNCTIONS = {"required": "HasKeys", "item": "ItemAt"}
_MOST = 2**53
"""More items than any message has, and a constant that every Go compiler takes."""


@dataclass(frozen=True)
class Variable:
    name: str
    value: str


def variable(name: str, value: Doc, depth: int = 0) -> Variable:
    head = " " * width_of(f"var {name} = ")
    return Variable(name, escapes.text_of([head, value], depth).removeprefix(head))


def kind_name(kind: str) -> str:
    return f"wire.{kind.capitalize()}s"


def _regex(source: str) -> Doc:
    from ... import patterns

    translation = patterns.translate(source, "go")
    engine = "Backtracking" if translation.extended else "RE2"
    return f"wire.{engine}({string(translation.source)})"


class _Syntax(CheckSyntax):
    """Go's arguments are typed, so a few checks need more than their own spelling."""

    def print(self, part: Any) -> Doc:
        match part:
            case Check("has_kind", kinds):
                return self.call(part.op, [kind_name(kind) for kind in kinds])
            case Check("other_props", (keys, regexes, check)):
                known = slice_of("string", [string(key) for key in keys])
                matched = slice_of("wire.Regex", [self.print(regex) for regex in regexes])
                return self.call(part.op, [known, matched, self.print(check)])
            case Check("contains", (check, *limits)):
                return self.call(part.op, [self.print(check), *map(_count, limits)])
            case Check(op, (limit,)) if op in SIZES:
                return self.call(op, [_count(limit)])
        return super().print(part)


def _count(limit: float) -> str:
    return str(int(min(limit, _MOST)))


def _call(op: str, arguments: Sequence[Doc]) -> Doc:
    return escapes.call(f"wire.{_FUNCTIONS.get(op) or pascal(op)}", arguments)


class Checks:
    """Prints the checks of one binding or one hop."""

    def __init__(self, validators: Mapping[str, Check], helpers: Helpers, label: str = "") -> None:
        self._validators, self._helpers = validators, helpers
        self._names = {name: helpers.take("valid", f"{name} {label}") for name in validators}
        self._pending: list[Variable] = []
        self.print = _Syntax(
            call=_call,
            string=string,
            number=literal,
            value=lambda value: literal(value.data),
            regex=_regex,
            validator=lambda name: f"wire.Matches(&{self._names[name]})",
            sequence=lambda items: slice_of("any", items),
        ).print

    def hold(self, checks: Sequence[Check], text: str) -> str:
        """The name of a new variable, so that a check is built once and not for each message."""
        name = self._helpers.take("check", text)
        self._pending.append(variable(name, self.print(call("all_of", *checks))))
        return name

    def drain(self) -> list[Variable]:
        """The variables made since the last call."""
        pending, self._pending = self._pending, []
        return pending

    def validators(self) -> list[Variable]:
        return [
            variable(self._names[name], self.print(check), 1)
            for name, check in self._validators.items()
        ]
