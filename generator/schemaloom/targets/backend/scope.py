"""A namespace of generated code: its private names, and what it builds only once."""

from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from typing import Any

from ...ir.checks import Check, Regex, Validator
from ...ir.evaluate import SIZES
from ...ir.values import Value
from ..layout import Doc
from ..naming import Claim
from .code import Code, Items, Literal, Spread, Symbol
from .syntax import Constant, Role, Syntax

_MOST = 2**53
"""More items than any message has, and a number that every language can write."""


class Scope:
    """A module in Python and TypeScript, and a package or a file in Go and Kotlin."""

    def __init__(self, syntax: Syntax, reserved: Iterable[str] = (), suffix: str = "") -> None:
        """A `suffix` on every name lets several scopes share one namespace."""
        self.syntax, self.suffix = syntax, suffix
        self.taken = set(reserved)
        self._options: dict[tuple[str, Role], Iterator[str]] = {}
        self._constants: list[tuple[str, Code, Role]] = []

    def reserve(self, names: Iterable[str]) -> None:
        self.taken.update(names)

    def name(self, hint: str, role: Role = "function") -> str:
        """A new private name. No user calls these, so the first to ask gets the plainest."""
        # A hint that comes again goes on from where it was, or thousands would take long.
        spell = partial(self.syntax.private_name, role=role)
        options = self._options.setdefault((hint, role), Claim(hint, hint, spell).options())
        name = next(option for option in options if option not in self.taken)
        self.taken.add(name)
        return name + self.suffix

    def hoist(self, hint: str, value: Code, role: Role = "value") -> str:
        """Stands for a value that would otherwise be built on each use."""
        if isinstance(value, str | Symbol):
            return self.syntax.line(value)
        name = self.name(hint, role)
        self._constants.append((name, value, role))
        return self.syntax.constant(name, role)

    def take_constants(self) -> list[str]:
        """The declarations of what was hoisted since the last call. They may go in any file."""
        hoisted, self._constants = self._constants, []
        constants = (Constant(name, self.syntax.doc(value), role) for name, value, role in hoisted)
        return [*map(self.syntax.declare, constants)]


class Checks:
    """Prints checks in a scope. `validators` is what their `matches` refer to."""

    def __init__(self, scope: Scope, validators: Mapping[str, Check], prefix: str = "is") -> None:
        self._scope, self._syntax = scope, scope.syntax
        self._validators, self._prefix = validators, prefix
        self._names: dict[str, str] = {}
        self._undeclared: list[str] = []
        self._hoisted: dict[tuple[str, Check], str] = {}

    def inline(self, check: Check) -> Doc:
        """For a place that is evaluated only once."""
        return self._syntax.doc(self._code(check))

    def hoisted(self, check: Check, hint: str) -> str:
        """For a place that is evaluated for each value. It adds to the scope's constants."""
        if (hint, check) not in self._hoisted:
            self._hoisted[hint, check] = self._scope.hoist(hint, self._code(check), "check")
        return self._hoisted[hint, check]

    def take_validators(self) -> list[str]:
        """The declarations of the validators that were first needed since the last call."""
        found = {}
        while self._undeclared:
            validator = self._undeclared.pop()
            value = self.inline(self._validators[validator])
            found[validator] = Constant(self._names[validator], value, "validator")
        return [self._syntax.declare(found[validator]) for validator in sorted(found)]

    def _validator(self, validator: str) -> Code:
        if validator not in self._names:
            hint = f"{self._prefix} {validator.replace('#', 'root')}"
            self._names[validator] = self._scope.name(hint, "validator")
            self._undeclared.append(validator)
        return self._syntax.validator(self._names[validator])

    def _code(self, part: Any) -> Code:
        match part:
            case Check("matches", (Validator(name),)):
                return self._validator(name)
            case Check(op, _):
                return self._syntax.check(op, self._arguments(part))
            case Value():
                return Literal(part.data)
            case Regex(source):
                return self._syntax.regex(source)
        return Literal(part)

    def _arguments(self, check: Check) -> list[Code | Spread]:
        syntax, args = self._syntax, check.args
        match check.op:
            case "has_kind":
                return [Spread([*map(syntax.kind, args)], syntax.kind_type())]
            case "among":
                return [Spread([*map(self._code, args)])]
            case "required":
                return [Spread([*map(syntax.string, args)], syntax.string_type)]
            case "all_of" | "any_of" | "one_of" | "none_of":
                return [Spread([*map(self._code, args)], syntax.check_type())]
            case "other_props":
                keys, regexes, others = args
                return [
                    Items([*map(syntax.string, keys)], syntax.string_type, is_set=True),
                    Items([*map(self._code, regexes)], syntax.regex_type(), is_set=True),
                    self._code(others),
                ]
            case "contains":
                return [self._code(args[0]), *map(_count, args[1:])]
            case op if op in SIZES:
                return [_count(args[0])]
        return [*map(self._code, args)]


def _count(limit: float) -> str:
    return str(int(min(limit, _MOST)))
