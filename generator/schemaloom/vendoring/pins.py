"""The version that an SDK repeats in a file of its own, named as `FILE:KEY`."""

import re
from collections.abc import Iterator
from pathlib import Path

from ..base import limits
from ..base.findings import Finding, Location

_JAR_MANIFEST = "META-INF/MANIFEST.MF"
_COMMENT = re.compile(r"\s*(#|!|//|/?\*|<!--)")
_VERSION = re.compile(r"[A-Za-z]?\d[\d.-]{0,15}")
"""Other values are not quoted: a manifest could name any file, and findings go into CI logs."""


def wrong_pins(path: Path, label: str, key: str, version: str) -> Iterator[Finding]:
    def wrong(line: int, message: str) -> Finding:
        fix = f"Set it to {version}, or vendor the version that the SDK is meant to speak."
        return Finding(Location(label, line), "wrong-pin", message, fix)

    if (text := _text(path)) is None:
        yield wrong(1, f"this file should give {key}, and cannot be read")
        return
    stated = list(_values(text, key))
    if not stated:
        yield wrong(1, f"this file does not give {key}")
    for line, value in stated:
        if value != version:
            shown = value if _VERSION.fullmatch(value) else "something else"
            yield wrong(line, f"{key} is {shown}, but the vendored copy is at {version}")


def _values(text: str, key: str) -> Iterator[tuple[int, str]]:
    """Reads `key=value`, `key: value`, `"key" to "value"`, `key: Type = value` and `<key>value`."""
    assignment = re.compile(
        rf"""(?<![\w./-]){re.escape(key)}["']?\]?"""
        r"""(?:\s*:\s*\w+\s*=|\s*:?=(?!=)|\s*:|(?<=["'])\s+to\b|>)\s*["']?([\w.+-]+)"""
    )
    for number, line in enumerate(text.split("\n"), 1):
        if not _COMMENT.match(line):
            yield from ((number, found[1]) for found in assignment.finditer(line))


def _text(path: Path) -> str | None:
    from zipfile import BadZipFile, ZipFile
    from zlib import error as ZlibError

    suffix = path.suffix.lower()
    if not path.is_file():
        return None
    try:
        with ZipFile(path).open(_JAR_MANIFEST) if suffix == ".jar" else path.open("rb") as file:
            text = file.read(limits.FILE_BYTES).decode("utf-8-sig", errors="replace")
    except (OSError, BadZipFile, KeyError, ZlibError):
        return None
    # A JAR manifest folds its lines at 72 bytes.
    return re.sub(r"\r?\n ", "", text) if suffix in (".jar", ".mf") else text
