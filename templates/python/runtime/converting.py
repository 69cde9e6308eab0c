"""Runs a message through adjacent versions. Needs only the standard library."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from typing import Any, Generic, Literal, NamedTuple, TypeAlias, TypeVar

from .errors import RefusedError, UnknownTypeError, UnknownVersionError, segment
from .trees import is_among as is_among
from .trees import is_kind as is_kind
from .trees import run

T = TypeVar("T")

At: TypeAlias = tuple[Any, ...]
"""A place: `()` for the message, or a pair of the place above and a key or index."""
LossKind: TypeAlias = Literal["dropped", "replaced", "filled"]
Function: TypeAlias = Callable[[Any, At, "Lost"], Any]

GONE: Any = object()


class Lost(list[tuple[At, LossKind]]):
    """The losses of one step."""

    outcomes: dict[object, tuple[Any, Any, Any]] | None = None
    """What `first_of` found, without which nested unions take exponential time."""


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


class Refusal(Exception):
    """The nearest step around it that has one of `scopes` drops its value instead."""

    def __init__(self, at: At, reason: str, *scopes: str) -> None:
        self.at, self.reason, self.scopes = at, reason, scopes


class Hop(NamedTuple):
    """One step in one direction. A type with no entry passes unchanged."""

    source: str
    target: str
    entries: Mapping[str, Function] = {}
    renames: Mapping[str, str] = {}
    recursive: Collection[str] = ()
    """The types for which the depth of a message must be checked first."""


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

        `type` is a definition's key. Without one the tag decides, or else the root.
        """
        route = self._routes.get((source, target)) or self._route(source, target)
        if type is None:
            type = route.type_of(message)
        steps, key = route.plans.get(type) or route.plan(type)
        losses: list[Loss] = []
        lost = Lost()
        try:
            for function, hop in steps:
                message = function(message, (), lost)
                for at, kind in lost:
                    losses.append(Loss(_pointer(at), hop.source, hop.target, kind))
                lost.clear()
        except Refusal as refusal:
            path = _pointer(refusal.at)
            raise RefusedError(path, hop.source, hop.target, refusal.reason) from None
        return Converted(message, key, losses)

    def oldest_version(self, message: Any, source: str, type: str | None = None) -> str:
        """The oldest version that a tree of version `source` can be converted to."""
        try:
            self.convert(message, source, self._versions[0], type)
        except RefusedError as refusal:
            return refusal.source
        return self._versions[0]

    def key_in(self, key: str, source: str, target: str) -> str:
        """The key that a type of version `source` has in version `target`."""
        return self._route(source, target).plan(key)[1]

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
    """The hops between two versions, and the functions among them for each type."""

    def __init__(self, hops: list[Hop], types: list[Lifetime]) -> None:
        self._hops = hops
        self._keys = {each.key for each in types}
        self._by_tag = {each.tag[1]: each.key for each in types if each.tag}
        self._tag = next((each.tag[0] for each in types if each.tag), None)
        self.plans: dict[str, tuple[list[tuple[Function, Hop]], str]] = {}

    def type_of(self, message: Any) -> str:
        if self._tag is None:
            return "#"
        try:
            return self._by_tag[message[self._tag]]
        except (LookupError, TypeError):
            tagged = isinstance(message, dict) and self._tag in message
        if tagged or "#" not in self._keys:
            raise UnknownTypeError(f"value of {self._tag!r}", sorted(self._by_tag))
        return "#"

    def plan(self, first_key: str) -> tuple[list[tuple[Function, Hop]], str]:
        if first_key not in self._keys:
            raise UnknownTypeError(f"type {first_key!r}", sorted(self._keys))
        steps, key = [], first_key
        for hop in self._hops:
            if function := hop.entries.get(key):
                deep = key in hop.recursive
                steps.append((_limited(function) if deep else function, hop))
            key = hop.renames.get(key, key)
        self.plans[first_key] = steps, key
        return steps, key


