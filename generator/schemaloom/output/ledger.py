"""The committed list of the paths that Schemaloom wrote in a folder.

One path a line. The indented lines below a path, if there are any, are notes on it. Two ledgers
joined are a ledger, which is how one can claim old and new files while a run is under way.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from os.path import normcase, realpath
from pathlib import Path

from ..base.findings import Finding, InputError, Location
from ..load.text import CONFLICT_MARKERS, read_text

_SKIPPED = ("#", *CONFLICT_MARKERS)
"""Both sides of an unresolved merge were written by Schemaloom."""
_CONTROL = re.compile(r"[\x00-\x08\x0a-\x1f\x7f]")
_UNSAFE = re.compile(r"[\x00-\x1f\\:]|(^|/)(\.{0,2}|\.git)(/|$)", re.IGNORECASE)


@dataclass(frozen=True)
class Entry:
    path: str
    line: int
    notes: list[str]


def read_ledger(file: Path, label: str) -> list[Entry]:
    """Raises InputError for each path that leaves the ledger's folder."""
    if file.is_symlink():
        raise InputError(linked(label))
    if not file.exists():
        return []
    entries: list[Entry] = []
    for number, line in enumerate(read_text(file, label).split("\n"), 1):
        if line.startswith(" ") and entries:
            entries[-1].notes.append(line.strip())
        elif line.strip() and not line.startswith(_SKIPPED):
            entries.append(Entry(line.strip(), number, []))
    if faults := [
        outside(entry.path, Location(label, entry.line), "Remove this line.")
        for entry in entries
        if not stays_inside(entry.path)
    ]:
        raise InputError(*faults)
    return entries


def ledger_text(heading: str, notes: Mapping[str, Sequence[str]], header: str = "") -> bytes:
    """Nothing at all when there is no path to list."""
    lines = []
    for path in sorted(notes):
        lines += [path, *(f" {note}" for note in notes[path])]
    text = comment(header, heading) + "".join(f"{line}\n" for line in lines)
    return text.encode() if notes else b""


def comment(header: str, heading: str) -> str:
    """The `#` lines at the top of a file: a licence header, if there is one, and a heading."""
    lines = [*header.strip("\n").splitlines(), "", heading] if header.strip() else [heading]
    return "".join(f"# {_CONTROL.sub(' ', line)}".rstrip() + "\n" for line in lines)


def stays_inside(path: str) -> bool:
    """Whether this is a plain relative path on every system."""
    return _UNSAFE.search(path) is None


def is_linked(path: Path) -> bool:
    """Whether an absolute path is, or passes through, a symbolic link."""
    return path.is_symlink() or normcase(realpath(path)) != normcase(path)


def outside(path: str, location: Location, fix: str) -> Finding:
    return Finding(location, "unsafe-path", f"{path!r} is not a path inside the folder", fix)


def linked(label: str) -> Finding:
    message = "this path has a symbolic link in it, which Schemaloom does not follow"
    fix = "Remove the link. To write elsewhere, name the real folder in the settings."
    return Finding(Location(label), "unsafe-path", message, fix)
