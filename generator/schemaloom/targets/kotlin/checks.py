"""Checks as calls on the runtime, and the named functions that hold the large or shared ones."""

from collections.abc import Mapping, Sequence
from typing import Any, cast

from ...ir.checks import Check
from .. import naming
from ..syntax import CheckSyntax
from .code import Code, assign, block, call, flat, lay, literal, number, varargs
from .escapes import function_name, shortened, string

_VARARGS = {"has_kind": "JsonKind", "among": "Any?", "required": "String"} | dict.fromkeys(
    ("all_of", "any_of", "one_of", "none_of"), "TreeCheck"
)
_LONGEST_IN_PLACE = 60
_LONGEST_NAME = 50


def kind(name: str) -> str:
    return f"JsonKind.{name.upper()}"


def _call(op: str, args: Sequence[Code]) -> Code:
    if op == "has_kind":
        args = [kind(flat(arg).strip('"')) for arg in args]
    return call(function_name(op), *(varargs(args, _VARARGS[op]) if op in _VARARGS else args))


def _regex(source: str) -> Code:
    from ... import patterns

    return call("regex", string(patterns.translate(source, "java").source))


def _set(items: Sequence[Code]) -> Code:
    element = "String" if items and isinstance(items[0], str) else "TextPattern"
    return call("setOf", *varargs(items, element))


class Checks:
    """Prints the checks of one scope, and collects the functions that they call."""

    def __init__(self, modifier: str) -> None:
        self._modifier = modifier
        self._validators: Mapping[str, Check] = {}
        self._prefix = ""
        self._names: dict[str | Check, str] = {}
        self._taken: set[str] = set()
        self._pending: list[tuple[str, Check]] = []
        self._functions: dict[str, str] = {}
        # CheckSyntax only hands each printed part to the next callback, so any type will do.
        callbacks = cast(Any, (_call, string, number, literal, _regex, self._validator, _set))
        self._syntax = CheckSyntax(*callbacks)

    def use(self, validators: Mapping[str, Check], prefix: str) -> None:
        """From here on, `matches` refers to these."""
        self._finish()
        self._validators, self._prefix, self._names = validators, prefix, {}

    def once(self, check: Check) -> Code:
        """For a place that is evaluated only once."""
        return self._syntax.print(check)

    def often(self, check: Check, place: str) -> Code:
        """For a place that is evaluated for each value: a large check is built only once."""
        code = self.once(check)
        if check.op == "matches" or len(flat(code)) <= _LONGEST_IN_PLACE:
            return code
        return self._named(check, f"check {place}", check)

    def functions(self) -> list[str]:
        self._finish()
        return [self._functions[name] for name in sorted(self._functions)]

    def _validator(self, name: str) -> str:
        return self._named(name, f"{self._prefix} {name}", self._validators[name])

    def _named(self, subject: str | Check, text: str, check: Check) -> str:
        if subject not in self._names:
            claim = naming.Claim(text, text, lambda t: shortened(function_name(t), _LONGEST_NAME))
            name = next(option for option in claim.options() if option not in self._taken)
            self._names[subject] = name
            self._taken.add(name)
            self._pending.append((name, check))
        return f"{self._names[subject]}()"

    def _finish(self) -> None:
        while self._pending:
            name, check = self._pending.pop()
            body = block(call("checks.named", string(name)), self.once(check))
            self._functions[name] = lay(
                assign(f"{self._modifier} fun {name}(): TreeCheck", body), 0
            )
