"""A namespace of generated code: its private names, and what it builds only once."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

from ...ir.checks import Check, Regex, Validator, call
from ...ir.evaluate import SIZES
from ...ir.values import Value
from ..naming import Claim
from .syntax import Element, Role, Syntax

_MOST = 2**53
"""More items than any message has, and a number that every language can write."""
_VARIADIC: dict[str, Element] = {
    "among": "value",
    "required": "string",
    **dict.fromkeys(("all_of", "any_of", "one_of", "none_of"), "check"),
}


@dataclass(frozen=True, order=True)
class Constant:
    """Something that is built once, at the top level of a file."""

    name: str
    value: str
    role: Role


class Scope:
    """A module in Python and TypeScript, and a package or a file in Go and Kotlin."""

    def __init__(self, syntax: Syntax, reserved: Iterable[str] = (), suffix: str = "") -> None:
        """A `suffix` on every name lets several scopes share one namespace."""
        self.syntax, self.suffix = syntax, suffix
        self.taken = {*syntax.reserved, *reserved}
        self._options: dict[tuple[str, Role], Iterator[str]] = {}
        self._hoisted: dict[tuple[str, str], str] = {}
        self._constants: list[Constant] = []

    def name(self, hint: str, role: Role = "function") -> str:
        """A new private name. No user calls these, so the first to ask gets the plainest."""
        # A hint that comes again goes on from where it was, or thousands would take long.
        spell = partial(self.syntax.private_name, role=role)
        options = self._options.setdefault((hint, role), Claim(hint, hint, spell).options())
        name = next(option for option in options if option not in self.taken)
        self.taken.add(name)
        return name + self.suffix

    def hoist(self, hint: str, value: str, role: Role = "value") -> str:
        """Stands for a value that would otherwise be built on each use."""
        if self.syntax.is_constant(value):
            return value
        if (hint, value) not in self._hoisted:
            self._hoisted[hint, value] = name = self.name(hint, role)
            self._constants.append(Constant(name, value, role))
        return self.syntax.constant(self._hoisted[hint, value])

    def take_constants(self) -> list[Constant]:
        """What was hoisted since the last call."""
        constants, self._constants = self._constants, []
        return constants


class Checks:
    """Prints checks in a scope. `validators` is what their `matches` refer to."""

    def __init__(self, scope: Scope, validators: Mapping[str, Check], prefix: str = "is") -> None:
        self._scope, self._syntax = scope, scope.syntax
        self._validators, self._prefix = validators, prefix
        self._names: dict[str, str] = {}
        self._undeclared: list[str] = []

    def inline(self, *checks: Check) -> str:
        """All of them, for a place that is evaluated only once."""
        return self._code(checks[0] if len(checks) == 1 else call("all_of", *checks))

    def hoisted(self, hint: str, *checks: Check) -> str:
        """All of them, for a place that is evaluated for each value."""
        return self._scope.hoist(hint, self.inline(*checks), "check")

    def take_validators(self) -> list[Constant]:
        """Those that were first needed since the last call."""
        found = {}
        while self._undeclared:
            validator = self._undeclared.pop()
            value = self.inline(self._validators[validator])
            found[validator] = Constant(self._names[validator], value, "validator")
        return [found[validator] for validator in sorted(found)]

    def _validator(self, validator: str) -> str:
        if validator not in self._names:
            hint = f"{self._prefix} {validator.replace('#', 'root')}"
            self._names[validator] = self._scope.name(hint, "validator")
            self._undeclared.append(validator)
        return self._syntax.validator(self._names[validator])

    def _code(self, part: Any) -> str:
        match part:
            case Check("matches", (Validator(name),)):
                return self._validator(name)
            case Check(op, _):
                return self._syntax.check(op, self._arguments(part))
            case Regex(source):
                return self._syntax.regex(source)
        return self._syntax.literal(part.data if isinstance(part, Value) else part)

    def _arguments(self, check: Check) -> list[str]:
        syntax, args = self._syntax, check.args
        match check.op:
            case "has_kind":
                return [*map(syntax.kind, args)]
            case op if op in _VARIADIC:
                return [*syntax.spread([*map(self._code, args)], _VARIADIC[op])]
            case "other_props":
                keys, regexes, others = args
                return [
                    syntax.listed([*map(self._code, keys)], "string", is_set=True),
                    syntax.listed([*map(self._code, regexes)], "regex", is_set=True),
                    self._code(others),
                ]
            case "contains":
                return [self._code(args[0]), *map(_count, args[1:])]
            case op if op in SIZES:
                return [_count(args[0])]
        return [*map(self._code, args)]


def _count(limit: float) -> str:
    return str(int(min(limit, _MOST)))
