"""What a release freezes: a snapshot's JSON value, and the `refs/` files that it uses."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from hashlib import sha256
from pathlib import Path, PurePosixPath
from typing import Any

from ..ir.values import DataPath, normalized, pointer
from ..load.documents import SUFFIXES, Document
from ..load.protocols import ProtocolFiles
from ..load.references import used_refs
from ..programs import git
from . import Release

_HOMES: tuple[DataPath, ...] = (
    (),
    ("$defs",),
    ("definitions",),
    ("components",),
    ("components", "schemas"),
)
"""The objects whose members each count as a part."""


@dataclass(frozen=True)
class Content:
    document: Document
    refs: Mapping[str, Document]

    @classmethod
    def of(cls, files: ProtocolFiles, version: str) -> "Content":
        document = files.document(version)
        return cls(document, used_refs(document, files.refs))

    @classmethod
    def at(cls, root: Path, revision: str, label: str, version: str) -> "Content | None":
        """A version of the protocol in the folder `label`, as it was at a git revision."""
        snapshot, refs = None, {}
        for path in git.files_in(root, revision, label):
            inner = PurePosixPath(path).relative_to(label)
            is_snapshot = inner.as_posix() == version + inner.suffix
            if inner.suffix.lower() in SUFFIXES and (is_snapshot or inner.parts[0] == "refs"):
                document = Document(path, git.show(root, revision, path) or "")
                if is_snapshot:
                    snapshot = document
                else:
                    refs[inner.relative_to("refs").as_posix()] = document
        return cls(snapshot, used_refs(snapshot, refs)) if snapshot else None

    @cached_property
    def digest(self) -> str:
        refs = {name: ref.data for name, ref in self.refs.items()}
        return f"sha256:{_digest({'snapshot': self.document.data, 'refs': refs})}"

    @cached_property
    def parts(self) -> dict[str, tuple[Document, DataPath, Any]]:
        own = {pointer(p): (self.document, p, data) for p, data in _parts(self.document.data, ())}
        return own | {f"refs/{name}": (ref, (), ref.data) for name, ref in self.refs.items()}

    def release(self) -> Release:
        parts = {name: _digest(data)[:8] for name, (_, _, data) in sorted(self.parts.items())}
        return Release(self.digest, parts)


def _parts(data: Any, path: DataPath) -> Iterator[tuple[DataPath, Any]]:
    if path in _HOMES and isinstance(data, dict):
        for key, value in data.items():
            yield from _parts(value, (*path, key))
    else:
        yield path, data


def _digest(data: Any) -> str:
    return sha256(json.dumps(normalized(data), separators=(",", ":")).encode()).hexdigest()
