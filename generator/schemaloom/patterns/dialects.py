"""Where each engine departs from ECMA-262, and which engine a pattern needs."""

from dataclasses import replace
from typing import Literal

from .charsets import (
    LAST_CODE_POINT,
    LOW_SURROGATES,
    SURROGATES,
    Property,
    Span,
    complement,
    known_spans,
    overlaps,
)
from .printer import ANYTHING, NOTHING, Printer
from .tree import (
    Anchor,
    Char,
    CharClass,
    Look,
    Node,
    Reference,
    Repeat,
    children,
    is_anchored,
    walk,
    width,
)

Dialect = Literal["python", "go", "javascript", "java"]

# RE2 limits the product of nested counts.
_RE2_MAX_COUNT = 1000
# Well inside RE2's limit on the size of the compiled program.
_RE2_MAX_SIZE = 100_000
_ASTRAL = range(0x10000, LAST_CODE_POINT + 1)


def printer_for(dialect: Dialect, tree: Node) -> type[Printer]:
    match dialect:
        case "python":
            return PythonRegex if any(_beyond_re(node) for node in walk(tree)) else PythonRe
        case "go":
            return GoRegexp2 if _beyond_re2(tree) else GoRegexp
        case "javascript":
            return JavaScript
        case "java":
            return Java
    raise ValueError(f"unknown dialect {dialect!r}")


def _spelled_out_anchors(word: str) -> dict[str, str]:
    """For engines whose `$` allows a final newline and whose word boundaries are not ASCII."""
    # A lookahead, not a group: Java cannot measure a repeated choice inside a lookbehind.
    return {
        "$": r"\z",
        r"\b": f"(?=(?<={word})(?!{word})|(?<!{word})(?={word}))",
        r"\B": f"(?=(?<={word})(?={word})|(?<!{word})(?!{word}))",
    }


class PythonRe(Printer):
    # Before Python 3.14, \B does not match in an empty string.
    anchors = {"$": r"\Z", r"\b": r"(?a:\b)", r"\B": r"(?!(?a:\b))"}
    set_operators = "&|~"

    def wide_escape(self, code: int) -> str:
        return rf"\U{code:08x}" if code in _ASTRAL else rf"\u{code:04x}"

    def named_group(self, number: int, body: str) -> str:
        return f"(?P<g{number}>{body})"

    def reference(self, reference: Reference) -> str:
        name = f"g{reference.group}"
        return f"(?({name})(?P={name}))" if reference.optional else f"(?P={name})"


class PythonRegex(PythonRe):
    extended = True
    anchors = _spelled_out_anchors("[A-Za-z0-9_]") | {"$": r"\Z"}


class GoRegexp(Printer):
    shorthands = "dDwW"
    script_prefix = ""

    def literal(self, code: int) -> str:
        # A Go string holds no surrogates, and the engine would take one for U+FFFD.
        return NOTHING if code in SURROGATES else super().literal(code)

    def char_class(self, node: CharClass) -> str:
        possible = tuple(
            m
            for m in node.members
            if not (isinstance(m, Span) and m.first in SURROGATES and m.last in SURROGATES)
        )
        return super().char_class(replace(node, members=possible))


class GoRegexp2(GoRegexp):
    extended = True
    anchors = _spelled_out_anchors("[A-Za-z0-9_]")
    shorthands = ""

    def node(self, node: Node) -> str:
        # A lazy loop over an empty match can run forever here. Greedy accepts the same texts.
        if isinstance(node, Repeat) and width(node.body)[0] == 0:
            node = replace(node, lazy=False)
        return super().node(node)

    def reference(self, reference: Reference) -> str:
        plain = super().reference(reference)
        return f"(?(g{reference.group}){plain}|)" if reference.optional else plain

    def class_char(self, code: int) -> str:
        # An escaped dash cannot be the end of a range here.
        return r"\x2d" if code == ord("-") else super().class_char(code)

    def char_class(self, node: CharClass) -> str:
        # In a set, \P hides the properties after it, and the engine merges neighbouring sets.
        inverted = [m for m in node.members if isinstance(m, Property) and m.negated]
        if not inverted:
            return super().char_class(node)
        options = [CharClass((replace(m, negated=False),), negated=True) for m in inverted]
        if rest := tuple(member for member in node.members if member not in inverted):
            options.append(CharClass(rest))
        either = "|".join(self.char_class(option) for option in options)
        if len(options) == 1 and not node.negated:
            return either
        return f"(?:(?{'!' if node.negated else '='}{either}){ANYTHING})"


