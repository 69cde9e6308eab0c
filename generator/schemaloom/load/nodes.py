"""One schema in a file: its keywords, its subschemas and its place."""

from collections.abc import Mapping
from typing import Any
from urllib.parse import urldefrag, urljoin

from ..base.findings import Finding, InputError, Location
from ..ir.values import DataPath, pointer
from .dialects import Dialect, dialect_named
from .documents import Document

REFERENCES = ("$ref", "$dynamicRef", "$recursiveRef")


class Node:
    """One schema. There is one Node for each place, so identity is equality."""

    __slots__ = (
        "_children",
        "base",
        "data",
        "dialect",
        "document",
        "is_declared",
        "keywords",
        "path",
    )

    def __init__(
        self, data: Any, document: Document, path: DataPath, base: str, dialect: Dialect
    ) -> None:
        self.data, self.document, self.path = data, document, path
        self._children: dict[str | int, Node] = {}
        self.is_declared = False
        self.keywords: Mapping[str, Any] = {}
        """What affects validation in this dialect. `false` reads as an empty `enum`."""
        if isinstance(data, dict):
            own_id = data.get(dialect.id_keyword)
            alone = dialect.ref_stands_alone and isinstance(data.get("$ref"), str)
            if isinstance(own_id, str) and not alone and not own_id.startswith("#"):
                base = urldefrag(self.absolute(base, dialect.id_keyword, own_id)).url
                if path and isinstance(uri := data.get("$schema"), str):
                    dialect = dialect_named(uri) or dialect
            self.keywords = dialect.keywords_of(data)
        elif data is False:
            self.keywords = {"enum": []}
        self.base, self.dialect = base, dialect

    def __repr__(self) -> str:
        return f"Node({pointer(self.path)})"

    @property
    def is_made(self) -> bool:
        return isinstance(self.data, dict) and id(self.data) not in self.document.paths

    def made(self, step: str, data: dict[str, Any]) -> "Node":
        """A schema that is in no file, located here. Its subschemas may be nodes."""
        return Node(data, self.document, (*self.path, step), self.base, self.dialect)

    def twin(self) -> "Node":
        """Another node that says what this one says now, and shares its subschemas."""
        twin = Node(None, self.document, self.path, self.base, self.dialect)
        twin.data, twin.keywords = self.data, self.keywords
        twin._children = {key: self.child(key) for key in self.keywords}
        return twin

    def restate(self, keywords: Mapping[str, Any]) -> None:
        """Makes this schema say something else than its file does."""
        for key, value in keywords.items():
            if value is not self.keywords.get(key):
                self._children.pop(key, None)
        self.keywords = keywords

    def absolute(self, base: str, keyword: str, uri: str) -> str:
        try:
            return urljoin(base, uri)
        except ValueError:
            raise InputError(self.error(keyword, "invalid-schema", "this is not a URI")) from None

    def child(self, *steps: str | int) -> "Node":
        node = self
        for step in steps:
            if step not in node._children:
                data = node.keywords.get(str(step)) if step in node.keywords else node.data[step]
                if not isinstance(data, Node):
                    data = Node(data, node.document, (*node.path, step), node.base, node.dialect)
                node._children[step] = data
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
