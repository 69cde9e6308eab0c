"""Settings that name a protocol, version, type or field which is not there."""

from collections.abc import Iterator, Mapping
from fnmatch import fnmatchcase
from pathlib import Path

from ..base.findings import Finding, suggestion
from ..ir.types import Record
from ..load.settings import Settings
from ..lower.corrections import find_corrected, homes_of, named_types
from ..lower.opening import is_open
from ..protocol.groups import unknown_members
from ..protocol.protocol import Protocol
from ..targets import TARGETS


def in_project(
    root: Path, settings: Settings, protocols: Mapping[str, Protocol]
) -> Iterator[Finding]:
    for name in set(settings.targets or ()).difference(TARGETS):
        fix = f"The targets are: {', '.join(TARGETS)}"
        yield settings.error(("targets",), f"there is no target {name!r}", fix)
    if settings.templates and not (root / settings.templates).is_dir():
        yield settings.error(("templates",), f"{settings.templates!r} is not a folder")
    yield from _models(settings, protocols)
    yield from _names(settings, protocols)


def _models(settings: Settings, protocols: Mapping[str, Protocol]) -> Iterator[Finding]:
    for name, wanted in settings.models.items():
        path = ("models", name)
        if name not in protocols:
            yield settings.error(
                path, f"there is no protocol {name!r}", suggestion(name, protocols)
            )
            continue
        known = (*protocols[name].versions, "all")
        for version in {*([wanted] if isinstance(wanted, str) else wanted)}.difference(known):
            message = f"{name} has no version {version!r}"
            yield settings.error(path, message, suggestion(version, known))


def _names(settings: Settings, protocols: Mapping[str, Protocol]) -> Iterator[Finding]:
    for language, options in settings.by_target.items():
        for subject, name in options.get("names", {}).items():
            path = (language, "names", subject)
            if not name.isidentifier():
                yield settings.error(path, f"{name!r} is not an identifier")
            if not any(subject.removeprefix(f"{n}:") in p.first_seen for n, p in protocols.items()):
                yield settings.error(path, f"{subject!r} is not a type or field of any protocol")


def in_protocol(protocol: Protocol) -> Iterator[Finding]:
    yield from _messages(protocol)
    yield from _corrections(protocol)
    yield from _opened(protocol)
    yield from _field_tables(protocol)


def _messages(protocol: Protocol) -> Iterator[Finding]:
    settings = protocol.files.settings
    snapshots = [protocol.snapshot(version) for version in protocol.versions]
    if settings.tag is not None and not any(snapshot.messages for snapshot in snapshots):
        yield settings.error(("tag",), f"no type has a constant {settings.tag!r}")
    yield from unknown_members(snapshots, protocol.files)


def _corrections(protocol: Protocol) -> Iterator[Finding]:
    files = protocol.files
    for subject, correction in files.settings.corrections.items():
        wanted = correction.get("versions", protocol.versions)
        missing = [
            version
            for version in wanted
            if version not in protocol.versions
            or not find_corrected(files.document(version).data, subject, correction)
        ]
        if len(missing) == len(wanted) or missing and "versions" in correction:
            message = f"{subject} is not a field in {', '.join(missing)}"
            yield files.settings.error(("corrections", subject), message)
        versions = [version for version in protocol.versions if version in wanted]
        known = {key for version in versions for key in protocol.snapshot(version).declared}
        found = {name for v in versions for name in homes_of(files.document(v).data, correction)}
        for key in sorted(set(named_types(correction)) - found):
            message = f"{key!r} is not a definition of any version that this corrects"
            yield files.settings.error(("corrections", subject), message, suggestion(key, known))


def _opened(protocol: Protocol) -> Iterator[Finding]:
    settings = protocol.files.settings
    schemas = [protocol.snapshot(version).schema.definitions for version in protocol.versions]
    for name in settings.open:
        if not any(name in own and is_open(own[name]) for own in schemas):
            others = {other for own in schemas for other in own} - {name}
            message = f"{name!r} is not an enum or a tagged union of any version"
            yield settings.error(("open",), message, suggestion(name, others))


def _field_tables(protocol: Protocol) -> Iterator[Finding]:
    settings = protocol.files.settings
    newest = protocol.snapshot(protocol.versions[-1]).declared
    for key, table in settings.field_tables.items():
        path, body = ("field_tables", key), newest[key].body if key in newest else None
        if not isinstance(body, Record):
            yield settings.error(path, f"{key!r} is not a record", suggestion(key, newest))
            continue
        keys = [member.key for member in body.fields]
        for side, patterns in table.items():
            for pattern in patterns:
                if not any(fnmatchcase(name, pattern) for name in keys):
                    message = f"{pattern!r} matches no field of {key}"
                    yield settings.error((*path, side), message, suggestion(pattern, keys))
