"""Which of a protocol's `refs/` files a snapshot uses."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

from ..base.findings import InputError
from .documents import Document
from .graph import SchemaGraph
from .nodes import REFERENCES, Node


def used_refs(document: Document, refs: Mapping[str, Document]) -> dict[str, Document]:
    """Each file that the snapshot names in a reference, each that those files name, and so on.

    Releases are digests of this, so it must not depend on what lowering happens to visit.
    """
    if not refs:
        return {}
    graph = SchemaGraph(document, refs)
    unused = dict(graph.files)
    roots = [graph.root]
    for root in roots:
        for address, found in _targets(graph, root):
            for name, file in list(unused.items()):
                # A file that is only `true` or `false` has no identity to be found by.
                by_name = isinstance(file.data, bool) and address.endswith(name.split("/")[-1])
                if file.document is found or by_name:
                    roots.append(unused.pop(name))
    return {name: ref for name, ref in refs.items() if name not in unused}


def discriminator_of(node: Node) -> str | None:
    discriminator = node.annotation("discriminator")
    tag = discriminator.get("propertyName") if isinstance(discriminator, dict) else None
    return tag if isinstance(tag, str) else None


def mapped_references(schema: dict[str, Any]) -> dict[str, str]:
    """A discriminator's mapping, from each tag to a reference or to a definition's name."""
    discriminator = schema.get("discriminator")
    mapping = discriminator.get("mapping") if isinstance(discriminator, dict) else None
    pairs = mapping.items() if isinstance(mapping, dict) else ()
    return {tag: ref for tag, ref in pairs if isinstance(ref, str)}


def _targets(graph: SchemaGraph, root: Node) -> Iterator[tuple[str, Document]]:
    for node in (root.child(*path) for path in root.document.paths.values()):
        for ref in map(node.keywords.get, REFERENCES):
            if isinstance(ref, str) and (address := ref.partition("#")[0]):
                whole = Node({"$ref": address}, node.document, node.path, node.base, node.dialect)
                # Text that only looks like a reference, as in an example, may lead nowhere.
                with suppress(InputError):
                    yield address, graph.target(whole, "$ref").document
