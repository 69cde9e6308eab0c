"""Prints a parsed pattern, in the spelling that the engines share wherever there is one."""

from collections.abc import Mapping
from typing import ClassVar

from .charsets import (
    LINE_ENDS,
    SURROGATES,
    Member,
    Property,
    Shorthand,
    Span,
    complement,
    known_spans,
    overlaps,
)
from .tree import (
    Anchor,
    Char,
    CharClass,
    Choice,
    Dot,
    Group,
    Look,
    Node,
    Reference,
    Repeat,
    Sequence,
    walk,
)

# Engines disagree on what \s holds, but not on the union with its opposite.
ANYTHING = r"[\s\S]"
NOTHING = r"[^\s\S]"

_CONTROLS = {9: r"\t", 10: r"\n", 12: r"\f", 13: r"\r"}
_QUANTIFIERS = {(0, None): "*", (1, None): "+", (0, 1): "?", (1, 1): ""}
_DASH = Span(ord("-"), ord("-"))


class Printer:
    """A subclass says where its engine's spelling differs."""

    extended: ClassVar[bool] = False
    anchors: ClassVar[Mapping[str, str]] = {}
    # The shorthands that already mean what they do in ECMA-262.
    shorthands: ClassVar[str] = ""
    script_prefix: ClassVar[str] = "Script="
    # Doubled in a class, these are set operators.
    set_operators: ClassVar[str] = ""

    def __init__(self, pattern: str, tree: Node) -> None:
        self.tree = tree
        self.typed = frozenset(pattern)
        references = [node for node in walk(tree) if isinstance(node, Reference)]
        self.referenced = {reference.group for reference in references}
        self.optional = {reference.group for reference in references if reference.optional}

    def source(self) -> str:
        return self.node(self.tree)

    def node(self, node: Node) -> str:
        match node:
            case Char():
                return self.literal(node.code)
            case Dot():
                return self.dot()
            case CharClass():
                return self.char_class(node)
            case Anchor():
                return self.anchors.get(node.spelling, node.spelling)
            case Sequence():
                return "".join(self.node(part) for part in node.parts)
            case Choice():
                return "|".join(self.node(part) for part in node.parts)
            case Group(number=int(number)) if number in self.referenced:
                # By name, so that a digit after the reference cannot extend it.
                return self.named_group(number, self.node(node.body))
            case Group():
                return f"({'' if node.number else '?:'}{self.node(node.body)})"
            case Look():
                kind = ("<" if node.behind else "") + ("!" if node.negated else "=")
                return f"(?{kind}{self.node(node.body)})"
            case Repeat():
                return self.node(node.body) + _quantifier(node)
            case Reference():
                return self.reference(node)

    def named_group(self, number: int, body: str) -> str:
        return f"(?<g{number}>{body})"

    def reference(self, reference: Reference) -> str:
        return rf"\k<g{reference.group}>"

    def dot(self) -> str:
        return self.char_class(CharClass(LINE_ENDS, negated=True))

    def literal(self, code: int) -> str:
        return self.char(code, special=r"\^$.|?*+()[]{}")

    def char(self, code: int, special: str) -> str:
        char = chr(code)
        if char in special:
            return "\\" + char
        if " " <= char <= "~" or (char in self.typed and _is_legible(code)):
            return char
        if code < 0x100:
            return _CONTROLS.get(code, rf"\x{code:02x}")
        return self.wide_escape(code)

    def wide_escape(self, code: int) -> str:
        return rf"\x{{{code:x}}}"

    def char_class(self, node: CharClass) -> str:
        members, negated = node.members, node.negated
        if not members:
            return ANYTHING if negated else NOTHING
        if not complement(known_spans(members)):
            return NOTHING if negated else ANYTHING
        match members:
            case (Shorthand(letter),) if letter.isupper() and letter not in self.shorthands:
                members, negated = (Shorthand(letter.lower()),), not negated
            case (Shorthand(letter),) if letter in self.shorthands and not negated:
                return "\\" + letter
            case (Property() as only,) if not negated:
                return self.member(only)
        edges = (0, len(members) - 1)
        body = "".join(
            "-" if member == _DASH and index in edges else self.member(member)
            for index, member in enumerate(members)
        )
        return f"[{'^' if negated else ''}{body}]"

    def member(self, member: Member) -> str:
        if isinstance(member, Property):
            prefix = self.script_prefix if member.script else ""
            return rf"\{'P' if member.negated else 'p'}{{{prefix}{member.name}}}"
        if isinstance(member, Shorthand):
            if member.letter in self.shorthands:
                return "\\" + member.letter
            return "".join(self.member(span) for span in member.spans)
        if member.first == member.last:
            return self.class_char(member.first)
        return f"{self.class_char(member.first)}-{self.class_char(member.last)}"

    def class_char(self, code: int) -> str:
        return self.char(code, special=r"\^-[]" + self.set_operators)


def _quantifier(repeat: Repeat) -> str:
    least, most = repeat.least, repeat.most
    counts = f"{{{least}}}" if least == most else f"{{{least},{'' if most is None else most}}}"
    lazy = "?" if repeat.lazy and least != most else ""
    return _QUANTIFIERS.get((least, most), counts) + lazy


def _is_legible(code: int) -> bool:
    """Whether a non-ASCII character that the author typed can stay unescaped."""
    blank = overlaps(Shorthand("s").spans, range(code, code + 1))
    return code > 0xA0 and code not in SURROGATES and not blank
