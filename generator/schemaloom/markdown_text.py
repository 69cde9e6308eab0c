"""Users' text in Markdown, where it must stay text."""

import re

_MARKUP = re.compile(r"[\\`*\[\]<>|&~#$]|(?<![^\W_])_|_(?![^\W_])|^[-+=]")


def text(words: str) -> str:
    """Plain text on one line, safe in a paragraph, a heading, a list or a table."""
    escaped = _MARKUP.sub(r"\\\g<0>", " ".join(words.split()))
    return re.sub(r"^(\d+)([.)])", r"\1\\\2", escaped)


def code(words: str) -> str:
    """A code span on one line, for use in a table."""
    words = re.sub(r"[\r\n\v\f\x85\u2028\u2029]", " ", words).replace("|", "\\|")
    fence = "`" * (1 + max(map(len, re.findall("`+", words)), default=0))
    pad = " " if "`" in words or not words else ""
    return f"{fence}{pad}{words}{pad}{fence}"
