"""Expressions in Kotlin. What one JVM method could not hold is split over several."""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any, ClassVar

from ...ir.values import Kind, Value
from .. import naming
from ..backend.layout import batches
from ..backend.symbols import Module
from ..backend.syntax import Element, Role, Syntax, call
from . import escapes
from .layout import KotlinLayout

RUNTIME = Module("runtime", in_runtime=True)
DEPRECATED = Module("kotlin")["Deprecated"]
"""It is never imported. A file that uses it, or names a deprecated type, silences the warning."""
_ELEMENTS = {"check": "TreeCheck", "regex": "TextPattern", "step": "Step"}
_LONGEST_NAME, _LONGEST_LITERAL = 50, 100
_METHOD_TEXT = 10_000
"""No spelling here takes more than 4 bytes of a method's 64 KB for a character."""


def _by_method(parts: Sequence[str]) -> list[list[str]]:
    return batches(parts, lambda part: len(part.strip()) + len(", "), _METHOD_TEXT)


class KotlinSyntax(Syntax):
    extension, edit = ".kt", ""
    layout: ClassVar[KotlinLayout] = KotlinLayout()
    libraries = {"rt": RUNTIME, "junit": Module("org.junit.jupiter.api")}
    string = staticmethod(escapes.string)
    comment = staticmethod(escapes.kdoc)
    line_comment = staticmethod(escapes.line_comment)

    def rt(self, name: str) -> str:
        return self.use(RUNTIME[name])

    def literal(self, data: Any, *, stored: bool = False) -> str:
        if isinstance(data, list | dict) and len(text := Value.of(data).text) > _LONGEST_LITERAL:
            return f"{self.rt('JsonTree')}.parse({self.string(text)})"
        return super().literal(data)

    def typed(self, value: Value) -> str:
        """A string, a boolean or a Long."""
        return f"{value.text}L" if value.kind == "integer" else self.literal(value.data)

    def number(self, value: float, *, stored: bool = False) -> str:
        is_big = isinstance(value, int) and abs(value) >= 2**63
        return f'"{value}".toBigInteger()' if is_big else super().number(value)

    def array(self, items: Sequence[str]) -> str:
        return call("listOf", *items) if items else "emptyList<Any?>()"

    def mapping(self, entries: Mapping[str, str]) -> str:
        pairs = [f"{self.string(key)} to {value}" for key, value in entries.items()]
        return call("mapOf", *pairs) if pairs else "emptyMap<String, Any?>()"

    def listed(self, items: Sequence[str], element: Element, *, is_set: bool = False) -> str:
        return call("setOf" if is_set else "listOf", *self.spread(items, element))

    def spread(self, items: Sequence[str], element: Element) -> Sequence[str]:
        if len(_by_method(items)) == 1:
            return items
        held = {"value": "Any?", "string": "String"}.get(element) or self.rt(_ELEMENTS[element])
        return self._out_of_line(items, held)

    def _out_of_line(self, items: Sequence[str], held: str) -> list[str]:
        arrays = (call(f"arrayOf<{held}>", *batch) for batch in _by_method(items))
        return [f"*{self.rt('outOfLine')} {{ {array} }}" for array in arrays]

    def arguments(self, held: str, caller: Callable[[], str]) -> str:
        """A template's `call` block, with an argument of this type on each line."""
        text = caller()
        items = [line.strip().removesuffix(",") for line in text.split("\n")[:-1]]
        if len(_by_method(items)) == 1:
            return text
        margin = text[: -len(text.lstrip())]
        return "".join(f"{margin}{each},\n" for each in self._out_of_line(items, held))

    def statements(self, caller: Callable[[], str]) -> str:
        """A template's `call` block, with a statement on each line."""
        text = caller()
        if len(methods := _by_method(text.split("\n")[:-1])) == 1:
            return text
        margin, start = text[: -len(text.lstrip())], f"{self.rt('outOfLine')}<Unit> {{"
        bodies = ("".join(f"{self.layout.indent}{line}\n" for line in each) for each in methods)
        return "".join(f"{margin}{start}\n{body}{margin}}}\n" for body in bodies)

    def private_name(self, text: str, role: Role) -> str:
        name = escapes.function_name(f"check {text}" if role == "check" else text)
        return escapes.shortened(name, _LONGEST_NAME)

    def constant(self, name: str) -> str:
        return f"{name}()"

    def is_constant(self, code: str) -> bool:
        return bool(re.fullmatch(r"is\w+\(\)", code))

    def check(self, op: str, arguments: Sequence[str]) -> str:
        return call(self.rt(escapes.function_name(op)), *arguments)

    def kind(self, kind: Kind) -> str:
        return f"{self.rt('JsonKind')}.{kind.upper()}"

    def regex(self, source: str) -> str:
        from ...patterns import translate

        return call(self.rt("regex"), self.string(translate(source, "java").source))

    def operation(self, name: str, arguments: Sequence[str], block: str = "") -> str:
        method = naming.camel(name)
        if not block:
            return call(method, *arguments)
        return f"{call(method, *arguments) if arguments else method} {{ {block} }}"

    def reference(self, function: str) -> str:
        return f"{self.rt('Edit')}::{function}"
