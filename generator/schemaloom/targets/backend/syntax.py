"""How one language spells an expression: always on one line, which its `Layout` may break."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, ClassVar, Literal

from ...ir.values import Kind
from .layout import Layout
from .symbols import Module, Symbol

Role = Literal["function", "value", "check", "validator"]
"""What a private name stands for. A validator is a check that may refer to itself."""
Element = Literal["value", "string", "check", "regex", "step"]
"""What a list holds, for the languages that must say so."""


def call(function: str, *arguments: str) -> str:
    return f"{function}({', '.join(arguments)})"


class Syntax(ABC):
    """Spelling a symbol notes it in `used`, from which the file being written gets its imports.

    So spell only what will be printed, and only while its own file is being written.
    """

    extension: ClassVar[str]
    layout: ClassVar[Layout]
    libraries: ClassVar[Mapping[str, Module]]
    """The modules that templates can name: `{{ wire.Decode }}` prints a symbol and imports it."""
    models: ClassVar[Module | None] = None
    """What a file beside the models imports them from, unless they share its package."""
    reserved: ClassVar[Iterable[str]] = ()
    """What no private name may be."""
    null, true, false = "null", "true", "false"
    edit = "edit"
    """What a converter's functions call the value that they work on."""

    def __init__(self) -> None:
        self.used: set[Symbol] = set()

    def use(self, symbol: Symbol | str) -> str:
        """A string is a name that needs no import."""
        if isinstance(symbol, str):
            return symbol
        self.used.add(symbol)
        alias = symbol.module.alias
        return f"{alias}.{symbol.name}" if alias else symbol.name

    def module(self, path: str) -> Module:
        """One that a template names."""
        return Module(path)

    @contextmanager
    def apart(self) -> Iterator[set[Symbol]]:
        """For code that is only shown, or goes in another file. Gives what that would import."""
        outer, self.used = self.used, set()
        yield self.used
        self.used = outer

    @abstractmethod
    def string(self, text: str) -> str: ...

    @abstractmethod
    def comment(self, text: str, depth: int = 0) -> str:
        """A doc comment `depth` levels in, less its first indent. Empty for no text."""

    @abstractmethod
    def line_comment(self, text: str) -> str:
        """A comment that keeps the lines as they are, with no line break at its end."""

    def literal(self, data: Any, *, stored: bool = False) -> str:
        """A plain tree. If `stored` in a message, its numbers get the types that decoders give."""
        match data:
            case str():
                return self.string(data)
            case None:
                return self.null
            case bool():
                return self.true if data else self.false
            case dict():
                return self.mapping({key: self.literal(data[key], stored=stored) for key in data})
            case list() | tuple():
                return self.array([self.literal(item, stored=stored) for item in data])
        return self.number(data, stored=stored)

    def number(self, value: float, *, stored: bool = False) -> str:
        return repr(value).replace("e+", "e")

    def array(self, items: Sequence[str]) -> str:
        return f"[{', '.join(items)}]"

    @abstractmethod
    def mapping(self, entries: Mapping[str, str]) -> str: ...

    def listed(self, items: Sequence[str], element: Element, *, is_set: bool = False) -> str:
        """An argument that is a list."""
        return self.array(items)

    def spread(self, items: Sequence[str], element: Element) -> Sequence[str]:
        """The arguments of a variadic parameter."""
        return items

    @abstractmethod
    def private_name(self, text: str, role: Role) -> str:
        """A legal name that users do not see, made from any text."""

    def constant(self, name: str) -> str:
        """The value of what a scope declared under this name."""
        return name

    def is_constant(self, code: str) -> bool:
        """Whether it costs nothing to evaluate again."""
        return bool(re.fullmatch(r"[\w.$]+|\[\]", code))

    @abstractmethod
    def check(self, op: str, arguments: Sequence[str]) -> str:
        """The call that builds a check. `ir/checks.py` lists the operations."""

    def kind(self, kind: Kind) -> str:
        """A kind of JSON value, as the runtime names it."""
        return self.string(kind)

    @abstractmethod
    def regex(self, source: str) -> str:
        """An ECMA-262 pattern, translated and compiled."""

    def validator(self, name: str) -> str:
        """A validator as a part of another check, which may be built before it is."""
        return self.constant(name)

    @abstractmethod
    def operation(self, name: str, arguments: Sequence[str], block: str = "") -> str:
        """A converter's call of the runtime. `block` is the statement of a last, inner function."""

    def reference(self, function: str) -> str:
        """A converter's function, as an argument."""
        return function

    def reason(self, text: str) -> str:
        return self.string(text)


class Library:
    """A module as templates see it: `{{ wire.Decode }}` prints a symbol and imports it."""

    def __init__(self, syntax: Syntax, module: Module) -> None:
        self._syntax, self._module = syntax, module

    def __getitem__(self, name: str) -> str:
        return self._syntax.use(self._module[name])

    def __getattr__(self, name: str) -> str:
        if name.startswith("_") or name == "jinja_pass_arg":
            raise AttributeError(name)
        return self[name]
