"""Schema files outside a project, and where their references lead. Nothing is fetched."""

import os
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from urllib.parse import unquote, urldefrag, urljoin, urlsplit

from ..base.findings import InputError
from ..ir.values import DataPath, keys_in
from ..load.dialects import Dialect, dialect_of
from ..load.documents import SUFFIXES, Document
from ..load.nodes import Node
from ..load.protocols import data_files
from ..load.references import mapped_references
from ..load.subschemas import subschemas


@dataclass(frozen=True)
class Link:
    file: "SourceFile"
    target: DataPath


class SourceFiles:
    """The files on disk. References may not lead out of `boundary`."""

    def __init__(self, root: Path, boundary: Path) -> None:
        self._root, self.boundary = root, boundary
        self._documents: dict[Path, Document | None] = {}
        self._files: dict[Path, SourceFile] = {}
        self._ids: dict[Path, dict[str, Path]] = {}

    def label_of(self, path: Path) -> str:
        return (
            path.relative_to(self._root) if path.is_relative_to(self._root) else path
        ).as_posix()

    def load(self, path: Path) -> Document | None:
        return Document.read(path, self.label_of(path)) if path.is_file() else None

    def near(self, folder: Path) -> list[Path]:
        """The data files in a folder and in those directly inside it."""
        return data_files(folder) + data_files(folder, "[!.]*/*")

    def document(self, path: Path) -> Document | None:
        if path not in self._documents:
            self._documents[path] = self.load(path)
        return self._documents[path]

    def open(
        self, path: Path, document: Document, inherited: Dialect | None = None
    ) -> "SourceFile":
        if path not in self._files:
            self._files[path] = SourceFile(self, path, document, inherited)
        return self._files[path]

    def with_id(self, folder: Path, uri: str) -> Path | None:
        if folder not in self._ids:
            found = self._ids[folder] = {}
            for path in self.near(folder):
                # A neighbour that nothing refers to may be anything.
                with suppress(InputError):
                    data = getattr(self.document(path), "data", None)
                    own = data.get("$id", data.get("id")) if isinstance(data, dict) else None
                    found.setdefault(str(own).rstrip("#"), path)
        return self._ids[folder].get(uri)


class SourceFile:
    def __init__(
        self, sources: SourceFiles, path: Path, document: Document, inherited: Dialect | None = None
    ) -> None:
        self.sources, self.path, self.document = sources, path, document
        self.dialect = dialect_of(document, inherited)
        self.root = Node(document.data, document, (), path.as_uri(), self.dialect)

    @cached_property
    def nodes(self) -> list[Node]:
        """Each object that may be a schema: not those inside defaults, examples and the like."""
        return [self.root.child(*path) for path, _ in subschemas(self.root.data)]

    @cached_property
    def _places(self) -> dict[tuple[str, str], Node]:
        """By base URI and anchor. The empty anchor is the schema that has that base."""
        found = {(self.path.as_uri(), ""): self.root}
        for node in self.nodes:
            found.setdefault((node.base, ""), node)
            own_id = str(node.data.get(node.dialect.id_keyword))
            for anchor in (node.data.get("$anchor"), own_id.partition("#")[2]):
                found.setdefault((node.base, str(anchor or "")), node)
        return found

    @cached_property
    def links(self) -> dict[DataPath, Link]:
        """By the path of the schema that has the `$ref`, those that lead somewhere.

        Lowering reports the others.
        """
        nodes = (node for node in self.nodes if isinstance(node.data.get("$ref"), str))
        return {
            node.path: link for node in nodes if (link := self._follow(node, node.data["$ref"]))
        }

    @cached_property
    def mapped(self) -> dict[DataPath, Link]:
        """By the path of each entry in a discriminator's mapping that is a reference."""
        return {
            (*node.path, "discriminator", "mapping", tag): link
            for node in (self.nodes if self.dialect.in_openapi else ())
            for tag, ref in mapped_references(node.data).items()
            if (link := self._follow(node, ref))
        }

    def _follow(self, node: Node, ref: str) -> Link | None:
        address, _, fragment = ref.partition("#")
        try:
            uri = urldefrag(urljoin(node.base, address)).url if address else node.base
        except ValueError:
            return None
        file = self if (uri, "") in self._places else self._other(node, address, uri)
        if file is None:
            return None
        place = file._places.get((uri, ""), file.root)
        if not (fragment := unquote(fragment)).startswith("/"):
            anchored = file._places.get((place.base, fragment)) if fragment else place
            return Link(file, anchored.path) if anchored else None
        for key in keys_in(fragment):
            try:
                place = place.child(int(key) if isinstance(place.data, list) else key)
            except (LookupError, TypeError, ValueError):
                if file is self:
                    return None
                message = f"{ref!r} leads nowhere"
                raise InputError(node.error("$ref", "dangling-ref", message)) from None
        return Link(file, place.path)

    def _other(self, node: Node, address: str, uri: str) -> "SourceFile | None":
        for path in self._candidates(address, uri):
            if not Path(os.path.realpath(path)).is_relative_to(self.sources.boundary):
                message = f"{address!r} is outside {self.sources.boundary}, so it is not copied"
                fix = "Put the file beside the schema, and refer to it there."
                raise InputError(node.error("$ref", "unsafe-path", message, fix))
            if document := self.sources.document(path):
                return self.sources.open(path, document, self.dialect)
        return None

    def _candidates(self, address: str, uri: str) -> Iterator[Path]:
        folder = self.path.parent
        relative = not urlsplit(address).scheme and "\0" not in unquote(address)
        if relative and address.lower().endswith(SUFFIXES):
            yield Path(os.path.normpath(folder / unquote(address)))
        if path := self.sources.with_id(folder, uri):
            yield path

    def closure(self) -> list["SourceFile"]:
        """This file, each that it refers to, and so on."""
        found, seen = [self], {self}
        for file in found:
            links = [*file.links.values(), *file.mapped.values()]
            fresh = dict.fromkeys(k.file for k in links if k.file not in seen)
            found += fresh
            seen.update(fresh)
        return found
