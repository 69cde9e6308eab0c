"""Code nodes as Go."""

from collections.abc import Sequence
from typing import Any

from ...ir.values import Kind
from ..backend.code import Call, Code, Entries, Items, Joined, Module, Spread, Symbol
from ..backend.syntax import Constant, Role, Syntax
from ..layout import Doc, bracketed
from ..naming import pascal
from . import escapes

WIRE = Module("wire", "wire", in_runtime=True)
WIRETEST = Module("wire/wiretest", "wiretest", in_runtime=True)
JSON = Module("encoding/json", "json")
TESTING = Module("testing", "testing")
TIME = Module("time", "time")

_CHECK_FUNCTIONS = {"required": "HasKeys", "item": "ItemAt"}


class GoSyntax(Syntax):
    width, indent = escapes.WIDTH, "\t"
    string_type, value_type = "string", "any"
    extension = ".go"
    libraries = {"wire": WIRE, "wiretest": WIRETEST, "json": JSON, "testing": TESTING, "time": TIME}

    def __init__(self, *, flat: bool = False) -> None:
        super().__init__()
        self.flat = flat
        """Whether the runtime is in the same package as the models."""

    def use(self, symbol: Symbol) -> str:
        qualified = super().use(symbol)
        return symbol.name if self.flat and symbol.module.in_runtime else qualified

    def string(self, text: str) -> str:
        return escapes.string(text)

    def comment(self, text: str, depth: int = 0) -> str:
        return f"\n{self.indent * depth}".join(escapes.doc_comment(text))

    def module(self, path: str) -> Module:
        return Module(path, escapes.package_name(path.rpartition("/")[2]))

    def literal(self, data: Any, *, stored: bool = False) -> str:
        """A tree on one line."""
        if isinstance(data, list):
            return "[]any{" + ", ".join(self.literal(item, stored=stored) for item in data) + "}"
        if isinstance(data, dict):
            entries = (f"{self.string(k)}: {self.literal(data[k], stored=stored)}" for k in data)
            return "map[string]any{" + ", ".join(entries) + "}"
        if isinstance(data, int) and not -(2**63) <= data < 2**64:
            return f'{self.use(JSON["Number"])}("{data}")'
        return escapes.literal(data, typed=stored)

    def items(self, items: Sequence[Doc], node: Items) -> Doc:
        if not items:
            return "nil"
        return bracketed(f"[]{self.type_of(node.element)}{{", items, "}", broken=node.broken)

    def entries(self, entries: Sequence[tuple[str, Doc]], node: Entries) -> Doc:
        """gofmt aligns the values of neighbouring lines, so these stay on one."""
        if not entries:
            return "nil"
        pairs: list[Doc] = []
        for key, value in entries:
            pairs += [", ", self.string(key), ": ", value]
        return [f"map[string]{self.type_of(node.element)}{{", pairs[1:], "}"]

    def private_name(self, text: str, role: Role) -> str:
        """A function's text starts with a lower-case word of our own, such as `up`."""
        if role == "check":
            return f"check{escapes.word(text)}"
        first, _, rest = text.strip().partition(" ")
        return first + escapes.word(rest)

    def declare(self, constant: Constant) -> str:
        if constant.role != "validator":
            return self.text([f"var {constant.name} = ", constant.value])
        # A validator may refer to itself, which the initializer of a variable cannot.
        assignment = self.text([f"{constant.name} = ", constant.value], 1)
        return (
            f"var {constant.name} {self.use(WIRE['Check'])}\n\nfunc init() {{\n\t{assignment}\n}}"
        )

    def check(self, op: str, arguments: Sequence[Code | Spread]) -> Code:
        return Call(WIRE[_CHECK_FUNCTIONS.get(op) or pascal(op)], arguments)

    def kind(self, kind: Kind) -> Code:
        return WIRE[f"{kind.capitalize()}s"]

    def regex(self, source: str) -> Code:
        from ...patterns import translate

        translation = translate(source, "go")
        engine = WIRE["Backtracking" if translation.extended else "RE2"]
        return Joined([engine, f"({self.string(translation.source)})"])

    def regex_type(self) -> Code:
        return WIRE["Regex"]

    def validator(self, name: str) -> Code:
        return Call(WIRE["Matches"], [f"&{name}"])
