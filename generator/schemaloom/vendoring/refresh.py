"""Writes vendored copies."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from ..base.findings import Finding, InputError
from ..base.parallel import done_ahead
from ..generation.run import Generation
from ..output.folders import Change, Folder, Wanted, compare
from ..output.write import apply, exclusively
from ..protocol.protocol import gather
from ..releases.verify import refuse_broken
from .checksums import tampering
from .manifest import read_manifest
from .staleness import remember
from .standalone import runtime_of
from .vendors import Vendor, families, wanted_by


def refresh(
    generation: Generation, vendors: Sequence[Vendor], listed: Sequence[Vendor], *, force: bool
) -> list[Change]:
    """All of the copies or none. Returns the files that it wrote or removed."""
    project = generation.project
    refuse_broken({project.protocol(vendor.protocol).files for vendor in vendors})
    generation.verify()
    groups = families(vendors)
    by_family = gather(done_ahead(lambda family: wanted_by(family, project), groups), groups)
    wanted = [w for own in by_family for w in own]
    wanted += (Wanted(folder, {}, b"") for folder in _dropped_runtimes(vendors, listed))
    with exclusively():
        difference = compare(wanted)
        changing = {change.label for change in difference.files}
        losses = [
            *(f for w in wanted for f in _edits(w.folder) if f.location.path in changing),
            *(f for vendor in vendors for f in _other_copy(vendor)),
        ]
        if losses and not force:
            raise InputError(*losses, *difference.obstacles)
        apply(difference, (w.folder for w in wanted))
    for family, own in zip(groups, by_family, strict=True):
        remember(generation, family, own)
    return difference.files


def _dropped_runtimes(vendors: Sequence[Vendor], listed: Sequence[Vendor]) -> list[Folder]:
    """The shared runtimes that these copies used, and that no copy needs any more."""
    dropped = {}
    for vendor in vendors:
        if runtime := _present_runtime(vendor):
            dropped[runtime.path] = runtime
    refreshed = {vendor.folder.path for vendor in vendors}
    needed = [
        *(vendor.runtime for vendor in (*vendors, *listed)),
        *(_present_runtime(other) for other in listed if other.folder.path not in refreshed),
    ]
    return [dropped[path] for path in dropped.keys() - {folder.path for folder in needed if folder}]


def _present_runtime(vendor: Vendor) -> Folder | None:
    with suppress(InputError):
        if way := read_manifest(vendor.folder)[0].runtime:
            return runtime_of(vendor.folder, way)
    return None


def _edits(folder: Folder) -> Iterator[Finding]:
    return (finding for finding in tampering(folder) if finding.rule == "edited-vendor")


def _other_copy(vendor: Vendor) -> Iterator[Finding]:
    with suppress(InputError):
        manifest, file = read_manifest(vendor.folder)
        if (manifest.protocol, manifest.lang) != (vendor.protocol, vendor.lang):
            message = f"this folder holds {manifest.protocol} for {manifest.lang}"
            fix = "Choose another folder, or replace that copy with `schemaloom vendor --force`."
            yield file.error(("protocol",), "foreign-file", message, fix)
