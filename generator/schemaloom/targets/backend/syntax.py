"""How one language spells code nodes."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, ClassVar
from typing import Literal as OneOf

from ...ir.values import Kind
from ..layout import Doc, bracketed, flat_text, lay_out
from .code import Call, Code, Entries, Items, Joined, Literal, Module, Named, Spread, Symbol

Role = OneOf["function", "value", "check", "validator"]
"""What a private name stands for. A validator is a check that may refer to itself."""


@dataclass(frozen=True)
class Constant:
    """Something that is built once, at the top level of a file."""

    name: str
    value: Doc
    role: Role


class Syntax(ABC):
    """Spelling a symbol notes it in `used`, from which the file being written gets its imports.

    So spell only what will be printed, and only while its own file is being written.
    """

    width: ClassVar[int]
    indent: ClassVar[str]
    extension: ClassVar[str]
    models: ClassVar[Module | None] = None
    """What a file beside the models imports them from, unless they share its package."""
    string_type: ClassVar[str] = ""
    value_type: ClassVar[str] = ""
    libraries: ClassVar[Mapping[str, Module]] = {}
    """The modules that templates can name: `{{ wire.Decode }}` prints a symbol and imports it."""

    def __init__(self) -> None:
        self.used: set[Symbol] = set()

    def use(self, symbol: Symbol) -> str:
        self.used.add(symbol)
        alias = symbol.module.alias
        return f"{alias}.{symbol.name}" if alias else symbol.name

    def module(self, path: str) -> Module:
        """One that a project's template names."""
        return Module(path)

    def take_symbols(self) -> list[Symbol]:
        """Those that were spelled since the last call."""
        symbols, self.used = self.used, set()
        return sorted(symbols)

    @contextmanager
    def quoting(self) -> Iterator[None]:
        """For code that is only shown, in a string or a comment, and so imports nothing."""
        used, self.used = self.used, set()
        yield
        self.used = used

    def doc(self, code: Code) -> Doc:
        match code:
            case str():
                return code
            case Symbol():
                return self.use(code)
            case Literal(data, stored):
                return self.literal(data, stored=stored)
            case Call(function, arguments):
                name = function if isinstance(function, str) else self.use(function)
                return self.call(name, [doc for each in arguments for doc in self._argument(each)])
            case Items(items, _, _, _):
                return self.items([*map(self.doc, items)], code)
            case Entries(entries, _, _):
                return self.entries([(key, self.doc(value)) for key, value in entries], code)
            case Joined(parts):
                return [*map(self.doc, parts)]
        return code

    def text(self, node: Code, depth: int = 0) -> str:
        """Code that starts a line `depth` levels in. That first indent is left out."""
        return lay_out(self.doc(node), self.width, self.indent, depth)

    def line(self, node: Code) -> str:
        """Code on one line, however long."""
        return flat_text(self.doc(node))

    def type_of(self, element: Code | None) -> str:
        return self.value_type if element is None else self.text(element)

    def _argument(self, argument: Code | Named | Spread) -> Sequence[Doc]:
        if isinstance(argument, Named):
            return [self.named(argument.name, self.doc(argument.value))]
        if isinstance(argument, Spread):
            return self.spread([*map(self.doc, argument.items)], argument)
        return [self.doc(argument)]

    def call(self, function: str, arguments: Sequence[Doc]) -> Doc:
        return bracketed(f"{function}(", arguments, ")")

    def named(self, name: str, value: Doc) -> Doc:
        return value

    def spread(self, items: Sequence[Doc], node: Spread) -> Sequence[Doc]:
        return items

    @abstractmethod
    def string(self, text: str) -> str: ...

    @abstractmethod
    def comment(self, text: str, depth: int = 0) -> str:
        """A doc comment `depth` levels in, less its first indent. Empty for no text."""

    @abstractmethod
    def literal(self, data: Any, *, stored: bool = False) -> Doc: ...

    @abstractmethod
    def items(self, items: Sequence[Doc], node: Items) -> Doc: ...

    @abstractmethod
    def entries(self, entries: Sequence[tuple[str, Doc]], node: Entries) -> Doc: ...

    @abstractmethod
    def private_name(self, text: str, role: Role) -> str:
        """A legal name that users do not see, made from any text."""

    @abstractmethod
    def declare(self, constant: Constant) -> str:
        """The top-level statement, with no line break at its end."""

    def constant(self, name: str, role: Role) -> str:
        """The value of what `declare` declared."""
        return name

    @abstractmethod
    def check(self, op: str, arguments: Sequence[Code | Spread]) -> Code:
        """The call that builds a check. `ir/checks.py` lists the operations."""

    def check_type(self) -> Code:
        return ""

    def kind(self, kind: Kind) -> Code:
        """A kind of JSON value, as the runtime names it."""
        return self.string(kind)

    def kind_type(self) -> Code:
        return self.string_type

    @abstractmethod
    def regex(self, source: str) -> Code:
        """An ECMA-262 pattern, translated and compiled."""

    def regex_type(self) -> Code:
        return ""

    def validator(self, name: str) -> Code:
        """A validator as a part of another check, which may be built before it is."""
        return self.constant(name, "validator")
