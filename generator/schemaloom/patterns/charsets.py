"""The members of a character class, and the fixed sets that ECMA-262 defines."""

from collections.abc import Iterable
from dataclasses import dataclass

LAST_CODE_POINT = 0x10FFFF
HIGH_SURROGATES = range(0xD800, 0xDC00)
LOW_SURROGATES = range(0xDC00, 0xE000)
SURROGATES = range(0xD800, 0xE000)


@dataclass(frozen=True, order=True)
class Span:
    first: int
    last: int


@dataclass(frozen=True)
class Shorthand:
    letter: str  # d, s or w; upper case negates

    @property
    def spans(self) -> tuple[Span, ...]:
        positive = _SHORTHANDS[self.letter.lower()]
        return complement(positive) if self.letter.isupper() else positive


@dataclass(frozen=True)
class Property:
    """A general category by its short name, or a script by its long name."""

    name: str
    negated: bool = False
    script: bool = False


Member = Span | Shorthand | Property


def spans(*ends: str) -> tuple[Span, ...]:
    """Each argument is one character, or the two ends of a range."""
    return tuple(Span(ord(pair[0]), ord(pair[-1])) for pair in ends)


def complement(included: Iterable[Span]) -> tuple[Span, ...]:
    gaps = []
    start = 0
    for span in sorted(included):
        if span.first > start:
            gaps.append(Span(start, span.first - 1))
        start = max(start, span.last + 1)
    if start <= LAST_CODE_POINT:
        gaps.append(Span(start, LAST_CODE_POINT))
    return tuple(gaps)


def known_spans(members: Iterable[Member]) -> tuple[Span, ...]:
    """What the members cover, leaving out properties, whose tables belong to the engines."""
    found: list[Span] = []
    for member in members:
        if isinstance(member, Span):
            found.append(member)
        elif isinstance(member, Shorthand):
            found.extend(member.spans)
    return tuple(found)


def overlaps(included: Iterable[Span], codes: range) -> bool:
    return any(span.first < codes.stop and span.last >= codes.start for span in included)


LINE_ENDS = spans("\n", "\r", "\u2028", "\u2029")
WIDE_SPACES = spans(
    "\xa0", "\u1680", "\u2000\u200a", "\u2028", "\u2029", "\u202f", "\u205f", "\u3000"
)
_SHORTHANDS = {
    "d": spans("09"),
    "w": spans("AZ", "az", "09", "_"),
    "s": spans("\t\r", " ") + WIDE_SPACES + spans("\ufeff"),
}
