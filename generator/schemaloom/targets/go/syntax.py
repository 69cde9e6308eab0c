"""Expressions in Go."""

from collections.abc import Mapping, Sequence

from ...ir.values import Kind
from ..backend.symbols import Module, Symbol
from ..backend.syntax import Element, Role, Syntax, call
from . import escapes
from .layout import GoLayout

WIRE = Module("wire", "wire", in_runtime=True)
WIRETEST = Module("wire/wiretest", "wiretest", in_runtime=True)
JSON = Module("encoding/json", "json")
TESTING = Module("testing", "testing")
TIME = Module("time", "time")

_CHECK_FUNCTIONS = {"required": "HasKeys", "item": "ItemAt"}


class GoSyntax(Syntax):
    extension, layout = ".go", GoLayout()
    libraries = {"wire": WIRE, "wiretest": WIRETEST, "json": JSON, "testing": TESTING, "time": TIME}
    null, edit = "nil", "e"
    string = staticmethod(escapes.string)
    comment = staticmethod(escapes.doc_comment)
    line_comment = staticmethod(escapes.line_comment)

    def __init__(self, *, flat: bool = False) -> None:
        super().__init__()
        self.flat = flat
        """Whether the runtime is in the same package as the models."""

    def use(self, symbol: Symbol | str) -> str:
        name = super().use(symbol)
        is_local = self.flat and isinstance(symbol, Symbol) and symbol.module.in_runtime
        return name.partition(".")[2] if is_local else name

    def wire(self, name: str) -> str:
        return self.use(WIRE[name])

    def module(self, path: str) -> Module:
        return Module(path, escapes.package_name(path.rpartition("/")[2]))

    def number(self, value: float, *, stored: bool = False) -> str:
        if isinstance(value, float) or abs(value) < 2**31 and not stored:
            return repr(value)
        if -(2**63) <= value < 2**64:
            return f"int64({value})" if value < 2**63 else f"uint64({value})"
        return f'{self.use(JSON["Number"])}("{value}")'

    def array(self, items: Sequence[str]) -> str:
        return f"[]any{{{', '.join(items)}}}"

    def mapping(self, entries: Mapping[str, str]) -> str:
        pairs = (f"{self.string(key)}: {value}" for key, value in entries.items())
        return f"map[string]any{{{', '.join(pairs)}}}"

    def listed(self, items: Sequence[str], element: Element, *, is_set: bool = False) -> str:
        if not items:
            return "nil"
        if element == "step":
            return f"[]func(*{self.wire('Edit')}){{{', '.join(items)}}}"
        held = {"value": "any", "string": "string"}.get(element) or self.wire(element.title())
        return f"[]{held}{{{', '.join(items)}}}"

    def private_name(self, text: str, role: Role) -> str:
        """A function's text starts with a lower-case word of our own, such as `up`."""
        if role == "check":
            return f"check{escapes.word(text)}"
        first, _, rest = text.strip().partition(" ")
        return first + escapes.word(rest)

    def check(self, op: str, arguments: Sequence[str]) -> str:
        return call(self.wire(_CHECK_FUNCTIONS.get(op) or escapes.word(op, ())), *arguments)

    def kind(self, kind: Kind) -> str:
        return self.wire(f"{kind.capitalize()}s")

    def regex(self, source: str) -> str:
        from ...patterns import translate

        translation = translate(source, "go")
        engine = self.wire("Backtracking" if translation.extended else "RE2")
        return call(engine, self.string(translation.source))

    def validator(self, name: str) -> str:
        return f"{self.wire('Matches')}(&{name})"

    def operation(self, name: str, arguments: Sequence[str], block: str = "") -> str:
        last = [f"func(e *{self.wire('Edit')}) {{ {block} }}"] if block else []
        return call(f"e.{escapes.word(name)}", *arguments, *last)
