"""Compares two versions: the changes, what each does in each direction, and the two hops."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from ..base.findings import Finding, InputError
from ..ir import ids
from ..ir.schema import Snapshot
from ..load.toml import TomlFile
from .changes import Change, changes_of
from .plan import Converter, Hop, Lifetime
from .planner import Planned
from .rules import Rules
from .sides import VersionStep, lineage_of
from .travel import has_real_root
from .undecided import Decision, decisions


@dataclass(frozen=True)
class Report:
    old: str
    new: str
    changes: tuple[Change, ...]
    up: Hop
    down: Hop
    rules: Rules
    warnings: tuple[Finding, ...] = ()

    def decisions(self) -> list[Decision]:
        return decisions(self.changes, self.rules, self.old, self.new)

    def undecided(self) -> list[Finding]:
        return [each.finding(self.rules) for each in self.decisions()]


def compare(
    old: Snapshot,
    new: Snapshot,
    rules: Rules | None = None,
    *,
    earlier: Sequence[VersionStep] = (),
    later: Sequence[VersionStep] = (),
    directions: Mapping[str, str] | None = None,
) -> Report:
    """Raises InputError for a rule that is unused, conflicting or ill-typed.

    `earlier` and `later` are the protocol's other steps, oldest first. `directions` has "up" or
    "down" for the key of each message that travels only one way.
    """
    rules = rules or Rules(TomlFile("rules.toml", ""))
    lineage = lineage_of(VersionStep(old.for_converters, new.for_converters, rules))
    up, down = Planned(lineage, earlier[::-1], upgrade=True), Planned(lineage, later, upgrade=False)
    changes = changes_of(up, down, directions or {})
    faults = [*up.context.faults, *down.context.faults, *rules.clashes]
    used = up.uses(up.starts) | down.uses(down.starts) if rules.rules else set()
    blamed = {fault.location for fault in faults}
    unused = rules.unused(used, [change.id for change in changes])
    if faults := faults + [fault for fault in unused if fault.location not in blamed]:
        raise InputError(*faults)
    warnings = tuple(_out_of_reach(rules, up, down))
    return Report(old.version, new.version, changes, up.hop(), down.hop(), rules, warnings)


def _out_of_reach(rules: Rules, *directions: Planned) -> Iterator[Finding]:
    """A warning for each rule that no whole message can meet."""
    reached: set[str] = set()
    for planned in directions if rules.rules else ():
        snapshot = planned.context.source_version
        messages = set(snapshot.messages.values())
        keys = [key for key, definition in snapshot.declared.items() if definition.id in messages]
        keys += [ids.ROOT] if has_real_root(snapshot) else []
        if not keys:
            return
        reached.update(subject for subject, _ in planned.uses(keys))
    # A rule for a whole type is about converting it on its own.
    for rule in (r for r in rules.rules.values() if r.subject not in reached and r.path[1:]):
        message = "neither the root nor any message holds what this rule is about"
        fix = (
            "It applies only where its type is converted on its own. If a free-form field holds "
            "one, say so in protocol.toml with a correction: `ref`, or `by` and `cases`."
        )
        yield replace(rules.error(rule.subject, "unreached-rule", message, fix), severity="warning")


def converter_of(snapshots: Sequence[Snapshot], reports: Sequence[Report]) -> Converter:
    open_since: dict[tuple[str, tuple[str, str] | None], str] = {}
    types = []
    previous = ""
    for snapshot in snapshots:
        tags = {name: (snapshot.tag or "", value) for value, name in snapshot.messages.items()}
        present = {
            (key, tags.get(definition.id))
            for key, definition in snapshot.declared.items()
            if key != ids.ROOT or has_real_root(snapshot)
        }
        types += [
            Lifetime(key, open_since.pop((key, tag)), previous, tag)
            for key, tag in open_since.keys() - present
        ]
        open_since = dict.fromkeys(present, snapshot.version) | open_since
        previous = snapshot.version
    types += [Lifetime(key, first, None, tag) for (key, tag), first in open_since.items()]
    versions = tuple(snapshot.version for snapshot in snapshots)
    types.sort(key=lambda lifetime: (lifetime.key, versions.index(lifetime.first)))
    return Converter(
        versions, tuple(r.up for r in reports), tuple(r.down for r in reports), tuple(types)
    )
