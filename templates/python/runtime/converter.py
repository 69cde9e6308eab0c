"""Runs a message through adjacent versions. Needs only the standard library."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Generic, NamedTuple, TypeVar

from .cursor import LossKind, Path, Refusal
from .edit import Edit, Step
from .errors import RefusedError, UnknownTypeError, UnknownVersionError, segment
from .trees import with_stack

T = TypeVar("T")


class Loss(NamedTuple):
    """What a rule discarded, replaced or made up in the step from source to target."""

    path: str
    source: str
    target: str
    kind: LossKind


class Converted(Generic[T]):
    """A message, the key of its type in the target version, and its losses."""

    __slots__ = ("losses", "message", "type")

    def __init__(self, message: T, type: str, losses: list[Loss]) -> None:
        self.message = message
        self.type = type
        self.losses = losses

    def __repr__(self) -> str:
        return f"<Converted {self.type}, losses={self.losses}>"


class Hop(NamedTuple):
    """One step in one direction. A type with no entry passes unchanged."""

    source: str
    target: str
    entries: Mapping[str, Step] = {}
    renames: Mapping[str, str] = {}


class Lifetime(NamedTuple):
    key: str
    first: str
    last: str | None = None
    tag: tuple[str, str] | None = None


class Converter:
    def __init__(
        self, versions: Sequence[str], hops: Iterable[Hop], types: Iterable[Lifetime]
    ) -> None:
        self._versions, self._types = versions, types
        self._hops = {(hop.source, hop.target): hop for hop in hops}
        self._routes: dict[tuple[str, str], _Route] = {}

    def convert(
        self, message: Any, source: str, target: str, type: str | None = None
    ) -> Converted[Any]:
        """Converts a tree up or down. The result shares every part that is unchanged.

        `type` is a definition's key. Without one the tag decides, or else the root, if
        that is a type.
        """
        route = self._routes.get((source, target)) or self._route(source, target)
        key = route.type_of(message, type)
        try:
            return route.run(message, key)
        except RecursionError:
            return with_stack(lambda tree: route.run(tree, key), message)

    def oldest_version(self, message: Any, source: str, type: str | None = None) -> str:
        """The oldest version that a tree of version `source` can be converted to."""
        try:
            self.convert(message, source, self._versions[0], type)
        except RefusedError as refusal:
            return refusal.source
        return self._versions[0]

    def convert_into(
        self, key: str, message: Any, source: str, target: str
    ) -> Converted[Any]:
        """As `convert`, given the key of the type that it must have in `target`."""
        origins = {key}
        for back, _ in self._route(target, source).hops:
            forth = self._hops[back.target, back.source].renames
            merging = {old for old, new in forth.items() if new in origins}
            origins = merging | {back.renames.get(each, each) for each in origins}
        # Where several types become this one, only the tag can tell which it is.
        origin = origins.pop() if len(origins) == 1 else None
        result = self.convert(message, source, target, origin)
        if result.type != key:
            raise UnknownTypeError(f"type {key!r} for this message", [result.type])
        return result

    def _index(self, version: str) -> int:
        if version not in self._versions:
            raise UnknownVersionError(f"version {version!r}", self._versions)
        return self._versions.index(version)

    def _route(self, source: str, target: str) -> "_Route":
        if (source, target) not in self._routes:
            start, end = self._index(source), self._index(target)
            way, names = 1 if start <= end else -1, self._versions
            hops = [
                self._hops[names[i], names[i + way]] for i in range(start, end, way)
            ]
            begun, left = set(names[: start + 1]), {None, *names[start:]}
            types = [t for t in self._types if t.first in begun and t.last in left]
            self._routes[source, target] = _Route(hops, types)
        return self._routes[source, target]


class _Route:
    """The hops between two versions, and the types of the first."""

    def __init__(self, hops: list[Hop], types: list[Lifetime]) -> None:
        sources = [hop.source for hop in hops]
        self.hops = [(hop, sources[:index]) for index, hop in enumerate(hops)]
        """Each with the versions that a message has been in before it."""
        self._keys = {each.key for each in types}
        self._by_tag = {each.tag[1]: each.key for each in types if each.tag}
        self._tag = next((each.tag[0] for each in types if each.tag), None)

    def type_of(self, message: Any, key: str | None) -> str:
        if key is not None:
            if key not in self._keys:
                raise UnknownTypeError(f"type {key!r}", sorted(self._keys))
            return key
        if self._tag is not None and isinstance(message, dict) and self._tag in message:
            try:
                return self._by_tag[message[self._tag]]
            except (KeyError, TypeError):
                what = f"value of {self._tag!r}"
                raise UnknownTypeError(what, sorted(self._by_tag)) from None
        if "#" not in self._keys:
            what = "type: the message has no tag, and no type was given"
            raise UnknownTypeError(what, sorted(self._keys))
        return "#"

    def run(self, message: Any, key: str) -> Converted[Any]:
        losses: list[Loss] = []
        for hop, passed in self.hops:
            step, key = hop.entries.get(key), hop.renames.get(key, key)
            if step is None:
                continue
            source, target = hop.source, hop.target
            edit = Edit(message, key, passed)
            try:
                step(edit)
            except Refusal as refusal:
                pointer = _pointer(refusal.path)
                raise RefusedError(pointer, source, target, refusal.reason) from None
            message, key = edit.value, edit.type
            for path, kind in edit.losses:
                losses.append(Loss(_pointer(path), source, target, kind))
        return Converted(message, key, losses)


def _pointer(path: Path) -> str:
    """Nearly every key needs no escape, and a message may have thousands of losses."""
    text = ("/%s" * len(path)) % path
    if "~" in text or text.count("/") > len(path):
        return "".join(map(segment, path))
    return text
