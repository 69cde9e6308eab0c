"""Line breaking, so that output is already in its formatter's form.

A Group goes on one line if it fits. Otherwise each of its own Lines breaks.
"""

from collections.abc import Sequence
from dataclasses import dataclass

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


@dataclass(frozen=True)
class Either(Group):
    """`inner` if it fits up to its first break, and else `otherwise`."""

    otherwise: "Doc" = ""


Doc = str | Line | Indent | Group | Sequence["Doc"]


def bracketed(
    opening: Doc, items: Sequence[Doc], closing: str, *, pad: str = "", broken: bool = False
) -> Doc:
    """All items on one line, or one on each with a trailing comma."""
    if not items:
        return [opening, closing]
    inside: list[Doc] = [Line(pad), items[0]]
    for item in items[1:]:
        inside += [",", Line(), item]
    return [opening, Group([Indent(inside), Line(pad, ","), closing], broken)]


def flat_text(doc: Doc) -> str:
    if isinstance(doc, str):
        return doc
    if isinstance(doc, Line):
        return doc.flat
    if isinstance(doc, (Indent, Group)):
        return flat_text(doc.inner)
    return "".join(map(flat_text, doc))


def lay_out(doc: Doc, width: int, indent: str, depth: int = 0) -> str:
    """The text of a Doc that starts a line `depth` levels in. That first indent is left out."""
    out: list[str] = []
    column = depth * len(indent)
    pending: list[tuple[int, bool, Doc]] = [(depth, False, doc)]
    while pending:
        level, flat, part = pending.pop()
        if isinstance(part, str):
            out.append(part)
            column += width_of(part)
        elif flat:
            out.append(flat_text(part))
            column += width_of(out[-1])
        elif isinstance(part, Line):
            out.append(f"{part.before_break}\n{indent * level}")
            column = level * len(indent)
        elif isinstance(part, Indent):
            pending.append((level + 1, flat, part.inner))
        elif isinstance(part, Either):
            pending.append((level, False, part.inner))
            if not _fits("", pending, width - column):
                pending[-1] = (level, False, part.otherwise)
        elif isinstance(part, Group):
            fits = not part.broken and _fits(part.inner, pending, width - column)
            pending.append((level, fits, part.inner))
        else:
            pending += [(level, flat, inner) for inner in reversed(part)]
    return "".join(out)


def _fits(doc: Doc, after: Sequence[tuple[int, bool, Doc]], room: int) -> bool:
    """Whether `doc` fits flat, with all that follows it up to the next possible break."""
    pending: list[tuple[bool, Doc]] = [(True, doc)]
    following = (entry[1:] for entry in reversed(after))
    while room >= 0:
        flat, part = pending.pop() if pending else next(following, (False, Line()))
        if isinstance(part, str):
            room -= width_of(part)
        elif isinstance(part, Line):
            if not flat:
                return room >= len(part.before_break)
            room -= len(part.flat)
        elif isinstance(part, Group) and part.broken and flat:
            return False
        elif isinstance(part, Either) and not flat:
            pending.append((flat, part.otherwise))
        elif isinstance(part, (Indent, Group)):
            pending.append((flat, part.inner))
        else:
            pending += [(flat, inner) for inner in reversed(part)]
    return False
