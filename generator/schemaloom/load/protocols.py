"""The files of each protocol under `schema/`. Nothing is parsed until it is asked for."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from typing import Any

from ..base.findings import Finding, InputError, Location
from ..ir.values import DataPath
from .documents import SUFFIXES, Document
from .toml import TomlFile, toml_string
from .versions import in_order, unsure_pair

UNIONS = "unions.toml"
_NAME = re.compile(r"\w[\w.+-]*")
_NOT_ON_WINDOWS = re.compile(r"(?i)(con|prn|aux|nul|(com|lpt)[1-9¹²³])(\..*)?|.*\.")


@dataclass(frozen=True)
class Source:
    """Where the draft comes from. `schemas/protocol.json` describes each key."""

    where: Location
    file: str | None = None
    models: list[str] = field(default_factory=list)
    path: list[str] = field(default_factory=list)
    python: list[str] = field(default_factory=list)
    prefer: list[str] = field(default_factory=list)
    names: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class ProtocolSettings:
    """`schemas/protocol.json` describes each key."""

    null_as_absent: bool = False
    tag: str | None = None
    plain_formats: list[str] = field(default_factory=list)
    open: list[str] = field(default_factory=list)
    accepted_warnings: list[str] = field(default_factory=list)
    groups: Mapping[str, list[str]] = field(default_factory=dict)
    directions: Mapping[str, str] = field(default_factory=dict)
    corrections: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    field_tables: Mapping[str, Mapping[str, list[str]]] = field(default_factory=dict)
    order: list[str] = field(default_factory=list)
    amended: Mapping[str, str] = field(default_factory=dict)
    ungrouped: list[str] = field(default_factory=list)
    source: Source | None = None
    file: TomlFile | None = None

    @classmethod
    def parse(cls, file: TomlFile) -> "ProtocolSettings":
        table = file.validated("protocol", "invalid-setting")
        if "source" in table:
            source = table["source"] = Source(file.locate(("source",)), **table["source"])
            if bool(source.file) == bool(source.models):
                message = "a source has either `file` or `models`"
                raise InputError(Finding(source.where, "invalid-setting", message))
        return cls(**table, file=file)

    @property
    def unions_in_groups(self) -> list[str]:
        """The source's types that stand for their members in some group."""
        named = {entry for entries in self.groups.values() for entry in entries}
        return sorted(named.intersection(self.source.models if self.source else ()))

    def error(self, path: DataPath, message: str, fix: str = "") -> Finding:
        where = self.file.locate(path) if self.file else Location("protocol.toml")
        return Finding(where, "invalid-setting", message, fix)


def data_files(folder: Path, pattern: str = "*") -> list[Path]:
    """The JSON and YAML files that match, less the hidden ones that editors leave."""
    found = (path for path in folder.glob(pattern) if path.suffix.lower() in SUFFIXES)
    return sorted(
        (path for path in found if not path.name.startswith((".", "~", "#")) and not path.is_dir()),
        key=Path.as_posix,
    )


class ProtocolFiles:
    def __init__(self, folder: Path, label: str) -> None:
        self.folder, self.label, self.name = folder, label, folder.name
        self._documents: dict[Path, Document] = {}

    def label_of(self, path: Path) -> str:
        return f"{self.label}/{path.relative_to(self.folder).as_posix()}"

    @cached_property
    def snapshots(self) -> dict[str, Path]:
        """The file of each version, oldest first."""
        found: dict[str, Path] = {}
        for path in data_files(self.folder):
            where = Location(self.label_of(path))
            check_name(path.stem, where)
            # Most file systems of macOS and Windows take 2-RC1 and 2-rc1 for one name.
            if (other := found.setdefault(path.stem.lower(), path)) != path:
                message = f"version {path.stem} is also in {other.name}"
                raise InputError(
                    Finding(where, "duplicate-version", message, "Keep one of the two.")
                )
        if not found:
            fix = f"Add one, such as {self.label}/1.json."
            if self.settings.source:
                fix = "Run `schemaloom import`."
            raise InputError(Finding(Location(self.label), "no-snapshots", "has no snapshot", fix))
        check_name(self.name, Location(self.label))
        versions = self.ordered(path.stem for path in found.values())
        return {version: found[version.lower()] for version in versions}

    def ordered(self, versions: Iterable[str]) -> list[str]:
        """Oldest first. Raises InputError where neither the names nor the settings decide."""
        listed = self.settings.order
        ordered = in_order(versions, listed)
        if pair := unsure_pair(ordered, listed):
            message = f"the names do not tell whether {pair[0]} or {pair[1]} is the newer version"
            fix = (
                f"List the versions, oldest first, at the top of {self.label}/protocol.toml."
                f" Correct this guess:\n  order = [{', '.join(map(toml_string, ordered))}]"
            )
            where = Location(f"{self.label}/protocol.toml")
            raise InputError(Finding(where, "unknown-order", message, fix))
        return ordered

    @property
    def versions(self) -> tuple[str, ...]:
        return tuple(self.snapshots)

    @cached_property
    def settings(self) -> ProtocolSettings:
        path = self.folder / "protocol.toml"
        if not path.exists():
            return ProtocolSettings()
        return ProtocolSettings.parse(TomlFile.read(path, self.label_of(path)))

    @cached_property
    def unions(self) -> Mapping[str, list[str]]:
        """The members of the source's unions, as `import` recorded them."""
        path = self.folder / UNIONS
        if not path.exists():
            return {}
        return TomlFile.read(path, self.label_of(path)).validated("unions", "invalid-setting")

    @cached_property
    def refs(self) -> dict[str, Document]:
        """The files that snapshots may refer to, by their path under `refs/`."""
        folder = self.folder / "refs"
        return {p.relative_to(folder).as_posix(): self.read(p) for p in data_files(folder, "**/*")}

    def read(self, path: Path) -> Document:
        if path not in self._documents:
            self._documents[path] = Document.read(path, self.label_of(path))
        return self._documents[path]

    def document(self, version: str) -> Document:
        return self.read(self.snapshots[version])

    def rules_path(self, version: str) -> Path:
        return self.folder / "rules" / f"{version}.toml"


def check_name(name: str, where: Location) -> None:
    if not _NAME.fullmatch(name):
        fix = "Rename it with letters, digits and `_ . + -` only."
    elif _NOT_ON_WINDOWS.fullmatch(name):
        fix = "Rename it: Windows cannot check out a file or folder of this name."
    else:
        return
    raise InputError(Finding(where, "invalid-name", f"{name!r} cannot be used as a name", fix))


def find_protocols(root: Path, schema_folder: str) -> dict[str, ProtocolFiles]:
    folder = root / schema_folder
    names = sorted(
        p.name for p in folder.glob("*") if p.is_dir() and not p.name.startswith((".", "__"))
    )
    if not names:
        fix = f"Add {schema_folder}/<protocol>/<version>.json, or run `schemaloom init`."
        if loose := data_files(folder):
            place = f"{schema_folder}/{loose[0].stem}/1{loose[0].suffix}"
            fix = f"Each protocol has a folder. Move {loose[0].name} to {place}."
        raise InputError(Finding(Location(schema_folder), "no-snapshots", "has no protocol", fix))
    for name, other in pairwise(sorted(names, key=str.lower)):
        if name.lower() == other.lower():
            message = f"{name} and {other} are one folder on macOS and Windows"
            where = Location(f"{schema_folder}/{other}")
            raise InputError(Finding(where, "invalid-name", message, "Rename one of them."))
    return {name: ProtocolFiles(folder / name, f"{schema_folder}/{name}") for name in names}
