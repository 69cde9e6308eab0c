"""Reads ECMA-262 unicode-mode syntax, plus the Annex B spellings whose meaning is plain."""

import re
import string

from .charsets import (
    HIGH_SURROGATES,
    LAST_CODE_POINT,
    Member,
    Shorthand,
    Span,
    complement,
    known_spans,
)
from .folding import in_either_case
from .properties import POSIX_CLASSES, SCRIPTS, property_class
from .tree import (
    Anchor,
    Char,
    CharClass,
    Choice,
    Dot,
    Group,
    Look,
    Node,
    PatternError,
    Reference,
    Repeat,
    Sequence,
)

# This package and several engines recurse once or more for each level.
MAX_DEPTH = 50
# Java and regexp2 hold counts in 32 bits, and use the largest value for "unbounded".
MAX_COUNT = 2**31 - 2

_QUANTIFIER = re.compile(r"[*+?]|\{([0-9]+)(,([0-9]*))?\}")
_SIMPLE_COUNTS = {"*": (0, None), "+": (1, None), "?": (0, 1)}
_CONTROLS = {"t": 9, "n": 10, "v": 11, "f": 12, "r": 13}
_NAME = r"<([A-Za-z_$\xaa-\U0010ffff][0-9A-Za-z_$\xaa-\U0010ffff]*)>"
_FOREIGN_ANCHORS = {"\\A": "^", "\\z": "$"}


def parse(pattern: str) -> Node:
    return _Parser(pattern).pattern()


def foreign_spellings(pattern: str) -> dict[str, str]:
    """What the pattern takes from Java, Python or PCRE, and how to say each in ECMA-262."""
    parser = _Parser(pattern)
    parser.pattern()
    return parser.foreign


