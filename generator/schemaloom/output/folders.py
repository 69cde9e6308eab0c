"""How the files on disk differ from the wanted ones. Reads only."""

import os
from codecs import BOM_UTF8
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

from ..base.findings import Finding, InputError, Location
from .ledger import Entry, is_linked, linked, outside, read_ledger, stays_inside

STAGING = ".schemaloom-staging-"


def plain(content: bytes) -> bytes:
    """Without what a checkout or an editor may add: a BOM, and CRLF line ends."""
    return content.removeprefix(BOM_UTF8).replace(b"\r\n", b"\n")


@dataclass(frozen=True)
class Folder:
    path: Path
    """Absolute, with no symbolic link in it."""
    label: str
    ledger: str
    """The name of the file that lists what Schemaloom wrote here."""

    @classmethod
    def at(cls, root: Path, name: str, ledger: str) -> "Folder":
        """A folder that the settings name. A link may not take it out of the project."""
        root = root.resolve()
        named = Path(os.path.normpath(root / name))
        real = Path(os.path.realpath(named))
        label = Path(os.path.normpath(name)).as_posix()
        if named.is_relative_to(root) and not real.is_relative_to(root):
            raise InputError(linked(label))
        return cls(real, label, ledger)

    def label_of(self, name: str) -> str:
        return name if self.label == "." else f"{self.label}/{name}"

    def entries(self) -> list[Entry]:
        return read_ledger(self.path / self.ledger, self.label_of(self.ledger))

    def leftovers(self) -> list[Path]:
        """The staging folders of runs that were killed."""
        return list(self.path.glob(f"{STAGING}*"))

    def read(self, name: str) -> bytes | None:
        """A file's plain content, or None if there is no such file."""
        return self.read_all([name])[name]

    def read_all(self, names: Iterable[str]) -> dict[str, bytes | None]:
        """Paths are text here, since making a Path of each would take longer than reading it."""
        contents: dict[str, bytes | None] = {}
        is_linked_folder = cache(lambda inner: is_linked(self.path / inner))
        for name in names:
            path = os.path.join(self.path, name)
            if is_linked_folder(name.rpartition("/")[0]) or os.path.islink(path):
                raise InputError(linked(self.label_of(name)))
            contents[name] = None
            if os.path.isfile(path):
                with open(path, "rb", buffering=0) as file:
                    contents[name] = plain(file.read())
        return contents

    def edit(self, name: str, text: str) -> "Change":
        """New text for a file that people edit too, with the line ends that it has."""
        old = self.read(name)
        if old is not None and b"\r\n" in (self.path / name).read_bytes():
            text = text.replace("\n", "\r\n")
        return Change(self, name, old, text.encode())


@dataclass(frozen=True)
class Wanted:
    """What a folder should hold. With no files, it is to be cleared."""

    folder: Folder
    files: Mapping[str, bytes]
    ledger: bytes
    lists_files: bool = True


@dataclass(frozen=True)
class Change:
    """None stands for a file that does not exist."""

    folder: Folder
    name: str
    old: bytes | None
    new: bytes | None

    @cached_property
    def path(self) -> Path:
        return self.folder.path / self.name

    @property
    def label(self) -> str:
        return self.folder.label_of(self.name)


@dataclass(frozen=True)
class Difference:
    files: list[Change]
    """Removals come first, since a new file may need the place of an old one."""
    ledgers: list[Change]
    obstacles: list[Finding]
    """What stands where a file is wanted, and is not Schemaloom's to replace."""


def compare(wanted: Sequence[Wanted]) -> Difference:
    """Folders may lie inside one another, and a file may pass from one to another."""
    targets = {w.folder.path / name for w in wanted for name in w.files}
    listed = {
        w.folder.path / entry.path: (w.folder, entry.path)
        for w in wanted
        if w.lists_files
        for entry in w.folder.entries()
    }
    removals = [
        Change(folder, name, old, None)
        for path, (folder, name) in listed.items()
        if path not in targets and name != folder.ledger and (old := folder.read(name)) is not None
    ]
    leaving = {str(change.path).casefold(): change.path for change in removals}
    writes, obstacles, nearest = [], [], cache(_nearest)
    for change in (change for w in wanted for change in _writes(w, leaving)):
        if obstacle := _obstacle(change, change.path in listed, leaving, nearest):
            obstacles.append(obstacle)
        else:
            writes.append(change)
    ledgers = [
        Change(w.folder, w.folder.ledger, old, w.ledger or None)
        for w in wanted
        if (old := w.folder.read(w.folder.ledger)) != (w.ledger or None)
    ]
    return Difference([*removals, *writes], ledgers, sorted(set(obstacles)))


def _writes(wanted: Wanted, leaving: Mapping[str, Path]) -> Iterator[Change]:
    folder = wanted.folder
    for name in wanted.files:
        if not stays_inside(name):
            raise InputError(outside(name, Location(folder.label), "Choose another package name."))
    for name, old in folder.read_all(wanted.files).items():
        new = wanted.files[name]
        # Where case does not count, a file that is being renamed answers to its new name too.
        twin = leaving.get(str(folder.path / name).casefold()) if leaving else None
        if old is not None and twin and twin.samefile(folder.path / name):
            old = None
        if old != plain(new):
            yield Change(folder, name, old, new)


def _nearest(path: Path) -> Path:
    """The path itself if it exists, or else the nearest one above it that does."""
    return next(place for place in (path, *path.parents) if place.exists())


def _obstacle(
    change: Change, listed: bool, leaving: Mapping[str, Path], nearest: Callable[[Path], Path]
) -> Finding | None:
    if change.old is not None:
        label, blocked = change.label, not listed
    else:
        found = change.path if change.path.exists() else nearest(change.path.parent)
        steps = len(change.path.parts) - len(found.parts)
        label = change.label.rsplit("/", steps)[0]
        blocked = not (steps and found.is_dir()) and str(found).casefold() not in leaving
    message = "Schemaloom needs this path, and did not write what is there"
    fix = "Move it away, or choose another output folder."
    return Finding(Location(label), "foreign-file", message, fix) if blocked else None
