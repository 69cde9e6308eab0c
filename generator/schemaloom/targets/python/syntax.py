"""Expressions in Python."""

import re
from collections.abc import Mapping, Sequence

from ..backend.symbols import Module
from ..backend.syntax import Role, Syntax, call
from . import escapes, names
from .layout import PythonLayout

CHECKS = Module("checks", "ck", in_runtime=True)
MODEL = Module("model", "rt", in_runtime=True)
MARKS = Module("marks", in_runtime=True)
PYDANTIC = Module("pydantic")
TYPING = Module("typing")


class PythonSyntax(Syntax):
    extension, layout, models = ".py", PythonLayout(), Module(".models")
    libraries = {
        "ck": CHECKS,
        "rt": MODEL,
        "converting": Module("converter", in_runtime=True),
        "editing": Module("edit", in_runtime=True),
        "typing": TYPING,
        "extensions": Module("typing_extensions"),
        "pytest": Module("pytest", "pytest"),
    }
    null, true, false = "None", "True", "False"
    string = staticmethod(escapes.string)
    comment = staticmethod(escapes.docstring)
    line_comment = staticmethod(escapes.line_comment)
    needs_regex = False
    """Whether some pattern needs the `regex` package."""

    def mapping(self, entries: Mapping[str, str]) -> str:
        return f"{{{', '.join(f'{self.string(key)}: {code}' for key, code in entries.items())}}}"

    def private_name(self, text: str, role: Role) -> str:
        name = names.private(text)
        return name.upper() if role in ("value", "check") else name

    def check(self, op: str, arguments: Sequence[str]) -> str:
        return call(self.use(CHECKS[op]), *arguments)

    def regex(self, source: str) -> str:
        from ...patterns import translate

        translation = translate(source, "python")
        self.needs_regex |= translation.extended
        engine = ['engine="regex"'] if translation.extended else []
        return self.check("regex", [self.string(translation.source), *engine])

    def validator(self, name: str) -> str:
        return self.check("matches", [f"lambda: {name}"])

    def operation(self, name: str, arguments: Sequence[str], block: str = "") -> str:
        return call(f"edit.{name}", *arguments, *([f"lambda edit: {block}"] if block else []))

    def reason(self, text: str) -> str:
        """A long one is several strings, which can go on several lines."""
        pieces = re.findall(r"(?s).{1,60}(?: |\Z)|[^ ]+ ?| ", text) if len(text) > 78 else [text]
        return " ".join(map(self.string, pieces))
