"""Checks as calls on the runtime's `checks` module."""

from collections.abc import Mapping

from ...ir.checks import Check
from ..layout import Doc
from ..syntax import CheckSyntax
from . import code, names
from .escapes import string


class Checks:
    """Prints the checks of one module, and notes what they need."""

    def __init__(self, validators: Mapping[str, Check], prefix: str = "is") -> None:
        self._validators = validators
        self._names = names.distinct({v: f"{prefix} {v}" for v in validators}, names.private)
        self.used = False
        self.extended = False
        """Whether a pattern needs the `regex` package."""
        self._syntax = CheckSyntax(
            call=lambda op, arguments: code.call(f"ck.{op}", *arguments),
            string=string,
            number=code.literal,
            value=lambda value: code.literal(value.data),
            regex=self._regex,
            validator=lambda name: code.call("ck.matches", f"lambda: {self._names[name]}"),
            sequence=code.listed,
        )

    def print(self, check: Check) -> Doc:
        self.used = True
        return self._syntax.print(check)

    def name_of(self, validator: str) -> str:
        return self._names[validator]

    def declare(self, name: str, check: Check) -> str:
        return code.bound(f"{name}: ck.Check = ", self.print(check))

    def validators(self) -> list[str]:
        return [self.declare(self._names[v], check) for v, check in self._validators.items()]

    def _regex(self, source: str) -> Doc:
        from ...patterns import translate

        translation = translate(source, "python")
        self.extended |= translation.extended
        engine = ['engine="regex"'] if translation.extended else []
        return code.call("ck.regex", string(translation.source), *engine)
