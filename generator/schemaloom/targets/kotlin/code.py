"""Expressions that break into lines as ktlint wants, and stay under the JVM's method size."""

from collections.abc import Iterator, Sequence
from typing import Any

from ...ir.values import Value
from ..layout import Doc, Group, Indent, Line, bracketed, flat_text, lay_out
from .escapes import string

WIDTH = 140
INDENT = "    "
_METHOD_TEXT = 10_000
"""No spelling here takes more than 4 bytes of a method's 64 KB for a character."""
_LONGEST_LITERAL = 100
_NEVER_BROKEN = 80


class Nested(list[Doc]):
    """A Doc that knows its text on one line."""

    def __init__(self, text: str, doc: Doc) -> None:
        super().__init__([doc])
        self.flat = text


Code = Doc


def _is_small(text: str) -> bool:
    """Most code is, and laying it out as plain text is several times quicker."""
    return len(text) <= _NEVER_BROKEN and "\n" not in text


def flat(code: Code) -> str:
    if isinstance(code, Nested):
        return code.flat
    return "".join(map(flat, code)) if isinstance(code, list) else flat_text(code)


def lay(code: Code, depth: int, after: str = "") -> str:
    """The text of code that starts `depth` levels in, with room left for what comes `after`."""
    if isinstance(code, str) or fits(flat(code) + after, depth):
        return flat(code)
    return lay_out([code, after], WIDTH, INDENT, depth).removesuffix(after)


def fits(text: str, depth: int) -> bool:
    return len(text) + depth * len(INDENT) <= WIDTH and "\n" not in text


def call(head: str, *args: Code, tail: str = "", broken: bool = False) -> Nested:
    gap = "\n" if broken and args else ""
    text = f"{head}({gap}{', '.join(map(flat, args))}){tail}"
    if _is_small(text):
        return Nested(text, text)
    return Nested(text, bracketed(f"{head}(", args, f"){tail}", broken=broken))


def joined(*parts: Code) -> Nested:
    return Nested("".join(map(flat, parts)), parts)


def hanging(left: Code, right: Code) -> Nested:
    """`right` follows on the same line if all of it fits, and otherwise starts the next."""
    text = f"{flat(left)} {flat(right)}"
    if _is_small(text):
        return Nested(text, text)
    return Nested(text, [left, Group(Indent([Line(), right]), "\n" in flat(right))])


def assign(left: Code, right: Code) -> Nested:
    return hanging(joined(left, " ="), right)


def pair(left: Code, right: Code) -> Nested:
    return hanging(joined(left, " to"), right)


def block(head: Code, *body: Code, broken: bool = False) -> Nested:
    """Braces around statements, one a line unless a single one fits beside them."""
    text = "\n".join(map(flat, body))
    gap = "\n" if broken else " "
    inside = Indent([[Line(), statement] for statement in body])
    return Nested(
        f"{flat(head)} {{{gap}{text} }}",
        [head, " {", Group([inside, Line(), "}"], broken or "\n" in text)],
    )


def _batches(items: Sequence[Code]) -> Iterator[list[Code]]:
    batch: list[Code] = []
    size = 0
    for item in items:
        if batch and size + len(flat(item)) > _METHOD_TEXT:
            yield batch
            batch, size = [], 0
        batch.append(item)
        size += len(flat(item)) + 2
    yield batch


def fits_a_method(items: Sequence[Code]) -> bool:
    return len(list(_batches(items))) == 1


def varargs(items: Sequence[Code], element: str) -> Sequence[Code]:
    """The same arguments, built in several methods if one could not hold them."""
    batches = list(_batches(items))
    if len(batches) == 1:
        return items
    return [block("*outOfLine", call(f"arrayOf<{element}>", *batch)) for batch in batches]


def statements(items: Sequence[Code]) -> Sequence[Code]:
    """The same statements, run in several methods if one could not hold them."""
    batches = list(_batches(items))
    if len(batches) == 1:
        return items
    return [block("outOfLine<Unit>", *batch, broken=True) for batch in batches]


def number(value: int | float) -> str:
    if isinstance(value, float):
        return repr(value).replace("e+", "e")
    return str(value) if abs(value) < 2**63 else f'"{value}".toBigInteger()'


def is_long(value: Value) -> bool:
    return len(value.text) > _LONGEST_LITERAL and value.text[0] in "[{"


def literal(value: Value) -> Code:
    """A plain tree."""
    if is_long(value):
        return call("JsonTree.parse", string(value.text))
    return tree(value.data)


def tree(data: Any) -> Code:
    match data:
        case None:
            return "null"
        case bool():
            return str(data).lower()
        case str():
            return string(data)
        case list():
            return call("listOf", *map(tree, data)) if data else "emptyList<Any?>()"
        case dict():
            pairs = [pair(string(key), tree(item)) for key, item in data.items()]
            return call("mapOf", *pairs) if data else "emptyMap<String, Any?>()"
    return number(data)
