"""Templates print each statement on one line. This breaks the long ones as a formatter would.

    total = add(first, second)        total = add(
                                          first,
                                          second,
                                      )

A list that ends in a comma and a space, as in `[a, b, ]`, is broken however short it is.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import ClassVar, TypeVar

from ...base.characters import width_of

T = TypeVar("T")

_IN_QUOTES = r'''"""(?:[^"\\]++|\\.|"(?!""))*+"""|"(?:[^"\\\n]++|\\.)*+"'''
_STRING = re.compile("|".join([_IN_QUOTES, _IN_QUOTES.replace('"', "'"), "`[^`]*`"]), re.DOTALL)
_TEXT = re.compile(rf"{_STRING.pattern}|/\*.*?\*/|(?:#|//)[^\n]*", re.DOTALL)
"""A string or a comment, in any of the languages."""
_TOKEN = re.compile(
    rf"(?P<string>{_STRING.pattern})|(?P<comment>#|//)"
    r"|(?P<opening>[(\[{]|(?<=\w)<)|(?P<closing>[)\]}]|(?<![ =-])>)"
)


def without_strings(code: str) -> str:
    return _STRING.sub('""', code)


def wrap_prose(line: str, width: int) -> list[str]:
    """Breaks at spaces only. `textwrap` does the same, ten times as slowly."""
    if len(line) <= width:
        return [line]
    return re.findall(rf"(.{{0,{max(width - 1, 0)}}}[^ ]|[^ ]+)(?: +|$)", line.expandtabs())


def batches(parts: Iterable[T], size: Callable[[T], int], limit: int) -> list[list[T]]:
    """At least one. For what a single function or file could not hold."""
    found: list[list[T]] = [[]]
    total = 0
    for part in parts:
        if total and total + size(part) > limit:
            found.append([])
            total = 0
        found[-1].append(part)
        total += size(part)
    return found


@dataclass(frozen=True)
class Brackets:
    """A line, cut just inside one pair of its brackets."""

    head: str
    inside: str
    tail: str

    @property
    def items(self) -> list[str]:
        return Line(self.inside.strip().removesuffix(",")).split(", ")


class Line:
    """Code without its indent. Its `outline` hides the insides of strings and brackets.

    The outline of `x = f(a, "b") + "c"` is `x = f(______) + "_"`.
    """

    def __init__(self, text: str) -> None:
        self.text, self.has_comment = text, False
        self._pairs: list[tuple[int, int]] = []
        shown: list[str] = []
        depth = start = done = 0
        for token in _TOKEN.finditer(text):
            kind = token.lastgroup
            if depth == 0:
                start = token.start() + 1
            if kind == "opening":
                depth += 1
            elif kind == "comment":
                self.has_comment = True
            elif depth == (1 if kind == "closing" else 0):
                end = token.end() - 1
                shown += text[done:start], "_" * (end - start)
                if kind == "closing" and end > start:
                    self._pairs.append((start, end))
                depth, done = 0, end
            elif kind == "closing" and depth:
                depth -= 1
        self.outline = "".join(shown) + text[done:]
        self.is_whole = depth == 0
        """Whether it closes every bracket that it opens."""

    def match(self, pattern: str) -> list[str]:
        """The text of each group, if the pattern matches the whole outline."""
        if not (found := re.fullmatch(pattern, self.outline)):
            return []
        return [self.text[slice(*found.span(at))] for at in range(1, found.re.groups + 1)]

    def split(self, separator: str) -> list[str]:
        parts, start = [], 0
        for part in self.outline.split(separator):
            parts.append(self.text[start : start + len(part)])
            start += len(part) + len(separator)
        return parts

    def brackets(self, openings: str = "([{") -> Iterator[Brackets]:
        """The outermost pairs that hold something."""
        for start, end in self._pairs:
            if self.text[start - 1] in openings:
                yield Brackets(self.text[:start], self.text[start:end], self.text[end:])


class Layout:
    """A language subclasses this in its `layout.py`. Methods give whole lines, with indents."""

    width: ClassVar[int]
    indent: ClassVar[str]
    may_break: ClassVar[str] = ""
    """How a line of a file starts, if it is to be broken."""

    def file(self, text: str) -> str:
        # A string or a comment of several lines becomes one, with NUL for its line breaks.
        joined = _TEXT.sub(lambda found: found[0].replace("\n", "\0"), text)
        return self.aligned("\n".join(map(self._line, joined.split("\n")))).replace("\0", "\n")

    def aligned(self, text: str) -> str:
        return text

    def _line(self, text: str) -> str:
        is_plain = len(text) <= self.width and ", " not in text and text.isascii()
        if is_plain or "\0" in text or self.fits(text):
            return text
        code = text.lstrip()
        if code.startswith("/*") or not re.match(self.may_break, code):
            return text
        line = Line(code)
        depth = (len(text) - len(code)) // len(self.indent)
        return text if line.has_comment else self.broken(line, depth)

    def measure(self, text: str) -> int:
        return width_of(text)

    def fits(self, code: str, depth: int = 0) -> bool:
        if self.measure(code) + depth * len(self.indent) > self.width:
            return False
        return not (_ends_a_list(code) and _ends_a_list(without_strings(code)))

    def at(self, depth: int, code: str) -> str:
        return self.indent * depth + code

    def wrapped(self, code: str, depth: int) -> str:
        return self.at(depth, code) if self.fits(code, depth) else self.broken(Line(code), depth)

    def item(self, code: str, depth: int) -> str:
        """Code that stands inside brackets."""
        return self.wrapped(code, depth)

    def broken(self, line: Line, depth: int) -> str:
        """Opens the last pair of brackets that starts within the width."""
        chosen = None
        for pair in filter(self.may_open, line.brackets()):
            if chosen and not self.fits(pair.head, depth):
                break
            chosen = pair
        return self.opened(chosen, depth) if chosen else self.at(depth, line.text)

    def may_open(self, pair: Brackets) -> bool:
        return True

    def opened(self, pair: Brackets, depth: int) -> str:
        """An item on each line."""
        items = pair.items
        # A comma would change what a lone subscript or a value in parentheses means.
        is_lone = len(items) == 1 and re.search(r"[\w)\]]\[$|(?<![\w\]>.])\($", pair.head[-2:])
        if is_lone and not pair.inside.endswith(",") or _is_clause(pair.inside):
            return self.around(pair.head, [self.item(pair.inside, depth + 1)], pair.tail, depth)
        lines = [self.item(f"{item},", depth + 1) for item in items]
        return self.around(pair.head, lines, pair.tail, depth)

    def around(self, head: str, lines: Sequence[str], tail: str, depth: int) -> str:
        return "\n".join([self.at(depth, head), *lines, self.wrapped(tail, depth)])

    def hanging(self, left: str, right: str, depth: int) -> str:
        return f"{self.at(depth, left)}\n{self.wrapped(right, depth + 1)}"


def _ends_a_list(code: str) -> bool:
    return ", )" in code or ", ]" in code or ", }" in code


def _is_clause(code: str) -> bool:
    """Whether its commas may be those of a loop, which only a project's own template prints."""
    return (" for " in code or ";" in code) and bool(Line(code).match("(.*)(?: for |;).*"))