def _limited(function: Function) -> Function:
    def limited(message: Any, at: At, lost: Lost) -> Any:
        def work(tree: Any) -> Any:
            lost.clear()
            return function(tree, at, lost)

        return run(work, message)

    return limited


def _pointer(at: At) -> str:
    path = ""
    while at:
        at, step = at
        path = segment(step) + path
    return path


def or_drop(function: Function, scope: str) -> Function:
    """Gives GONE, and one loss, where the function refuses within this scope."""

    def attempt(value: Any, at: At, lost: Lost) -> Any:
        mark = len(lost)
        try:
            return function(value, at, lost)
        except Refusal as refusal:
            if scope not in refusal.scopes:
                raise
        lost[mark:] = [(at, "dropped")]
        return GONE

    return attempt


def first_of(value: Any, at: At, lost: Lost, *functions: Function) -> Any:
    """The result of the first function that does not refuse, or GONE."""
    known = lost.outcomes = {} if lost.outcomes is None else lost.outcomes
    key, mark, result = (functions, id(value), at), len(lost), GONE
    if key not in known:
        for function in functions:
            try:
                result = function(value, at, lost)
                break
            except Refusal:
                del lost[mark:]
        # Holding the value keeps its id from being used again.
        known[key] = (value, result, lost[mark:])
    _, result, lost[mark:] = known[key]
    return result


def on_items(value: Any, at: At, lost: Lost, function: Function, start: int = 0) -> Any:
    if not isinstance(value, list):
        return value
    result, dropped = value, 0
    for index in range(start, len(value)):
        old = value[index]
        if (new := function(old, (at, index), lost)) is not old:
            if result is value:
                result = value.copy()
            result[index] = new
            if new is GONE:
                dropped += 1
    return [item for item in result if item is not GONE] if dropped else result


def on_item(value: Any, at: At, lost: Lost, function: Function, index: int) -> Any:
    if isinstance(value, list) and index < len(value):
        new = function(value[index], (at, index), lost)
        if new is not value[index]:
            return [*value[:index], new, *value[index + 1 :]]
    return value


def on_fields(value: Any, at: At, lost: Lost, function: Function, *keys: str) -> Any:
    result = value
    for key in keys:
        if key in value:
            new = function(value[key], (at, key), lost)
            if new is not value[key] and result is value:
                result = value.copy()
            if new is GONE:
                del result[key]
            elif result is not value:
                result[key] = new
    return result


def on_others(
    value: Any, at: At, lost: Lost, function: Function, known: Collection[str] = ()
) -> Any:
    others = sorted(value.keys() - known, key=str)
    return on_fields(value, at, lost, function, *others)


class Route(NamedTuple):
    """An object that a move empties is removed, past the first `keep` keys."""

    source: Sequence[str]
    target: Sequence[str]
    keep: int = 0


def move(value: Any, at: At, routes: Iterable[Route], *refusal: str) -> Any:
    """Takes the value at every source, and then puts each at its target."""
    taken = []
    for route in routes:
        value, moved = _take(value, route.source, route.keep)
        if moved is not GONE:
            taken.append((route, moved))
    for route, moved in taken:
        if (value := _put(value, route.target, moved)) is GONE:
            for key in route.source:
                at = (at, key)
            raise Refusal(at, *refusal)
    return value


def _take(holder: Any, keys: Sequence[str], keep: int) -> tuple[Any, Any]:
    if not keys:
        return GONE, holder
    if not isinstance(holder, dict) or keys[0] not in holder:
        return holder, GONE
    left, moved = _take(holder[keys[0]], keys[1:], keep - 1)
    if moved is GONE:
        return holder, GONE
    holder = {**holder, keys[0]: left}
    if left is GONE or (keep <= 0 and not left):
        del holder[keys[0]]
    return holder, moved


def _put(holder: Any, keys: Sequence[str], moved: Any) -> Any:
    if not isinstance(holder, dict) or (len(keys) == 1 and keys[0] in holder):
        return GONE
    if len(keys) > 1:
        moved = _put(holder.get(keys[0], {}), keys[1:], moved)
    return GONE if moved is GONE else {**holder, keys[0]: moved}
