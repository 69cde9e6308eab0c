"""Line breaking, so that output is already in its formatter's form.

A Group goes on one line if it fits. Otherwise each of its own Lines breaks.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from ..base.characters import width_of as width_of


@dataclass(frozen=True)
class Line:
    flat: str = " "
    before_break: str = ""
    """Written only when the line breaks, such as a trailing comma."""


@dataclass(frozen=True)
class Indent:
    inner: "Doc"


@dataclass(frozen=True)
class Group:
    inner: "Doc"
    broken: bool = False

    @cached_property
    def flat(self) -> tuple[str, bool]:
        """Its text on one line, and whether it may stand so. Each group around it asks again."""
        texts: list[str] = []
        may_be_flat = _flatten(self.inner, texts)
        return "".join(texts), may_be_flat and not self.broken


@dataclass(frozen=True)
class Either(Group):
    """`inner` if it fits up to its first break, and else `otherwise`."""

    otherwise: "Doc" = ""


Doc = str | Line | Indent | Group | Sequence["Doc"]

_SPACE = Line()


def bracketed(
    opening: Doc, items: Sequence[Doc], closing: str, *, pad: str = "", broken: bool = False
) -> Doc:
    """All items on one line, or one on each with a trailing comma."""
    if not items:
        return [opening, closing]
    inside: list[Doc] = [Line(pad), items[0]]
    for item in items[1:]:
        inside += (",", _SPACE, item)
    return [opening, Group([Indent(inside), Line(pad, ","), closing], broken)]


def wrap(line: str, width: int) -> list[str]:
    """Breaks prose at spaces only. `textwrap` does the same, ten times as slowly."""
    return re.findall(rf"(.{{0,{max(width - 1, 0)}}}[^ ]|[^ ]+)(?: +|$)", line.expandtabs())


def flat_text(doc: Doc) -> str:
    texts: list[str] = []
    _flatten(doc, texts)
    return "".join(texts)


def _flatten(doc: Doc, texts: list[str]) -> bool:
    """Adds the texts of a Doc on one line. Returns whether no group in it must break."""
    may_be_flat = True
    for part in doc if isinstance(doc, (list, tuple)) else (doc,):
        if isinstance(part, str):
            texts.append(part)
        elif isinstance(part, Line):
            texts.append(part.flat)
        elif isinstance(part, Group):
            text, is_whole = part.flat
            texts.append(text)
            may_be_flat &= is_whole
        else:
            may_be_flat &= _flatten(part.inner if isinstance(part, Indent) else list(part), texts)
    return may_be_flat


def lay_out(doc: Doc, width: int, indent: str, depth: int = 0) -> str:
    """The text of a Doc that starts a line `depth` levels in. That first indent is left out."""
    out: list[str] = []
    column = depth * len(indent)
    pending: list[tuple[int, Doc]] = [(depth, doc)]
    while pending:
        level, part = pending.pop()
        if isinstance(part, str):
            out.append(part)
            column += width_of(part)
        elif isinstance(part, Line):
            out.append(f"{part.before_break}\n{indent * level}")
            column = level * len(indent)
        elif isinstance(part, Indent):
            pending.append((level + 1, part.inner))
        elif isinstance(part, Either):
            pending.append((level, part.inner))
            if not _fits(pending, width - column):
                pending[-1] = (level, part.otherwise)
        elif isinstance(part, Group):
            text, may_be_flat = part.flat
            fits = may_be_flat and _fits(pending, width - column - width_of(text))
            pending.append((level, text if fits else part.inner))
        else:
            pending += [(level, inner) for inner in reversed(part)]
    return "".join(out)


def _fits(after: Sequence[tuple[int, Doc]], room: int) -> bool:
    """Whether what follows fits, up to the next possible break."""
    pending: list[Doc] = []
    at = len(after)
    while room >= 0 and (pending or at):
        if not pending:
            at -= 1
            pending.append(after[at][1])
        part = pending.pop()
        if isinstance(part, str):
            room -= width_of(part)
        elif isinstance(part, Line):
            return room >= len(part.before_break)
        elif isinstance(part, Either):
            pending.append(part.otherwise)
        elif isinstance(part, (Indent, Group)):
            pending.append(part.inner)
        else:
            pending += reversed(part)
    return room >= 0
