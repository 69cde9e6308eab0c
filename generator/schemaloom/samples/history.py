"""What samples take from a protocol's history, so that they stay still and small as it grows."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from ..ir import ids
from ..ir.schema import Schema
from ..ir.types import Definition, Enum, Field, Record, Union

FirstVersions = Mapping[str, int]
"""The index of the first version that had each id."""

_ERA = 8


def oldest_first(schema: Schema, since: FirstVersions) -> Schema:
    """The same types with their members and branches by age, so that no sample picks a new one."""
    changed = {
        name: replace(definition, body=body)
        for name, definition in schema.definitions.items()
        if (body := _by_age(definition, since)) and body != definition.body
    }
    return (
        Schema({**schema.definitions, **changed}, schema.unnamed_validators) if changed else schema
    )


def _by_age(definition: Definition, since: FirstVersions) -> Enum | Union | None:
    def age(aspect: object) -> int:
        return since[ids.aspect_id(definition.id, str(aspect))]

    match definition.body:
        case Enum(members, is_open):
            return Enum(tuple(sorted(members, key=lambda member: age(member.data))), is_open)
        case Union(branches, tag):
            ordered = sorted(branches, key=lambda branch: (branch.fallback, age(branch.label)))
            return Union(tuple(ordered), tag)
    return None


def arrivals(name: str, record: Record, since: FirstVersions) -> list[Field]:
    """The fields that came later than their record."""
    return [m for m in record.fields if since[ids.field_id(name, m.key)] > since[name]]


def eras(name: str, record: Record, since: FirstVersions) -> Iterator[tuple[str, list[Field]]]:
    """The fields that share a sample, and the ending of that sample's name.

    A case repeats its message for each version that alters it. One sample of all the fields that
    n versions added would make the file grow with the square of n.
    """
    ages = [since[ids.field_id(name, member.key)] for member in record.fields]
    era_of = {age: rank // _ERA for rank, age in enumerate(sorted(set(ages)))}
    for era in range(max(era_of.values(), default=0) + 1):
        members = [m for m, age in zip(record.fields, ages, strict=True) if era_of[age] == era]
        yield f", part {era + 1}" if era else "", members
