"""The parsed form of a pattern, and measurements of it."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass

from .charsets import Member


class PatternError(ValueError):
    """A pattern is malformed, or some target cannot match it as ECMA-262 does."""

    @classmethod
    def at(cls, offset: int, problem: str) -> PatternError:
        return cls(f"at character {offset + 1} of the pattern: {problem}")


@dataclass(frozen=True)
class Char:
    code: int


@dataclass(frozen=True)
class Dot:
    pass


@dataclass(frozen=True)
class CharClass:
    members: tuple[Member, ...]
    negated: bool = False


@dataclass(frozen=True)
class Anchor:
    spelling: str  # ^, $, \b or \B


@dataclass(frozen=True)
class Sequence:
    parts: tuple[Node, ...]


@dataclass(frozen=True)
class Choice:
    parts: tuple[Node, ...]


@dataclass(frozen=True)
class Group:
    body: Node
    number: int | None = None
    name: str | None = None


@dataclass(frozen=True)
class Look:
    body: Node
    behind: bool
    negated: bool
    offset: int


@dataclass(frozen=True)
class Repeat:
    body: Node
    least: int
    most: int | None
    lazy: bool
    offset: int

    @property
    def loops(self) -> bool:
        return self.most is None or self.most > 1


@dataclass(frozen=True)
class Reference:
    """A backreference. Once resolved, `group` is a number and `optional` says it may be unset."""

    group: int | str
    offset: int
    optional: bool = False


Node = Char | Dot | CharClass | Anchor | Sequence | Choice | Group | Look | Repeat | Reference


def children(node: Node) -> tuple[Node, ...]:
    if isinstance(node, Sequence | Choice):
        return node.parts
    if isinstance(node, Group | Look | Repeat):
        return (node.body,)
    return ()


def walk(node: Node) -> Iterator[Node]:
    yield node
    for child in children(node):
        yield from walk(child)


def width(node: Node) -> tuple[float, float]:
    """The fewest and the most code points that a match consumes."""
    match node:
        case Anchor() | Look():
            return 0, 0
        case Reference():
            return 0, math.inf
        case Group():
            return width(node.body)
        case Sequence():
            widths = [width(part) for part in node.parts]
            return sum(low for low, _ in widths), sum(high for _, high in widths)
        case Choice():
            widths = [width(part) for part in node.parts]
            return min(low for low, _ in widths), max(high for _, high in widths)
        case Repeat():
            low, high = width(node.body)
            most = math.inf if node.most is None else float(node.most)
            return low * node.least, high * most if high and most else 0
    return 1, 1


def is_anchored(node: Node) -> bool:
    """Whether every match starts at the start of the text."""
    match node:
        case Group():
            return is_anchored(node.body)
        case Sequence():
            return bool(node.parts) and is_anchored(node.parts[0])
        case Choice():
            return all(is_anchored(part) for part in node.parts)
    return node == Anchor("^")
