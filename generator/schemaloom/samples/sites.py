"""Where each definition gets its samples: as a whole message, or inside a declared type."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from ..ir.schema import Schema
from ..ir.types import Checked, Definition, ListOf, MapOf, Nullable, Ref, Shape, walk
from ..ir.values import DataPath
from .cases import Sampler
from .solver import NONE


@dataclass(frozen=True)
class Site:
    definition: Definition
    base: Any
    """The definition's minimal value."""
    owner: Definition
    """A declared type."""
    around: Any = None
    """A value of the owner, with a value of the definition at `path`."""
    path: DataPath = ()


def sites(sampler: Sampler, declared: list[Site]) -> Iterator[Site]:
    """The declared types, and one site for each inline type that a valid message can reach.

    An inline type that others share goes to the type that it is named after, if that reaches it.
    """
    schema = sampler.schema
    seen = {site.definition.id for site in declared}
    own, borrowed = deque(declared), deque[Site]()
    while own or borrowed:
        site = (own or borrowed).popleft()
        if site.definition is not site.owner:
            if site.definition.id in seen:
                continue
            seen.add(site.definition.id)
        yield site
        if all(p.id in seen for p in walk(site.definition.body) if isinstance(p, Ref)):
            continue
        for shape, path, whole in sampler.slots(site.definition, site.base):
            if whole is NONE or not (inner := _inline(schema, shape, whole, path)):
                continue
            definition, path = inner
            if definition.id in seen or (base := sampler.minimal(definition)) is NONE:
                continue
            around = whole
            if site.definition is not site.owner:
                around = sampler.placed(site.owner, site.around, site.path, whole)
            if around is not NONE:
                queue = own if is_inside(definition, site.owner) else borrowed
                queue.append(Site(definition, base, site.owner, around, site.path + path))


def is_inside(definition: Definition, owner: Definition) -> bool:
    """Whether its id is a place in the owner: `Item.state` is in `Item`, and `Items.state` not."""
    return definition.id.startswith(tuple(owner.id + mark for mark in ".([{@"))


def _inline(
    schema: Schema, shape: Shape, whole: Any, path: DataPath
) -> tuple[Definition, DataPath] | None:
    """The inline type behind the lists and maps at a path, and the path of its first value."""
    value = whole[path[0]] if path else whole
    while not isinstance(shape, Ref):
        if isinstance(shape, Nullable | Checked):
            shape = shape.inner
        elif isinstance(shape, ListOf) and value:
            shape, value, path = shape.item, value[0], (*path, 0)
        elif isinstance(shape, MapOf) and value:
            key = next(iter(value))
            shape, value, path = shape.value, value[key], (*path, key)
        else:
            return None
    definition = schema.definitions[shape.id]
    return (definition, path) if definition.key is None else None
