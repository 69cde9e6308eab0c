"""Brings a project's output up to date, or says how it differs, doing no work twice."""

from collections.abc import Mapping
from dataclasses import astuple
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..base.findings import Finding, InputError, Location
from ..load.protocols import ProtocolFiles, find_protocols
from ..load.settings import load_settings
from ..output.cache import Cache, digest
from ..output.folders import Change, Folder, Wanted, compare, plain
from ..output.generated import FILES, known_folders, wanted_output
from .unread_files import ignored_files, unused_overrides

if TYPE_CHECKING:
    from ..project.project import Project
    from ..releases.verify import Breach


class Generation:
    """One run's view of a project. The generator proper is imported only if it is needed."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self.cache = Cache(root)
        self.settings = load_settings(root)

    @cached_property
    def project(self) -> "Project":
        from ..project.project import Project

        return Project(self.root)

    @cached_property
    def remarks(self) -> list[Finding]:
        """The warnings, and the errors that do not stop generation."""
        if (saved := self.cache.get("remarks")) is not None:
            return [Finding(Location(*where), *rest) for where, *rest in saved]
        from ..project.hooks import hook_findings
        from ..protocol.groups import ungrouped

        self.project.verify()
        remarks = [*ignored_files(self.root, self.settings), *self.project.warnings()]
        for protocol in self.project.protocols.values():
            remarks += ungrouped(protocol.snapshot(protocol.versions[-1]), protocol.files)
            remarks += hook_findings(protocol, self.project.languages)
        return [*remarks, *self.project.undecided()]

    def with_source(self) -> list[ProtocolFiles]:
        """The protocols whose settings name a source for the draft."""
        protocols = find_protocols(self.root, self.settings.schema)
        if (names := self.cache.get("sources")) is None:
            names = [name for name, files in protocols.items() if files.settings.source]
            self.cache.put(sources=names)
        return [protocols[name] for name in names]

    @cached_property
    def wanted(self) -> list[Wanted]:
        self.verify()
        return wanted_output(self.root, self.settings, self.project.generate(parallel=True))

    def verify(self) -> None:
        """Raises InputError with every fault in the inputs."""
        faults = list(unused_overrides(self.root, self.settings))
        try:
            self.project.verify()
        except InputError as error:
            faults += error.findings
        if faults:
            raise InputError(*faults)

    def is_current(self) -> bool:
        """Whether an earlier run with these inputs wanted exactly what is on disk now."""
        if (saved := self.cache.get("output")) is None:
            return False
        folders = {Folder.at(self.root, label, ledger): files for label, ledger, files in saved}
        strangers = {f.path for f in known_folders(self.root)} - {
            folder.path for folder in folders if folder.ledger == FILES
        }
        return not strangers and all(holds(folder, files) for folder, files in folders.items())

    def write(self) -> list[Change]:
        """Returns the files that it wrote or removed."""
        if self.is_current():
            return []
        from ..output.write import apply, exclusively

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
        from ..output.drift import Evidence, drift

        difference = compare(self.wanted)
        self.cache.put(**self._results())
        written = self.cache.get("written", outdated=True) or {}
        return list(drift(difference, Evidence(self.root, self.settings, written)))

    def broken_releases(self) -> list["Breach"]:
        if self.cache.get("releases") == "whole":
            return []
        from ..releases.verify import broken_releases

        protocols = find_protocols(self.root, self.settings.schema)
        if not (breaches := list(broken_releases(protocols.values()))):
            self.cache.put(releases="whole")
        return breaches

    def _results(self) -> dict[str, Any]:
        output = [(w.folder.label, w.folder.ledger, digests_of(w)) for w in self.wanted]
        return {"output": output, "remarks": [*map(astuple, self.remarks)]}


def digests_of(wanted: Wanted) -> dict[str, str | None]:
    """The digest of each file, and None for a ledger that must not exist."""
    ledger = {wanted.folder.ledger: digest(wanted.ledger) if wanted.ledger else None}
    return {name: digest(plain(content)) for name, content in wanted.files.items()} | ledger


def holds(folder: Folder, digests: Mapping[str, str | None]) -> bool:
    return not folder.leftovers() and all(
        digests[name] == (None if content is None else digest(content))
        for name, content in folder.read_all(digests).items()
    )
