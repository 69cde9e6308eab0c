"""ECMA-262 patterns (unicode mode, unanchored), respelled for each target's engine."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache

from .dialects import Dialect, printer_for
from .parser import foreign_spellings, parse
from .portability import check_portable
from .references import resolve_references
from .tree import Node, PatternError

__all__ = [
    "Dialect",
    "PatternError",
    "Translation",
    "foreign_spellings",
    "search",
    "translate",
    "validate",
]


@dataclass(frozen=True)
class Translation:
    """A pattern to search with, using no flags (JavaScript: the `u` flag).

    When `extended`, it is for the `regex` package in Python and dlclark/regexp2 in Go.
    """

    source: str
    extended: bool


def validate(pattern: str) -> None:
    """Raise PatternError unless every dialect can honour the pattern exactly."""
    _portable_tree(pattern)


def translate(pattern: str, dialect: Dialect) -> Translation:
    """The pattern for one engine. Whether it matches is preserved; what it captures is not."""
    tree = _portable_tree(pattern)
    printer = printer_for(dialect, tree)(pattern, tree)
    return Translation(printer.source(), printer.extended)


def search(pattern: str, text: str) -> bool:
    """Whether the pattern matches anywhere in the text."""
    return _searcher(pattern)(text) is not None


@lru_cache(maxsize=4096)
def _portable_tree(pattern: str) -> Node:
    tree = resolve_references(parse(pattern))
    check_portable(tree)
    return tree


@lru_cache(maxsize=4096)
def _searcher(pattern: str) -> Callable[[str], object]:
    translation = translate(pattern, "python")
    if not translation.extended:
        return re.compile(translation.source).search
    import regex  # Few projects need it, so the others do not pay for the import.

    return regex.compile(translation.source).search