class _Parser:
    def __init__(self, text: str) -> None:
        self.text = text
        self.offset = 0
        self.depth = 0
        self.groups = 0
        self.names: set[str] = set()
        self.foreign: dict[str, str] = {}
        self.ignores_case = False

    def pattern(self) -> Node:
        tree = self.choice()
        if self.peek():
            raise PatternError.at(self.offset, "`)` closes no group")
        return tree

    def peek(self) -> str:
        return self.text[self.offset : self.offset + 1]

    def next(self) -> str:
        char = self.peek()
        self.offset += len(char)
        return char

    def take(self, expression: str | re.Pattern[str]) -> re.Match[str] | None:
        found = re.compile(expression).match(self.text, self.offset)
        if found:
            self.offset = found.end()
        return found

    def choice(self) -> Node:
        parts = [self.sequence()]
        while self.take(r"\|"):
            parts.append(self.sequence())
        return parts[0] if len(parts) == 1 else Choice(tuple(parts))

    def sequence(self) -> Node:
        parts = []
        while self.peek() not in ("", "|", ")"):
            is_leading = self.offset == 0 or self.offset == 1 and self.text[0] == "^"
            if is_leading and self.take(r"\(\?i\)"):
                self.ignores_case = True
                self.foreign["(?i)"] = "both cases of each letter, as in `[Aa]`"
                continue
            parts.append(self.quantified(self.cased(self.offset, self.atom())))
        return parts[0] if len(parts) == 1 else Sequence(tuple(parts))

    def cased(self, start: int, atom: Node) -> Node:
        return in_either_case(atom, start) if self.ignores_case else atom

    def quantified(self, atom: Node) -> Node:
        start = self.offset
        found = self.take(_QUANTIFIER)
        if not found:
            return atom
        if isinstance(atom, Anchor | Look):
            raise PatternError.at(start, "an assertion cannot be repeated")
        if found[0] in _SIMPLE_COUNTS:
            least, most = _SIMPLE_COUNTS[found[0]]
        else:
            least = most = _number(found[1], start)
            if found[2]:
                most = _number(found[3], start) if found[3] else None
        if most is not None and most < least:
            raise PatternError.at(start, f"the counts in `{found[0]}` are out of order")
        return Repeat(atom, least, most, bool(self.take(r"\?")), start)

    def atom(self) -> Node:
        start = self.offset
        if found := self.take(_QUANTIFIER):
            raise PatternError.at(start, f"`{found[0]}` has nothing to repeat")
        if found := self.take(r"[$^]|\\[bB]"):
            return Anchor(found[0])
        if found := self.take(r"\\[Az]"):
            self.foreign[found[0]] = f"`{_FOREIGN_ANCHORS[found[0]]}`"
            return Anchor(_FOREIGN_ANCHORS[found[0]])
        if found := self.take(r"\\([1-9][0-9]*)"):
            return Reference(_number(found[1], start), start)
        if found := self.take(r"\\k" + _NAME):
            return Reference(found[1], start)
        match char := self.next():
            case ".":
                return Dot()
            case "(":
                return self.group(start)
            case "[":
                return self.char_class(start)
            case "\\":
                return self.escape(start)
        return Char(ord(char))

    def group(self, start: int) -> Node:
        if look := self.take(r"\?(<?)([=!])"):
            return Look(self.group_body(start), bool(look[1]), look[2] == "!", start)
        if self.take(r"\?:"):
            return Group(self.group_body(start))
        name = None
        if named := self.take(r"\?P?" + _NAME):
            name = named[1]
            if named[0].startswith("?P"):
                self.foreign["(?P<"] = "`(?<`"
            if name in self.names:
                raise PatternError.at(start, f"two groups are named `{name}`")
            self.names.add(name)
        elif self.peek() == "?":
            raise PatternError.at(
                start,
                "`(?` must be followed by `:`, `=`, `!`, `<=`, `<!` or `<name>`; "
                "of inline flags, only a leading `(?i)` is supported",
            )
        self.groups += 1
        number = self.groups
        return Group(self.group_body(start), number, name)

    def group_body(self, start: int) -> Node:
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise PatternError.at(start, f"groups nest more than {MAX_DEPTH} deep")
        body = self.choice()
        if not self.next():
            raise PatternError.at(start, "`(` is never closed")
        self.depth -= 1
        return body

    def char_class(self, start: int) -> CharClass:
        negated = bool(self.take(r"\^"))
        atoms: list[CharClass] = []
        while not self.take(r"\]"):
            atoms += self.class_range(start)
        if len(atoms) == 1:
            return CharClass(atoms[0].members, atoms[0].negated != negated)
        if any(atom.negated for atom in atoms):
            raise PatternError.at(
                start, r"`\p{C}`, `\p{Cn}` and `\P{LC}` cannot share a class with other members"
            )
        members: list[Member] = [member for atom in atoms for member in atom.members]
        return CharClass(tuple(dict.fromkeys(members)), negated)

    def class_range(self, opened: int) -> list[CharClass]:
        start = self.offset
        first = self.class_atom(opened)
        if not self.take(r"-(?!\])"):
            return [_as_class(first)]
        last = self.class_atom(opened)
        if not (isinstance(first, Char) and isinstance(last, Char)):
            # Annex B: next to a set such as \w, the dash stands for itself.
            return [_as_class(first), _as_class(Char(ord("-"))), _as_class(last)]
        if first.code > last.code:
            written = self.text[start : self.offset]
            raise PatternError.at(start, f"the range `{written}` is out of order")
        return [CharClass((Span(first.code, last.code),))]

    def class_atom(self, opened: int) -> Char | CharClass:
        start = self.offset
        if self.take(r"\\b"):
            return Char(8)
        char = self.next()
        if not char:
            raise PatternError.at(opened, "`[` is never closed")
        return self.escape(start) if char == "\\" else Char(ord(char))

    def escape(self, start: int) -> Char | CharClass:
        if found := self.take("[dDsSwW]"):
            return CharClass((Shorthand(found[0]),))
        if found := self.take(r"([pP])\{([^}]*)\}"):
            return self.property(found[2], found[1] == "P", start)
        if found := self.take("c([A-Za-z])"):
            return Char(ord(found[1]) % 32)
        if self.take("0(?![0-9])"):
            return Char(0)
        if found := self.take("x([0-9A-Fa-f]{2})") or self.take(r"u\{([0-9A-Fa-f]+)\}"):
            if int(found[1], 16) > LAST_CODE_POINT:
                raise PatternError.at(start, "the code point is past U+10FFFF")
            return Char(int(found[1], 16))
        if found := self.take("u([0-9A-Fa-f]{4})"):
            code = int(found[1], 16)
            if code in HIGH_SURROGATES and (low := self.take(r"\\u([Dd][C-Fc-f][0-9A-Fa-f]{2})")):
                code = 0x10000 + ((code - 0xD800) << 10) + int(low[1], 16) - 0xDC00
            return Char(code)
        char = self.next()
        if char in _CONTROLS:
            return Char(_CONTROLS[char])
        if not char or char in string.ascii_letters + string.digits:
            raise PatternError.at(start, _bad_escape(char))
        return Char(ord(char))

    def property(self, name: str, negated: bool, start: int) -> CharClass:
        if name not in POSIX_CLASSES:
            return _property(name, negated, start)
        self.foreign[f"\\p{{{name}}}"] = f"`{POSIX_CLASSES[name]}`"
        own = parse(POSIX_CLASSES[name])
        assert isinstance(own, CharClass)
        return CharClass(complement(known_spans(own.members))) if negated else own


def _number(digits: str, offset: int) -> int:
    digits = digits.lstrip("0") or "0"
    if len(digits) > len(str(MAX_COUNT)) or int(digits) > MAX_COUNT:
        raise PatternError.at(offset, f"numbers past {MAX_COUNT} are not supported")
    return int(digits)


def _as_class(atom: Char | CharClass) -> CharClass:
    return CharClass((Span(atom.code, atom.code),)) if isinstance(atom, Char) else atom


def _property(text: str, negated: bool, offset: int) -> CharClass:
    if found := property_class(text, negated):
        return found
    advice = (
        f"write `Script={text}`"
        if text in SCRIPTS
        else "use a general category, or `Script=` with a script of Unicode 10"
    )
    raise PatternError.at(offset, f"the property `{text}` is unknown or not portable; {advice}")


def _bad_escape(char: str) -> str:
    # Annex B reads `\Z` as a plain `Z`, which is never what its author meant.
    if not char:
        return "the pattern ends in a backslash"
    if char in string.digits:
        return r"octal escapes are not supported; write `\xHH`"
    if char in "ckpPux":
        return f"the `\\{char}` escape is malformed"
    advice = "; write `$`" if char == "Z" else ""
    return f"`\\{char}` is not an ECMA-262 escape{advice}"
