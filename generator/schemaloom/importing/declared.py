"""The source that a protocol's settings name for its draft."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from ..base.findings import CommandError, Finding, InputError, Location
from ..load.documents import Document
from ..load.protocols import UNIONS, ProtocolFiles, Source, data_files
from ..load.references import used_refs
from ..load.settings import load_settings
from ..load.toml import toml_string
from ..load.versions import in_order
from ..lower import lower
from ..output.folders import Change, Folder, plain
from ..releases import FILE, released_versions
from ..releases.content import Content
from ..releases.edits import differences
from . import files as schema_files
from .incoming import Incoming
from .links import SourceFiles
from .models import Models, read_models
from .names import stated_version
from .store import Store

_UNIONS_HEADING = "# Written by `schemaloom import`: the messages of each union that a group names."


def refresh(
    root: Path, files: ProtocolFiles, version: str | None, notes: list[Finding]
) -> list[Change]:
    """What brings the protocol up to date with its source. Nothing is written yet."""
    snapshots, records = _read(root, files, version, notes)
    return [*Store(root, files.name, force=True).changes(snapshots), *records]


def stale_drafts(root: Path, files: ProtocolFiles) -> Iterator[Finding]:
    """A finding for each snapshot that `import` would write, or could not."""
    snapshots, records = _read(root, files, None, [])
    store = Store(root, files.name, force=True, releases_too=True)
    changes = {change.name: change for change in store.changes(snapshots) if change.new}
    documents = {
        name: Document(c.label, plain(c.new or b"").decode()) for name, c in changes.items()
    }
    refs = files.refs | {n.removeprefix("refs/"): d for n, d in documents.items() if "/" in n}
    written = {Path(name).stem: document for name, document in documents.items() if "/" not in name}
    for version, document in written.items():
        yield _stale(files, version, Content(document, used_refs(document, refs)))
    for record in records if not written else ():
        message = f"the unions of {files.name} have other members than this says"
        yield Finding(Location(record.label), "stale-draft", message, "Run `schemaloom import`.")


def newest_data(root: Path, name: str) -> object:
    """The data of a protocol's newest snapshot, or None if it has none."""
    label = f"{load_settings(root).schema}/{name}"
    newest = _newest(ProtocolFiles(root / label, label))
    return newest[1].data if newest else None


def _stale(files: ProtocolFiles, version: str, source: Content) -> Finding:
    fix = "Run `schemaloom import`."
    if not _newest(files) or version not in files.versions:
        message = f"the source of {files.name} is at version {version}, which is not here"
        return Finding(Location(f"{files.label}/protocol.toml"), "stale-draft", message, fix)
    if version in released_versions(files):
        fix = (
            f"{version} is released, so the change needs a new version. Give the source one if it"
            f" states its own,\nor run `schemaloom import --protocol {files.name} --version NEXT`."
        )
    where, lines = differences(files, version, Content.of(files, version), source, at_old=True)
    message = f"the source of {files.name} differs from version {version}"
    return Finding(where, "stale-draft", message, "\n".join(["In the source:", *lines, fix]))


def _read(
    root: Path, files: ProtocolFiles, version: str | None, notes: list[Finding]
) -> tuple[list[Incoming], list[Change]]:
    """The snapshots that the source stands for, and the change to the record of its unions."""
    source, newest = files.settings.source, _newest(files)
    assert source is not None
    try:
        if source.models:
            models = read_models(source, root)
            earlier = newest[1].data if newest else None
            # Such a union only lists messages, and every binding has "any message" anyway.
            snapshot = models.snapshot(earlier, models.tagged - _definitions(earlier))
            if newest and version in (None, newest[0]) and _is_respelled(files, *newest, snapshot):
                snapshot = Incoming(None, newest[1])
            return [replace(snapshot, version=version)], _record(files, models, version)
        snapshot = _from_file(root, source, notes)
    except CommandError as error:
        raise InputError(Finding(source.where, "invalid-source", str(error))) from None
    if version or not newest:
        return [replace(snapshot, version=version or snapshot.version)], []
    # A source names the versions only if it has done so far. An `info.version` may never change.
    stated = stated_version(snapshot.document)
    if stated is None or stated_version(newest[1]) != newest[0]:
        return [replace(snapshot, version=newest[0])], []
    versions = in_order([stated, newest[0]], files.settings.order)
    return [replace(snapshot, version=v) for v in versions[versions.index(stated) :]], []


def _is_respelled(files: ProtocolFiles, version: str, old: Document, new: Incoming) -> bool:
    """Whether both give the same bindings. pydantic's spelling varies with its version."""
    try:
        schemas = [lower(document, version, files.name).schema for document in (old, new.document)]
    except InputError:
        return False
    # Unlike equality, the text takes in names and descriptions.
    before, after = (repr(sorted(schema.definitions.items())) for schema in schemas)
    return before == after and schemas[0].unnamed_validators == schemas[1].unnamed_validators


def _from_file(root: Path, source: Source, notes: list[Finding]) -> Incoming:
    path = (root / str(source.file).replace("\\", "/")).resolve()
    if not path.exists():
        raise CommandError(f"there is no file or folder {source.file}")
    sources = SourceFiles(root, schema_files.boundary_of(path))
    snapshot, *more = schema_files.from_paths(sources, [path], notes)
    if more:
        raise CommandError(f"{source.file} holds several versions, where one is needed")
    notes += snapshot.notes
    return snapshot


def _newest(files: ProtocolFiles) -> tuple[str, Document] | None:
    if not data_files(files.folder):
        return None
    return files.versions[-1], files.document(files.versions[-1])


def _definitions(data: object) -> set[str]:
    return set(data.get("$defs", ())) if isinstance(data, dict) else set()


def _record(files: ProtocolFiles, models: Models, target: str | None) -> list[Change]:
    """A message that has left the source stays listed while some snapshot has it."""
    versions = files.versions if _newest(files) else ()
    replaced = {target} if target else set(versions[-1:]) - released_versions(files)
    staying = set(versions) - replaced
    known = {key for version in staying for key in _definitions(files.document(version).data)}
    retired = known.difference(models.definitions)
    lines = []
    for name in files.settings.unions_in_groups:
        members = {*models.unions[name], *retired.intersection(files.unions.get(name, ()))}
        lines += [
            f"{toml_string(name)} = [",
            *(f"  {toml_string(m)}," for m in sorted(members)),
            "]",
        ]
    folder = Folder(files.folder.resolve(), files.label, FILE)
    new = "\n".join([_UNIONS_HEADING, *lines, ""]).encode() if lines else None
    old = folder.read(UNIONS)
    return [] if old == new else [Change(folder, UNIONS, old, new)]
