"""What a vendored copy should hold, from the settings or the command line."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING, Any

from ..base.findings import Finding, InputError, suggestion
from ..load.protocols import find_protocols
from ..load.settings import Settings
from ..output.attributes import attributes
from ..output.folders import Folder, Wanted
from ..targets import LANGUAGES, language
from .checksums import CHECKSUMS, RUNTIME_CHECKSUMS, checksums_text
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
    converters: bool | None = None
    tests: bool | None = None
    runtime: Folder | None = None
    """Where it shares a runtime with other copies."""
    runtime_package: str | None = None

    def name(self) -> str:
        return self.package or language(self.lang).vendored_name(self.folder.path, self.protocol)

    def runtime_name(self) -> str | None:
        if self.runtime is None or self.runtime_package:
            return self.runtime_package
        return language(self.lang).vendored_name(self.runtime.path, self.runtime.path.name)

    def version(self, project: "Project") -> str:
        return self.pin or project.protocol(self.protocol).versions[-1]

    def files(self, project: "Project") -> tuple[dict[str, bytes], dict[str, bytes]]:
        """Those of its own folder, and those that it needs in the shared runtime's."""
        from ..load.references import used_refs
        from ..targets.package import SharedRuntime

        version, runtime = self.version(project), None
        if self.runtime:
            way = Path(os.path.relpath(self.runtime.path, self.folder.path)).as_posix()
            runtime = SharedRuntime(way, str(self.runtime_name()))
        files = project.vendored(
            self.protocol,
            self.lang,
            version,
            self.name(),
            self.header,
            converters=self.converters is not False,
            tests=self.tests is not False,
            runtime=runtime,
        )
        shared = {}
        if runtime:
            outside = [name for name in files if name.startswith("../")]
            shared = {name.removeprefix(f"{runtime.folder}/"): files.pop(name) for name in outside}
        source = project.protocol(self.protocol).files
        snapshot = source.document(version)
        files[SNAPSHOT + PurePosixPath(snapshot.label).suffix.lower()] = _tidy(snapshot.text)
        for name, ref in used_refs(snapshot, source.refs).items():
            files[f"refs/{name}"] = _tidy(ref.text)
        manifest = Manifest(
            protocol=self.protocol,
            lang=self.lang,
            version=version,
            pinned=self.pin is not None,
            package=self.package,
            header=self.header,
            pin_in=self.pin_in,
            converters=self.converters,
            tests=self.tests,
            runtime=runtime.folder if runtime else None,
        )
        files[MANIFEST] = manifest.text(self.licence(project.settings)).encode()
        return files, shared

    def licence(self, settings: Settings) -> str:
        return settings.header if self.header is None else self.header


def families(vendors: Iterable[Vendor]) -> list[list[Vendor]]:
    """The copies that share a runtime, which change together, and each other copy by itself."""
    found: dict[Folder, list[Vendor]] = {}
    for vendor in vendors:
        found.setdefault(vendor.runtime or vendor.folder, []).append(vendor)
    return list(found.values())


def wanted_by(family: Sequence[Vendor], project: "Project") -> list[Wanted]:
    """What the folder of each copy should hold, and last that of their runtime, if shared."""
    wanted = []
    shared: dict[str, bytes] = {}
    for vendor in family:
        own, parts = vendor.files(project)
        wanted.append(_sealed(vendor.folder, own, vendor.licence(project.settings)))
        shared |= parts
    if runtime := family[0].runtime:
        wanted.append(_sealed(runtime, shared, family[0].licence(project.settings)))
    return wanted


def _sealed(folder: Folder, files: dict[str, bytes], header: str) -> Wanted:
    """The manifest is not marked as generated, since a change of pin is worth a reviewer's eye."""
    files = files | attributes(folder, files.keys() - {MANIFEST}, header)
    return Wanted(folder, files, checksums_text(files, header))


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
    if "runtime" in values:
        values["runtime"] = Folder.at(root, values["runtime"], RUNTIME_CHECKSUMS)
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
    if problem := _runtime_problem(root, settings, vendor, vendors):
        yield fault("runtime" if vendor.runtime else "runtime_package", problem)


def _runtime_problem(
    root: Path, settings: Settings, vendor: Vendor, vendors: list[Vendor]
) -> str | None:
    if (runtime := vendor.runtime) is None:
        return "runtime_package needs runtime" if vendor.runtime_package else None
    if source := settings.input_around(root, runtime.path):
        return f"{runtime.label} is inside {source}, which is input"
    if any(runtime.path.is_relative_to(other.folder.path) for other in vendors):
        return f"{runtime.label} is in a copy's folder. A shared runtime lies beside the copies"
    sharers = (other for other in vendors if other.runtime == runtime)
    if len({(v.lang, v.licence(settings), v.runtime_package) for v in sharers}) > 1:
        return f"the copies that share {runtime.label} need one lang, header and runtime_package"
    return None
