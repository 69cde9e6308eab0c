"""Checks a vendored copy from its own files and the SDK's, with no access to the source."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from ..base.findings import Finding, InputError
from ..output.folders import Folder
from .checksums import CHECKSUMS, RUNTIME_CHECKSUMS, tampering
from .manifest import read_manifest
from .pins import wrong_pins


def folder_given(root: Path, given: str) -> Folder:
    """A folder named on the command line, so relative to where the user stands."""
    path = Path(os.path.realpath(given))
    label = path.relative_to(root) if path.is_relative_to(root) else path
    return Folder(path, label.as_posix(), CHECKSUMS)


def pin_from(folder: Folder, base: Path, given: str) -> str:
    """`FILE:KEY` with its file relative to the copy, where it was relative to `base`."""
    file, _, key = given.rpartition(":")
    return f"{Path(os.path.relpath((base / file).resolve(), folder.path)).as_posix()}:{key}"


def runtime_of(copy: Folder, way: str) -> Folder:
    """The folder of the shared runtime that a copy's manifest names."""
    label = Path(os.path.normpath(copy.label_of(way))).as_posix()
    return Folder(Path(os.path.realpath(copy.path / way)), label, RUNTIME_CHECKSUMS)


def check_copy(
    folder: Folder, pin: str | None = None, pin_in: Sequence[str] = ()
) -> Iterator[Finding]:
    """`pin` is the version that it should be at. `pin_in` adds to the manifest's."""
    try:
        # The manifest comes first, since its format says how to read the rest.
        manifest, file = read_manifest(folder)
        yield from tampering(folder)
        if manifest.runtime:
            yield from tampering(runtime_of(folder, manifest.runtime))
    except InputError as error:
        yield from error.findings
        return
    if pin is not None and pin != manifest.version:
        message = f"the copy is at {manifest.version}, but should be pinned to {pin}"
        fix = f"Vendor {pin}, or change the pin."
        yield file.error(("version",), "wrong-pin", message, fix)
    yield from repeated_pins(folder, [*manifest.pin_in, *pin_in], manifest.version)


def repeated_pins(folder: Folder, places: Sequence[str], version: str) -> Iterator[Finding]:
    for place in places:
        name, _, key = place.rpartition(":")
        label = Path(os.path.normpath(folder.label_of(name))).as_posix()
        yield from wrong_pins(folder.path / name, label, key, version)
