"""A snapshot on its way into a project."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from ..base.findings import Finding
from ..ir.values import DataPath
from ..load.documents import Document
from .links import SourceFile


@dataclass(frozen=True)
class Incoming:
    version: str | None
    """None if the source does not say."""
    document: Document
    source: SourceFile | None = None
    """Set if the document may refer to other local files."""
    notes: tuple[Finding, ...] = ()


def derived(label: str, data: Any) -> Document:
    """JSON that is in no file yet. Findings count its lines, so its label says so."""
    text = json.dumps(data, indent=2, ensure_ascii=False) + "\n"
    return Document(f"{label.removesuffix(' (as imported)')} (as imported)", text)


def leaves(data: Any, path: DataPath = ()) -> Iterator[tuple[DataPath, Any]]:
    """Each value that is not an object or an array."""
    if not isinstance(data, dict | list):
        yield path, data
        return
    for key, item in data.items() if isinstance(data, dict) else enumerate(data):
        yield from leaves(item, (*path, key))
