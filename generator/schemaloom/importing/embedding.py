"""One self-contained snapshot from several files, for when `refs/` cannot hold them as they are."""

from collections.abc import Iterator, Sequence
from typing import Any
from urllib.parse import quote

from ..base.findings import InputError
from ..ir.values import DataPath, pointer
from ..load.dialects import DRAFT2019, DRAFT2020, is_openapi
from ..load.nodes import Node
from .links import Link, SourceFile
from .names import stem_of

_HOMES: tuple[DataPath, ...] = (("$defs",), ("definitions",), ("components", "schemas"))
_SCHEMA_KEYS = ("schema", "schemas")
_NOT_NEEDED = ("servers", "security", "example", "examples", "headers", "links")
"""In the parts of an OpenAPI document that are not schemas."""


def parts_of(file: SourceFile) -> Iterator[Link]:
    """A file's root, if that is a type, and each of its definitions."""
    if _is_type(file):
        yield Link(file, ())
    yield from (Link(file, n.path) for n in file.nodes if n.path[:-1] in _HOMES)


def _is_type(file: SourceFile) -> bool:
    return bool(file.root.keywords) and not is_openapi(file.root.data)


def embedded(main: SourceFile, more: Sequence[Link] = ()) -> dict[str, Any]:
    """`main`, with a definition for each part of another file that it reaches, and for `more`."""
    return _Embedding(main).whole(more)


class _Embedding:
    def __init__(self, main: SourceFile) -> None:
        self._main, data = main, main.document.data
        modern = main.dialect in (DRAFT2019, DRAFT2020) and "definitions" not in data
        self._home = _HOMES[2 if is_openapi(data) else 0 if modern or "$defs" in data else 1]
        self._taken = {part.target[-1] for part in parts_of(main) if part.target}
        self._keys: dict[Link, str] = {}
        self._parts: list[Link] = []
        self._schemas: dict[SourceFile, set[Node]] = {}

    def whole(self, more: Sequence[Link]) -> dict[str, Any]:
        is_api = is_openapi(self._main.root.data)
        for own in parts_of(self._main) if is_api else ():
            self._adopt(own.target)
        for link in more:
            self._place(link)
        table = whole = self._copy(self._main, self._main.root, is_schema=not is_api)
        for key in self._home:
            table = table.setdefault(key, {})
        for part in self._parts:
            file, node = part.file, part.file.root.child(*part.target)
            if file.dialect != self._main.dialect:
                problem = (
                    f"it is {file.dialect.name}, and the snapshot is {self._main.dialect.name}"
                )
                raise _cannot(node, None, problem)
            table[self._keys[part]] = self._copy(file, node)
        return dict(whole)

    def _adopt(self, path: DataPath) -> None:
        """A component that is only a reference to another file takes that schema's place."""
        link = self._main.links.get(path)
        is_foreign = link and link.file is not self._main and link not in self._keys
        if link and is_foreign and len(self._main.root.child(*path).data) == 1:
            self._keys[link] = str(path[-1])
            self._parts.append(link)

    def _place(self, link: Link) -> DataPath:
        """Where the link's target is in the result."""
        file, target = link.file, link.target
        if file.path == self._main.path:
            return target
        home = next((h for h in _HOMES if target[: len(h)] == h and target != h), None)
        own = target[: len(home) + 1] if home else () if _is_type(file) else target
        own = target if link in self._keys else own
        if (part := Link(file, own)) not in self._keys:
            stem = stem_of(file.path)
            key = str(own[-1]) if own and own[-1] != "schema" else stem
            while key in self._taken:
                key = f"{stem if own else file.path.parent.name}_{key}"
            self._taken.add(key)
            self._keys[part] = key
            self._parts.append(part)
        return (*self._home, self._keys[part], *target[len(own) :])

    def _reference(self, link: Link) -> str:
        return "#" + quote(pointer(self._place(link)), safe="/$~")

    def _copy(self, file: SourceFile, node: Node, *, is_schema: bool = True) -> Any:
        if not is_schema:
            file, node = self._followed(file, node)
        data = node.data
        if isinstance(data, list):
            items = (node.child(at) for at in range(len(data)))
            return [self._copy(file, item, is_schema=is_schema) for item in items]
        if not isinstance(data, dict):
            return self._reference(file.mapped[node.path]) if node.path in file.mapped else data
        if file not in self._schemas:
            self._schemas[file] = set(file.nodes)
        left_out: tuple[str, ...] = ()
        if node in self._schemas[file] and node is not self._main.root:
            # Every reference becomes a pointer from the one root.
            left_out = (node.dialect.id_keyword, "$schema", "$anchor")
            left_out += () if node.path else ("$defs", "definitions")
            for keyword in {"$dynamicRef", "$recursiveRef"}.intersection(node.keywords):
                if file is not self._main:
                    raise _cannot(node, keyword, f"{keyword} would change its meaning")
        copy = {
            key: self._copy(file, node.child(key), is_schema=is_schema or key in _SCHEMA_KEYS)
            for key in data
            if key not in left_out and (is_schema or key not in _NOT_NEEDED)
        }
        if link := file.links.get(node.path):
            copy["$ref"] = self._reference(link)
        elif left_out and str(data.get("$ref")).startswith("#"):
            raise InputError(node.error("$ref", "dangling-ref", f"{data['$ref']!r} leads nowhere"))
        return copy

    def _followed(self, file: SourceFile, node: Node) -> tuple[SourceFile, Node]:
        """A path, body or parameter from another file is copied to the place that refers to it."""
        trail = [node]
        while (link := file.links.get(node.path)) and link.file.path != self._main.path:
            file, node = link.file, link.file.root.child(*link.target)
            if node in trail:
                raise InputError(node.error("$ref", "circular-ref", "this refers to itself"))
            trail.append(node)
        return file, node


def _cannot(node: Node, keyword: str | None, problem: str) -> InputError:
    message = f"this has to be copied into the snapshot, but {problem}"
    fix = "Use one draft and plain $ref in all the files, or import each as its own protocol."
    return InputError(node.error(keyword, "cannot-embed", message, fix))
