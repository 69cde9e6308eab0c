"""The ledger of a vendored copy or a shared runtime, which has a checksum for each file."""

import re
from collections.abc import Iterator, Mapping
from hashlib import blake2b, sha256

from ..base.findings import Finding, Location
from ..output.folders import Folder, plain
from ..output.ledger import ledger_text
from .manifest import REFRESH

CHECKSUMS = ".schemaloom-checksums"
RUNTIME_CHECKSUMS = ".schemaloom-runtime"
EDITED = "this copy was edited"
UNDO = "Make the change in the schema's project. `schemaloom vendor --force` undoes it."
_HEADING = "The files that `schemaloom vendor` wrote here, each with its checksum."
_CONFLICT = re.compile(rb"^([^\n]*\n<{7} .*?^>{7} )", re.MULTILINE | re.DOTALL)
"""What git leaves of a merge that it could not finish, with the line before it."""


def checksums_text(files: Mapping[str, bytes], header: str) -> bytes:
    return ledger_text(_HEADING, {name: [_checksum(files[name])] for name in files}, header)


def tampering(folder: Folder) -> Iterator[Finding]:
    """A finding for each file that is not as `vendor` wrote it."""
    accepted: dict[str, list[list[str]]] = {}
    for entry in folder.entries():
        accepted.setdefault(entry.path, []).append(entry.notes)
    ledger = Location(folder.label_of(folder.ledger))
    conflicts = b"\n".join(_CONFLICT.findall(folder.read(folder.ledger) or b""))
    # Both branches changed these files, so neither has the checksum of what git made of them.
    merged = set(conflicts.decode(errors="replace").split("\n"))
    if not accepted:
        yield Finding(ledger, "missing-vendor", "the copy's checksums are missing", REFRESH)
    elif conflicts:
        yield Finding(ledger, "stale-vendor", "this file has a conflict", REFRESH)
    elif any(len(options) > 1 for options in accepted.values()):
        yield Finding(ledger, "stale-vendor", "the last refresh did not finish", REFRESH)
    for name, options in accepted.items():
        where = Location(folder.label_of(name))
        if (content := folder.read(name)) is None:
            yield Finding(where, "missing-vendor", "this file is missing", REFRESH)
        elif any(matches(content, notes) for notes in options):
            continue
        elif _CONFLICT.search(b"\n" + content):
            yield Finding(where, "stale-vendor", "this file has a conflict", REFRESH)
        elif name not in merged:
            yield Finding(where, "edited-vendor", EDITED, UNDO)


def matches(content: bytes, notes: list[str]) -> bool:
    """Whether these are a file's notes in the ledger. Format 1 has a checksum for each line."""
    if _checksum(content) in notes:
        return True
    lines = plain(content).split(b"\n")
    return len(notes) == len(lines) and notes == [
        blake2b(line, digest_size=4).hexdigest() for line in lines
    ]


def _checksum(content: bytes) -> str:
    return f"sha256:{sha256(plain(content)).hexdigest()}"
