"""Findings for releases that were edited or removed."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from typing import NamedTuple

from ..base.findings import CommandError, Finding, InputError, Location
from ..load.protocols import ProtocolFiles, ProtocolSettings, find_protocols
from ..load.settings import SETTINGS_FILES, Settings, load_settings
from ..load.toml import TomlFile
from ..programs import git
from . import FILE, Release, releases_file, releases_in
from .content import Content
from .edits import corrected_release, edited_release


class Breach(NamedTuple):
    finding: Finding
    protocol: str
    version: str | None = None
    """The release that is no longer what it was, if that is the fault."""


def broken_releases(protocols: Iterable[ProtocolFiles]) -> Iterator[Breach]:
    """Compares each released snapshot with its digest."""
    for files in protocols:
        try:
            yield from _broken_in(files)
        except InputError as error:
            yield from (Breach(finding, files.name) for finding in error.findings)


def refuse_broken(protocols: Iterable[ProtocolFiles]) -> None:
    """Raises InputError, so that nothing is built on a release that was changed."""
    if findings := [breach.finding for breach in broken_releases(protocols)]:
        raise InputError(*findings)


def _broken_in(files: ProtocolFiles) -> Iterator[Breach]:
    file = releases_file(files)
    for version, release in releases_in(file).items():
        if version not in files.versions:
            message = f"{files.name} {version} was released, and is gone"
            yield Breach(_removed(file.locate(("releases", version)), message), files.name, version)
        elif Content.of(files, version).digest != release.digest:
            yield Breach(edited_release(files, version, release), files.name, version)


def broken_since(root: Path, settings: Settings, ref: str) -> Iterator[Breach]:
    """Compares the releases with those at a git revision, which a branch cannot rewrite."""
    try:
        revision = ("rev-parse", "--verify", "--end-of-options", f"{ref}^{{commit}}")
        commit = git.output(root, *revision).strip()
    except CommandError as error:
        raise CommandError(f"cannot read {ref!r}. Has it been fetched? {error}") from None
    protocols = find_protocols(root, settings.schema)
    for label, releases in _releases_at(root, commit):
        name = PurePosixPath(label).name
        files = protocols.get(name)
        present = releases_in(releases_file(files)) if files else {}
        old = _changed_settings(root, commit, label, files) if files else None
        for version, release in releases.items():
            if files is None or version not in present:
                where = Location(f"{files.label if files else label}/{FILE}")
                message = f"{name} {version} is released in {ref}, but not here"
                yield Breach(_removed(where, message), name, version)
            elif present[version].digest != release.digest:
                content = Content.at(root, commit, label, version)
                yield Breach(_rewritten(files, version, release, content), name, version)
            elif old and (finding := corrected_release(files, version, old)):
                yield Breach(finding, name)


def _changed_settings(
    root: Path, commit: str, label: str, files: ProtocolFiles
) -> ProtocolSettings | None:
    """The protocol's settings at a commit, if they were valid and are different now."""
    path, now = f"{label}/protocol.toml", files.settings.file
    with suppress(InputError):
        file = TomlFile(path, git.show(root, commit, path) or "")
        if file.data != (now.data if now else {}):
            return ProtocolSettings.parse(file)
    return None


def _rewritten(
    files: ProtocolFiles, version: str, release: Release, old: Content | None
) -> Finding:
    if version in files.versions and Content.of(files, version).digest != release.digest:
        return edited_release(files, version, release, old)
    where = releases_file(files).locate(("releases", version, "digest"))
    message = f"the digest of {files.name} {version} was changed"
    return Finding(where, "edited-release", message, f"Restore it to {release.digest}.")


def _removed(where: Location, message: str) -> Finding:
    fix = "Restore it: peers that are pinned to it still need their converters."
    return Finding(where, "removed-release", message, fix)


def _releases_at(root: Path, commit: str) -> Iterator[tuple[str, Mapping[str, Release]]]:
    folder = PurePosixPath(_settings_at(root, commit).schema)
    for path in map(PurePosixPath, git.files_in(root, commit, str(folder))):
        if path.name == FILE and path.parent.parent == folder:
            text = git.show(root, commit, str(path)) or ""
            yield str(path.parent), releases_in(TomlFile(str(path), text))


def _settings_at(root: Path, commit: str) -> Settings:
    """The schema folder may have moved since."""
    with TemporaryDirectory() as folder:
        for name in SETTINGS_FILES:
            if (text := git.show(root, commit, name)) is not None:
                Path(folder, name).write_bytes(text.encode())
        try:
            return load_settings(Path(folder))
        except InputError:
            return load_settings(root)
