"""A snapshot as a graph of schemas: its definitions, and where each `$ref` leads."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any
from urllib.parse import quote, urldefrag, urljoin

from ..base.findings import Finding, InputError, suggestion
from .dialects import dialect_of, is_openapi, schema_faults
from .documents import Document
from .nodes import Node
from .operations import operation_schemas
from .subschemas import subschemas

if TYPE_CHECKING:
    from referencing import Registry

_BASE = "file:///"


class SchemaGraph:
    """A snapshot and the files that it may refer to. Raises InputError for an invalid schema."""

    def __init__(self, document: Document, refs: Mapping[str, Document]) -> None:
        dialect = dialect_of(document)
        self.root = Node(document.data, document, (), f"{_BASE}snapshot", dialect)
        self.files = {
            name: Node(ref.data, ref, (), f"{_BASE}refs/{quote(name)}", dialect_of(ref, dialect))
            for name, ref in refs.items()
        }
        self._targets: dict[tuple[str, str], Node] = {}
        self._validated: set[Node] = set()
        self.declared: dict[str, Node] = {}
        self.operations: set[Node] = set()
        """The definitions that are written outside `components/schemas`."""
        self.as_written: dict[Node, Node] = {}
        """What heirs include in the place of each parent that a discriminator made a union."""
        if is_openapi(document.data):
            self.root.keywords = {}
        else:
            self._validate(self.root)
        self._declare()

    def _declare(self) -> None:
        data = self.root.data
        homes = [("components", "schemas")] if is_openapi(data) else [("$defs",), ("definitions",)]
        for home in homes:
            table = data
            for key in home:
                table = table.get(key) if isinstance(table, dict) else None
            for key in sorted(table) if isinstance(table, dict) else ():
                self.declared.setdefault(key, self.root.child(*home, key))
        for node in self.declared.values():
            node.is_declared = True
        self._validate(*self.declared.values())

    def declare_operations(self) -> None:
        """Adds the schemas of an OpenAPI document's operations to its definitions."""
        if not is_openapi(self.root.data):
            return
        for options, node in operation_schemas(self.root, self._part):
            key = next((key for key in options if key not in self.declared), None)
            if key is None:
                message = f"{options[0]} would be the name of two schemas"
                fix = "Rename one of them, or give each operation its own operationId."
                raise InputError(node.error(None, "invalid-name", message, fix))
            if node.is_declared:
                self.declared[key] = node.made("allOf", {"allOf": [node]})
                self.operations.add(self.declared[key])
                continue
            self.declared[key], node.is_declared = node, True
            self.operations.add(node)
            self._validate(*node.data["properties"].values() if node.is_made else [node])

    def schemas(self) -> Iterator[Node]:
        """Each object in the files that may be a schema."""
        for root in (self.root, *self.files.values()):
            yield from (root.child(*path) for path, _ in subschemas(root.data))

    def _part(self, node: Node) -> Node:
        """What the `$ref` of a path, request body, response or parameter leads to."""
        return self._look_up(node, "$ref", node.data["$ref"])

    def _validate(self, *nodes: Node) -> None:
        """A `$ref` can reach schemas in places that the metaschema does not visit."""
        fresh = [node for node in nodes if node not in self._validated]
        self._validated.update(fresh)
        if faults := [
            f for n in fresh for f in schema_faults(n.document, n.path, n.data, n.dialect)
        ]:
            raise InputError(*faults)

    def target(self, node: Node, keyword: str, ref: str | None = None) -> Node:
        """Where the reference in this keyword leads, or another that is written inside it."""
        ref = node.keywords[keyword] if ref is None else ref
        if not isinstance(ref, str):
            raise InputError(node.error(keyword, "invalid-schema", f"{keyword} must be a string"))
        if (key := (node.base, ref)) not in self._targets:
            self._targets[key] = self._look_up(node, keyword, ref)
            self._validate(self._targets[key])
        found = self._targets[key]
        if keyword in ("$dynamicRef", "$recursiveRef"):
            self._refuse_dynamic_scope(node, keyword, found)
        return found

    def _look_up(self, node: Node, keyword: str, ref: str) -> Node:
        from referencing.exceptions import Unresolvable

        local = node.base == self.root.base and ref.startswith("#/")
        try:
            registry = self._registry if local else self._crawled
            data = registry.resolver(node.base).lookup(ref).contents
        except (Unresolvable, ValueError, TypeError, AttributeError):
            raise InputError(self._dangling(node, keyword, ref)) from None
        if isinstance(data, bool):
            return Node(data, node.document, (*node.path, keyword), node.base, node.dialect)
        for root in (self.root, *self.files.values()):
            if isinstance(data, dict) and (path := root.document.paths.get(id(data))) is not None:
                return root.child(*path)
        raise InputError(node.error(keyword, "dangling-ref", f"{ref!r} does not lead to a schema"))

    def _dangling(self, node: Node, keyword: str, ref: str) -> Finding:
        file = ref.partition("#")[0]
        if file and urldefrag(node.absolute(node.base, keyword, ref)).url not in self._crawled:
            fix = "Nothing is fetched. Put that file in this protocol's refs/ folder."
            return node.error(keyword, "missing-ref-file", f"{file!r} is not a local file", fix)
        fix = suggestion(ref.rpartition("/")[2], self.declared)
        return node.error(keyword, "dangling-ref", f"{ref!r} leads nowhere", fix)

    def _refuse_dynamic_scope(self, node: Node, keyword: str, found: Node) -> None:
        """A dynamic reference is a plain one as long as no other schema can take it over."""
        anchor = keyword.replace("Ref", "Anchor")
        name = node.keywords[keyword].partition("#")[2] if keyword == "$dynamicRef" else True
        if found.annotation(anchor) != name:
            return
        for root in (self.root, *self.files.values()):
            for path in root.document.paths.values():
                rival = root.child(*path)
                if rival is not found and rival.annotation(anchor) == name:
                    message = f"{keyword} is not supported where its target depends on the caller"
                    fix = "Use $ref, with one definition for each case."
                    raise InputError(node.error(keyword, "unsupported-keyword", message, fix))

    @cached_property
    def _registry(self) -> "Registry[Any]":
        from referencing import Registry
        from referencing.jsonschema import specification_with

        addresses = [(self.root.base, self.root)]
        for name, node in self.files.items():
            for folder in (_BASE, self.root.base):
                addresses += [(urljoin(folder, quote(p)), node) for p in (name, f"refs/{name}")]
        addresses += [(node.base, node) for node in (*self.files.values(), self.root)]
        registry: Registry[Any] = Registry()
        return registry.with_resources(
            (uri, specification_with(node.dialect.uri).create_resource(node.data))
            for uri, node in addresses
        )

    @cached_property
    def _crawled(self) -> "Registry[Any]":
        self._validate(*(n for n in self.files.values() if not n.dialect.in_openapi))
        try:
            return self._registry.crawl()
        except (ValueError, TypeError, AttributeError):
            message = "an `$id` or `$anchor` in this file or under refs/ is malformed"
            raise InputError(self.root.error(None, "invalid-schema", message)) from None
