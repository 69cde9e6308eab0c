"""Says what was changed in a released snapshot."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from ..base.findings import CommandError, Finding, InputError, Location
from ..convert.diff import compare
from ..ir.values import DataPath, Value, pointer
from ..load.protocols import ProtocolFiles, ProtocolSettings
from ..load.toml import toml_string
from ..lower import lower
from ..programs import git
from . import Release
from .content import Content

_COMMITS = 50
_SHOWN = 20
_ABSENT = object()

Edit = tuple[Location, str]


def edited_release(
    files: ProtocolFiles, version: str, release: Release, old: Content | None = None
) -> Finding:
    new = Content.of(files, version)
    old = old or _from_history(files, version, release)
    if old:
        where, lines = differences(files, version, old, new)
    else:
        edits = list(_edited_parts(release, new))
        where, lines = _first(edits, new), _listed([text for _, text in edits])
    message = f"{files.name} {version} was released, and has changed since"
    fix = "Restore it, and make the change in a newer version."
    return Finding(where, "edited-release", message, "\n".join([*lines, fix]))


def differences(
    files: ProtocolFiles, version: str, old: Content, new: Content, *, at_old: bool = False
) -> tuple[Location, list[str]]:
    """Where `new` (or `old`) first differs, and the changes as a list for a finding."""
    edits = list(_edited_values(old, new))
    lines = _changes(files, version, old, new) or [text for _, text in edits]
    where = _first(list(_edited_values(new, old)), old) if at_old else _first(edits, new)
    return where, _listed(lines)


def _first(edits: list[Edit], content: Content) -> Location:
    return min((where for where, _ in edits), default=Location(content.document.label))


def corrected_release(files: ProtocolFiles, version: str, old: ProtocolSettings) -> Finding | None:
    """A finding if `protocol.toml` now reads a release otherwise, and does not say why."""
    new = files.settings
    is_explained = new.amended.get(version) not in (None, old.amended.get(version))
    if is_explained or version not in files.versions:
        return None
    document = files.document(version)
    try:
        before, after = (lower(document, version, files.name, s, files.refs) for s in (old, new))
    except InputError:
        return None
    if not (changes := compare(before, after).changes):
        return None
    fix = [
        *_listed([f"{change.id} {change.summary}" for change in changes]),
        "Give the correction `versions` that leave this one out. Or, if its peers really",
        "behave so, give a new reason under [amended]:",
        f'  {toml_string(version)} = "why"',
    ]
    where = new.file.locate(("corrections",)) if new.file else None
    return Finding(
        where or Location(f"{files.label}/protocol.toml"),
        "corrected-release",
        f"{files.name} {version} was released, and these settings change how it is read",
        "\n".join(fix),
    )


def _listed(lines: list[str]) -> list[str]:
    if len(lines) > _SHOWN:
        lines = [*lines[:_SHOWN], f"and {len(lines) - _SHOWN} more"]
    return [f"- {line}" for line in lines]


def _from_history(files: ProtocolFiles, version: str, release: Release) -> Content | None:
    """Asks in the protocol's own folder, which may be in a submodule."""
    folder, paths = files.folder, (files.snapshots[version].name, "refs")
    with suppress(CommandError):
        for commit in git.output(folder, "rev-list", f"-{_COMMITS}", "HEAD", "--", *paths).split():
            with suppress(InputError):
                content = Content.at(folder, commit, ".", version)
                if content and content.digest == release.digest:
                    return content
    return None


def _changes(files: ProtocolFiles, version: str, old: Content, new: Content) -> list[str]:
    """The changes in meaning, as `diff` tells them."""
    try:
        before, after = (
            lower(content.document, version, files.name, files.settings, content.refs)
            for content in (old, new)
        )
        return [f"{change.id} {change.summary}" for change in compare(before, after).changes]
    except InputError:
        return []


def _edited_parts(release: Release, new: Content) -> Iterator[Edit]:
    now = new.release().parts
    for name in sorted({*release.parts, *now}) if release.parts else ():
        if name not in now:
            yield Location(new.document.label), f"{name} was removed"
        elif now[name] != release.parts.get(name):
            document, path, _ = new.parts[name]
            verb = "changed" if name in release.parts else "added"
            yield document.locate(path), f"{name} was {verb}"


def _edited_values(old: Content, new: Content) -> Iterator[Edit]:
    for name in sorted({*old.parts, *new.parts}):
        before = old.parts[name][2] if name in old.parts else _ABSENT
        document, start, after = new.parts.get(name, (new.document, (), _ABSENT))
        for path, verb in _differences(before, after, ()):
            yield document.locate((*start, *path)), f"{name}{pointer(path)} was {verb}"


def _differences(old: Any, new: Any, path: DataPath) -> Iterator[tuple[DataPath, str]]:
    if old is _ABSENT or new is _ABSENT:
        yield path, "added" if old is _ABSENT else "removed"
    elif isinstance(old, dict) and isinstance(new, dict):
        for key in sorted({*old, *new}):
            yield from _differences(old.get(key, _ABSENT), new.get(key, _ABSENT), (*path, key))
    elif Value.of(old) != Value.of(new):
        yield path, "changed"
