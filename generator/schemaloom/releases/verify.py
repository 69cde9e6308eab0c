"""Findings for releases that were edited or removed."""

from collections.abc import Iterator, Mapping
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory

from ..base.findings import CommandError, Finding, InputError, Location
from ..load.protocols import ProtocolFiles, find_protocols
from ..load.settings import SETTINGS_FILES, Settings, load_settings
from ..load.toml import TomlFile
from ..programs import git
from . import FILE, Release, releases_file, releases_in
from .content import Content
from .edits import edited_release


def broken_releases(root: Path, settings: Settings) -> Iterator[Finding]:
    """Compares each released snapshot with its digest."""
    for files in find_protocols(root, settings.schema).values():
        yield from broken_in(root, files)


def broken_in(root: Path, files: ProtocolFiles) -> Iterator[Finding]:
    try:
        file = releases_file(files)
        for version, release in releases_in(file).items():
            if version not in files.versions:
                where = file.locate(("releases", version))
                yield _removed(where, f"{files.name} {version} was released, and is gone")
            elif Content.of(files, version).digest != release.digest:
                yield edited_release(root, files, version, release)
    except InputError as error:
        yield from error.findings


def broken_since(root: Path, settings: Settings, ref: str) -> Iterator[Finding]:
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
        for version, release in releases.items():
            if files is None or version not in present:
                where = Location(f"{files.label if files else label}/{FILE}")
                yield _removed(where, f"{name} {version} is released in {ref}, but not here")
            elif present[version].digest != release.digest:
                yield _rewritten(root, files, version, release, (commit, label))


def _rewritten(
    root: Path, files: ProtocolFiles, version: str, release: Release, source: tuple[str, str]
) -> Finding:
    if version in files.versions and Content.of(files, version).digest != release.digest:
        return edited_release(root, files, version, release, Content.at(root, *source, version))
    where = releases_file(files).locate(("releases", version, "digest"))
    message = f"the digest of {files.name} {version} was changed"
    return Finding(where, "edited-release", message, f"Restore it to {release.digest}.")


def _removed(where: Location, message: str) -> Finding:
    fix = "Restore it: peers that are pinned to it still need their converters."
    return Finding(where, "removed-release", message, fix)


def _releases_at(root: Path, commit: str) -> Iterator[tuple[str, Mapping[str, Release]]]:
    folder = PurePosixPath(_settings_at(root, commit).schema)
    for path in map(PurePosixPath, git.tracked(root, commit, str(folder))):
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
