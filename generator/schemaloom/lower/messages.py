"""Which records are messages, and the tag that tells them apart."""

from collections.abc import Collection, Iterable

from ..ir.ids import ROOT, head_of
from ..ir.overlap import preferred_keys
from ..ir.schema import Schema
from ..ir.types import Definition, Field, Record, Ref, Union, walk


def find_messages(
    schema: Schema, tag: str | None, unions: Collection[str], operations: Collection[str]
) -> tuple[str | None, dict[str, str]]:
    """Unless the protocol names it, the tag is the constant that tells most top-level records
    apart. Where two records share a value, it goes to the top-level one, or to the first of
    identical ones, or else to neither. `unions` are records that a correction has split,
    and `operations` are the ids of OpenAPI's bodies and parameters, which have no say."""
    definitions = {
        name: definition
        for name, definition in schema.definitions.items()
        if not operations or head_of(name) not in operations
    }
    nested = _nested(schema, definitions.values())
    holders: dict[str, dict[str, list[str]]] = {}
    for name, definition in definitions.items():
        if definition.key is not None and (isinstance(definition.body, Record) or name in unions):
            for member in _fields(schema, name):
                if member.tag is not None and member.tag.kind == "string":
                    by_value = holders.setdefault(member.key, {})
                    by_value.setdefault(member.tag.data, []).append(name)

    def are_one(names: list[str]) -> bool:
        first, *others = (schema.definitions[name] for name in names)
        return all((d.body, d.checks) == (first.body, first.checks) for d in others)

    def told_apart(key: str) -> dict[str, str]:
        found = {
            v: [n for n in names if n not in nested] or names
            for v, names in holders.get(key, {}).items()
        }
        return {value: min(names) for value, names in sorted(found.items()) if are_one(names)}

    def score(key: str) -> int:
        return sum(name not in nested for name in told_apart(key).values())

    def is_likely(key: str) -> bool:
        """Beside a root that is the document, a single constant does not make a message."""
        is_document = isinstance(schema.definitions[ROOT].body, Record)
        return score(key) > (is_document and ROOT not in told_apart(key).values())

    if tag is None:
        tag = max(filter(is_likely, preferred_keys(holders)), key=score, default=None)
    messages = told_apart(tag) if tag is not None else {}
    return (tag, messages) if messages else (None, {})


def _fields(schema: Schema, name: str) -> tuple[Field, ...]:
    """Those of a record, or those that all branches of a union have alike."""
    body = schema.definitions[name].body
    if not isinstance(body, Union):
        return schema.fields(body)
    first, *others = (schema.fields(branch.type) for branch in body.branches)
    return tuple(member for member in first if all(member in fields for fields in others))


def _nested(schema: Schema, holders: Iterable[Definition]) -> set[str]:
    """The definitions that occur inside some object or array."""
    found: set[str] = set()
    for definition in holders:
        if not isinstance(definition.body, Union | Ref):
            found.update(part.id for part in walk(definition.body) if isinstance(part, Ref))
    pending = list(found)
    while pending:
        parts = walk(schema.definitions[pending.pop()].body)
        fresh = {part.id for part in parts if isinstance(part, Ref)} - found
        found |= fresh
        pending += fresh
    return found
