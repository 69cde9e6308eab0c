"""Users' text as TypeScript: one escaper each for identifiers, strings and comments."""

import re
from collections.abc import Iterable
from functools import cache

from ...base.characters import category, is_printable
from .. import naming
from ..backend.layout import wrap_prose

WIDTH = 80
INDENT = "  "
PURE = "/* @__PURE__ */"

KEYWORDS = frozenset(
    """
    abstract any arguments as asserts async await bigint boolean break case catch class const
    continue debugger declare default delete do else enum eval export extends false finally for
    function if implements import in infer instanceof interface keyof let module namespace never
    new null number object of package private protected public readonly require return satisfies
    static string super switch symbol then this throw true try type typeof undefined unique unknown
    var void while with yield
    """.split()
)
GLOBALS = frozenset(
    """
    Array ArrayBuffer Awaited BigInt Boolean DataView Date Error Exclude Extract Function Infinity
    Intl JSON Map Math NaN NonNullable Number Object Omit Parameters Partial Pick Promise Proxy
    RangeError Readonly ReadonlyArray Record Reflect RegExp Required ReturnType Set String Symbol
    SyntaxError TypeError Uint8Array WeakMap WeakSet
    """.split()
)
INHERITED = frozenset(
    """
    constructor hasOwnProperty isPrototypeOf propertyIsEnumerable toLocaleString toString valueOf
    """.split()
)
"""The members that TypeScript sees on every object."""

_ESCAPES = {"\\": "\\\\", "\n": "\\n", "\r": "\\r", "\t": "\\t"}
_LETTERS = ("Lu", "Ll", "Lt", "Lm", "Lo", "Nl")
_ASCII_NAME = re.compile(r"[A-Za-z_$][\w$]*", re.ASCII)


def _legal(name: str) -> str:
    return f"_{name}" if name[0].isdigit() else name


def type_name(text: str) -> str:
    return _legal(naming.pascal(text))


def value_name(text: str) -> str:
    return _legal(naming.camel(text))


@cache
def is_identifier(text: str) -> bool:
    if text.isascii():
        return _ASCII_NAME.fullmatch(text) is not None
    kinds = ["Ll" if c in "_$" else category(c) for c in text]
    inner = (*_LETTERS, "Nd", "Mn", "Mc")
    is_stable = max(text) <= "\uffff" and text.replace("$", "_").isidentifier()
    return is_stable and kinds[0] in _LETTERS and all(kind in inner for kind in kinds)


def _visible(char: str) -> str:
    if is_printable(char):
        return char
    return f"\\u{ord(char):04x}" if char <= "\uffff" else f"\\u{{{ord(char):x}}}"


@cache
def string(text: str) -> str:
    """In the quotes that need the fewest escapes, as Prettier chooses them."""
    quote = "'" if text.count('"') > text.count("'") else '"'
    if not is_printable(text) or "\\" in text:
        text = "".join(_ESCAPES.get(char) or _visible(char) for char in text)
    return quote + text.replace(quote, f"\\{quote}") + quote


def key(text: str) -> str:
    """A key in a type."""
    return text if is_identifier(text) else string(text)


def literal_key(text: str) -> str:
    """A key in an object literal, where a plain `__proto__` would set the prototype."""
    return f"[{string(text)}]" if text == "__proto__" else key(text)


def raw_json(text: str) -> str:
    """JSON text for the inside of a String.raw template."""
    return text.replace("`", "\\u0060").replace("${", "\\u0024{")


def _comment_lines(text: str) -> list[str]:
    lines = (line.expandtabs(4).rstrip() for line in text.strip("\n").splitlines())
    return [line if is_printable(line) else "".join(map(_visible, line)) for line in lines]


def line_comment(text: str) -> str:
    inert = re.sub(r"@(?=ts-|jsx)|prettier-ignore", r"\\\g<0>", text)
    return "\n".join(f"// {line}".rstrip() for line in _comment_lines(inert))


def doc_comment(text: str, depth: int = 0, tags: Iterable[str] = ()) -> str:
    """Empty when there is nothing to say. The first line's indent is left out."""
    margin = INDENT * depth
    room = WIDTH - len(margin) - 3
    inert = re.sub(r"(?<![A-Za-z0-9_\\])@", r"\\@", text.strip())
    lines = [part for line in _comment_lines(inert) for part in wrap_prose(line, room)]
    lines += ("".join(map(_visible, tag)) for tag in tags if tag)
    lines = [line.replace("*/", "*\\/") for line in lines]
    if len(lines) == 1 and len(lines[0]) <= room - 4:
        return f"/** {lines[0]} */"
    body = "".join(f"{margin} * {line}".rstrip() + "\n" for line in lines)
    return f"/**\n{body}{margin} */" if lines else ""
