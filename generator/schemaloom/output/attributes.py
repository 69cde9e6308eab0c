"""A `.gitattributes` that marks a folder's generated files, so that reviews fold them."""

import re
from collections.abc import Iterable

from .folders import Folder
from .ledger import comment

ATTRIBUTES = ".gitattributes"
_HEADING = "Written by Schemaloom. Do not edit."
_SPECIAL = re.compile(r"[\s*\[\]\\]")


def attributes(folder: Folder, names: Iterable[str], header: str) -> dict[str, bytes]:
    """The file by its name, or nothing where the user has one. It names each path, since the
    folder may hold the user's own code too."""
    present = folder.read(ATTRIBUTES)
    is_own = present is None or _HEADING.encode() in present
    if folder.label == "." or not (is_own or ATTRIBUTES in (e.path for e in folder.entries())):
        return {}
    paths = sorted({*names, folder.ledger, ATTRIBUTES})
    lines = "".join(f"/{_SPECIAL.sub('?', path)} linguist-generated\n" for path in paths)
    return {ATTRIBUTES: (comment(header, _HEADING) + lines).encode()}
