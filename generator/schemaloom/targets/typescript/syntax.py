"""Code nodes as TypeScript."""

from collections.abc import Sequence
from typing import Any

from .. import naming
from ..backend.code import Call, Code, Entries, Items, Module, Spread
from ..backend.syntax import Constant, Role, Syntax
from ..layout import Doc
from . import code, escapes

CHECKS = Module("checks", "check", in_runtime=True)
CODEC = Module("codec", "rt", in_runtime=True)
READERS = Module("readers", "rt", in_runtime=True)
DECODERS = Module("./decoders.js", "decoders")
DECIMAL = Module("decimal", in_runtime=True)
MODELS = Module("./models.js", "models", types_only=True)
LOCALS = ("at", "check", "decimal", "depth", "down", "input", "models", "r", "rt", "up", "value")
RESERVED = frozenset([*escapes.KEYWORDS, *LOCALS])
"""What no private name of a module may be."""


class TypeScriptSyntax(Syntax):
    width, indent = escapes.WIDTH, escapes.INDENT
    extension, models = ".ts", Module("./models.js", types_only=True)
    libraries = {"check": CHECKS}

    def text(self, node: Code, depth: int = 0) -> str:
        return code.printed(self.doc(node), depth)

    def string(self, text: str) -> str:
        return escapes.string(text)

    def comment(self, text: str, depth: int = 0) -> str:
        return escapes.doc_comment(text, depth=depth)

    def literal(self, data: Any, *, stored: bool = False) -> Doc:
        return code.literal(data)

    def call(self, function: str, arguments: Sequence[Doc]) -> Doc:
        return code.call(function, *arguments)

    def items(self, items: Sequence[Doc], node: Items) -> Doc:
        return code.array(items, broken=node.broken)

    def entries(self, entries: Sequence[tuple[str, Doc]], node: Entries) -> Doc:
        return code.members(entries, broken=node.broken)

    def private_name(self, text: str, role: Role) -> str:
        return escapes.value_name(text)

    def declare(self, constant: Constant) -> str:
        if constant.role != "validator":
            return code.declaration(f"const {constant.name}", code.pure(constant.value))
        # Each is built on first use, so that they can refer to each other.
        value = code.deferred(f"{code.PURE} {self.use(CHECKS['validator'])}", constant.value)
        return code.declaration(f"const {constant.name}: {self.use(CHECKS['Check'])}", value)

    def check(self, op: str, arguments: Sequence[Code | Spread]) -> Code:
        if op == "among" and isinstance(members := arguments[0], Spread):
            # A call takes at most 65,535 arguments, and an enum may have more members.
            arguments = [Items(members.items)]
        return Call(CHECKS[naming.camel(op)], arguments)

    def regex(self, source: str) -> Code:
        from ...patterns import translate

        return Call(CHECKS["regex"], [self.string(translate(source, "javascript").source)])
