"""`releases.toml`: the digest of each released snapshot. Any other version is a draft."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from ..load.protocols import ProtocolFiles
from ..load.records import FORMATS, read_record
from ..load.toml import TomlFile, toml_string

FILE = "releases.toml"
HEADING = (
    "# Written by `schemaloom release`. A version that is not listed here is a draft.\n"
    f"format = {FORMATS['releases']}\n"
)


@dataclass(frozen=True)
class Release:
    digest: str
    parts: Mapping[str, str] = field(default_factory=dict)
    """A short digest of each definition, to name an edited one where there is no history."""

    def text(self, version: str) -> str:
        table = f"releases.{toml_string(version)}"
        parts = "".join(f'{toml_string(name)} = "{part}"\n' for name, part in self.parts.items())
        return f'\n[{table}]\ndigest = "{self.digest}"\n\n[{table}.parts]\n{parts}'


def releases_file(files: ProtocolFiles) -> TomlFile:
    """An empty one for a protocol that has released nothing."""
    path = files.folder / FILE
    label = files.label_of(path)
    return TomlFile.read(path, label) if path.exists() else TomlFile(label, HEADING)


def releases_in(file: TomlFile) -> dict[str, Release]:
    table = read_record(file, "releases", "invalid-releases").get("releases", {})
    return {version: Release(**entry) for version, entry in table.items()}


def released_versions(files: ProtocolFiles) -> set[str]:
    """Raises InputError if `releases.toml` is damaged."""
    return set(releases_in(releases_file(files)))
