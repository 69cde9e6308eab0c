"""Makes the enums and tagged unions that `open` lists keep a value or tag that they lack."""

from collections.abc import Collection
from dataclasses import replace

from ..ir import ids
from ..ir.checks import Check, call
from ..ir.overlap import Footprints, preferred_keys, tag_of
from ..ir.schema import Schema
from ..ir.types import Branch, Checked, Definition, Enum, Field, Json, Record, Ref, String, Union
from ..ir.values import Value


def with_opened(schema: Schema, names: Collection[str]) -> Schema:
    """A name that is neither is passed over, since another version may have it."""
    opened: dict[str, Definition] = {}
    footprints = Footprints(schema)
    for definition in (schema.definitions[n] for n in names if n in schema.definitions):
        if isinstance(definition.body, Enum):
            opened[definition.id] = replace(definition, body=replace(definition.body, open=True))
        elif (union := _as_tagged(definition, schema, footprints)) and not union.fallback:
            opened |= _with_fallback(definition, union, footprints)
    return Schema({**schema.definitions, **opened}, schema.unnamed_validators) if opened else schema


def is_open(definition: Definition) -> bool:
    body = definition.body
    return isinstance(body, Enum) and body.open or isinstance(body, Union) and bool(body.fallback)


def _as_tagged(definition: Definition, schema: Schema, footprints: Footprints) -> Union | None:
    body = definition.body
    if isinstance(body, Union):
        tag = tag_of(body, footprints)
        return replace(body, tag=tag) if tag else None
    # A union that has one branch so far is an alias of that branch.
    tags = {m.key: m.tag.data for m in schema.fields(body) if m.tag and m.tag.kind == "string"}
    if isinstance(body, Ref) and tags:
        tag = preferred_keys(tags)[0]
        return Union((Branch(body, tags[tag]),), tag)
    return None


def _with_fallback(
    owner: Definition, union: Union, footprints: Footprints
) -> dict[str, Definition]:
    tag, label = str(union.tag), "unknown"
    while any(branch.label == label for branch in union.branches):
        label = f"other {label}"
    known = sorted(Value.of(t) for b in union.branches for t in footprints.of(b.type).tags(tag))
    unlisted = Checked(String(), (call("none_of", Check("among", tuple(known))),))
    record = Definition(
        ids.aspect_id(owner.id, label),
        Record((Field(tag, unlisted, required=True, place=owner.place),), Json()),
        name=f"{owner.name} {label}",
        doc=f"One whose {tag} this version does not know. All its fields are kept.",
        place=owner.place,
    )
    branches = (*union.branches, Branch(Ref(record.id), label, fallback=True))
    return {owner.id: replace(owner, body=Union(branches, tag)), record.id: record}
