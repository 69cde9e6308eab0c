"""A vendored copy's ledger, which has a checksum for each line of each file.

A digest of a whole file would conflict in every merge. These lines merge wherever the files do.
"""

from collections.abc import Iterator, Mapping
from hashlib import blake2b
from os.path import commonprefix

from ..base.findings import Finding, Location
from ..load.text import CONFLICT_MARKERS
from ..output.folders import Folder, plain
from ..output.ledger import ledger_text
from .manifest import REFRESH

CHECKSUMS = ".schemaloom-checksums"
_HEADING = "The files that `schemaloom vendor` wrote here, with a checksum for each line."


def checksums_text(files: Mapping[str, bytes]) -> bytes:
    return ledger_text(_HEADING, {name: _checksums(content) for name, content in files.items()})


def tampering(folder: Folder) -> Iterator[Finding]:
    """A finding for each file that is not as `vendor` wrote it."""
    accepted: dict[str, list[list[str]]] = {}
    for entry in folder.entries():
        accepted.setdefault(entry.path, []).append(entry.notes)
    ledger = Location(folder.label_of(CHECKSUMS))
    if not accepted:
        yield Finding(ledger, "missing-vendor", "the copy's checksums are missing", REFRESH)
    if any(len(options) > 1 for options in accepted.values()):
        yield Finding(ledger, "stale-vendor", "the last refresh did not finish", REFRESH)
    for name, options in accepted.items():
        label = folder.label_of(name)
        if (content := folder.read(name)) is None:
            yield Finding(Location(label), "missing-vendor", "this file is missing", REFRESH)
        elif _is_unmerged(content, options):
            yield Finding(Location(label), "stale-vendor", "this file has a conflict", REFRESH)
        elif (found := _checksums(content)) not in options:
            line = min(len(commonprefix([found, options[-1]])) + 1, len(found))
            fix = "Make the change in the schema's project. `schemaloom vendor --force` undoes it."
            yield Finding(Location(label, line), "edited-vendor", "this copy was edited", fix)


def _is_unmerged(content: bytes, options: list[list[str]]) -> bool:
    """Whether git left conflict markers here, with nothing but our own lines around them."""
    markers = tuple(marker.encode() for marker in CONFLICT_MARKERS)
    lines = content.split(b"\n")
    rest = [line for line in lines if not line.startswith(markers)]
    return len(rest) < len(lines) and set(_checksums(b"\n".join(rest))) <= set().union(*options)


def _checksums(content: bytes) -> list[str]:
    return [blake2b(line, digest_size=4).hexdigest() for line in plain(content).split(b"\n")]
