"""The top level of a module: its private names, and the constants that it builds once."""

from collections.abc import Iterable, Mapping, Sequence

from ... import patterns
from ...ir.checks import Check
from .. import naming
from ..layout import Doc
from ..syntax import CheckSyntax
from . import escapes
from .code import array, call, declaration, deferred, literal

_LOCALS = ("at", "check", "depth", "down", "input", "models", "r", "rt", "up", "value")


class Scope:
    def __init__(self, reserved: Iterable[str] = ()) -> None:
        self._taken = {*escapes.KEYWORDS, *_LOCALS, *reserved}
        self.constants: list[str] = []
        self.has_checks = False

    def name(self, hint: str) -> str:
        options = naming.Claim(hint, hint, escapes.value_name).options()
        name = next(option for option in options if option not in self._taken)
        self._taken.add(name)
        return name

    def constant(self, hint: str, value: Doc) -> str:
        """A name for a value that would otherwise be built on each use."""
        if isinstance(value, str):
            return value
        name = self.name(hint)
        self.constants.append(declaration(f"const {name}", value))
        return name


class Checks:
    """Prints checks in a scope, and the validators that they turn out to need."""

    def __init__(self, scope: Scope, validators: Mapping[str, Check], prefix: str) -> None:
        self._scope, self._validators, self._prefix = scope, validators, prefix
        self._names: dict[str, str] = {}
        self._pending: list[str] = []
        self._syntax = CheckSyntax(
            call=_call,
            string=escapes.string,
            number=escapes.number,
            value=lambda value: literal(value.data),
            regex=_regex,
            validator=self._validator,
            sequence=array,
        )

    def print(self, check: Check) -> Doc:
        self._scope.has_checks = True
        return self._syntax.print(check)

    def _validator(self, name: str) -> str:
        if name not in self._names:
            self._names[name] = self._scope.name(f"{self._prefix} {name.replace('#', 'root')}")
            self._pending.append(name)
        return self._names[name]

    def validators(self) -> list[str]:
        """Their declarations. Each is built on first use, so that they can refer to each other."""
        found = {}
        while self._pending:
            name = self._pending.pop()
            left = f"const {self._names[name]}: check.Check"
            check = self.print(self._validators[name])
            found[name] = declaration(left, deferred("check.validator", check))
        return [found[name] for name in sorted(found)]


def _call(op: str, arguments: Sequence[Doc]) -> Doc:
    # A call takes at most 65,535 arguments, and an enum may have more members.
    return call(f"check.{naming.camel(op)}", *([array(arguments)] if op == "among" else arguments))


def _regex(source: str) -> Doc:
    return call("check.regex", escapes.string(patterns.translate(source, "javascript").source))
