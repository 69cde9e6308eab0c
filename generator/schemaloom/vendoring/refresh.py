"""Writes vendored copies, and compares them with their source."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from ..base.findings import Finding, InputError, Location
from ..generation.run import Generation, digests_of, holds
from ..output.cache import digest
from ..output.folders import Change, Difference, Wanted, compare
from .checksums import tampering
from .manifest import MANIFEST, read_manifest
from .standalone import check_copy, repeated_pins
from .vendors import SNAPSHOT, Vendor

_MEND = "Run `schemaloom vendor`."


def refresh(generation: Generation, vendors: Sequence[Vendor], *, force: bool) -> list[Change]:
    """All of the copies or none. Returns the files that it wrote or removed."""
    from ..output.write import apply, exclusively
    from ..protocol.protocol import gather
    from ..releases.verify import refuse_broken

    refuse_broken({generation.project.protocol(vendor.protocol).files for vendor in vendors})
    generation.verify()
    wanted = gather(lambda vendor: vendor.wanted(generation.project), vendors)
    with exclusively():
        difference = compare(wanted)
        if not force and (losses := [f for v in vendors for f in _losses(v, difference)]):
            raise InputError(*losses, *difference.obstacles)
        apply(difference, (vendor.folder for vendor in vendors))
    generation.cache.put(**{_key(v): digests_of(w) for v, w in zip(vendors, wanted, strict=True)})
    return difference.files


def _losses(vendor: Vendor, difference: Difference) -> Iterator[Finding]:
    """What a refresh would destroy: hand edits, or a copy of something else."""
    changing = {change.label for change in difference.files}
    for finding in tampering(vendor.folder):
        if finding.rule == "edited-vendor" and finding.location.path in changing:
            yield finding
    with suppress(InputError):
        manifest, file = read_manifest(vendor.folder)
        if (manifest.protocol, manifest.lang) != (vendor.protocol, vendor.lang):
            message = f"this folder holds {manifest.protocol} for {manifest.lang}"
            fix = "Choose another folder, or replace that copy with `schemaloom vendor --force`."
            yield file.error(("protocol",), "foreign-file", message, fix)


def check_vendor(generation: Generation, vendor: Vendor) -> list[Finding]:
    key = _key(vendor)
    if (saved := generation.cache.get(key)) is not None and holds(vendor.folder, saved):
        version = read_manifest(vendor.folder)[0].version
        return list(repeated_pins(vendor.folder, vendor.pin_in, version))
    findings = list(check_copy(vendor.folder, vendor.pin, vendor.pin_in))
    try:
        wanted = vendor.wanted(generation.project)
        generation.cache.put(**{key: digests_of(wanted)})
        findings += _staleness(vendor, wanted, vendor.version(generation.project), findings)
    except InputError as error:
        findings += error.findings
    return findings


def _staleness(
    vendor: Vendor, wanted: Wanted, version: str, known: Sequence[Finding]
) -> list[Finding]:
    """One finding if the source has moved on. Edits and wrong pins are `known` already."""
    manifest, file = read_manifest(vendor.folder)
    name = f"{vendor.protocol} {manifest.version}"
    if manifest.version != version:
        message = f"the copy is of {name}, and the newest version is {version}"
        return [] if vendor.pin else [file.error(("version",), "stale-vendor", message, _MEND)]
    difference = compare([wanted])
    explained = {finding.location.path for finding in known}
    changes = [c for c in (*difference.files, *difference.ledgers) if c.label not in explained]
    if not changes:
        return difference.obstacles
    if any(change.name.startswith((f"{SNAPSHOT}.", "refs/")) for change in changes):
        message = f"{name} has changed under the same version since it was copied"
    else:
        message = (
            f"the rules, examples, settings or generator of {name} have changed since it was copied"
        )
    differs = f"What differs: {', '.join(change.name for change in changes[:5])}"
    fix = f"{differs}{', ...' if changes[5:] else ''}\n{_MEND}"
    where = Location(vendor.folder.label_of(MANIFEST))
    return [Finding(where, "stale-vendor", message, fix), *difference.obstacles]


def _key(vendor: Vendor) -> str:
    return f"vendor-{digest(ascii([vendor, vendor.name()]).encode())[:32]}"