class JavaScript(Printer):
    shorthands = "dDsSwW"

    def source(self) -> str:
        source = super().source()
        # V8 also tries an empty match between the halves of a surrogate pair.
        if width(self.tree)[0] == 0 and not is_anchored(self.tree) and _sees_neighbours(self.tree):
            return f"^{ANYTHING}*?(?:{source})"
        return source

    def dot(self) -> str:
        return "."

    def wide_escape(self, code: int) -> str:
        # Braces keep two lone surrogates from reading as a pair.
        return rf"\u{{{code:x}}}" if code in _ASTRAL or code in SURROGATES else rf"\u{code:04x}"


class Java(Printer):
    anchors = _spelled_out_anchors(r"\w")
    shorthands = "dDwW"
    script_prefix = "sc="
    set_operators = "&"

    def source(self) -> str:
        # Java searches and looks behind by UTF-16 unit, unless the pattern's own text holds a
        # supplementary character. Repeated zero times, one changes nothing else.
        nodes = list(walk(self.tree))
        looks_behind = any(isinstance(node, Look) and node.behind for node in nodes)
        splits_pairs = not is_anchored(self.tree) and (
            _sees_neighbours(self.tree) or any(_prefers_half_a_pair(node) for node in nodes)
        )
        return super().source() + ("\U00010000{0}" if looks_behind or splits_pairs else "")

    def wide_escape(self, code: int) -> str:
        if code in _ASTRAL or code in SURROGATES:
            return super().wide_escape(code)
        return rf"\u{code:04x}"

    def named_group(self, number: int, body: str) -> str:
        # Java has no conditionals. An empty marker group tells whether this one took part.
        if number in self.optional:
            body = f"(?<set{number}>)(?:{body})"
        return super().named_group(number, body)

    def reference(self, reference: Reference) -> str:
        plain = super().reference(reference)
        return rf"(?:{plain}|(?!\k<set{reference.group}>))" if reference.optional else plain


def _has_property(node: Node) -> bool:
    return isinstance(node, CharClass) and any(isinstance(m, Property) for m in node.members)


def _beyond_re(node: Node) -> bool:
    if isinstance(node, Look) and node.behind:
        shortest, longest = width(node.body)
        return shortest != longest
    return _has_property(node)


def _beyond_re2(tree: Node) -> bool:
    return (
        any(isinstance(node, Look | Reference) or _has_compound_name(node) for node in walk(tree))
        or _nested_count(tree) > _RE2_MAX_COUNT
        or _unrolled_size(tree) > _RE2_MAX_SIZE
    )


def _has_compound_name(node: Node) -> bool:
    """Some releases of Go's regexp cannot find scripts such as Old_Italic and SignWriting."""
    return isinstance(node, CharClass) and any(
        isinstance(m, Property) and m.name != m.name.capitalize() for m in node.members
    )


def _copies(node: Node) -> int:
    return (node.most or node.least or 1) if isinstance(node, Repeat) else 1


def _nested_count(node: Node) -> int:
    return _copies(node) * max((_nested_count(child) for child in children(node)), default=1)


def _unrolled_size(node: Node) -> int:
    return _copies(node) * (1 + sum(_unrolled_size(child) for child in children(node)))


def _sees_neighbours(tree: Node) -> bool:
    return any(isinstance(node, Look | Reference) or node == Anchor(r"\B") for node in walk(tree))


def _prefers_half_a_pair(node: Node) -> bool:
    """Whether it can match the second half of a surrogate pair, yet not the whole character."""
    if isinstance(node, Char):
        return node.code in LOW_SURROGATES
    if not isinstance(node, CharClass):
        return False
    if _has_property(node):
        return node.negated or any(
            (isinstance(m, Property) and (m.negated or m.name == "Cs"))
            or overlaps(known_spans([m]), LOW_SURROGATES)
            for m in node.members
        )
    listed: tuple[Span, ...] = known_spans(node.members)
    matched = complement(listed) if node.negated else listed
    return overlaps(matched, LOW_SURROGATES) and overlaps(complement(matched), _ASTRAL)
