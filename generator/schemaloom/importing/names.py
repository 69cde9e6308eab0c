"""Default names of protocols and versions."""

import re
from pathlib import Path

from ..ir.values import DataPath
from ..load.dialects import is_openapi
from ..load.documents import Document

_VERSIONED = re.compile(
    r"(?:(.*?)[-_.])??([vr]?\d+(?:[.-]\d+)*(?:[-.]?(?:alpha|beta|rc|pre|dev)\.?\d*|[a-z])?)"
)
_SAYS_NOTHING = ("", "schema", "schemas", "openapi", "index", "samples", "examples")


def stem_of(path: Path) -> str:
    return re.sub(r"(?i)([.-](schema|openapi))*\.(json|ya?ml|avsc)$", "", path.name)


def split_version(path: Path) -> tuple[str, str | None]:
    """`orders-1.2.schema.json` is version 1.2 of `orders`."""
    found = _VERSIONED.fullmatch(stem := stem_of(path))
    return (found[1] or "", found[2]) if found else (stem, None)


def stated_version(document: Document) -> str | None:
    data = document.data
    if not isinstance(data, dict):
        return None
    path: DataPath = ("api_version" if "api_version" in data else "version",)
    if path == ("version",) and is_openapi(data) and isinstance(data.get("info"), dict):
        data, path = data["info"], ("info", "version")
    stated = data.get(path[-1])
    if isinstance(stated, float):
        # As a number, version 1.10 would be version 1.1.
        where = document.locate(path)
        rest = document.text.split("\n", where.line - 1)[-1][where.column - 1 :]
        if written := re.match(r"[^:]*:\s*(\d+\.\d+)", rest):
            return written[1]
    return str(stated) if type(stated) in (str, int, float) else None


def protocol_name(path: Path) -> str:
    """After the file, or else the nearest folder whose name says something."""
    names = (snake_case(split_version(part)[0]) for part in (path, *path.parents))
    return next((name for name in names if name not in _SAYS_NOTHING), "protocol")


def snake_case(name: str) -> str:
    return re.sub(r"\W+|(?<=[a-z0-9])(?=[A-Z])", "_", name).strip("_").lower()
