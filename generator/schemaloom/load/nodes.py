"""A snapshot as a graph of schemas: subschemas, and where each `$ref` leads."""

from collections.abc import Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any
from urllib.parse import quote, urldefrag, urljoin

from ..base.findings import Finding, InputError, Location, suggestion
from ..ir.values import DataPath
from .dialects import Dialect, dialect_named, dialect_of, is_openapi, schema_faults
from .documents import Document

if TYPE_CHECKING:
    from referencing import Registry

REFERENCES = ("$ref", "$dynamicRef", "$recursiveRef")
_BASE = "file:///"


class Node:
    """One schema. There is one Node for each place, so identity is equality."""

    __slots__ = ("_children", "base", "data", "dialect", "document", "keywords", "path")

    def __init__(
        self, data: Any, document: Document, path: DataPath, base: str, dialect: Dialect
    ) -> None:
        self.data, self.document, self.path = data, document, path
        self._children: dict[str | int, Node] = {}
        self.keywords: Mapping[str, Any] = {}
        """What affects validation in this dialect. `false` reads as an empty `enum`."""
        if isinstance(data, dict):
            own_id = data.get(dialect.id_keyword)
            alone = dialect.ref_stands_alone and isinstance(data.get("$ref"), str)
            if isinstance(own_id, str) and not alone and not own_id.startswith("#"):
                base = urldefrag(self.absolute(base, dialect.id_keyword)).url
                if path and isinstance(uri := data.get("$schema"), str):
                    dialect = dialect_named(uri) or dialect
            known = ("$ref", "nullable") if alone else data
            self.keywords = {k: data[k] for k in known if k in dialect.keywords and k in data}
        elif data is False:
            self.keywords = {"enum": []}
        self.base, self.dialect = base, dialect

    def absolute(self, base: str, keyword: str) -> str:
        try:
            return urljoin(base, str(self.data[keyword]))
        except ValueError:
            raise InputError(self.error(keyword, "invalid-schema", "this is not a URI")) from None

    def child(self, *steps: str | int) -> "Node":
        node = self
        for step in steps:
            if step not in node._children:
                path = (*node.path, step)
                made = Node(node.data[step], node.document, path, node.base, node.dialect)
                node._children[step] = made
            node = node._children[step]
        return node

    def each(self, keyword: str) -> list["Node"]:
        """The subschemas in a keyword's list."""
        return [self.child(keyword, at) for at in range(len(self.keywords.get(keyword, ())))]

    def annotation(self, key: str) -> Any:
        return self.data.get(key) if isinstance(self.data, dict) else None

    def locate(self) -> Location:
        return self.document.locate(self.path)

    def error(self, keyword: str | None, rule: str, message: str, fix: str = "") -> Finding:
        path = (*self.path, keyword) if keyword else self.path
        return self.document.error(path, rule, message, fix)

    def warning(self, keyword: str | None, rule: str, message: str, fix: str = "") -> Finding:
        return Finding(self.error(keyword, rule, message).location, rule, message, fix, "warning")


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
        self._validate(*self.declared.values())

    def _validate(self, *nodes: Node) -> None:
        """A `$ref` can reach schemas in places that the metaschema does not visit."""
        fresh = [node for node in nodes if node not in self._validated]
        self._validated.update(fresh)
        if faults := [
            f for n in fresh for f in schema_faults(n.document, n.path, n.data, n.dialect)
        ]:
            raise InputError(*faults)

    def target(self, node: Node, keyword: str) -> Node:
        key = (node.base, node.keywords[keyword])
        if not isinstance(key[1], str):
            raise InputError(node.error(keyword, "invalid-schema", f"{keyword} must be a string"))
        if key not in self._targets:
            self._targets[key] = self._look_up(node, keyword)
            self._validate(self._targets[key])
        found = self._targets[key]
        if keyword != "$ref":
            self._refuse_dynamic_scope(node, keyword, found)
        return found

    def _look_up(self, node: Node, keyword: str) -> Node:
        from referencing.exceptions import Unresolvable

        ref = node.keywords[keyword]
        local = node.base == self.root.base and ref.startswith("#/")
        try:
            registry = self._registry if local else self._crawled
            data = registry.resolver(node.base).lookup(ref).contents
        except (Unresolvable, ValueError, TypeError, AttributeError):
            raise InputError(self._dangling(node, keyword)) from None
        if isinstance(data, bool):
            return Node(data, node.document, (*node.path, keyword), node.base, node.dialect)
        for root in (self.root, *self.files.values()):
            if isinstance(data, dict) and (path := root.document.paths.get(id(data))) is not None:
                return root.child(*path)
        raise InputError(node.error(keyword, "dangling-ref", f"{ref!r} does not lead to a schema"))

    def _dangling(self, node: Node, keyword: str) -> Finding:
        ref = node.keywords[keyword]
        file = ref.partition("#")[0]
        if file and urldefrag(node.absolute(node.base, keyword)).url not in self._crawled:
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
        self._validate(*(n for n in self.files.values() if not is_openapi(n.data)))
        try:
            return self._registry.crawl()
        except (ValueError, TypeError, AttributeError):
            message = "an `$id` or `$anchor` in this file or under refs/ is malformed"
            raise InputError(self.root.error(None, "invalid-schema", message)) from None
