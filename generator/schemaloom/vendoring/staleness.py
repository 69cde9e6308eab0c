"""Compares vendored copies with their source."""

from collections.abc import Iterator, Sequence
from functools import partial

from ..base.findings import Finding, InputError, Location
from ..generation.check import found_by
from ..generation.run import Generation, digests_of, holds
from ..output.cache import digest
from ..output.folders import Change, Difference, Folder, Wanted, compare
from .checksums import EDITED, UNDO, matches
from .manifest import MANIFEST, read_manifest
from .standalone import check_copy, repeated_pins
from .vendors import SNAPSHOT, Vendor, wanted_by

_MEND = "Run `schemaloom vendor`."
_SHOWN = 5


def check_family(generation: Generation, family: Sequence[Vendor]) -> list[Finding]:
    """The faults of the copies that share a runtime, or of one copy."""
    saved = generation.cache.get(_key(family))
    if saved is not None and all(map(holds, _folders(family), saved)):
        return [
            finding
            for v in family
            for finding in repeated_pins(v.folder, v.pin_in, read_manifest(v.folder)[0].version)
        ]
    findings = [f for v in family for f in check_copy(v.folder, v.pin, v.pin_in)]
    try:
        wanted = wanted_by(family, generation.project)
        differences = [compare([own]) for own in wanted]
    except InputError as error:
        return [*findings, *error.findings]
    remember(generation, family, wanted)
    for own, difference in zip(wanted, differences, strict=True):
        findings = list(_with_source(findings, own, difference))
    explained = {finding.location.path for finding in findings}
    changes = [[c for c in (*d.files, *d.ledgers) if c.label not in explained] for d in differences]
    for vendor, own_changes in zip(family, changes, strict=False):
        version = vendor.version(generation.project)
        findings += found_by(partial(_stale_copy, vendor, version, own_changes))
    if (runtime := family[0].runtime) and changes[-1]:
        message = "the shared runtime is not the one that its copies need"
        findings.append(_stale(runtime.label_of(runtime.ledger), message, changes[-1]))
    return [*findings, *(f for d in differences for f in d.obstacles)]


def remember(generation: Generation, family: Sequence[Vendor], wanted: Sequence[Wanted]) -> None:
    generation.cache.put(**{_key(family): [digests_of(own) for own in wanted]})


def _folders(family: Sequence[Vendor]) -> list[Folder]:
    return [*(vendor.folder for vendor in family), *filter(None, [family[0].runtime])]


def _with_source(
    findings: Sequence[Finding], wanted: Wanted, difference: Difference
) -> Iterator[Finding]:
    """The same findings, with what only the source can tell of each edited file."""
    from ..output.drift import differing

    folder = wanted.folder
    changes = {change.label: change for change in difference.files}
    notes = {folder.label_of(entry.path): entry.notes for entry in folder.entries()}
    for finding in findings:
        label = finding.location.path
        if finding.rule != "edited-vendor" or label not in notes:
            yield finding
        elif change := changes.get(label):
            is_only_edited = change.new is not None and matches(change.new, notes[label])
            yield differing(change, finding.rule, EDITED, UNDO) if is_only_edited else finding
        # Otherwise the file is right and its checksum is old, as after a merge.


def _stale_copy(vendor: Vendor, version: str, changes: Sequence[Change]) -> Iterator[Finding]:
    """One finding if the source has moved on. A wrong pin has its own."""
    manifest, file = read_manifest(vendor.folder)
    name, label = f"{vendor.protocol} {manifest.version}", vendor.folder.label_of(MANIFEST)
    if manifest.version != version:
        if not vendor.pin:
            message = f"the copy is of {name}, and the newest version is {version}"
            yield file.error(("version",), "stale-vendor", message, _MEND)
    elif any(change.name.startswith((f"{SNAPSHOT}.", "refs/")) for change in changes):
        yield _stale(
            label, f"{name} has changed under the same version since it was copied", changes
        )
    elif changes:
        what = f"the rules, examples, settings or generator of {name}"
        yield _stale(label, f"{what} have changed since it was copied", changes)


def _stale(label: str, message: str, changes: Sequence[Change]) -> Finding:
    names = ", ".join(change.name for change in changes[:_SHOWN])
    fix = f"What differs: {names}{', ...' if changes[_SHOWN:] else ''}\n{_MEND}"
    return Finding(Location(label), "stale-vendor", message, fix)


def _key(family: Sequence[Vendor]) -> str:
    settings = [(vendor, vendor.name(), vendor.runtime_name()) for vendor in family]
    return f"vendor-{digest(ascii(settings).encode())[:32]}"
