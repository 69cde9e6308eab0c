"""Releases a draft, and opens the next one."""

import json
import re

from ..base.findings import CommandError, InputError, Location
from ..load.documents import Document
from ..load.protocols import check_name
from ..load.toml import TomlFile
from ..output.folders import Change, Folder
from ..output.write import commit, exclusively
from ..protocol.protocol import Protocol
from . import FILE, releases_file, releases_in
from .content import Content
from .verify import refuse_broken

_STATED = re.compile(r"""(["']?api_version["']?\s*:\s*)(?:"[^"]*"|'[^']*'|[^\s,}]+)""")


def freeze(protocol: Protocol, version: str, following: str | None) -> list[Change]:
    """Returns the files that it wrote. The same release twice changes nothing."""
    files = protocol.files
    known = protocol.versions[: protocol.index(version) + 1]
    refuse_broken([files])
    protocol.verify()
    content = Content.of(files, version)
    folder = Folder(files.folder.resolve(), files.label, FILE)
    changes = [*_next_draft(protocol, folder, version, following)] if following is not None else []
    with exclusively():
        file = releases_file(files)
        if version not in releases_in(file):
            if undecided := [f for report in protocol.reports(known) for f in report.undecided()]:
                raise InputError(*undecided)
            text = file.text.rstrip("\n") + "\n" + content.release().text(version)
            releases_in(TomlFile(file.label, text))
            changes.append(folder.edit(FILE, text))
        commit(changes)
    return changes


def _next_draft(protocol: Protocol, folder: Folder, version: str, following: str) -> list[Change]:
    try:
        check_name(following, Location(folder.label))
    except InputError as error:
        raise CommandError(
            f"{following!r} cannot name a version. {error.findings[0].fix}"
        ) from None
    name = following + protocol.files.snapshots[version].suffix
    text = _restated(protocol.files.document(version), following).encode()
    newest = protocol.versions[-1]
    if protocol.versions[-2:] == (version, following) and folder.read(name) == text:
        return []
    if newest != version:
        raise CommandError(f"{protocol.name} already has a version after {version}: {newest}")
    is_taken = following.lower() in map(str.lower, protocol.versions)
    if is_taken or protocol.files.ordered([*protocol.versions, following])[-1] != following:
        raise CommandError(f"the next version must sort after {version}, and {following} does not")
    return [Change(folder, name, None, text)]


def _restated(document: Document, version: str) -> str:
    """The snapshot's text, with another `api_version` if it states one."""
    if not isinstance(document.data, dict) or "api_version" not in document.data:
        return document.text
    where = document.locate(("api_version",))
    start = sum(len(line) + 1 for line in document.text.split("\n")[: where.line - 1])
    start += where.column - 1
    rest = _STATED.sub(lambda found: found[1] + json.dumps(version), document.text[start:], count=1)
    return document.text[:start] + rest
