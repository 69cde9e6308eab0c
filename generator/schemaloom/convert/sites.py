"""Places in a protocol, as paths of the pieces of their ids."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from ..ir import ids
from ..ir.types import Place
from ..ir.values import Value

Path = tuple[str, ...]
"""`Order.items[]` is `("Order", ".items", "[]")`."""

Use = tuple[str, str]
"""A rule's subject, and the part of the rule that had an effect."""


def widening(path: Path) -> Iterator[Path]:
    """A place, then each wider one up to its field or type: `A.b[](null)`, `A.b[]`, `A.b`."""
    yield path
    while len(path) > 1 and path[-1][0] in "([{":
        path = path[:-1]
        yield path


def without_aspects(path: Path) -> Path:
    while len(path) > 1 and path[-1].startswith("("):
        path = path[:-1]
    return path


def key_of(piece: str) -> str:
    """The key of a field or of a definition, from its piece of a path."""
    keys = ids.split_path(piece.removeprefix("."))
    return keys[0] if keys else piece


@dataclass(frozen=True)
class Site:
    """Where a value is, in the newer version's words."""

    path: Path
    """What changes here are named after."""
    lookups: tuple[Path, ...]
    """Each place whose rules apply here, the most exact first. One is `path`."""
    bases: tuple[str, ...] = ()
    """The definitions that the type here includes in both versions."""
    applied: frozenset[Use] = frozenset()
    """What rules have already done to this same value."""
    mapped: frozenset[Value] = frozenset()
    """The values that a `map` has already taken care of."""
    inside: frozenset[str] = frozenset()
    """The definitions with no place of their own that lead here."""
    place: Place | None = field(default=None, compare=False)

    @classmethod
    def of(cls, name: str, place: Place | None = None) -> "Site":
        return cls(ids.parts(name), (ids.parts(name),), place=place)

    @property
    def id(self) -> str:
        return "".join(self.path)

    def child(self, piece: str, place: Place | None = None) -> "Site":
        lookups = tuple((*path, piece) for path in self.lookups)
        return Site((*self.path, piece), lookups, inside=self.inside, place=place or self.place)

    def at_key(self, key: str, place: Place | None = None) -> "Site":
        return self.child(ids.field_id("", key), place)

    def aspect(self, name: str) -> "Site":
        return self.child(ids.aspect_id("", name))

    def also(self, *paths: Path) -> "Site":
        return replace(self, lookups=tuple(dict.fromkeys((*self.lookups, *paths))))
