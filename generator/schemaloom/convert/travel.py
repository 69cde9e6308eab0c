"""Which types travel on their own, and in which direction."""

from collections.abc import Mapping

from ..ir import ids
from ..ir.schema import Snapshot
from ..ir.types import Const, Json, MapOf, Null, Ref, Union
from .sides import Sides


def has_real_root(snapshot: Snapshot) -> bool:
    """A root that says only "an object" beside its definitions is no more a type than none."""
    root = snapshot.declared[ids.ROOT]
    is_any_object = root.body == MapOf(Json()) and not root.checks
    return snapshot.has_root and not (is_any_object and len(snapshot.declared) > 1)


def stands_alone(snapshot: Snapshot, key: str) -> bool:
    """Free-form JSON and constants are spelled where they are used, and decided there."""
    in_place = isinstance(snapshot.declared[key].body, Json | Null | Const)
    return not in_place or (key == ids.ROOT and snapshot.has_root)


def _unheld(snapshot: Snapshot) -> set[str]:
    schema = snapshot.schema
    names = [*schema.definitions, *schema.unnamed_validators]
    held = {inner for name in names for inner in schema.references(name) if inner != name}
    held |= {base for definition in schema.definitions.values() for base in definition.bases}
    return {d.id for key, d in snapshot.declared.items() if stands_alone(snapshot, key)} - held


def top_level(sides: Sides) -> set[str]:
    """The source's messages, and the types that no other type holds or includes."""
    snapshot = sides.source_version
    if sides.lineage.unchanged.issuperset(snapshot.schema.definitions):
        return set()
    return {*snapshot.messages.values(), *_unheld(snapshot)}


def travelling(sides: Sides, directions: Mapping[str, str]) -> list[str]:
    """The keys of the source's types that may be converted this way.

    `directions` has "up" or "down" for the key of each message that goes only one way.
    """
    snapshot, way = sides.source_version, sides.by_direction("up", "down")
    keys = [key for key in snapshot.declared if stands_alone(snapshot, key)]
    if not directions:
        return keys
    schema = snapshot.schema
    stated = {d.id: directions[key] for key, d in snapshot.declared.items() if key in directions}
    starts = [*_unheld(snapshot), *stated]
    for name in starts:
        # A union of messages goes where each of them does.
        if name not in stated and isinstance(body := schema.definitions[name].body, Union):
            members = [branch.type.id for branch in body.branches if isinstance(branch.type, Ref)]
            if stated.keys() & members:
                stated[name] = "as its members"
                starts += members
    reached = schema.closure(name for name in starts if stated.get(name, way) == way)
    one_way = schema.closure(stated) - reached
    one_way |= {b for n in one_way & schema.definitions.keys() for b in schema.definitions[n].bases}
    return [key for key in keys if snapshot.declared[key].id not in one_way - reached]
