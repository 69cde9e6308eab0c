"""Users' text as Python identifiers, strings, docstrings and comments."""

import keyword
import re
import textwrap
from collections.abc import Collection, Iterable

from ...base.characters import is_printable, normalize
from ..backend.layout import wrap_prose

WIDTH = 88
INDENT = "    "

_DIRECTIVE = re.compile(r"(?i)(^|#)(?=\s*(type|fmt|yapf|mypy|pyright|ruff|flake8|isort)\s*:)")


def identifier(name: str, prefix: str, reserved: Collection[str] = ()) -> str:
    """`prefix` goes before a name that could not start an identifier."""
    name = normalize("NFKC", name)
    name = "".join(c for c in name if f"_{c}".isidentifier())
    name = name if name.isidentifier() else prefix + name
    return f"{name}_" if keyword.iskeyword(name) or name in reserved else name


def _visible(text: str) -> str:
    if is_printable(text):
        return text
    return "".join(c if is_printable(c) else ascii(c)[1:-1] for c in text)


def string(text: str) -> str:
    quote = "'" if text.count('"') > text.count("'") else '"'
    if "\\" in text and is_printable(text) and not {"'", '"'} & {*text} and text[-1] != "\\":
        return f'r"{text}"'
    return quote + _visible(text.replace("\\", "\\\\").replace(quote, "\\" + quote)) + quote


def _lines(text: str) -> list[str]:
    return [line.rstrip() for line in text.expandtabs(4).splitlines()]


def printable(text: str) -> str:
    """Lines with no control characters, for a tool that does its own quoting."""
    return "\n".join(map(_visible, _lines(text.strip())))


def _rejoined(lines: Iterable[str], room: int) -> list[str]:
    """Prose that was wrapped wider runs on, or each line would leave a word or two by itself."""
    groups: list[list[str]] = []
    for line in lines:
        if groups and len(groups[-1][0]) > room and line[:1].islower():
            groups[-1].append(line)
        else:
            groups.append([line])
    return list(map(" ".join, groups))


def docstring(text: str, depth: int = 0) -> str:
    """Empty for no text. The first line's indent is left out."""
    room = WIDTH - len(INDENT) * depth - 3
    lines, given = [], _lines(text.strip())
    if len(given) == 1:
        room -= 3
    for line in _rejoined(given, room):
        line = _visible(re.sub(r'"(?="")', r'\\"', line.replace("\\", "\\\\")))
        lines += wrap_prose(line, room)
    if not lines:
        return ""
    first = f" {lines[0]}" if lines[0].startswith('"') else lines[0]
    if len(lines) == 1:
        return f'"""{first} """' if first.endswith('"') else f'"""{first}"""'
    rest = textwrap.dedent("".join(f"{line}\n" for line in lines[1:]))
    return f'"""{first}\n' + textwrap.indent(f'{rest}"""', INDENT * depth)


def line_comment(text: str) -> str:
    """Lines, none of which a tool reads as an instruction."""
    lines = (_DIRECTIVE.sub(r"\1> ", _visible(line)) for line in _lines(text))
    return "\n".join(f"# {line}".rstrip() for line in lines)
