"""Users' text in Markdown, where it must stay text."""

import re

from .characters import is_alphanumeric

_MARKUP = re.compile(r"[\\`*\[\]<>|&~#$_]")
_BLOCK_START = re.compile(r"[-+=]|[0-9]+[.)]")
_LINE_END = re.compile(r"[\r\n\v\f\x85\u2028\u2029]")
_BACKTICKS = re.compile("`+")


def text(words: str) -> str:
    """Plain text on one line, safe in a paragraph, a heading, a list or a table."""
    escaped = _MARKUP.sub(_escape, " ".join(words.split()))
    if start := _BLOCK_START.match(escaped):
        at = start.end() - 1
        return f"{escaped[:at]}\\{escaped[at:]}"
    return escaped


def _escape(found: re.Match[str]) -> str:
    """An underscore inside a word is no markup, and names read better without a backslash."""
    words, at = found.string, found.start()
    beside = words[at - 1 : at] + words[at + 1 : at + 2]
    in_word = found[0] == "_" and len(beside) == 2 and all(map(is_alphanumeric, beside))
    return found[0] if in_word else f"\\{found[0]}"


def code(words: str) -> str:
    """A code span on one line, for use in a table."""
    words = _LINE_END.sub(" ", words).replace("|", "\\|")
    if words and "`" not in words:
        return f"`{words}`"
    fence = "`" * (1 + max(map(len, _BACKTICKS.findall(words)), default=0))
    return f"{fence} {words} {fence}"
