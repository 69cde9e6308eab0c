"""A project's settings: `schemaloom.toml`, or `[tool.schemaloom]` in `pyproject.toml`."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ..findings import Finding, InputError, Location
from .documents import DataPath, read_text
from .toml import TomlFile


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
    vendors: tuple[Mapping[str, Any], ...] = ()
    by_target: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    file: TomlFile | None = None
    under: tuple[str, ...] = ()

    def folder_of(self, target: str) -> str:
        return str(self.by_target.get(target, {}).get("output", f"{self.output}/{target}"))

    def error(self, path: DataPath, message: str, fix: str = "") -> Finding:
        where = self.file.locate((*self.under, *path)) if self.file else Location("schemaloom.toml")
        return Finding(where, "invalid-setting", message, fix)


def load_settings(root: Path) -> Settings:
    sources: list[tuple[TomlFile, tuple[str, ...]]] = []
    if (own := root / "schemaloom.toml").exists():
        sources.append((TomlFile.read(own, own.name), ()))
    if (shared := root / "pyproject.toml").exists():
        text = read_text(shared, shared.name)
        if "schemaloom" in text and "schemaloom" in (file := TomlFile(shared.name, text)).data.get(
            "tool", {}
        ):
            sources.append((file, ("tool", "schemaloom")))
    if not sources:
        return Settings()
    file, under = sources[-1]
    if len(sources) > 1:
        message = "settings are given both here and in schemaloom.toml"
        raise InputError(file.error(under, "invalid-setting", message, "Keep one of the two."))
    table = file.validated("settings", "invalid-setting", under)
    own_keys = Settings.__dataclass_fields__
    values: dict[str, Any] = {
        key: tuple(value) if isinstance(value, list) else value
        for key, value in table.items()
        if key in own_keys
    }
    by_target = {key: value for key, value in table.items() if key not in own_keys}
    return Settings(**values, by_target=by_target, file=file, under=under)
