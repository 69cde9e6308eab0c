"""Expressions that belong to no language. A `Syntax` spells them, and notes what they import.

    Call(WIRE["Among"], [Spread([Literal("a"), Literal(1)])])    wire.Among("a", 1)

Wherever a node can stand, so can text that is already spelled, or any other `layout.Doc`.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from ..layout import Doc


@dataclass(frozen=True, order=True)
class Module:
    """Something to import from. `module["Name"]` is a symbol in it."""

    path: str
    alias: str = ""
    """What its symbols are qualified with. With none, each is imported by its own name."""
    in_runtime: bool = False
    """Whether `path` is within the runtime, whose place depends on the file that imports it."""
    types_only: bool = False

    def __getitem__(self, name: str) -> "Symbol":
        return Symbol(self, name)


@dataclass(frozen=True, order=True)
class Symbol:
    module: Module
    name: str


@dataclass(frozen=True)
class Literal:
    """A JSON value, as a plain tree."""

    data: Any
    stored: bool = False
    """It goes into a message, so its numbers need the very types that a decoder gives."""


@dataclass(frozen=True)
class Items:
    """A list."""

    items: Sequence["Code"]
    element: "Code | None" = None
    """The type of an item, for languages that state it. None is any JSON value."""
    is_set: bool = False
    broken: bool = False
    """Each item gets a line, so that one more is a diff of one line."""


@dataclass(frozen=True)
class Entries:
    """A map with string keys."""

    entries: Sequence[tuple[str, "Code"]]
    element: "Code | None" = None
    broken: bool = False


@dataclass(frozen=True)
class Named:
    """An argument by name. A language that has none passes it by position."""

    name: str
    value: "Code"


@dataclass(frozen=True)
class Spread:
    """The arguments of a variadic parameter."""

    items: Sequence["Code"]
    element: "Code | None" = None


@dataclass(frozen=True)
class Call:
    function: "Symbol | str"
    arguments: Sequence["Code | Named | Spread"] = ()


@dataclass(frozen=True)
class Joined:
    """Parts with nothing between them, such as `return ` and a call."""

    parts: Sequence["Code"]


Code = Doc | Symbol | Literal | Items | Entries | Call | Joined
