"""Checks as calls on a language's runtime, which has one function for each kind of check."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from ..ir.checks import Check, Regex, Validator
from ..ir.values import Value
from .layout import Doc


@dataclass(frozen=True)
class CheckSyntax:
    call: Callable[[str, Sequence[Doc]], Doc]
    """Given a check's `op` and its printed arguments."""
    string: Callable[[str], Doc]
    number: Callable[[int | float], Doc]
    value: Callable[[Value], Doc]
    regex: Callable[[str], Doc]
    validator: Callable[[str], Doc]
    """Stands for the whole of `matches(name)`."""
    sequence: Callable[[Sequence[Doc]], Doc]

    def print(self, part: Any) -> Doc:
        match part:
            case Check("matches", (Validator(name),)):
                return self.validator(name)
            case Check(op, args):
                return self.call(op, [self.print(arg) for arg in args])
            case Value():
                return self.value(part)
            case Regex(source):
                return self.regex(source)
            case str():
                return self.string(part)
            case tuple():
                return self.sequence([self.print(item) for item in part])
        return self.number(part)
