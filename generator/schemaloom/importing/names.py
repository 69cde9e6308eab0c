"""Default names of protocols and versions."""

import re
from pathlib import Path
from typing import Any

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


def stated_version(data: Any) -> str | None:
    if not isinstance(data, dict):
        return None
    info = data.get("info") if "openapi" in data else None
    stated = (info if isinstance(info, dict) else data).get("version")
    stated = data.get("api_version", stated)
    return str(stated) if type(stated) in (str, int, float) else None


def protocol_name(path: Path) -> str:
    """After the file, or else the nearest folder whose name says something."""
    names = (snake_case(split_version(part)[0]) for part in (path, *path.parents))
    return next((name for name in names if name not in _SAYS_NOTHING), "protocol")


def snake_case(name: str) -> str:
    return re.sub(r"\W+|(?<=[a-z0-9])(?=[A-Z])", "_", name).strip("_").lower()
