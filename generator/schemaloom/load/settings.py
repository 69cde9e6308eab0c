"""A project's settings: `schemaloom.toml`, or `[tool.schemaloom]` in `pyproject.toml`."""

import posixpath
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ..base.findings import Finding, InputError, Location
from ..ir.values import DataPath
from .documents import SUFFIXES
from .text import read_text
from .toml import TomlFile

SETTINGS_FILES = ("schemaloom.toml", "pyproject.toml")


@dataclass(frozen=True)
class Settings:
    """`schemas/settings.json` describes each key."""

    schema: str = "schema"
    output: str = "generated"
    targets: tuple[str, ...] | None = None
    header: str = ""
    initialisms: tuple[str, ...] = ()
    templates: str | None = None
    models: Mapping[str, str | list[str]] = field(default_factory=dict)
    tests: bool = True
    package_version: str | None = None
    vendors: tuple[Mapping[str, Any], ...] = ()
    by_target: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    file: TomlFile | None = None
    under: tuple[str, ...] = ()

    def folder_of(self, target: str) -> str:
        return str(self.by_target.get(target, {}).get("output", f"{self.output}/{target}"))

    @property
    def inputs(self) -> list[str]:
        """The folders that generation reads."""
        return [self.schema, *([self.templates] if self.templates else [])]

    def input_around(self, root: Path, folder: Path) -> str | None:
        """The input folder that holds this one, which so cannot take output."""
        return next((n for n in self.inputs if folder.is_relative_to((root / n).resolve())), None)

    def error(self, path: DataPath, message: str, fix: str = "") -> Finding:
        where = self.file.locate((*self.under, *path)) if self.file else Location("schemaloom.toml")
        return Finding(where, "invalid-setting", message, fix)


def find_root(start: Path) -> Path:
    """The nearest project at or above a folder, within its repository; else that folder."""
    if (start / Settings.schema).is_dir():
        return start
    for folder in (start, *start.parents):
        if (folder / "schemaloom.toml").exists() or _shared_settings(folder):
            return folder
        if any(p.suffix.lower() in SUFFIXES for p in folder.glob(f"{Settings.schema}/*/*")):
            return folder
        if (folder / ".git").exists():
            break
    return start


def _shared_settings(root: Path) -> TomlFile | None:
    path = root / "pyproject.toml"
    if not path.exists() or "schemaloom" not in (text := read_text(path, path.name)):
        return None
    file = TomlFile(path.name, text)
    return (
        file if isinstance(tool := file.data.get("tool"), dict) and "schemaloom" in tool else None
    )


def _respell_paths(table: dict[str, Any], file: TomlFile, at: DataPath) -> None:
    """Makes each path in one table mean the same on every system."""
    for key in sorted(table.keys() & {"schema", "output", "templates", "into", "runtime"}):
        if table[key].startswith("~"):
            message = "a path is relative to the project, and `~` is not expanded"
            raise InputError(file.error((*at, key), "invalid-setting", message))
        table[key] = posixpath.normpath(table[key].replace("\\", "/"))
    if "pin_in" in table:
        table["pin_in"] = [place.replace("\\", "/") for place in table["pin_in"]]


def load_settings(root: Path) -> Settings:
    sources: list[tuple[TomlFile, tuple[str, ...]]] = []
    if (own := root / "schemaloom.toml").exists():
        sources.append((TomlFile.read(own, own.name), ()))
    if shared := _shared_settings(root):
        sources.append((shared, ("tool", "schemaloom")))
    if not sources:
        return Settings()
    file, under = sources[-1]
    if len(sources) > 1:
        message = "settings are given both here and in schemaloom.toml"
        raise InputError(file.error(under, "invalid-setting", message, "Keep one of the two."))
    table = file.validated("settings", "invalid-setting", under)
    own_keys = Settings.__dataclass_fields__
    by_target = {key: value for key, value in table.items() if key not in own_keys}
    _respell_paths(table, file, under)
    for name, options in by_target.items():
        _respell_paths(options, file, (*under, name))
    for index, vendor in enumerate(table.get("vendors", ())):
        _respell_paths(vendor, file, (*under, "vendors", index))
    values: dict[str, Any] = {
        key: tuple(value) if isinstance(value, list) else value
        for key, value in table.items()
        if key in own_keys
    }
    return Settings(**values, by_target=by_target, file=file, under=under)
