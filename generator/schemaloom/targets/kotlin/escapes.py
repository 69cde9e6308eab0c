"""Any text as a Kotlin identifier, string or comment."""

import re
from functools import cache
from zlib import crc32

from ...base.characters import combining, is_printable, normalize
from .. import naming
from ..backend.layout import wrap_prose

KEYWORDS = frozenset(
    "as break class continue do else false for fun if in interface is null object package return"
    " super this throw true try typealias typeof val var when while".split()
)
JAVA_KEYWORDS = frozenset(
    "abstract assert boolean byte case catch char const default double enum extends final finally"
    " float goto implements import instanceof int long native new private protected public short"
    " static strictfp switch synchronized throws transient void volatile".split()
)
LONGEST_NAME = 90
"""A class file's name holds two of these, and may have 255 bytes."""

_COMMENT_WIDTH = 120
_SPECIAL = re.compile(r'[\\"]|\$(?=[\w{`]|[^ -~])|[^ -~]')
_ESCAPES = {"\\": "\\\\", '"': '\\"', "$": "\\$", "\n": "\\n", "\r": "\\r", "\t": "\\t"}
_KDOC_MARKUP = re.compile(r"(?<=/)\*|\*(?=/)|(?:^|(?<=\{))\s*\**\s*@|<(?=[A-Za-z/!])")


def _escape(match: re.Match[str]) -> str:
    char = match[0]
    if char in _ESCAPES or is_printable(char):
        return _ESCAPES.get(char, char)
    units = char.encode("utf-16-be", "surrogatepass").hex()
    return "".join(f"\\u{units[at : at + 4]}" for at in range(0, len(units), 4))


def string(text: str) -> str:
    return f'"{_SPECIAL.sub(_escape, text)}"'


def comment_lines(text: str) -> list[str]:
    """Without the characters that could end a line or reorder it on screen."""
    lines = (
        line if is_printable(line) else "".join(c if is_printable(c) else " " for c in line)
        for line in text.strip("\r\n").splitlines()
    )
    return [line.rstrip() for line in lines]


def line_comment(text: str) -> str:
    return "\n".join(f"// {line}".rstrip() for line in comment_lines(text))


def kdoc(text: str, depth: int = 0) -> str:
    """Kotlin's comments nest, so `/*` is escaped as well as `*/`."""
    margin = "    " * depth
    room = _COMMENT_WIDTH - len(margin) - len("/**  */")
    lines = [
        _KDOC_MARKUP.sub(lambda match: f"{match[0][:-1]}&#{ord(match[0][-1])};", part)
        for line in comment_lines(text.strip())
        for part in wrap_prose(line, room)
    ]
    if len(lines) < 2 or not any(lines):
        return f"/** {lines[0]} */" if any(lines) else ""
    body = "".join(f"{margin} * {line}".rstrip() + "\n" for line in lines)
    return f"/**\n{body}{margin} */"


def identifier(name: str) -> str:
    return f"`{name}`" if name in KEYWORDS or not name.strip("_") else name


def _ascii(text: str) -> str:
    """Class files are named after types, and the JVM cannot write other names in every locale.
    ktlint asks the same of functions and constants."""
    if text.isascii():
        return text
    letters = normalize("NFKD", " ".join(naming.chunks(text)))
    plain = (c for c in letters if not combining(c))
    return "".join(c if c.isascii() else f" u{ord(c):04x} " for c in plain)


def _lettered(text: str, word: str) -> str:
    return f"{word} {text}" if naming.chunks(text)[0][0].isdigit() else text


def shortened(name: str, longest: int = LONGEST_NAME) -> str:
    if len(name) <= longest:
        return name
    return f"{name[: longest - 10]}{crc32(name.encode()):010d}"


@cache
def type_name(text: str) -> str:
    return shortened(naming.pascal(_lettered(_ascii(text), "type")))


@cache
def property_name(text: str) -> str:
    """A constructor's property keeps its own script."""
    return shortened(naming.camel(_lettered(text, "value")))


@cache
def function_name(text: str) -> str:
    return property_name(_ascii(text))


@cache
def constant_name(text: str) -> str:
    return shortened(naming.screaming(_lettered(_ascii(text), "value")))


def package_name(text: str) -> str:
    return shortened("".join(naming.chunks(_lettered(_ascii(text), "p"))).lower())
