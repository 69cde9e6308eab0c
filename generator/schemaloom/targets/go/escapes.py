"""Any text as a Go identifier, package name, string or comment."""

import re
from collections.abc import Collection

from ...base.characters import category, is_alphanumeric, is_printable
from ..backend.layout import wrap_prose
from ..backend.place import WINDOWS_DEVICES
from ..naming import chunks, pascal

WIDTH = 96
INITIALISMS = frozenset(
    "ACL API ASCII CPU CSS DNS EOF GUID HTML HTTP HTTPS ID IP JSON LHS QPS RAM RHS RPC SLA SMTP"
    " SQL SSH TCP TLS TTL UDP UI UID URI URL UTF8 UUID VM XML XMPP XSRF XSS".split()
)
_NO_PACKAGE = (
    "break|case|chan|const|continue|default|defer|else|fallthrough|for|func|go|goto|if|import"
    "|interface|map|package|range|return|select|struct|switch|type|var|main|init|documentation"
)
_SPECIAL_PACKAGES = re.compile(
    f"{_NO_PACKAGE}|internal|vendor|testdata|wire|{'|'.join(WINDOWS_DEVICES)}"
)
_ESCAPES = {'"': '\\"', "\\": "\\\\", "\n": "\\n", "\r": "\\r", "\t": "\\t"}


def word(text: str, initialisms: Collection[str] = INITIALISMS) -> str:
    """A part of an identifier. Upper-casing can split a letter into one and a combining mark."""
    name = pascal(text, initialisms)
    return name if name.isascii() else "".join(c for c in name if c.isalpha() or c.isdecimal())


def exported(text: str, initialisms: Collection[str] = INITIALISMS) -> str:
    name = word(text, initialisms)
    return name if category(name[0]) == "Lu" else f"X{name}"


def ascii_words(text: str) -> list[str]:
    """For import paths, which allow only ASCII."""
    return [re.sub(r"[^a-z0-9]", lambda m: f"u{ord(m[0]):x}", c.lower()) for c in chunks(text)]


def package_name(text: str) -> str:
    """Also a folder's name, so it avoids those that the go command or Windows treats specially."""
    name = "".join(ascii_words(text))
    if name[0].isdigit():
        return f"v{name}"
    return f"{name}pkg" if _SPECIAL_PACKAGES.fullmatch(name) else name


def chosen_package_name(text: str) -> str:
    """The user's own name for a package in a folder that exists, if Go allows it."""
    allowed = re.fullmatch("[a-z][a-z0-9_]*", text) and not re.fullmatch(_NO_PACKAGE, text)
    return text if allowed else package_name(text)


def _visible(char: str) -> str:
    if is_printable(char):
        return char
    if "\ud800" <= char <= "\udfff":
        return "".join(f"\\x{byte:02x}" for byte in char.encode(errors="surrogatepass"))
    return f"\\u{ord(char):04x}" if char <= "\uffff" else f"\\U{ord(char):08x}"


def string(text: str) -> str:
    if is_printable(text):
        if '"' not in text and "\\" not in text:
            return f'"{text}"'
        if "`" not in text:
            return f"`{text}`"
    return '"' + "".join(_ESCAPES.get(char) or _visible(char) for char in text) + '"'


def _comment_line(line: str) -> str:
    if not is_printable(line):
        line = "".join(map(_visible, line.expandtabs(4)))
    # gofmt and vet take this for a build constraint, wherever it is.
    return "// " + re.sub(r"^(\s*(?:\+|go:))build", r"\1 build", line) if line else "//"


def line_comment(text: str) -> str:
    """Keeps the lines as they are, so it is for a comment that documents no declaration."""
    return "\n".join(_comment_line(line.rstrip()) for line in text.splitlines())


def _may_be_heading(line: str) -> bool:
    """Go's Unicode is newer than ours, so what we do not know may be a letter."""
    if not line or category(line[0]) not in ("Lu", "Cn"):
        return False
    return is_alphanumeric(line[-1]) or category(line[-1]) == "Cn"


def doc_comment(text: str, depth: int = 0) -> str:
    """Plain paragraphs, since gofmt rewrites whatever it takes for a list, code or a heading."""
    lines: list[str] = []
    for line in text.strip().splitlines():
        line = re.sub(r"``+|''+", lambda m: " ".join(m[0]), " ".join(line.split()))
        if line or lines[-1]:
            lines += wrap_prose(line, WIDTH)
    for at, line in enumerate(lines):
        if line.startswith("["):
            lines[at] = line.replace("]:", "] :", 1)
        elif at and not lines[at - 1] and _may_be_heading(line):
            lines[at] += "" if any(lines[at + 1 : at + 2]) else "."
    return ("\n" + "\t" * depth).join(map(_comment_line, lines))
