"""Code nodes as Kotlin. What one JVM method could not hold is split over several."""

from collections.abc import Sequence
from typing import Any

from ...ir.values import Kind, Value
from ..backend.code import Call, Code, Entries, Items, Joined, Module, Spread
from ..backend.syntax import Constant, Role, Syntax
from ..layout import Doc
from . import code, escapes

RUNTIME = Module("runtime", in_runtime=True)
JDK = {
    "BigDecimal": Module("java.math"),
    "BigInteger": Module("java.math"),
    "LocalDate": Module("java.time"),
    "OffsetDateTime": Module("java.time"),
    "UUID": Module("java.util"),
}
DEPRECATED = Module("kotlin")["Deprecated"]
"""It is never imported. A file that uses it, or names a deprecated type, silences the warning."""
_LONGEST_NAME = 50


class KotlinSyntax(Syntax):
    width, indent = code.WIDTH, code.INDENT
    string_type, value_type = "String", "Any?"
    extension = ".kt"
    libraries = {"rt": RUNTIME}

    def __init__(self) -> None:
        super().__init__()
        self.visibility = "private"
        """That of constants. They must be `internal` where they have a file of their own."""

    def text(self, node: Code, depth: int = 0) -> str:
        return code.lay(self.doc(node), depth)

    def string(self, text: str) -> str:
        return escapes.string(text)

    def comment(self, text: str, depth: int = 0) -> str:
        return escapes.kdoc(text, self.indent * depth).strip()

    def literal(self, data: Any, *, stored: bool = False) -> Doc:
        if not isinstance(data, list | dict):
            return code.tree(data)
        if code.is_long(value := Value.of(data)):
            self.use(RUNTIME["JsonTree"])
        return code.literal(value)

    def call(self, function: str, arguments: Sequence[Doc]) -> Doc:
        return code.call(function, *arguments)

    def named(self, name: str, value: Doc) -> Doc:
        return code.assign(name, value)

    def spread(self, items: Sequence[Doc], node: Spread) -> Sequence[Doc]:
        if code.fits_a_method(items):
            return items
        self.use(RUNTIME["outOfLine"])
        return code.varargs(items, self.type_of(node.element))

    def statements(self, items: Sequence[Doc]) -> Sequence[Doc]:
        """The same statements, run in several methods if one could not hold them."""
        if not code.fits_a_method(items):
            self.use(RUNTIME["outOfLine"])
        return code.statements(items)

    def items(self, items: Sequence[Doc], node: Items) -> Doc:
        arguments = self.spread(items, Spread((), node.element))
        function = "setOf" if node.is_set else "listOf"
        return code.call(function, *arguments, broken=node.broken and len(items) > 1)

    def entries(self, entries: Sequence[tuple[str, Doc]], node: Entries) -> Doc:
        pairs: Sequence[Doc] = [code.pair(self.string(key), value) for key, value in entries]
        if not code.fits_a_method(pairs):
            pairs = self.spread(pairs, Spread((), f"Pair<String, {self.type_of(node.element)}>"))
        return code.call("mapOf", *pairs, broken=node.broken and len(entries) > 1)

    def private_name(self, text: str, role: Role) -> str:
        name = escapes.function_name(f"check {text}" if role == "check" else text)
        return escapes.shortened(name, _LONGEST_NAME)

    def declare(self, constant: Constant) -> str:
        """A file that declares checks also needs `private val checks = CheckTable()`."""
        if constant.role == "value":
            return self.text(code.assign(f"{self.visibility} val {constant.name}", constant.value))
        head = f"{self.visibility} fun {constant.name}(): {self.use(RUNTIME['TreeCheck'])}"
        once = code.block(code.call("checks.named", self.string(constant.name)), constant.value)
        return self.text(code.assign(head, once))

    def constant(self, name: str, role: Role) -> str:
        return name if role == "value" else f"{name}()"

    def check(self, op: str, arguments: Sequence[Code | Spread]) -> Code:
        return Call(RUNTIME[escapes.function_name(op)], arguments)

    def check_type(self) -> Code:
        return RUNTIME["TreeCheck"]

    def kind(self, kind: Kind) -> Code:
        return Joined([RUNTIME["JsonKind"], f".{kind.upper()}"])

    def kind_type(self) -> Code:
        return RUNTIME["JsonKind"]

    def regex(self, source: str) -> Code:
        from ...patterns import translate

        return Call(RUNTIME["regex"], [self.string(translate(source, "java").source)])

    def regex_type(self) -> Code:
        return RUNTIME["TextPattern"]
