"""How places in a protocol are spelled in ids, rules and reports."""

import re

ROOT = "#"
ITEM = "[]"
ENTRY = "{}"

_PLAIN = re.compile(r"[^\s.()\[\]{}`#@]+")
_NAME = r"`(?:[^`]|``)*`|[^.()\[\]{}`]+"


def quoted(key: str) -> str:
    """A key as a part of an id: in backticks if it could be read as punctuation."""
    return key if _PLAIN.fullmatch(key) else "`" + key.replace("`", "``") + "`"


def field_id(owner: str, key: str) -> str:
    return f"{owner}.{quoted(key)}"


def aspect_id(owner: str, aspect: str) -> str:
    """A part of what a place accepts: a branch, a member, a bound, null."""
    return f"{owner}({quoted(aspect)})"


def split_path(path: str) -> tuple[str, ...] | None:
    """The keys of `a.b.c`, or None if it is anything more than keys with dots between them."""
    parts = re.findall(_NAME, path)
    if not parts or ".".join(parts) != path:
        return None
    return tuple(p[1:-1].replace("``", "`") if p.startswith("`") else p for p in parts)
