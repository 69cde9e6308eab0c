"""Expressions and statements, with their lines broken as Prettier breaks them."""

import re
from collections.abc import Iterable, Sequence
from typing import Any

from ..layout import Doc, Either, Group, Indent, Line, bracketed, lay_out, width_of
from . import escapes
from .escapes import INDENT, WIDTH

PURE = "/* @__PURE__ */"
_SHORT_CALL = re.compile(
    r"(?:/\* @__PURE__ \*/ )?[\w.]+\((?:[\w$]{0,20}|\"[^\"]{0,18}\"|-?[\d.]+)\)"
)
_NUMBER = re.compile(r"-?\d[\d.e-]*")
_OPENINGS = {"object": "{", "array": "[", "numbers": "["}
_NEVER_FITS = "\0" * (WIDTH + 1)


class _Bracketed(list[Doc]):
    """An object or array with something in it. As a last argument, it hugs the parentheses."""

    def __init__(self, kind: str, items: Sequence[Doc], doc: Doc) -> None:
        super().__init__([doc])
        self.kind, self.size, self.has_calls = kind, len(items), _has_calls(items)


class _Call(list[Doc]):
    def __init__(self, arguments: Sequence[Doc], doc: Doc) -> None:
        super().__init__([doc])
        self.has_calls = _has_calls(arguments)


def _has_calls(parts: Sequence[Doc]) -> bool:
    return any(isinstance(p, _Call) or isinstance(p, _Bracketed) and p.has_calls for p in parts)


def flat(doc: Doc) -> str:
    text, may_be_flat = Group(doc).flat
    return text if may_be_flat else text + _NEVER_FITS


def fits(line: str, depth: int = 0) -> bool:
    return width_of(line) + depth * len(INDENT) <= WIDTH


def printed(doc: Doc, depth: int = 0) -> str:
    line = flat(doc)
    return line if fits(line, depth) else lay_out(doc, WIDTH, INDENT, depth)


def call(function: str, *arguments: Doc) -> Doc:
    return _Call(arguments, _call(function, arguments))


def _call(function: str, arguments: Sequence[Doc]) -> Doc:
    spread = bracketed(f"{function}(", arguments, ")")
    if not arguments or not isinstance(last := arguments[-1], _Bracketed):
        return spread
    before = [flat(each) for each in arguments[:-1]]
    if before and (last.kind == "numbers" or before[-1][0] == _OPENINGS[last.kind]):
        return spread
    return Either([function, "(", *(f"{each}, " for each in before), last, ")"], otherwise=spread)


def array(items: Sequence[Doc], *, broken: bool = False) -> Doc:
    """Numbers fill their lines. Several objects, or arrays, of several parts get a line each."""
    if not items:
        return "[]"
    if len(items) > 1 and all(isinstance(item, str) and _NUMBER.fullmatch(item) for item in items):
        filled: list[Doc] = [[",", Group([Line(), item])] for item in items[1:]]
        inside = Group([Indent([Line(""), items[0], filled]), Line("", ",")])
        return _Bracketed("numbers", items, ["[", inside, "]"])
    rows = [_OPENINGS[i.kind] if isinstance(i, _Bracketed) and i.size > 1 else "" for i in items]
    is_table = len(rows) > 1 and set(rows) in ({"["}, {"{"})
    return _Bracketed("array", items, bracketed("[", items, "]", broken=broken or is_table))


def subscript(subject: str, key: str) -> Doc:
    if escapes.is_identifier(key):
        return f"{subject}.{key}"
    return [subject, "[", Group([Indent([Line(""), escapes.string(key)]), Line("")]), "]"]


def operation(left: Doc, operator: str, right: str, *, is_test: bool = False) -> Doc:
    """As the test of an `if`, its second line is not indented."""
    rest = Group([operator, Line(), right])
    return [left, " ", rest if is_test else Indent(rest)]


def members(pairs: Iterable[tuple[str, Doc]], *, broken: bool = False) -> Doc:
    """An object literal."""
    entries = list(pairs)
    items = [_member(escapes.literal_key(key), value) for key, value in entries]
    doc = bracketed("{", items, "}", pad=" ", broken=broken)
    return _Bracketed("object", [value for _, value in entries], doc) if items else "{}"


def _member(key: str, value: Doc) -> Doc:
    is_glued = isinstance(value, str) and (value in ("true", "false") or value[0] in "-0123456789")
    if is_glued or isinstance(value, str) and width_of(key) <= len(INDENT) + 2:
        return [key, ": ", value]
    return [key, ":", _hanging(value)]


def _hanging(value: Doc) -> Doc:
    """What follows `=` or `:`. It moves to the next line unless its start fits on this one."""
    below = Indent([Line(), value])
    if isinstance(value, str):
        return Group(below)
    return Either([" ", value], otherwise=below)


def literal(data: Any) -> Doc:
    """A JSON value."""
    if isinstance(data, str):
        return escapes.string(data)
    if isinstance(data, dict):
        return members((key, literal(value)) for key, value in data.items())
    if isinstance(data, list):
        return array([literal(item) for item in data])
    if data is None or isinstance(data, bool):
        return "null" if data is None else str(data).lower()
    return escapes.number(data)


def statement(*parts: Doc, depth: int = 1) -> str:
    return printed([*parts, ";"], depth)


def clause(keyword: str, subject: Doc, depth: int) -> str:
    """The line that opens an `if` or a `switch`."""
    return printed([f"{keyword} (", Group([Indent([Line(""), subject]), Line("")]), ") {"], depth)


def block(test: Doc, statements: Sequence[str], depth: int = 1) -> str:
    """An `if` with braces, around statements that are laid out one level deeper."""
    margin = INDENT * depth
    body = "".join(f"{margin}{INDENT}{each}\n" for each in statements)
    return f"{clause('if', test, depth)}\n{body}{margin}}}"


def conditional(test: Doc, body: Sequence[Doc], depth: int = 1) -> str:
    """An `if` on one line, or else with braces."""
    line = f"if ({flat(test)}) {flat(body)};"
    if fits(line, depth):
        return line
    return block(test, [statement(*body, depth=depth + 1)], depth)


def declaration(left: str, value: Doc, depth: int = 0) -> str:
    """The statement `left = value;`."""
    line = flat(value)
    if fits(whole := f"{left} = {line};", depth):
        return whole
    is_short = _SHORT_CALL.fullmatch(line)
    right = Group(Indent([Line(), value])) if is_short else _hanging(value)
    return lay_out([left, " =", right, ";"], WIDTH, INDENT, depth)


def pure(value: Doc) -> Doc:
    """A top-level value that a bundler leaves out unless it is used.

    The mark covers one call and not those in its arguments, so several go in a function.
    """
    if not isinstance(value, _Call | _Bracketed) or not value.has_calls:
        return [PURE, " ", value] if isinstance(value, _Call) else value
    if isinstance(value, _Call):
        return [PURE, " (", Group(["() =>", Indent([Line(), value])]), ")()"]
    return [PURE, " (() => ", ["(", value, ")"] if value.kind == "object" else value, ")()"]


def deferred(function: str, value: Doc) -> Doc:
    """`function(() => value)`."""
    body = Indent([Line(), value])
    spread = call(function, Group(["() =>", body]))
    if isinstance(value, str):
        return spread
    return Either([f"{function}(() =>", Group([body, Line("", ",")]), ")"], otherwise=spread)


def signature(head: str, parameters: Sequence[str], result: str) -> str:
    tail = f": {result} {{" if result else " {"
    return printed([bracketed(f"{head}(", parameters, ")"), tail])
