"""Takes snapshots into one protocol's folder: all of them, or none."""

import os
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from ..base.findings import CommandError, Finding, InputError, Location
from ..ir.values import Value
from ..load.dialects import is_openapi
from ..load.documents import Document
from ..load.graph import SchemaGraph
from ..load.protocols import ProtocolFiles, check_name, data_files
from ..load.references import used_refs
from ..load.settings import load_settings
from ..load.versions import in_order
from ..lower import lower
from ..output.folders import Change, Folder
from ..protocol.protocol import gather
from ..releases import FILE, released_versions
from .embedding import embedded
from .incoming import Incoming, derived
from .links import SourceFile

Refs = Mapping[str, Document]


@dataclass(frozen=True)
class _Form:
    """One way to keep a snapshot: beside the files that it refers to, or with them inside."""

    document: Document
    refs: Refs


class Store:
    def __init__(self, root: Path, name: str, *, force: bool, releases_too: bool = False) -> None:
        """`releases_too` is for asking what differs: such changes must never be written."""
        label = f"{load_settings(root).schema}/{name}"
        check_name(name, Location(label))
        self._folder, self._force = Folder.at(root, label, FILE), force
        self._files = files = ProtocolFiles(root / label, label)
        self._paths = dict(files.snapshots) if data_files(files.folder) else {}
        self._released = set() if releases_too else released_versions(files)
        self._added: dict[str, Document] = {}
        self._refs = dict(files.refs)
        self._writes: dict[str, bytes | None] = {}

    def changes(self, snapshots: Sequence[Incoming]) -> list[Change]:
        """Raises InputError with every fault. Nothing is written yet."""
        usual = next(reversed(self._paths), "1")
        by_version: dict[str, Incoming] = {}
        for incoming in snapshots:
            version = usual if incoming.version is None else incoming.version
            if (other := by_version.setdefault(version, incoming)) is not incoming:
                labels = f"{other.document.label} and {incoming.document.label}"
                raise CommandError(f"{labels} are both version {version}. Import one at a time")
        gather(lambda v: self._add(v, by_version[v]), in_order(by_version))
        folder = self._folder
        return [Change(folder, name, folder.read(name), new) for name, new in self._writes.items()]

    def _add(self, version: str, incoming: Incoming) -> None:
        try:
            check_name(version, Location(incoming.document.label))
        except InputError:
            raise CommandError(f"{version!r} cannot name a version. Give --version") from None
        source = incoming.source
        form = _Form(_stamped(incoming.document, version), refs_of(source) if source else {})
        if self._is_here(version, form):
            return
        if source and form.refs and not self._fits(version, source, form):
            form = _Form(_stamped(derived(form.document.label, embedded(source)), version), {})
            if self._is_here(version, form):
                return
        self._validate(version, form, source)
        self._guard(version, form)
        changed = {n: ref for n, ref in form.refs.items() if not _same(self._refs.get(n), ref)}
        self._refs |= changed
        self._added[version] = form.document
        self._writes |= {f"refs/{name}": ref.text.encode() for name, ref in changed.items()}
        if version in self._paths:
            self._writes[self._paths[version].name] = None
        is_yaml = form.document.label.lower().endswith((".yaml", ".yml"))
        self._writes[version + (".yaml" if is_yaml else ".json")] = form.document.text.encode()

    def _is_here(self, version: str, form: _Form) -> bool:
        with suppress(InputError):
            return (
                version in self._paths
                and _same(self._files.document(version), form.document)
                and all(_same(self._refs.get(name), ref) for name, ref in form.refs.items())
            )
        return False

    def _fits(self, version: str, source: SourceFile, form: _Form) -> bool:
        """Whether in `refs/` each reference still leads to its file, in every version."""
        files = source.closure()
        if len(form.refs) < len(files) - 1:
            return False
        # Embedding takes only the schemas of an OpenAPI document, and not its servers and paths.
        has_api = any(is_openapi(file.document.data) for file in files)
        if has_api and len({file.dialect for file in files}) == 1:
            return False
        refs = {**self._refs, **form.refs}
        try:
            graph = SchemaGraph(form.document, refs)
            roots = {ref: graph.files[name] for name, ref in form.refs.items()}
            roots[source.document] = graph.root
            for file in files:
                for at, link in file.links.items():
                    found = graph.target(roots[file.document].child(*at), "$ref")
                    meant = roots[link.file.document].child(*link.target)
                    if found.data is not meant.data:
                        return False
        except InputError:
            return False
        if all(_same(self._refs.get(name), ref) for name, ref in form.refs.items()):
            return True
        kept = {v: self._files.document(v) for v in self._paths if v != version} | self._added
        return all(
            _values(used_refs(other, self._refs)) == _values(used_refs(other, refs))
            for other in kept.values()
        )

    def _validate(self, version: str, form: _Form, source: SourceFile | None) -> None:
        name, settings, refs = self._files.name, self._files.settings, {**self._refs, **form.refs}
        try:
            lower(form.document, version, name, settings, refs)
        except InputError:
            # The same fault in the user's own file has a line that they can go to.
            original = source.sources.document(source.path) if source else None
            if source and original and original is not form.document and not refs_of(source):
                lower(original, version, name, settings, refs)
            raise

    def _guard(self, version: str, form: _Form) -> None:
        files = self._files
        where = Location(files.label_of(self._paths.get(version, files.folder / FILE)))
        if version in self._released:
            message = f"version {version} is released, and this import differs from it"
            fix = "A release never changes. Import it as a new version, with --version."
            raise InputError(Finding(where, "import-over-release", message, fix))
        taken = [where] if version in self._paths else []
        taken += [
            Location(old.label)
            for name, ref in form.refs.items()
            if (old := self._refs.get(name)) and not _same(old, ref)
        ]
        if taken and not self._force:
            message = f"this would be replaced by the import of version {version}, which differs"
            fix = "Import it as a new version with --version, or replace the draft with --force."
            raise InputError(*(Finding(at, "import-over-draft", message, fix) for at in taken))


def refs_of(source: SourceFile) -> dict[str, Document]:
    """By their paths under `refs/`, which are their paths from the source, less any `..`."""
    found = {}
    for file in source.closure()[1:]:
        parts = [p for p in Path(os.path.relpath(file.path, source.path.parent)).parts if p != ".."]
        parts = parts[1:] if parts[0] == "refs" and len(parts) > 1 else parts
        found["/".join(parts).lstrip(".~#")] = file.document
    return found


def _stamped(document: Document, version: str) -> Document:
    """A snapshot's `api_version` has to equal its file's name."""
    if str(document.data.get("api_version", version)) == version:
        return document
    return derived(document.label, document.data | {"api_version": version})


def _same(one: Document | None, other: Document) -> bool:
    return one is not None and (
        one.text == other.text or Value.of(one.data) == Value.of(other.data)
    )


def _values(refs: Refs) -> dict[str, Value]:
    return {name: Value.of(ref.data) for name, ref in refs.items()}
