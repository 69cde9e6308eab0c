"""Refuses lists, maps and unions that hold one another too deeply for later passes to recurse."""

from ..base import limits
from ..base.findings import Finding, InputError, Location
from ..ir.schema import Schema
from ..ir.types import Record, Ref, walk


def too_long(where: Location) -> InputError:
    message = f"over {limits.CONTAINER_CHAIN} lists, maps and unions hold one another here"
    return InputError(Finding(where, "limit-exceeded", message))


def refuse_long_chains(schema: Schema, file: Location) -> None:
    lengths: dict[str, int] = {}

    def length(name: str) -> int:
        definition = schema.definitions[name]
        if name not in lengths:
            lengths[name] = 0  # Which is also what ends a cycle.
            parts = [] if isinstance(definition.body, Record) else walk(definition.body)
            lengths[name] = 1 + max((length(p.id) for p in parts if isinstance(p, Ref)), default=0)
        if lengths[name] > limits.CONTAINER_CHAIN:
            raise too_long(definition.place.locate() if definition.place else file)
        return lengths[name]

    for name in schema.definitions:
        length(name)
