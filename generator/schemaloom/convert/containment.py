"""Whether one schema accepts all that another does.

It does if a conversion that writes no default and keeps every field can never refuse.
"""

from collections.abc import Iterator
from dataclasses import replace

from ..ir import ids
from ..ir.schema import Schema, Snapshot
from ..ir.types import Definition, Record
from ..load.toml import TomlFile
from .planner import Planned
from .rules import Rule, Rules
from .sides import VersionStep, lineage_of
from .sites import Site
from .steps import refusal_of


class _KeepEverything(Rules):
    def __init__(self) -> None:
        super().__init__(TomlFile("", ""))

    def covering(self, site: Site) -> Iterator[tuple[Rule, int]]:
        yield Rule(site.id, site.path, keep=True), 0


def not_accepted(source: Snapshot, target: Snapshot) -> list[str]:
    """Why the target may reject a value of the source's root or, if it has none, of its types."""
    step = VersionStep(_without_defaults(source), _without_defaults(target), _KeepEverything())
    planned = Planned(lineage_of(step), (), upgrade=True)
    keys = [ids.ROOT] if source.has_root else list(source.declared)
    reasons = set()
    for _, entry in planned.entries(keys):
        # Which type a value is read as makes no difference to whether it is accepted.
        is_accepted = all(e.kind in ("overlap", "unfollowed", "rounded") for e in entry.effects)
        if entry.step and (refusal := refusal_of(entry.step)) and not is_accepted:
            reasons.add(refusal.reason.replace(planned.context.destination, target.version))
    return sorted(reasons)


def _without_defaults(snapshot: Snapshot) -> Snapshot:
    def plain(definition: Definition) -> Definition:
        if not isinstance(body := definition.body, Record):
            return definition
        fields = tuple(replace(member, default=None) for member in body.fields)
        return replace(definition, body=replace(body, fields=fields))

    schema = snapshot.for_converters.schema
    definitions = {name: plain(definition) for name, definition in schema.definitions.items()}
    return Snapshot(snapshot.version, Schema(definitions, schema.unnamed_validators))
