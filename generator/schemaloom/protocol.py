"""One protocol of a project: its snapshots, steps and bindings, each worked out at most once."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from fnmatch import fnmatchcase
from functools import cached_property
from itertools import pairwise
from typing import TypeVar

from .bindings import binding_of, subjects
from .convert.diff import Report, compare, converter_of
from .convert.plan import Converter
from .convert.rules import Rules
from .findings import CommandError, Finding, InputError, Location, suggestion
from .ir.schema import Snapshot
from .ir.types import Record
from .load.protocols import ProtocolFiles
from .load.toml import TomlFile
from .lower import lower
from .lower.corrections import find_field
from .targets.package import Binding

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


class Protocol:
    def __init__(self, files: ProtocolFiles) -> None:
        self.files, self.name = files, files.name
        self._snapshots: dict[str, Snapshot] = {}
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
            stated = (
                document.data.get("api_version", version)
                if isinstance(document.data, dict)
                else version
            )
            if str(stated) != version:
                message = f"api_version is {stated!r}, but the file is named {version!r}"
                raise InputError(
                    document.error(
                        ("api_version",), "version-mismatch", message, "Make them equal."
                    )
                )
            self._snapshots[version] = lower(
                document, version, self.name, self.files.settings, self.files.refs
            )
        return self._snapshots[version]

    def rules(self, version: str) -> Rules:
        """The rules of the step that ends at this version."""
        path = self.files.rules_path(version)
        label = self.files.label_of(path)
        return Rules(TomlFile.read(path, label) if path.exists() else TomlFile(label, ""))

    def report(self, version: str) -> Report:
        """The changes and hops of the step that ends at this version."""
        if version not in self._reports:
            old, new = gather(self.snapshot, [self.versions[self.index(version) - 1], version])
            self._reports[version] = compare(old, new, self.rules(version))
        return self._reports[version]

    def reports(self, versions: Sequence[str] | None = None) -> list[Report]:
        """One for each step among some adjacent versions, or among all."""
        return gather(self.report, [new for _, new in pairwise(versions or self.versions)])

    def converter(self, versions: Sequence[str] | None = None) -> Converter:
        versions = versions or self.versions
        return converter_of(gather(self.snapshot, versions), self.reports(versions))

    def binding(self, version: str, *, tests: bool = False) -> Binding:
        binding = binding_of(self.snapshot(version), self.files.settings, self._seniority)
        if not tests:
            return binding
        from .samples import vectors

        return replace(binding, vectors=vectors(self, version))

    def _seniority(self, subject: str) -> int:
        return self.first_seen.get(subject, len(self.versions))

    @cached_property
    def first_seen(self) -> dict[str, int]:
        """The index of the first version that had each definition, field, member and branch."""
        found: dict[str, int] = {}
        for index, version in enumerate(self.versions):
            found = dict.fromkeys(subjects(self.snapshot(version)), index) | found
        return found

    def verify(self) -> None:
        """Reads everything, and raises InputError with every fault."""
        snapshots = gather(self.snapshot, self.versions)
        findings = [*self._stray_rules(), *self._stale_settings(snapshots)]
        try:
            self.reports()
        except InputError as error:
            findings += error.findings
        if findings:
            raise InputError(*findings)

    def _stray_rules(self) -> Iterator[Finding]:
        for path in sorted(self.files.folder.glob("rules/[!.]*.toml")):
            if path.stem not in self.versions[1:]:
                fix = "Name the file after the newer version of its step. " + suggestion(
                    path.stem, self.versions[1:]
                )
                where = Location(self.files.label_of(path))
                yield Finding(where, "unused-rule", f"no step ends at {path.stem!r}", fix.strip())

    def _stale_settings(self, snapshots: Sequence[Snapshot]) -> Iterator[Finding]:
        settings = self.files.settings
        if settings.tag is not None and not any(snapshot.messages for snapshot in snapshots):
            yield settings.error(("tag",), f"no type has a constant {settings.tag!r}")
        messages = {
            s.schema.definitions[name].key or "" for s in snapshots for name in s.messages.values()
        }
        for group, keys in settings.groups.items():
            for key in sorted(set(keys) - messages):
                yield settings.error(
                    ("groups", group),
                    f"{key!r} is not a message of any version",
                    suggestion(key, messages),
                )
        for subject, correction in settings.corrections.items():
            wanted = correction.get("versions", self.versions)
            found = [
                v
                for v in wanted
                if v in self.versions and find_field(self.files.document(v).data, subject)
            ]
            if not found or "versions" in correction and found != wanted:
                missing = ", ".join(v for v in wanted if v not in found)
                yield settings.error(
                    ("corrections", subject), f"{subject} is not a field in {missing}"
                )
        newest = snapshots[-1].declared
        for key, table in settings.field_tables.items():
            body = newest[key].body if key in newest else None
            if not isinstance(body, Record):
                yield settings.error(
                    ("field_tables", key), f"{key!r} is not a record", suggestion(key, newest)
                )
                continue
            keys = [member.key for member in body.fields]
            for side, patterns in table.items():
                for pattern in patterns:
                    if not any(fnmatchcase(name, pattern) for name in keys):
                        message = f"{pattern!r} matches no field of {key}"
                        yield settings.error(
                            ("field_tables", key, side), message, suggestion(pattern, keys)
                        )
