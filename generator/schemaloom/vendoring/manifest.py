"""What a vendored copy says about itself. It holds nothing that changes with a draft."""

from dataclasses import dataclass

from ..base.findings import Finding, InputError, Location
from ..load.records import FORMATS, read_record
from ..load.toml import TomlFile, toml_string
from ..output.folders import Folder
from ..output.ledger import comment

MANIFEST = "schemaloom-vendor.toml"
REFRESH = "Run `schemaloom vendor` in the schema's project."


@dataclass(frozen=True)
class Manifest:
    """`load/schemas/vendor.json` describes each key."""

    protocol: str
    lang: str
    version: str
    pinned: bool
    package: str | None = None
    header: str | None = None
    pin_in: tuple[str, ...] = ()
    converters: bool | None = None
    tests: bool | None = None
    runtime: str | None = None

    def text(self, header: str) -> str:
        lines = [f"format = {FORMATS['vendor']}"]
        for key, value in vars(self).items():
            if isinstance(value, str):
                lines.append(f"{key} = {toml_string(value)}")
            elif isinstance(value, bool):
                lines.append(f"{key} = {str(value).lower()}")
            elif value:
                lines.append(f"{key} = [{', '.join(map(toml_string, value))}]")
        heading = comment(header, "Written by `schemaloom vendor`. Do not edit.")
        return heading + "".join(f"{line}\n" for line in lines)


def read_manifest(folder: Folder) -> tuple[Manifest, TomlFile]:
    label = folder.label_of(MANIFEST)
    if folder.read(MANIFEST) is None:
        message = "there is no vendored copy here, or it has lost its manifest"
        raise InputError(Finding(Location(label), "missing-vendor", message, REFRESH))
    file = TomlFile.read(folder.path / MANIFEST, label)
    table = read_record(file, "vendor", "invalid-manifest")
    del table["format"]
    table["pin_in"] = tuple(table.get("pin_in", ()))
    return Manifest(**table), file
