"""Brings a project's output up to date, or says how it differs, doing no work twice."""

from collections.abc import Sequence
from dataclasses import astuple
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from .cache import Cache, digest
from .findings import Finding, InputError, Location
from .load.settings import load_settings
from .output.folders import Change, Folder, Wanted, compare, plain
from .output.generated import FILES, known_folders, wanted_output

if TYPE_CHECKING:
    from .project import Project


class Generation:
    """One run's view of a project. The generator proper is imported only if it is needed."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self.cache = Cache(root)
        self.settings = load_settings(root)

    @cached_property
    def project(self) -> "Project":
        from .project import Project

        return Project(self.root)

    @cached_property
    def remarks(self) -> list[Finding]:
        """The warnings, and an error for each undecided change."""
        if (saved := self.cache.get("remarks")) is not None:
            return [Finding(Location(*where), *rest) for where, *rest in saved]
        self.project.verify()
        return [*self.project.warnings(), *self.project.undecided()]

    @cached_property
    def wanted(self) -> list[Wanted]:
        return wanted_output(self.root, self.settings, self.project.generate())

    def is_current(self) -> bool:
        """Whether an earlier run with these inputs wanted exactly what is on disk now."""
        if (saved := self.cache.get("output")) is None:
            return False
        try:
            folders = {Folder.at(self.root, label, FILES): files for label, files in saved}
            return {f.path for f in known_folders(self.root)} <= {
                folder.path for folder, files in folders.items() if files.get(FILES)
            } and all(_holds(folder, files) for folder, files in folders.items())
        except InputError:
            return False

    def write(self) -> list[Change]:
        """Returns the files that it wrote or removed."""
        if self.is_current():
            return []
        from .output.write import apply, exclusively

        wanted = self.wanted
        with exclusively():
            difference = compare(wanted)
            apply(difference, (w.folder for w in wanted))
        written = {
            w.folder.label_of(n): digest(plain(c)) for w in wanted for n, c in w.files.items()
        }
        self.cache.put(written=written, **self._results())
        return difference.files

    def drift(self) -> list[Finding]:
        if self.is_current():
            return []
        from .output.drift import Evidence, drift

        difference = compare(self.wanted)
        self.cache.put(**self._results())
        written = self.cache.get("written", outdated=True) or {}
        return list(drift(difference, Evidence(self.root, self.settings, written)))

    def _results(self) -> dict[str, Any]:
        return {"output": _digests(self.wanted), "remarks": [*map(astuple, self.remarks)]}


def _digests(wanted: Sequence[Wanted]) -> list[tuple[str, dict[str, str | None]]]:
    """For each folder, the digest of each file, and None for a ledger that must not exist."""
    found: dict[str, dict[str, str | None]] = {}
    for w in wanted:
        files = found.setdefault(w.folder.label, {})
        files.update({name: digest(plain(content)) for name, content in w.files.items()})
        files[w.folder.ledger] = digest(w.ledger) if w.ledger else None
    return list(found.items())


def _holds(folder: Folder, digests: dict[str, str | None]) -> bool:
    return not folder.leftovers() and all(
        expected == (None if (content := folder.read(name)) is None else digest(content))
        for name, expected in digests.items()
    )
