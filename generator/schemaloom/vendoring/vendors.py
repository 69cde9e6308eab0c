"""What a vendored copy should hold, from the settings or the command line."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING, Any

from ..base.findings import Finding, InputError, suggestion
from ..load.protocols import find_protocols
from ..load.settings import Settings
from ..output.folders import Folder, Wanted
from ..targets import LANGUAGES, language
from .checksums import CHECKSUMS, checksums_text
from .manifest import MANIFEST, Manifest
from .standalone import pin_from

if TYPE_CHECKING:
    from ..project.project import Project

SNAPSHOT = "snapshot"


@dataclass(frozen=True)
class Vendor:
    folder: Folder
    protocol: str
    lang: str
    pin: str | None = None
    package: str | None = None
    header: str | None = None
    pin_in: tuple[str, ...] = ()
    """Each is `FILE:KEY`, relative to the folder."""

    def name(self) -> str:
        return self.package or language(self.lang).vendored_name(self.folder.path, self.protocol)

    def version(self, project: "Project") -> str:
        return self.pin or project.protocol(self.protocol).versions[-1]

    def wanted(self, project: "Project") -> Wanted:
        from ..load.references import used_refs

        version = self.version(project)
        files = project.vendored(self.protocol, self.lang, version, self.name(), self.header)
        source = project.protocol(self.protocol).files
        snapshot = source.document(version)
        files[SNAPSHOT + PurePosixPath(snapshot.label).suffix.lower()] = _tidy(snapshot.text)
        for name, ref in used_refs(snapshot, source.refs).items():
            files[f"refs/{name}"] = _tidy(ref.text)
        manifest = Manifest(
            self.protocol,
            self.lang,
            version,
            self.pin is not None,
            self.package,
            self.header,
            self.pin_in,
        )
        files[MANIFEST] = manifest.text().encode()
        return Wanted(self.folder, files, checksums_text(files))


def _tidy(text: str) -> bytes:
    """With a final newline, or an SDK's end-of-file hook would edit the copy."""
    return (text if text.endswith("\n") else f"{text}\n").encode()


def listed_vendors(root: Path, settings: Settings) -> list[Vendor]:
    """Those of the settings. Raises InputError with the faults of all."""
    vendors = [_vendor(root, entry) for entry in settings.vendors]
    if faults := [
        f for index in range(len(vendors)) for f in _faults(root, settings, vendors, index)
    ]:
        raise InputError(*faults)
    return vendors


def _vendor(root: Path, entry: Mapping[str, Any]) -> Vendor:
    values = dict(entry)
    folder = Folder.at(root, values.pop("into"), CHECKSUMS)
    pin_in = tuple(pin_from(folder, root, place) for place in values.pop("pin_in", ()))
    return Vendor(folder, **values, pin_in=pin_in)


def _faults(root: Path, settings: Settings, vendors: list[Vendor], index: int) -> Iterator[Finding]:
    def fault(key: str, message: str, fix: str = "") -> Finding:
        return settings.error(("vendors", index, key), message, fix)

    vendor, protocols = vendors[index], find_protocols(root, settings.schema)
    if vendor.lang not in LANGUAGES:
        fix = suggestion(vendor.lang, LANGUAGES) or f"The languages are: {', '.join(LANGUAGES)}."
        yield fault("lang", f"there is no language {vendor.lang!r}", fix)
    if (files := protocols.get(vendor.protocol)) is None:
        message = f"there is no protocol {vendor.protocol!r}"
        yield fault("protocol", message, suggestion(vendor.protocol, protocols))
    elif vendor.pin is not None and vendor.pin not in files.versions:
        message = f"{files.name} has no version {vendor.pin!r}"
        wrong = fault("pin", message, f"Its versions are: {', '.join(files.versions)}.")
        yield Finding(wrong.location, "wrong-pin", wrong.message, wrong.fix)
    if source := settings.input_around(root, vendor.folder.path):
        yield fault("into", f"{vendor.folder.label} is inside {source}, which is input")
    if any(other.folder.path == vendor.folder.path for other in vendors[:index]):
        yield fault("into", f"{vendor.folder.label} is given twice", "Each copy needs a folder.")
