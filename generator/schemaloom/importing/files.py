"""Schema files, OpenAPI documents, and folders of them."""

import json
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from ..base.findings import CommandError, Finding, InputError, Location
from ..load.dialects import ALL_KEYWORDS, is_openapi
from ..load.documents import Document
from ..load.protocols import data_files
from ..programs import git
from .embedding import embedded, parts_of
from .incoming import Incoming, derived
from .links import SourceFile, SourceFiles
from .names import split_version, stated_version
from .openapi import left_out, schemas_only

_MARKS = ALL_KEYWORDS | {"$schema", "$defs", "definitions", "openapi", "swagger"}
_NOT_SCHEMAS = {"examples", "node_modules"}


def boundary_of(path: Path) -> Path:
    """How far references may lead: the file's repository, or else one folder up."""
    folder = path if path.is_dir() else path.parent
    return git.top_of(folder) or folder.parent


def from_file(sources: SourceFiles, path: Path) -> Incoming:
    document = sources.document(path)
    if document is None or not _is_schema(document):
        fix = "If it is a sample message, add `--from samples`."
        where = Location(sources.label_of(path))
        raise InputError(Finding(where, "not-a-schema", "this has no schema keyword", fix))
    version = stated_version(document) or split_version(path)[1]
    if not is_openapi(document.data):
        return Incoming(version, document, sources.open(path, document))
    source = sources.open(path, schemas_only(document))
    notes = left_out([document, *(file.document for file in source.closure()[1:])])
    return Incoming(version, source.document, source, notes)


def from_paths(sources: SourceFiles, paths: Sequence[Path], notes: list[Finding]) -> list[Incoming]:
    """Files that are named after versions are a history. Any others are one version together."""
    if len(paths) > 1:
        return _from_files([from_file(sources, path) for path in paths])
    (path,) = paths
    if not path.is_dir():
        return [from_file(sources, path)]
    own = _schemas_in(sources, path, "*", notes)
    if _versioned(own) and (len(_versioned(own)) > 1 or len(_tops(own)) == 1):
        return _from_files(own)
    folders = [p for p in sorted(path.iterdir()) if p.is_dir() and split_version(p)[1]]
    if folders := [folder for folder in folders if data_files(folder)]:
        return [
            _as_version(str(split_version(folder)[1]), _schemas_in(sources, folder, "**/*", notes))
            for folder in folders
        ]
    return _from_files(_schemas_in(sources, path, "**/*", notes))


def _schemas_in(
    sources: SourceFiles, folder: Path, pattern: str, notes: list[Finding]
) -> list[Incoming]:
    found = []
    for path in data_files(folder, pattern):
        between = path.relative_to(folder).parts[:-1]
        if any(part in _NOT_SCHEMAS or part.startswith(".") for part in between):
            continue
        if (document := sources.document(path)) and _is_schema(document):
            found.append(from_file(sources, path))
        else:
            message = "this has no schema keyword, so it is copied only if a schema refers to it"
            notes.append(
                Finding(Location(sources.label_of(path)), "not-a-schema", message, "", "warning")
            )
    if not found and pattern != "*":
        raise CommandError(f"{sources.label_of(folder)} holds no JSON or YAML schema")
    return found


def _is_schema(document: Document) -> bool:
    return isinstance(document.data, dict) and not _MARKS.isdisjoint(document.data)


def _sources(found: Sequence[Incoming]) -> list[SourceFile]:
    return [incoming.source for incoming in found if incoming.source]


def _tops(found: Sequence[Incoming]) -> list[Incoming]:
    """Those that no other one refers to."""
    used = {k.file for file in _sources(found) for k in file.links.values() if k.file is not file}
    return [incoming for incoming in found if incoming.source not in used]


def _versioned(found: Sequence[Incoming]) -> list[Incoming]:
    """The tops that are versions of one thing, by their names or their `api_version`."""
    tops = [incoming for incoming in _tops(found) if incoming.version and incoming.source]
    names = {split_version(file.path)[0] for file in _sources(tops)}
    dated = all("api_version" in incoming.document.data for incoming in tops)
    distinct = len({incoming.version for incoming in tops}) == len(tops)
    return tops if len(names) == 1 or dated and distinct else []


def _from_files(found: Sequence[Incoming]) -> list[Incoming]:
    tops, versions = _tops(found), _versioned(found)
    if versions and len(versions) == len(tops):
        return versions
    if len(versions) > 1:
        odd = ", ".join(top.document.label for top in tops if top not in versions)
        raise CommandError(
            f"some files are versions, and these are not: {odd}. Name the ones to import"
        )
    stated = {stated_version(incoming.document) for incoming in tops}
    return [_as_version(stated.pop() if len(stated) == 1 else None, found)]


def _as_version(version: str | None, found: Sequence[Incoming]) -> Incoming:
    tops, files = _tops(found), _sources(found)
    if len(tops) == 1 and set(_sources(tops)[0].closure()) >= set(files):
        return replace(tops[0], version=version)
    first = files[0]
    head = {"$schema": first.dialect.uri}
    if is_openapi(first.document.data):
        head = {"openapi": first.document.data["openapi"]}
    label = first.sources.label_of(first.path.parent)
    main = SourceFile(first.sources, first.path.parent, Document(f"{label}/", json.dumps(head)))
    parts = [part for file in files for part in parts_of(file)]
    notes = tuple(note for incoming in found for note in incoming.notes)
    return Incoming(version, derived(label, embedded(main, parts)), notes=notes)
