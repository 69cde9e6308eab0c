"""Code nodes as Python."""

from collections.abc import Sequence
from typing import Any

from ..backend.code import Call, Code, Entries, Items, Module, Named, Spread
from ..backend.syntax import Constant, Role, Syntax
from ..layout import Doc, bracketed
from . import code, escapes, names

CHECKS = Module("checks", "ck", in_runtime=True)
MODEL = Module("model", "rt", in_runtime=True)
MARKS = Module("marks", in_runtime=True)
DATETIME = Module("datetime", "dt")
DECIMAL = Module("decimal")
EXTENSIONS = Module("typing_extensions")
FUTURE = Module("__future__")
PYDANTIC = Module("pydantic")
TYPING = Module("typing")
UUID = Module("uuid")


class PythonSyntax(Syntax):
    width, indent = escapes.WIDTH, escapes.INDENT
    extension, models = ".py", Module(".models")
    libraries = {"ck": CHECKS, "rt": MODEL, "typing": TYPING, "extensions": EXTENSIONS}

    def __init__(self) -> None:
        super().__init__()
        self.needs_regex = False
        """Whether some pattern needs the `regex` package."""

    def string(self, text: str) -> str:
        return escapes.string(text)

    def comment(self, text: str, depth: int = 0) -> str:
        return escapes.docstring(text, depth)

    def literal(self, data: Any, *, stored: bool = False) -> Doc:
        return code.literal(data)

    def named(self, name: str, value: Doc) -> Doc:
        return [name, "=", value]

    def items(self, items: Sequence[Doc], node: Items) -> Doc:
        return bracketed("[", items, "]", broken=node.broken)

    def entries(self, entries: Sequence[tuple[str, Doc]], node: Entries) -> Doc:
        return code.mapping(entries, broken=node.broken)

    def private_name(self, text: str, role: Role) -> str:
        name = names.private(text)
        return name.upper() if role in ("value", "check") else name

    def declare(self, constant: Constant) -> str:
        hint = "" if constant.role == "value" else f": {self.use(CHECKS['Check'])}"
        return code.bound(f"{constant.name}{hint} = ", constant.value)

    def check(self, op: str, arguments: Sequence[Code | Spread]) -> Code:
        return Call(CHECKS[op], arguments)

    def regex(self, source: str) -> Code:
        from ...patterns import translate

        translation = translate(source, "python")
        self.needs_regex |= translation.extended
        engine = [Named("engine", '"regex"')] if translation.extended else []
        return Call(CHECKS["regex"], [self.string(translation.source), *engine])

    def validator(self, name: str) -> Code:
        return Call(CHECKS["matches"], [f"lambda: {name}"])
