"""Expressions in TypeScript."""

import re
from collections.abc import Mapping, Sequence

from .. import naming
from ..backend.layout import without_strings
from ..backend.symbols import Module
from ..backend.syntax import Role, Syntax, call
from . import escapes
from .escapes import PURE
from .layout import TypeScriptLayout

CHECKS = Module("checks", "check", in_runtime=True)
CODEC = Module("codec", "rt", in_runtime=True)
READERS = Module("readers", "rt", in_runtime=True)
DECIMAL = Module("decimal", in_runtime=True)
RESERVED = escapes.KEYWORDS.union("at check decimal depth down input models r rt up value".split())


def pure(value: str) -> str:
    """A top-level value that a bundler leaves out unless it is used.

    The mark covers one call and not those in its arguments, so several go in a function.
    """
    calls = without_strings(value).count("(")
    if calls > 1 or calls and value.startswith("["):
        return f"{PURE} (() => {value})()"
    return f"{PURE} {value}" if calls else value


class TypeScriptSyntax(Syntax):
    extension, layout, reserved = ".ts", TypeScriptLayout(), RESERVED
    models = Module("./models.js", types_only=True)
    libraries = {
        "check": CHECKS,
        "codec": CODEC,
        "rt": READERS,
        "editing": Module("edit", in_runtime=True, types_only=True),
        "models": Module("./models.js", "models", types_only=True),
        "readers": Module("./decoders.js", "decoders"),
    }
    string = staticmethod(escapes.string)
    comment = staticmethod(escapes.doc_comment)
    line_comment = staticmethod(escapes.line_comment)

    def number(self, value: float, *, stored: bool = False) -> str:
        if isinstance(value, int):
            return f"{value}n" if abs(value) > 2**53 else str(value)
        return re.sub(r"e\+?(-?)0*", r"e\1", repr(value).removesuffix(".0"))

    def mapping(self, entries: Mapping[str, str], *, broken: bool = False) -> str:
        members = ", ".join(f"{escapes.literal_key(key)}: {entries[key]}" for key in entries)
        return f"{{ {members}{',' if broken else ''} }}" if members else "{}"

    def private_name(self, text: str, role: Role) -> str:
        return escapes.value_name(text)

    def check(self, op: str, arguments: Sequence[str]) -> str:
        # A call takes at most 65,535 arguments, and an enum may have more members.
        arguments = [self.array(arguments)] if op == "among" else arguments
        return call(self.use(CHECKS[naming.camel(op)]), *arguments)

    def regex(self, source: str) -> str:
        from ...patterns import translate

        return self.check("regex", [self.string(translate(source, "javascript").source)])

    def operation(self, name: str, arguments: Sequence[str], block: str = "") -> str:
        return call(
            f"edit.{naming.camel(name)}", *arguments, *([f"() => {block}"] if block else [])
        )
