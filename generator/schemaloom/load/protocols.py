"""The files of each protocol under `schema/`. Nothing is parsed until it is asked for."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from ..base.findings import Finding, InputError, Location
from ..ir.values import DataPath
from .documents import SUFFIXES, Document
from .toml import TomlFile

_NAME = re.compile(r"\w[\w.+-]*")


@dataclass(frozen=True)
class ProtocolSettings:
    """`schemas/protocol.json` describes each key."""

    null_as_absent: bool = False
    tag: str | None = None
    plain_formats: list[str] = field(default_factory=list)
    accepted_warnings: list[str] = field(default_factory=list)
    groups: Mapping[str, list[str]] = field(default_factory=dict)
    corrections: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    field_tables: Mapping[str, Mapping[str, list[str]]] = field(default_factory=dict)
    file: TomlFile | None = None

    @classmethod
    def parse(cls, file: TomlFile) -> "ProtocolSettings":
        return cls(**file.validated("protocol", "invalid-setting"), file=file)

    def error(self, path: DataPath, message: str, fix: str = "") -> Finding:
        where = self.file.locate(path) if self.file else Location("protocol.toml")
        return Finding(where, "invalid-setting", message, fix)


def natural_order(version: str) -> tuple[list[tuple[int, str]], str]:
    """A sort key that puts 1.9 before 1.10, and 2.0-rc1 before 2.0."""
    release, *prerelease = re.split(r"(?<=\d)[-.]?(?=(?:alpha|beta|rc|pre|dev)(?![a-z]))", version)
    key = [(int(part), "") if part.isdecimal() else (-1, part) for part in _pieces(release)]
    key.append((-3 if prerelease else -2, ""))
    key += [(int(p), "") if p.isdecimal() else (-1, p) for p in _pieces("".join(prerelease))]
    return key, version


def _pieces(text: str) -> list[str]:
    return re.findall(r"\d+|\D+", text)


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
            if found.setdefault(path.stem, path) != path:
                message = f"version {path.stem} is also in {found[path.stem].name}"
                raise InputError(
                    Finding(where, "duplicate-version", message, "Keep one of the two.")
                )
        if not found:
            fix = f"Add one, such as {self.label}/1.json."
            raise InputError(Finding(Location(self.label), "no-snapshots", "has no snapshot", fix))
        check_name(self.name, Location(self.label))
        return {version: found[version] for version in sorted(found, key=natural_order)}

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
    return {name: ProtocolFiles(folder / name, f"{schema_folder}/{name}") for name in names}
