"""What the cases leave untested, as findings that ask for an example."""

from collections.abc import Iterator, Sequence
from typing import Any

from ..base.findings import Finding, Location
from ..ir import ids
from ..ir.codec import Codec
from ..ir.emptiness import empty_types, may_accept
from ..ir.schema import Schema
from ..ir.types import Definition, Field, Place, Record, Ref
from ..ir.values import DataPath
from .cases import Sampler
from .sites import Site
from .solver import NONE


def gaps(
    sampler: Sampler,
    sites: Sequence[Site],
    valid: Sequence[tuple[Definition, Sequence[Any]]],
    folder: str,
) -> Iterator[Finding]:
    """`valid` pairs each declared type with the inputs of its valid cases."""
    schema = sampler.schema
    types = [definition for definition, inputs in valid if not inputs]
    fields = [(site, member) for site in sites for member in _without_value(sampler, site)]
    empty = empty_types(schema) if types or fields else set()
    for definition in types:
        if definition.id not in empty:
            subject = "the root" if definition.key == ids.ROOT else str(definition.key)
            yield _ask(subject, definition.place, definition, folder)
    fields = [(site, m) for site, m in fields if may_accept(schema, empty, m.type)]
    tracer = _Tracer(schema)
    for definition, inputs in valid if fields else ():
        for value in inputs:
            tracer.read(definition.type, value)
    for site, member in fields:
        if id(member) not in tracer.held:
            subject = ids.field_id(site.definition.id, member.key)
            yield _ask(subject, member.place, site.owner, folder)


def _without_value(sampler: Sampler, site: Site) -> Iterator[Field]:
    """Not the fields of a declared type, which is asked for under its own name."""
    body, definitions = site.definition.body, sampler.schema.definitions
    for member in body.fields if isinstance(body, Record) else ():
        is_declared = isinstance(member.type, Ref) and definitions[member.type.id].key is not None
        if not is_declared and sampler.field_value(member) is NONE:
            yield member


class _Tracer(Codec):
    def __init__(self, schema: Schema) -> None:
        super().__init__(schema)
        self.held: set[int] = set()
        """The identity of each field that some value had."""

    def _record(self, record: Record, data: dict[str, Any], path: DataPath) -> dict[str, Any]:
        self.held.update(id(member) for member in record.fields if member.key in data)
        return super()._record(record, data, path)


def _ask(subject: str, place: Place | None, owner: Definition, folder: str) -> Finding:
    prefix = "" if owner.key == ids.ROOT else f"{owner.key}__"
    message = f"no sample of {subject} could be derived, so the generated tests do not cover it"
    fix = f"Add a valid message with one as {folder}/{prefix}basic.json."
    where = place.locate() if place else Location(folder)
    return Finding(where, "missing-example", message, fix, "warning")
