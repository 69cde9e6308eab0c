"""A leading `(?i)`, spelled out, since no two engines fold case alike."""

import unicodedata

from .charsets import Member, Property, Span, known_spans
from .tree import Char, CharClass, Node, PatternError, Reference

_LAST_CASED = 0xFFFF


def in_either_case(atom: Node, offset: int) -> Node:
    """An atom that also takes the other case of each of its letters."""
    if isinstance(atom, Reference):
        raise PatternError.at(offset, "`(?i)` cannot be used with a backreference")
    if isinstance(atom, Char) and _other_case(atom.code) != atom.code:
        return in_either_case(CharClass((Span(atom.code, atom.code),)), offset)
    if not isinstance(atom, CharClass):
        return atom
    if any(isinstance(m, Property) and m.name in ("Lu", "Ll", "Lt") for m in atom.members):
        raise PatternError.at(offset, "`(?i)` cannot be used with a property of one case")
    own = known_spans(member for member in atom.members if isinstance(member, Span))
    codes = {code for span in own for code in range(span.first, min(span.last, _LAST_CASED) + 1)}
    added: list[Span] = []
    for code in sorted(set(map(_other_case, codes)) - codes):
        first = added.pop().first if added and added[-1].last == code - 1 else code
        added.append(Span(first, code))
    members: tuple[Member, ...] = (*atom.members, *added)
    return CharClass(members, atom.negated)


def _other_case(code: int) -> int:
    """Only among the letters of Unicode 3.2, so that every Python version agrees."""
    char = chr(code)
    other = char.swapcase()
    is_pair = len(other) == 1 and other.swapcase() == char
    if is_pair and all(unicodedata.ucd_3_2_0.category(c) in ("Lu", "Ll") for c in char + other):
        return ord(other)
    return code
