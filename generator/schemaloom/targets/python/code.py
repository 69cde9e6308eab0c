"""Expressions and statements, laid out as black leaves them.

What does not fit on a line is split with a trailing comma, which black takes as final.
"""

import re
from collections.abc import Sequence
from typing import Any

from ..layout import Doc, Group, Indent, Line, bracketed, lay_out, width_of
from .escapes import INDENT, WIDTH, string

_LEAST_ROOM = 8


def call(name: str, *arguments: Doc) -> Doc:
    return bracketed(f"{name}(", arguments, ")")


def listed(items: Sequence[Doc]) -> Doc:
    return bracketed("[", items, "]")


def mapping(entries: Sequence[tuple[str, Doc]], *, broken: bool = False) -> Doc:
    items = [[string(key), ": ", value] for key, value in entries]
    return bracketed("{", items, "}", broken=broken)


def subscript(name: str, *items: Doc, broken: bool = False) -> Doc:
    if len(items) > 1:
        return bracketed(f"{name}[", items, "]", broken=broken)
    # A comma after a lone item would make it a tuple.
    return [f"{name}[", Group([Indent([Line(""), items[0]]), Line(""), "]"])]


def either(options: Sequence[Doc]) -> Doc:
    """`A | B`, for use inside brackets."""
    return Group([options[0], *([Line(), "| ", option] for option in options[1:])])


def literal(data: Any) -> Doc:
    if isinstance(data, dict):
        return mapping([(key, literal(value)) for key, value in data.items()])
    if isinstance(data, list | tuple):
        return listed([literal(item) for item in data])
    return string(data) if isinstance(data, str) else repr(data).replace("e+", "e")


def prose(text: str) -> Doc:
    """A long argument, as strings that are joined."""
    pieces = re.findall(r"(?s).{1,60}(?: |\Z)|[^ ]+ ?| ", text) if len(text) > 78 else [text]
    return Group([string(pieces[0]), *([Line(), string(piece)] for piece in pieces[1:])])


def from_import(source: str, names: Sequence[str]) -> str:
    """With the names in isort's order: constants, classes, then the rest."""
    ordered = sorted(names, key=lambda name: (not name.isupper(), name[0].islower(), name.lower()))
    start = f"from {source} import "
    line = start + ", ".join(ordered)
    return line if fits(line, 0) else printed(bracketed(f"{start}(", ordered, ")", broken=True))


def fits(text: str, depth: int) -> bool:
    return width_of(text) + depth * len(INDENT) <= WIDTH


def printed(doc: Doc, depth: int = 0) -> str:
    """The first line's indent is left out."""
    return lay_out(doc, WIDTH, INDENT, depth)


def bound(start: str, value: Doc, depth: int = 0) -> str:
    """A statement that ends in a value, such as `x = 1` or `return 1`."""
    text = printed([start, value], depth)
    if fits(text.partition("\n")[0], depth):
        return text
    if not fits(start + " " * _LEAST_ROOM, depth):
        # No layout helps a name this long, and black would split even its annotation.
        return f"{text}  # fmt: skip"
    inner = printed(value, depth + 1)
    # black leaves a lone literal where it is, unless moving it helps.
    stays = ":" not in start and inner[-1] in "'\"" or "\n" in inner
    if stays and not fits(inner.partition("\n")[0], depth + 1):
        return text
    return f"{start}(\n{INDENT * (depth + 1)}{inner}\n{INDENT * depth})"
