"""What the members of a union have in common, for languages that must declare it."""

from ...ir.schema import Schema
from ...ir.types import Field, Union


def common_fields(schema: Schema, union: Union) -> list[Field]:
    """The fields that every member requires with one type, so a caller needs no switch for them."""
    members = [
        {f.key: f for f in schema.fields(b.type) if f.required and not (f.fixed or f.deprecated)}
        for b in union.branches
    ]
    if len(members) < 2:
        return []
    return [
        member
        for key, member in members[0].items()
        if all(key in other and other[key].type == member.type for other in members)
    ]
