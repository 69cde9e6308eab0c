"""How places in a protocol are spelled in ids, rules and reports."""

import re

ROOT = "#"
ITEM = "[]"
ENTRY = "{}"

_PLAIN = re.compile(r"[^\s.()\[\]{}`#@]+")
_NAME = r"`(?:[^`]|``)*`|[^.()\[\]{}`@]+"
_PART = rf"\.?(?:{_NAME})|\((?:{_NAME})\)|\[\d*\]|\{{\}}|@\w*"


def quoted(key: str) -> str:
    """A key as a part of an id: in backticks if it could be read as punctuation."""
    return key if _PLAIN.fullmatch(key) and key != "*" else "`" + key.replace("`", "``") + "`"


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


def parts(place: str) -> tuple[str, ...]:
    """An id in pieces: `A.b[](null)` is `A`, `.b`, `[]` and `(null)`."""
    return tuple(re.findall(_PART, place))


def split_parts(place: str) -> tuple[str, ...] | None:
    """The same for what a user wrote. None if it is no id."""
    found = parts(place)
    return found if "".join(found) == place else None


def head_of(place: str) -> str:
    """The definition in which a place is: `A` for `A.b[]`, and for `A` itself."""
    head = re.match(_PART, place)
    return head[0] if head else place
