"""One protocol of a project: its snapshots, steps and bindings, each worked out at most once."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import pairwise
from typing import TypeVar

from ..base.findings import CommandError, Finding, InputError, Location, suggestion
from ..convert.diff import Report, compare, converter_of
from ..convert.plan import Converter
from ..convert.rule_files import read_rules
from ..convert.rules import Rules
from ..convert.sides import VersionStep
from ..ir.schema import Snapshot
from ..load.documents import Document
from ..load.protocols import ProtocolFiles
from ..load.toml import TomlFile
from ..lower import lower
from ..targets.package import Binding
from .bindings import binding_of, subjects
from .groups import directions_in, groups_in

Item = TypeVar("Item")
Result = TypeVar("Result")


def gather(work: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
    """The result for each item, or one InputError with the findings of all that fail."""
    results, findings = [], []
    for item in items:
        try:
            results.append(work(item))
        except InputError as error:
            findings += [*error.findings]
    if findings:
        raise InputError(*findings)
    return results


def _check_stated_version(document: Document, version: str) -> None:
    data = document.data if isinstance(document.data, dict) else {}
    if str(stated := data.get("api_version", version)) != version:
        message = f"api_version is {stated!r}, but the file is named {version!r}"
        fix = "Make them equal."
        raise InputError(document.error(("api_version",), "version-mismatch", message, fix))


class Protocol:
    def __init__(self, files: ProtocolFiles) -> None:
        self.files, self.name = files, files.name
        self._snapshots: dict[str, Snapshot] = {}
        self._rules: dict[str, Rules] = {}
        self._reports: dict[str, Report] = {}

    @property
    def versions(self) -> tuple[str, ...]:
        return self.files.versions

    def index(self, version: str) -> int:
        if version not in self.versions:
            known = ", ".join(self.versions)
            raise CommandError(f"{self.name} has no version {version!r}. Its versions are: {known}")
        return self.versions.index(version)

    def snapshot(self, version: str) -> Snapshot:
        if version not in self._snapshots:
            self.index(version)
            document = self.files.document(version)
            _check_stated_version(document, version)
            self._snapshots[version] = lower(
                document, version, self.name, self.files.settings, self.files.refs
            )
        return self._snapshots[version]

    def rules(self, version: str) -> Rules:
        """The rules of the step that ends at this version."""
        if version not in self._rules:
            path = self.files.rules_path(version)
            label = self.files.label_of(path)
            file = TomlFile.read(path, label) if path.exists() else TomlFile(label, "")
            self._rules[version] = read_rules(file)
        return self._rules[version]

    def _steps(self, versions: Sequence[str]) -> list[VersionStep]:
        """Those among some adjacent versions. A fault in one is for its own report to raise."""
        try:
            return [
                VersionStep(self.snapshot(old), self.snapshot(new), self.rules(new))
                for old, new in pairwise(versions)
            ]
        except InputError:
            return []

    def report(self, version: str) -> Report:
        """The changes and hops of the step that ends at this version."""
        if version not in self._reports:
            at = self.index(version)
            old, new = gather(self.snapshot, [self.versions[at - 1], version])
            self._reports[version] = compare(
                old,
                new,
                self.rules(version),
                earlier=self._steps(self.versions[:at]),
                later=self._steps(self.versions[at:]),
                directions=directions_in([old, new], self.files),
            )
        return self._reports[version]

    def reports(self, versions: Sequence[str] | None = None) -> list[Report]:
        """One for each step among some adjacent versions, or among all."""
        return gather(self.report, [new for _, new in pairwise(versions or self.versions)])

    def converter(self, versions: Sequence[str] | None = None) -> Converter:
        versions = versions or self.versions
        return converter_of(gather(self.snapshot, versions), self.reports(versions))

    def binding(self, version: str) -> Binding:
        snapshot = self.snapshot(version)
        settings = replace(self.files.settings, groups=groups_in(snapshot, self.files))
        return binding_of(snapshot, settings, self._first_version)

    def _first_version(self, subject: str) -> int:
        return self.first_seen.get(subject, len(self.versions))

    @cached_property
    def first_seen(self) -> dict[str, int]:
        """The index of the first version that had each definition, field, member and branch."""
        found: dict[str, int] = {}
        for index, version in enumerate(self.versions):
            found = dict.fromkeys(subjects(self.snapshot(version)), index) | found
        return found

    def verify(self, *more: Callable[["Protocol"], Iterable[Finding]]) -> None:
        """Raises InputError with every fault in the snapshots and rules, and all `more` finds."""
        gather(self.snapshot, self.versions)
        if findings := [*self._rule_faults(), *(f for find in more for f in find(self))]:
            raise InputError(*findings)

    def _rule_faults(self) -> Iterator[Finding]:
        try:
            self.reports()
        except InputError as error:
            yield from error.findings
        for path in sorted(self.files.folder.glob("rules/[!.]*.toml")):
            if path.stem not in self.versions[1:]:
                nearest = suggestion(path.stem, self.versions[1:])
                fix = f"Name the file after the newer version of its step. {nearest}"
                where = Location(self.files.label_of(path))
                yield Finding(where, "unused-rule", f"no step ends at {path.stem!r}", fix.strip())
