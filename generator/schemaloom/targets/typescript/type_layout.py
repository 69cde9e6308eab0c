"""Long types, broken as Prettier breaks them. The first line's indent is left out."""

from ..backend.layout import Layout, Line
from .escapes import INDENT, KEYWORDS

_INDEX = "[key: string]:"


class TypeLayout:
    def __init__(self, layout: Layout) -> None:
        self._fits = layout.fits

    def alias(self, head: str, type: str) -> str:
        lines = self._lines(f"{head} = ", type, ";", 0)
        if lines.startswith(f"{head} =\n") or self._fits(lines.partition("\n")[0]):
            return lines
        return f"{head} =\n{INDENT}{self._lines('', type, ';', 1)}"

    def member(self, head: str, type: str, depth: int) -> str:
        lines = self._lines(f"{head} ", type, ";", depth)
        if head != _INDEX or self._fits(lines.partition("\n")[0], depth):
            return lines
        line = "\n" + INDENT * depth
        return f"[{line}{INDENT}key: string{line}{self._lines(']: ', type, ';', depth)}"

    def _lines(self, head: str, type: str, tail: str, depth: int) -> str:
        if self._fits(head + type + tail, depth):
            return head + type + tail
        line, outer = Line(type), "\n" + INDENT * depth
        inner = outer + INDENT
        if len(members := line.split(" | ")) > 1:
            return self._union(head, members, tail, depth)
        if found := line.match(r"(\.\.\.)(.+)"):
            return self._lines(f"{head}...", found[1], tail, depth)
        if found := line.match(r"(.+)(\[\]|\?)"):
            return self._lines(head, found[0], found[1] + tail, depth)
        if (found := line.match(r"\((_+)\)")) and len(members := Line(found[0]).split(" | ")) > 1:
            if _is_nullable_object(members):
                return self._lines(f"{head}(", found[0], f"){tail}", depth)
            return f"{head}({inner}{self._lines('', found[0], '', depth + 1)}{outer}){tail}"
        if found := line.match(r"Record<(_+)>"):
            value = self._lines("", found[0].removeprefix("string, "), "", depth + 1)
            return f"{head}Record<{inner}string,{inner}{value}{outer}>{tail}"
        if type.startswith(f"{{ {_INDEX} "):
            value = type.removeprefix(f"{{ {_INDEX} ").removesuffix(" }")
            return f"{head}{{{inner}{self.member(_INDEX, value, depth + 1)}{outer}}}{tail}"
        if found := line.match(r"\[(_+)\]"):
            items = (self._lines("", item, ",", depth + 1) for item in Line(found[0]).split(", "))
            return f"{head}[{inner}{inner.join(items)}{outer}]{tail}"
        return head + type + tail

    def _union(self, head: str, members: list[str], tail: str, depth: int) -> str:
        if _is_nullable_object(members):
            return self._lines(head, members[0], f" | null{tail}", depth)
        if head:
            depth += 1
        line = "\n" + INDENT * depth
        start = head.rstrip() + line if head else ""
        if head and self._fits(whole := " | ".join(members) + tail, depth):
            return start + whole
        parts = [self._lines("", member, "", depth + 1) for member in members[:-1]]
        parts.append(self._lines("", members[-1], tail, depth + 1))
        return start + line.join(f"| {part}" for part in parts)


def _is_nullable_object(members: list[str]) -> bool:
    """Prettier never breaks such a union at its bar."""
    first = members[0]
    is_other = first[0] in "\"'-0123456789[" or first.endswith("[]") or first in KEYWORDS
    return members[1:] == ["null"] and not is_other
