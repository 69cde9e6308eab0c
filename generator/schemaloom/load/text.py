"""A user's file as text, and the findings that every parser of one gives."""

import re
import unicodedata
from dataclasses import replace
from pathlib import Path

from ..base import limits
from ..base.findings import Finding, InputError, Location

CONFLICT_MARKERS = ("<<<<<<<", "|||||||", "=======", ">>>>>>>")

_LOOKALIKE = re.compile("[\u00a0\u2000-\u200f\u2018\u2019\u201c\u201d\u202f\u3000\ufeff]")


def read_text(path: Path, label: str) -> str:
    """A user's file, without its BOM and with LF line ends. `label` names it in findings."""
    try:
        if path.stat().st_size > limits.FILE_BYTES:
            message = f"the file is larger than {limits.FILE_BYTES // 2**20} MiB"
            raise InputError(Finding(Location(label), "limit-exceeded", message))
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        before = error.object[: error.start].decode()
        where = location_at(label, before, len(before))
        finding = Finding(where, "unreadable-file", "the file is not UTF-8", "Save it as UTF-8.")
    except OSError as error:
        finding = Finding(Location(label), "unreadable-file", error.strerror or "cannot be read")
    raise InputError(finding)


def location_at(label: str, text: str, offset: int) -> Location:
    return Location(label, text.count("\n", 0, offset) + 1, offset - text.rfind("\n", 0, offset))


def syntax_error(text: str, finding: Finding) -> InputError:
    """A parser's complaint, with the real cause if that is a merge or a look-alike character."""
    where = finding.location
    nearby = "".join(text.split("\n")[max(where.line - 2, 0) : where.line])
    if marker := re.search(f"^{CONFLICT_MARKERS[0]} ", text, re.MULTILINE):
        where = location_at(where.path, text, marker.start())
        finding = Finding(where, finding.rule, "the file has a merge conflict", "Resolve it.")
    elif odd := _LOOKALIKE.search(nearby):
        character = f"U+{ord(odd[0]):04X} {unicodedata.name(odd[0])}"
        hint = f"There is a {character} near here. Outside text, use plain spaces and quotes."
        finding = replace(finding, fix=f"{finding.fix}\n{hint}".strip())
    return InputError(finding)


def too_deep(location: Location) -> Finding:
    return Finding(location, "limit-exceeded", f"nested deeper than {limits.FILE_DEPTH} levels")


def duplicate_key(location: Location, key: str) -> Finding:
    return Finding(location, "duplicate-key", f"{key!r} is given twice", "Keep one of the two.")
